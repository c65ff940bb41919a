import { twoDigits } from './time.js';

/** A day as `yyyy-mm-dd`, if the calendar has it. */
export function isoDay(year: number, month: number, day: number): string | undefined {
  const daysInMonth = new Date(Date.UTC(year, month, 0)).getUTCDate();
  const exists = month >= 1 && month <= 12 && day >= 1 && day <= daysInMonth;
  return exists ? `${String(year).padStart(4, '0')}-${twoDigits(month)}-${twoDigits(day)}` : undefined;
}
