// A sheet stores dates, times and many codes as plain numbers. Only a cell's format tells what its number means.
import { format, getFormatInfo, isValidFormat, tokenize } from 'numfmt';
import { withoutNoise } from '../../../values/numbers/digits.js';

export type NumberReader = (number: number) => number | string;

const MILLISECONDS_A_DAY = 86_400_000;
/** The number of 1 January 1970, in each of the two calendars. */
const DAY_OF_1970 = { 1900: 25_569, 1904: 24_107 };
/** The 1900 calendar counts a 29 February 1900, which never was. */
const FALSE_LEAP_DAY = 60;
const DAYS_A_YEAR = 366;
const END_OF_9999 = Date.UTC(10_000, 0);
/** With any of these, a format shows a quantity. */
const QUANTITY_TOKENS = new Set(['POINT', 'GROUP', 'SCALE', 'EXP', 'PERCENT', 'CURRENCY']);

export type Calendar = keyof typeof DAY_OF_1970;

export function numberReaderFor(code: string, calendar: Calendar): NumberReader {
  if (!isValidFormat(code)) return withoutNoise;
  const { type } = getFormatInfo(code);
  const tokens = tokenize(code).map((token) => token.type as string);
  const first = tokens.includes('BREAK') ? tokens.slice(0, tokens.indexOf('BREAK')) : tokens;
  if (type === 'text') return (number) => String(withoutNoise(number));
  if (type === 'date' || type === 'datetime' || type === 'time') {
    const precision = first.includes('ZERO') ? 1 : 1000;
    return (days) => {
      const milliseconds = Math.round((days * MILLISECONDS_A_DAY) / precision) * precision;
      // A number that counts from the calendar's start names no day.
      const isTime = type === 'time' ? days < DAYS_A_YEAR : days >= 0 && days < 1 && calendar === 1900;
      return isTime || first.includes('DURATION')
        ? clockText(milliseconds)
        : (dateText(milliseconds, calendar) ?? days);
    };
  }
  const isPadded = first.filter((token) => token === 'ZERO').length > 1;
  if (type !== 'number' || !isPadded || first.some((token) => QUANTITY_TOKENS.has(token))) return withoutNoise;
  return (number) => (Number.isSafeInteger(number) && number >= 0 ? format(code, number).trim() : withoutNoise(number));
}

/** A time of day, or elapsed time of any length, as in `37:30:00`. */
function clockText(milliseconds: number): string | number {
  const length = Math.abs(milliseconds);
  if (!(length < END_OF_9999)) return milliseconds / MILLISECONDS_A_DAY;
  const hours = String(Math.floor(length / 3_600_000)).padStart(2, '0');
  return `${milliseconds < 0 ? '-' : ''}${hours}${withoutZeros(new Date(length).toISOString()).slice(13) || ':00:00'}`;
}

function dateText(milliseconds: number, calendar: Calendar): string | undefined {
  const isEarly = calendar === 1900 && milliseconds > 0 && milliseconds < FALSE_LEAP_DAY * MILLISECONDS_A_DAY;
  const time = milliseconds - (DAY_OF_1970[calendar] - Number(isEarly)) * MILLISECONDS_A_DAY;
  return Math.abs(time) < END_OF_9999 ? withoutZeros(new Date(time).toISOString()) : undefined;
}

/** An ISO time without what says nothing: midnight, a zero fraction, and the zone, which a sheet does not have. */
export function withoutZeros(iso: string): string {
  return iso.replace(/(?:\.0+)?Z?$/, '').replace(/(?<=\d)T00:00(?::00)?$/, '');
}
