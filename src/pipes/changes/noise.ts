// What changes on a page although nothing has happened: ages, clocks, tracking codes and adverts.
// Whatever might be news is news.
import { isFields, type Fields, type Value } from '../../records/record.js';

const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|').replaceAll('_', '\\s')})`;
const wholeWords = (source: string): RegExp => new RegExp(`(?<![\\p{L}\\d])(?:${source})(?![\\p{L}\\d])`, 'giu');

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** A bare "m" may be a minute or a month. */
const UNITS: readonly (readonly [length: number, words: string])[] = [
  [1000, 's se[ck](?:ond|und)?[se]?n? secondi segundos? moments?'],
  [MINUTE, 'min\\p{L}*'],
  [HOUR, 'h hrs? hours? std stunden? heures? horas? or[ae] uur'],
  [DAY, 'd j days? tag(?:en)? jours? d[ií]as? giorn[oi] dag(?:en)?'],
  [7 * DAY, 'w wks? weeks? wochen? semaines? semanas? settiman[ae] weken'],
  [30 * DAY, 'mo months? monat(?:en)? mois mes(?:es|[ei])? m[eê]s maand(?:en)?'],
  [365 * DAY, 'y yrs? years? jahr(?:en)? ans? a[ñn]n?[oi]s? jaar'],
  [NaN, 'm'],
];
const AMOUNT = anyOf(`\\d{1,4} a_few an? one several ein(?:e[mr])? une? una? uma? een quelques`);
const UNIT = anyOf(UNITS.map(([, words]) => words).join(' '));
const ROUGHLY = `(?:${anyOf('about over almost less_than more_than')}\\s)?`;
const SPAN = `${ROUGHLY}(?:${AMOUNT}\\s?${UNIT}\\.?,?\\s?(?:and\\s)?){0,2}${AMOUNT}\\s?${UNIT}`;
const JUST_NOW = anyOf('just_now moments_ago gerade_eben à_l.instant');
const AGE = wholeWords(
  [
    `${SPAN}\\.?\\s${anyOf('ago fa geleden atrás')}`,
    `${anyOf('vor il_y_a hace há')}\\s${SPAN}`,
    JUST_NOW,
    anyOf('yesterday last_(?:week|month|year) gestern ayer'),
  ].join('|'),
);
const FIRST_SPAN = new RegExp(`(?<![\\p{L}\\d])(${AMOUNT}|last)\\s?(${UNIT})(?!\\p{L})`, 'iu');
const UNIT_LENGTHS = UNITS.map(([length, words]) => [length, new RegExp(`^${anyOf(words)}$`, 'iu')] as const);

const MONTH = anyOf('jan feb f[eé]v m[aä]r a[pbv]r ma[iy] jun jui jul a[ug][go] ao[uû] sep o[ck]t nov d[eéi][cz] ene');
const NAMED_MONTH = `${MONTH}\\p{L}{0,7}\\.?`;
const WEEKDAY = `(?:${anyOf('mon tue wed thu fri sat sun')}\\p{L}{0,6},?\\s)?`;
const NTH = '\\d{1,2}(?:st|nd|rd|th|\\.)?';
const DATE = `${WEEKDAY}(?:\\d{1,4}[-./]\\d{1,2}[-./]\\d{1,4}|(?:${NTH}\\s${NAMED_MONTH}|${NAMED_MONTH}\\s${NTH})(?:,?\\s\\d{4})?|today)`;
const ZONE = '(?:\\s?(?:Z|UTC|GMT|[CEMP]E?[SD]?T|Uhr))?(?:[+-]\\d\\d:?\\d\\d)?';
const TIME = `\\d{1,2}:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?(?:\\s?[ap]\\.?m)?${ZONE}`;
const STAMP = `${DATE}(?:(?:T|,?\\s(?:${anyOf('at um à -')}\\s)?)${TIME})?|${TIME}(?:,?\\s(?:on\\s)?${DATE})?`;
const TIME_PARTS = new RegExp(`(\\d{1,2}):(\\d\\d)(?::(\\d\\d)(?:\\.\\d+)?)?(?:\\s?([ap])\\.?m)?${ZONE}`, 'iu');

