// A price holds at one shop. So its shop, address and stock are not settled on their own, but go with it.
import type { Column } from '../../records/record.js';
import type { LocaleHints } from '../../values/column.js';
import { fold } from '../../values/fold.js';
import { agree, meaningOf } from './agreement.js';
import { plainName, type Alignment } from './alignment.js';
import type { Row } from './rows.js';
import type { FusionOptions } from './source.js';
import type { Decision } from './trace.js';

/** Fields by their places. */
export interface Offer {
  readonly price: number;
  readonly terms: readonly number[];
  /** For each source, whether it has a column of prices. */
  readonly hasPrices: readonly boolean[];
}

const PRICE = /\b(?:prices?|cost|preis|prix|precio|prezzo|prijs)\b/;
const SELLER = /\b(?:shop|store|seller|vendor|merchant|retailer|supplier|dealer|handler|anbieter|magasin|tienda)\b/;
const TERM = /\b(?:url|link|href|(?:in)?stock|availability|available|currency|shipping|delivery|condition|discount)\b/;
const OF_THE_PRODUCT = /\b(?:image|img|photo|picture|thumbnail|logo|website|homepage|weight)\b/;

const wordsIn = (name: string): string => fold(name.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' '));

export const isPriceName = (name: string): boolean => PRICE.test(wordsIn(name));

/** The price, and the fields that go with it. One that is a key or has a strategy of its own does not. */
export function offerOf({ fields, feeds }: Alignment, options: FusionOptions): Offer | undefined {
  const { strategies = {}, key = [], match = [] } = options;
  const isAmong = (names: readonly string[], { name }: Column): boolean =>
    names.map(plainName).includes(plainName(name));
  const hasStrategy = (field: Column): boolean => isAmong(Object.keys(strategies), field);
  const prices = fields.filter(({ name, type }) => (isPriceName(name) || type === 'money') && !/currency$/i.test(name));
  const price =
    prices.find(hasStrategy) ??
    prices.find(({ name }) => /^price(?:\.amount)?$/i.test(name)) ??
    prices.find(({ name }) => isPriceName(name));
  if (!price) return undefined;

  const hasSeller = fields.some(({ name }) => SELLER.test(wordsIn(name)));
  const isTerm = ({ name, type }: Column): boolean => {
    const words = wordsIn(name);
    if (OF_THE_PRODUCT.test(words)) return false;
    if (PRICE.test(words) || SELLER.test(words) || TERM.test(words)) return true;
    return type === 'url' || (hasSeller && words === 'address');
  };
  const terms = fields.flatMap((field, at) =>
    field !== price && isTerm(field) && !hasStrategy(field) && !isAmong([...key, ...match.slice(0, 1)], field)
      ? at
      : [],
  );
  const at = fields.indexOf(price);
  return { price: at, terms, hasPrices: feeds.map((feed) => feed[at]!.length > 0) };
}

/** The row whose price won, and then those that only say more of the same offer, as a detail page does of a list's row. */
export function rowsOfOffer(
  offer: Offer,
  { winner, rivals }: Decision,
  rows: readonly Row[],
  hints: LocaleHints,
): Row[] {
  const chosen = rows.find(({ name }) => name === winner!.row)!;
  const agreeing = new Set(rivals.filter(({ agrees }) => agrees).map(({ row }) => row));
  const contradicts = (row: Row, term: number): boolean => {
    const [one = null, other = null] = [row, chosen].map(({ candidates }) => candidates[term]?.value);
    return one !== null && other !== null && !agree(meaningOf(one, hints), meaningOf(other, hints));
  };
  const isSameOffer = (row: Row): boolean => {
    const isSilent = !row.candidates[offer.price] && (row.source === chosen.source || !offer.hasPrices[row.source]);
    return (isSilent || agreeing.has(row.name)) && !offer.terms.some((term) => contradicts(row, term));
  };
  return [chosen, ...rows.filter((row) => row !== chosen && isSameOffer(row))];
}
