// From a place where a value stands to the routes that might lead to it on other pages too.
import { Tag, TagSet } from '../../page/tags.js';
import type { NodeId } from '../../page/tree.js';
import { applyStages, selectIn } from '../plan/apply.js';
import type { Route, Selection, Stage } from '../plan/plan.js';
import {
  betweenFilter,
  LABEL_COST,
  labelFilter,
  openingFilter,
  sectionFilters,
  shapeFilters,
  unitFilter,
  type Filter,
  type FieldTraits,
} from '../selectors/labels.js';
import { COST, costGiven, marksOf, tagSelector } from '../selectors/marks.js';
import { pathsTo, stepsTo, type Path } from '../selectors/paths.js';
import { regionAt, rootOf, type PageRegion, type View } from '../view.js';
import { basisOfCut, cutsFor } from './cuts.js';
import type { Occurrence } from './occurrences.js';

export interface Candidate extends Route {
  readonly vagueness: number;
  readonly brittleness: number;
  /** The node that it was made to find. */
  readonly target?: NodeId;
}

export const costOf = ({ vagueness, brittleness }: Candidate): number => vagueness + brittleness;

/** What each way of reading adds to a route's brittleness. A reader takes the visible text for the value. */
export const READING = { part: 2.4, run: 1.5, attribute: 2.2, json: 2.2, unseen: 1, textNode: 0.5 } as const;
const BRITTLENESS = { box: 0.5, position: 2.2, laterPosition: 0.2, narrowedList: 2, roomy: 0.7 } as const;
const ITEM_TAGS = new TagSet('li a');
const MOST_BOX_LEVELS = 6;
const ROOMY_SIZE = 8;
const PATHS_PER_FILTER = 8;
const PATHS_PER_SECTION = 2;
const MOST_ROUTES_TO_REFINE = 14;

const byCost = (a: Path | Candidate, b: Path | Candidate): number =>
  a.vagueness + a.brittleness - b.vagueness - b.brittleness;

function candidateOf(path: Path, content: boolean, filter?: Filter): Candidate {
  const stage: Selection = { kind: 'select', css: path.css, ...(content && { content }), ...filter?.condition };
  const basis = !filter
    ? path.basis
    : path.vagueness < COST.styling
      ? `${filter.basis} and ${path.basis}`
      : filter.basis;
  return {
    stages: [stage],
    vagueness: Math.min(path.vagueness, filter?.vagueness ?? Infinity),
    brittleness: path.brittleness + (filter?.brittleness ?? 0),
    basis: path.countsSiblings ? `${basis}, and its position` : basis,
  };
}

function extended(candidate: Candidate, stages: readonly Stage[], brittleness: number): Candidate {
  return { ...candidate, stages: [...candidate.stages, ...stages], brittleness: candidate.brittleness + brittleness };
}

const ITSELF: Path = { css: '', vagueness: COST.styling, brittleness: 0, basis: 'its place in the record' };

/** A text node is reached through its parent. */
function pathsToNode(region: PageRegion, node: NodeId, field: FieldTraits): Path[] {
  const { tree } = region.view;
  const element = tree.isText(node) ? tree.parent[node]! : node;
  return element === rootOf(region) ? [ITSELF] : pathsTo(region, element, field.words).sort(byCost);
}

/** A filter does the telling, so it goes with the paths that ask least, and with those that tell most. */
function withFilter(paths: readonly Path[], content: boolean, filter: Filter): Candidate[] {
  const simplest = paths.toSorted((a, b) => a.brittleness - b.brittleness).slice(0, 3);
  return [...new Set([...simplest, ...paths.slice(0, PATHS_PER_FILTER)])].map((path) =>
    candidateOf(path, content, filter),
  );
}

/** Routes that take the node by its place among all the matches of a simple path. */
function byPosition(region: PageRegion, node: NodeId, candidates: readonly Candidate[]): Candidate[] {
  return candidates.flatMap((candidate) => {
    const found = applyStages(region, candidate.stages);
    const index = found.findIndex(({ first }) => first === node);
    if (index < 0 || found.length === 1) return [];
    return [index + 1, ...(index === found.length - 1 ? [-1] : [])].map((position) => ({
      ...candidate,
      stages: [{ ...(candidate.stages[0] as Selection), position }],
      brittleness: candidate.brittleness + BRITTLENESS.position + Math.abs(position) * BRITTLENESS.laterPosition,
      basis: `${candidate.basis}, and its position`,
    }));
  });
}

