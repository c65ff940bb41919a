import { languageOf, type DateOrder, type LocaleHints } from '../locale.js';
import { coversText, mapMatch, matchAt, type Match } from '../match.js';
import { isWeekday, monthNamed } from './calendar-names.js';
import { withOpeningDate } from './date-range.js';
import { isoDay } from './iso-day.js';
import { fromPersian, PERSIAN_YEARS, persianMonthNamed } from './persian.js';
import { scanRelativeDates } from './relative.js';
import { datePatterns } from './spellings.js';
import { timeAt } from './time.js';

type Parts = Partial<Record<string, string>>;
type Reading = Omit<Match<string>, 'start' | 'end'>;

/** Years from 1300 to 1499 may be those of another calendar. */
const ISO_DAY = /^(?!1[34])(\d{4})-(\d\d)-(\d\d)$/;
const MAY_HOLD_DATE = /\d{4}|\d ?[-/.]\d\d? ?[-/.]\d|\d[-/ ]\S{3,12}[-/ ]'?\d\d|年/;
/** The year before the first of each era. */
const ERAS: Record<string, number> = { 令和: 2018, 平成: 1988, 昭和: 1925, 民國: 1911, 民国: 1911 };
const BUDDHIST_ERA = { offset: 543, from: 2400, century: 2500 };
/** Two-digit years below this one are in the 2000s. */
const CENTURY_PIVOT = 50;
const WORD_BEFORE = /(?<![\p{L}\p{M}])([\p{L}\p{M}-]{2,14})\.?,? (?:the |den |le )?$/u;
const EAST_ASIAN_WEEKDAY =
  / ?(?:\([月火水木金土日월화수목금토일]\)|[月火水木金土日]曜日|(?:星期|周)[一二三四五六日天]|[월화수목금토일]요일)/y;
const TIME_BEFORE = /(?<![\d:])\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?(?: [A-Z]{3,4})?,? (?:on )?$/i;
const LOOK_BEHIND = 24;

const fullYear = (digits: string): number => Number(digits) + (Number(digits) < CENTURY_PIVOT ? 2000 : 1900);

function yearOf({ year, shortYear, era, eraYear, name }: Parts, language: string | undefined): number {
  if (era) return ERAS[era]! + (eraYear === '元' ? 1 : Number(eraYear));
  const isThai = language === 'th' || /[\u0e00-\u0e7f]/.test(name ?? '');
  if (shortYear) return isThai ? BUDDHIST_ERA.century + Number(shortYear) - BUDDHIST_ERA.offset : fullYear(shortYear);
  return Number(year) - (isThai && Number(year) >= BUDDHIST_ERA.from ? BUDDHIST_ERA.offset : 0);
}

/** `03/04/2024`, where the column has to tell the day from the month. */
function readOpenOrder(parts: Parts, year: number, written: string): Reading | undefined {
  const [first, second] = [Number(parts.first), Number(parts.second)];
  const dmy = isoDay(year, second, first);
  const mdy = isoDay(year, first, second);
  // Countries that put the year first put the day first when it comes last.
  const ymd = parts.shortYear
    ? parts.first!.length === 2
      ? isoDay(fullYear(parts.first!), second, Number(parts.shortYear))
      : undefined
    : dmy;
  if (!dmy && !mdy) return undefined;
  const readings = Object.fromEntries(Object.entries({ dmy, mdy, ymd }).filter(([, reading]) => reading));
  const proves: DateOrder | undefined = dmy && mdy ? undefined : dmy ? 'dmy' : 'mdy';
  // `1.2.10` is as likely a version, and `6-3-12` a score.
  const loose = parts.shortYear !== undefined && !written.includes('/') && written.length < 'dd.mm.yy'.length;
  return { value: proves || dmy === mdy ? (dmy ?? mdy) : undefined, readings, proves, loose };
}

function readParts(parts: Parts, written: string, language: string | undefined): Reading | undefined {
  const year = yearOf(parts, language);
  if (language === 'th' && parts.first && Number(parts.shortYear) < CENTURY_PIVOT) {
    return { loose: true, unreadable: 'has a year that may be Buddhist or Gregorian' };
  }
  if (year >= PERSIAN_YEARS.from && year < PERSIAN_YEARS.to) {
    const persianMonth = parts.name
      ? persianMonthNamed(parts.name)
      : language === 'fa'
        ? Number(parts.month ?? parts.second)
        : undefined;
    if (persianMonth) {
      const value = fromPersian(year, persianMonth, Number(parts.day ?? parts.first));
      return value ? { value } : undefined;
    }
    if (language === 'ar' && !parts.name) return { loose: true, unreadable: 'is a date of the Islamic calendar' };
  }
  if (parts.first) return readOpenOrder(parts, year, written);
  const month = parts.name ? monthNamed(parts.name, language, parts.day !== undefined) : Number(parts.month);
  const day = month === undefined ? undefined : isoDay(year, month, Number(parts.day ?? 1));
  if (!day) return undefined;
  return { value: parts.day ? day : day.slice(0, 'yyyy-mm'.length) };
}

