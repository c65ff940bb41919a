// Money in a field that is declared to hold some, where an amount needs no known currency.
import { followsCount, isEnglishPlural, wordSet } from '../counted.js';
import { fold } from '../fold.js';
import { languageOf, type LocaleHints } from '../locale.js';
import { isBracketed, negated } from './number.js';
import { scanPrices, type Price } from './money.js';

/** Words that make the number after them a name. */
const NAMING = wordSet(
  'sku ean isbn upc id no nr ref code item model size page call tel phone qty quantity stock year available',
);
const FREE = wordSet(
  'free gratis gratuit gratuito kostenlos бесплатно безкоштовно zdarma ücretsiz 無料 免费 免費 무료',
);
const WORD = /[\p{L}\p{M}]+/gu;
/** With more words around it, a number that has no cents is taken to be part of a sentence. */
const MOST_WORDS = 2;

function mayBeAmount(
  { start, end, numeral, sign }: Price,
  text: string,
  isSentence: boolean,
  hints: LocaleHints,
): boolean {
  const [before, after] = [text.slice(Math.max(0, start - 20), start), text.slice(end, end + 20)];
  if (
    /^ ?[%°"″]|^[/:]\d|^-[\d\p{L}]/u.test(after) ||
    /[/⁄¼-¾⅐-⅞]/.test(numeral) ||
    /(?:[#%]|\d[/:-]|\d\p{L}+)$/u.test(before)
  )
    return false;
  const hasCents = /[.,]\d\d$/.test(numeral);
  if (sign?.end === end) return true;
  const next = /^[ -]?(\p{L}+)/u.exec(after)?.[1] ?? '';
  if (followsCount(next) && !(hasCents && fold(next) === 'in')) return false;
  if (sign) return true;
  if (!hasCents && isEnglishPlural(next, languageOf(hints))) return false;
  // `v1.33` is a version, and `(12 reviews)` a count in any language.
  if (/(?<!\p{L})\p{Ll}$/u.test(before) || (!hasCents && /\($/.test(before) && next !== '')) return false;
  if (NAMING.has(fold(/(\p{L}+)[.:]? ?$/u.exec(before)?.[1] ?? ''))) return false;
  return hasCents || !isSentence;
}

/** Whether a number has no currency and no cents, so that a word beside it may be a currency or what it counts. */
export const mayBeCount = ({ sign, numeral }: Price): boolean => !sign && /^\d+$/.test(numeral);

/** The prices of a text: those with a strong sign, or else with a weak one, or else the numbers that count nothing. */
export function scanDeclaredPrices(text: string, hints: LocaleHints): Price[] {
  const prices = scanPrices(text, hints, true);
  if (prices.length === 0) return FREE.has(fold(text)) ? [{ start: 0, end: text.length, value: 0, numeral: '' }] : [];
  const strong = prices.filter(({ sign }) => sign && !sign.isWeak);
  if (strong.length > 0) return strong;
  const isSentence = (text.match(WORD)?.length ?? 0) > MOST_WORDS;
  const possible = prices.filter((price) => mayBeAmount(price, text, isSentence, hints));
  const signed = possible.filter(({ sign }) => sign);
  if (signed.length > 0) return signed;
  return possible.map((price) => (isBracketed(price, text) ? { ...price, ...negated(price) } : price));
}