/** After these words a page says when it was sent. After the others it may say when its data last changed. */
const SENT = anyOf('generated rendered retrieved fetched (?:server|current|local)_time');
const UPDATED = anyOf(`updated last_update refreshed checked as_of timestamp
  stand aktualisiert mis_à_jour actualizado aggiornato bijgewerkt`);
const JOINT = `[\\s:]{1,3}(?:${anyOf('at on in am um le el')}[\\s:]{1,2})?`;
const CUED_STAMP = wholeWords(`(?:(${SENT}|${UPDATED})(${JOINT}))?(${STAMP})`);
const RENDERING_TIME = wholeWords(`(${SENT}${JOINT})[\\d.]{1,12}\\s?(?:ms|s|seconds)`);
const CUE_FIELD = new RegExp(`^(?:last\\s?)?(${SENT}|${UPDATED})(?:\\s?(?:at|on))?$`, 'iu');
const IS_SENT = new RegExp(`^${SENT}$`, 'iu');

const TRACKING_NAME = anyOf(`utm_\\w+ fbclid gclid msclkid mc_[ce]id _g[al] (?:php|j)?sess(?:ion)?_?id _?(?:wp)?nonce
  _?csrf\\w* x-(?:amz|goog)-[\\w-]+ signature key-pair-id`).replaceAll('\\s', '_');
const TRACKING = new RegExp(`[?&;](?:${TRACKING_NAME}=[^&#?\\s]*|(?:_|cb|expires)=\\d{9,}(?![^&#]))`, 'gi');
const ADVERT = /^(?:sponsored|advertisement|anzeige|werbung|publicité|publicidad)$/i;
/** In such a field, "Sponsored" is one value among others. */
const CLASSIFYING_FIELD = /status|state|stage|type|kind|category|visa|title|name/i;

/** How far a clock may lie behind the end of the reading, and ahead of it. A bare time could be anything. */
const LAG = { usual: [5 * MINUTE, -1.5 * MINUTE], ofBareTime: [MINUTE, -10_000] } as const;
const ZONE_STEP = 30 * MINUTE;
const WIDEST_ZONE = 14 * HOUR;
/** A page that keeps saying "5 minutes ago" or "an hour ago" tells the time. */
const YOUNGEST_RESET = 2 * HOUR;
const MASK = '…';

/** A part of a text that was masked: an age, or a clock with the time zones in which it shows the time of reading. */
type Masked = { readonly age: number } | { readonly zones: readonly number[]; readonly isRound: boolean };

/** A value with the moments at which it may have been read. */
export interface Dated {
  readonly value: Value;
  readonly times: readonly number[];
}

export function isAge(text: string): boolean {
  return text.search(AGE) >= 0;
}

/** Whether a field holds nothing but the mark of an advert. */
export function isAdvert(record: Fields): boolean {
  return Object.entries(record).some(
    ([name, value]) => typeof value === 'string' && ADVERT.test(value) && !CLASSIFYING_FIELD.test(name),
  );
}

/** A form of a value that two readings share unless something has happened. Lists lose their order. */
export function calmValue({ value, times }: Dated, field: string, masked: Masked[] = []): Value {
  const calm = (inner: Value, name: string): Value => calmValue({ value: inner, times }, name, masked);
  if (typeof value === 'string') return withoutNoise(value, field, times, masked) || null;
  if (Array.isArray(value)) return value.map((item) => JSON.stringify(calm(item, field))).sort();
  return isFields(value) ? Object.entries(value).map(([name, inner]) => [name, calm(inner, name)]) : value;
}

/** For two values of one calm form: whether time alone explains the rest. Ages only grow, and a clock keeps its zone. */
export function isTimePassing(before: Dated, after: Dated, field: string): boolean {
  if (Array.isArray(after.value)) return true;
  const [earlier, later]: [Masked[], Masked[]] = [[], []];
  calmValue(before, field, earlier);
  calmValue(after, field, later);
  return later.every((now, index) => {
    const then = earlier[index] ?? now;
    if ('age' in then && 'age' in now) return !(then.age >= YOUNGEST_RESET && now.age < then.age / 2);
    if ('age' in then || 'age' in now) return true;
    return !(then.isRound && now.isRound) && now.zones.some((zone) => then.zones.includes(zone));
  });
}

