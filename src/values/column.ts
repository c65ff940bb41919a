import { quote, type Problem } from '../syntax/problem.js';
import { scan, scanWhole, settle, type Settlement } from './find.js';
import { isBlank } from './infer.js';
import type { LocaleHints } from './locale.js';
import { mapMatch, valueUnder, type Match, type Money, type TypedValue, type ValueType } from './match.js';
import { isBracketed, negated } from './numbers/number.js';

export { inferColumn, isBlank } from './infer.js';
export type { LocaleHints } from './locale.js';
export type { Money, TypedValue, ValueType } from './match.js';

export interface Cell {
  readonly text: string;
  /** Written for programs (a JSON number, a `content` or `datetime` attribute), and so in no locale. */
  readonly machine?: boolean;
}

export interface Reading {
  readonly value: TypedValue | null;
  readonly problem?: Problem;
}

const MACHINE_NUMBER = /^[-+]?(?:\d{1,15}(?:\.\d*)?|\.\d+)(?:e[-+]?\d{1,2})?$/i;
const NOUNS: Record<ValueType, string> = {
  number: 'number',
  money: 'amount of money',
  date: 'date',
  duration: 'duration',
};

function matchesOf(type: ValueType, { text, machine }: Cell, hints: LocaleHints): Match[] {
  const isExact = machine && (type === 'number' || type === 'money') && MACHINE_NUMBER.test(text);
  const matches = isExact ? [] : scan(type, text, hints);
  if (matches.length > 0 || (type !== 'money' && !isExact)) return matches;
  // A price may lack its currency, but only if the cell holds nothing else: "3 left" is no price.
  const number = isExact
    ? { start: 0, end: text.length, value: Number(text) }
    : scanWhole('number', text.replace(/^\((.*)\)$/, '-$1'), hints);
  if (!number || text.endsWith('%')) return [];
  const whole = { ...number, start: 0, end: text.length };
  return [type === 'money' ? mapMatch(whole, (amount) => ({ amount: amount as number, currency: null })) : whole];
}

/** `(1,200)` is a loss among numbers without brackets, and a count where all have them. */
function markLosses(rows: Match[][], cells: readonly Cell[]): void {
  const bracketed = rows.map((matches, row) => matches.length === 1 && isBracketed(matches[0]!, cells[row]!.text));
  if (!bracketed.includes(true) || !rows.some((matches, row) => matches.length > 0 && !bracketed[row])) return;
  for (const [row, matches] of rows.entries()) if (bracketed[row]) matches[0] = negated(matches[0] as Match<number>);
}

/** Ledgers name their currency in some rows only. */
function shareCurrency(readings: Reading[]): void {
  const amounts = readings
    .map(({ value }) => value)
    .filter((value): value is Money => typeof value === 'object' && value !== null);
  const currencies = new Set(amounts.map(({ currency }) => currency).filter((currency) => currency !== null));
  if (currencies.size !== 1) return;
  for (const [row, { value, problem }] of readings.entries()) {
    if (typeof value === 'object' && value?.currency === null && !problem)
      readings[row] = { value: { ...value, currency: [...currencies][0]! } };
  }
}

function doubtAbout(
  type: ValueType,
  text: string,
  matches: Match[],
  { convention, isDisputed }: Settlement,
): Problem | undefined {
  const first = matches[0]!;
  const value = valueUnder(first, convention);
  const written = text.slice(first.start, first.end);
  if (
    matches.length > 1 &&
    matches.some((other) => JSON.stringify(valueUnder(other, convention)) !== JSON.stringify(value))
  ) {
    return {
      code: 'several-values',
      cause: `${quote(text)} holds more than one ${NOUNS[type]}, and the first was taken`,
      remedy: 'Select a smaller part of the text',
    };
  }
  if (isDisputed && first.readings && !first.proves && type !== 'date') {
    return {
      code: 'ambiguous-number',
      cause: `${quote(written)} stands among numbers with both decimal marks`,
      remedy: 'Name the locale with --locale, such as en or de',
    };
  }
  if (type === 'date' && convention && first.readings && !first.readings[convention] && convention !== 'ymd') {
    return {
      code: 'date-against-locale',
      cause: `${quote(written)} does not have the locale's order of day and month`,
      remedy: 'Check the locale, since the other dates were read in its order',
    };
  }
  if (typeof value === 'object' && value.currency === null && /\p{L}/u.test(written)) {
    return {
      code: 'ambiguous-currency',
      cause: `the currency of ${quote(written)} depends on the country`,
      remedy: 'Name the locale with --locale, such as sv-SE',
    };
  }
  return undefined;
}

function readCell(type: ValueType, text: string, matches: Match[], settlement: Settlement): Reading {
  const first = matches[0];
  if (!first) {
    if (isBlank(text)) return { value: null };
    return {
      value: null,
      problem: {
        code: 'not-a-value',
        cause: `${quote(text)} holds no ${NOUNS[type]}`,
        remedy: 'Use --raw to keep the text',
      },
    };
  }
  const value = valueUnder(first, settlement.convention);
  if (value !== undefined) {
    const problem = doubtAbout(type, text, matches, settlement);
    return problem ? { value, problem } : { value };
  }
  const problem = first.unreadable
    ? { code: 'unreadable-value', cause: `${quote(text)} ${first.unreadable}, so it stays text` }
    : {
        code: 'ambiguous-date',
        cause: `nothing tells the day from the month in ${quote(text)}, so it stays text`,
        remedy: 'Name the locale with --locale, such as en-GB or en-US',
      };
  return { value: text, problem };
}

/** Reads the first value of a type in each cell, under one spelling for the whole column. */
export function readColumn(type: ValueType, cells: readonly Cell[], hints: LocaleHints = {}): Reading[] {
  const rows = cells.map((cell) => matchesOf(type, cell, hints));
  if (type === 'number') markLosses(rows, cells);
  const settlement = settle(
    type,
    rows.flatMap((matches, row) => (cells[row]!.machine ? [] : matches.slice(0, 1))),
    hints,
  );
  const readings = rows.map((matches, row) => {
    const { text, machine } = cells[row]!;
    return readCell(type, text, matches, machine && type !== 'date' ? { isDisputed: false } : settlement);
  });
  if (type === 'money') shareCurrency(readings);
  return readings;
}
