// What multiplies a number: `million`, `Mio.`, `k`, `lakh`, `万`.
import { plainCharacters } from '../characters.js';
import { isCountedThing } from '../counted.js';
import { lazyByKey } from '../lazy.js';
import { languageOf, regionOf, tagOf, type LocaleHints } from '../locale.js';
import { mapMatch, matchAt, valueUnder, type Match } from '../match.js';
import { readNumeral, shiftDecimal } from './numeral.js';

const WORDS_BY_POWER: [power: number, words: string][] = [
  [3, 'thousand mila tsd tausend mille tys tis тыс тис хил ribu rb nghìn ngàn هزار ألف'],
  [5, 'lakh lakhs lac lacs लाख'],
  [
    6,
    'million millions millionen millón millones milione milioni milhão milhões miljoen miljoner mio mln mn млн juta jt triệu milyon milion miliony milionów миллион миллиона миллионов میلیون مليون ล้าน',
  ],
  [7, 'crore crores करोड़'],
  [
    9,
    'billion billions bn milliard milliards milliarde milliarden miliardi miljard bilhão bilhões mrd mld млрд tỷ milyar miliar میلیارد مليار',
  ],
  [12, 'trillion trillions tn billionen трлн триллиона'],
];
const WORD_POWERS = new Map(WORDS_BY_POWER.flatMap(([power, words]) => words.split(' ').map((word) => [word, power])));
const LETTER_POWERS: Record<string, number> = { k: 3, K: 3, M: 6, B: 9 };
const MONEY_LETTER_POWERS: Record<string, number> = { ...LETTER_POWERS, m: 6, b: 9, T: 12 };
/** India's short forms of lakh and crore. */
const INDIAN_POWERS: Record<string, number> = { L: 5, Cr: 7, cr: 7, KCr: 10, LCr: 12 };
const LARGEST_POWER = 14;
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

const WORD = / ?[\p{L}\p{M}]+(?![\p{L}\p{M}\d²³])/uy;
const TWO_WORDS = / ?[\p{L}\p{M}]+(?:\. ?| )[\p{L}\p{M}]+(?![\p{L}\p{M}\d²³])/uy;
const ABBREVIATING_DOT = /\.(?= ?\p{Sc}| \p{L}{2}| *$)/uy;
// 千克 and 千米 are the kilogram and the kilometre.
const EAST_ASIAN_UNITS = / ?((?:[百백千천](?![克米瓦卡]))?[万萬만億亿억兆조]{0,2})/y;
const EAST_ASIAN_NEXT = / ?(\d{1,3},\d{3}|\d{1,4})(?![\d.,])/y;
/** Vietnamese puts the magnitude in place of the decimal mark: `1tr2` and `1 triệu 2` are 1.2 million. */
const INFIXED = /(?:(tr|k)| ?(triệu|tỷ|tỉ) ?)(\d{1,3})(?![\d.,]| ?(?!đ|vn[dđ])\p{L})/iuy;
const INFIXED_POWERS: Record<string, number> = { k: 3, tr: 6, triệu: 6, tỷ: 9, tỉ: 9 };
const NEXT_TERM = /,? (?:(?:and|und|et|y|e|ve|и|و) )?(\d{1,3})(?![\d.,])/uy;

const powerOf = (units: string): number => [...units].reduce((sum, unit) => sum + EAST_ASIAN_POWERS[unit]!, 0);

