import { quote, type Problem } from '../syntax/problem.js';
import { conventionOf, scanWhole, settle, settledValue, type Settlement } from './find.js';
import { isLocale, type LocaleHints } from './locale.js';
import type { Convention, Match, ValueType } from './match.js';

export interface InferredColumn {
  readonly type: ValueType | 'url' | 'text';
  /** A locale under which the column reads as it did here, for a wrapper to keep. */
  readonly locale?: string;
  /** Why the column stays text, although it looks like a type. */
  readonly problem?: Problem;
}

const TYPES: ValueType[] = ['number', 'money', 'date', 'duration'];
const TYPICAL_LOCALES: Record<Convention, string> = { '.': 'en', ',': 'de', dmy: 'en-GB', mdy: 'en-US', ymd: 'ja' };
const BLANK = /^\s*(?:[-–—−]{1,3}|n\/a|n\.a\.)?\s*$/i;
const ADDRESS = /^https?:\/\/\S+$/i;
const TELEPHONE = /^\+\d[\d ]{8,}$/;
const IP_ADDRESS = /^(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)(?:\.|$)){4}$/;
/** No value is spelled longer than this, so longer cells need no scan. */
const LONGEST_VALUE = 80;

/** Whether a cell is empty, or holds a dash or "n/a" to say so. */
export function isBlank(text: string): boolean {
  return text.length <= LONGEST_VALUE && BLANK.test(text);
}

function fitOf(type: ValueType, text: string, hints: LocaleHints): Match | undefined {
  if (text.length > LONGEST_VALUE || (type === 'number' && (TELEPHONE.test(text) || IP_ADDRESS.test(text))))
    return undefined;
  const isNumeric = type === 'number' || type === 'money';
  const unbracketed = isNumeric && text[0] === '(' ? text.replace(/^\((.*)\)$/, '$1') : text;
  const match =
    scanWhole(type, unbracketed, hints) ??
    (type === 'money' && !text.endsWith('%') ? scanWhole('number', unbracketed, hints) : undefined);
  return match?.loose ? undefined : match;
}

function fitsOf(type: ValueType, texts: readonly string[], hints: LocaleHints): Match[] | undefined {
  const matches: Match[] = [];
  for (const text of texts) {
    const match = fitOf(type, text, hints);
    if (!match) return undefined;
    matches.push(match);
  }
  if (type === 'money') return matches.some(({ value }) => typeof value === 'object') ? matches : undefined;
  if (type !== 'number') return matches;
  // Typing would hide which cells are percentages, or turn "(1994)" into a loss.
  const shares = texts.filter((text) => text.includes('%')).length;
  const mixesShares = shares > 0 && texts.some((text) => text !== '0' && !text.includes('%'));
  return mixesShares || texts.every((text) => /^\([^.]*\)$/.test(text)) ? undefined : matches;
}

function localeFor(
  type: ValueType,
  matches: readonly Match[],
  convention: Convention | undefined,
  hints: LocaleHints,
): string | undefined {
  if (hints.locale) return hints.locale;
  const proven = new Set(matches.map(({ proves }) => proves).filter(Boolean));
  const needed = convention ?? (proven.size === 1 ? [...proven][0] : undefined);
  if (needed) return conventionOf(type, hints.language) === needed ? hints.language : TYPICAL_LOCALES[needed];
  return type === 'money' && hints.language && isLocale(hints.language) ? hints.language : undefined;
}

/** Why a text that has two readings got neither, and what became of it. */
export function ambiguity(type: ValueType, text: string, { dispute }: Settlement, result: string): Problem {
  if (type !== 'date') {
    return {
      code: 'ambiguous-number',
      cause: `${quote(text)} stands among numbers with both decimal marks, so ${result}`,
      remedy: 'Name the locale with --locale, such as en or de',
    };
  }
  if (dispute === 'locale') {
    return {
      code: 'date-against-locale',
      cause: `${quote(text)} stands among dates that do not have the locale's order of day and month, so ${result}`,
      remedy: 'Name the locale that the dates are written in, such as en-GB or en-US',
    };
  }
  return {
    code: 'ambiguous-date',
    cause: `nothing tells the day from the month in ${quote(text)}, so ${result}`,
    remedy: 'Name the locale with --locale, such as en-GB or en-US',
  };
}

/** The type that every cell of a column spells in full. Blank cells do not count. */
export function inferColumn(texts: readonly string[], hints: LocaleHints = {}): InferredColumn {
  const filled = texts.filter((text) => !isBlank(text)).map((text) => text.trim());
  if (filled.length === 0) return { type: 'text' };
  if (filled.every((text) => ADDRESS.test(text))) return { type: 'url' };
  for (const type of TYPES) {
    const matches = fitsOf(type, filled, hints);
    if (!matches) continue;
    const settlement = settle(type, matches, hints);
    const open = matches.findIndex((match) => settledValue(match, settlement) === undefined);
    if (open < 0) {
      const convention =
        settlement.convention ?? matches.find(({ suggests }) => suggests)?.suggests ?? settlement.usual;
      const locale = localeFor(type, matches, convention, hints);
      return locale ? { type, locale } : { type };
    }
    const problem = ambiguity(type, filled[open]!, settlement, 'its column stays text');
    return { type: 'text', problem };
  }
  return { type: 'text' };
}
