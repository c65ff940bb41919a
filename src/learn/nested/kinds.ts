// The kind of an element: enough to tell its like on other pages of a site, or elsewhere on its own.
import type { NodeId } from '../../page/tree.js';
import { recordRoute } from '../records/record-route.js';
import type { Route } from '../plan/plan.js';
import { selectIn } from '../plan/apply.js';
import { classesOf, COST } from '../selectors/marks.js';
import { costOfPath, pathsTo } from '../selectors/paths.js';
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

/**
 * The route that finds these elements, which may stand on several pages, and as little else there as it can. Marks with
 * one of the `words` count more.
 */
export function routeToAll(elements: readonly PageRegion[], words: readonly string[] = []): Route {
  const goals = [...groupBy(elements, ({ view }) => view)].map(([view, own]) => {
    const nodes = own.map(({ first }) => first).sort((a, b) => a - b);
    return { view, required: nodes, likely: nodes, excluded: [] };
  });
  const [model] = elements as [PageRegion];
  // Where a link leads says nothing about its place, and an address of that form may turn up anywhere on the page.
  const exact = pathsTo(regionAt(model.view, 0), model.first, words)
    .filter(
      ({ css, countsSiblings, vagueness }) => !countsSiblings && !css.includes('[href') && vagueness < COST.styling,
    )
    .sort((a, b) => costOfPath(a) - costOfPath(b))
    .find(({ css }) =>
      goals.every(({ view, required }) => selectIn(regionAt(view, 0), css).join() === required.join()),
    );
  return exact
    ? { stages: [{ kind: 'select', css: exact.css }], basis: exact.basis }
    : recordRoute(model, undefined, goals);
}
