// Among a whole site's records, some have an old price struck out beside the new, though the examples had none.
import { NONE } from '../../page/tree.js';
import { spread } from '../../values/groups.js';
import { findsOf } from '../plan/apply.js';
import type { FieldPlan } from '../plan/plan.js';
import { learnFieldUnder, type Parent } from '../relearn.js';
import type { PageRegion } from '../view.js';

const MOST_LESSONS = 3;

/** The field's value in a record, less what is struck out, and whether anything was. */
function lessonOn(field: FieldPlan, record: PageRegion): { parent: Parent; hasStruck: boolean } {
  const { view, first, last, isRun } = record;
  const [found] = findsOf(field, record);
  const { from, to } = found && found.text === undefined ? view.index.spanOf(found.first) : { from: 0, to: 0 };
  const runs = view.index.runs.slice(from, to);
  const standing = runs.filter(({ isStruck }) => !isStruck).map(({ node }) => node);
  const node = standing.length > 0 ? view.commonAncestor(standing) : NONE;
  const isApart = node !== NONE && !runs.some((run) => run.isStruck && view.holds(node, run.node));
  const parent = { page: view.page, first, last: isRun ? last : undefined, value: isApart ? { node } : undefined };
  return { parent, hasStruck: isApart && standing.length < runs.length };
}

/** Learns an amount again where its rule takes in a struck one too. */
export function withoutStruck(field: FieldPlan, records: readonly PageRegion[]): FieldPlan {
  const lessons = field.many || field.type !== 'money' ? [] : records.map((record) => lessonOn(field, record));
  const struck = lessons.filter(({ hasStruck }) => hasStruck);
  const plain = lessons.filter(({ hasStruck, parent }) => !hasStruck && parent.value);
  // Where all have one, so had the examples.
  if (struck.length === 0 || plain.length === 0) return field;
  const parents = [struck, plain].flatMap((some) => spread(some, MOST_LESSONS)).map(({ parent }) => parent);
  return { ...field, routes: learnFieldUnder(parents, field)?.routes ?? field.routes };
}
