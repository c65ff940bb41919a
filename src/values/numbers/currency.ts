import { lazy } from '../lazy.js';
import { regionOf, type LocaleHints } from '../locale.js';

/** The signs and names of each currency. Names of three letters or more match in any case. */
const SIGNS_BY_CODE: Record<string, string> = {
  EUR: '€ euro euros eur евро ユーロ 欧元 유로',
  USD: 'US$ U$S $US usd 美元 달러 ドル',
  GBP: '£ gbp',
  JPY: '円 JP¥ yen 日元 엔',
  CNY: 'CN¥ RMB yuan 人民币',
  KRW: '₩ 원',
  INR: '₹',
  CHF: 'Fr. SFr. SFr Franken',
  CAD: 'C$ CA$ CAD$ CDN$ Can$ $CA',
  AUD: 'A$ AU$ AUD$',
  NZD: 'NZ$',
  HKD: 'HK$',
  SGD: 'S$ SG$',
  TWD: 'NT$',
  MXN: 'MX$ Mex$',
  BRL: 'R$ reais',
  RUB: '₽ руб. руб рублей рубля р.',
  UAH: '₴ грн. грн',
  PLN: 'zł',
  CZK: 'Kč',
  HUF: 'Ft',
  RON: 'lei',
  BGN: 'лв. лв',
  TRY: '₺ TL',
  ILS: '₪',
  THB: '฿ บาท baht',
  VND: '₫ đ VNĐ',
  IDR: 'Rp. Rp',
  MYR: 'RM',
  PHP: '₱',
  BDT: '৳',
  NGN: '₦',
  KZT: '₸',
  BTC: '₿',
  DEM: 'DM',
};

const byRegion = (codes: string): Record<string, string> =>
  Object.fromEntries(codes.split(' ').map((code) => [code.slice(0, 2), code]));

/** Signs that several countries use, with the currency meant where the locale is none of theirs. */
const SHARED_SIGNS: [signs: string, regions: Record<string, string>, otherwise: string | null][] = [
  ['$ dollar dollars', byRegion('CAD AUD NZD SGD HKD TWD MXN ARS CLP COP UYU'), 'USD'],
  ['¥', byRegion('CNY'), 'JPY'],
  ['元', byRegion('TWD HKD'), 'CNY'],
  ['kr. kr Kr. Kr kronor kroner', byRegion('SEK NOK DKK ISK'), null],
  ['Rs. Rs ₨ rupees', byRegion('PKR LKR NPR'), 'INR'],
];

/** ISO codes that are also English words or common abbreviations, as in "TOP 10". */
export const WORDLIKE_CODES = new Set('ALL AMD BAM BOB CUP GEL MAD MOP PEN SOS TOP ESP ATS SIT DOP'.split(' '));

type Meaning = (hints: LocaleHints) => string | null;

const meanings = lazy(() => {
  const table = new Map<string, Meaning>();
  const add = (signs: string, meaning: Meaning): void => {
    for (const sign of signs.split(' ')) {
      table.set(sign, meaning);
      if (/^\p{Ll}{3}/u.test(sign))
        table.set(sign.toUpperCase(), meaning).set(sign[0]!.toUpperCase() + sign.slice(1), meaning);
    }
  };
  for (const code of [...Intl.supportedValuesOf('currency'), 'BTC']) add(code, () => code);
  for (const [code, signs] of Object.entries(SIGNS_BY_CODE)) add(signs, () => code);
  for (const [signs, regions, otherwise] of SHARED_SIGNS)
    add(signs, (hints) => regions[regionOf(hints) ?? ''] ?? otherwise);
  return table;
});

export const currencySigns = (): string[] => [...meanings().keys()];

export const isCurrencySign = (sign: string): boolean => meanings().has(sign);

/** The ISO code that a sign stands for, or null if several are possible. */
export function currencyOf(sign: string, hints: LocaleHints): string | null {
  return meanings().get(sign)?.(hints) ?? null;
}
