import { plainCharacters } from './characters.js';
import { scanDates } from './dates/date.js';
import { scanDurations } from './dates/duration.js';
import { dateOrderOf, decimalMarkOf, type LocaleHints } from './locale.js';
import { coversText, valueUnder, type Convention, type Match, type TypedValue, type ValueType } from './match.js';
import { scanMoney } from './numbers/money.js';
import { scanNumbers } from './numbers/number.js';

const SCANNERS: Record<ValueType, (text: string, hints: LocaleHints) => Match[]> = {
  number: scanNumbers,
  money: scanMoney,
  date: scanDates,
  duration: scanDurations,
};

export function scan(type: ValueType, text: string, hints: LocaleHints): Match[] {
  return SCANNERS[type](plainCharacters(text), hints);
}

/** The match that is all of the text, if there is one. */
export function scanWhole(type: ValueType, text: string, hints: LocaleHints): Match | undefined {
  const matches = scan(type, text, hints);
  return matches.length === 1 && coversText(matches[0]!, text) ? matches[0] : undefined;
}

export function conventionOf(type: ValueType, tag: string | undefined): Convention | undefined {
  return tag ? (type === 'date' ? dateOrderOf(tag) : decimalMarkOf(tag)) : undefined;
}

export interface Settlement {
  readonly convention?: Convention;
  /** The values prove opposite conventions, and no locale was given to decide. */
  readonly isDisputed: boolean;
}

/** The given locale decides; else what the values prove; else the page's language. */
export function settle(type: ValueType, matches: readonly Match[], hints: LocaleHints): Settlement {
  if (!matches.some((match) => match.readings)) return { isDisputed: false };
  const given = conventionOf(type, hints.locale);
  if (given) return { convention: given, isDisputed: false };
  const usual = conventionOf(type, hints.language);
  const proven = new Set<Convention>();
  for (const { proves } of matches) if (proves) proven.add(proves);
  // `24/04/03` seems to prove that the day comes first, but not where years usually do.
  if (proven.size === 0 || (usual === 'ymd' && !proven.has('mdy'))) return { convention: usual, isDisputed: false };
  return proven.size === 1
    ? { convention: [...proven][0], isDisputed: false }
    : { convention: type === 'date' ? undefined : usual, isDisputed: true };
}

export interface FoundValue {
  readonly start: number;
  readonly end: number;
  readonly value: TypedValue;
}

/** Every value of a type in a text. One that cannot be settled, like `03/04/2024`, is given as it is written. */
export function findValues(type: ValueType, text: string, hints: LocaleHints = {}): FoundValue[] {
  const matches = scan(type, text, hints);
  const { convention } = settle(type, matches, hints);
  return matches.map((match) => ({
    start: match.start,
    end: match.end,
    value: valueUnder(match, convention) ?? text.slice(match.start, match.end),
  }));
}
