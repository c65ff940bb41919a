import { isCountedThing } from '../counted.js';
import { fold } from '../fold.js';
import { lazy, lazyByKey } from '../lazy.js';
import { decimalMarkOf, languageOf, MAJOR_LANGUAGES, PLURAL_SAMPLES, type LocaleHints } from '../locale.js';
import { matchAt, partial, valueUnder, type Match } from '../match.js';
import { scanAmounts } from '../numbers/number.js';
import { areAlternatives, areJoined } from '../ranges.js';
import { PARTS_AFTER, scanCountWords, WORDS_FOR_DURATIONS } from './count-words.js';

const UNITS = ['year', 'month', 'week', 'day', 'hour', 'minute', 'second'] as const;
const SECONDS = [31_556_952, 2_629_746, 604_800, 86_400, 3600, 60, 1];
type Unit = (typeof UNITS)[number];
type Counts = Partial<Record<Unit, number>>;

/** English, East Asian and customary names. Those of other languages come from `Intl`. */
const COMMON_NAMES: Record<Unit, string> = {
  year: 'y yr yrs year years 年間 年 년',
  month: 'mo mos month months ヶ月 か月 カ月 个月 個月 개월',
  week: 'w wk wks week weeks 週間 周 週 주',
  day: 'd day days 日間 日 天 일',
  hour: 'h hr hrs hour hours std ч uur godz hod 時間 小时 小時 个小时 시간',
  minute: "m mn min mins minute minutes мин ' ′ 分間 分钟 分鐘 分 분",
  second: 's sec secs second seconds " ″ 秒間 秒钟 秒 초',
};
const commonUnits = lazy(
  () => new Map(UNITS.flatMap((unit) => COMMON_NAMES[unit].split(' ').map((name) => [name, unit]))),
);

const WIDTHS = ['narrow', 'short', 'long'] as const;

const unitsOf = lazyByKey((language) => {
  const names = new Map<string, Unit>();
  for (const unit of UNITS) {
    // The narrow names of other units are letters that several of them share.
    for (const unitDisplay of unit === 'hour' ? WIDTHS : WIDTHS.slice(1)) {
      const format = new Intl.NumberFormat(language, { style: 'unit', unit, unitDisplay });
      for (const count of PLURAL_SAMPLES)
        names.set(fold(format.formatToParts(count).find(({ type }) => type === 'unit')?.value ?? ''), unit);
    }
  }
  return names;
});

const ISO =
  /(?<![A-Za-z\d])P(?=T?\d)(?:([\d.]+)Y)?(?:([\d.]+)M)?(?:([\d.]+)W)?(?:([\d.]+)D)?(?:T(?:([\d.]+)H)?(?:([\d.]+)M)?(?:([\d.]+)S)?)?(?![A-Za-z\d])/g;
