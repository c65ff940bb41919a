// Lists that stand as data in a page: in the page itself if it is JSON, or in the state that its scripts start from.
import { isBoilerplate } from '../../analysis/boilerplate.js';
import type { Page } from '../../page/page.js';
import { Tag } from '../../page/tags.js';
import { embeddedJson } from '../../page/json/embedded.js';
import type { NodeId } from '../../page/tree.js';
import { quote, WrapsmithError } from '../../syntax/problem.js';
import { inferColumn, readColumn, type Money } from '../../values/column.js';
import { sum } from '../../values/statistics.js';
import { isLikely, type FoundList } from '../auto/lists.js';
import { leavesOf, type NestedRecord } from '../example.js';
import { nextPageOf, type LearnRequest } from '../learn.js';
import { learnNested, type NestedRequest } from '../nested/examples.js';
import { applyStages } from '../plan/apply.js';
import type { Plan, Route, Stage } from '../plan/plan.js';
import { attributeTest, tagSelector } from '../selectors/marks.js';
import { lettersOf, regionAt, viewOf, type View } from '../view.js';
import { dataColumnsOf, dataFieldsOf, dataListsOf, textsOf, type DataList } from './lists.js';

/** JSON in a page, and the ways to it, the most lasting first. */
interface State {
  readonly view: View;
  readonly ways: readonly Route[];
}

export interface PlannedList extends FoundList {
  /** Present where the list is data, and so needs no learning. */
  readonly plan?: Plan;
}

export interface LearnedFromState {
  readonly plan: Plan;
  /** As the state spells them. */
  readonly examples: NestedRequest['examples'];
}

type Options = Pick<LearnRequest, 'locale' | 'canFollow'>;

