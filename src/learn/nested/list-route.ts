// The route to a list that a page may lack. Its place is not enough to go by, since the next list would move up into it.
import { labelNodeOf, withoutEdges } from '../../analysis/labels.js';
import { Tag } from '../../page/tags.js';
import { NONE, type NodeId } from '../../page/tree.js';
import { quote } from '../../syntax/problem.js';
import { applyStages } from '../plan/apply.js';
import type { Route, Selection } from '../plan/plan.js';
import { isHeaderRow } from '../records/header-row.js';
import { LABEL_COST, labelFilter, openingFilter, type FieldTraits } from '../selectors/labels.js';
import { tagSelector } from '../selectors/marks.js';
import { lettersOf, regionAt, type PageRegion, type View } from '../view.js';
import { goalsFor, isExact, routeToAll } from './kinds.js';

const COUNTS_SIBLINGS = /:(?:first|nth)-(?:of-type|child)(?!\))/;
const LONGEST_HEADING = 45;

/** The words of the last heading before a node, unless they may differ from page to page. */
function headingBefore({ tree, index }: View, node: NodeId, { data }: FieldTraits): string | undefined {
  const run = index.runs.slice(0, index.spanOf(node).from).findLast(({ heading }) => heading !== NONE);
  if (!run || tree.tag[run.heading] === Tag.H1 || run.text.length > LONGEST_HEADING || /\d/.test(run.text))
    return undefined;
  const letters = lettersOf(run.text);
  return letters && ![...data].some((value) => value.length > 2 && letters.includes(value))
    ? withoutEdges(run.text)
    : undefined;
}

/** Routes through the list's own element, which is known by the label before it or by its caption or headers. */
function labelledRoutes({ view, first }: PageRegion, traits: FieldTraits): Route[] {
  const { tree } = view;
  const parent = tree.parent[first]!;
  const holder = tree.name(parent) === 'tbody' ? tree.parent[parent]! : parent;
  const inner = `> ${holder === parent ? '' : 'tbody > '}${tagSelector(view, first)}`;
  const text = labelNodeOf(tree, holder);
  const isHeading = text !== undefined && view.index.runs[view.index.spanOf(text).from]?.heading !== NONE;
  const label = labelFilter(regionAt(view, 0), holder, traits);
  const filters = [
    label && label.vagueness <= (isHeading ? LABEL_COST.stressed : LABEL_COST.named) ? label : undefined,
    openingFilter(view, holder, first, traits),
  ].flatMap((filter) => filter ?? []);
  const hasHeader = view.elementChildren(parent).some((row) => isHeaderRow(view, row));
  const members = hasHeader ? [`${inner}:has(> td)`, `${inner}:not(:first-child)`] : [inner];
  return filters.flatMap(({ condition, basis }) =>
    members.map((css): Route => ({
      stages: [
        { kind: 'select', css: tagSelector(view, holder), ...condition },
        { kind: 'select', css },
      ],
      basis,
    })),
  );
}

/** The route by place, kept below the list's own heading or else above the next one. */
function boundedRoutes(stage: Selection, members: readonly PageRegion[], traits: FieldTraits): Route[] {
  const [{ view, first }] = members as [PageRegion];
  const last = members.findLast((member) => member.view === view)!.first;
  const next = applyStages(regionAt(view, 0), [{ kind: 'select', css: tagSelector(view, first) }]).find(
    (other) => other.first >= view.tree.end[last]!,
  );
  const [since, until] = [headingBefore(view, first, traits), next && headingBefore(view, next.first, traits)];
  return [
    ...(since ? [{ stages: [{ ...stage, since }], basis: `its place after the heading ${quote(since)}` }] : []),
    ...(until ? [{ stages: [{ ...stage, until }], basis: `its place before the heading ${quote(until)}` }] : []),
  ];
}

/** As `routeToAll`, but by the words around the list where its markup does not tell it. `values` are the page's data, and so no labels. */
export function routeToList(
  members: readonly PageRegion[],
  words: readonly string[],
  values: readonly string[] = [],
): Route {
  const route = routeToAll(members, words);
  const [stage] = route.stages;
  if (stage?.kind !== 'select' || !COUNTS_SIBLINGS.test(stage.css)) return route;
  const traits: FieldTraits = {
    words,
    many: true,
    isTemplate: () => undefined,
    data: new Set(values.map(lettersOf)),
    own: new Set(),
  };
  const goals = goalsFor(members);
  const worded = [...labelledRoutes(members[0]!, traits), ...boundedRoutes(stage, members, traits)];
  return worded.find((other) => isExact(other, goals)) ?? route;
}
