// Ranges, such as `26-50` and `from 26 to 50`, which are read as their lower end.
import { anyOf } from './characters.js';
import { mapMatch, type Match } from './match.js';
import { shiftDecimal } from './numbers/numeral.js';

const DASH = /^ *(?:--?|[~〜—―−…]|\.{2,3}) *$/;
const TO = new RegExp(
  `^ *(?:${anyOf(`
    to up_to through thru till until to_the bis bis_zum? à jusqu'à jusqu'au au a al até hasta hasta_el fino_al? tot tot_en_met t/m
    til do až la până_la iki
    līdz kuni ile ila -t[óő]l до по έως μέχρι sampai hingga s/d đến tới ถึง إلى الى تا עד से 至 到 から 에서 부터`)}) *$`,
  'iu',
);
const AND = new RegExp(`^ *(?:${anyOf('and und et y e en och og i a és și ve dan и і και و')}) *$`, 'iu');
const OR = new RegExp(`^ *(?:${anyOf('or oder ou o of eller lub nebo или')}) *$`, 'iu');
const BETWEEN = anyOf(`
  between zwischen entre tra fra tussen mellan mellem mellom między mezi medzi între antara между між μεταξύ بين`);
const OPENS_PAIR = new RegExp(`(?<!\\p{L})(?:${BETWEEN}) [^\\p{L}\\d]{0,4}$`, 'iu');
/** What may stand before a price. Any other word may own the number after it, as in `Size 38 - 50 €`. */
const OPENS_PRICE = new RegExp(
  `(?:^|[^\\p{L}\\d ]|(?<!\\p{L})(?:${BETWEEN}|${anyOf(`
    from von ab de du dès desde da dai van vanaf från od nuo no от від από dari mulai từ من از about around approx ca
    circa environ около only just now costs? prices? preise? prix precios? preços? prezz[oi] prijs pris cena цена ціна`)})) *$`,
  'iu',
);
const LOOK_BEHIND = 16;

interface Span {
  readonly start: number;
  readonly end: number;
}

const textBefore = (text: string, { start }: Span): string => text.slice(Math.max(0, start - LOOK_BEHIND), start);

/** Whether what stands between two values makes them the ends of a range. */
export function areJoined(text: string, first: Span, second: Span): boolean {
  if (second.start < first.end || second.start - first.end > LOOK_BEHIND) return false;
  const gap = text.slice(first.end, second.start);
  return DASH.test(gap) || TO.test(gap) || (AND.test(gap) && OPENS_PAIR.test(textBefore(text, first)));
}

/** `2 or 3 hours` is a range too, unlike two prices to choose from. */
export function areAlternatives(text: string, first: Span, second: Span): boolean {
  return OR.test(text.slice(first.end, second.start));
}

/** `3 and 5 April`, `3 & 5 April` and `3 or 5 April`. */
export function areListed(text: string, first: Span, second: Span): boolean {
  const gap = text.slice(first.end, second.start);
  return AND.test(gap) || OR.test(gap) || /^ *[&+] *$/.test(gap);
}

/** Whether a bare number may start a range, and does not belong to the word before it. */
export function mayOpenRange(text: string, first: Span, second: Span): boolean {
  const isSetApart = /^ +[-—] +$/.test(text.slice(first.end, second.start));
  return (
    !isSetApart || /[.,]\d\d/.test(text.slice(first.start, first.end)) || OPENS_PRICE.test(textBefore(text, first))
  );
}

const readingsOf = ({ value, readings }: Match<number>): number[] =>
  readings ? Object.values(readings) : value === undefined ? [] : [value];

/** The range from one number to a higher one, as its lower end. That shares the magnitude in `1-2 million`. */
export function rangeOf(lower: Match<number>, upper: Match<number>): Match<number> | undefined {
  const [least, most] = [Math.min(...readingsOf(lower)), Math.max(...readingsOf(upper))];
  if (least === Infinity) return undefined;
  const power = upper.power && !lower.power && shiftDecimal(least, upper.power) <= most ? upper.power : 0;
  if (!power && least > most) return undefined;
  const scaled = power ? { ...mapMatch(lower, (value) => shiftDecimal(value, power)), power } : lower;
  return { ...scaled, end: upper.end, isRange: true };
}
