// Finds the list that a few example records belong to.
import type { NodeId } from '../../page/tree.js';
import { spread } from '../../values/groups.js';
import { median } from '../../values/statistics.js';
import { occurrencesInSource, occurrencesShown, type Occurrence } from '../fields/occurrences.js';
import type { Wanted } from '../fields/wanted.js';
import { runsBelow, selectIn } from '../plan/apply.js';
import { classesOf, tagSelector } from '../selectors/marks.js';
import { stepsTo } from '../selectors/paths.js';
import { regionAt, regionHolds, rootOf, type PageRegion, type View } from '../view.js';
import { likeness, peersOf } from './peers.js';

export interface List {
  /** The record from which the others were found. */
  readonly model: PageRegion;
  readonly records: readonly PageRegion[];
  /** Where records are runs of siblings: the selector for the first member of each. */
  readonly runStart?: string;
}

export interface Located extends List {
  /** The record of each example, where it is in this list. */
  readonly homes: readonly (PageRegion | undefined)[];
}

/** One node for each value of an example. */
interface Placement {
  readonly nodes: readonly NodeId[];
  /** The part of the cost that comes from how the values stand there, such as inside a longer text. */
  readonly reading: number;
  readonly cost: number;
}

const MOST_PLACEMENTS = 40;
const PLACEMENTS_TRIED = 5;
const OCCURRENCE_COSTS: Record<Occurrence['kind'], number> = {
  whole: 0,
  address: 0,
  run: 0.5,
  part: 1.5,
  attribute: 2,
  json: 3,
};
const UNSEEN_COST = 1;
/** A level higher up is still the record if it has this share of the lower level's count. */
const SAME_COUNT = 0.8;
const LEAST_RUN_LIKENESS = 0.6;
const MOST_LEADING_SIBLINGS = 3;
const CONTAINERS_SAMPLED = 8;

/** The ways to place an example's values close together, the best first. */
function placementsOf(view: View, values: readonly Wanted[]): Placement[] {
  const page = regionAt(view, 0);
  const costOf = ({ kind, node }: Occurrence): number =>
    OCCURRENCE_COSTS[kind] + (view.isUnseen(node) ? UNSEEN_COST : 0);
  const occurrences = values.map((value) => {
    const shown = occurrencesShown(page, value);
    return shown.some(({ kind }) => kind !== 'part') ? shown : [...shown, ...occurrencesInSource(page, value)];
  });
  if (occurrences.length === 0 || occurrences.some((found) => found.length === 0)) return [];
  const rarest = occurrences.reduce((a, b) => (b.length < a.length ? b : a));
  const placements = rarest.slice(0, MOST_PLACEMENTS).map((anchor) => {
    const distanceTo = (other: Occurrence): number => {
      const ancestor = view.commonAncestor([anchor.node, other.node]);
      const gap = Math.abs(other.node - anchor.node) * (other.node < anchor.node ? 2 : 1);
      return Math.log2(view.tree.end[ancestor]! - ancestor + 16) + Math.log2(gap + 1) / 4 + costOf(other);
    };
    const chosen = occurrences.map((found) =>
      found === rarest ? anchor : found.reduce((a, b) => (distanceTo(b) < distanceTo(a) ? b : a)),
    );
    const nodes = chosen.map(({ node }) =>
      view.tree.isText(node) && values.length === 1 ? view.tree.parent[node]! : node,
    );
    const width = Math.max(...nodes) - Math.min(...nodes);
    const reading = chosen.reduce((sum, one) => sum + costOf(one), 0);
    return { nodes, reading, cost: Math.log2(width + 16) + reading };
  });
  const distinct = new Map(placements.sort((a, b) => b.cost - a.cost).map((one) => [one.nodes.join(), one]));
  return [...distinct.values()].sort((a, b) => a.cost - b.cost);
}

/** Gives each example a record of its own, as far as the list has one for it. */
function homesIn(
  records: readonly PageRegion[],
  examples: readonly (readonly Placement[])[],
): (PageRegion | undefined)[] {
  const free = new Set(records);
  return examples.map((placements) => {
    for (const { nodes } of placements) {
      const home = records.find((record) => free.has(record) && nodes.every((node) => regionHolds(record, node)));
      if (home && free.delete(home)) return home;
    }
    return undefined;
  });
}

const countOf = (homes: Located['homes']): number => homes.filter(Boolean).length;

/** Whether an element holds one thing, however deeply wrapped. A card in a grid holds several. */
function isPlainCell(view: View, element: NodeId): boolean {
  let children = view.elementChildren(element);
  while (children.length === 1) children = view.elementChildren(children[0]!);
  return children.length === 0;
}

/** Whether examples stand at one place in different parents, as the cells of a column do. */
function isColumn({ homes }: Located): boolean {
  const found = homes.filter((home) => home !== undefined);
  const parents = found.map(({ view, first }) => view.tree.parent[first]!);
  const places = found.map(({ view, first }, index) => view.elementChildren(parents[index]!).indexOf(first));
  const isSimple = found.every(({ view, first }) => isPlainCell(view, first));
  return found.length > 1 && isSimple && new Set(parents).size === found.length && new Set(places).size === 1;
}

/** Climbs from the element around the values for as long as each record still has an element of its own. */
function listOfElements(view: View, container: NodeId, examples: readonly (readonly Placement[])[]): Located {
  const listAt = (node: NodeId): Located => {
    const model = regionAt(view, node);
    const records = peersOf(model);
    return { model, records, homes: homesIn(records, examples) };
  };
  let list = listAt(container);
  let best = list;
  for (const ancestor of view.ancestors(container)) {
    const upper = listAt(ancestor);
    const gain = countOf(upper.homes) - countOf(list.homes);
    const keepsCount = upper.records.length >= SAME_COUNT * list.records.length || isColumn(list);
    if (gain < 0 || (gain === 0 && !keepsCount)) break;
    list = upper;
    if (list.records.length > 1) best = list;
  }
  return best;
}