const MOST_LISTS = 6;
const MOST_TEXT_OF_A_SHELL = 400;
const SHORTEST_STATE = 80;
const ASSIGNED = /([\w$]{4,})["'\]]*\s*=\s*(?:[[{]|JSON\.parse)/;

/** Stands for records that have no place in the page, so that any pager may be theirs. */
const ANYWHERE: readonly Route[] = [{ stages: [{ kind: 'select', css: 'head' }], basis: 'the head' }];

function waysToScript(view: View, script: NodeId): Route[] {
  const { tree } = view;
  const [id, type, name] = [
    tree.attribute(script, 'id'),
    tree.attribute(script, 'type'),
    ASSIGNED.exec(tree.data(script + 1))?.[1],
  ];
  const way = (css: string, basis: string): Route => ({ stages: [{ kind: 'json', css: `script${css}` }], basis });
  return [
    ...(id ? [way(attributeTest('id', '=', id), `the script ${quote(id)}`)] : []),
    ...(name ? [way(`:contains('${name}')`, `the script that sets ${quote(name)}`)] : []),
    ...(type ? [way(attributeTest('type', '=', type), `a script of the type ${quote(type)}`)] : []),
    way('', 'a script'),
  ];
}

function statesOf(view: View): State[] {
  const { tree, page } = view;
  const states: State[] = [];
  for (let node = 1; node < tree.size; node++) {
    if (tree.tag[node] === Tag.Script && tree.end[node]! > node + 1)
      for (const inner of view.json(node)) states.push({ view: inner, ways: waysToScript(view, node) });
    for (const [name, value] of tree.attributes(node)) {
      if (value.length < SHORTEST_STATE || !/^\s*[[{]\s*["{]/.test(value) || !/^[a-z][\w-]*$/.test(name)) continue;
      const stages: Stage[] = [
        { kind: 'select', css: `${tagSelector(view, node)}[${name}]` },
        { kind: 'attribute', name },
        { kind: 'json', css: '' },
      ];
      const ways = [{ stages, basis: `the attribute ${name}` }];
      for (const inner of embeddedJson(value).trees) states.push({ view: viewOf({ ...page, tree: inner }), ways });
    }
  }
  return states;
}

/** The route from the page to what `inner` finds in the state, if one finds nothing else. */
function through(view: View, state: State, inner: Route): Route | undefined {
  const count = applyStages(regionAt(state.view, 0), inner.stages).length;
  return state.ways
    .map(({ stages, basis }) => ({ stages: [...stages, ...inner.stages], basis: `${inner.basis} in ${basis}` }))
    .find(({ stages }) => applyStages(regionAt(view, 0), stages).length === count);
}

export function planOfData({ view, route, records }: DataList, locale?: string): Plan {
  const title = 'A record for each item of a list, found with no examples.';
  return { title, records: [route], fields: dataFieldsOf(view, records, locale) };
}

/** Scripts hold many arrays of settings. Those of content have several members, and one that names each item. */
function isContent(list: DataList): boolean {
  const { view, records } = list;
  if (list.isBoilerplate || records.length < 2) return false;
  const columns = dataColumnsOf(view, records).map(({ cells }) => textsOf(view, cells.flat()));
  const namesEach = (texts: string[]): boolean =>
    new Set(texts).size > records.length / 2 && texts.some((text) => /\p{Lu}\p{Ll}|\p{L} \p{L}|\p{Lo}{2}/u.test(text));
  return columns.length > 1 && columns.some(namesEach);
}

function planned(list: DataList, plan: Plan): PlannedList {
  const records = list.records.map((node) => regionAt(list.view, node));
  const sample = list.view.text(list.records[0]!);
  return { model: records[0]!, records, probability: 1, count: records.length, sample, plan };
}

function listsOfAnswer(view: View, shown: readonly FoundList[], locale?: string): readonly PlannedList[] {
  const { tree } = view;
  const lists = dataListsOf(view).filter(({ records }, index) => index === 0 || records.length > 1);
  // Rows of values, and records under their ids, are found by their layout.
  const laidOut = shown[0]?.records.map(({ first }) => first) ?? [];
  const isMost = sum(laidOut.map((node) => tree.end[node]! - node)) > tree.size / 2;
  const isInArray = lists.some(({ records }) => records.some((node) => view.holds(node, laidOut[0] ?? 0)));
  if (lists.length === 0 || (isMost && !isInArray)) return shown;
  return lists.slice(0, MOST_LISTS).map((list) => planned(list, planOfData(list, locale)));
}

/** A page with content of its own has scripts full of lists too, such as its images and its menus. */
function isShell(view: View): boolean {
  const own = view.index.runs.filter(({ node }) => !isBoilerplate(view.tree, node));
  return sum(own.map(({ text }) => text.length)) < MOST_TEXT_OF_A_SHELL;
}

/** Markup may call a thread's posts comments, or name a page's main column after its sidebar. The model knows better. */
function showsList({ tree }: Page, list: FoundList | undefined): boolean {
  return list !== undefined && (list.probability > 0.5 || (isLikely(list) && !isBoilerplate(tree, list.model.first)));
}

/** The lists that `auto` offers. Data comes first where the page is JSON, or shows nothing without its scripts. */
export function withDataLists(page: Page, shown: readonly FoundList[], options: Options): readonly PlannedList[] {
  const view = viewOf(page);
  if (page.tree.kind === 'json') return listsOfAnswer(view, shown, options.locale);
  if (page.tree.kind !== 'html' || showsList(page, shown[0]) || !page.tree.tag.includes(Tag.Script) || !isShell(view))
    return shown;
  const lists = statesOf(view).flatMap((state) =>
    dataListsOf(state.view)
      .slice(0, MOST_LISTS)
      .filter(isContent)
      .map((list, rank) => ({ state, list, rank })),
  );
  const weightOf = ({ view, records }: DataList): number => sum(records.map((node) => view.length(node)));
  const found = lists
    .sort((a, b) => a.rank - b.rank || weightOf(b.list) - weightOf(a.list))
    .slice(0, MOST_LISTS)
    .flatMap(({ state, list }) => {
      const route = through(view, state, list.route);
      const nextPage = route && nextPageOf([view], ANYWHERE, options.canFollow);
      return route ? planned(list, { ...planOfData({ ...list, route }, options.locale), nextPage }) : [];
    });
  return [...found, ...shown].slice(0, MOST_LISTS);
}

/** The same state on another page of the site. */
function stateOn(page: Page, { ways }: State): Page {
  const found = applyStages(regionAt(viewOf(page), 0), ways[0]!.stages).map(({ view }) => view.page);
  return found.sort((a, b) => b.tree.size - a.tree.size)[0] ?? page;
}

/** A price is copied as a browser shows it, where the state has a bare number. */
function asInState(record: NestedRecord): NestedRecord {
  const entries = Object.entries(record).map(([name, value]) => {
    const isPrice = typeof value === 'string' && inferColumn([value]).type === 'money';
    const price = isPrice ? (readColumn('money', [{ text: value }])[0]!.value as Money | null) : null;
    return [name, price?.amount ?? value];
  });
  return Object.fromEntries(entries) as NestedRecord;
}

function learnIn(view: View, state: State, request: NestedRequest): LearnedFromState | undefined {
  const stateOf = (page: Page): Page => (page === view.page ? state.view.page : stateOn(page, state));
  const also = request.also?.map(stateOf);
  const withNumbers = request.examples.map((one) => ({
    ...one,
    records: one.records.map((record) => asInState(record)),
  }));
  for (const spelled of [request.examples, withNumbers]) {
    const examples = spelled.map((one) => ({ ...one, page: stateOf(one.page) }));
    try {
      const plan = learnNested({ ...request, examples, also, nextPage: false });
      const records = plan.records.flatMap((route) => through(view, state, route) ?? []);
      if (records.length === 0 || records.length < plan.records.length) return undefined;
      return {
        plan: { ...plan, records, nextPage: nextPageOf([view], ANYWHERE, request.canFollow) },
        examples: spelled,
      };
    } catch (error) {
      if (!(error instanceof WrapsmithError)) throw error;
    }
  }
  return undefined;
}

/** The plan for a list in the state of a page, where the examples stand there and the page does not show them. */
export function learnFromState(request: NestedRequest): LearnedFromState | undefined {
  const [first] = request.examples;
  if (first?.page.tree.kind !== 'html' || first.isList === false) return undefined;
  const view = viewOf(first.page);
  const words = first.records
    .flatMap((record) => Object.values(asInState(record)).flatMap(leavesOf))
    .flatMap((value) => (typeof value === 'string' && /\p{L}{3}/u.test(value) ? lettersOf(value) : []));
  if (words.length === 0 || words.some((letters) => view.letters.includes(letters))) return undefined;
  for (const state of statesOf(view)) {
    const learned = words.every((letters) => state.view.letters.includes(letters)) && learnIn(view, state, request);
    if (learned) return learned;
  }
  return undefined;
}
