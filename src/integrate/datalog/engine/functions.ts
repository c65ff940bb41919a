import { cellText } from '../../../formats/flat-columns.js';
import type { ColumnType } from '../../../records/record.js';
import { quote, type Problem } from '../../../syntax/problem.js';
import { readColumn, type Money, type TypedValue, type ValueType } from '../../../values/column.js';
import { orderOfTexts } from '../../../values/compare.js';
import { scanWhole } from '../../../values/find.js';
import { fold } from '../../../values/fold.js';
import { isLocale } from '../../../values/locale.js';
import { EXACT_DIGITS, withoutNoise } from '../../../values/numbers/digits.js';
import { type Datum } from './symbols.js';

/** One place in a program where a function, a built-in or an aggregate is used. */
export interface Site {
  readonly locale?: string;
  warn(problem: Problem): void;
  /** An error at this place. */
  error(problem: Problem): Error;
  /** A global regular expression. */
  regex(written: Datum): RegExp;
}

/** Every function has a result. Where none fits, it is the empty value, so that no row is lost unseen. */
export interface DatalogFunction {
  readonly arity: readonly [least: number, most: number];
  readonly type: ColumnType;
  apply(args: readonly Datum[], site: Site): Datum;
}

const DECIMAL = /^[-+]?(?:\d+\.?\d*|\.\d+)$/;

/** Whole numbers keep all their digits. */
export function tidyNumber(number: number): number {
  return Number.isInteger(number) ? number : withoutNoise(number);
}

/** The amount that a whole text spells with its currency, as `$20.50` does. */
export function moneyIn(datum: Datum, { locale }: Site): Money | undefined {
  if (typeof datum !== 'string' || DECIMAL.test(datum) || !scanWhole('money', datum, { locale })) return undefined;
  const { value, problem } = readColumn('money', [{ text: datum }], { locale })[0]!;
  return !problem && (value as Money | null)?.currency ? (value as Money) : undefined;
}

/** The datum as an operand. It is NaN if it is empty, and with a warning if it is other text. */
export function operandOf(datum: Datum, site: Site): number {
  if (typeof datum === 'number') return datum;
  const text = cellText(datum);
  if (DECIMAL.test(text)) return Number(text);
  if (text !== '') {
    const outcome = isUnreadFigure(datum) ? 'so the result is left empty' : 'and counts as missing';
    const remedy = 'Read it with number(...) or money(...) first';
    site.warn({ code: 'not-a-number', cause: `${quote(text)} is not a number, ${outcome}`, remedy });
  }
  return NaN;
}

/** Of a datum that is no operand: whether it is a text such as `5 kg`, without which a sum would be too low. */
export const isUnreadFigure = (datum: Datum): boolean => /\p{Nd}/u.test(cellText(datum));

/** Warns where two amounts are in different currencies. */
export function clash(a: Money | undefined, b: Money | undefined, site: Site): boolean {
  if (!a || !b || a.currency === b.currency) return false;
  const cause = `amounts in ${a.currency} and in ${b.currency} meet here, so the result is left empty`;
  site.warn({ code: 'mixed-currencies', cause, remedy: 'Keep them apart by currency(...)' });
  return true;
}

/** The order for `<` and `>`, with one warning where two values have none, as 50 and "sold out" do. */
export function watchfulOrder(site: Site): (a: Datum, b: Datum) => number {
  let hasWarned = false;
  return (a, b) => {
    if (typeof a === 'number' && typeof b === 'number') return a - b;
    const order = orderOfTexts(cellText(a), cellText(b));
    if (!hasWarned && Number.isNaN(order) && a !== '' && b !== '') {
      const cause = `${quote(cellText(a))} and ${quote(cellText(b))} are not values of one kind, so neither is the smaller`;
      site.warn({ code: 'not-a-number', cause, remedy: 'Read both with number(...), money(...) or date(...) first' });
      hasWarned = true;
    }
    return order;
  };
}

