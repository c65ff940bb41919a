// Amounts of money: a number, the currency beside it, and what that currency says about the number's marks.
import { decimalMarkOf, type LocaleHints } from '../locale.js';
import { mapMatch, matchAt, type Match, type Money } from '../match.js';
import { areJoined, mayOpenRange, rangeOf } from '../ranges.js';
import { CENT_NAME, endsPrice, withCentsAfter, withSpacedPart } from './cents.js';
import { WITH_THOUSANDTHS, WITHOUT_CENTS } from './currencies.js';
import { currencyOf, fullNameAfter, readSign, signAfter, signBefore, type Sign } from './currency.js';
import { withMagnitude } from './magnitude.js';
import { unlessPartial, withoutCount } from './neighbours.js';
import { isBracketed, negated, scanAmounts, withSign } from './number.js';
import { NUMERAL, readNumeral, shiftDecimal } from './numeral.js';

/** A number, and the sign that makes it money if it has one. Its span includes the sign. */
export interface Price extends Match<number> {
  readonly sign?: Sign;
  /** The number as it is written. */
  readonly numeral: string;
}

/** What may stand between a number and the sign after it: a mark with no cents, or the number of a note. */
const BEFORE_SIGN = /[.,](?= ?\p{Sc})|[.,] -|[⁰¹²³⁴-⁹]+|\+/uy;
const CENTS_ALONE = new RegExp(String.raw` ?(?=¢|cent|pence)${CENT_NAME}|p\b`, 'iuy');
/** Fuel and energy are priced in tenths of a cent. */
const PER_FINE_UNIT = / ?(?:\/|per|pro|je|le|el|al|a) ?(?:l|lt|ltr|lit(?:er|re|ro)|gal|gallon|kWh|therm|min|share)\b/iy;
const COUNTRY_BEFORE = /(?<![A-Za-z])[A-Z]{1,3} $/;
const SHORT_SIGN = String.raw`[\p{L}\p{Sc}]{1,3}`;
const PLAIN_PRICE = new RegExp(String.raw`^(?:(${SHORT_SIGN}) ?)?(?=\d)(${NUMERAL})(?: ?(${SHORT_SIGN}))?$`, 'u');
const WORD_AFTER = / {1,2}[\p{L}\p{M}]{2}/uy;

const isCode = (sign: Sign): boolean => sign.code === sign.text.toUpperCase();
const isDigit = (character = ''): boolean => character >= '0' && character <= '9';

/** The sign before an amount, with the country of `US $5`. */
function leadingSign(text: string, position: number, hints: LocaleHints): Sign | undefined {
  const sign = signBefore(text, position, hints);
  if (sign?.text !== '$') return sign;
  const country = COUNTRY_BEFORE.exec(text.slice(Math.max(0, sign.start - 5), sign.start))?.[0];
  // Other single letters are sizes, as in `S $12`.
  if (!country || /^[^CR] /.test(country)) return sign;
  const code =
    currencyOf(`${country.trim()}$`, hints) ?? (country.length > 3 ? currencyOf(country.trim(), hints) : null);
  return code ? { ...sign, code, start: sign.start - country.length } : sign;
}

function trailingSign(text: string, position: number, hints: LocaleHints, isDeclared: boolean): Sign | undefined {
  const from = position + (matchAt(BEFORE_SIGN, text, position)?.[0].length ?? 0);
  const sign = signAfter(text, from, hints);
  // `dollars` may go on as `dollars canadiens`.
  const mayBeName = sign
    ? /^[\p{L}\p{M}]{4}/u.test(sign.text) && sign.end < text.length
    : matchAt(WORD_AFTER, text, from);
  const name = isDeclared && mayBeName ? fullNameAfter(text, from, hints) : undefined;
  return name && name.end > (sign?.end ?? 0) ? name : sign;
}

/** In `2 $5.00` and `Size 2 $ 5.00` the sign belongs to the second number. */
function leadsNext(text: string, amount: Match, sign: Sign): boolean {
  if (isDigit(text[sign.end])) return sign.start > amount.end;
  const next = text.slice(sign.end, sign.end + 20);
  return /^(?:[$£₹]|[A-Z]{3}|R[ps]\.?|R\$)$/.test(sign.text) && /^ \d[\d.,]*(?![\d.,]| ?[\p{Sc}A-Z])/u.test(next);
}

