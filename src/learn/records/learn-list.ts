// Learns the routes to a page's many records, and tells which record each example is.
import { LIST_THRESHOLD } from '../../analysis/lists/lists.js';
import { formOf, type TextForm } from '../../analysis/lists/shape.js';
import { Tag } from '../../page/tags.js';
import type { NodeId } from '../../page/tree.js';
import { quote, WrapsmithError } from '../../syntax/problem.js';
import { shareOf } from '../../values/statistics.js';
import { allWanted, type AnswerSheet } from '../answers.js';
import { possibleLists } from '../auto/lists.js';
import type { Wanted } from '../fields/wanted.js';
import { applyStages, findsOf, textIn } from '../plan/apply.js';
import type { FieldPlan, Route } from '../plan/plan.js';
import { perView, regionAt, regionHolds, rootOf, type PageRegion, type View } from '../view.js';
import { locateLists, type List, type Located } from './locate.js';
import { peersOf } from './peers.js';
import { recordRoutes, type Goal } from './record-route.js';

const MOST_LISTS_TRIED = 8;
const SURE_LIST = 0.5;
const LEAST_FITTING_SHARE = 0.3;

/** The lists of one example page. */
export interface PageLists {
  readonly sheet: AnswerSheet;
  readonly lists: readonly Located[];
}

export const likelyLists = perView((view) =>
  possibleLists(view, MOST_LISTS_TRIED).filter(({ probability }) => probability >= LIST_THRESHOLD),
);

/** One click says nothing of how far its record reaches, so a list that the analysis is sure of is taken as it is. */
function listOfLonePick(view: View, examples: readonly (readonly Wanted[])[]): Located | undefined {
  const [value, other] = examples.flat();
  if (!value?.picked || other || examples.length > 1) return undefined;
  const { node } = value.picked;
  for (const list of likelyLists(view).filter(({ probability }) => probability >= SURE_LIST)) {
    const home = list.records.findLast((record) => regionHolds(record, node));
    if (home) return { ...list, model: home, homes: [home] };
  }
  return undefined;
}

export function listsOn(sheet: AnswerSheet): PageLists {
  const { view } = sheet;
  const examples = sheet.records.map(allWanted);
  const list = listOfLonePick(view, examples);
  return { sheet, lists: list ? [list] : locateLists(view, examples, likelyLists(view)) };
}

/** Values from different items meet only in an element around the whole list. */
function isAroundAnother({ model, records }: List, lists: readonly List[]): boolean {
  return (
    records.length === 1 && lists.some((other) => other.records.length > 1 && regionHolds(model, other.model.first))
  );
}

/** The record that each example of a page stands in. */
export function homesOf({ sheet, lists }: PageLists): PageRegion[] {
  return sheet.records.map((record, index) => {
    const list = lists.find(({ homes }) => homes[index]);
    if (list && !isAroundAnother(list, lists)) return list.homes[index]!;
    const values = allWanted(record).map(({ text }) => quote(text, 30));
    throw new WrapsmithError({
      code: 'record-not-found',
      at: { file: sheet.view.page.source },
      cause: `the values ${values.join(', ')} do not stand together in one record of a list`,
      remedy: 'Take the values of each example from one item',
    });
  });
}

export function recordsOn(view: View, routes: readonly Route[]): PageRegion[] {
  const records = routes.flatMap(({ stages }) => applyStages(regionAt(view, 0), stages));
  return [...new Map(records.map((record) => [record.first, record])).values()].sort((a, b) => a.first - b.first);
}

/** The elements that a selector has to find for these records: themselves, or for runs their parents. */
const rootsOf = (records: readonly PageRegion[]): NodeId[] => [...new Set(records.map(rootOf))];

/** What a list's selector should find on a page that the list was not located on. */
function goalElsewhere({ model }: List, view: View, isRecord: (region: PageRegion) => boolean): Goal {
  const peers = peersOf(regionAt(model.view, rootOf(model)), view);
  if (model.isRun) return { view, required: [], likely: rootsOf(peers), excluded: [] };
  const isPeer = new Set(peers.map(({ first }) => first));
  const known = likelyLists(view).find(
    ({ records, runStart }) => !runStart && records.some(({ first }) => isPeer.has(first)),
  );
  return { view, required: [], likely: rootsOf((known?.records ?? peers).filter(isRecord)), excluded: [] };
}

/** One route for each kind of list. `isRecord` rules out elements that only look like records. */
export function routesToRecords(
  pages: readonly PageLists[],
  others: readonly View[],
  isRecord: (region: PageRegion) => boolean = () => true,
): Route[] {
  const views = [...pages.map(({ sheet }) => sheet.view), ...others];
  const routes: Route[] = [];
  for (const { sheet, lists } of pages) {
    const { view, excludedRecords: excluded = [] } = sheet;
    const isExcluded = (record: PageRegion): boolean => excluded.some((node) => regionHolds(record, node));
    for (const list of lists) {
      const homes = list.homes.filter((home) => home !== undefined);
      const found = new Set(recordsOn(view, routes).map(({ first }) => first));
      if (homes.every(({ first }) => found.has(first))) continue;
      const likely = [...homes, ...list.records.filter((record) => isRecord(record) && !isExcluded(record))];
      const own: Goal = {
        view,
        required: rootsOf(homes),
        likely: rootsOf(likely),
        excluded: list.runStart ? [] : excluded,
      };
      const elsewhere = views.filter((other) => other !== view).map((other) => goalElsewhere(list, other, isRecord));
      routes.push(...recordRoutes(list, [own, ...elsewhere.filter((goal) => goal.likely.length > 0)]));
    }
  }
  return routes;
}

export const filledFields = (fields: readonly FieldPlan[], record: PageRegion): number =>
  fields.filter((field) => findsOf(field, record).some((found) => field.type === 'url' || textIn(found))).length;

/**
 * Tells records from what only looks like them. A heading or an advertisement has none of the fields. And rows that stand
 * apart from the examples, as those of a table of specifications do, must mostly have values of the examples' forms.
 */
export function recordTest(
  fields: readonly FieldPlan[],
  homes: readonly PageRegion[],
): (record: PageRegion) => boolean {
  const formIn = (field: FieldPlan, record: PageRegion): TextForm =>
    formOf(findsOf(field, record).map(textIn)[0] ?? '');
  const figures = fields.flatMap((field) => {
    const [form, other] = new Set(homes.map((home) => formIn(field, home)));
    return other === undefined && (form === 'price' || form === 'date' || form === 'number') ? { field, form } : [];
  });
  const cellsOf = ({ view, first }: PageRegion): string =>
    view.tree.tag[first] === Tag.Tr
      ? view
          .elementChildren(first)
          .map((cell) => view.tree.tag[cell])
          .join()
      : '';
  const layouts = new Set(homes.map(cellsOf));
  const fits = (record: PageRegion): boolean =>
    layouts.has(cellsOf(record)) && figures.every(({ field, form }) => [form, 'none'].includes(formIn(field, record)));
  const belongs = perView((view, parent: NodeId): boolean => {
    if (homes.some((home) => home.view === view && view.tree.parent[home.first] === parent)) return true;
    const siblings = view
      .elementChildren(parent)
      .map((node) => regionAt(view, node))
      .filter((one) => filledFields(fields, one) > 0);
    return siblings.length < 2 || shareOf(siblings, fits) >= LEAST_FITTING_SHARE;
  });
  return (record) =>
    filledFields(fields, record) > 0 &&
    (Boolean(record.isRun) || belongs(record.view, record.view.tree.parent[record.first]!));
}
