// A site's other records show what one or two examples could not: an old price beside the new, or facts in another order.
import { factsOf, type Fact } from '../../analysis/facts.js';
import { NONE } from '../../page/tree.js';
import { quote } from '../../syntax/problem.js';
import { escapeRegex } from '../../syntax/regex.js';
import { spread } from '../../values/groups.js';
import { kindOf } from '../nested/kinds.js';
import { findsOf, textIn } from '../plan/apply.js';
import type { FieldPlan } from '../plan/plan.js';
import { learnFieldUnder, type Parent } from '../relearn.js';
import { lettersOf, regionAt, type PageRegion, type View } from '../view.js';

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

/** Learns a field again where its examples all have one label, and its rule departs from that label on other pages. */
export function byItsLabel(field: FieldPlan, examples: readonly View[], pages: readonly View[]): FieldPlan {
  const valueOn = (view: View, plan = field): string =>
    lettersOf(findsOf(plan, regionAt(view, 0)).map(textIn)[0] ?? '');
  const labelOn = (view: View): (string | undefined)[] =>
    factsOf(view.tree).flatMap(({ name, text }) => (lettersOf(text) === valueOn(view) ? name : []));
  const [label, other] = new Set(field.many || field.type === 'url' ? [] : examples.flatMap(labelOn));
  const factOn = (view: View): Fact | undefined => factsOf(view.tree).find(({ name }) => name === label);
  const agrees = (view: View, plan = field): boolean => valueOn(view, plan) === lettersOf(factOn(view)?.text ?? '');
  // A label that no other page has is rather a value itself, such as the name above a price.
  const isLabel = label !== undefined && other === undefined && pages.filter(factOn).length > 1;
  if (!isLabel || !examples.every((view) => agrees(view)) || pages.every((view) => agrees(view))) return field;
  const view = pages.find(factOn)!;
  const { node } = factOn(view)!;
  const stage = { kind: 'select', css: kindOf(view, node), label: escapeRegex(view.label(node)) } as const;
  const direct = { ...field, routes: [{ stages: [stage], basis: `the label ${quote(view.label(node))}` }] };
  if (view.tree.isElement(node) && pages.every((one) => agrees(one, direct))) return direct;
  const parents = pages.map((one) => ({ page: one.page, first: 0, value: factOn(one)?.text ?? null }));
  return { ...field, routes: learnFieldUnder(parents, field)?.routes ?? field.routes };
}
