// Finds the records of a list again: they are the list in which the old fields are found best.
import weights from '../../../data/models/repair-records.json' with { type: 'json' };
import { Model, type Features } from '../../analysis/model.js';
import { spread } from '../../values/groups.js';
import { mean, median, sum } from '../../values/statistics.js';
import { possibleLists } from '../auto/lists.js';
import type { Print } from '../fingerprint/fingerprint.js';
import { findsOf } from '../fingerprint/parts.js';
import { selectIn } from '../plan/apply.js';
import type { List } from '../records/locate.js';
import { lettersOf, regionAt, regionHolds, type PageRegion } from '../view.js';
import { candidatesIn, type Sought } from './candidates.js';
import { locateFields } from './locate.js';
import { shortlist } from './shortlist.js';

export const recordsModel = new Model('repair-records', weights);

export interface LocatedList extends List {
  readonly probability: number;
}

/** A list, as far as the model needs to know it. */
export interface ListOption {
  readonly count: number;
  /** The number of doublings between its records in a holder and those that there were. */
  readonly countGap: number;
  /** The share of its holders' text that it has. */
  readonly textShare: number;
  /** The numbers of the options that lie in or around it. */
  readonly overlapping: readonly number[];
}

const MOST_LISTS_TRIED = 6;
const MOST_RECORDS_READ = 8;
const MOST_FIELDS_SOUGHT = 4;
const NEARLY_AS_GOOD = 0.15;

/** The share of each list's records that lie in or around a record of the other, on average. */
export function sharedRecords(a: readonly PageRegion[], b: readonly PageRegion[]): number {
  const touch = (one: PageRegion, other: PageRegion): boolean =>
    regionHolds(one, other.first) || regionHolds(other, one.first);
  const shareOf = (mine: readonly PageRegion[], theirs: readonly PageRegion[]): number =>
    mean(mine.map((record) => Number(theirs.some((other) => touch(record, other)))));
  return (shareOf(a, b) + shareOf(b, a)) / 2;
}

/** Whether a record is the row of the old column headers, which may now be built like the other rows. */
export function repeatsHeaders({ view, first, last }: PageRegion, fields: readonly Sought[]): boolean {
  const letters = view.letters.slice(view.start(first), view.end(last));
  const headers = fields.flatMap(({ print }) => print.place!.header ?? []).filter((header) => /\p{L}/u.test(header));
  return headers.length > 1 && headers.every((header) => letters.includes(lettersOf(header)));
}

function withoutHeaderRows(list: List, fields: readonly Sought[]): List {
  const records = list.records.filter((record) => !repeatsHeaders(record, fields));
  if (records.length === 0 || records.length === list.records.length) return list;
  return { ...list, records, model: repeatsHeaders(list.model, fields) ? records[0]! : list.model };
}

/** Elements that are built alike in every record, and are about as many and as long as the old ones. */
function listsInRecords(holders: readonly PageRegion[], print: Print): List[] {
  const sought = { name: '', print, many: true, isAddress: false };
  const ofElements = candidatesIn(holders, sought).filter((candidate) =>
    findsOf(candidate).every(({ view, first, value }) => view.tree.isElement(first) && value === view.text(first)),
  );
  return shortlist(sought, ofElements).map((candidate) => {
    const records = findsOf(candidate).map(({ view, first }) => regionAt(view, first));
    return { model: records[0]!, records };
  });
}

/** The lists that might be the records, in a page or in each record of another list. */
export function listsIn(holders: readonly PageRegion[], print: Print, fields: readonly Sought[]): List[] {
  const [holder] = holders as [PageRegion];
  if (holder.first > 0) return listsInRecords(holders, print).slice(0, 2 * MOST_LISTS_TRIED);
  return possibleLists(holder.view, MOST_LISTS_TRIED).map((list) => withoutHeaderRows(list, fields));
}

/** The fields by which a list is known: the first few of those that most records had. */
export function usualFields(fields: readonly Sought[]): Sought[] {
  const highestFill = Math.max(...fields.map(({ print }) => print.fill));
  return fields.filter(({ print }) => 2 * print.fill > highestFill).slice(0, MOST_FIELDS_SOUGHT);
}

export const recordsRead = ({ records }: List): PageRegion[] => spread(records, MOST_RECORDS_READ);

export function listOptionsOf(holders: readonly PageRegion[], print: Print, lists: readonly List[]): ListOption[] {
  const lettersIn = (regions: readonly PageRegion[]): number =>
    sum(regions.map(({ view, first, last }) => view.end(last) - view.start(first)));
  const liesIn = (inner: List, outer: List): boolean =>
    recordsRead(inner).some(({ first }) => outer.records.some((record) => regionHolds(record, first)));
  return lists.map((list) => ({
    count: list.records.length,
    countGap: Math.abs(Math.log2(list.records.length / (holders.length * print.fill * print.count))),
    textShare: lettersIn(list.records) / (lettersIn(holders) || 1),
    overlapping: lists.flatMap((other, at) => (liesIn(list, other) || liesIn(other, list) ? at : [])),
  }));
}

/** `found` has, for each list, the probability of each field that most records had. */
export function listFeatures(options: readonly ListOption[], found: readonly (readonly number[])[]): Features[] {
  const fits = found.map(mean);
  return options.map(({ count, countGap, textShare, overlapping }, at) => {
    const fit = fits[at]!;
    const elsewhere = fits.filter((_, other) => !overlapping.includes(other));
    const cuts = overlapping
      .filter((other) => fits[other]! >= fit - NEARLY_AS_GOOD)
      .map((other) => options[other]!.count);
    return {
      fit,
      worstField: Math.min(...found[at]!),
      fields: found[at]!.length,
      behind: Math.max(...fits) - fit,
      lead: fit - Math.max(0, ...elsewhere),
      // Lists are often half or twice as long on another page.
      countGap: Math.max(0, countGap - 1),
      shareOfLongest: count / Math.max(count, ...cuts),
      textShare,
      // The lists come in the order of how likely each is to be the main one, and the same list may come twice.
      listRank: overlapping.find((other) => options[other]!.count === count),
    };
  });
}

/** The best list, and the probability of the `current` records, which are those that the rule finds. */
export function locateRecords(
  holders: readonly PageRegion[],
  print: Print,
  fields: readonly Sought[],
  current: readonly PageRegion[],
): { best?: LocatedList; currentProbability: number } {
  const [holder] = holders as [PageRegion];
  if (holder.first === 0 && print.count === 1) {
    // The whole page serves for a lone record. Its fields are then judged one by one.
    const [model] = selectIn(holder, ':root').map((node) => regionAt(holder.view, node));
    return { best: model && { model, records: [model], probability: 1 }, currentProbability: 0 };
  }
  const others = listsIn(holders, print, fields);
  const lists = current[0] ? [...others, { model: current[0], records: current }] : others;
  const usual = usualFields(fields);
  const found = lists.map((list) => {
    const located = locateFields(recordsRead(list), usual);
    return usual.map((field) => located.get(field)?.probability ?? 0);
  });
  // A page may have no list at all, so even its only one is no likelier than half of its fields.
  const probabilities = listFeatures(listOptionsOf(holders, print, lists), found).map((features, at) =>
    Math.min(recordsModel.probability(features), median(found[at]!)),
  );
  const [best] = others
    .map((list, at) => ({ ...list, probability: probabilities[at]! }))
    .sort((a, b) => b.probability - a.probability);
  return { best, currentProbability: probabilities[others.length] ?? 0 };
}