/** Routes that first find a labelled element around the node. */
function throughBoxes(region: PageRegion, node: NodeId, field: FieldTraits): Candidate[] {
  const { view } = region;
  const content = view.tree.isText(node);
  return view
    .ancestors(node, rootOf(region))
    .slice(0, MOST_BOX_LEVELS)
    .flatMap((box, level) => {
      const startsWithNode = view.start(box) === view.start(node);
      const label = field.many || !startsWithNode ? labelFilter(region, box, field) : undefined;
      const filters = [label, openingFilter(view, box, node, field)].filter((filter) => filter !== undefined);
      const between = field.many && level <= 1 ? betweenFilter(view, box, node) : undefined;
      if (filters.length === 0 && !between) return [];
      const boxPaths = pathsToNode(region, box, field);
      const innerPaths = pathsToNode(regionAt(view, box), node, field);
      const inners = [
        ...new Set([
          ...innerPaths.toSorted((a, b) => a.brittleness - b.brittleness).slice(0, 4),
          ...innerPaths.slice(0, 2),
          innerPaths.at(-1)!,
        ]),
      ];
      const nest = (outer: Candidate, inner: Candidate): Candidate => ({
        ...extended(outer, inner.stages, inner.brittleness + BRITTLENESS.box + level / 10),
        vagueness: Math.min(outer.vagueness, inner.vagueness + BRITTLENESS.box),
      });
      const outers = filters.flatMap((filter) => withFilter(boxPaths, false, filter).sort(byCost).slice(0, 5));
      const routes = outers.flatMap((outer) => inners.map((inner) => nest(outer, candidateOf(inner, content))));
      if (!between) return routes;
      const bounded = inners.map((inner) => candidateOf(inner, content, between));
      const plain = boxPaths.slice(0, 4).map((path) => ({ ...candidateOf(path, false), basis: between.basis }));
      return [...routes, ...plain.flatMap((outer) => bounded.map((inner) => nest(outer, inner)))];
    });
}

/** Routes that take a page's list from the stretch between two headings, in the element that holds both. */
function inSections(region: PageRegion, node: NodeId, field: FieldTraits): Candidate[] {
  const { view } = region;
  if (!field.many || region.first > 0) return [];
  return sectionFilters(region, node, field).flatMap(({ box, ...filter }) => {
    const inners = pathsToNode(regionAt(view, box), node, field)
      .sort((a, b) => a.brittleness - b.brittleness)
      .slice(0, PATHS_PER_SECTION)
      .map((path) => candidateOf(path, view.tree.isText(node), filter));
    const outers = box === 0 ? [] : pathsToNode(region, box, field).slice(0, 1);
    return inners.flatMap((inner) => [
      inner,
      ...outers.map((path) => ({
        ...extended(inner, [], path.brittleness + BRITTLENESS.box),
        stages: [...candidateOf(path, false).stages, ...inner.stages],
      })),
    ]);
  });
}

/** Whether an element has empty places beside the one with its text, which other records may fill. */
function isRoomy(view: View, node: NodeId): boolean {
  const children = view.elementChildren(node);
  const holder = children.find((child) => view.length(child) === view.length(node));
  return (
    holder !== undefined && view.length(node) > 0 && (children.length > 1 || view.tree.end[node]! - holder > ROOMY_SIZE)
  );
}

/** Whether an element with one value would, on another page, hold several as its items or links. */
function isListOfOne(view: View, node: NodeId): boolean {
  const holder = view.elementChildren(node).find((child) => view.length(child) === view.length(node));
  return holder !== undefined && ITEM_TAGS.has(view.tree.tag[holder]!) && view.tree.tag[node] !== Tag.Li;
}

/** The routes that end at a node, the most lasting first. */
function routesToNode(region: PageRegion, node: NodeId, field: FieldTraits): Candidate[] {
  const { view } = region;
  if (node === region.first && !region.isRun) {
    const isWrapper = view.elementChildren(node).some((child) => view.length(child) === view.length(node));
    return [extended(candidateOf(ITSELF, false), [], isWrapper ? BRITTLENESS.roomy : 0)];
  }
  const content = view.tree.isText(node);
  const paths = pathsToNode(region, node, field);
  const plain = paths.map((path) => candidateOf(path, content));
  // A label stands before the first of a list's values only, and a position names only one.
  const narrowing = field.many ? BRITTLENESS.narrowedList : 0;
  const narrow = [labelFilter(region, node, field), unitFilter(region, node, field)]
    .flatMap((filter) => (filter ? withFilter(paths, content, filter) : []))
    .concat(byPosition(region, node, plain.slice(0, 3)))
    .map((candidate) => extended(candidate, [], narrowing));
  // A value's looks vary, so they are worth a condition only where the path alone finds more than the value.
  const loose = paths.filter((_, index) => index < PATHS_PER_FILTER || paths[index]!.brittleness === 0);
  const shaped = shapeFilters(view.text(node), field).flatMap((filter) =>
    loose.map((path) => {
      const isNeeded = applyStages(region, candidateOf(path, content).stages).length > 1;
      return candidateOf(path, content, isNeeded ? filter : { ...filter, vagueness: Infinity });
    }),
  );
  const parent = view.tree.parent[node]!;
  const extra =
    (view.isUnseen(node) ? READING.unseen : 0) +
    (field.many && isListOfOne(view, node) ? BRITTLENESS.narrowedList : 0) +
    (isRoomy(view, node) ? BRITTLENESS.roomy : 0) +
    (content && view.length(parent) === view.length(node) ? READING.textNode : 0);
  return [...plain, ...narrow, ...shaped, ...throughBoxes(region, node, field), ...inSections(region, node, field)]
    .map((candidate) => extended(candidate, [], extra))
    .sort(byCost);
}

