import type { Profiles } from './profiles.js';

/** Each item looks at no more entries of the index than this, which makes the whole search linear. */
const ENTRIES_PER_ITEM = 600;
const CANDIDATES_PER_SOURCE = 6;
const MOST_CANDIDATES = 24;

/** For each key, the items that have it and its weight in them. */
interface Index {
  readonly starts: Int32Array;
  readonly items: Int32Array;
  readonly weights: Float32Array;
}

function indexOf({ keys, keyCount }: Profiles): Index {
  const size = keys.starts.at(-1)!;
  const starts = new Int32Array(keyCount + 1);
  for (const key of keys.terms.subarray(0, size)) starts[key + 1]!++;
  for (let key = 0; key < keyCount; key++) starts[key + 1]! += starts[key]!;
  const index = { starts, items: new Int32Array(size), weights: new Float32Array(size) };
  const next = starts.slice();
  for (let item = 0; item < keys.count; item++) {
    for (let at = keys.starts[item]!; at < keys.starts[item + 1]!; at++) {
      const entry = next[keys.terms[at]!]!++;
      index.items[entry] = item;
      index.weights[entry] = keys.weights[at]!;
    }
  }
  return index;
}

/**
 * Blocking: the pairs worth comparing, each once, as `[first, second]` with the lower number first. An item's
 * candidates are those that share most of its rarest keys, in other sources unless there is only one.
 */
export function* candidatePairs(profiles: Profiles, sourceCount: number): Generator<[number, number]> {
  const index = indexOf(profiles);
  const { items, keys } = profiles;
  const wanted = Math.min(CANDIDATES_PER_SOURCE * Math.max(sourceCount - 1, 1), MOST_CANDIDATES);
  const sources = Int32Array.from(items, ({ source }, item) => (sourceCount > 1 ? source : item));
  const scores = new Float32Array(items.length);
  const chosen: number[][] = [];
  for (let item = 0; item < items.length; item++) {
    const start = keys.starts[item]!;
    const rarestFirst = Array.from(keys.termsOf(item), (_, at) => start + at).sort(
      (a, b) => keys.weights[b]! - keys.weights[a]!,
    );
    const met: number[] = [];
    let budget = ENTRIES_PER_ITEM;
    for (const at of rarestFirst) {
      const from = index.starts[keys.terms[at]!]!;
      const to = index.starts[keys.terms[at]! + 1]!;
      if (to - from > budget) break;
      budget -= to - from;
      for (let entry = from; entry < to; entry++) {
        const other = index.items[entry]!;
        if (sources[other] === sources[item]) continue;
        if (scores[other] === 0) met.push(other);
        scores[other]! += keys.weights[at]! * index.weights[entry]!;
      }
    }
    chosen.push(highest(met, scores, wanted));
    for (const other of met) scores[other] = 0;
    for (const other of chosen[item]!) {
      if (other > item) yield [item, other];
      else if (!chosen[other]!.includes(item)) yield [other, item];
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
  return best;
}
