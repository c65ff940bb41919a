// Scores the words of classes and of text by how much more often than expected they go with content.
import type { Block, Blocks } from '../../src/analysis/blocks.js';
import type { LexiconWeights } from '../../src/analysis/lexicon.js';
import { forEachNameWord, namesOf } from '../../src/analysis/roles.js';
import { WordReader } from '../../src/analysis/words.js';

/** A word must be in use on this many sites, so that none stands for a site. */
const FEWEST_SITES = { names: 8, text: 12 };
/** Draws the score of a rare word towards 0, as if so many more sites had found it to mean nothing. */
const PRIOR_SITES = 6;
const LEAST_SCORE = 0.07;
/** The words of long blocks tell their topic, and not what they are for. */
const MOST_WORDS = 40;

/** For each word of one page, how far the blocks with it are content beyond what their length lets expect. */
export type WordEvidence = Record<keyof LexiconWeights, Map<string, number>>;

function expectedOf({ words, linkWords }: Block): number {
  return (linkWords > words / 2 ? 0.4 : 1) * Math.min(0.85, 0.2 + 0.16 * Math.log(1 + words));
}

class Means {
  private readonly sums = new Map<string, [sum: number, weight: number]>();

  add(word: string, value: number, weight = 1): void {
    const [sum, total] = this.sums.get(word) ?? [0, 0];
    this.sums.set(word, [sum + value * weight, total + weight]);
  }

  /** Of the words with at least the weight `least`, as if `prior` more weight had the value 0. */
  means(least = 0, prior = 0): Map<string, number> {
    return new Map(
      [...this.sums].flatMap(([word, [sum, weight]]) => (weight >= least ? [[word, sum / (weight + prior)]] : [])),
    );
  }
}

export function evidenceOf(blocks: Blocks, labels: Float32Array): WordEvidence {
  const { tree, list, index } = blocks;
  const [names, text] = [new Means(), new Means()];
  const surprises = list.map((block, place) => labels[place]! - expectedOf(block));
  for (const [place, block] of list.entries()) {
    if (block.words > MOST_WORDS) continue;
    for (const reader = new WordReader().read(blocks.textOf(block)); reader.next();)
      text.add(reader.word, surprises[place]!, 1 / block.words);
  }
  for (const node of index.holders) {
    const { from, to } = blocks.spanOf(node);
    let [sum, weight] = [0, 0];
    for (let place = from; place < to; place++) {
      sum += surprises[place]! * (list[place]!.words + 1);
      weight += list[place]!.words + 1;
    }
    forEachNameWord(namesOf(tree, node), ({ word }) => word.length > 1 && names.add(word, sum / weight, weight));
  }
  return { names: names.means(), text: text.means() };
}

export function fitLexicon(pages: readonly { site: string; evidence: WordEvidence }[]): LexiconWeights {
  const pagesOfSite = new Map<string, number>();
  for (const { site } of pages) pagesOfSite.set(site, (pagesOfSite.get(site) ?? 0) + 1);
  const entriesOf = (part: keyof LexiconWeights): string => {
    const scores = new Means();
    for (const { site, evidence } of pages)
      for (const [word, value] of evidence[part]) scores.add(word, value, 1 / pagesOfSite.get(site)!);
    const telling = [...scores.means(FEWEST_SITES[part], PRIOR_SITES)].filter(
      ([, score]) => Math.abs(score) >= LEAST_SCORE,
    );
    return telling
      .map(([word, score]) => `${word}:${Math.round(100 * score)}`)
      .sort()
      .join(' ');
  };
  return { names: entriesOf('names'), text: entriesOf('text') };
}
