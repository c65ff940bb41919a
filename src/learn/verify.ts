// Runs a finished wrapper on its examples, with the engine that will run it in earnest.
import { resolveAddress } from '../page/address.js';
import { getField, type DataRecord, type Value } from '../records/record.js';
import { quote, type Problem } from '../syntax/problem.js';
import { answersOf, type Answer } from './answers.js';
import type { Example } from './example.js';
import { hasTypedValue, readsAs, type Wanted } from './fields/wanted.js';
import type { FinishedWrapper } from './finish.js';
import type { View } from './view.js';

const textsOf = (value: Value): string[] => [value ?? []].flat().map(String).filter(Boolean);

function agrees(view: View, { wanted, isComplete }: Answer, value: Value): boolean {
  const texts = textsOf(value);
  const isSame = (text: string, one: Wanted): boolean =>
    readsAs(text, one) ||
    text === resolveAddress(view.page, one.text) ||
    (one.typed !== undefined && hasTypedValue(view, { text }, one.typed));
  return (
    wanted.every((one) => texts.some((text) => isSame(text, one))) &&
    (!isComplete || texts.every((text) => wanted.some((one) => isSame(text, one))))
  );
}

const listed = (texts: readonly string[]): string =>
  texts.length > 0
    ? texts
        .slice(0, 3)
        .map((text) => quote(text))
        .join(', ') + (texts.length > 3 ? ', …' : '')
    : 'nothing';

/** A problem for each example value that the wrapper does not give back. */
export function misfitsOf({ extractor }: FinishedWrapper, examples: readonly Example[]): Problem[] {
  return examples.map(answersOf).flatMap(({ view, records }) => {
    const found = extractor.ownRecords(extractor.evaluate(view.page, { raw: true }), () => undefined);
    return records.flatMap((record) => {
      const wrongIn = (candidate: DataRecord): string[] =>
        Object.keys(record).filter((field) => !agrees(view, record[field]!, getField(candidate, field)));
      const nearest = found.reduce(
        (best, other) => (wrongIn(other).length < wrongIn(best).length ? other : best),
        found[0] ?? {},
      );
      return wrongIn(nearest).map((field) => ({
        code: 'example-not-met',
        at: { file: view.page.source },
        cause: `for ${quote(field)} the wrapper gives ${listed(textsOf(getField(nearest, field)))}, and the example has ${listed(record[field]!.wanted.map(({ text }) => text))}`,
        remedy: 'Check that example, or add one more like it',
      }));
    });
  });
}
