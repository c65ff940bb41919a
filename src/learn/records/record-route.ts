// The selector that finds a list's records and nothing else.
import type { NodeId } from '../../page/tree.js';
import { spread } from '../../values/groups.js';
import { remember } from '../../values/lazy.js';
import { applyStages, selectIn } from '../plan/apply.js';
import type { Route } from '../plan/plan.js';
import { marksOf } from '../selectors/marks.js';
import { costOfPath, pathsTo, stepsTo, type Path } from '../selectors/paths.js';
import { regionAt, type PageRegion, type View } from '../view.js';
import type { List } from './locate.js';

/** What a selector should find on one page. */
export interface Goal {
  readonly view: View;
  /** The examples' own elements. */
  readonly required: readonly NodeId[];
  /** Elements that are believed to belong, the required ones among them. */
  readonly likely: readonly NodeId[];
  /** Nothing that holds one of these may be found. */
  readonly excluded: readonly NodeId[];
}

const LOSS = {
  brokenExample: 50,
  errorShare: 40,
  anyError: 1.5,
  refinement: 0.6,
  latePart: 0.4,
  nesting: 0.5,
  position: 3,
} as const;
const RECORD_WORDS = ['item', 'result', 'product', 'card', 'entry', 'post', 'article', 'story', 'record', 'list'];
const MOST_ROUTES = 3;
const PATHS_REFINED = 6;
const MOST_INNER_NODES = 60;

function lossOf(path: Path, goals: readonly Goal[]): number {
  const losses = goals.map(({ view, required, likely, excluded }) => {
    const found = selectIn(regionAt(view, 0), path.css);
    const isFound = new Set(found);
    const broken =
      required.filter((node) => !isFound.has(node)).length +
      excluded.filter((node) => found.some((record) => view.holds(record, node))).length;
    const right = likely.filter((node) => isFound.has(node)).length;
    const errorShare = 1 - (2 * right) / (found.length + likely.length);
    return broken * LOSS.brokenExample + (errorShare && errorShare * LOSS.errorShare + LOSS.anyError) / goals.length;
  });
  return losses.reduce((sum, loss) => sum + loss, costOfPath(path));
}

/** Narrower forms of a path: with something that the model has inside, or without a mark of the strays. */
function refinementsOf(path: Path, model: PageRegion, goals: readonly Goal[]): Path[] {
  const { view, first } = model;
  const strayMarks = goals.flatMap((goal) => {
    const likely = new Set(goal.likely);
    const strays = selectIn(regionAt(goal.view, 0), path.css).filter((node) => !likely.has(node));
    return spread(strays, 4).flatMap((stray) => {
      const inner = goal.view.elementChildren(stray).flatMap((child) => marksOf(goal.view, child).slice(0, 1));
      return [
        ...marksOf(goal.view, stray).map(({ css }) => `:not(${css})`),
        ...inner.map(({ css }) => `:not(:has(${css}))`),
        // A row of headers may differ from the others only in coming first.
        ...(goal.view.elementChildren(goal.view.tree.parent[stray]!)[0] === stray ? [':not(:first-child)'] : []),
      ];
    });
  });
  // What comes early in a record, such as its title, is less likely to be optional.
  const inside = new Map<string, number>();
  for (let node = first + 1; node < Math.min(view.tree.end[first]!, first + MOST_INNER_NODES); node++) {
    if (!view.tree.isElement(node) || view.length(node) === 0 || view.isUnseen(node)) continue;
    const lateness = view.start(node) > view.start(first) ? LOSS.latePart : 0;
    for (const { css, vagueness } of stepsTo(view, node).slice(0, 2))
      remember(inside, css, () => vagueness / 10 + lateness);
  }
  const refined = (suffix: string, extra: number): Path => ({
    ...path,
    css: path.css + suffix,
    brittleness: path.brittleness + LOSS.refinement + extra,
  });
  return [
    ...[...new Set(strayMarks)].map((suffix) =>
      refined(suffix, suffix.includes(':first') ? LOSS.position : LOSS.refinement),
    ),
    ...[...inside].map(([css, cost]) => refined(`:has(${css})`, cost)),
  ];
}

