import shipped from '../../data/models/lexicon.json' with { type: 'json' };
import { hashOf } from './words.js';

/**
 * How far each word speaks for content (above 0) or against it, as `word:score` with spaces between. Training keeps
 * only words that many sites use.
 */
export interface LexiconWeights {
  /** The words of classes and ids. */
  readonly names?: string;
  /** The words of a page's text. */
  readonly text?: string;
}

function decode(entries = ''): Map<number, number> {
  return new Map(Array.from(entries.matchAll(/(\S+):(\S+)/g), ([, word, score]) => [hashOf(word!), Number(score)]));
}

/** The scores of words, by their hashes. They are decoded on first use. */
class Lexicon {
  readonly name = 'lexicon';
  private decoded: { names: Map<number, number>; text: Map<number, number> } | undefined;

  constructor(private weights: LexiconWeights) {}

  use(weights: LexiconWeights): void {
    this.weights = weights;
    this.decoded = undefined;
  }

  get scores(): NonNullable<Lexicon['decoded']> {
    return (this.decoded ??= { names: decode(this.weights.names), text: decode(this.weights.text) });
  }
}

export const lexicon = new Lexicon(shipped as LexiconWeights);
