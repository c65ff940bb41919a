// The kind of an element: enough to tell its like on other pages of a site, or elsewhere on its own.
import type { NodeId } from '../../page/tree.js';
import { recordRoute, type Goal } from '../records/record-route.js';
import type { Route } from '../plan/plan.js';
import { applyStages } from '../plan/apply.js';
import { classesOf, COST, tagSelector } from '../selectors/marks.js';
import { costOfPath, pathsTo, type Path } from '../selectors/paths.js';
import { groupBy } from '../../values/groups.js';
import { regionAt, regionHolds, type PageRegion, type View } from '../view.js';

/** Its tag, and its first class that is likely to last. */
export const kindOf = (view: View, node: NodeId): string =>
  view.tree.isText(node) ? '#' : view.tree.name(node) + (classesOf(view, node)[0] ?? '');

/** The kinds of the elements from a region down to a node in it. */
export function kindsDownTo(holder: PageRegion, node: NodeId): string {
  const { view } = holder;
  const isInside = (one: NodeId): boolean => regionHolds(holder, one) && (holder.isRun || one !== holder.first);
  // The classes of `html` and `body` tell of the page at hand.
  const steps = [node, ...view.ancestors(node)].filter((one) => isInside(one) && !view.tree.isTransparent(one));
  return steps
    .map((one) => kindOf(view, one))
    .reverse()
    .join(' ');
}

/** The classes and ids of an element and of the few around it. */
export function namesAround(view: View, node: NodeId, levels: number): string {
  const names = [node, ...view.ancestors(node).slice(0, levels)].flatMap((one) =>
    view.tree.isTransparent(one) ? [] : ['class', 'id', 'itemprop'].map((name) => view.tree.attribute(one, name) ?? ''),
  );
  return names.join(' ');
}

export const goalsFor = (elements: readonly PageRegion[]): Goal[] =>
  [...groupBy(elements, ({ view }) => view)].map(([view, own]) => {
    const nodes = [...new Set(own.map(({ first }) => first))].sort((a, b) => a - b);
    return { view, required: nodes, likely: nodes, excluded: [] };
  });

const routeOf = ({ css, basis }: Pick<Path, 'css' | 'basis'>): Route => ({ stages: [{ kind: 'select', css }], basis });

export const isExact = ({ stages }: Route, goals: readonly Goal[]): boolean =>
  goals.every(
    ({ view, required }) =>
      applyStages(regionAt(view, 0), stages)
        .map(({ first }) => first)
        .join() === required.join(),
  );

/** Where a link leads says nothing about its place, and an address of that form may turn up anywhere on the page. */
const pathsBy = ({ view, first }: PageRegion, words: readonly string[]): Path[] =>
  pathsTo(regionAt(view, 0), first, words)
    .filter(({ css }) => !css.includes('[href'))
    .sort((a, b) => costOfPath(a) - costOfPath(b));

/**
 * The route that finds these elements, which may stand on several pages, and as little else there as it can. Marks with
 * one of the `words` count more.
 */
export function routeToAll(elements: readonly PageRegion[], words: readonly string[] = []): Route {
  const goals = goalsFor(elements);
  const [model] = elements as [PageRegion];
  const marked = pathsBy(model, words).filter(
    ({ countsSiblings, vagueness }) => !countsSiblings && vagueness < COST.styling,
  );
  const exact = marked.map(routeOf).find((route) => isExact(route, goals));
  const usual = exact ?? recordRoute(model, undefined, goals);
  if (exact || isExact(usual, goals)) return usual;
  // Two lists with the same markup differ only in the place of what holds them.
  const { view, first } = model;
  const tag = tagSelector(view, first);
  const holders = view.ancestors(first).slice(0, 2);
  const steps = [tag, `${tag}:has(> td)`].flatMap((own) => [`> ${own}`, `> * > ${own}`]);
  const placed = holders.flatMap((holder) =>
    pathsBy(regionAt(view, holder), words).flatMap(({ css, basis }) =>
      steps.map((step) => routeOf({ css: `${css} ${step}`, basis })),
    ),
  );
  return placed.find((route) => isExact(route, goals)) ?? usual;
}
