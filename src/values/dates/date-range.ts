// Ranges whose first date leaves out what it shares with the last: `28 March - 2 April 2024`, `3.-5.4.2024`.
import { languageOf, type DateOrder, type LocaleHints } from '../locale.js';
import { partial, type Match } from '../match.js';
import { areJoined, areListed, mayOpenRange } from '../ranges.js';
import { monthNamed } from './calendar-names.js';
import { isoDay } from './iso-day.js';
import { openingPatterns } from './spellings.js';
import { timeAt } from './time.js';

type Parts = Partial<Record<string, string>>;

const ORDERS: readonly DateOrder[] = ['dmy', 'mdy', 'ymd'];
const LOOK_BEHIND = 56;

/** The date that `parts` spell before `last`. A later month is one of the year before. */
function dateBefore(last: string, parts: Parts, namedMonth: number | undefined, order: DateOrder): string | undefined {
  const [year, lastMonth] = last.split('-', 2).map(Number) as [number, number];
  const [day, written] = order === 'mdy' ? [parts.second, parts.first] : [parts.first, parts.second];
  const month = namedMonth ?? Number(written ?? lastMonth);
  const date = isoDay(month > lastMonth ? year - 1 : year, month, Number(parts.day ?? day ?? 1));
  return date?.slice(0, last.length).localeCompare(last) === 1 ? undefined : date?.slice(0, last.length);
}

/** The first date in each order of day and month that fits both ends. */
function readOpening(
  parts: Parts,
  month: number | undefined,
  time: string,
  last: Match<string>,
): Omit<Match<string>, 'start' | 'end'> | undefined {
  const readings: Partial<Record<DateOrder, string>> = {};
  for (const order of ORDERS) {
    // A day stands alone only where days come first.
    if (last.readings && order === 'mdy' && !parts.first && !month) continue;
    const end = last.readings ? last.readings[order] : last.value;
    const date = end && dateBefore(end, parts, month, order);
    if (date) readings[order] = date + time;
  }
  const { dmy, mdy } = readings;
  if (!dmy && !mdy) return undefined;
  if (!last.readings) return { value: dmy };
  const proves = dmy && mdy ? undefined : dmy ? 'dmy' : 'mdy';
  return { value: proves || dmy === mdy ? (dmy ?? mdy) : undefined, readings, proves };
}

/** A date, or the range that it ends, or both dates of `3 and 5 April 2024`. No text before `from` is free. */
export function withOpeningDate(last: Match<string>, text: string, from: number, hints: LocaleHints): Match<string>[] {
  if (last.start <= from || last.unreadable) return [last];
  const isMonth = last.value?.length === 'yyyy-mm'.length;
  const before = text.slice(0, last.start);
  for (const pattern of openingPatterns()) {
    pattern.lastIndex = Math.max(from, last.start - LOOK_BEHIND);
    for (let found; (found = pattern.exec(before));) {
      const parts: Parts = found.groups!;
      const hasDay = Boolean(parts.day ?? parts.first);
      if (hasDay === isMonth || (parts.first && !last.readings)) continue;
      const time = hasDay ? timeAt(before, pattern.lastIndex, hints) : undefined;
      const span = { start: found.index, end: time?.end ?? pattern.lastIndex };
      const isRange = areJoined(text, span, last);
      if (!isRange && !areListed(text, span, last)) continue;
      const month = parts.name ? monthNamed(parts.name, languageOf(hints), hasDay) : undefined;
      if (parts.name && !month) continue;
      // `Part 3 - 5 April 2024` and `Theresa May - June 2016` are no ranges.
      const isDateLike = (month && hasDay) || /\d\.$|^\d\d.\d\d$/.test(found[0]);
      if (!isDateLike && !mayOpenRange(text, span, last)) continue;
      const first = readOpening(parts, month, time?.iso ?? '', last);
      if (!first) return isDateLike ? [partial({ start: span.start, end: last.end })] : [last];
      return isRange ? [{ ...first, start: span.start, end: last.end, isRange }] : [{ ...first, ...span }, last];
    }
  }
  return [last];
}