/** `99¢` and `50p`. */
function centsAlone(amount: Match<number>, text: string, hints: LocaleHints): Omit<Price, 'numeral'> | undefined {
  const name = matchAt(CENTS_ALONE, text, amount.end)?.[0];
  if (!name || (name === 'p' && !(amount.value! < 100)) || name === 'P') return undefined;
  const end = amount.end + name.length;
  const code = name.endsWith('¢') ? currencyOf('$', hints) : /^ ?p/i.test(name) ? 'GBP' : null;
  const sign = { code, isWeak: code === null || name === 'p', text: '¢', start: amount.end, end };
  return { ...mapMatch(amount, (value) => shiftDecimal(value, -2)), end, power: -2, sign };
}

/** Of two signs, a code tells more than a symbol, as in `$5 CAD`, and a strong sign more than a weak one. */
function chooseSign(before: Sign | undefined, after: Sign | undefined): Sign | undefined {
  if (!before || !after) return before ?? after;
  if (before.isWeak !== after.isWeak) return before.isWeak ? after : before;
  const isTelling = (isCode(after) || /^[\p{L}.]{4}/u.test(after.text)) && !isCode(before) && after.code !== null;
  // `C$5 dollars` stays Canadian.
  if (!isTelling || (!isCode(after) && before.text !== '$')) return before;
  return { ...after, start: before.start };
}

