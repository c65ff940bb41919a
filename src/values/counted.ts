// Words that make the number before them a count or a measure, and so no part of a price or a length of time.
import { fold } from './fold.js';

export const wordSet = (list: string): ReadonlySet<string> => new Set(list.trim().split(/\s+/).map(fold));

const THINGS = wordSet(`
  left remaining sold bought item items product products result results review reviews rating ratings star stars
  vote votes bid bids offer offers option options colour colours color colors size sizes pack packs piece pieces pc pcs
  unit units count ct copies people persons users guests adults points pts views likes servings portions ingredients
  home homes bed beds bedroom bedrooms bath baths room rooms listings
  mg g kg kgs lb lbs oz ml cl l mm cm m km ft sq sqft inch inches kb mb gb tb w kw v mah cal kcal calories
  stück stk artikel bewertungen personen portionen avis articles pièces personnes pers unidades personas pezzi persone
  stuks szt шт`);
/** These may as well follow a price, as in `R 12 750 pm` and `$1 500 off`. */
const OTHERS = wordSet(`
  available in off out x st nd rd th am pm
  second seconds sec min mins minute minutes h hr hrs hour hours day days night nights week weeks month months year years
  tage monate jours mois días meses giorni дней`);
const PLURAL = /^[a-z]{2,}[^\Wisu]s$/;

/** Whether a word names what is counted or measured. */
export const isCountedThing = (word: string): boolean => THINGS.has(fold(word));

/** Whether a number before this word is no price, unless it has a currency. */
export const followsCount = (word: string): boolean => isCountedThing(word) || OTHERS.has(fold(word));

/** Whether a word looks like the plural of a common English noun. */
export const isEnglishPlural = (word: string, language: string | undefined): boolean =>
  (language ?? 'en') === 'en' && PLURAL.test(word);
