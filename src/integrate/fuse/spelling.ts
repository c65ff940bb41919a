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
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;
/** Signs that are part of a name or a number, as in `C++`, `C#`, `A*`, `B-`, `5%`, `$5` and `-5`. */
const SIGN = /(?<=[\p{L}\d][+#*]{0,3})[+*%]|(?<=\p{L})#|(?<=\b\p{L}{1,2})[-−]$|(?<!\S)[-−](?=\d)|[\p{Sc}<>≤≥]/gu;
/** Digits in groups, as in a telephone number, where the grouping means nothing. */
const GROUPED_DIGITS = /^\+?(?:[ ()/-]{0,2}\d){7,}$/;
/** Calling codes have one, two or three digits, and none begins another (ITU-T E.164). */
const COUNTRY_CODE = /^(?:[17]|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|\d{3})/;
const WEB_PREFIX = /^(?:https?:\/\/)?(?:www\.)?/i;

/** The text without zero-width spaces, soft hyphens, direction marks and their like. */
export const visible = (text: string): string => text.replace(INVISIBLE, '');

/** Folded text that keeps its signs. */
export function signedSpellingOf(text: string): string {
  const spelledOut = (sign: string): string => ` x${(sign === '−' ? '-' : sign).codePointAt(0)}x `;
  return fold(visible(text).replace(SIGN, spelledOut)) || text;
}

/** Folded text with each word in its usual short form. */
export function abbreviated(folded: string): string {
  return folded.replace(/\p{L}+/gu, (word) => ABBREVIATIONS.get(word) ?? word.replace(/strasse$/, 'str'));
}

/** Abbreviated, and with no spaces except between digits, where `6-9` is not `69`. */
export function spellingOf(text: string): string {
  if (GROUPED_DIGITS.test(text)) return text.replace('(0)', '').replace(/\D/g, '');
  return abbreviated(signedSpellingOf(text.replace(WEB_PREFIX, '').replaceAll('&', ' and '))).replace(
    /(?<!\d) | (?!\d)/g,
    '',
  );
}

/** Other spellings of the same: a telephone number as dialled at home, and umlauts written out. */
export function otherSpellingsOf(text: string): string[] {
  if (!GROUPED_DIGITS.test(text)) return /[äöü]/i.test(text) ? [spellingOf(text.replace(/[äöü]/gi, '$&e'))] : [];
  if (!text.startsWith('+')) return [];
  const digits = spellingOf(text);
  const national = digits.slice(COUNTRY_CODE.exec(digits)![0].length);
  return [national, `0${national}`, `00${digits}`];
}