const CLOCK = /(?<![\d:])(\d{1,3}):([0-5]\d)(?::([0-5]\d))?(\.\d+)?(?![\d:]| ?[ap]\.?m\b)/gi;
const UNIT_NAME =
  / ?-?(?:([年週周日天分秒]間|[ヶかカ个個]月|時間|个?小[时時]|[分秒][钟鐘]|개월|시간|[年년週周주日天일分분秒초'′"″])|([\p{L}\p{M}]+)\.?)(半| ?반(?![가-힣]))?/uy;
const JOINER = /^,? ?(?:(?:and|und|et|y|e|en|и|i|och|og|και|ve|&) )?$/;
/** The minutes of `1h30` and `1 hour 30`. */
const BARE_MINUTES = / ?[0-5]\d(?![\d%]|[.,]\d| ?\p{L})|(?<=h) ?[0-5]\d(?![\d.,])/uy;
const WORD_BEFORE = /([\p{L}\p{M}]{3,})[.,]? (?:\p{L}{1,3} )?$/u;
/** A small number with a word that is no known unit, before and after a length of time. */
const COUNT_BEFORE = /(?<![\d\p{L}]|\d[.,:/])\d\d? ?([\p{L}\p{M}]+)\.? ?(?:(?:and|und|et|y|e|en|и|i) )?$/u;
const COUNT_AFTER = / ?([0-5]?\d)(?![\d%/:]|[.,]\d) ?([\p{L}\p{M}]*)/uy;

const LARGEST_COUNT = 1e12;

const isCount = (count: number | undefined): count is number => count !== undefined && count <= LARGEST_COUNT;

function unitAt(
  text: string,
  position: number,
  language: string | undefined,
): { unit: Unit; end: number; isLetter: boolean; part: number } | undefined {
  const found = matchAt(UNIT_NAME, text, position);
  if (!found) return undefined;
  const name = found[1] ?? fold(found[2]!);
  const languages = language ? [language] : name.length > 2 ? MAJOR_LANGUAGES : [];
  const unit =
    commonUnits().get(name) ??
    languages
      .filter((each) => each !== 'en')
      .map((each) => unitsOf(each).get(name))
      .find(Boolean);
  return (
    unit && {
      unit,
      end: position + found[0].length,
      isLetter: name.length === 1 && !/[h分분秒초天]/.test(name),
      part: found[3] ? 0.5 : 0,
    }
  );
}

/** Minutes and seconds carry over, so equal lengths of time are equal texts. Days and months vary in length and stay. */
function isoDuration({ year = 0, month = 0, week = 0, day = 0, hour = 0, minute = 0, second = 0 }: Counts): string {
  const part = (count: number, letter: string): string => (count ? `${Number(count.toFixed(3))}${letter}` : '');
  const seconds = Number((hour * 3600 + minute * 60 + second).toFixed(3));
  const time =
    part(Math.floor(seconds / 3600), 'H') + part(Math.floor((seconds % 3600) / 60), 'M') + part(seconds % 60, 'S');
  if (week && !year && !month && !day && !time) return `P${part(week, 'W')}`;
  const date = part(year, 'Y') + part(month, 'M') + part(week * 7 + day, 'D');
  return date || time ? `P${date}${time && `T${time}`}` : 'PT0S';
}

function scanIso(text: string): Match<string>[] {
  return [...text.matchAll(ISO)].flatMap((found) => {
    const counts = UNITS.map((unit, index) => [unit, Number(found[index + 1] ?? 0)] as const);
    if (!counts.every(([, count]) => isCount(count))) return [];
    return [{ start: found.index, end: found.index + found[0].length, value: isoDuration(Object.fromEntries(counts)) }];
  });
}

/** Units in falling order, such as `1 h 30 min`. */
interface Run {
  start: number;
  end: number;
  counts: Counts;
  first: Unit;
  last: Unit;
  loose: boolean;
  isRange?: boolean;
}

const isSmaller = (unit: Unit, than: Unit): boolean => UNITS.indexOf(unit) > UNITS.indexOf(than);

/** `3:45` is minutes and seconds unless hours are named. It may as well be a time of day, so it proves no type. */
function scanClocks(text: string, language: string | undefined): Run[] {
  return [...text.matchAll(CLOCK)].map((found) => {
    const end = found.index + found[0].length;
    const named = unitAt(text, end, language);
    const [first, second, third] = found.slice(1, 4).map((digits) => Number(digits ?? 0));
    const fraction = Number(found[4] ?? 0);
    const hasHours = found[3] !== undefined || named?.unit === 'hour';
    const counts = hasHours
      ? { hour: first, minute: second, second: third! + fraction }
      : { minute: first, second: second! + fraction };
    return {
      start: found.index,
      end: named?.end ?? end,
      counts,
      first: hasHours ? 'hour' : 'minute',
      last: 'second',
      loose: true,
    };
  });
}

/** The unit at a position, with what may follow it: its own short form for screen readers, or "and a half". */
function wholeUnitAt(text: string, position: number, language: string | undefined): ReturnType<typeof unitAt> {
  const named = unitAt(text, position, language);
  if (!named) return undefined;
  const again = text[named.end] === ' ' ? unitAt(text, named.end, language) : undefined;
  const end = again?.unit === named.unit ? again.end : named.end;
  for (const [part, pattern] of PARTS_AFTER) {
    const found = matchAt(pattern, text, end);
    if (found) return { ...named, end: end + found[0].length, part };
  }
  return { ...named, end };
}

/** Each count with its unit. The first number of `20-25 min` has the second one's unit. */
function scanCounts(text: string, hints: LocaleHints): Run[] {
  const language = languageOf(hints);
  const decimalMark = decimalMarkOf(hints.locale ?? hints.language ?? '') ?? '.';
  const runs: Run[] = [];
  let bare: (Match<number> & { value: number }) | undefined;
  for (const amount of scanCountWords(text, scanAmounts(text, hints, 'duration'))) {
    const previous = runs.at(-1);
    if (previous && amount.start < previous.end) continue;
    const count = valueUnder(amount, decimalMark);
    if (!isCount(count)) continue;
    const named = wholeUnitAt(text, amount.end, language);
    const { start } = amount;
    if (named) {
      const { unit, end, part } = named;
      const run = { start, end, counts: { [unit]: count + part }, first: unit, last: unit, loose: named.isLetter };
      const lower =
        bare && bare.value <= count && (areJoined(text, bare, amount) || areAlternatives(text, bare, amount))
          ? bare
          : undefined;
      // In `1/5 hour` the 5 counts nothing.
      if (bare && text.slice(bare.end, start) === '/')
        runs.push({ ...run, start: bare.start, counts: { [unit]: bare.value / (count || 1) }, loose: true });
      else runs.push(lower ? { ...run, start: lower.start, counts: { [unit]: lower.value }, isRange: true } : run);
      bare = undefined;
    } else if (
      previous?.last === 'hour' &&
      previous.end + (matchAt(BARE_MINUTES, text, previous.end)?.[0].length ?? 0) === amount.end &&
      !/^ ?-/.test(text.slice(amount.end, amount.end + 2))
    ) {
      runs.push({ start, end: amount.end, counts: { minute: count }, first: 'minute', last: 'minute', loose: false });
    } else bare = { ...amount, value: count };
  }
  return runs;
}

/** Joins each run to the one before it, where that has larger units. */
function joinRuns(runs: readonly Run[], text: string): Run[] {
  const joined: Run[] = [];
  for (const run of runs) {
    const last = joined.at(-1);
    if (last && run.start < last.end) continue;
    if (last && isSmaller(run.first, last.last) && JOINER.test(text.slice(last.end, run.start))) {
      // `5' 11"` is a height.
      const loose =
        run.last === 'second' && run.first !== 'second' ? run.loose : /['′]/.test(text.slice(last.start, last.end));
      Object.assign(last, {
        end: run.end,
        last: run.last,
        counts: { ...last.counts, ...run.counts },
        loose,
        isRange: last.isRange ?? run.isRange,
      });
    } else joined.push({ ...run });
  }
  return joined;
}

/** In `deux heures 30 minutes` the hours were not read, and the minutes alone would be wrong. */
function lacksItsStart(run: Run, text: string, language: string | undefined): boolean {
  const before = text.slice(Math.max(0, run.start - 20), run.start);
  const word = run.first === 'minute' && !/\d/.test(before) ? WORD_BEFORE.exec(before) : null;
  return word !== null && word.index > 0 && unitAt(word[1]!, 0, language)?.unit === 'hour';
}

/** A capital marks a label, as in `Serves 4 Time 30 min`, unless some language has such a unit. */
const mayBeUnit = (word: string): boolean =>
  !isCountedThing(word) && (!/^\p{Lu}\p{Ll}{2}/u.test(word) || unitAt(word, 0, undefined) !== undefined);

/** Whether the number on either side may be more of the same length of time, in a unit that is not known. */
function isPartial(run: Run, text: string, previous: Run | undefined, next: Run | undefined): boolean {
  const isRemainder = !run.isRange && (run.counts[run.first] ?? 0) < (run.first === 'hour' ? 24 : 60);
  const before = COUNT_BEFORE.exec(text.slice(Math.max(previous?.end ?? 0, run.start - 24), run.start));
  if (before && isRemainder && isSmaller(run.first, 'day') && mayBeUnit(before[1]!)) return true;
  const after = matchAt(COUNT_AFTER, text, run.end);
  if (!after || (next && next.start < run.end + after[0].length) || !mayBeUnit(after[2]!)) return false;
  return run.last === 'minute' ? after[1]!.length === 2 && !after[2] : run.last !== 'second';
}

function scanWords(text: string): Run[] {
  return WORDS_FOR_DURATIONS.flatMap(([minute, pattern]) =>
    [...text.matchAll(pattern)].map(({ index, 0: words }): Run => ({
      start: index,
      end: index + words.length,
      counts: { minute },
      first: 'minute',
      last: 'minute',
      loose: true,
    })),
  );
}

export function scanDurations(text: string, hints: LocaleHints): Match<string>[] {
  const iso = scanIso(text);
  if (iso.length > 0) return iso;
  const language = languageOf(hints);
  const runs = [...scanWords(text), ...scanClocks(text, language), ...scanCounts(text, hints)];
  return joinRuns(
    runs.sort((a, b) => a.start - b.start),
    text,
  )
    .filter((run) => !lacksItsStart(run, text, language))
    .map((run, index, all) => {
      if (isPartial(run, text, all[index - 1], all[index + 1])) return partial(run);
      const { start, end, counts, loose, isRange } = run;
      return { start, end, value: isoDuration(counts), loose, isRange };
    });
}

/** The length of an ISO 8601 duration in seconds, with years and months of average length. */
export function secondsOf(iso: string): number {
  const [found] = iso.matchAll(ISO);
  return SECONDS.reduce((sum, seconds, index) => sum + seconds * Number(found?.[index + 1] ?? 0), 0);
}
