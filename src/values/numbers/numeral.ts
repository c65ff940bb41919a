import type { DecimalMark } from '../locale.js';
import type { Match } from '../match.js';
import { EXACT_DIGITS } from './digits.js';

/** A regex source for digits with their separators. `readNumeral` decides whether they make sense. */
export const NUMERAL = String.raw`(?:[1-9]\d{0,2}(?: \d{3}(?!\d)){1,7}(?:[.,]\d+)?|\d+(?:[.,]\d+|'\d{3}(?!\d))*|\.\d+)`;

type Numeral = Omit<Match<number>, 'start' | 'end'>;

/** Groups of three, or India's groups of two before the last three. */
const GROUPED = /^[1-9](?:\d{0,2}(?:_\d{3})+|\d?(?:_\d{2})+_\d{3})$/;
const WITH_CENTS = /^[1-9]\d*\.\d\d$/;
const OTHER_MARK = { '.': ',', ',': '.' } as const;

const isMark = (separator: string): separator is DecimalMark => separator === '.' || separator === ',';

function wholeNumber(digits: string, proves?: DecimalMark): Numeral {
  if (digits.length > EXACT_DIGITS) return { loose: true, unreadable: 'has more digits than a number can hold' };
  return { value: Number(digits), proves, loose: digits.length > 1 && digits[0] === '0' };
}

/** Reads what `NUMERAL` matched. Gives nothing for separators that fit no locale, as in `1.2.3`. */
export function readNumeral(text: string): Numeral | undefined {
  // Most prices are spelled so.
  if (WITH_CENTS.test(text)) return { value: Number(text), proves: '.', loose: false };
  const groups = text.split(/\D/);
  if (groups.length === 1) return wholeNumber(text);
  const separators = text.replace(/\d+/g, '');
  const last = separators.at(-1)!;

  if (!isMark(last) || separators.at(-2) === last) {
    if (separators !== last.repeat(separators.length) || !GROUPED.test(groups.join('_'))) return undefined;
    return wholeNumber(groups.join(''), isMark(last) ? OTHER_MARK[last] : undefined);
  }

  const fraction = groups.pop()!;
  const decimal = Number(`${groups.join('')}.${fraction}`);
  if (groups.length > 1) {
    const isRegular = separators === separators[0]!.repeat(groups.length - 1) + last && GROUPED.test(groups.join('_'));
    return isRegular ? { value: decimal, proves: last } : undefined;
  }
  if (!GROUPED.test(`${groups[0]}_${fraction}`)) return { value: decimal, proves: last, loose: /^0\d/.test(text) };
  const grouped = Number(groups[0] + fraction);
  return { value: last === ',' ? grouped : decimal, readings: { [last]: decimal, [OTHER_MARK[last]]: grouped } };
}

/** Multiplies by a power of ten without the binary rounding that makes 1.1 × 100 into 110.00000000000001. */
export function shiftDecimal(value: number, places: number): number {
  const [mantissa, exponent] = value.toExponential().split('e');
  return Number(`${mantissa}e${Number(exponent) + places}`);
}
