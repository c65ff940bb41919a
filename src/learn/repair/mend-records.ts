// Learns the way to a list's records again, and to its next page.
import { mean } from '../../values/statistics.js';
import type { Part } from '../fingerprint/parts.js';
import { findsOf } from '../health/diagnosis.js';
import type { Examined } from '../health/examine.js';
import type { Route } from '../plan/plan.js';
import { recordsOn } from '../records/learn-list.js';
import { recordRoute, type Goal } from '../records/record-route.js';
import { SURE } from '../relocate/locate.js';
import { sharedRecords, type LocatedList } from '../relocate/records.js';
import { rootOf, type PageRegion } from '../view.js';
import { Doubt, type Mending } from './mending.js';

const LEAST_AGREEMENT = 0.9;

function goalOf({ model, records }: LocatedList): Goal {
  return { view: model.view, required: [rootOf(model)], likely: [...new Set(records.map(rootOf))], excluded: [] };
}

export function mendRecords(group: Part, pages: readonly Examined[]): Mending {
  if (
    group.pattern.rules.some(({ range, conditions }) => range || conditions.some(({ kind }) => kind === 'comparison'))
  )
    throw new Doubt('its rule picks among the records, which a learned rule would not do');
  const lists = pages.flatMap(({ faults }) => faults.get(group)?.list ?? []).filter((list) => list.confidence >= SURE);
  if (lists.length === 0) throw new Doubt('no list on the pages clearly holds the old fields');
  const stillRight = pages.flatMap(({ faults, findings }): LocatedList[] => {
    const records = faults.has(group) ? [] : findsOf(findings.get(group)!);
    return records[0] && !records[0].isRun ? [{ model: records[0], records, fit: 0, confidence: 1 }] : [];
  });
  const strays = pages.flatMap(({ faults }) => faults.get(group)?.strays ?? []);
  const all = [...lists, ...stillRight];
  const routes: Route[] = [];
  for (const list of all) {
    if (sharedRecords(recordsOn(list.model.view, routes), list.records) >= LEAST_AGREEMENT) continue;
    const alike = all.filter((other) => other !== list && other.runStart === list.runStart);
    const goals = [goalOf(list), ...alike.map((other) => ({ ...goalOf(other), required: [] }))];
    routes.push(recordRoute(list.model, list.runStart, goals));
  }
  return {
    routes,
    isOne: false,
    confidence: mean(lists.map(({ confidence }) => confidence)),
    isMetBy: (findings) =>
      lists.every(({ model, records }) => {
        const found = findsOf(findings).filter(({ view }) => view === model.view);
        const isStray = ({ first }: PageRegion): boolean =>
          strays.some((stray) => stray.view === model.view && stray.first === first);
        return sharedRecords(found, records) >= LEAST_AGREEMENT && !found.some(isStray);
      }),
  };
}

export function mendNextLink(next: Part, pages: readonly Examined[]): Mending {
  const [link] = pages.flatMap(({ faults }) => faults.get(next)?.link ?? []);
  return {
    routes: [link!.route],
    isOne: false,
    confidence: 1,
    isMetBy: (findings) => findsOf(findings).length > 0,
  };
}
