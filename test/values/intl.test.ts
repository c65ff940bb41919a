// What `Intl` writes in 40 locales is read back right or not at all.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readColumn } from '../../src/values/column.js';

const LOCALES = `en-US:USD en-GB:GBP en-IN:INR en-ZA:ZAR de-DE:EUR de-CH:CHF fr-FR:EUR fr-CA:CAD es-ES:EUR es-MX:MXN
  es-CL:CLP es-PE:PEN it-IT:EUR pt-BR:BRL nl-NL:EUR pl-PL:PLN cs-CZ:CZK hu-HU:HUF ro-RO:RON bs-BA:BAM bg-BG:BGN
  ru-RU:RUB uk-UA:UAH sv-SE:SEK da-DK:DKK fi-FI:EUR tr-TR:TRY el-GR:EUR he-IL:ILS ar-EG:EGP ar-KW:KWD fa-IR:IRR
  hi-IN:INR bn-BD:BDT th-TH:THB vi-VN:VND id-ID:IDR ja-JP:JPY zh-CN:CNY ko-KR:KRW`
  .split(/\s+/)
  .map((pair) => pair.split(':'));
const FOREIGN_CURRENCIES = ['EUR', 'USD', 'JPY', 'BHD'];
const DAY = 86_400_000;

/** Whole numbers of every length, of either sign. */
const integers = fc
  .tuple(fc.integer({ min: 1, max: 1e10 }), fc.integer({ min: 0, max: 9 }), fc.boolean())
  .map(([digits, cut, isNegative]) => Math.ceil(digits / 10 ** cut) * (isNegative ? -1 : 1));

/** Checks each text under the locale, and under the page's language alone. Gives the share that was read. */
function shareRead(type, locale, samples) {
  let count = 0;
  for (const [text, written] of samples) {
    for (const hints of [{ locale }, { language: locale }]) {
      const [{ value, problem }] = readColumn(type, [{ text }], hints);
      if (value === null || (problem && value === text)) expect(problem, text).toBeDefined();
      else expect(value, text).toEqual(written);
      if (!problem) count++;
    }
  }
  return count / (2 * samples.length);
}

const sample = (arbitrary, locale) =>
  fc.sample(arbitrary, { seed: LOCALES.findIndex(([tag]) => tag === locale), numRuns: 25 });

test.each(LOCALES)('numbers in %s', (locale) => {
  const plain = new Intl.NumberFormat(locale);
  const percent = new Intl.NumberFormat(locale, { style: 'percent', maximumFractionDigits: 1 });
  const samples = sample(integers, locale).flatMap((count) => [
    [plain.format(count), count],
    [plain.format(count / 1000), count / 1000],
    [percent.format(count / 1000), count / 10],
  ]);
  expect(shareRead('number', locale, samples)).toBe(1);
});

test.each(LOCALES)('rounded numbers in %s', (locale) => {
  const samples = ['short', 'long'].flatMap((compactDisplay) => {
    const format = new Intl.NumberFormat(locale, { notation: 'compact', compactDisplay });
    return [3, 4, 5, 6, 7, 8, 9, 10, 11, 12].map((power) => [
      format.format(12 * 10 ** (power - 1)),
      12 * 10 ** (power - 1),
    ]);
  });
  // Outside money, Britain's `1.2m` is read as metres. Bengali's short form has one text for two numbers.
  const isClear = ([text, number]) =>
    !/\dm$/.test(text) && !samples.some(([other, its]) => its < number && other.replace(/\s/g, '') === text);
  expect(shareRead('number', locale, samples.filter(isClear))).toBeGreaterThan(0.5);
});

test.each(LOCALES)('amounts in %s', (locale, own) => {
  const samples = [own, ...FOREIGN_CURRENCIES].flatMap((currency) =>
    ['symbol', 'code', ...(currency === own ? ['narrowSymbol', 'name'] : [])].flatMap((currencyDisplay) => {
      const format = new Intl.NumberFormat(locale, { style: 'currency', currency, currencyDisplay });
      const unit = 10 ** format.resolvedOptions().maximumFractionDigits;
      return sample(integers, locale).map((count) => [format.format(count / unit), { amount: count / unit, currency }]);
    }),
  );
  expect(shareRead('money', locale, samples)).toBe(1);
});

test.each(LOCALES)('dates in %s', (locale) => {
  const days = sample(fc.integer({ min: 0, max: 25_000 }), locale).map(
    (day) => new Date(day * DAY + 15.5 * (DAY / 24)),
  );
  const styles = [
    {},
    ...['short', 'medium', 'long', 'full'].map((dateStyle) => ({ dateStyle })),
    { dateStyle: 'long', timeStyle: 'short' },
  ];
  const samples = styles.flatMap((style) => {
    const format = new Intl.DateTimeFormat(locale, { ...style, timeZone: 'UTC' });
    return days.map((day) => [format.format(day), day.toISOString().slice(0, style.timeStyle ? 19 : 10)]);
  });
  expect(shareRead('date', locale, samples)).toBeGreaterThan(0.8);
});
