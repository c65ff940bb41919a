// The values of one record: those of a page's subject, or of one item of a list.
import type { Span } from '../../analysis/text-index.js';
import type { SchemaField } from '../../records/schema/schema.js';
import type { Money } from '../../values/column.js';
import { groupBy } from '../../values/groups.js';
import { LIKELY, type Candidate, type PageContext } from './candidate.js';
import { choose, runOf, type Choice } from './choose.js';
import { linkOf } from './finders/names.js';
import type { Target } from './request/targets.js';
import type { Survey } from './survey.js';

export interface Finding {
  /** The best value of each field that has candidates, however unlikely it is. */
  readonly choices: Map<Target, Choice>;
  /** The members of each repeated group. */
  readonly members: Map<SchemaField, Finding[]>;
}

/** A choice that follows from another, and is as sure as that. */
export function derived(from: Choice, changes: Partial<Candidate>): Choice {
  return { candidates: [{ ...from.candidates[0]!, ...changes }], confidence: from.confidence, rivals: [] };
}

/** Where nothing states the currency, the price's sign tells it. */
function addCurrency({ amountsIn }: PageContext, targets: readonly Target[], choices: Map<Target, Choice>): void {
  const target = targets.find(({ kind }) => kind === 'currency');
  const price = [...choices].find(([{ kind }]) => kind === 'money')?.[1];
  if (!target || !price || (choices.get(target)?.confidence ?? 0) >= LIKELY) return;
  for (const candidate of price.candidates) {
    const text = (amountsIn(candidate.text)[0]?.value as Money | undefined)?.currency;
    if (!text) continue;
    choices.set(target, derived(price, { ...candidate, target, text, key: text.toLowerCase(), rule: 'currency-sign' }));
    return;
  }
}

/** A value with nothing but its shape to go by fills only one field. */
function dropSharedShapes(choices: Map<Target, Choice>): void {
  for (const [target, { candidates, confidence }] of [...choices].reverse()) {
    const { node, key } = candidates[0]!;
    const takes = (other: Choice): boolean =>
      other.candidates !== candidates &&
      other.confidence >= confidence &&
      other.candidates.some((rival) => rival.node === node && rival.key === key);
    if (candidates.every(({ source }) => source === 'shape') && [...choices.values()].some(takes))
      choices.delete(target);
  }
}

/** "Cook for 5 minutes" in one of the steps is not the cooking time of the whole. */
function dropFromSteps(choices: Map<Target, Choice>): void {
  const steps = [...choices].flatMap(([{ kind }, { candidates, confidence }]) =>
    kind === 'prose' && confidence >= LIKELY
      ? candidates.flatMap(({ parts = [] }) => parts.flatMap(({ span }) => span ?? []))
      : [],
  );
  const isInStep = ({ span, source }: Candidate): boolean =>
    span !== undefined && source !== 'entity' && steps.some(({ from, to }) => from <= span.from && span.from < to);
  for (const [target, { candidates }] of choices)
    if (!target.field.many && candidates.every(isInStep)) choices.delete(target);
}

/** Chooses the name first, since other values are judged by their distance from it. A page's `subject` is chosen already. */
export function chooseAll(
  context: PageContext,
  survey: Survey,
  targets: readonly Target[],
  candidates: readonly Candidate[],
  item?: Span,
  subject?: Choice,
): Map<Target, Choice> {
  const byTarget = groupBy(candidates, ({ target }) => target);
  const choices = new Map<Target, Choice>();
  const name = targets.find(({ kind }) => kind === 'name');
  const named =
    subject ?? (name && byTarget.has(name) ? choose(context, survey, byTarget.get(name)!, { item }) : undefined);
  if (name && named) choices.set(name, named);
  const around = { item, subject: runOf(named) };
  for (const target of targets) {
    if (target !== name && byTarget.has(target))
      choices.set(target, choose(context, survey, byTarget.get(target)!, around));
  }
  const [linked, link] = [
    targets.find(({ kind }) => kind === 'link'),
    item && named && linkOf(context, named.candidates),
  ];
  if (linked && named && link && (choices.get(linked)?.confidence ?? 0) < LIKELY)
    choices.set(
      linked,
      derived(named, { ...link, span: undefined, target: linked, key: link.text, rule: 'item-link' }),
    );
  dropFromSteps(choices);
  addCurrency(context, targets, choices);
  dropSharedShapes(choices);
  return choices;
}
