// Tries routes on a page. Learning weighs thousands, which share most of their work, so this remembers what each
// selector found. The winner is then run by the Elog engine itself.
import { isActionLink } from '../../analysis/action-links.js';
import { compileCss } from '../../page/css.js';
import { embeddedJson } from '../../page/json/embedded.js';
import { textOfRun } from '../../page/text.js';
import type { NodeId } from '../../page/tree.js';
import { compileXPath } from '../../page/xpath/compile.js';
import { compileRegex } from '../../syntax/regex.js';
import { lettersOf, perView, regionAt, rootOf, viewOf, type PageRegion, type View } from '../view.js';
import type { FieldPlan, Run, Selection, Stage } from './plan.js';

const regexOf = perView((_view, written: string) => compileRegex(written, { flags: 'g' }));
const wholeRegexOf = perView((_view, written: string) => compileRegex(written, { whole: true }));

const xpathOf = perView((_view, query: string) => compileXPath(query));

/** The elements and texts that an XPath finds from a node. */
export function nodesByXPath(view: View, node: NodeId, query: string): NodeId[] {
  const result = xpathOf(view, query)(view.tree, node);
  return (Array.isArray(result) ? result : []).flatMap((found) =>
    typeof found === 'number' && view.tree.isSelectable(found) ? found : [],
  );
}

/** For each selector, its matches below each root that it has been tried on. */
const searchOf = perView((view, css: string) => {
  const known = new Map<NodeId, NodeId[]>();
  const search = compileCss(css);
  const isAnchored = css.startsWith('>');
  return (root: NodeId): NodeId[] => {
    let nodes = known.get(root);
    if (!nodes) {
      const everywhere = isAnchored ? undefined : known.get(0);
      nodes = everywhere ? between(everywhere, root + 1, view.tree.end[root]!) : search(view.tree, root);
      known.set(root, nodes);
    }
    return nodes;
  };
});

/** The nodes of a sorted list from `from` up to `to`. */
function between(nodes: readonly NodeId[], from: NodeId, to: NodeId): NodeId[] {
  const indexOf = (node: NodeId): number => {
    let [low, high] = [0, nodes.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (nodes[middle]! < node) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return nodes.slice(indexOf(from), indexOf(to));
}

/** The elements in a region that a selector matches. An empty one gives the region's root. */
export function selectIn(region: PageRegion, css: string): NodeId[] {
  if (!css) return [rootOf(region)];
  const nodes = searchOf(region.view, css)(rootOf(region));
  return region.isRun ? between(nodes, region.first, region.view.tree.end[region.last]!) : nodes;
}

export function textIn({ view, first, last, text }: PageRegion): string {
  return text ?? (first === last ? view.text(first) : textOfRun(view.tree, first, last));
}

const textChildren = perView((view, node: NodeId) =>
  view.tree.children(node).filter((child) => view.tree.isText(child)),
);

function select(region: PageRegion, stage: Selection): NodeId[] {
  const { view } = region;
  const { label, text, followedBy, since, until, section, position } = stage;
  const standsBefore = (words: string, node: NodeId): boolean =>
    view.letters.slice(view.start(region.first), view.start(node)).includes(lettersOf(words));
  if (stage.unless && selectIn(region, stage.unless).length > 0) return [];
  let nodes = selectIn(region, stage.css);
  if (stage.isHarmless) nodes = nodes.filter((node) => !isActionLink(view.tree, node));
  if (stage.content) {
    const end = view.tree.end[region.last]!;
    nodes = nodes.flatMap((node) => between(textChildren(view, node), region.first, end)).sort((a, b) => a - b);
  }
  if (label !== undefined) {
    const regex = wholeRegexOf(view, `(?i)${label}`);
    nodes = nodes.filter((node) => regex.test(view.label(node)));
  }
  if (followedBy !== undefined) {
    const letters = lettersOf(followedBy);
    nodes = nodes.filter((node) => view.letters.startsWith(letters, view.end(node)));
  }
  if (text !== undefined) nodes = nodes.filter((node) => wholeRegexOf(view, text).test(view.text(node)));
  if (since !== undefined) nodes = nodes.filter((node) => standsBefore(since, node));
  if (until !== undefined) nodes = nodes.filter((node) => !standsBefore(until, node));
  if (section) {
    const [from, to] = section.map(({ css, text }) => {
      const heading = selectIn(region, css).find((node) => wholeRegexOf(view, text).test(view.text(node)));
      return heading === undefined ? Infinity : view.tree.end[heading]!;
    }) as [number, number];
    nodes = between(nodes, from, to);
  }
  if (position === undefined) return nodes;
  return position > 0 ? nodes.slice(position - 1, position) : nodes.slice(-1);
}

/** The runs of a node's children that start at each `first`, or the one that reaches from the first to `last`. */
export function runsBelow(
  view: View,
  parent: NodeId,
  { first, last, isXPath }: Omit<Run, 'kind' | 'css'>,
): PageRegion[] {
  const childrenLike = (path: string): NodeId[] =>
    isXPath ? nodesByXPath(view, parent, path) : selectIn(regionAt(view, parent), `> ${path}`);
  const starts = childrenLike(first);
  if (last !== undefined) {
    const [start, end] = [starts[0], childrenLike(last).at(-1)];
    return start === undefined || end === undefined || end < start
      ? []
      : [{ view, first: start, last: end, isRun: true }];
  }
  const children = view.tree.children(parent);
  return starts.map((start, index) => {
    const members = between(children, start, starts[index + 1] ?? view.tree.size);
    return { view, first: start, last: members.at(-1)!, isRun: true };
  });
}

function applyStage(region: PageRegion, stage: Stage): PageRegion[] {
  const { view } = region;
  switch (stage.kind) {
    case 'select':
      return select(region, stage).map((node) => regionAt(view, node));
    case 'run':
      return selectIn(region, stage.css).flatMap((parent) => runsBelow(view, parent, stage));
    case 'json':
      if (region.text !== undefined)
        return embeddedJson(region.text).trees.map((tree) => regionAt(viewOf({ ...view.page, tree }), 0));
      return selectIn(region, stage.css).flatMap((node) => view.json(node).map((inner) => regionAt(inner, 0)));
    case 'attribute': {
      const text = view.tree.attribute(region.first, stage.name);
      return text === undefined ? [] : [{ ...region, text }];
    }
    case 'cut':
      return [...textIn(region).matchAll(regexOf(view, stage.regex))]
        .map((match) => ({ ...region, text: (match[1] ?? match[0]).trim() }))
        .filter(({ text }) => text);
  }
}

export function applyStages(region: PageRegion, stages: readonly Stage[]): PageRegion[] {
  let regions = [region];
  for (const stage of stages) regions = regions.flatMap((outer) => applyStage(outer, stage));
  return regions;
}

/** The regions that give a field's values in a record. */
export function findsOf({ routes, many }: Pick<FieldPlan, 'routes' | 'many'>, record: PageRegion): PageRegion[] {
  const finds = routes.flatMap(({ stages }) => applyStages(record, stages));
  return many ? finds : finds.slice(0, 1);
}