/** The selectors that may tell the first member of a run from its siblings. */
export function runStartsFor(view: View, node: NodeId): string[] {
  const [tag, ...others] = stepsTo(view, node).map(({ css }) => css);
  const inner =
    view.tree.end[node]! - node > 60
      ? []
      : Array.from({ length: view.tree.end[node]! - node - 1 }, (_, index) => node + 1 + index);
  const telling = inner.filter((one) => view.tree.isElement(one)).flatMap((one) => stepsTo(view, one).slice(0, 2));
  return [tag!, ...others, ...new Set(telling.map(({ css }) => `${tag}:has(${css})`))];
}

/** Whether a run has an element like one of those that hold an example's values. */
function hasPlacesLike(run: PageRegion, nodes: readonly NodeId[]): boolean {
  const { view } = run;
  return nodes.some((node) => {
    const element = view.tree.isText(node) ? view.tree.parent[node]! : node;
    const css = tagSelector(view, element) + classesOf(view, element).join('');
    return selectIn(run, css).length > 0 || element === rootOf(run);
  });
}

/** The lists in which each record is a run of the container's children, such as a `dt` and its `dd`s. */
function listsOfRuns(
  view: View,
  container: NodeId,
  nodes: readonly NodeId[],
  examples: readonly (readonly Placement[])[],
): Located[] {
  if (nodes.includes(container)) return [];
  const firstMember = view.childToward(container, Math.min(...nodes));
  const leading = view.elementChildren(container).filter((child) => child <= firstMember);
  const containers = peersOf(regionAt(view, container));
  return leading
    .slice(-MOST_LEADING_SIBLINGS)
    .reverse()
    .flatMap((start) => runStartsFor(view, start))
    .flatMap((runStart) => {
      const holdsValues = (run: PageRegion): boolean => nodes.every((node) => regionHolds(run, node));
      const model = runsBelow(view, container, { first: runStart }).find(holdsValues);
      const repeats = ({ first }: PageRegion): boolean => runsBelow(view, first, { first: runStart }).length > 1;
      if (!model || ![regionAt(view, container), ...spread(containers, CONTAINERS_SAMPLED)].some(repeats)) return [];
      const records = containers
        .flatMap(({ first }) => runsBelow(view, first, { first: runStart }))
        .filter((run) => likeness(model, run) >= LEAST_RUN_LIKENESS && hasPlacesLike(run, nodes));
      return [{ model, records, runStart, homes: homesIn(records, examples) }];
    });
}

/** Runs are the rarer form, so they must give clearly more records than elements do. */
const RUN_HANDICAP = 0.6;
const EXAMPLE_WEIGHT = 100;
/** A placement that costs this much more than the best is not what the example shows. */
const CLOSE_COST = 2;

/** The first of the `known` lists that has a record for each example, and whose records are no coarser than theirs. */
function knownListOf(
  known: readonly List[],
  located: readonly Located[],
  examples: readonly (readonly Placement[])[],
): Located | undefined {
  // Where a later post quotes an example, the first one is meant.
  const close = examples.map((placements) =>
    placements
      .filter(({ cost }) => cost <= placements[0]!.cost + CLOSE_COST)
      .sort((a, b) => a.reading - b.reading || a.nodes[0]! - b.nodes[0]!),
  );
  const own = located.flatMap(({ records }) => records);
  for (const list of known) {
    const homes = homesIn(list.records, close);
    if (countOf(homes) < examples.length) continue;
    const counts = spread(list.records, CONTAINERS_SAMPLED).map(
      (record) => own.filter(({ first }) => regionHolds(record, first)).length,
    );
    const isNested = list.records.some((record, at) => at > 0 && regionHolds(list.records[at - 1]!, record.first));
    if (!isNested && median(counts) > 1) continue;
    return { ...list, model: homes.find((home) => home === list.model) ?? homes.at(-1)!, homes };
  }
  return undefined;
}

/**
 * The lists that hold the examples of one page: one, unless the examples stand in places that have little in common.
 * Each example is given as its values. `known` are the lists that the page is likely to be about, the likeliest first.
 * Examples from elsewhere get the elements that are like theirs.
 */
export function locateLists(view: View, examples: readonly (readonly Wanted[])[], known: readonly List[]): Located[] {
  const placed = examples.map((values) => placementsOf(view, values));
  const waiting = [...placed];
  const lists: Located[] = [];
  for (const [index, placements] of waiting.entries()) {
    let best: { list: Located; score: number } | undefined;
    for (const placement of placements.slice(0, PLACEMENTS_TRIED)) {
      const { nodes, cost } = placement;
      const common = view.commonAncestor(nodes);
      const container = view.tree.isText(common) ? view.tree.parent[common]! : common;
      if (container === 0) continue;
      const examplesHere = waiting.with(index, [placement]);
      for (const list of [
        listOfElements(view, container, examplesHere),
        ...listsOfRuns(view, container, nodes, examplesHere),
      ]) {
        const size = Math.log2(list.records.length) - (list.runStart ? RUN_HANDICAP : 0);
        const score = EXAMPLE_WEIGHT * countOf(list.homes) + size - cost;
        if (list.homes[index] && (!best || score > best.score)) best = { list, score };
      }
    }
    if (!best) continue;
    lists.push(best.list);
    for (const [other, home] of best.list.homes.entries()) if (home) waiting[other] = [];
  }
  const list = knownListOf(known, lists, placed);
  return list ? [list] : lists;
}
