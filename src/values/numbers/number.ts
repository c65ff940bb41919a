import { isCasedLetter } from '../characters.js';
import { languageOf, type LocaleHints } from '../locale.js';
import { mapMatch, matchAt, type Match } from '../match.js';
import { withMagnitude } from './magnitude.js';
import { NUMERAL, readNumeral, shiftDecimal } from './numeral.js';

const PLAIN_NUMBER = /^(?:0|[1-9]\d{0,14})$/;
const FRACTION_SIGNS = '¼½¾⅐-⅞';
const NUMERALS = new RegExp(`${NUMERAL}|[${FRACTION_SIGNS}]`, 'g');
const FRACTION = new RegExp(String.raw` ?([${FRACTION_SIGNS}])| ([1-7])[/⁄]([2348]|16)(?![\d/])`, 'y');
const EXPONENT = /[eE]([-+−]?)(\d{1,3})(?![\dA-Za-z])/y;
/** `12,-` is twelve with no cents. */
const NO_CENTS = /[.,:](?:--?|—)(?!\d)/y;
const PERCENT = / ?%/y;
const SIGN_BEFORE = /(?<![\dA-Za-z%)+-])(?:[-+]|− ?)$/;

function fractionValue(sign: string): number {
  const [numerator, denominator] = sign.normalize('NFKD').split('⁄');
  return Number(numerator) / Number(denominator);
}

function tooLarge(start: number, end: number): Match<number> {
  return { start, end, loose: true, unreadable: 'is too large for a number' };
}

function withEnding(match: Match<number>, text: string): Match<number> {
  const noCents = matchAt(NO_CENTS, text, match.end);
  if (noCents) {
    const digits = Number(text.slice(match.start, match.end).replace(/\D/g, ''));
    return match.readings
      ? { start: match.start, end: match.end + noCents[0].length, value: digits }
      : { ...match, end: match.end + noCents[0].length };
  }
  const exponent = matchAt(EXPONENT, text, match.end);
  if (exponent) {
    const places = Number(exponent[2]) * (exponent[1] === '' || exponent[1] === '+' ? 1 : -1);
    const end = match.end + exponent[0].length;
    if (!Number.isFinite(shiftDecimal(match.value ?? 0, places))) return tooLarge(match.start, end);
    // Without a sign or a decimal mark, `12E3` is more often a code.
    return {
      ...mapMatch(match, (value) => shiftDecimal(value, places)),
      end,
      loose: !exponent[1] && Number.isInteger(match.value),
    };
  }
  const fraction = Number.isInteger(match.value) ? matchAt(FRACTION, text, match.end) : null;
  if (!fraction) return match;
  const part = fraction[1] ? fractionValue(fraction[1]) : Number(fraction[2]) / Number(fraction[3]);
  return part < 1 ? { ...mapMatch(match, (value) => value + part), end: match.end + fraction[0].length } : match;
}

/** The numbers of a text, without their signs. */
export function scanAmounts(text: string, hints: LocaleHints, isMoney: boolean): Match<number>[] {
  const matches: Match<number>[] = [];
  NUMERALS.lastIndex = 0;
  for (let found; (found = NUMERALS.exec(text));) {
    const start = found.index;
    // The dot of `Rs.500` or `...5` belongs to what is before it.
    if (found[0][0] === '.' && start > 0 && !/[\s(+−$€£-]/.test(text[start - 1]!)) {
      NUMERALS.lastIndex = start + 1;
      continue;
    }
    const numeral = found[0] > '9~' ? { value: fractionValue(found[0]) } : readNumeral(found[0]);
    if (!numeral) continue;
    let match: Match<number> = { start, end: start + found[0].length, ...numeral };
    if (match.end < text.length) match = withMagnitude(withEnding(match, text), text, languageOf(hints), isMoney);
    matches.push(match.value === Infinity ? tooLarge(start, match.end) : match);
    NUMERALS.lastIndex = match.end;
  }
  return matches;
}

/** Extends a match over a sign before it. A hyphen after a word or a number is no sign. */
export function withSign(match: Match<number>, text: string): Match<number> {
  const sign =
    match.start > 0 ? SIGN_BEFORE.exec(text.slice(Math.max(0, match.start - 3), match.start))?.[0] : undefined;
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

export function scanNumbers(text: string, hints: LocaleHints): Match<number>[] {
  if (PLAIN_NUMBER.test(text)) return [{ start: 0, end: text.length, value: Number(text) }];
  const all = scanAmounts(text, hints, false);
  // The digits in `A4` or `m2` count only where the text has no others.
  const free = all.filter(({ start }) => !isCasedLetter(text[start - 1]));
  const matches = (free.length > 0 ? free : all).map((match) => {
    const percent = matchAt(PERCENT, text, match.end);
    const signed = withSign(percent ? { ...match, end: match.end + percent[0].length } : match, text);
    // The sign of `-$5` stands before the currency.
    const isAfterSymbol = match.start > 1 && '$€£¥₹₩'.includes(text[match.start - 1]!);
    const beforeSymbol = isAfterSymbol ? withSign({ ...signed, start: match.start - 1 }, text) : signed;
    return beforeSymbol.start < match.start - 1 ? beforeSymbol : signed;
  });
  return matches.length === 1 ? [withLedgerSign(matches[0]!, text)] : matches;
}