/** `1億2000万` and `3만 5천`: hundreds and thousands gather until a myriad unit multiplies them. */
function withEastAsianUnits(match: Match<number>, text: string, hints: LocaleHints): Match<number> | undefined {
  const first = matchAt(EAST_ASIAN_UNITS, text, match.end)!;
  if (!first[1]) return undefined;
  const terms: { count?: number; units: string }[] = [{ units: first[1] }];
  let end = match.end + first[0].length;
  for (let next; terms.at(-1)!.units && (next = matchAt(EAST_ASIAN_NEXT, text, end));) {
    const units = matchAt(EAST_ASIAN_UNITS, text, end + next[0].length)!;
    const count = valueUnder({ start: 0, end: 0, ...readNumeral(next[1]!) }, '.');
    // After a space, a bare number is another number, unless the currency follows.
    if (count === undefined || (!units[1] && next[0][0] === ' ' && text[end + next[0].length] !== '원')) break;
    // Chinese leaves out the next lower unit: `1万2` is 12000.
    const isShort = !units[1] && next[0].length === 1 && languageOf(hints) === 'zh';
    const lastPower = EAST_ASIAN_POWERS[terms.at(-1)!.units.at(-1)!]!;
    terms.push({ count: isShort ? shiftDecimal(count, lastPower - 1) : count, units: units[1]! });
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
  return { ...mapMatch(match, total), end, power: powerOf(first[1]) };
}

const keyOf = (words: string): string => words.replace(/[. ]/g, '').toLowerCase();

/** A language's own words, which outrank the common ones: a Swedish `tn` is a thousand, a German `Billion` 10¹². */
const ownPowers = lazyByKey((locale) => {
  const powers = new Map<string, number>();
  if (locale === 'en-IN') powers.set('thousandcrore', 10).set('lakhcrore', 12);
  if (/^(?:en|ja|zh|ko)-/.test(locale)) return powers;
  for (const compactDisplay of ['long', 'short'] as const) {
    const format = new Intl.NumberFormat(locale, { notation: 'compact', compactDisplay, numberingSystem: 'latn' });
    for (let power = 3; power <= LARGEST_POWER; power++) {
      for (const count of [1, 1.2, 2, 5]) {
        const [, digits, words] =
          /^ *(\d+)[\d.,]* ?(\D+)$/.exec(plainCharacters(format.format(count * 10 ** power))) ?? [];
        // One letter keeps its case, since `M` is a million where `m` is a metre.
        const key = /^ *(\p{L})\.? *$/u.exec(words ?? '')?.[1] ?? keyOf(words ?? '');
        if (key && !powers.has(key)) powers.set(key, power + 1 - digits!.length);
      }
    }
  }
  return powers;
});

/** The power of ten that one letter stands for. NaN where it may as well be a unit, like the `t` of tonnes. */
function letterPower(written: string, ownPowers: ReadonlyMap<string, number>, isMoney: boolean): number | undefined {
  const letter = written.trim();
  const own = /k/i.test(letter) ? (ownPowers.get('k') ?? ownPowers.get('K')) : ownPowers.get(letter);
  if (own !== undefined) return isMoney || letter in LETTER_POWERS ? own : NaN;
  if (letter !== written) return undefined;
  return isMoney ? MONEY_LETTER_POWERS[letter] : letter === 'T' ? NaN : LETTER_POWERS[letter];
}

function indianPower(name: string, before: string, hints: LocaleHints, isMoney: boolean): number | undefined {
  if (!Object.hasOwn(INDIAN_POWERS, name) || !(regionOf(hints) === 'IN' || (isMoney && /₹|Rs|INR/.test(before))))
    return undefined;
  return name === 'L' && !isMoney ? NaN : INDIAN_POWERS[name];
}

function withMultiplier(match: Match<number>, text: string, hints: LocaleHints, isMoney: boolean): Match<number> {
  const word = matchAt(WORD, text, match.end);
  if (!word) return withEastAsianUnits(match, text, hints) ?? match;
  const own = ownPowers(tagOf(hints) ?? 'en-US');
  const pair = own.size > 0 ? matchAt(TWO_WORDS, text, match.end) : null;
  const written = (pair && own.has(keyOf(pair[0])) ? pair : word)[0];
  const name = written.trim();
  const isLetter = name.length === 1;
  const power =
    indianPower(name, text.slice(Math.max(0, match.start - 12), match.start), hints, isMoney) ??
    (isLetter ? letterPower(written, own, isMoney) : (own.get(keyOf(name)) ?? WORD_POWERS.get(name.toLowerCase())));
  if (power === undefined) return withEastAsianUnits(match, text, hints) ?? match;
  const end = match.end + written.length + (matchAt(ABBREVIATING_DOT, text, match.end + written.length) ? 1 : 0);
  if (Number.isNaN(power)) {
    return {
      start: match.start,
      end,
      loose: true,
      unreadable: 'ends in a letter that may be a unit or multiply the number',
    };
  }
  const loose = match.loose || (isLetter && !isMoney);
  return { ...mapMatch(match, (value) => shiftDecimal(value, power)), end, power, loose };
}

function withInfixedMagnitude(match: Match<number>, text: string, hints: LocaleHints): Match<number> | undefined {
  const found = matchAt(INFIXED, text, match.end);
  if (!found || match.readings || !Number.isInteger(match.value)) return undefined;
  const name = (found[1] ?? found[2]!).toLowerCase();
  if (name === 'k' && languageOf(hints) !== 'vi') return undefined;
  const power = INFIXED_POWERS[name]!;
  const value = shiftDecimal(Number(`${match.value}.${found[3]}`), power);
  return { start: match.start, end: match.end + found[0].length, value, power };
}

/** Extends a number over what multiplies it: `1.2 million`, `3 Mio.`, `5k`, `3万5000`, `2 млн 500 тыс.`. */
export function withMagnitude(match: Match<number>, text: string, hints: LocaleHints, isMoney: boolean): Match<number> {
  let sum = withInfixedMagnitude(match, text, hints) ?? withMultiplier(match, text, hints, isMoney);
  if (!sum.power || match.readings || !Number.isInteger(match.value)) return sum;
  for (let power = sum.power, next; (next = matchAt(NEXT_TERM, text, sum.end + Number(text[sum.end] === '.')));) {
    const end = next.index + next[0].length;
    const term = withMultiplier({ start: sum.end, end, value: Number(next[1]) }, text, hints, isMoney);
    // In `$5M 200K views` each letter ends a number of its own, and only a full group may follow the thousands.
    const isTerm = term.power ? term.end > end + 1 : power === 3 && next[1]!.length === 3 && sum.end > match.end + 1;
    if (!isTerm || term.value === undefined || term.value >= 10 ** power) break;
    if (!term.power && isCountedThing(matchAt(WORD, text, end)?.[0].trim() ?? '')) break;
    sum = { ...sum, end: term.end, value: sum.value! + term.value };
    power = term.power ?? 0;
  }
  return sum;
}
