// Runs a finished wrapper on its examples, with the engine that will run it in earnest.
import { resolveAddress } from '../page/address.js';
import { getField, isFields, type Fields, type Value } from '../records/record.js';
import { counted } from '../syntax/counted.js';
import { quote, type Problem } from '../syntax/problem.js';
import { remember } from '../values/lazy.js';
import { answerOf, type Answer } from './answers.js';
import { innerRecordsOf, type ExampleRecord, type NestedExample, type NestedRecord } from './example.js';
import { hasTypedValue, readsAs, type Wanted } from './fields/wanted.js';
import type { FinishedWrapper } from './finish.js';
import type { FieldPlan, Plan } from './plan/plan.js';
import { viewOf, type View } from './view.js';

const MOST_LISTED = 3;

const textsOf = (value: Value): string[] => [value ?? []].flat().map(String).filter(Boolean);

/** The example's values that a field lacks, and the ones that it should not have. */
function compare(view: View, { wanted, isComplete }: Answer, value: Value): { missing: string[]; extra: string[] } {
  const texts = textsOf(value);
  const isSame = (text: string, one: Wanted): boolean =>
    readsAs(text, one) ||
    text === resolveAddress(view.page, one.text) ||
    (one.typed !== undefined && hasTypedValue(view, { text }, one.typed));
  const isSurplus = (text: string, at: number): boolean =>
    texts.slice(0, at).filter((earlier) => earlier === text).length >= wanted.filter((one) => isSame(text, one)).length;
  return {
    missing: wanted.filter((one) => !texts.some((text) => isSame(text, one))).map(({ text }) => text),
    extra: isComplete ? texts.filter(isSurplus) : [],
  };
}

function listed(texts: readonly string[]): string {
  const shown = texts.slice(0, MOST_LISTED).map((text) => quote(text));
  return [...shown, ...(texts.length > MOST_LISTED ? ['…'] : [])].join(', ');
}

/** An example's value, checked against the first of the pages that has it. */
function answerOn(views: readonly View[], field: string, given: ExampleRecord[string]): [View, Answer] {
  try {
    return [views[0]!, answerOf(views[0]!, field, given)];
  } catch (error) {
    if (views.length === 1) throw error;
    return answerOn(views.slice(1), field, given);
  }
}

type Answers = (example: NestedRecord, field: string) => [View, Answer];

/** Finding a value takes a search of the whole page, so it is not done again for each record that is compared. */
function answersOn(views: readonly View[]): Answers {
  const known = new Map<NestedRecord, Map<string, [View, Answer]>>();
  return (example, field) =>
    remember(
      remember(known, example, () => new Map<string, [View, Answer]>()),
      field,
      () => answerOn(views, field, example[field] as ExampleRecord[string]),
    );
}

/** For each field in which a record departs from an example, how it does. */
function differences(answers: Answers, example: NestedRecord, record: Fields): string[] {
  return Object.entries(example).flatMap(([field, given]) => {
    const inner = innerRecordsOf(given);
    const found = [getField(record, field)].flat().filter(isFields);
    if (inner || found.length > 0) {
      const count = `for ${quote(field)} the wrapper gives ${counted(found.length, 'record')}, and the example ${inner?.length ?? 0}`;
      return found.length === inner?.length ? inner.flatMap((one) => fewestDifferences(answers, one, found)) : count;
    }
    const { missing, extra } = compare(...answers(example, field), getField(record, field));
    const faults = [
      ...(missing.length > 0 ? [`misses ${listed(missing)}`] : []),
      ...(extra.length > 0 ? [`gives ${listed(extra)}, which the example does not have`] : []),
    ];
    return faults.length > 0 ? `for ${quote(field)} the wrapper ${faults.join(' and ')}` : [];
  });
}

function fewestDifferences(answers: Answers, example: NestedRecord, found: readonly Fields[]): string[] {
  let fewest: string[] | undefined;
  for (const record of found.length > 0 ? found : [{}]) {
    const own = differences(answers, example, record);
    if (!fewest || own.length < fewest.length) fewest = own;
    if (fewest.length === 0) break;
  }
  return fewest!;
}

/** A problem for each field of an example that the nearest of the raw records does not have. Its values are on `views`. */
export function misfitsAmong(found: readonly Fields[], example: NestedRecord, views: readonly View[]): Problem[] {
  const [at, remedy] = [{ file: views[0]!.page.source }, 'Check that example, or add one more like it'];
  return fewestDifferences(answersOn(views), example, found).map((cause) => ({
    code: 'example-not-met',
    at,
    cause,
    remedy,
  }));
}

/** A problem for each field of an example that the wrapper does not give back. */
export function misfitsOf({ extractor }: FinishedWrapper, examples: readonly NestedExample[]): Problem[] {
  return examples.flatMap(({ page, records }) => {
    const found = extractor.ownRecords(extractor.evaluate(page, { raw: true }), () => undefined);
    return records.flatMap((example) => misfitsAmong(found, example, [viewOf(page)]));
  });
}

const LIKELY_TO_HOLD = 0.6;

/** A problem for each field whose rule may well not read the site's other pages. */
export function weakRulesOf({ fields }: Plan): Problem[] {
  return fields.flatMap(({ name, routes, probability = 1 }) => {
    if (probability >= LIKELY_TO_HOLD) return [];
    const cause = `the rule for ${quote(name)} rests on ${routes[0]!.basis}, and reads other pages with a probability of ${probability.toFixed(2)}`;
    return { code: 'weak-rule', cause, remedy: 'Add an example from a second page, or more pages with --also' };
  });
}

/** A problem for each field that got the rule of an earlier one, because the examples give both the same value. */
export function twinsOf({ fields }: Plan): Problem[] {
  const ruleOf = ({ type, routes }: FieldPlan): string => JSON.stringify([type, routes.map(({ stages }) => stages)]);
  return fields.flatMap((field) => {
    const first = fields.find((other) => ruleOf(other) === ruleOf(field))!;
    if (first === field) return [];
    const cause = `${quote(first.name)} and ${quote(field.name)} are read from the same place`;
    return { code: 'same-rule', cause, remedy: 'Add an example in which they differ' };
  });
}