/** Extends a day over its weekday and its time. */
function withWeekdayAndTime(
  day: Match<string>,
  text: string,
  hints: LocaleHints,
  clock: string | undefined,
): Match<string> {
  let { start, end } = day;
  const before = (pattern: RegExp): RegExpExecArray | null =>
    start > 0 ? pattern.exec(text.slice(Math.max(0, start - LOOK_BEHIND), start)) : null;
  const word = before(WORD_BEFORE);
  if (word && isWeekday(word[1]!, languageOf(hints))) start -= word[0].length;
  end += matchAt(EAST_ASIAN_WEEKDAY, text, end)?.[0].length ?? 0;

  let time = timeAt(text, end, hints);
  if (time) end = time.end;
  else if (clock) time = timeAt(clock, 0, hints);
  else {
    const leading = before(TIME_BEFORE)?.[0];
    time = leading ? timeAt(leading, 0, hints) : undefined;
    if (time) start -= leading!.length;
  }
  return { ...mapMatch(day, (value) => value + (time?.iso ?? '')), start, end };
}

function scanWrittenDates(text: string, hints: LocaleHints): Match<string>[] {
  const language = languageOf(hints);
  const matches: Match<string>[] = [];
  const taken = new Uint8Array(text.length);
  for (const pattern of datePatterns()) {
    pattern.lastIndex = 0;
    for (let found; (found = pattern.exec(text));) {
      const parts: Parts = found.groups!;
      const span = { start: found.index, end: found.index + found[0].length };
      // In `Part 12 - 5 April 2024` the first number is no day of that month.
      if (Number(parts.lastDay) < Number(parts.day) && /^\d/.test(found[0])) {
        pattern.lastIndex = span.start + 1;
        continue;
      }
      const reading = taken.subarray(span.start, span.end).includes(1)
        ? undefined
        : readParts(parts, found[0], language);
      if (!reading) {
        // "31 February 2024" must not be read again as February 2024.
        if (parts.name && parts.day && monthNamed(parts.name, language, true)) taken.fill(1, span.start, span.end);
        pattern.lastIndex = span.start + 1;
        continue;
      }
      const hasDay = parts.day ?? parts.first;
      const match = hasDay
        ? withWeekdayAndTime({ ...span, ...reading }, text, hints, parts.clock)
        : { ...span, ...reading };
      if (!parts.lastDay && coversText(match, text)) return [match];
      taken.fill(1, match.start, match.end);
      matches.push(match);
      const last = parts.lastDay ? readParts({ ...parts, day: parts.lastDay }, found[0], language) : undefined;
      if (last) matches.push({ ...span, ...last });
    }
  }
  return matches
    .sort((a, b) => a.start - b.start)
    .flatMap((match, index) => withOpeningDate(match, text, matches[index - 1]?.end ?? 0, hints));
}

/** A year, a month or a compact day, which are dates only because their field is declared as one. */
function scanBareDate(text: string): Match<string>[] {
  const [, year, month, compactMonth, day] = /^([12]\d{3})(?:-(\d\d)|(\d\d)(\d\d))?$/.exec(text) ?? [];
  const first = year && isoDay(Number(year), Number(month ?? compactMonth ?? 1), Number(day ?? 1));
  return first ? [{ start: 0, end: text.length, value: day ? first : text, loose: true }] : [];
}

export function scanDates(text: string, hints: LocaleHints): Match<string>[] {
  const iso = ISO_DAY.exec(text);
  if (iso)
    return isoDay(Number(iso[1]), Number(iso[2]), Number(iso[3])) ? [{ start: 0, end: text.length, value: text }] : [];
  const bare = scanBareDate(text);
  if (bare.length > 0) return bare;
  const written = MAY_HOLD_DATE.test(text) ? scanWrittenDates(text, hints) : [];
  return written.length > 0 ? written : scanRelativeDates(text, hints);
}
