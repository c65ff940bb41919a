import type { DateOrder, DecimalMark } from './locale.js';

export const VALUE_TYPES = ['number', 'money', 'date', 'duration'] as const;
export type ValueType = (typeof VALUE_TYPES)[number];
export type Money = { amount: number; currency: string | null };
export type TypedValue = number | string | Money;

/** What a column must settle: the decimal mark of its numbers, or the order of its dates. */
export type Convention = DecimalMark | DateOrder;

/** A stretch of text that spells a value, before its column has settled how to read it. */
export interface Match<T extends TypedValue = TypedValue> {
  readonly start: number;
  readonly end: number;
  /** The value, unless `readings` has one for the column's convention. Absent where only a convention can tell. */
  readonly value?: T;
  readonly readings?: Partial<Record<Convention, T>>;
  /** The only convention under which this spelling makes sense. */
  readonly proves?: Convention;
  /** The convention that its currency makes likely. It outranks the page's language. */
  readonly suggests?: Convention;
  /** The power of ten that its magnitude stands for: 6 in `2 million`. */
  readonly power?: number;
  /** It spells a range, and has the value of the lower end. */
  readonly isRange?: boolean;
  /** Its currency sign is that of several countries, and the locale names none of them. */
  readonly hasSharedSign?: boolean;
  /** It fits a field declared to have the type, but is no evidence of it: `007`, `4K`, `3:45`. */
  readonly loose?: boolean;
  /** Why the text has to stay as it is, to follow the quoted text in a warning. */
  readonly unreadable?: string;
}

export function valueUnder<T extends TypedValue>(match: Match<T>, convention: Convention | undefined): T | undefined {
  return (convention && match.readings?.[convention]) ?? match.value;
}

/** The same match with each of its readings converted. */
export function mapMatch<T extends TypedValue, U extends TypedValue>(
  match: Match<T>,
  convert: (value: T) => U,
): Match<U> {
  const { start, end, value, readings, proves, suggests, power, isRange, loose, unreadable } = match;
  return {
    start,
    end,
    proves,
    suggests,
    power,
    isRange,
    loose,
    unreadable,
    value: value === undefined ? undefined : convert(value),
    readings: readings && Object.fromEntries(Object.entries(readings).map(([key, reading]) => [key, convert(reading)])),
  };
}

/** What stands for a value of which only a part could be read. */
export function partial({ start, end }: { start: number; end: number }): Match<never> {
  return { start, end, loose: true, unreadable: 'has a number that may belong to the value beside it' };
}

export function coversText(match: { start: number; end: number }, text: string): boolean {
  return text.slice(0, match.start).trim() === '' && text.slice(match.end).trim() === '';
}

/** What a sticky expression matches at a position. */
export function matchAt(sticky: RegExp, text: string, position: number): RegExpExecArray | null {
  sticky.lastIndex = position;
  return sticky.exec(text);
}
