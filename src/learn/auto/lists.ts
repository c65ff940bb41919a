// The lists that the page's analysis has found, in the learner's terms.
import {
  listsOf,
  LIST_THRESHOLD,
  possibleListsOf,
  type ListRecord,
  type PageList,
} from '../../analysis/lists/lists.js';
import type { Page } from '../../page/page.js';
import { runsBelow, textIn } from '../plan/apply.js';
import { isHeaderRow } from '../records/header-row.js';
import { runStartsFor, type List } from '../records/locate.js';
import { regionAt, viewOf, type PageRegion, type View } from '../view.js';

export interface RankedList extends List {
  /** That these are the records which the page is there to list. */
  readonly probability: number;
}

export interface FoundList extends RankedList {
  readonly count: number;
  /** The text of its first record. */
  readonly sample: string;
}

const MOST_LISTS = 6;

/** The selector that best tells the first member of each run from its siblings. */
function runStartOf(view: View, { records, typical }: PageList): string {
  const parent = view.tree.parent[typical.first]!;
  const starts = new Set(records.map(({ first }) => first).filter((first) => view.tree.parent[first] === parent));
  const errorsOf = (css: string): number => {
    const runs = runsBelow(view, parent, { first: css });
    return runs.length + starts.size - 2 * runs.filter(({ first }) => starts.has(first)).length;
  };
  return runStartsFor(view, typical.first)
    .map((css) => ({ css, errors: errorsOf(css) }))
    .reduce((best, other) => (other.errors < best.errors ? other : best)).css;
}

function regionsOf(view: View, list: PageList): RankedList[] {
  const { typical, isRuns, probability } = list;
  const regionOf = ({ first, last }: ListRecord): PageRegion =>
    isRuns ? { view, first, last, isRun: true } : regionAt(view, first);
  const records = list.records.filter(({ first }) => !isHeaderRow(view, first)).map(regionOf);
  if (records.length < 2) return [];
  const model = records.find(({ first }) => first === typical.first) ?? records[0]!;
  return [{ model, records, probability, runStart: isRuns ? runStartOf(view, list) : undefined }];
}

/** The likeliest ways to see a list in the page. They may lie in one another. */
export function possibleLists(view: View, most: number): RankedList[] {
  return possibleListsOf(view.page)
    .slice(0, most)
    .flatMap((list) => regionsOf(view, list));
}

/** The page's lists, the likeliest first. None of them may be likely: see `isLikely`. */
export function findLists(page: Page): FoundList[] {
  const isLinkOrLine = ({ typical: { span }, probability }: PageList): boolean =>
    span.to - span.from === 1 && probability < LIST_THRESHOLD;
  return listsOf(page)
    .filter((list) => !isLinkOrLine(list))
    .slice(0, MOST_LISTS)
    .flatMap((list) => regionsOf(viewOf(page), list))
    .map((list) => ({ ...list, count: list.records.length, sample: textIn(list.records[0]!) }));
}

/** Whether a list is likely enough to be taken without being asked for. */
export const isLikely = ({ probability }: RankedList): boolean => probability >= LIST_THRESHOLD;
