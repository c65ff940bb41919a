// From a list that was found to a plan.
import { nextPageOf, type LearnRequest } from '../learn.js';
import type { Plan } from '../plan/plan.js';
import type { List } from '../records/locate.js';
import { recordRoutes } from '../records/record-route.js';
import { rootOf } from '../view.js';
import { fieldsOf } from './columns.js';

export function planOfList(
  { model, records, runStart }: List,
  options: Pick<LearnRequest, 'locale' | 'canFollow'>,
): Plan {
  const { view } = model;
  const goal = { view, required: [rootOf(model)], likely: [...new Set(records.map(rootOf))], excluded: [] };
  const routes = recordRoutes({ model, records, runStart }, [goal]);
  return {
    title: 'A record for each item of a list, found with no examples.',
    records: routes,
    fields: fieldsOf(records, options.locale),
    nextPage: nextPageOf([view], routes, options.canFollow),
  };
}
