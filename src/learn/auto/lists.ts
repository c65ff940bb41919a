// The lists of a page, found with no examples.
import type { Page } from '../../page/page.js';
import { TagSet } from '../../page/tags.js';
import type { NodeId } from '../../page/tree.js';
import { addToGroup } from '../../values/groups.js';
import { remember } from '../../values/lazy.js';
import { runsBelow, textIn } from '../plan/apply.js';
import { isHeaderRow } from '../records/header-row.js';
import type { List } from '../records/locate.js';
import { likeness, peersOf } from '../records/peers.js';
import { classesOf, tagSelector } from '../selectors/marks.js';
import { regionAt, regionHolds, spread, viewOf, type PageRegion, type View } from '../view.js';
import { lengthOf, meritOf } from './merit.js';

export interface FoundList extends List {
  readonly merit: number;
  readonly count: number;
  /** The text of its first record. */
  readonly sample: string;
}

const NEVER_RECORDS = new TagSet('html head body title option optgroup b i em strong u br sup sub th');
const MOST_GROUPS = 30;
const MOST_KINDS_IN_A_GROUP = 4;
const MOST_MODELS_COMPARED = 9;
const MOST_LISTS = 6;
/** A list with less than this share of the best one's merit is not worth offering. */
const LEAST_MERIT_SHARE = 0.03;
const LEAST_RUN_LIKENESS = 0.6;
/** Runs are the rarer form, so they must be clearly better than their members alone. */
const RUN_SHARE = 0.85;
const LONGEST_RUN = 12;

const mostPromising = <Item>(items: Item[], promiseOf: (item: Item) => number): Item[] =>
  items
    .map((item) => ({ item, promise: promiseOf(item) }))
    .sort((a, b) => b.promise - a.promise)
    .slice(0, MOST_GROUPS)
    .map(({ item }) => item);

const hasSiblings = (items: readonly PageRegion[]): boolean =>
  items.some(
    ({ view, first }, index) => index > 0 && view.tree.parent[first] === view.tree.parent[items[index - 1]!.first],
  );

/** The elements with text, grouped by the tags on the way down to them. */
function groupsByPath(view: View): PageRegion[][] {
  const { tree } = view;
  const pathIds = new Map<string, number>();
  const pathOf = new Int32Array(tree.size);
  const groups = new Map<number, PageRegion[]>();
  for (let node = 1; node < tree.size; node++) {
    if (!tree.isElement(node)) continue;
    const path = remember(pathIds, `${pathOf[tree.parent[node]!]} ${tree.tag[node]}`, () => pathIds.size + 1);
    pathOf[node] = path;
    if (view.length(node) === 0 || (tree.hasHtmlNames && NEVER_RECORDS.has(tree.tag[node]!))) continue;
    if (isHeaderRow(view, node)) continue;
    addToGroup(groups, path, regionAt(view, node));
  }
  return [...groups.values()].filter(hasSiblings);
}

/** The item that is most like the others. */
function typicalOf(items: readonly PageRegion[]): PageRegion {
  const sample = spread(items, MOST_MODELS_COMPARED);
  const closeness = sample.map((item) => sample.reduce((sum, other) => sum + likeness(item, other), 0));
  return sample[closeness.indexOf(Math.max(...closeness))]!;
}

function listsOfElements(group: readonly PageRegion[]): List[] {
  const lists: List[] = [];
  let waiting = group;
  for (let kind = 0; kind < MOST_KINDS_IN_A_GROUP && waiting.length > 1; kind++) {
    const model = typicalOf(waiting);
    const records = peersOf(model).filter((peer) => lengthOf(peer) > 0);
    if (hasSiblings(records)) lists.push({ model, records });
    const taken = new Set(records.map(({ first }) => first));
    waiting = waiting.filter(({ first }) => !taken.has(first));
  }
  return lists;
}

/** Where a parent's children repeat in a cycle, as `dt` and `dd` do, each turn is a record. */
function listsOfRuns(view: View, parent: NodeId): List[] {
  const kinds = view
    .elementChildren(parent)
    .filter((child) => view.length(child) > 0)
    .map((child) => tagSelector(view, child) + (classesOf(view, child)[0] ?? ''));
  const repeated = [...new Set(kinds)].filter((kind) => kinds.indexOf(kind) < kinds.lastIndexOf(kind));
  return repeated.slice(0, 2).flatMap((runStart, rank) => {
    const isCompound = (run: PageRegion): boolean => {
      const members = view.tree.children(parent).filter((child) => regionHolds(run, child) && view.length(child) > 0);
      return members.length > 1 && members.length <= LONGEST_RUN;
    };
    const runs = runsBelow(view, parent, { first: runStart });
    const sample = spread(runs, MOST_MODELS_COMPARED);
    const compound = sample.filter(isCompound);
    // A cycle can be cut at any of its members. The first one is the right one, unless it stands apart.
    const isLaterCut = rank > 0 && kinds.filter((kind) => kind === repeated[0]).length >= runs.length;
    if (isLaterCut || compound.length < 0.7 * sample.length) return [];
    const model = typicalOf(compound);
    const records = runs.filter((run) => likeness(model, run) >= LEAST_RUN_LIKENESS);
    return records.length > 1 && records.length >= 0.7 * runs.length ? [{ model, records, runStart }] : [];
  });
}

function overlaps(list: List, other: List): boolean {
  const liesIn = (inner: List, outer: List): boolean =>
    outer.records.some((record) => regionHolds(record, inner.model.first));
  return liesIn(list, other) || liesIn(other, list);
}

/** Every way to see a list in the page, the best first. They may lie in one another. */
export function possibleLists(view: View): (List & { readonly merit: number })[] {
  const groups = mostPromising(groupsByPath(view), meritOf);
  const parents = new Set(groups.flatMap((group) => spread(group, 3).map(({ first }) => view.tree.parent[first]!)));
  return [...groups.flatMap(listsOfElements), ...[...parents].flatMap((parent) => listsOfRuns(view, parent))]
    .map((list) => ({ ...list, merit: meritOf(list.records) * (list.runStart ? RUN_SHARE : 1) }))
    .sort((a, b) => b.merit - a.merit);
}

/** The page's lists, the main one first. */
export function findLists(page: Page): FoundList[] {
  const ranked = possibleLists(viewOf(page));
  const lists: typeof ranked = [];
  for (const list of ranked) {
    if (lists.length === MOST_LISTS || list.merit <= LEAST_MERIT_SHARE * ranked[0]!.merit) break;
    if (!lists.some((better) => overlaps(list, better))) lists.push(list);
  }
  return lists.map((list) => ({ ...list, count: list.records.length, sample: textIn(list.records[0]!) }));
}
