// Finds the records of a list again: they are the list in which the old fields fit best.
import { mean, sum } from '../../values/statistics.js';
import { possibleLists } from '../auto/lists.js';
import type { Print } from '../fingerprint/fingerprint.js';
import { selectIn } from '../plan/apply.js';
import type { List } from '../records/locate.js';
import { lettersOf, regionAt, regionHolds, spread, type PageRegion, type View } from '../view.js';
import type { Sought } from './candidates.js';
import { confidenceOf, locateFields } from './locate.js';

export interface LocatedList extends List {
  /** As `fitOf` gives it. */
  readonly fit: number;
  readonly confidence: number;
}

const MOST_LISTS_TRIED = 14;
const MOST_RECORDS_READ = 8;
/** What it is worth to have twice or half as many records as before, and to be the page's main list. */
const WORTH = { countGap: -0.5, prominence: 1.5 } as const;

/** How well the fields fit into these records, on the scale of one field's score. */
export function fitOf(records: readonly PageRegion[], print: Print, fields: readonly Sought[]): number {
  const located = locateFields(spread(records, MOST_RECORDS_READ), fields);
  const weights = fields.map((field) => field.print.fill);
  const fit = sum(fields.map((field, index) => weights[index]! * Math.max(0, located.get(field)?.score ?? 0)));
  return fit / (sum(weights) || 1) + WORTH.countGap * Math.abs(Math.log2(records.length / print.count));
}

/** The share of each list's records that lie in or around a record of the other, on average. */
export function sharedRecords(a: readonly PageRegion[], b: readonly PageRegion[]): number {
  const touch = (one: PageRegion, other: PageRegion): boolean =>
    regionHolds(one, other.first) || regionHolds(other, one.first);
  const shareOf = (mine: readonly PageRegion[], theirs: readonly PageRegion[]): number =>
    mean(mine.map((record) => Number(theirs.some((other) => touch(record, other)))));
  return (shareOf(a, b) + shareOf(b, a)) / 2;
}

/** Whether a record is the row of the old column headers, which may now be built like the other rows. */
export function isHeaderRow({ view, first, last }: PageRegion, fields: readonly Sought[]): boolean {
  const letters = view.letters.slice(view.start(first), view.end(last));
  const headers = fields.flatMap(({ print }) => print.place!.header ?? []).filter((header) => /\p{L}/u.test(header));
  return headers.length > 1 && headers.every((header) => letters.includes(lettersOf(header)));
}

function withoutHeaderRows(list: List, fields: readonly Sought[]): List {
  const records = list.records.filter((record) => !isHeaderRow(record, fields));
  if (records.length === 0 || records.length === list.records.length) return list;
  return { ...list, records, model: isHeaderRow(list.model, fields) ? records[0]! : list.model };
}

function listsFor(view: View, { count }: Print, fields: readonly Sought[]): (List & { prominence: number })[] {
  if (count === 1) {
    const page = selectIn(regionAt(view, 0), ':root').map((node) => regionAt(view, node));
    return page.map((model) => ({ model, records: [model], prominence: 1 }));
  }
  const lists = possibleLists(view, MOST_LISTS_TRIED);
  return lists.map((list) => ({
    ...withoutHeaderRows(list, fields),
    prominence: list.probability / (lists[0]!.probability || 1),
  }));
}

export function locateRecords(view: View, print: Print, fields: readonly Sought[]): LocatedList | undefined {
  const [best, ...others] = listsFor(view, print, fields)
    .map((list) => {
      const fit = fitOf(list.records, print, fields);
      return { ...list, fit, score: fit + WORTH.prominence * list.prominence };
    })
    .sort((a, b) => b.score - a.score);
  if (!best) return undefined;
  const rival = others.find(({ records }) => sharedRecords(best.records, records) === 0);
  return { ...best, confidence: confidenceOf(best.score, best.score - (rival?.score ?? -Infinity)) };
}
