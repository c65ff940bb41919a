import { plainCharacters } from './characters.js';
import { scanDates } from './dates/date.js';
import { scanDurations } from './dates/duration.js';
import { dateOrderOf, decimalMarkOf, type LocaleHints } from './locale.js';
import { coversText, valueUnder, type Convention, type Match, type TypedValue, type ValueType } from './match.js';
import { isLocalCurrency } from './numbers/currency.js';
import { scanMoney } from './numbers/money.js';
import { scanNumbers } from './numbers/number.js';

const SCANNERS: Record<ValueType, (text: string, hints: LocaleHints) => Match[]> = {
  number: scanNumbers,
  money: scanMoney,
  date: scanDates,
  duration: scanDurations,
};

const FEWEST_RATES = 3;

export function scan(type: ValueType, text: string, hints: LocaleHints): Match[] {
  return SCANNERS[type](plainCharacters(text), hints);
}

/** The match that is all of the text, if there is one and it is no range. */
export function scanWhole(type: ValueType, text: string, hints: LocaleHints): Match | undefined {
  const plain = plainCharacters(text);
  const matches = SCANNERS[type](plain, hints);
  return matches.length === 1 && !matches[0]!.isRange && coversText(matches[0]!, plain) ? matches[0] : undefined;
}

export function conventionOf(type: ValueType, tag: string | undefined): Convention | undefined {
  return tag ? (type === 'date' ? dateOrderOf(tag) : decimalMarkOf(tag)) : undefined;
}

export interface Settlement {
  /** What the given locale says, or else what the values prove. */
  readonly convention?: Convention;
  /** What the page's language says. */
  readonly usual?: Convention;
  /** What contradicts itself: the values, or the dates and the given locale. */
  readonly dispute?: 'values' | 'locale';
}

/** Prices of fuel and rates of exchange: a list that is all like `1.799`, in the page's own spelling and currency. */
function areRates(matches: readonly Match[], usual: Convention | undefined, hints: LocaleHints): boolean {
  const isRate = ({ readings }: Match): boolean => {
    const money = usual && readings?.[usual];
    return typeof money === 'object' && money.amount < 10 && isLocalCurrency(money.currency ?? '', hints);
  };
  return matches.length >= FEWEST_RATES && matches.every(isRate);
}

/** The given locale decides; else what the values prove; else each value's currency; else the page's language. */
export function settle(type: ValueType, matches: readonly Match[], hints: LocaleHints): Settlement {
  if (!matches.some((match) => match.readings)) return {};
  const proven = new Set<Convention>();
  for (const { proves } of matches) if (proves) proven.add(proves);
  const given = conventionOf(type, hints.locale);
  if (given) {
    const isContradicted = (given === 'dmy' && proven.has('mdy')) || (given === 'mdy' && proven.has('dmy'));
    return isContradicted ? { dispute: 'locale' } : { convention: given };
  }
  const usual = conventionOf(type, hints.language);
  if (proven.size === 0) return areRates(matches, usual, hints) ? { convention: usual } : { usual };
  // `24/04/03` seems to prove that the day comes first, but not where years usually do.
  if (usual === 'ymd' && !proven.has('mdy')) return { usual };
  return proven.size === 1 ? { convention: [...proven][0] } : { dispute: 'values' };
}

/** A match's value in its column. There is none where it has two readings and nothing decides. */
export function settledValue<T extends TypedValue>(match: Match<T>, settlement: Settlement): T | undefined {
  const { convention, usual, dispute } = settlement;
  const isOpen = dispute && !match.suggests && match.readings?.['.'] !== undefined;
  return isOpen ? undefined : valueUnder(match, convention ?? match.suggests ?? usual);
}

export interface FoundValue {
  readonly start: number;
  readonly end: number;
  readonly value: TypedValue;
}

/** Every value of a type in a text. One that cannot be settled, like `03/04/2024`, is given as it is written. */
export function findValues(type: ValueType, text: string, hints: LocaleHints = {}): FoundValue[] {
  const matches = scan(type, text, hints);
  const settled = settle(type, matches, hints);
  // Running text has versions and times among its numbers, so it proves less than a column does.
  const settlement = settled.dispute && type !== 'date' ? { usual: conventionOf(type, hints.language) } : settled;
  return matches.map((match) => ({
    start: match.start,
    end: match.end,
    value: settledValue(match, settlement) ?? text.slice(match.start, match.end),
  }));
}
