// Numbers right beside a price, which it must neither swallow nor leave over if they are part of it.
import { isCountedThing, isEnglishPlural } from '../counted.js';
import { lazyByKey } from '../lazy.js';
import { decimalMarkOf, languageOf, tagOf, type LocaleHints } from '../locale.js';
import { matchAt, partial, type Match } from '../match.js';
import { endsPrice } from './cents.js';
import type { Sign } from './currency.js';
import { readNumeral } from './numeral.js';

const LAST_GROUP = /^(\d[\d ]*) \d{3}([.,]\d+)?/;
const WORD_AFTER = /\+?[ -]?(%|\p{L}+)/uy;
/** The `2` of `1tr2` and the `5` of `12€5`. With a word after it, it counts something. */
const JOINED_DIGITS = /\p{L}{0,5}\d+(?![\d.,]| ?[\p{L}\p{Sc}%])/uy;
const LAST_NUMBER = / \d+$/y;

/** A currency's code starts with its country. */
const homeLocaleOf = lazyByKey((code) => new Intl.Locale('und', { region: code.slice(0, 2) }).maximize().baseName);

/** Spaces group thousands where the comma is decimal, and in South Africa with either mark. */
function groupsWithSpaces({ code }: Sign, hints: LocaleHints): boolean {
  if (code === null || code === 'ZAR') return true;
  return decimalMarkOf(tagOf(hints) ?? '') === ',' || decimalMarkOf(homeLocaleOf(code)) === ',';
}

/** The amount after a sign, without the count that looks like its last group in `$49 500 sold`. */
export function withoutCount(amount: Match<number>, text: string, sign: Sign, hints: LocaleHints): Match<number> {
  const { start, end } = amount;
  const [, leading, decimals] = LAST_GROUP.exec(text.slice(start, end)) ?? [];
  const word = leading && !endsPrice(text, end) ? matchAt(WORD_AFTER, text, end)?.[1] : undefined;
  if (!leading || !word) return amount;
  const isCount = word === '%' || isCountedThing(word);
  const isUsual = groupsWithSpaces(sign, hints);
  if (isCount && !isUsual) return { ...readNumeral(leading), start, end: start + leading.length };
  const mayBeCount = isCount || (!decimals && (!isUsual || isEnglishPlural(word, languageOf(hints))));
  return mayBeCount ? { start, end, loose: true, unreadable: 'may be one amount, or a price and a count' } : amount;
}

/** Withholds a whole amount that may go on in the digits after it, or in which the number before it may end. */
export function unlessPartial<T extends Match<number> & { sign?: Sign; numeral: string }>(
  price: T,
  previous: T | undefined,
  text: string,
): T {
  const { start, end, sign, numeral } = price;
  const endsPrevious =
    previous?.power && !previous.sign && sign && sign.start > start && /^ ?$/.test(text.slice(previous.end, start));
  const goesOn =
    end < text.length &&
    ((/^\d+$/.test(numeral) && matchAt(JOINED_DIGITS, text, end) && !text.startsWith(sign?.text ?? ' ', end)) ||
      (price.power && matchAt(LAST_NUMBER, text, end)));
  return endsPrevious || goesOn ? ({ ...partial(price), sign, numeral } as T) : price;
}
