import { fold } from '../fold.js';
import { lazy, lazyByKey } from '../lazy.js';
import { decimalMarkOf, languageOf, MAJOR_LANGUAGES, type LocaleHints } from '../locale.js';
import { matchAt, valueUnder, type Match } from '../match.js';
import { scanAmounts } from '../numbers/number.js';
import { PLURAL_SAMPLES } from './relative.js';

const UNITS = ['year', 'month', 'week', 'day', 'hour', 'minute', 'second'] as const;
type Unit = (typeof UNITS)[number];
type Counts = Partial<Record<Unit, number>>;

/** English, East Asian and customary names. Those of other languages come from `Intl`. */
const COMMON_NAMES: Record<Unit, string> = {
  year: 'y yr yrs year years 年間 年 년',
  month: 'mo mos month months ヶ月 か月 カ月 个月 個月 개월',
  week: 'w wk wks week weeks 週間 周 週 주',
  day: 'd day days 日間 日 天 일',
  hour: 'h hr hrs hour hours std 時間 小时 小時 个小时 시간',
  minute: "m mn min mins minute minutes ' ′ 分間 分钟 分鐘 分 분",
  second: 's sec secs second seconds " ″ 秒間 秒钟 秒 초',
};
const commonUnits = lazy(
  () => new Map(UNITS.flatMap((unit) => COMMON_NAMES[unit].split(' ').map((name) => [name, unit]))),
);

const unitsOf = lazyByKey((language) => {
  const names = new Map<string, Unit>();
  for (const unit of UNITS) {
    for (const unitDisplay of ['long', 'short'] as const) {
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
  / ?-?(?:([年週周日天分秒]間|[ヶかカ个個]月|時間|个?小[时時]|[分秒][钟鐘]|개월|시간|[年년週周주日天일分분秒초'′"″])|([\p{L}\p{M}]+)\.?)(半)?/uy;
const JOINER = /^,? ?(?:(?:and|und|et|y|e|en|и|i|och|og|&) )?$/;
const BARE_MINUTES = / ?[0-5]\d(?![\d.,])/y;

const LARGEST_COUNT = 1e12;

const isCount = (count: number | undefined): count is number => count !== undefined && count <= LARGEST_COUNT;

function unitAt(
  text: string,
  position: number,
  language: string | undefined,
): { unit: Unit; end: number; isLetter: boolean; half: number } | undefined {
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
      half: found[3] ? 0.5 : 0,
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

/** `3:45` is minutes and seconds unless hours are named. It may as well be a time of day, so it proves no type. */
function scanClocks(text: string, language: string | undefined): Match<string>[] {
  return [...text.matchAll(CLOCK)].map((found) => {
    const end = found.index + found[0].length;
    const named = unitAt(text, end, language);
    const [first, second, third] = found.slice(1, 4).map((digits) => Number(digits ?? 0));
    const fraction = Number(found[4] ?? 0);
    const counts =
      found[3] || named?.unit === 'hour'
        ? { hour: first, minute: second, second: third! + fraction }
        : { minute: first, second: second! + fraction };
    return { start: found.index, end: named?.end ?? end, value: isoDuration(counts), loose: true };
  });
}

function scanNamedUnits(text: string, hints: LocaleHints): Match<string>[] {
  const language = languageOf(hints);
  const runs: { start: number; end: number; counts: Counts; last: Unit; loose: boolean }[] = [];
  const decimalMark = decimalMarkOf(hints.locale ?? hints.language ?? '') ?? '.';
  const amounts = scanAmounts(text, hints, false);
  for (const [index, amount] of amounts.entries()) {
    const run = runs.at(-1);
    // The M of `1H 30M` is no million.
    const isLetterM = text[amount.end - 1] === 'M';
    const count = isLetterM ? Number(text.slice(amount.start, amount.end - 1)) : valueUnder(amount, decimalMark);
    const named = unitAt(text, isLetterM ? amount.end - 1 : amount.end, language);
    if (!isCount(count)) continue;
    if (!named) {
      if (
        run?.last === 'hour' &&
        text[run.end - 1] === 'h' &&
        run.end + (matchAt(BARE_MINUTES, text, run.end)?.[0].length ?? 0) === amount.end
      ) {
        Object.assign(run, { end: amount.end, last: 'minute', counts: { ...run.counts, minute: count } });
      }
    } else if (
      run &&
      UNITS.indexOf(named.unit) > UNITS.indexOf(run.last) &&
      JOINER.test(text.slice(run.end, amount.start))
    ) {
      run.counts[named.unit] = count + named.half;
      // `5' 11"` is a height.
      Object.assign(run, { end: named.end, last: named.unit, loose: /['′]/.test(text.slice(run.start, run.end)) });
    } else {
      // The first number of `20-25 min` has the second one's unit.
      const from = amounts[index - 1];
      if (from && isCount(from.value) && /^ ?(?:-|~|to|bis|à) ?$/.test(text.slice(from.end, amount.start))) {
        runs.push({
          start: from.start,
          end: from.end,
          counts: { [named.unit]: from.value },
          last: named.unit,
          loose: named.isLetter,
        });
      }
      runs.push({
        start: amount.start,
        end: named.end,
        counts: { [named.unit]: count + named.half },
        last: named.unit,
        loose: named.isLetter,
      });
    }
  }
  return runs.map(({ start, end, counts, loose }) => ({ start, end, value: isoDuration(counts), loose }));
}

export function scanDurations(text: string, hints: LocaleHints): Match<string>[] {
  const iso = scanIso(text);
  if (iso.length > 0) return iso;
  const clocks = scanClocks(text, languageOf(hints));
  return clocks.length > 0 ? clocks : scanNamedUnits(text, hints);
}
