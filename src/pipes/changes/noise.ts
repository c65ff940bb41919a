// What changes on a page although nothing has happened: ages, clocks, tracking codes and adverts.
import { isFields, type Fields, type Value } from '../../records/record.js';

const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|').replaceAll('_', '\\s')})`;
const wholeWords = (source: string): RegExp => new RegExp(`(?<![\\p{L}\\d])(?:${source})(?![\\p{L}\\d])`, 'giu');

const AMOUNT = anyOf(`\\d{1,4} a_few an? one several ein(?:e[mr])? une? una? uma? een quelques`);
const UNIT = anyOf(`s m h d w y j mo se[ck]\\p{L}* min\\p{L}* hrs? hours? days? wks? weeks? months? yrs? years? moments?
  std stunden? tag(?:en)? wochen? monat(?:en)? jahr(?:en)? heures? jours? semaines? mois ans? segundos? horas? d[ií]as?
  semanas? mes(?:es|[ei])? m[eê]s a[ñn]n?[oi]s? or[ae] giorn[oi] settiman[ae] uur dag(?:en)? weken maand(?:en)? jaar`);
const ROUGHLY = `(?:${anyOf('about over almost less_than more_than')}\\s)?`;
const SPAN = `${ROUGHLY}(?:${AMOUNT}\\s?${UNIT}\\.?,?\\s?(?:and\\s)?){0,2}${AMOUNT}\\s?${UNIT}`;
const AGE = wholeWords(
  [
    `${SPAN}\\.?\\s${anyOf('ago fa geleden atrás')}`,
    `${anyOf('vor il_y_a hace há')}\\s${SPAN}`,
    anyOf(`just_now moments_ago yesterday last_(?:week|month|year) gerade_eben gestern à_l.instant ayer`),
  ].join('|'),
);

const MONTH = anyOf('jan feb f[eé]v m[aä]r a[pbv]r ma[iy] jun jui jul a[ug][go] ao[uû] sep o[ck]t nov d[eéi][cz] ene');
const NAMED_MONTH = `${MONTH}\\p{L}{0,7}\\.?`;
const WEEKDAY = `(?:${anyOf('mon tue wed thu fri sat sun')}\\p{L}{0,6},?\\s)?`;
const DAY = '\\d{1,2}(?:st|nd|rd|th|\\.)?';
const DATE = `${WEEKDAY}(?:\\d{1,4}[-./]\\d{1,2}[-./]\\d{1,4}|(?:${DAY}\\s${NAMED_MONTH}|${NAMED_MONTH}\\s${DAY})(?:,?\\s\\d{4})?|today)`;
const ZONE = '(?:\\s?(?:Z|UTC|GMT|[CEMP]E?[SD]?T|Uhr))?(?:[+-]\\d\\d:?\\d\\d)?';
const CLOCK = `\\d{1,2}:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?(?:\\s?[ap]\\.?m)?${ZONE}`;
const STAMP = `${DATE}(?:(?:T|,?\\s(?:${anyOf('at um à -')}\\s)?)${CLOCK})?|${CLOCK}(?:,?\\s(?:on\\s)?${DATE})?`;

/** The words with which a page says when it was made. */
const CUE = anyOf(`updated last_update generated rendered refreshed retrieved fetched checked as_of timestamp
  (?:server|current|local)_time stand aktualisiert mis_à_jour actualizado aggiornato bijgewerkt`);
const CUED_STAMP = wholeWords(
  `(${CUE})[\\s:]{1,3}(?:${anyOf('at on in am um le el')}[\\s:]{1,2})?(?:${STAMP}|[\\d.]{1,12}\\s?(?:ms|s|seconds))`,
);
const STAMP_FIELD = new RegExp(`^(?:last\\s?)?${CUE}(?:\\s?(?:at|on))?$`, 'iu');
const ANY_STAMP = wholeWords(STAMP);
const TRACKING = /(?<=[?&;])(?:utm_\w+|fbclid|gclid|_|cb|(?:php|j)?sess(?:ion)?_?id)=[^&#\s]*/gi;
const ADVERT = /^(?:sponsored|advertisement|promoted|anzeige|werbung|publicité|publicidad)(?:$|\s?[:·|–-]| by )/i;

/** No time zone is further than this from ours, even with a cache in between. */
const ABOUT_NOW = 26 * 3600 * 1000;
const MASK = '…';

export function isAge(text: string): boolean {
  return text.search(AGE) >= 0;
}

export function isAdvert(record: Fields): boolean {
  return Object.values(record).some((value) => typeof value === 'string' && ADVERT.test(value));
}

/** Replaces the parts of a text that change by themselves. `now` is when the page was read. */
function withoutNoise(text: string, field: string, now: number): string {
  if (/^https?:/.test(text)) return text.replace(TRACKING, MASK);
  const calm = text.replace(AGE, MASK);
  if (!/\d/.test(calm)) return calm;
  if (STAMP_FIELD.test(field.replaceAll('_', ' '))) return calm.replace(ANY_STAMP, MASK);
  return calm.replace(CUED_STAMP, `$1 ${MASK}`).replace(ANY_STAMP, (stamp) => (isClock(stamp, now) ? MASK : stamp));
}

/** Whether a stamp shows the time of reading. A timetable's times, which are data, have no seconds. */
function isClock(stamp: string, now: number): boolean {
  const seconds = /\d:\d\d:([\d.]+)/.exec(stamp)?.[1];
  const distance = Math.abs(Date.parse(stamp.replace(' at ', ' ')) - now);
  return seconds !== undefined && distance < (Number(seconds) > 0 ? ABOUT_NOW : 60_000);
}

/** A form of a value that is equal for two readings unless something has happened. Lists lose their order. */
export function calmValue(value: Value, field: string, now: number): Value {
  if (typeof value === 'string') return withoutNoise(value, field, now) || null;
  if (Array.isArray(value)) return value.map((item) => JSON.stringify(calmValue(item, field, now))).sort();
  if (!isFields(value)) return value;
  return Object.entries(value).map(([name, inner]) => [name, calmValue(inner, name, now)]);
}
