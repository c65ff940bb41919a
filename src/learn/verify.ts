// Runs a finished wrapper on its examples, with the engine that will run it in earnest.
import { resolveAddress } from '../page/address.js';
import { getField, type DataRecord, type Value } from '../records/record.js';
import { quote, type Problem } from '../syntax/problem.js';
import { answersOf, type Answer, type AnswerRecord } from './answers.js';
import type { Example } from './example.js';
import { hasTypedValue, readsAs, type Wanted } from './fields/wanted.js';
import type { FinishedWrapper } from './finish.js';
import type { FieldPlan, Plan } from './plan/plan.js';
import type { View } from './view.js';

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

/** For each field in which a record departs from an example, how it does. */
function differences(view: View, example: AnswerRecord, record: DataRecord): string[] {
  return Object.entries(example).flatMap(([field, answer]) => {
    const { missing, extra } = compare(view, answer, getField(record, field));
    const faults = [
      ...(missing.length > 0 ? [`misses ${listed(missing)}`] : []),
      ...(extra.length > 0 ? [`gives ${listed(extra)}, which the example does not have`] : []),
    ];
    return faults.length > 0 ? `for ${quote(field)} the wrapper ${faults.join(' and ')}` : [];
  });
}

/** A problem for each field of an example that the wrapper does not give back. */
export function misfitsOf({ extractor }: FinishedWrapper, examples: readonly Example[]): Problem[] {
  return examples.map(answersOf).flatMap(({ view, records }) => {
    const found = extractor.ownRecords(extractor.evaluate(view.page, { raw: true }), () => undefined);
    return records.flatMap((example) => {
      const fewest = (found.length > 0 ? found : [{}])
        .map((record) => differences(view, example, record))
        .reduce((best, other) => (other.length < best.length ? other : best));
      const remedy = 'Check that example, or add one more like it';
      return fewest.map((cause) => ({ code: 'example-not-met', at: { file: view.page.source }, cause, remedy }));
    });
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
