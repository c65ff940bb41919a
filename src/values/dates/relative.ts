import { escapeRegex } from '../../syntax/regex.js';
import { plainCharacters, SPACED_LETTER } from '../characters.js';
import { lazyByKey } from '../lazy.js';
import { languageOf, PLURAL_SAMPLES, type LocaleHints } from '../locale.js';
import type { Match } from '../match.js';
import { timeAt } from './time.js';

const SECONDS = { second: 1, minute: 60, hour: 3600, day: 86_400, week: 604_800 };
const MONTHS = { month: 1, year: 12 };
type Unit = keyof typeof SECONDS | keyof typeof MONTHS;
const UNITS = Object.keys({ ...SECONDS, ...MONTHS }) as Unit[];

const COUNT = '#';

interface Phrase {
  readonly unit: Unit;
  /** How many units lie ahead, to be multiplied by the phrase's count if it has one. */
  readonly step: number;
}

const ENGLISH_SHORT_UNITS: [string, Unit][] = [
  ['sec', 'second'],
  ['secs', 'second'],
  ['min', 'minute'],
  ['mins', 'minute'],
  ['hr', 'hour'],
  ['hrs', 'hour'],
];

const keyOf = (phrase: string): string =>
  phrase
    .toLowerCase()
    .replace(/\d+|^an?(?= )/, COUNT)
    .replaceAll(' ', '');

const phrasesOf = lazyByKey((language) => {
  const phrases = new Map<string, Phrase>();
  const sources = new Set<string>();
  const add = (written: string, unit: Unit, step: number): void => {
    const phrase = plainCharacters(written);
    // Some short forms are only a signed number and a letter.
    if (/^[-+−]/.test(phrase) || phrases.has(keyOf(phrase))) return;
    phrases.set(keyOf(phrase), { unit, step });
    const count = language === 'en' ? String.raw`(?:\d{1,4}|an?(?= ))` : String.raw`\d{1,4}`;
    sources.add(
      escapeRegex(phrase).replace(/ ?\d+ ?/, (digits) => (phrase.startsWith(digits) ? `${count} ?` : ` ?${count} ?`)),
    );
  };
  for (const style of ['long', 'short', 'narrow'] as const) {
    const format = new Intl.RelativeTimeFormat(`${language}-u-nu-latn`, { style });
    for (const unit of UNITS) {
      for (const count of PLURAL_SAMPLES)
        for (const step of [-1, 1]) add(format.format(step * count, unit), unit, step);
    }
  }
  const named = new Intl.RelativeTimeFormat(language, { numeric: 'auto' });
  for (const step of [-2, -1, 0, 1, 2]) add(named.format(step, 'day'), 'day', step);
  if (language === 'en') for (const [name, unit] of ENGLISH_SHORT_UNITS) add(`2 ${name} ago`, unit, -1);
  const alternatives = [...sources].sort((a, b) => b.length - a.length).join('|');
  return {
    phrases,
    pattern: new RegExp(`(?<!${SPACED_LETTER}|[\\d.,])(?:${alternatives})(?!${SPACED_LETTER})`, 'giu'),
  };
});

function shifted(now: Date, unit: Unit, count: number): Date {
  if (unit !== 'month' && unit !== 'year') return new Date(now.getTime() + count * SECONDS[unit] * 1000);
  const month = now.getUTCMonth() + count * MONTHS[unit];
  const lastDay = new Date(Date.UTC(now.getUTCFullYear(), month + 1, 0)).getUTCDate();
  return new Date(Date.UTC(now.getUTCFullYear(), month, Math.min(now.getUTCDate(), lastDay)));
}

function scanLanguage(text: string, language: string, hints: LocaleHints): Match<string>[] {
  const { phrases, pattern } = phrasesOf(language);
  // `matchAll` copies its pattern, which costs more than this long one takes to fail.
  if (text.search(pattern) < 0) return [];
  return [...text.matchAll(pattern)].flatMap((found): Match<string>[] => {
    const phrase = phrases.get(keyOf(found[0].replace(/(?<=^in )an?(?= )/i, '1')));
    if (!phrase) return [];
    const span = { start: found.index, end: found.index + found[0].length };
    if (!hints.now)
      return [{ ...span, loose: true, unreadable: 'counts from the time of fetching, which is not known' }];
    const iso = shifted(hints.now, phrase.unit, phrase.step * Number(/\d+/.exec(found[0])?.[0] ?? 1)).toISOString();
    if (['second', 'minute', 'hour'].includes(phrase.unit)) return [{ ...span, value: iso.replace(/\.\d+/, '') }];
    const time = timeAt(text, span.end, hints);
    return [{ ...span, end: time?.end ?? span.end, value: iso.split('T')[0] + (time?.iso ?? '') }];
  });
}

/** "3 days ago", "gestern" and "3時間前", in the page's language or in English. */
export function scanRelativeDates(text: string, hints: LocaleHints): Match<string>[] {
  const language = languageOf(hints) ?? 'en';
  const own = scanLanguage(text, language, hints);
  return own.length > 0 || language === 'en' ? own : scanLanguage(text, 'en', hints);
}
