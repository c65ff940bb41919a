import { UsageError } from '../syntax/problem.js';
import { escapeRegex } from '../syntax/regex.js';
import { SPACED_LETTER } from './characters.js';
import { allMonthNames } from './dates/calendar-names.js';
import { dateSpellings } from './dates/spellings.js';
import { scanWhole } from './find.js';
import { lazy } from './lazy.js';
import { MAJOR_LANGUAGES } from './locale.js';
import { currencySigns, isCurrencySign } from './numbers/currency.js';
import { NUMERAL } from './numbers/numeral.js';

export interface Concept {
  /** Whether the whole text is an instance. */
  test(text: string): boolean;
  /** A regex source (flags `su`, no capture groups) for the instances: longest first, never part of a word. */
  readonly source: string;
}

const edgeOutside = (character: string): string => `(?:(?<!${character})|(?!${character}))`;
const WORD_EDGE = edgeOutside(`${SPACED_LETTER}|\\d`);
/** A currency may touch its amount, as in `DM80`. */
const LETTER_EDGE = edgeOutside(SPACED_LETTER);
/** Escapes, classes, group openings and single characters. */
const REGEX_TOKEN =
  /\\(?:[pPu]\{[^}]*\}|u[\da-fA-F]{4}|x[\da-fA-F]{2}|k<[^>]*>|.)|\[(?:\\.|[^\]\\])*\]|\(\?(?:<(?![=!])[^>]*>)?|./gsu;

function bothCases(token: string): string {
  if (token[0] === '[') {
    const swap = (letter: string): string =>
      letter === letter.toLowerCase() ? letter.toUpperCase() : letter.toLowerCase();
    const swapped = [...token.slice(1, -1).matchAll(/\\[pPu]\{[^}]*\}|\\.|(\p{L})(?:-(\p{L}))?/gu)]
      .filter(([, from]) => from && swap(from).length === 1)
      .map(([, from, to]) => (to ? (swap(from!) < swap(to) ? `${swap(from!)}-${swap(to)}` : '') : swap(from!)));
    return `${token.slice(0, -1).replace(/(?<!\\)-$/, '\\-')}${swapped.join('')}]`;
  }
  const [lower, upper] = [token.toLowerCase(), token.toUpperCase()];
  return token.length === 1 && lower !== upper && lower.length === 1 && upper.length === 1
    ? `[${lower}${upper}]`
    : token;
}

/** A source that can stand inside another expression, whose groups and flags are not ours to set. */
function embeddable(source: string, ignoresCase: boolean): string {
  return source.replace(REGEX_TOKEN, (token) => {
    if (/^\\[1-9k]/.test(token)) {
      throw new UsageError({
        code: 'bad-concept',
        cause: `a concept cannot refer back to a group, as ${token} does`,
        remedy: 'Spell out the alternatives',
      });
    }
    if (token === '(' || token.startsWith('(?<')) return '(?:';
    return ignoresCase ? bothCases(token) : token;
  });
}

function alternativesOf(words: readonly string[]): string {
  const distinct = [...new Set(words.map((word) => word.trim().replace(/\s+/g, ' ')))].filter(Boolean);
  return distinct.length === 0
    ? '(?!)'
    : distinct
        .sort((a, b) => b.length - a.length)
        .map(escapeRegex)
        .join('|');
}

/** The source is built when it is first read, since most rules only test. */
function concept(test: (text: string) => boolean, alternatives: () => string, edge = WORD_EDGE): Concept {
  const source = lazy(() => `${edge}(?:${alternatives()})${edge}`);
  return {
    test: (text) => test(text.trim()),
    get source() {
      return source();
    },
  };
}

/** The words and phrases of a list, in any letter case. */
export function conceptFromWords(words: readonly string[]): Concept {
  const known = new Set(words.map((word) => word.trim().replace(/\s+/g, ' ').toLowerCase()));
  return concept(
    (text) => text !== '' && known.has(text.toLowerCase()),
    () => embeddable(alternativesOf(words), true),
  );
}

export function conceptFromRegex(regex: RegExp): Concept {
  const source = embeddable(regex.source, regex.ignoreCase);
  const whole = new RegExp(`^(?:${regex.source})$`, regex.flags.replace(/[gy]/g, ''));
  return concept(
    (text) => whole.test(text),
    () => source,
  );
}

const COUNTRY_LANGUAGES = [...MAJOR_LANGUAGES, 'pl', 'ja', 'zh', 'ko'];
/** Codes of `Intl` for unions, test regions and the unknown. */
const NOT_COUNTRIES = /^(?:EU|EZ|UN|QO|XA|XB|ZZ)$/;
const CUSTOMARY_COUNTRY_NAMES = [
  'USA',
  'U.S.A.',
  'U.S.',
  'United States of America',
  'UK',
  'U.K.',
  'Great Britain',
  'England',
  'Scotland',
  'Wales',
  'Northern Ireland',
  'Holland',
  'Czech Republic',
  'Turkey',
  'Korea',
  'Russian Federation',
  'Ivory Coast',
  'Hong Kong',
  'Macau',
  'Myanmar',
  'Burma',
  'Congo',
  'Democratic Republic of the Congo',
  'Palestine',
  'UAE',
];

function countryNames(): string[] {
  const letters = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];
  const codes = letters
    .flatMap((first) => letters.map((second) => first + second))
    .filter((code) => !NOT_COUNTRIES.test(code));
  const names = COUNTRY_LANGUAGES.flatMap((language) => {
    const regions = new Intl.DisplayNames(language, { type: 'region', fallback: 'none' });
    return codes.flatMap((code) => regions.of(code) ?? []);
  });
  const spellings = (name: string): string[] => [
    name,
    name.replace(' & ', ' and ').replace(/^St\. /, 'Saint '),
    name.replaceAll('’', "'"),
  ];
  return [...new Set(names), ...CUSTOMARY_COUNTRY_NAMES].flatMap(spellings);
}

function isDate(text: string): boolean {
  const match = scanWhole('date', text, {});
  return match !== undefined && !match.loose;
}

function dateSource(): string {
  const names = allMonthNames().map((name) => name.replace(/\.$/, '').toLowerCase());
  const month = alternativesOf(
    names.flatMap((name) => [name, name.toUpperCase(), name[0]!.toUpperCase() + name.slice(1)]),
  );
  const time = String.raw`(?:[T ]\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[-+]\d\d:\d\d| ?[apAP][mM])?)?`;
  return `(?:${embeddable(dateSpellings(month).join('|'), false)})${time}`;
}

const BUILT_IN: Record<string, () => Concept> = {
  isCurrency: lazy(() => concept(isCurrencySign, () => alternativesOf(currencySigns()), LETTER_EDGE)),
  isDate: lazy(() => concept(isDate, dateSource)),
  isNumber: lazy(() =>
    concept(
      (text) => scanWhole('number', text, {}) !== undefined && !/[a-z%]/i.test(text.replace(/\de[-+]?\d/i, '')),
      () => String.raw`(?<!\d[.,])(?:(?<![\p{L}\d])[-+−])?${NUMERAL}(?![.,]?\d)`,
    ),
  ),
  isCountry: lazy(() => conceptFromWords(countryNames())),
};

export const BUILT_IN_CONCEPTS = Object.keys(BUILT_IN);

export function builtInConcept(name: string): Concept | undefined {
  return Object.hasOwn(BUILT_IN, name) ? BUILT_IN[name]!() : undefined;
}
