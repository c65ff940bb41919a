// The solar calendar of Iran, whose years would otherwise pass for medieval ones.
import { lazy } from '../lazy.js';

export const PERSIAN_YEARS = { from: 1300, to: 1500 };
const MONTHS = 'فروردین اردیبهشت خرداد تیر مرداد شهریور مهر آبان آذر دی بهمن اسفند'.split(' ');
/** The Gregorian year in whose March the Persian year 0 would start. */
const EPOCH = 621;
const DAY = 86_400_000;

const format = lazy(
  () => new Intl.DateTimeFormat('en-u-ca-persian', { timeZone: 'UTC', month: 'numeric', day: 'numeric' }),
);

export function persianMonthNamed(word: string): number | undefined {
  return MONTHS.indexOf(word.replaceAll('ي', 'ی')) + 1 || undefined;
}

/** The Gregorian day in ISO 8601, if the Persian one exists. */
export function fromPersian(year: number, month: number, day: number): string | undefined {
  // Six months of 31 days come first, and then months of 30. The year starts between 19 and 22 March.
  const daysBefore = (month - 1) * 30 + Math.min(month - 1, 6) + day - 1;
  if (!Number.isInteger(daysBefore)) return undefined;
  const times = [19, 20, 21, 22].map((start) => Date.UTC(year + EPOCH, 2, start) + daysBefore * DAY);
  const time = times.find((each) => format().format(each) === `${month}/${day}`);
  return time === undefined ? undefined : new Date(time).toISOString().slice(0, 'yyyy-mm-dd'.length);
}
