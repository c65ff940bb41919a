import { addToGroup } from '../../values/groups.js';
import type { DataRecord, Fields } from '../record.js';
import { comparable, compareField, leavesOf, valueAt } from './compare.js';

/** A value that more records share tells nothing about which is meant, and a shorter list is compared whole. */
const MOST_CANDIDATES = 30;

/** For each expected record, the place of the found one that answers it. Order counts only to break ties. */
export function pairRecords(expected: readonly Fields[], found: readonly DataRecord[]): (number | undefined)[] {
  const partners = new Array<number | undefined>(expected.length).fill(undefined);
  const free = new Set(found.keys());
  const leaves = expected.map((record) => leavesOf(record));
  const likeness = (wanted: number, at: number): number =>
    leaves[wanted]!.map(([path, value]) => compareField(path, value, found[at]!)).reduce(
      (sum, { accuracy, result }) => sum + (result === 'CORRECT' ? 1 : accuracy / 2),
      0,
    );
  const unpaired = (): number[] => [...expected.keys()].filter((wanted) => partners[wanted] === undefined);
  const pair = (wanted: number, at: number): void => {
    if (partners[wanted] === undefined && free.delete(at)) partners[wanted] = at;
  };

  // The usual case costs one comparison a record.
  for (const at of found.keys()) if (at < expected.length && likeness(at, at) === leaves[at]!.length) pair(at, at);

  const holders = holdersOf(found, free, new Set(leaves.flat().map(([path]) => path)));
  const candidatesFor = (wanted: number): Iterable<number> => {
    if (free.size <= MOST_CANDIDATES) return free;
    const lists = leaves[wanted]!.map(([path, value]) => holders.get(`${path}\n${comparable(value)}`) ?? []);
    return new Set(lists.filter(({ length }) => length <= MOST_CANDIDATES).flat());
  };
  const offers = unpaired().flatMap((wanted) =>
    [...candidatesFor(wanted)].map((at) => ({ wanted, at, score: likeness(wanted, at) })),
  );
  for (const { wanted, at } of offers.sort((a, b) => b.score - a.score)) pair(wanted, at);

  const left = [...free];
  unpaired()
    .slice(0, left.length)
    .forEach((wanted, at) => pair(wanted, left[at]!));
  return partners;
}

/** The places of the records that hold each value, by its path and its text, typed or as shown. */
function holdersOf(
  records: readonly DataRecord[],
  places: Iterable<number>,
  paths: ReadonlySet<string>,
): Map<string, number[]> {
  const holders = new Map<string, number[]>();
  for (const at of places) {
    for (const path of paths) {
      const values = [valueAt(records[at]!, path), records[at]!._provenance?.[path]?.text ?? null];
      for (const key of new Set(values.map((value) => `${path}\n${comparable(value)}`))) {
        addToGroup(holders, key, at);
      }
    }
  }
  return holders;
}
