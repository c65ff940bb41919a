// Cents that stand apart from their amount: raised, after a space, or after the currency's sign.
import { matchAt, type Match } from '../match.js';
import { plainDigits } from '../superscripts.js';
import { readNumeral } from './numeral.js';

const WHOLE = /^(?:\d{1,12}|[1-9]\d{0,2}(?:[.,' ]\d{2,3}){0,3}[.,' ]\d{3})$/;
const RAISED_CENTS = /[.,]? ?([⁰¹²³⁴-⁹]{2})(?![⁰¹²³⁴-⁹])/y;
/** `74, 95`, `74 95` and Sweden's `74:95`. */
const SPACED_CENTS = /( ?[.,] ?|[ :])(\d\d)(?![\d:%]|[.,]\d| %)/y;
const SPACED_GROUP = / ?[.,] ?\d{3}(?:[.,]\d\d)?(?![\d%]|[.,]\d)/y;
/** The names of hundredths. */
export const CENT_NAME = String.raw`(?:¢|cents?|centimes?|centavos?|céntimos?|centesimi|cts?\.?|pence|gr\.?|groszy|øre|öre|paise|kuruş|коп(?:\.|еек|ейки)?|ст\.?)(?!\p{L})`;
const NAMED_CENTS = new RegExp(String.raw`,? (?:(?:and|und|et|con|e|и) )?(\d\d?) ?${CENT_NAME}`, 'iuy');
const CENTS_AFTER_SIGN = /( ?),?(\d\d|[⁰¹²³⁴-⁹]{2})(?![\d%⁰¹²³⁴-⁹]|[.,]\d| %)/y;
/** China's tenths and hundredths: `3元5角`, `3块5毛2`, `3元零5分`, `9块9`. The digit of `10元3斤` is a count. */
const CHINESE_CENTS = /(?<=[元块塊圆])(?:(\d)[角毛](?:(\d)分?)?|零?(\d)分|(\d)(?=包邮|[^\p{L}\d.,]|$))/uy;
/** After cents, a word would make them a count, as in `$5, 10 left`. */
const END_OF_PRICE = / *(?:$|[*/)|;]|[.,](?!\S)|\((?!\p{L}*\))|(?:TTC|HT|each|ea|per|incl?|inkl|excl?)\b)/uy;

const digitsOf = (text: string, { start, end }: Match): string => text.slice(start, end).replace(/\D/g, '');
const isWhole = (text: string, { start, end }: Match): boolean => WHOLE.test(text.slice(start, end));

/** Cents show that every mark before them groups thousands. */
function joined(text: string, whole: Match<number>, cents: string, end: number): Match<number> {
  return { start: whole.start, end, value: Number(`${digitsOf(text, whole)}.${plainDigits(cents).padStart(2, '0')}`) };
}

export function endsPrice(text: string, position: number): boolean {
  return matchAt(END_OF_PRICE, text, position) !== null;
}

/** `19⁹⁹`. */
export function withRaisedCents(amount: Match<number>, text: string): Match<number> | undefined {
  const cents = matchAt(RAISED_CENTS, text, amount.end);
  return cents && isWhole(text, amount) ? joined(text, amount, cents[1]!, amount.end + cents[0].length) : undefined;
}

/**
 * `74, 95`, `74 95`, `1, 299.00` and `$74 95¢`. `hasSignBefore` says that the number is known to be a price: otherwise
 * only a mark ties it to what follows, or its place at the start of the text.
 */
export function withSpacedPart(amount: Match<number>, text: string, hasSignBefore: boolean): Match<number> | undefined {
  const { start, end } = amount;
  const cents = matchAt(SPACED_CENTS, text, end) ?? undefined;
  const group = cents ? undefined : matchAt(SPACED_GROUP, text, end);
  if (!(cents ?? group) || !isWhole(text, amount)) return undefined;
  if (group) {
    const numeral = readNumeral((text.slice(start, end) + group[0]).replaceAll(' ', ''));
    return numeral && { ...numeral, start, end: end + group[0].length };
  }
  const isTied = cents![1] !== ' ' || hasSignBefore || (start <= 2 && /^\W*$/.test(text.slice(0, start)));
  return isTied ? joined(text, amount, cents![2]!, end + cents![0].length) : undefined;
}

/** `12€50`, `28 € 90` and `12 руб. 50 коп.`, where the sign ends at `position`. */
export function withCentsAfter(amount: Match<number>, text: string, position: number): Match<number> | undefined {
  if (position === text.length || !isWhole(text, amount)) return undefined;
  const named = matchAt(NAMED_CENTS, text, position);
  if (named) return joined(text, amount, named[1]!, position + named[0].length);
  const chinese = matchAt(CHINESE_CENTS, text, position);
  if (chinese) {
    const digits = `${chinese[1] ?? chinese[4] ?? 0}${chinese[2] ?? chinese[3] ?? 0}`;
    return joined(text, amount, digits, position + chinese[0].length);
  }
  const cents = position > amount.end ? matchAt(CENTS_AFTER_SIGN, text, position) : null;
  if (!cents) return undefined;
  const end = position + cents[0].length;
  const isTight = position === amount.end + 1 && cents[1] === '' && text[end] !== text[amount.end];
  return isTight || !/\d/.test(cents[2]!) || endsPrice(text, end) ? joined(text, amount, cents[2]!, end) : undefined;
}
