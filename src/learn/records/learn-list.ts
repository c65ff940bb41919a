// Learns the routes to a page's many records, and tells which record each example is.
import type { NodeId } from '../../page/tree.js';
import { quote, WrapsmithError } from '../../syntax/problem.js';
import { allWanted, type AnswerSheet } from '../answers.js';
import { applyStages } from '../plan/apply.js';
import type { Route } from '../plan/plan.js';
import { regionAt, regionHolds, rootOf, type PageRegion, type View } from '../view.js';
import { locateLists, type List, type Located } from './locate.js';
import { peersOf } from './peers.js';
import { recordRoute, type Goal } from './record-route.js';

/** The lists of one example page. */
export interface PageLists {
  readonly sheet: AnswerSheet;
  readonly lists: readonly Located[];
}

export function listsOn(sheet: AnswerSheet): PageLists {
  return { sheet, lists: locateLists(sheet.view, sheet.records.map(allWanted)) };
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
  return { view, required: [], likely: rootsOf(model.isRun ? peers : peers.filter(isRecord)), excluded: [] };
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
      routes.push(recordRoute(list.model, list.runStart, [own, ...elsewhere.filter((goal) => goal.likely.length > 0)]));
    }
  }
  return routes;
}
