import { isCasedLetter } from '../characters.js';
import type { LocaleHints } from '../locale.js';
import { mapMatch, matchAt, type Match, type ValueType } from '../match.js';
import { areJoined, rangeOf } from '../ranges.js';
import { plainDigits } from '../superscripts.js';
import { withRaisedCents } from './cents.js';
import { withMagnitude } from './magnitude.js';
import { NUMERAL, readNumeral, shiftDecimal } from './numeral.js';

const PLAIN_NUMBER = /^(?:0|[1-9]\d{0,14})$/;
const RAISED = '⁰¹²³⁴-⁹';
/** Fractions that can be nothing else: `½`, `¹/₂` and `1⁄2` with the fraction slash. */
const SET_FRACTION = String.raw`[¼½¾⅐-⅞]|[${RAISED}]{1,2}[/⁄][₀-₉\d]{1,2}|\d\d?⁄\d\d?`;
/** Halves, thirds, quarters, eighths and sixteenths. Other pairs are more often scores, as `4/5` is. */
const TYPED_FRACTION = String.raw`(?:1/2|[12]/3|[13]/4|[1357]/8|(?:[13579]|1[135])/16)(?![\d/]|[.,]\d)`;
const NUMERALS = new RegExp(String.raw`(${SET_FRACTION}|(?<![\d/])${TYPED_FRACTION})|${NUMERAL}|,\d\d?(?![\d.,])`, 'g');
const FRACTION = new RegExp(`(?: and | ?)(${SET_FRACTION})|(?: and |[ -])(${TYPED_FRACTION})`, 'y');
const EXPONENT = /[eE]([-+−]?\d{1,3})(?![\dA-Za-z])/y;
const POWER = String.raw`(?:([⁺⁻]?[${RAISED}]{1,3})|\^([-+−]?\d{1,3}))`;
const TIMES_POWER_OF_TEN = new RegExp(` ?[×x·⋅*] ?10${POWER}`, 'y');
const OWN_POWER = new RegExp(POWER, 'y');
/** From here on, two raised digits after 10 are cents. */
const LARGEST_BARE_EXPONENT = 24;
/** `12,-` is twelve with no cents. */
const NO_CENTS = /[.,:](?:--?|[—=])(?!\d)/y;
const PERCENT = / {0,2}%/y;
/** Arabic has marks of direction around its minus, which count as spaces. */
const SIGN_BEFORE = /(?<![\dA-Za-z%)+-])(?:[-+]|− ?|(?<=^ )- )$/;
/** What may stand before a number that starts with its decimal mark. */
const BEFORE_MARK = /[\s(+−\p{Sc}-]/u;

function fractionValue(fraction: string): number {
  const [numerator, denominator] = plainDigits(fraction).split(/[/⁄]/);
  return Number(numerator) / Number(denominator);
}

function unreadable(start: number, end: number, why: string): Match<number> {
  return { start, end, loose: true, unreadable: why };
}

const tooLarge = (start: number, end: number): Match<number> => unreadable(start, end, 'is too large for a number');

function timesPowerOfTen(match: Match<number>, exponent: string, end: number): Match<number> {
  const power = Number(plainDigits(exponent));
  if (!Number.isFinite(shiftDecimal(match.value ?? 0, power))) return tooLarge(match.start, end);
  return { ...mapMatch(match, (value) => shiftDecimal(value, power)), end, power };
}

/** Raised digits are cents, a power of ten, or the number of a note. Where they may be another power, nothing is read. */
function withRaisedDigits(match: Match<number>, text: string, isMoney: boolean): Match<number> | undefined {
  const cents = withRaisedCents(match, text);
  if (cents && isMoney) return cents;
  const found = matchAt(OWN_POWER, text, match.end);
  if (!found) return cents && { ...cents, loose: true };
  const [base, exponent, end] = [
    text.slice(match.start, match.end),
    found[1] ?? found[2]!,
    match.end + found[0].length,
  ];
  // Fuel is priced as `1.79⁹`.
  if (exponent === '⁹' && /^\d[.,]\d\d$/.test(base)) {
    return { start: match.start, end, value: Number(`${base.replace(',', '.')}9`), loose: !isMoney };
  }
  if (isMoney && found[1]) return undefined;
  const mayBeCents = cents && (exponent[0] === '⁰' || Number(plainDigits(exponent)) > LARGEST_BARE_EXPONENT);
  if (base === '10' && !mayBeCents) return { ...timesPowerOfTen({ ...match, value: 1 }, exponent, end), loose: true };
  if (found[2] || exponent[0] === '⁻' || (cents ? base === '2' : base.length === 1)) {
    return unreadable(match.start, end, 'may be a power');
  }
  return cents && { ...cents, loose: true };
}

function withEnding(match: Match<number>, text: string, isMoney: boolean): Match<number> {
  const noCents = matchAt(NO_CENTS, text, match.end);
  if (noCents) {
    const digits = Number(text.slice(match.start, match.end).replace(/\D/g, ''));
    return match.readings
      ? { start: match.start, end: match.end + noCents[0].length, value: digits }
      : { ...match, end: match.end + noCents[0].length };
  }
  const exponent = matchAt(EXPONENT, text, match.end);
  if (exponent) {
    // Without a sign or a decimal mark, `12E3` is more often a code.
    const loose = /^\d/.test(exponent[1]!) && Number.isInteger(match.value);
    return { loose, ...timesPowerOfTen({ ...match, loose }, exponent[1]!, match.end + exponent[0].length) };
  }
  const times = matchAt(TIMES_POWER_OF_TEN, text, match.end);
  if (times) return timesPowerOfTen(match, times[1] ?? times[2]!, match.end + times[0].length);
  const fraction = Number.isInteger(match.value) ? matchAt(FRACTION, text, match.end) : null;
  const part = fraction ? fractionValue(fraction[1] ?? fraction[2]!) : 1;
  if (part < 1) return { ...mapMatch(match, (value) => value + part), end: match.end + fraction![0].length };
  return withRaisedDigits(match, text, isMoney) ?? match;
}

/** A shop's `1.299.00`, where the last mark can only be decimal. */
function readSloppyPrice(numeral: string): ReturnType<typeof readNumeral> {
  const isPrice = /^[1-9]\d{0,2}([.,])(?:\d{3}\1)+\d\d$/.test(numeral);
  return isPrice ? { value: shiftDecimal(Number(numeral.replace(/\D/g, '')), -2) } : undefined;
}

/** The numbers of a text, without their signs. Those of a duration have no magnitude: `30M` is minutes. */
export function scanAmounts(text: string, hints: LocaleHints, type: Exclude<ValueType, 'date'>): Match<number>[] {
  const isMoney = type === 'money';
  const matches: Match<number>[] = [];
  NUMERALS.lastIndex = 0;
  for (let found; (found = NUMERALS.exec(text));) {
    const [written, fraction] = found;
    let start = found.index;
    if (written[0] === '.' || written[0] === ',') {
      // The dot of `Rs.500` or `...5` belongs to what is before it.
      if (start > 0 && !BEFORE_MARK.test(text[start - 1]!)) {
        NUMERALS.lastIndex = start + 1;
        continue;
      }
      // In `-,79 €` the dash stands for no euros.
      if (isMoney && written[0] === ',' && text[start - 1] === '-') start--;
    }
    const numeral = fraction
      ? { value: fractionValue(fraction), loose: /^\d+\//.test(fraction) }
      : (readNumeral(written) ?? (isMoney ? readSloppyPrice(written) : undefined));
    if (!numeral || Number.isNaN(numeral.value)) continue;
    let match: Match<number> = { start, end: found.index + written.length, ...numeral };
    if (match.end < text.length && match.value !== Infinity) {
      match = withEnding(match, text, isMoney);
      if (type !== 'duration' && !match.unreadable) match = withMagnitude(match, text, hints, isMoney);
    }
    matches.push(match.value === Infinity ? tooLarge(start, match.end) : match);
    NUMERALS.lastIndex = match.end;
  }
  return matches;
}

/** Extends a match over a sign before it. A hyphen after a word or a number is no sign. */
export function withSign(match: Match<number>, text: string): Match<number> {
  const sign =
    match.start > 0 ? SIGN_BEFORE.exec(text.slice(Math.max(0, match.start - 4), match.start))?.[0] : undefined;
  if (!sign) return match;
  return { ...(sign === '+' ? match : negated(match)), start: match.start - sign.length };
}

export function negated(match: Match<number>): Match<number> {
  return mapMatch(match, (value) => (value === 0 ? 0 : -Math.abs(value)));
}

/** Whether the match is all of the text but for brackets around it, as accountants write a loss. */
export function isBracketed(match: Match, text: string): boolean {
  return (
    match.start > 0 &&
    match.start <= 2 &&
    /^\( ?$/.test(text.slice(0, match.start)) &&
    /^ ?\)$/.test(text.slice(match.end))
  );
}

/** `(1,234.50)` and `1.234,50-`. Without cents, `(12)` is as often a count, which only its column can tell. */
function withLedgerSign(match: Match<number>, text: string): Match<number> {
  const hasCents = /[.,]\d\d%?$/.test(text.slice(match.start, match.end));
  const isNegative = hasCents && (isBracketed(match, text) || (match.start === 0 && text.slice(match.end) === '-'));
  return isNegative ? { ...negated(match), start: 0, end: text.length } : match;
}

function signedNumber(match: Match<number>, text: string): Match<number> {
  // The sign of `-$5` stands before the currency, and that of Turkey's `-%5` before the percent sign.
  const isAfterSymbol = match.start > 1 && '$€£¥₹₩%'.includes(text[match.start - 1]!);
  const beforeSymbol = isAfterSymbol ? withSign({ ...match, start: match.start - 1 }, text) : match;
  return beforeSymbol.start < match.start - 1 ? beforeSymbol : withSign(match, text);
}

export function scanNumbers(text: string, hints: LocaleHints): Match<number>[] {
  if (PLAIN_NUMBER.test(text)) return [{ start: 0, end: text.length, value: Number(text) }];
  const all = scanAmounts(text, hints, 'number');
  // The digits in `A4` or `m2` count only where the text has no others.
  const free = all.filter(({ start }) => !isCasedLetter(text[start - 1]));
  const matches: Match<number>[] = [];
  for (const amount of free.length > 0 ? free : all) {
    const percent = matchAt(PERCENT, text, amount.end);
    const match = percent ? { ...amount, end: amount.end + percent[0].length } : amount;
    const last = matches.at(-1);
    const signed = signedNumber(match, text);
    const upper = last && !last.isRange ? [match, signed].find((each) => areJoined(text, last, each)) : undefined;
    const range = upper && rangeOf(last!, upper);
    if (range) matches[matches.length - 1] = range;
    else matches.push(signed.start < (last?.end ?? 0) ? match : signed);
  }
  return matches.length === 1 ? [withLedgerSign(matches[0]!, text)] : matches;
}
