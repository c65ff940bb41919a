// How well one value that was found fits the one that was expected.
import { collapse } from '../../page/text.js';
import { getField, isFields, type DataRecord, type Fields, type Value } from '../record.js';
import { lexicalForm } from '../schema/xml.js';

export type FieldResult = 'CORRECT' | 'EXTRA' | 'MISSING' | 'NOT FOUND' | 'INCORRECT';

export interface FieldOutcome {
  /** Dotted, where it is nested. */
  readonly field: string;
  readonly expected: string | null;
  readonly found: string | null;
  /** The share of the expected text that was found in one piece. */
  readonly accuracy: number;
  readonly result: FieldResult;
}

/** With both marks, or with a decimal mark that cannot be one for thousands. */
const DECIMAL = /^(-?(?:0|[1-9]\d{0,2}(?:[., ]\d{3})+|[1-9]\d*))(?:\.(\d+)|,(\d\d?|\d{4,}))$/;

export const comparable = (value: Value): string => collapse(lexicalForm(value)).normalize();

/** The values of a record by their dotted paths. A list is one value. */
export function leavesOf(record: Fields, prefix = ''): [path: string, value: Value][] {
  return Object.entries(record).flatMap(([name, value]) =>
    isFields(value) ? leavesOf(value, `${prefix}${name}.`) : [[prefix + name, value] as [string, Value]],
  );
}

export function valueAt(value: Value, path: string): Value {
  if (Array.isArray(value)) return value.map((item) => valueAt(item, path));
  if (!isFields(value)) return null;
  if (Object.hasOwn(value, path)) return getField(value, path);
  const outer = Object.keys(value).find((name) => path.startsWith(`${name}.`));
  return outer === undefined ? null : valueAt(getField(value, outer), path.slice(outer.length + 1));
}

/** People expect a value as typed, as the page shows it, or as a spreadsheet holds it. */
function spellingsOf(record: DataRecord, path: string): string[] {
  const value = valueAt(record, path);
  if (comparable(value) === '') return [''];
  const shown = (at: string): string | null => record._provenance?.[at]?.text ?? null;
  const others: Value[] = Array.isArray(value)
    ? [value.map((_, at) => shown(`${path}.${at}`)), value.map(lexicalForm).join('; '), JSON.stringify(value)]
    : [shown(path), isFields(value) ? getField(value, 'amount') : null];
  return [value, ...others].map(comparable).filter(Boolean);
}

function longestSharedLength(one: string, other: string): number {
  let longest = 0;
  for (let start = 0; start + longest < one.length; start++) {
    while (start + longest < one.length && other.includes(one.slice(start, start + longest + 1))) longest++;
  }
  return longest;
}

function judge(expected: string, found: string): Pick<FieldOutcome, 'accuracy' | 'result'> {
  const [, whole, afterPoint, afterComma] = DECIMAL.exec(expected) ?? [];
  const isSameNumber =
    whole !== undefined && String(Number(`${whole.replace(/[., ]/g, '')}.${afterPoint ?? afterComma}`)) === found;
  if (found === expected || isSameNumber) return { accuracy: 1, result: 'CORRECT' };
  if (found === '') return { accuracy: 0, result: 'NOT FOUND' };
  if (found.includes(expected)) return { accuracy: expected === '' ? 0 : 1, result: 'EXTRA' };
  const accuracy = longestSharedLength(expected, found) / expected.length;
  return { accuracy, result: expected.includes(found) ? 'MISSING' : 'INCORRECT' };
}

export function compareField(field: string, wanted: Value, record: DataRecord): FieldOutcome {
  const expected = comparable(wanted);
  const outcomes = spellingsOf(record, field).map((found) => ({ found, ...judge(expected, found) }));
  const { found, ...verdict } =
    outcomes.find(({ result }) => result === 'CORRECT') ??
    outcomes.reduce((best, outcome) => (outcome.accuracy > best.accuracy ? outcome : best));
  return { field, expected: expected || null, found: found || null, ...verdict };
}
