import { mapMatch, matchAt, valueUnder, type Match } from '../match.js';
import { readNumeral, shiftDecimal } from './numeral.js';

const WORDS_BY_POWER: [power: number, words: string][] = [
  [3, 'thousand tsd tausend mille tys тыс ribu'],
  [5, 'lakh lakhs lac lacs लाख'],
  [
    6,
    'million millions millionen millón millones milione milioni milhão milhões miljoen miljoner mio mln mn млн juta triệu',
  ],
  [7, 'crore crores करोड़'],
  [9, 'billion billions bn milliard milliards milliarde milliarden miliardi miljard bilhão bilhões mrd mld млрд tỷ'],
  [12, 'trillion trillions tn billionen трлн'],
];
const WORD_POWERS = new Map(WORDS_BY_POWER.flatMap(([power, words]) => words.split(' ').map((word) => [word, power])));
/** In these languages a "billion" is a million millions. */
const LONG_SCALE_LANGUAGES = ['de', 'fr', 'da', 'nb'];
const LETTER_POWERS: Record<string, number> = { k: 3, K: 3, M: 6, B: 9 };
const MONEY_LETTER_POWERS: Record<string, number> = { ...LETTER_POWERS, m: 6, b: 9, T: 12 };
const EAST_ASIAN_POWERS: Record<string, number> = {
  百: 2,
  백: 2,
  千: 3,
  천: 3,
  万: 4,
  萬: 4,
  만: 4,
  億: 8,
  亿: 8,
  억: 8,
  兆: 12,
  조: 12,
};
const MYRIAD_POWER = 4;

const WORD = / ?([\p{L}\p{M}]+)(\.(?= ?[€$£]| \p{L}{3}| *$))?(?![\d²³])/uy;
// 千克 and 千米 are the kilogram and the kilometre.
const EAST_ASIAN_UNITS = / ?((?:[百백千천](?![克米瓦卡]))?[万萬만億亿억兆조]{0,2})/y;
const EAST_ASIAN_NEXT = / ?(\d{1,3},\d{3}|\d{1,4})(?![\d.,])/y;

const powerOf = (units: string): number => [...units].reduce((sum, unit) => sum + EAST_ASIAN_POWERS[unit]!, 0);

/** `1億2000万` and `3만 5천`: hundreds and thousands gather until a myriad unit multiplies them. */
function withEastAsianUnits(match: Match<number>, text: string): Match<number> | undefined {
  const first = matchAt(EAST_ASIAN_UNITS, text, match.end)!;
  if (!first[1]) return undefined;
  const terms: { count?: number; units: string }[] = [{ units: first[1] }];
  let end = match.end + first[0].length;
  for (let next; terms.at(-1)!.units && (next = matchAt(EAST_ASIAN_NEXT, text, end));) {
    const units = matchAt(EAST_ASIAN_UNITS, text, end + next[0].length)!;
    const count = valueUnder({ start: 0, end: 0, ...readNumeral(next[1]!) }, '.');
    // After a space, a bare number is another number, unless the currency follows.
    if (count === undefined || (!units[1] && next[0][0] === ' ' && text[end + next[0].length] !== '원')) break;
    terms.push({ count, units: units[1]! });
    end += next[0].length + (units[1] ? units[0].length : 0);
  }
  const total = (leading: number): number => {
    let [sum, gathered] = [0, 0];
    for (const { count = leading, units } of terms) {
      const small = units.replace(/[^百백千천]/g, '');
      gathered += shiftDecimal(count, powerOf(small));
      const large = powerOf(units) - powerOf(small);
      if (large >= MYRIAD_POWER) [sum, gathered] = [sum + shiftDecimal(gathered, large), 0];
    }
    return sum + gathered;
  };
  return { ...mapMatch(match, total), end };
}

/** Extends a number over what multiplies it: `1.2 million`, `3 Mio.`, `5k`, `2 lakh`, `3万5000`. */
export function withMagnitude(
  match: Match<number>,
  text: string,
  language: string | undefined,
  isMoney: boolean,
): Match<number> {
  const word = match.end < text.length ? matchAt(WORD, text, match.end) : null;
  if (!word) return withEastAsianUnits(match, text) ?? match;
  const name = word[1]!;
  const isAttached = word[0][0] !== ' ';
  const letterPower =
    name.length === 1 && isAttached ? (isMoney ? MONEY_LETTER_POWERS : LETTER_POWERS)[name] : undefined;
  const isLongScale = /^billions?$/i.test(name) && LONG_SCALE_LANGUAGES.includes(language ?? '');
  const power = letterPower ?? (isLongScale ? 12 : WORD_POWERS.get(name.toLowerCase()));
  if (power === undefined) return withEastAsianUnits(match, text) ?? match;
  return {
    ...mapMatch(match, (value) => shiftDecimal(value, power)),
    end: match.end + word[0].length,
    loose: match.loose || (letterPower !== undefined && !isMoney),
  };
}
