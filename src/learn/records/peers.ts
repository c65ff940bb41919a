// Which elements of a page are the same kind of thing as a given one.
import { EMPHASIS } from '../../analysis/lists/shape.js';
import { Tag } from '../../page/tags.js';
import type { NodeId } from '../../page/tree.js';
import { setLikeness } from '../../values/similarity.js';
import { classesOf, marksOf } from '../selectors/marks.js';
import { perView, regionAt, type PageRegion, type View } from '../view.js';
import { isHeaderRow } from './header-row.js';

const MOST_NODES_COMPARED = 200;
const LIKENESS = { withSameClass: 0.3, withoutClasses: 0.45, withOtherClass: 0.7 } as const;

function buildOf({ view, first, last }: PageRegion, from: NodeId): Set<string> {
  const { tree } = view;
  const parts = new Set<string>();
  for (let node = from; node < Math.min(tree.end[last]!, first + MOST_NODES_COMPARED); node++) {
    if (!tree.isElement(node) || EMPHASIS.has(tree.tag[node]!)) continue;
    const name = tree.name(node);
    parts.add(`${tree.parent[node]! < from ? '' : tree.name(tree.parent[node]!)}>${name}`);
    const [className] = classesOf(view, node);
    if (className) parts.add(className);
  }
  return parts;
}

const buildOfNode = perView((view, node: NodeId) => buildOf(regionAt(view, node), node + 1));

/** From 0 to 1: how much of their inner structure two regions share. */
export function likeness(a: PageRegion, b: PageRegion): number {
  const [mine, theirs] = [a, b].map((region) =>
    region.isRun ? buildOf(region, region.first) : buildOfNode(region.view, region.first),
  ) as [Set<string>, Set<string>];
  return mine.size + theirs.size === 0 ? 1 : setLikeness(mine, theirs);
}

/** True if two elements share half of the classes of one, and undefined if neither has any. */
function shareClasses(a: PageRegion, b: PageRegion): boolean | undefined {
  const [mine, theirs] = [classesOf(a.view, a.first), classesOf(b.view, b.first)];
  if (mine.length + theirs.length === 0) return undefined;
  const shared = mine.filter((name) => theirs.includes(name)).length;
  return shared > 0 && 2 * shared >= Math.min(mine.length, theirs.length);
}

export function resembles(a: PageRegion, b: PageRegion): boolean {
  const sharing = shareClasses(a, b);
  const least =
    sharing === undefined ? LIKENESS.withoutClasses : sharing ? LIKENESS.withSameClass : LIKENESS.withOtherClass;
  const hasInside = a.view.elementChildren(a.first).length > 0;
  return (sharing !== false || hasInside) && likeness(a, b) >= least;
}

function columnOf({ view, first }: PageRegion): number {
  return view.elementChildren(view.tree.parent[first]!).indexOf(first);
}

/** Whether two elements with one tag play the same part around a list, as the rows of a grid do. */
function isParallel(a: PageRegion, b: PageRegion): boolean {
  if (a.view === b.view && a.first === b.first) return true;
  const idOf = ({ view, first }: PageRegion): string | undefined =>
    marksOf(view, first).find(({ kind }) => kind === 'id')?.css;
  const [id, otherId] = [idOf(a), idOf(b)];
  if (id !== otherId && [id, otherId].some((one) => one?.startsWith('#') && !/\d/.test(one))) return false;
  return (
    shareClasses(a, b) !== false ||
    (likeness(a, b) >= LIKENESS.withOtherClass &&
      a.view.tree.parent[a.first] === b.view.tree.parent[b.first] &&
      likeness(a, b) > 0.9)
  );
}

/** The elements of `view` with the model's tag that stand in the same place, or in a parallel one. */
function cousinsOf(model: PageRegion, view: View = model.view): PageRegion[] {
  const chain = [...model.view.ancestors(model.first).reverse(), model.first];
  let level = [regionAt(view, 0)];
  for (const node of chain) {
    const step = regionAt(model.view, node);
    const tag = view.tree.tagId(model.view.tree.name(node));
    level = level
      .flatMap(({ first }) => view.elementChildren(first))
      .filter((child) => view.tree.tag[child] === tag)
      .map((child) => regionAt(view, child));
    if (node !== model.first && level.length > 1) level = level.filter((other) => isParallel(step, other));
  }
  return level;
}

/** The model's cousins that also look like it. The cells of a table are each other's peers by column only. */
export function peersOf(model: PageRegion, view: View = model.view): PageRegion[] {
  const isPlainCell =
    model.view.tree.tag[model.first] === Tag.Td && model.view.tree.end[model.first]! - model.first < 6;
  return cousinsOf(model, view).filter(
    (other) =>
      (other.view === model.view && other.first === model.first) ||
      (resembles(model, other) &&
        !isHeaderRow(other.view, other.first) &&
        (!isPlainCell || columnOf(model) === columnOf(other))),
  );
}