/** The best routes to a node, and the best of those that find it first, since the others may all be too general. */
function routesToRefine(region: PageRegion, node: NodeId, field: FieldTraits): Candidate[] {
  const routes = routesToNode(region, node, field);
  const exact: Candidate[] = [];
  for (const route of routes) {
    if (applyStages(region, route.stages)[0]?.first === node && exact.push(route) >= MOST_ROUTES_TO_REFINE / 2) break;
  }
  return [...new Set([...routes.slice(0, MOST_ROUTES_TO_REFINE / 2), ...exact])];
}

function readingAttribute(route: Candidate, name: string, field: FieldTraits): Candidate {
  const vagueness = Math.min(route.vagueness, costGiven(field.words, name, COST.styling));
  return { ...extended(route, [{ kind: 'attribute', name }], READING.attribute), vagueness };
}

function routesToPart(
  region: PageRegion,
  occurrence: Extract<Occurrence, { kind: 'part' }>,
  field: FieldTraits,
): Candidate[] {
  const { node, name, before, value, after } = occurrence;
  const routes = routesToRefine(region, node, field).map((route) =>
    name === undefined ? route : readingAttribute(route, name, field),
  );
  return cutsFor(before, value, after, field).flatMap((cut) =>
    routes.map((route) => ({
      ...extended(route, [{ kind: 'cut', regex: cut.regex }], READING.part + cut.brittleness),
      vagueness: Math.min(
        route.vagueness,
        cut.label ? costGiven(field.words, cut.label, LABEL_COST.declared) : Infinity,
      ),
      basis: `${route.basis}, then ${basisOfCut(cut)}`,
    })),
  );
}

function routesToRun(
  region: PageRegion,
  { node, first, last }: Extract<Occurrence, { kind: 'run' }>,
  field: FieldTraits,
): Candidate[] {
  const { view } = region;
  const routes =
    node === rootOf(region) ? [{ ...candidateOf(ITSELF, false), stages: [] }] : routesToRefine(region, node, field);
  return stepsTo(view, first).flatMap((start) =>
    stepsTo(view, last).flatMap((end) =>
      routes.map((route) => ({
        ...extended(
          route,
          [{ kind: 'run', css: '', first: start.css, last: end.css }],
          READING.run + start.brittleness + end.brittleness,
        ),
        basis: `${route.basis}, from its first ${start.css} to its last ${end.css}`,
      })),
    ),
  );
}

/** The stage that reads the JSON of a script. */
function jsonStage(region: PageRegion, script: NodeId): Stage {
  const { view } = region;
  const css = tagSelector(view, script) + (marksOf(view, script)[0]?.css ?? '');
  return { kind: 'json', css: selectIn(region, css).includes(script) ? css : 'script' };
}

export function candidatesFor(region: PageRegion, occurrence: Occurrence, field: FieldTraits): Candidate[] {
  switch (occurrence.kind) {
    case 'whole':
    case 'address':
      return routesToNode(region, occurrence.node, field);
    case 'attribute':
      return routesToRefine(region, occurrence.node, field).map((route) =>
        readingAttribute(route, occurrence.name, field),
      );
    case 'part':
      return routesToPart(region, occurrence, field);
    case 'run':
      return routesToRun(region, occurrence, field);
    case 'json':
      return candidatesFor(regionAt(occurrence.view, 0), occurrence.inner, field).map((inner) => ({
        ...inner,
        stages: [jsonStage(region, occurrence.node), ...inner.stages],
        brittleness: inner.brittleness + READING.json,
        basis: `${inner.basis} in the page's embedded JSON`,
      }));
  }
}