function numeric(least: number, most: number, compute: (a: number, b: number) => number): DatalogFunction {
  const apply = ([first, second = 0]: readonly Datum[], site: Site): Datum => {
    const [left, right] = [moneyIn(first!, site), moneyIn(second, site)];
    const [a, b] = [left?.amount ?? operandOf(first!, site), right?.amount ?? operandOf(second, site)];
    if (Number.isNaN(a) || Number.isNaN(b) || clash(left, right, site)) return '';
    const result = compute(a, b);
    if (Number.isFinite(result)) return tidyNumber(result);
    site.warn({ code: 'no-result', cause: `this has no result for ${a} and ${b}, so it is left empty` });
    return '';
  };
  return { arity: [least, most], type: 'number', apply };
}

/** Halves go away from zero, as in a spreadsheet. */
function round(number: number, digits: number): number {
  return (Math.sign(number) * Math.round(tidyNumber(Math.abs(number) * 10 ** digits))) / 10 ** digits;
}

/** A sum is only as exact as its larger operand: 100.1 - 100 is 0.1. */
function add(a: number, b: number): number {
  if (Number.isInteger(a) && Number.isInteger(b)) return a + b;
  const digits = EXACT_DIGITS - Math.ceil(Math.log10(Math.max(Math.abs(a), Math.abs(b))));
  return digits < 0 || digits > 100 ? a + b : Number((a + b).toFixed(digits));
}

function textual(change: (text: string) => Datum, type: ColumnType = 'text'): DatalogFunction {
  return { arity: [1, 1], type, apply: ([datum]) => change(cellText(datum!)) };
}

function conversion(from: ValueType, type: ColumnType, part = (value: TypedValue) => value as Datum): DatalogFunction {
  const apply = ([datum, tag]: readonly Datum[], site: Site): Datum => {
    const locale = tag === undefined ? site.locale : cellText(tag);
    if (tag !== undefined && !isLocale(locale!)) {
      throw site.error({ code: 'bad-locale', cause: `${quote(locale!)} is no locale`, remedy: 'Write it as "de-DE"' });
    }
    // A number such as 1.234 may have been the text of another locale.
    const mayBeMisread = locale !== undefined && /\.\d{3}$/.test(String(datum));
    const cell = { text: cellText(datum!), machine: typeof datum === 'number' && !mayBeMisread };
    const { value, problem } = readColumn(from, [cell], { locale })[0]!;
    if (problem) site.warn(value === null ? { ...problem, remedy: undefined } : problem);
    return value === null ? '' : typeof value === 'string' ? value : part(value);
  };
  return { arity: [1, 2], type, apply };
}

export const FUNCTIONS: ReadonlyMap<string, DatalogFunction> = new Map(
  Object.entries<DatalogFunction>({
    '+': numeric(2, 2, add),
    '-': numeric(2, 2, (a, b) => add(a, -b)),
    '*': numeric(2, 2, (a, b) => a * b),
    '/': numeric(2, 2, (a, b) => a / b),
    mod: numeric(2, 2, (a, b) => a - b * Math.floor(a / b)),
    abs: numeric(1, 1, Math.abs),
    round: numeric(1, 2, round),
    number: conversion('number', 'number'),
    money: conversion('money', 'number', (value) => (value as Money).amount),
    currency: conversion('money', 'text', (value) => (value as Money).currency ?? ''),
    date: conversion('date', 'date'),
    duration: conversion('duration', 'duration'),
    text: textual((text) => text),
    lower: textual((text) => text.toLowerCase()),
    upper: textual((text) => text.toUpperCase()),
    trim: textual((text) => text.trim()),
    fold: textual(fold),
    length: textual((text) => [...text].length, 'number'),
    concat: { arity: [2, Infinity], type: 'text', apply: (args) => args.map(cellText).join('') },
    replace: {
      arity: [3, 3],
      type: 'text',
      apply: ([text, regex, replacement], site) => cellText(text!).replace(site.regex(regex!), cellText(replacement!)),
    },
  }),
);
