// What the signs, codes and names of currencies stand for.
import { SPACED_LETTER } from '../characters.js';
import { lazy, lazyByKey, remember } from '../lazy.js';
import { languageOf, PLURAL_SAMPLES, regionOf, type LocaleHints } from '../locale.js';
import { REGIONS_BY_CODE, SIGNS_BY_CODE, USUAL_SIGNS, WORDLIKE_CODES, WORDLIKE_IN_LOWER_CASE } from './currencies.js';

/** How well a sign shows that a number is money: anywhere, best in its own country, or only there. */
type Strength = 'strong' | 'weak' | 'local';

interface Meaning {
  readonly uses: { readonly code: string; readonly strength: Strength }[];
  usual?: string;
}

export interface Currency {
  /** Null where the sign has several, and the locale does not tell. */
  readonly code: string | null;
  /** The sign is also a word or a unit, like `R`, `KM` or `TOP`. */
  readonly isWeak: boolean;
}

/** A currency's sign, at its place in a text. */
export interface Sign extends Currency {
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

const STRENGTHS: readonly Strength[] = ['strong', 'weak', 'local'];
const LONGEST_SIGN = 15;
const LONGEST_NAME = 48;
/** Marks of text direction count as spaces, so there may be several. */
const WIDEST_GAP = 3;
const MARK_AFTER_SIGN = /(?<=\p{Sc}|[A-Z]{3})[.:] ?$/u;
const WORD_CHARACTER = new RegExp(`${SPACED_LETTER}|(?![\\u0e00-\\u0e7f])\\p{M}`, 'u');

/** Case tells short Latin signs from units, as in `Ft` and `ft`. It means nothing in the others. */
const keyOf = (sign: string): string =>
  sign.length <= 3 && /^[A-Za-z]{1,2}\.?$/.test(sign) ? sign : sign.toLowerCase();

/** An abbreviation is known without its dot too, unless it is very short. */
function spellingsOf(list: string): [sign: string, strength: Strength][] {
  return list.split(/\s+/).flatMap((entry) => {
    const sign = entry.replace(/\?+$/, '').replaceAll('_', ' ');
    const strength = STRENGTHS[entry.length - sign.length]!;
    const spellings = /^(?:.{3,}|[^\0-\x7f]{2})\.$/.test(sign) ? [sign, sign.slice(0, -1)] : [sign];
    return spellings.map((spelling): [string, Strength] => [spelling, strength]);
  });
}

const allCodes = lazy(() => [...new Set([...Object.keys(SIGNS_BY_CODE), ...Intl.supportedValuesOf('currency')])]);

const meanings = lazy(() => {
  const table = new Map<string, Meaning>();
  const add = (key: string, code: string, strength: Strength): void => {
    if (!table.has(key)) table.set(key, { uses: [] });
    const { uses } = table.get(key)!;
    if (!uses.some((use) => use.code === code)) uses.push({ code, strength });
  };
  for (const [code, signs] of Object.entries(SIGNS_BY_CODE)) {
    for (const [sign, strength] of spellingsOf(signs)) add(keyOf(sign), code, strength);
  }
  for (const code of allCodes()) {
    add(code, code, WORDLIKE_CODES.has(code) ? 'weak' : 'strong');
    if (WORDLIKE_CODES.has(code) || !(code in SIGNS_BY_CODE)) continue;
    add(code.toLowerCase(), code, WORDLIKE_IN_LOWER_CASE.has(code) ? 'weak' : 'strong');
  }
  for (const [code, signs] of Object.entries(USUAL_SIGNS)) {
    for (const [sign] of spellingsOf(signs)) table.get(keyOf(sign))!.usual = code;
  }
  return table;
});

const meaningOf = (sign: string): Meaning | undefined => meanings().get(sign) ?? meanings().get(keyOf(sign));

const isUsedIn = (code: string, region: string): boolean =>
  region !== '' && (REGIONS_BY_CODE[code] ?? code.slice(0, 2)).includes(region);

/** Whether a currency is that of the locale's country. */
export const isLocalCurrency = (code: string, hints: LocaleHints): boolean => isUsedIn(code, regionOf(hints) ?? '');

function currencyIn(region: string, meaning: Meaning): Currency | undefined {
  const local = meaning.uses.find(({ code }) => isUsedIn(code, region));
  if (local) return { code: local.code, isWeak: local.strength === 'local' };
  const uses = meaning.uses.filter(({ strength }) => strength !== 'local');
  if (uses.length === 0) return undefined;
  return {
    code: meaning.usual ?? (uses.length === 1 ? uses[0]!.code : null),
    isWeak: uses.every(({ strength }) => strength === 'weak'),
  };
}

const currenciesIn = lazyByKey(() => new Map<Meaning, Currency | undefined>());

export function readSign(sign: string, hints: LocaleHints): Currency | undefined {
  const meaning = meaningOf(sign);
  if (!meaning) return undefined;
  const region = regionOf(hints) ?? '';
  return remember(currenciesIn(region), meaning, () => currencyIn(region, meaning));
}

/** The ISO code that a sign stands for, or null if it is none or several are possible. */
export function currencyOf(sign: string, hints: LocaleHints): string | null {
  const currency = readSign(sign, hints);
  return currency && (!currency.isWeak || currency.code === sign) ? currency.code : null;
}

/** Whether a text names a currency wherever it stands. */
export const isCurrencySign = (sign: string): boolean =>
  WORDLIKE_CODES.has(sign) || readSign(sign, {})?.isWeak === false;

/** The usual spellings of the signs that `isCurrencySign` accepts. */
export function currencySigns(): string[] {
  const signs = [
    ...Object.values(SIGNS_BY_CODE)
      .flatMap(spellingsOf)
      .map(([sign]) => sign),
    ...allCodes(),
  ];
  const cased = (sign: string): string[] => [
    sign,
    sign.toLowerCase(),
    sign.toUpperCase(),
    sign[0]!.toUpperCase() + sign.slice(1),
  ];
  return [...new Set(signs.flatMap(cased))].filter(isCurrencySign);
}

function isWordCharacter(text: string, at: number): boolean {
  const code = text.charCodeAt(at);
  return code < 0x80 ? (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a : code >= 0x80 && WORD_CHARACTER.test(text[at]!);
}

const splitsWord = (text: string, at: number): boolean => isWordCharacter(text, at - 1) && isWordCharacter(text, at);

/** The longest sign that begins or ends at `edge`, after any spaces. `step` is 1 to look ahead and -1 to look back. */
function signFrom(
  text: string,
  edge: number,
  step: 1 | -1,
  longest: number,
  read: (sign: string) => Currency | undefined,
): Sign | undefined {
  const next = (at: number): string | undefined => text[step > 0 ? at : at - 1];
  let near = edge;
  while (next(near) === ' ' && Math.abs(near - edge) < WIDEST_GAP) near += step;
  let found: Sign | undefined;
  for (let far = near, character; (character = next(far)) && Math.abs(far - near) < longest;) {
    if (character >= '0' && character <= '9') break;
    far += step;
    if (character === ' ' || splitsWord(text, far)) continue;
    const [start, end] = step > 0 ? [near, far] : [far, near];
    const sign = text.slice(start, end);
    const currency = read(sign);
    if (currency) found = { code: currency.code, isWeak: currency.isWeak, text: sign, start, end };
  }
  return found;
}

export function signBefore(text: string, position: number, hints: LocaleHints): Sign | undefined {
  const read = (sign: string): Currency | undefined => readSign(sign, hints);
  const sign = signFrom(text, position, -1, LONGEST_SIGN, read);
  // Some shops put a colon or a dot after a symbol or a code.
  const mark = sign ? undefined : MARK_AFTER_SIGN.exec(text.slice(Math.max(0, position - 5), position))?.[0];
  return mark ? signFrom(text, position - mark.length, -1, LONGEST_SIGN, read) : sign;
}

export function signAfter(text: string, position: number, hints: LocaleHints): Sign | undefined {
  return signFrom(text, position, 1, LONGEST_SIGN, (sign) => readSign(sign, hints));
}

/** The full names of all currencies in a language, in each plural form. */
const fullNames = lazyByKey((language) => {
  const names = new Map<string, string | null>();
  for (const currency of Object.keys(SIGNS_BY_CODE)) {
    const options = { style: 'currency', currency, currencyDisplay: 'name', minimumFractionDigits: 0 } as const;
    const format = new Intl.NumberFormat(language, options);
    for (const count of [...PLURAL_SAMPLES, 1.5]) {
      const { value } = format.formatToParts(count).find(({ type }) => type === 'currency')!;
      const name = value.toLowerCase().replace(/\s/g, ' ').replaceAll('’', "'");
      if (value !== currency) names.set(name, (names.get(name) ?? currency) === currency ? currency : null);
    }
  }
  return names;
});

/** A full name such as `Canadian dollars`, in English or the page's language. The first call for a language is slow. */
export function fullNameAfter(text: string, position: number, hints: LocaleHints): Sign | undefined {
  return signFrom(text, position, 1, LONGEST_NAME, (name) => {
    const key = name.toLowerCase();
    const code = fullNames(languageOf(hints) ?? 'en').get(key) ?? fullNames('en').get(key);
    return code ? { code, isWeak: false } : undefined;
  });
}