/** Reads the signs and the cents around one number. No sign before `usedUpTo` is free. */
function priceAt(
  number: Match<number>,
  text: string,
  usedUpTo: number,
  hints: LocaleHints,
  isDeclared: boolean,
): Price {
  // Accounts write a loss as `$(5.00)`.
  const isLoss = text[number.end] === ')' && number.start <= 3 && /^\p{Sc} ?\($/u.test(text.slice(0, number.start));
  const isMinus = isLoss || text[number.start - 1] === '-' || text[number.start - 1] === '−';
  const leading = leadingSign(text, isMinus ? number.start - 1 : number.start, hints);
  // The `R` of `R-5` and the `Rs` of `5Rs 10` lead no amount.
  const before = leading && leading.start >= usedUpTo && !(isMinus && leading.isWeak) ? leading : undefined;

  let amount = number;
  const spaced = withSpacedPart(number, text, before !== undefined);
  if (spaced) {
    const next = signAfter(text, spaced.end, hints);
    if (next ? !leadsNext(text, spaced, next) : endsPrice(text, spaced.end)) amount = spaced;
  }
  let after = trailingSign(text, amount.end, hints, isDeclared);
  if (before && !after) amount = withoutCount(amount, text, before, hints);
  const numeral = text.slice(amount.start, amount.end);
  const cents = withCentsAfter(amount, text, after && !before ? after.end : amount.end);
  const isSplit = cents !== undefined && (before ?? after) !== undefined;
  const isEuroSplit = isSplit && after?.text === '€' && amount.start === 0;
  if (after && !isEuroSplit && leadsNext(text, amount, after)) after = undefined;
  // In `$5$6` and `EUR5EUR6` each sign leads.
  if (after && before && isDigit(text[after.end])) after = undefined;

  const sign = chooseSign(before, after);
  if (!sign || (sign.isWeak && sign.start === amount.end)) {
    const alone = sign?.text === 'p' ? undefined : centsAlone(amount, text, hints);
    if (alone) return { ...alone, numeral };
  }
  if (!sign) return { ...amount, numeral };
  if (isSplit) amount = cents;
  if (isMinus && sign.start < number.start) amount = negated(amount);
  const [start, end] = [Math.min(amount.start, sign.start), Math.max(amount.end + Number(isLoss), sign.end)];
  // Spelled out, since a spread that adds keys takes several times as long.
  const { value, readings, proves, power, loose, unreadable } = amount;
  return { start, end, value, readings, proves, power, loose, unreadable, sign, numeral: isSplit ? '' : numeral };
}

/** One price for `26-50 €`, `$26-50` or `26 € to 50 €`, if that is what two prices are. */
function priceRange(text: string, lower: Price, upper: Price): Price | undefined {
  if (lower.isRange || text[upper.end] === '%' || !areJoined(text, lower, upper)) return undefined;
  const [own, other] = [lower.sign, upper.sign];
  if (own ? other && own.code !== other.code && own.text !== '$' : other && !mayOpenRange(text, lower, upper)) {
    return undefined;
  }
  // An upper end with no sign adds nothing but its magnitude, and in `$5 - 10 left` it is none.
  if (own && !other && !upper.power && !endsPrice(text, upper.end)) return undefined;
  const range = rangeOf(lower, upper);
  return range && { ...range, sign: other && (!own || isCode(other)) ? other : own, numeral: lower.numeral };
}

/** The quick way for a text that is one short sign and one numeral, as most prices are. */
export function plainPrice(text: string, hints: LocaleHints): Price | undefined {
  const [, before, numeral = '', after] = PLAIN_PRICE.exec(text) ?? [];
  const written = before && after ? undefined : (before ?? after);
  const currency = written ? readSign(written, hints) : undefined;
  if (!written || !currency || currency.isWeak) return undefined;
  const { value, readings, proves, loose } = readNumeral(numeral) ?? {};
  if (!Number.isFinite(value)) return undefined;
  if (after && withMagnitude({ start: 0, end: numeral.length, value }, text, hints, true).end > numeral.length)
    return undefined;
  const start = before ? 0 : text.length - written.length;
  const sign = { code: currency.code, isWeak: false, text: written, start, end: start + written.length };
  return { start: 0, end: text.length, value, readings, proves, loose, sign, numeral };
}

/** Every number of a text, with its currency sign where it has one. */
export function scanPrices(text: string, hints: LocaleHints, isDeclared: boolean): Price[] {
  const plain = plainPrice(text, hints);
  if (plain) return [plain];
  const prices: Price[] = [];
  for (const number of scanAmounts(text, hints, 'money')) {
    const last = prices.at(-1);
    if (last && number.start < last.end) continue;
    const price = unlessPartial(priceAt(number, text, last?.end ?? 0, hints, isDeclared), last, text);
    const range = last && priceRange(text, last, price);
    if (range) prices[prices.length - 1] = range;
    else if (isBracketed(price, text) && price.sign)
      prices.push({ ...price, ...negated(price), start: 0, end: text.length });
    else prices.push(price.start > (last?.end ?? 0) ? { ...price, ...withSign(price, text) } : price);
  }
  return prices;
}

/** A currency's minor units tell whether the three digits of `1.250` are decimals. */
function settledByCurrency(price: Price, code: string | null, text: string, hints: LocaleHints): Match<number> {
  const mark = /^[1-9][\d.,' ]*([.,])\d{3}$/.exec(price.numeral)?.[1];
  if (!mark || price.power || price.unreadable) return price;
  if (WITH_THOUSANDTHS.has(code ?? '')) {
    // The Gulf groups with commas, and Tunisia sets off its millimes with them.
    return mark === '.' ? { ...price, suggests: '.' } : code === 'TND' ? { ...price, suggests: ',' } : price;
  }
  const hasBothMarks = price.numeral.includes('.') && price.numeral.includes(',');
  // Colombia marks its millions with an apostrophe.
  if ((WITHOUT_CENTS.has(code ?? '') && !hasBothMarks) || /'\d{3}\.\d{3}$/.test(price.numeral)) {
    const { start, end, isRange } = price;
    return { start, end, isRange, value: Math.sign(price.value!) * Number(price.numeral.replace(/\D/g, '')) };
  }
  const hasLanguage = decimalMarkOf(hints.language ?? '') !== undefined;
  if (matchAt(PER_FINE_UNIT, text, price.end)) return hasLanguage ? price : { ...price, suggests: mark as '.' | ',' };
  return !price.sign && code === null && hasLanguage ? price : { ...price, suggests: mark === '.' ? ',' : '.' };
}

/** A price as money, in its own currency or else in `fallback`. */
export function moneyOf(price: Price, text: string, hints: LocaleHints, fallback: string | null = null): Match<Money> {
  const currency = price.sign ? price.sign.code : fallback;
  const money = mapMatch(settledByCurrency(price, currency, text, hints), (amount) => ({ amount, currency }));
  const isPlain = !price.sign || (!price.sign.isWeak && currency !== null);
  return isPlain ? money : { ...money, loose: money.loose || price.sign.isWeak, hasSharedSign: currency === null };
}

/** The amounts of a text that have a currency. A weak sign needs cents beside it, and no other price. */
export function scanMoney(text: string, hints: LocaleHints): Match<Money>[] {
  const prices = scanPrices(text, hints, false);
  const strong = prices.filter(({ sign }) => sign && !sign.isWeak);
  const found = strong.length > 0 ? strong : prices.filter(({ sign, numeral }) => sign && /[.,]\d\d$/.test(numeral));
  return found.map((price) => moneyOf(price, text, hints));
}
