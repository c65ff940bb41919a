import { isCasedLetter } from '../characters.js';
import type { LocaleHints } from '../locale.js';
import { mapMatch, matchAt, type Match, type Money } from '../match.js';
import { currencyOf, isCurrencySign, WORDLIKE_CODES } from './currency.js';
import { isBracketed, negated, scanAmounts, withSign } from './number.js';

const LONGEST_SIGN = 7;
/** The cents of `12€50`. */
const CENTS = /\d\d(?![\d.,])/y;

interface Sign {
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

function signAt(text: string, start: number, end: number): Sign | undefined {
  if (start < 0 || end > text.length) return undefined;
  const sign = text.slice(start, end);
  const splitsWord = (at: number): boolean => isCasedLetter(text[at - 1]) && isCasedLetter(text[at]);
  return isCurrencySign(sign) && !splitsWord(start) && !splitsWord(end) ? { text: sign, start, end } : undefined;
}

function signBefore(text: string, position: number): Sign | undefined {
  const end = text[position - 1] === ' ' ? position - 1 : position;
  for (let length = Math.min(LONGEST_SIGN, end); length > 0; length--) {
    const sign = signAt(text, end - length, end);
    if (sign) return sign;
  }
  return undefined;
}

function signAfter(text: string, position: number): Sign | undefined {
  const start = text[position] === ' ' ? position + 1 : position;
  for (let length = Math.min(LONGEST_SIGN, text.length - start); length > 0; length--) {
    const sign = signAt(text, start, start + length);
    if (sign) return sign;
  }
  return undefined;
}

const isCode = (sign: Sign | undefined): sign is Sign => sign !== undefined && /^[A-Z]{3}$/.test(sign.text);
const startsAmount = (text: string, position: number): boolean => /\d/.test(text[position] ?? '');

/** The signs around an amount, the telling one first: `$5 CAD` and `US $5` have two. */
function signsOf(amount: Match<number>, text: string, usedUpTo: number): Sign[] {
  const before = signBefore(text, amount.start);
  const after = signAfter(text, amount.end);
  if (before && before.start >= usedUpTo) {
    if (isCode(after) && !isCode(before) && !WORDLIKE_CODES.has(after.text)) return [after, before];
    if (before.text !== '$') return [before];
    const country = /(?<![A-Za-z])[A-Z]{1,3} $/.exec(text.slice(Math.max(0, before.start - 5), before.start))?.[0];
    const joined = [country?.trim(), `${country?.trim()}$`].find(
      (sign) => sign && country !== 'A ' && isCurrencySign(sign),
    );
    return joined ? [{ text: joined, start: before.start - country!.length, end: before.end }] : [before];
  }
  // In `2 $5.00` and `Size 2 $ 5.00` the sign belongs to the second number.
  if (!after) return [];
  const isSpaced = after.start > amount.end;
  const leadsNext = startsAmount(text, after.end)
    ? isSpaced
    : /^(?:[$£]|[A-Z]{3})$/.test(after.text) &&
      /^ \d[\d.,]*(?![\d.,]| ?[$£A-Z])/.test(text.slice(after.end, after.end + 20));
  return leadsNext ? [] : [after];
}

/** The amounts of a text that have a currency. */
export function scanMoney(text: string, hints: LocaleHints): Match<Money>[] {
  const matches: Match<Money>[] = [];
  let usedUpTo = 0;
  for (const unsigned of scanAmounts(text, hints, true)) {
    if (unsigned.start < usedUpTo) continue;
    let amount = withSign(unsigned, text);
    const signs = signsOf(amount, text, usedUpTo);
    const sign = signs[0];
    if (!sign) continue;
    const start = Math.min(amount.start, ...signs.map((each) => each.start));
    let end = Math.max(amount.end, ...signs.map((each) => each.end));
    const cents =
      sign.text === '€' && sign.start === amount.end && Number.isInteger(amount.value) && matchAt(CENTS, text, end);
    if (cents) {
      amount = mapMatch(amount, (value) => Number(`${value}.${cents[0]}`));
      end += cents[0].length;
    }
    amount = { ...amount, start, end, loose: amount.loose || WORDLIKE_CODES.has(sign.text) };
    if (start < unsigned.start && start > usedUpTo) amount = withSign(amount, text);
    if (isBracketed(amount, text)) amount = { ...negated(amount), start: 0, end: text.length };
    const currency = currencyOf(sign.text, hints);
    matches.push(mapMatch(amount, (value) => ({ amount: value, currency })));
    usedUpTo = end;
  }
  const sure = matches.filter(({ loose }) => !loose);
  return sure.length > 0 ? sure : matches;
}
