// Reads the cells of one field as its declared type. A value is right, or it is withheld with its cause.
import { quote, type Problem } from '../syntax/problem.js';
import { withoutAsides } from './asides.js';
import { plainCharacters } from './characters.js';
import { scan, settle, settledValue, type Settlement } from './find.js';
import { ambiguity, isBlank } from './infer.js';
import { remember } from './lazy.js';
import type { LocaleHints } from './locale.js';
import { coversText, mapMatch, type Match, type TypedValue, type ValueType } from './match.js';
import { mayBeCount, scanDeclaredPrices } from './numbers/declared-money.js';
import { moneyOf, plainPrice, scanPrices, type Price } from './numbers/money.js';
import { isBracketed, negated, scanNumbers } from './numbers/number.js';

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
/** Attributes and JSON keep the line breaks that a page's text has lost. */
const UNEVEN_SPACE = /\s{2,}|[\t\n\r]/g;
const NOUNS: Record<ValueType, string> = {
  number: 'number',
  money: 'amount of money',
  date: 'date',
  duration: 'duration',
};

const isMachineNumber = ({ text, machine }: Cell): boolean => machine === true && MACHINE_NUMBER.test(text);
const wholeNumber = (text: string): Match<number> => ({ start: 0, end: text.length, value: Number(text) });

/** A number beside a currency is spelled as money is: `Rp 148.000`, `74, 95 zł`. */
function numbersIn(text: string, hints: LocaleHints): Match[] {
  const amountOf = (price: Price): Match => mapMatch(moneyOf(price, text, hints), ({ amount }) => amount);
  const plain = plainPrice(text, hints);
  if (plain) return [amountOf(plain)];
  const numbers = scanNumbers(text, hints);
  if (numbers.length === 0 || coversText(numbers[0]!, text)) return numbers;
  const prices = scanPrices(text, hints, false).filter(({ sign }) => sign && !sign.isWeak && sign.text !== '¢');
  if (prices.length === 0) return numbers;
  let next = 0;
  const others = numbers.filter(({ start, end }) => {
    while (next < prices.length && prices[next]!.end <= start) next++;
    return (prices[next]?.start ?? end) >= end;
  });
  return [...prices.map(amountOf), ...others].sort((a, b) => a.start - b.start);
}

/** `(1,200)` is a loss among numbers without brackets, and a count where all have them. */
function markLosses(rows: Match[][], texts: readonly string[]): void {
  const bracketed = rows.map((matches, row) => matches.length === 1 && isBracketed(matches[0]!, texts[row]!));
  if (!bracketed.includes(true) || !rows.some((matches, row) => matches.length > 0 && !bracketed[row])) return;
  for (const [row, matches] of rows.entries()) if (bracketed[row]) matches[0] = negated(matches[0] as Match<number>);
}

/** Ledgers name their currency in some rows only. An amount beside an unknown word may be in another. */
function moneyRows(cells: readonly Cell[], texts: readonly string[], hints: LocaleHints): Match[][] {
  const rows = texts.map((text, row): Price[] =>
    isMachineNumber(cells[row]!) ? [{ ...wholeNumber(text), numeral: '' }] : scanDeclaredPrices(text, hints),
  );
  const codes = new Set(rows.flatMap((prices) => prices[0]?.sign?.code ?? []));
  const shared = codes.size === 1 ? [...codes][0]! : null;
  return rows.map((prices, row) => {
    const text = texts[row]!;
    const isBare = prices[0]?.numeral === '' || !/\p{L}/u.test(text);
    // Where other rows name their currency, a word is no currency: `3 bids`.
    const amounts = codes.size > 0 && !isBare ? prices.filter((price) => !mayBeCount(price)) : prices;
    return amounts.map((price) => moneyOf(price, text, hints, isBare ? shared : null));
  });
}

function matchRows(type: ValueType, cells: readonly Cell[], texts: readonly string[], hints: LocaleHints): Match[][] {
  if (type === 'money') return moneyRows(cells, texts, hints);
  if (type !== 'number') return texts.map((text) => scan(type, text, hints));
  const rows = texts.map((text, row) => (isMachineNumber(cells[row]!) ? [wholeNumber(text)] : numbersIn(text, hints)));
  markLosses(rows, texts);
  return rows;
}

/** A day agrees with a time on that day, and an amount with the same amount in a named currency. */
function agree(first: TypedValue, other: TypedValue | undefined): boolean {
  if (typeof first === 'object') {
    return (
      typeof other === 'object' &&
      first.amount === other.amount &&
      (other.currency ?? first.currency) === first.currency
    );
  }
  const isSameDay = (day: unknown, time: unknown): boolean =>
    String(time).startsWith(`${String(day)}T`) && /^\d/.test(String(day));
  return first === other || isSameDay(first, other) || isSameDay(other, first);
}

function readCell(type: ValueType, text: string, matches: readonly Match[], settlement: Settlement): Reading {
  const withheld = (code: string, cause: string, remedy: string): Reading => ({
    value: null,
    problem: { code, cause: `${quote(text)} ${cause}`, remedy },
  });
  const first = matches[0];
  if (!first) {
    return isBlank(text)
      ? { value: null }
      : withheld('not-a-value', `holds no ${NOUNS[type]}`, 'Use --raw to keep the text');
  }
  if (first.unreadable) {
    return {
      value: text,
      problem: { code: 'unreadable-value', cause: `${quote(text)} ${first.unreadable}, so it stays text` },
    };
  }
  const value = settledValue(first, settlement);
  if (value === undefined) {
    return type === 'date'
      ? { value: text, problem: ambiguity(type, text, settlement, 'it stays text') }
      : { value: null, problem: ambiguity(type, text, settlement, 'it was left out') };
  }
  if (matches.length > 1 && !matches.every((other) => agree(value, settledValue(other, settlement)))) {
    const cause = `holds more than one ${NOUNS[type]}, and nothing tells which is meant`;
    return withheld('several-values', cause, 'Select a smaller part of the text, or use --raw to keep it');
  }
  if (first.hasSharedSign) {
    const cause = `the currency of ${quote(text.slice(first.start, first.end))} depends on the country`;
    return {
      value,
      problem: { code: 'ambiguous-currency', cause, remedy: 'Name the locale with --locale, such as sv-SE' },
    };
  }
  return { value };
}

/** Amounts in different currencies may be spelled in different ways, so each currency is settled by itself. */
function currencyIn(match: Match | undefined): string | null {
  return typeof match?.value === 'object' ? match.value.currency : null;
}

/** Reads the value of a type in each cell, under one spelling for the whole column. */
export function readColumn(type: ValueType, cells: readonly Cell[], hints: LocaleHints = {}): Reading[] {
  const texts = cells.map(({ text }) => plainCharacters(text).replace(UNEVEN_SPACE, ' '));
  const rows = matchRows(type, cells, texts, hints).map((matches, row) => withoutAsides(type, matches, texts[row]!));
  const firsts = rows.flatMap((matches, row) => (cells[row]!.machine ? [] : matches.slice(0, 1)));
  const settlements = new Map<string | null, Settlement>();
  return rows.map((matches, row) => {
    const { text, machine } = cells[row]!;
    const currency = currencyIn(matches[0]);
    const settlement = remember(settlements, currency, () =>
      settle(
        type,
        firsts.filter((match) => currencyIn(match) === currency),
        hints,
      ),
    );
    return readCell(type, text, matches, machine && type !== 'date' ? {} : settlement);
  });
}
