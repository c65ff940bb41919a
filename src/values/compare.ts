// The order of texts, by what they spell.
import { readColumn } from './column.js';
import { secondsOf } from './dates/duration.js';
import { scanWhole, settledValue } from './find.js';
import { lazyByKey } from './lazy.js';
import { VALUE_TYPES, type TypedValue, type ValueType } from './match.js';

/** A value as a point on the scale of its kind. Numbers and money share one scale. */
export interface Quantity {
  readonly scale: 'amount' | 'time' | 'duration';
  readonly size: number;
  readonly currency?: string | null;
}

const PLAIN_NUMBER = /^-?\d{1,15}(?:\.\d+)?$/;
const INTEGER = /^-?\d+$/;
/** No value is spelled longer than this. */
const LONGEST_VALUE = 60;

const order = <T>(a: T, b: T): number => (a < b ? -1 : a > b ? 1 : 0);
const mayBeValue = (text: string): boolean => text.length <= LONGEST_VALUE && /\p{Nd}/u.test(text);

export function quantityOf(type: ValueType, value: TypedValue): Quantity {
  if (typeof value === 'number') return { scale: 'amount', size: value };
  if (typeof value === 'object') return { scale: 'amount', size: value.amount, currency: value.currency };
  if (type === 'duration') return { scale: 'duration', size: secondsOf(value) };
  // A time without a zone counts as UTC, so that the order is the same on every machine.
  return { scale: 'time', size: Date.parse(/T[\d:.]+$/.test(value) ? `${value}Z` : value) };
}

/** Negative, zero or positive. NaN for quantities that have no order, such as amounts in two currencies. */
export function compareQuantities(a: Quantity, b: Quantity): number {
  const areAlike = a.scale === b.scale && (!a.currency || !b.currency || a.currency === b.currency);
  return areAlike ? Math.sign(a.size - b.size) : NaN;
}

/** What a whole text may spell. `2024` is a number and a year. */
const quantitiesOf = lazyByKey((text) =>
  VALUE_TYPES.flatMap((type) => {
    const match = scanWhole(type, text, {});
    // `4K`, `12E3` and `5 m` are names and lengths as often as numbers and minutes.
    if (!match || (match.loose && (type === 'duration' || /[a-z]/i.test(text)))) return [];
    const value = settledValue(match, {});
    return value === undefined ? [] : quantityOf(type, value);
  }),
);

export const spellsValue = (text: string): boolean => mayBeValue(text) && quantitiesOf(text).length > 0;

/** The order of two texts that spell values of one kind. */
function compareSpelled(a: string, b: string): number | undefined {
  if (PLAIN_NUMBER.test(a) && PLAIN_NUMBER.test(b)) return order(Number(a), Number(b));
  if (!mayBeValue(a) || !mayBeValue(b)) return undefined;
  if (INTEGER.test(a) && INTEGER.test(b)) return order(BigInt(a), BigInt(b));
  for (const left of quantitiesOf(a)) {
    const right = quantitiesOf(b).find(({ scale }) => scale === left.scale);
    if (right) return compareQuantities(left, right);
  }
  return undefined;
}

function compareCodePoints(a: string, b: string): number {
  let index = 0;
  while (index < a.length && a.charCodeAt(index) === b.charCodeAt(index)) index++;
  return order(a.codePointAt(index) ?? -1, b.codePointAt(index) ?? -1);
}

/** For sorting and equality: orders two texts by value if they spell values of one kind, and otherwise by code point. */
export function compareTexts(a: string, b: string): number {
  const spelled = a === b ? 0 : compareSpelled(a, b);
  return spelled === undefined || Number.isNaN(spelled) ? compareCodePoints(a, b) : spelled;
}

/** The one value that a longer text holds on the scale of another, such as the 12 of `12 in stock`. */
function heldIn(text: string, scale: Quantity['scale']): Quantity | undefined {
  const type = scale === 'amount' ? 'number' : scale === 'time' ? 'date' : 'duration';
  const { value, problem } = readColumn(type, [{ text }])[0]!;
  return value === null || problem ? undefined : quantityOf(type, value);
}

/** The number or amount that a text spells or holds. A date or a duration has none. */
export function amountIn(text: string): number | undefined {
  const quantity = spellsValue(text) ? quantitiesOf(text)[0] : heldIn(text, 'amount');
  return quantity?.scale === 'amount' ? quantity.size : undefined;
}

/**
 * For `<` and `>`. Where only one text is a value, the other is searched for one of that kind, and the order is NaN if
 * it has none. So no text passes a limit by its spelling.
 */
export function orderOfTexts(a: string, b: string): number {
  const spelled = a === b ? 0 : compareSpelled(a, b);
  if (spelled !== undefined) return spelled;
  let [left, right] = [a, b].map((text) => (mayBeValue(text) ? quantitiesOf(text)[0] : undefined));
  if (!left && !right) return compareCodePoints(a, b);
  left ??= heldIn(a, right!.scale);
  right ??= left && heldIn(b, left.scale);
  return left && right ? compareQuantities(left, right) : NaN;
}
