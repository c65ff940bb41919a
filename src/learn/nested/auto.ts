// From a list that was found to a plan that also has its replies and its lists of smaller records.
import { planOfList } from '../auto/auto.js';
import { fieldsOf } from '../auto/columns.js';
import { nextPageOf, type LearnRequest } from '../learn.js';
import type { Plan } from '../plan/plan.js';
import type { List } from '../records/locate.js';
import { withInnerLists } from './inner-lists.js';
import { routeToAll } from './kinds.js';
import { threadOfList } from './threads.js';

export function nestedPlanOfList(list: List, options: Pick<LearnRequest, 'locale' | 'canFollow'>): Plan {
  const posts = threadOfList(list);
  if (!posts) {
    const plan = planOfList(list, options);
    return { ...plan, fields: withInnerLists(plan.fields, list.records, options.locale) };
  }
  const records = [routeToAll(posts)];
  return {
    title: 'A record for each post of a thread, found with no examples.',
    records,
    isThread: true,
    fields: fieldsOf(posts, options.locale),
    nextPage: nextPageOf([list.model.view], records, options.canFollow),
  };
}
