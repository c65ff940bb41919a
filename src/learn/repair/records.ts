// Learns the way to a list's records again, and to its next page.
import { spread } from '../../values/groups.js';
import { mean } from '../../values/statistics.js';
import { findsOf, type Part } from '../fingerprint/parts.js';
import type { Examined } from '../health/examine.js';
import { selectIn } from '../plan/apply.js';
import type { Route } from '../plan/plan.js';
import { recordsOn } from '../records/learn-list.js';
import { recordRoute, type Goal } from '../records/record-route.js';
import { REPAIR_THRESHOLD } from '../relocate/locate.js';
import { sharedRecords, type LocatedList } from '../relocate/records.js';
import { costOfPath, pathsTo } from '../selectors/paths.js';
import { regionHolds, rootOf, type PageRegion } from '../view.js';
import { Declined, type NewRules } from './new-rules.js';

const LEAST_AGREEMENT = 0.9;
const MOST_HOLDERS_TRIED = 30;

function goalOf({ model, records }: LocatedList): Goal {
  return { view: model.view, required: [rootOf(model)], likely: [...new Set(records.map(rootOf))], excluded: [] };
}

function routesInPages(lists: readonly LocatedList[]): Route[] {
  const routes: Route[] = [];
  for (const list of lists) {
    if (sharedRecords(recordsOn(list.model.view, routes), list.records) >= LEAST_AGREEMENT) continue;
    const alike = lists.filter((other) => other !== list && other.runStart === list.runStart);
    const goals = [goalOf(list), ...alike.map((other) => ({ ...goalOf(other), required: [] }))];
    routes.push(recordRoute(list.model, list.runStart, goals));
  }
  return routes;
}

/** The cheapest of the selectors that best find, from each record of the outer list, its own smaller records. */
function routeInRecords(lists: readonly LocatedList[], holders: readonly PageRegion[]): Route {
  const [{ model }] = lists as [LocatedList];
  const holds = (holder: PageRegion, { view, first }: PageRegion): boolean =>
    holder.view === view && regionHolds(holder, first);
  const records = lists.flatMap((list) => list.records);
  const judged = holders.filter(({ view }) => lists.some((list) => list.model.view === view));
  const goals = spread(judged, MOST_HOLDERS_TRIED).map((holder) => ({
    holder,
    nodes: records.flatMap((record) => (holds(holder, record) ? record.first : [])).join(),
  }));
  const home = holders.find((holder) => holds(holder, model))!;
  const [best] = pathsTo(home, model.first)
    .map((path) => ({ path, errors: goals.filter(({ holder, nodes }) => selectIn(holder, path.css).join() !== nodes) }))
    .sort((a, b) => a.errors.length - b.errors.length || costOfPath(a.path) - costOfPath(b.path));
  return { stages: [{ kind: 'select', css: best!.path.css }], basis: best!.path.basis };
}

export function repairRecords(group: Part, pages: readonly Examined[]): NewRules {
  if (
    group.pattern.rules.some(({ range, conditions }) => range || conditions.some(({ kind }) => kind === 'comparison'))
  )
    throw new Declined('its rule picks among the records, which a learned rule would not do');
  const lists = pages
    .flatMap(({ faults }) => faults.get(group)?.list ?? [])
    .filter((list) => list.probability >= REPAIR_THRESHOLD);
  if (lists.length === 0) throw new Declined('no list on the pages is likely to hold the old fields');
  const stillRight = pages.flatMap(({ faults, findings }): LocatedList[] => {
    const records = faults.has(group) ? [] : findsOf(findings.get(group)!);
    return records[0] && !records[0].isRun ? [{ model: records[0], records, probability: 1 }] : [];
  });
  const strays = pages.flatMap(({ faults }) => faults.get(group)?.strays ?? []);
  const all = [...lists, ...stillRight];
  const holders = pages.flatMap(({ findings }) => findings.get(group)!.map(({ holder }) => holder));
  const routes = holders[0]!.first === 0 ? routesInPages(all) : [routeInRecords(all, holders)];
  return {
    routes,
    isOne: false,
    probability: mean(lists.map(({ probability }) => probability)),
    isMetBy: (findings) =>
      lists.every(({ model, records }) => {
        const found = findsOf(findings).filter(({ view }) => view === model.view);
        const isStray = ({ first }: PageRegion): boolean =>
          strays.some((stray) => stray.view === model.view && stray.first === first);
        return sharedRecords(found, records) >= LEAST_AGREEMENT && !found.some(isStray);
      }),
  };
}

export function repairNextLink(next: Part, pages: readonly Examined[]): NewRules {
  const [link] = pages.flatMap(({ faults }) => faults.get(next)?.link ?? []);
  return {
    routes: [link!.route],
    isOne: false,
    probability: 1,
    isMetBy: (findings) => findsOf(findings).length > 0,
  };
}
