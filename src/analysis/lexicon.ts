import shipped from '../../data/models/lexicon.json' with { type: 'json' };
import { hashOf, WordTable } from './words.js';

/**
 * How far each word speaks for content (up to 100) or against it (down to -100), as `word:score` with spaces between. Training keeps
 * only words that many sites use.
 */
export interface LexiconWeights {
  /** The words of classes and ids. */
  readonly names?: string;
  /** The words of a page's text. */
  readonly text?: string;
}

function decode(entries = ''): WordTable {
  const scores = new Map<number, number>();
  for (const [, word, score] of entries.matchAll(/(\S+):(\S+)/g)) scores.set(hashOf(word!), Number(score));
  return new WordTable(scores);
}

/** The scores of words, by their hashes. They are decoded on first use. */
class Lexicon {
  readonly name = 'lexicon';
  private decoded: { names: WordTable; text: WordTable } | undefined;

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