/** Whether two dates may be one, where either comes from an age: "a month ago" is off by up to a month. */
export function isDrift(dates: readonly Value[], readBefore: number, readNow: number): boolean {
  const [first = NaN, second = NaN] = dates.map((date) => (typeof date === 'string' ? Date.parse(date) : NaN));
  const age = Math.max(0, readNow - Math.max(first, second));
  return Math.abs(first - second) <= 2 * DAY + 2 * age + Math.abs(readNow - readBefore);
}

function withoutNoise(text: string, field: string, times: readonly number[], masked: Masked[]): string {
  if (/^https?:\S+$/.test(text)) return text.replace(TRACKING, '').replace(/^([^?&]*)&/, '$1?');
  const calm = text.replace(AGE, (age) => (masked.push({ age: lengthOf(age) }), MASK));
  if (!/\d/.test(calm)) return calm;
  const fieldCue = CUE_FIELD.exec(field.replaceAll('_', ' '))?.[1];
  const mask = (all: string, ownCue: string | undefined, joint: string | undefined, stamp: string): string => {
    const cue = ownCue ?? fieldCue;
    const isAlone = field === 'line' && stamp === text;
    const clock = clockOf(stamp, cue ? (IS_SENT.test(cue) ? 'sent' : 'updated') : isAlone ? 'alone' : 'none', times);
    return clock ? (masked.push(clock), `${ownCue ?? ''}${joint ?? ''}${MASK}`) : all;
  };
  return calm.replace(RENDERING_TIME, `$1${MASK}`).replace(CUED_STAMP, mask);
}

function lengthOf(age: string): number {
  const [, amount, unit] = FIRST_SPAN.exec(age) ?? [];
  if (!unit) return new RegExp(JUST_NOW, 'iu').test(age) ? 0 : DAY;
  const count = /\d/.test(amount!) ? Number(amount) : 1;
  return count * UNIT_LENGTHS.find(([, words]) => words.test(unit))![0];
}

/** The stamp as a clock, if it shows the time of reading. A timetable's times have no seconds, or round ones. */
function clockOf(
  stamp: string,
  cue: 'sent' | 'updated' | 'alone' | 'none',
  times: readonly number[],
): Masked | undefined {
  const [time, hours, minutes, seconds, half] = TIME_PARTS.exec(stamp) ?? [];
  const date = (stamp.replace(time ?? '', ' ').match(/\d+/g) ?? []).map(Number);
  if (cue === 'sent') {
    const isToday = times.some((now) => [-WIDEST_ZONE, 0, WIDEST_ZONE].some((zone) => isDayOf(date, now + zone)));
    return time || isToday ? { zones: [0], isRound: false } : undefined;
  }
  const mayBeClock = cue === 'updated' || seconds !== undefined || (cue === 'alone' && date.length > 0);
  if (!time || !mayBeClock) return undefined;
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  const timeOfDay = hour * HOUR + Number(minutes) * MINUTE + Number(seconds ?? 0) * 1000;
  const [most, least] = cue !== 'updated' && date.length === 0 ? LAG.ofBareTime : LAG.usual;
  const zones = times.flatMap((now) =>
    [-DAY, 0, DAY].flatMap((shift) => {
      const shown = now - (now % DAY) + shift + timeOfDay;
      const zone = Math.round((shown - now) / ZONE_STEP) * ZONE_STEP;
      const lag = now + zone - shown;
      const fits = Math.abs(zone) <= WIDEST_ZONE && lag <= most && lag >= least;
      return fits && (date.length === 0 || isDayOf(date, shown)) ? [zone] : [];
    }),
  );
  return zones.length > 0 ? { zones, isRound: cue !== 'updated' && seconds === '00' } : undefined;
}

/** Whether the numbers of a date, in whatever order, are those of a moment's day. */
function isDayOf(numbers: readonly number[], moment: number): boolean {
  const date = new Date(moment);
  const own = [date.getUTCDate(), date.getUTCMonth() + 1, date.getUTCFullYear(), date.getUTCFullYear() % 100];
  return numbers.includes(own[0]!) && numbers.every((number) => own.includes(number));
}
