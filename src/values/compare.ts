import { scanWhole } from './find.js';

const PLAIN_NUMBER = /^-?\d{1,15}(?:\.\d+)?$/;
const INTEGER = /^-?\d+$/;
/** No number or date is spelled longer than this. */
const LONGEST_VALUE = 60;

const order = <T>(a: T, b: T): number => (a < b ? -1 : a > b ? 1 : 0);
const mayBeValue = (text: string): boolean => text.length <= LONGEST_VALUE && /\p{Nd}/u.test(text);

function numberOf(text: string): number | undefined {
  if (PLAIN_NUMBER.test(text)) return Number(text);
  const match = scanWhole('number', text, {});
  // `4K` and `12E3` are names as often as numbers.
  return typeof match?.value === 'number' && !(match.loose && /[a-z]/i.test(text)) ? match.value : undefined;
}

/** A time without a zone counts as UTC, so that the order is the same on every machine. */
function timeOf(text: string): number | undefined {
  const iso = scanWhole('date', text, {})?.value;
  return typeof iso === 'string' ? Date.parse(/T[\d:.]+$/.test(iso) ? `${iso}Z` : iso) : undefined;
}

function compareCodePoints(a: string, b: string): number {
  let index = 0;
  while (index < a.length && a.charCodeAt(index) === b.charCodeAt(index)) index++;
  return order(a.codePointAt(index) ?? -1, b.codePointAt(index) ?? -1);
}

/** Orders two texts as numbers if both are numbers, by time if both are dates, and otherwise by code point. */
export function compareTexts(a: string, b: string): number {
  if (a === b) return 0;
  if (PLAIN_NUMBER.test(a) && PLAIN_NUMBER.test(b)) return order(Number(a), Number(b));
  if (!mayBeValue(a) || !mayBeValue(b)) return compareCodePoints(a, b);
  if (INTEGER.test(a) && INTEGER.test(b)) return order(BigInt(a), BigInt(b));
  for (const read of [numberOf, timeOf]) {
    const left = read(a);
    const right = left === undefined ? undefined : read(b);
    if (right !== undefined) return order(left!, right);
  }
  return compareCodePoints(a, b);
}
