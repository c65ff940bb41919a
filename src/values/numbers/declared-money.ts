// Money in a field that is declared to hold some, where an amount needs no known currency.
import { fold } from '../fold.js';
import type { LocaleHints } from '../locale.js';
import { isBracketed, negated } from './number.js';
import { scanPrices, type Price } from './money.js';

const words = (list: string): ReadonlySet<string> => new Set(list.trim().split(/\s+/).map(fold));

/** Words that make the number before them a count or a measure. */
const COUNTED = words(`
  left remaining available in sold item items product products result results review reviews rating ratings star stars
  vote votes bid bids offer offers option options colour colours color colors size sizes pack packs piece pieces pc pcs
  unit units copies people persons users guests adults points pts off out x st nd rd th am pm
  second seconds sec min mins minute minutes h hr hrs hour hours day days night nights week weeks month months year years
  mg g kg kgs lb lbs oz ml cl l mm cm m km ft inch inches kb mb gb tb w kw v mah
  stück stk artikel bewertungen tage monate avis articles pièces jours mois unidades días meses pezzi giorni stuks szt шт дней`);
/** Words that make the number after them a name. */
const NAMING = words(
  'sku ean isbn upc id no nr ref code item model size page call tel phone qty quantity stock year available',
);
const FREE = words('free gratis gratuit gratuito kostenlos бесплатно безкоштовно zdarma ücretsiz 無料 免费 免費 무료');
const WORD = /[\p{L}\p{M}]+/gu;
/** With more words around it, a number that has no cents is taken to be part of a sentence. */
const MOST_WORDS = 2;

function mayBeAmount({ start, end, numeral, sign }: Price, text: string, isSentence: boolean): boolean {
  const [before, after] = [text.slice(Math.max(0, start - 20), start), text.slice(end, end + 20)];
  if (
    /^ ?[%°"″]|^[/:]\d|^-[\d\p{L}]/u.test(after) ||
    /[/⁄¼-¾⅐-⅞]/.test(numeral) ||
    /(?:[#%]|\d[/:-]|\d\p{L}+)$/u.test(before)
  )
    return false;
  const hasCents = /[.,]\d\d$/.test(numeral);
  if (sign?.end === end) return true;
  const next = fold(/^[ -]?(\p{L}+)/u.exec(after)?.[1] ?? '');
  if (COUNTED.has(next) && !(hasCents && next === 'in')) return false;
  if (sign) return true;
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
  const possible = prices.filter((price) => mayBeAmount(price, text, isSentence));
  const signed = possible.filter(({ sign }) => sign);
  if (signed.length > 0) return signed;
  return possible.map((price) => (isBracketed(price, text) ? { ...price, ...negated(price) } : price));
}
