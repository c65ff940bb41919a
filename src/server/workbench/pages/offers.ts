// The lists and tables of a page, which the user can take with one click.
import { findTables } from '../../../extract/tables/find.js';
import { canFollow } from '../../../learn/save.js';
import { planOfList } from '../../../learn/auto/auto.js';
import { findLists, type FoundList } from '../../../learn/auto/lists.js';
import type { Plan } from '../../../learn/plan/plan.js';
import type { Page } from '../../../page/page.js';
import type { Offer } from '../protocol.js';

const MOST_LISTS = 3;

export function listPlansOf(page: Page): { list: FoundList; plan: Plan }[] {
  return findLists(page)
    .slice(0, MOST_LISTS)
    .map((list) => ({ list, plan: planOfList(list, { canFollow }) }))
    .filter(({ plan }) => plan.fields.length > 0);
}

export function offersOf(page: Page): Offer[] {
  const lists = listPlansOf(page).map(({ list, plan }, index): Offer => ({
    kind: 'list',
    index,
    caption: list.sample,
    count: list.count,
    columns: plan.fields.map(({ name }) => name),
    marks: list.records.map(({ first, last }) => [first, last]),
  }));
  const tables = findTables(page).map(({ node, caption, heading, rows, columns }, index): Offer => ({
    kind: 'table',
    index,
    caption: caption ?? heading,
    count: rows.length,
    columns,
    marks: node === undefined ? [] : [[node, node]],
  }));
  // A table is a surer find than any list but the best.
  return [...lists.slice(0, 1), ...tables, ...lists.slice(1)];
}
