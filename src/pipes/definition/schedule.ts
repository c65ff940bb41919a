import { createHash } from 'node:crypto';
import { Cron } from 'croner';
import { quote, UsageError } from '../../syntax/problem.js';

export type Schedule =
  /** `phase` shifts the moments of an interval, so that many pipes do not all start at once. */
  { readonly interval: number; readonly phase: number } | { readonly cron: string; readonly timezone: string };

const SECOND = 1000;
const UNITS: readonly (readonly [RegExp, number])[] = [
  [/^(s|secs?|seconds?)$/, SECOND],
  [/^(m|mins?|minutes?)$/, 60 * SECOND],
  [/^(h|hrs?|hours?)$/, 3600 * SECOND],
  [/^(d|days?)$/, 86_400 * SECOND],
  [/^(w|weeks?)$/, 7 * 86_400 * SECOND],
];
const AMOUNT = /(\d+(?:\.\d+)?)? *([a-z]+) */g;

/** Reads `90s`, `1h30m`, `2 days` or `hour` as milliseconds. */
export function parseInterval(written: string): number {
  let total = 0;
  const rest = written.toLowerCase().replace(AMOUNT, (_, amount: string | undefined, unit: string) => {
    total += Number(amount ?? 1) * (UNITS.find(([spelling]) => spelling.test(unit))?.[1] ?? NaN);
    return '';
  });
  if (!rest.trim() && total >= SECOND) return Math.round(total);
  const cause = `${quote(written)} is not an interval of a second or more`;
  throw new UsageError({ code: 'bad-interval', cause, remedy: 'Write it like 30s, 15m, 1h or 7d' });
}

export function intervalSchedule(every: string, pipe: string): Schedule {
  const interval = parseInterval(every);
  return { interval, phase: createHash('sha256').update(pipe).digest().readUInt32BE() % interval };
}

export function checkTimezone(timeZone: string): void {
  try {
    new Intl.DateTimeFormat('en', { timeZone });
  } catch {
    const remedy = 'Use a name such as Europe/Vienna or America/New_York';
    throw new UsageError({ code: 'bad-timezone', cause: `there is no time zone ${quote(timeZone)}`, remedy });
  }
}

export function cronSchedule(cron: string, timezone = 'UTC'): Schedule {
  let cause = 'this cron expression names no time in the future';
  try {
    if (new Cron(cron, { timezone }).nextRun()) return { cron, timezone };
  } catch (error) {
    cause = `this cron expression is faulty: ${(error as Error).message.replace(/^CronPattern: |\.$/g, '')}`;
  }
  const remedy = 'Give minute, hour, day, month and weekday, such as "0 7 * * 1-5"';
  throw new UsageError({ code: 'bad-cron', cause, remedy });
}

/** The first moment of a schedule that is later than `after`. Both are milliseconds since 1970. */
export function nextTime(schedule: Schedule, after: number): number | undefined {
  if ('cron' in schedule) {
    return new Cron(schedule.cron, { timezone: schedule.timezone }).nextRun(new Date(after))?.getTime();
  }
  return after + schedule.interval - ((after - schedule.phase) % schedule.interval);
}
