import { squeezed } from '../fold.js';
import { lazy, lazyByKey } from '../lazy.js';
import { KNOWN_LANGUAGES, MAJOR_LANGUAGES } from '../locale.js';

type Width = 'long' | 'short';
type Names = [name: string, number: number][];

const MONTHS = Array.from({ length: 12 }, (_, month) => Date.UTC(2001, month, 15));
const WEEK = Array.from({ length: 7 }, (_, day) => Date.UTC(2001, 0, day + 1));
export const ENGLISH_MONTHS =
  'january february march april may june july august september october november december'.split(' ');
/** Spellings that pages use and the locale data of a plain language tag lacks. */
const OTHER_SPELLINGS: Record<string, Names> = {
  de: [
    ['jänner', 1],
    ['mrz', 3],
    ['maerz', 3],
  ],
  es: [
    ['setiembre', 9],
    ['sep', 9],
  ],
};

function namesOf(language: string, part: 'month' | 'weekday', options: Intl.DateTimeFormatOptions): Names {
  const format = new Intl.DateTimeFormat(language, { ...options, calendar: 'gregory', timeZone: 'UTC' });
  return (part === 'month' ? MONTHS : WEEK)
    .map((time, index): Names[number] => [
      format.formatToParts(time).find(({ type }) => type === part)?.value ?? '',
      index + 1,
    ])
    .filter(([name]) => /^\D{2,}$/.test(name));
}

/** Slavic and Baltic months change their ending after a day, so both forms are asked for. */
function monthNames(language: string, width: Width): Names {
  return [
    ...namesOf(language, 'month', { month: width }),
    ...namesOf(language, 'month', { month: width, day: 'numeric' }),
    ...(OTHER_SPELLINGS[language] ?? []),
  ];
}

/** A name that means different months in two languages, like "listopad", is left out. */
function tableOf(names: Names): Map<string, number> {
  const table = new Map<string, number>();
  const disputed = new Set<string>();
  for (const [name, number] of names) {
    const key = squeezed(name);
    if ((table.get(key) ?? number) !== number) disputed.add(key);
    table.set(key, number);
  }
  for (const key of disputed) table.delete(key);
  return table;
}

// English is spelled out, so that most runs never load the calendars of `Intl`.
const englishNames = lazy((): Names => [
  ...ENGLISH_MONTHS.flatMap((name, index): Names => [
    [name, index + 1],
    [name.slice(0, 3), index + 1],
  ]),
  ['sept', 9],
]);
const englishMonths = lazy(() => new Map(englishNames()));
const ownMonths = lazyByKey((language) => tableOf([...monthNames(language, 'long'), ...monthNames(language, 'short')]));
const longNames = lazy(() => KNOWN_LANGUAGES.flatMap((language) => monthNames(language, 'long')));
const shortNames = lazy(() => MAJOR_LANGUAGES.flatMap((language) => monthNames(language, 'short')));
const foreignMonths = lazy(() => tableOf(longNames()));
const foreignShortMonths = lazy(() => tableOf(shortNames()));

/** Every spelling of a month that is known without a page's language. */
export const allMonthNames = (): string[] => [...englishNames(), ...longNames(), ...shortNames()].map(([name]) => name);

/**
 * The month, from 1, that a word names. Another language's abbreviation may be an ordinary word ("set", "out"),
 * so it counts only in a date that has a day too.
 */
export function monthNamed(word: string, language: string | undefined, hasDay: boolean): number | undefined {
  // Hebrew joins its "in" to the month.
  const key = squeezed(word).replace(/^ב/, '');
  const own = language && language !== 'en' ? ownMonths(language).get(key) : undefined;
  return (
    own ?? englishMonths().get(key) ?? foreignMonths().get(key) ?? (hasDay ? foreignShortMonths().get(key) : undefined)
  );
}

const ENGLISH_WEEKDAY = /^(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?$/;
const weekdays = lazyByKey(
  (language) =>
    new Set(
      (['long', 'short'] as const).flatMap((weekday) =>
        namesOf(language, 'weekday', { weekday }).map(([name]) => squeezed(name)),
      ),
    ),
);

export function isWeekday(word: string, language: string | undefined): boolean {
  const key = squeezed(word);
  return (
    ENGLISH_WEEKDAY.test(key) ||
    (language
      ? language !== 'en' && weekdays(language).has(key)
      : MAJOR_LANGUAGES.some((each) => weekdays(each).has(key)))
  );
}
