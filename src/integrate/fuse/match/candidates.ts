import { splitWords, type Profiles } from './profiles.js';
import { TermVectors } from './vectors.js';

/** Each item looks at a bounded number of the index's entries, which makes the whole search linear. */
const ENTRIES = { least: 600, most: 4000, inAll: 4e7 };
const CANDIDATES_PER_SOURCE = 7;
const MOST_CANDIDATES = 24;
/** A candidate must reach this share of the best one's score. */
const LEAST_SHARE = 0.25;
/** A long word is also looked up by its two ends, one of which survives a typing error. */
const END_LENGTH = 5;

/** Words, their ends and neighbouring words run together. Of a description only the codes count, if there is a name. */
function keysOf({ fields }: Profiles, item: number): string[] {
  const keys: string[] = [];
  for (const { role, texts } of fields) {
    if (role === 'amount') continue;
    const words = splitWords(texts[item]!);
    if (role === 'prose' && keys.length > 0) {
      keys.push(...words.filter((word) => word.length > END_LENGTH && /\d/.test(word)).slice(0, 2));
      continue;
    }
    words.forEach((word, at) => {
      keys.push(word, word.slice(0, END_LENGTH), word.slice(-END_LENGTH));
      // Shops end one model's code in different letters.
      if (word.length > END_LENGTH) keys.push(word.replace(/(?<=\d)\D+$/, ''));
      if (at > 0) keys.push(words[at - 1] + word);
    });
  }
  return keys;
}

/** For each key, the items that have it. */
function indexOf({ terms, rarities, lengths }: TermVectors): { starts: Int32Array; items: Int32Array } {
  const starts = new Int32Array(rarities.length + 1);
  for (const key of terms.values) starts[key]!++;
  for (let key = 0; key < rarities.length; key++) starts[key + 1]! += starts[key]!;
  const items = new Int32Array(terms.values.length);
  for (let item = lengths.length - 1; item >= 0; item--) for (const key of terms.at(item)) items[--starts[key]!] = item;
  return { starts, items };
}

/**
 * Blocking: the pairs worth comparing, each once, as `[first, second]` with the lower number first. An item's
 * candidates are those that share most of its rarest keys, in other sources unless there is only one.
 */
export function* candidatePairs(profiles: Profiles): Generator<[number, number]> {
  const { count, sourceCount } = profiles;
  const keys = new TermVectors(count, 128, (item) => keysOf(profiles, item));
  const { rarities, lengths } = keys;
  const index = indexOf(keys);
  const wanted = Math.min(CANDIDATES_PER_SOURCE * Math.max(sourceCount - 1, 1), MOST_CANDIDATES);
  const sources = Int32Array.from(profiles.sources, (source, item) => (sourceCount > 1 ? source : item));
  const scores = new Float32Array(count);
  const chosen = new Int32Array(count * wanted).fill(-1);
  for (let item = 0; item < count; item++) {
    const met: number[] = [];
    let budget = Math.max(ENTRIES.least, Math.min(ENTRIES.most, ENTRIES.inAll / count));
    for (const key of Array.from(keys.terms.at(item)).sort((a, b) => rarities[b]! - rarities[a]!)) {
      const from = index.starts[key]!;
      const to = index.starts[key + 1]!;
      if (to - from > budget) break;
      budget -= to - from;
      const weight = rarities[key]! ** 2;
      for (let entry = from; entry < to; entry++) {
        const other = index.items[entry]!;
        if (sources[other] === sources[item]) continue;
        if (scores[other] === 0) met.push(other);
        scores[other]! += weight / lengths[other]!;
      }
    }
    const best = highest(met, scores, wanted);
    for (const other of met) scores[other] = 0;
    chosen.set(best, item * wanted);
    for (const other of best) {
      if (other > item) yield [item, other];
      else if (!chosen.subarray(other * wanted, (other + 1) * wanted).includes(item)) yield [other, item];
    }
  }
}

function highest(items: readonly number[], scores: Float32Array, count: number): number[] {
  const best: number[] = [];
  for (const item of items) {
    let at = best.length;
    for (; at > 0 && scores[best[at - 1]!]! < scores[item]!; at--) if (at < count) best[at] = best[at - 1]!;
    if (at < count) best[at] = item;
  }
  return best.filter((item) => scores[item]! >= LEAST_SHARE * scores[best[0]!]!);
}
