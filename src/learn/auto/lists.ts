// The lists that the page's analysis has found, in the learner's terms.
import {
  listsOf,
  LIST_THRESHOLD,
  listThresholdOf,
  possibleListsOf,
  type PageList,
} from '../../analysis/lists/lists.js';
import type { Page } from '../../page/page.js';
import { Tag } from '../../page/tags.js';
import type { NodeId } from '../../page/tree.js';
import { runsBelow, textIn } from '../plan/apply.js';
import { boxesAmong } from '../records/boxes.js';
import { isHeaderRow } from '../records/header-row.js';
import { runStartsFor, type List } from '../records/locate.js';
import { COST } from '../selectors/marks.js';
import { stepsTo } from '../selectors/paths.js';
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

/** The only child of an element. A link is left inside its record, where a rule can select it. */
function soleChild({ tree }: View, node: NodeId): NodeId | undefined {
  const [child, other] = tree.children(node);
  return child !== undefined && other === undefined && tree.isElement(child) && tree.tag[child] !== Tag.A
    ? child
    : undefined;
}

/** A record may be wrapped in the cells of a grid. This gives, for each, the wrapper or the inside that is best marked. */
function bestMarked(view: View, { records, typical }: PageList): NodeId[] {
  const at = records.indexOf(typical);
  const costOf = (nodes: readonly NodeId[]): number =>
    Math.min(...stepsTo(view, nodes[at]!).map(({ vagueness }) => vagueness));
  let level = records.map(({ first }) => first);
  let best = level;
  while (costOf(best) > COST.partialName) {
    const inner = level.flatMap((node) => soleChild(view, node) ?? []);
    if (inner.length < level.length) break;
    level = inner;
    if (costOf(level) <= COST.partialName) best = level;
  }
  return best;
}

function regionsOf(view: View, list: PageList): RankedList[] {
  const { typical, isRuns, probability } = list;
  const regions = isRuns
    ? list.records.map(({ first, last }): PageRegion => ({ view, first, last, isRun: true }))
    : bestMarked(view, list).map((node) => regionAt(view, node));
  const boxes = boxesAmong(view, isRuns ? [] : regions.map(({ first }) => first));
  const records = regions.filter(({ first }) => !isHeaderRow(view, first) && !boxes.has(first));
  if (records.length < 2) return [];
  const model = records.find((record) => record === regions[list.records.indexOf(typical)]) ?? records[0]!;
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
  return listsOf(page)
    .filter(({ isPlain, probability }) => !isPlain || probability >= LIST_THRESHOLD)
    .slice(0, MOST_LISTS)
    .flatMap((list) => regionsOf(viewOf(page), list))
    .map((list) => ({ ...list, count: list.records.length, sample: textIn(list.records[0]!) }));
}

/** Whether a list is likely enough to be taken without being asked for. */
export const isLikely = ({ probability, model }: RankedList): boolean =>
  probability >= LIST_THRESHOLD || probability >= listThresholdOf(model.view.page);