function findsAll({ css }: Path, goals: readonly Goal[]): boolean {
  return goals.every(({ view, likely }) => {
    const found = new Set(selectIn(regionAt(view, 0), css));
    return likely.every((node) => found.has(node));
  });
}

/** On another page, `.results li` would also find the items of a list inside a record. */
function againstNesting(path: Path): Path {
  return /(?:^|[^>] )(?:li|div|p|span|a)$/.test(path.css)
    ? { ...path, brittleness: path.brittleness + LOSS.nesting }
    : path;
}

/** The most lasting selector for the model and its like. */
function selectorFor(model: PageRegion, goals: readonly Goal[]): Path {
  const ranked: { path: Path; loss: number }[] = [];
  let least = Infinity;
  const rank = (paths: readonly Path[]): void => {
    for (const path of paths.toSorted((a, b) => costOfPath(a) - costOfPath(b))) {
      if (costOfPath(path) >= least) break;
      ranked.push({ path, loss: lossOf(path, goals) });
      least = Math.min(least, ranked.at(-1)!.loss);
    }
    ranked.sort((a, b) => a.loss - b.loss);
  };
  rank(pathsTo(regionAt(model.view, 0), model.first, RECORD_WORDS).map(againstNesting));
  // Narrowing can only help a path that finds too much.
  const imperfect = ranked.filter(({ path, loss }) => loss > costOfPath(path)).map(({ path }) => path);
  const seeds = [
    ...imperfect.slice(0, PATHS_REFINED),
    ...imperfect.filter((path) => findsAll(path, goals)).slice(0, PATHS_REFINED),
  ];
  rank([...new Set(seeds)].flatMap((path) => refinementsOf(path, model, goals)));
  return ranked[0]!.path;
}

/** The route to the records of a list. The goals of a list of runs name the elements that hold them. */
export function recordRoute(model: PageRegion, runStart: string | undefined, goals: readonly Goal[]): Route {
  if (runStart === undefined) {
    const { css, basis } = selectorFor(model, goals);
    return { stages: [{ kind: 'select', css }], basis };
  }
  const { css, basis } = selectorFor(regionAt(model.view, model.view.tree.parent[model.first]!), goals);
  return { stages: [{ kind: 'run', css, first: runStart }], basis: `${basis}, with a new record at each ${runStart}` };
}

/** The route to a list's records, and further ones for those in another layout, such as the question above its answers. */
export function recordRoutes({ model, records, runStart }: List, goals: readonly Goal[]): Route[] {
  const first = recordRoute(model, runStart, goals);
  if (runStart !== undefined) return [first];
  const [goal, ...elsewhere] = goals as [Goal, ...Goal[]];
  const page = regionAt(goal.view, 0);
  const findsOf = (routes: readonly Route[]): Set<NodeId> =>
    new Set(routes.flatMap(({ stages }) => applyStages(page, stages).map((found) => found.first)));
  const likely = new Set(goal.likely);
  const strayCount = (routes: readonly Route[]): number =>
    [...findsOf(routes)].filter((node) => !likely.has(node)).length;
  const missedBy = (routes: readonly Route[]): NodeId[] => {
    const found = findsOf(routes);
    return goal.likely.filter((node) => !found.has(node));
  };
  const completed = (routes: readonly Route[]): Route[] => {
    const missed = missedBy(routes);
    if (missed.length === 0 || routes.length === MOST_ROUTES) return [...routes];
    const node = goal.required.find((one) => missed.includes(one)) ?? missed[0]!;
    const route = recordRoute(regionAt(goal.view, node), undefined, [{ ...goal, required: [node], likely: missed }]);
    return strayCount([route]) > 0 ? [...routes] : completed([...routes, route]);
  };
  const together = completed([first]);
  if (strayCount(together) === 0) return together;
  // One selector for examples in two layouts may find much else, where one for each finds nothing more.
  const usual = records[records.length >> 1]!;
  const apart = completed([recordRoute(usual, undefined, [{ ...goal, required: [usual.first] }, ...elsewhere])]);
  const errorsOf = (routes: readonly Route[]): number => strayCount(routes) + missedBy(routes).length + routes.length;
  const keepsExamples = !missedBy(apart).some((node) => goal.required.includes(node));
  return keepsExamples && errorsOf(apart) < errorsOf(together) ? apart : together;
}
