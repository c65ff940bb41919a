import { fold } from '../../values/fold.js';

/** Words of addresses and company names, each after its usual short form. */
const ABBREVIATIONS = new Map(
  [
    'st street saint',
    'rd road',
    'ave avenue av',
    'blvd boulevard bd',
    'ln lane',
    'dr drive doctor',
    'sq square',
    'pl place platz',
    'hwy highway',
    'mt mount',
    'co company',
    'corp corporation',
    'inc incorporated',
    'ltd limited',
    'intl international',
    'univ university',
    'dept department',
  ].flatMap((line) => line.split(' ').map((word, _, [short]) => [word, short!] as const)),
);
const GRADE_SIGN = /(?<=\p{L}[+#]?)[+#](?!\p{L}|\d)/gu;
/** Digits in groups, as in a telephone number, where the grouping means nothing. */
const GROUPED_DIGITS = /^\+?(?:[ ()/-]{0,2}\d){7,}$/;

/** Folded text that keeps the signs of `A+`, `C++` and `C#`. */
export function keySpellingOf(text: string): string {
  return fold(text.replace(GRADE_SIGN, (sign) => `x${sign.charCodeAt(0)}`)) || text;
}

/** Abbreviated, and with no spaces except between digits, where `6-9` is not `69`. */
export function spellingOf(text: string): string {
  if (GROUPED_DIGITS.test(text)) return text.replace(/\D/g, '');
  return keySpellingOf(text.replaceAll('&', ' and '))
    .replace(/\p{L}+/gu, (word) => ABBREVIATIONS.get(word) ?? word.replace(/stra(?:ss|ß)e$/, 'str'))
    .replace(/(?<!\d) | (?!\d)/g, '');
}
