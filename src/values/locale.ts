import { lazyByKey } from './lazy.js';

export interface LocaleHints {
  /** What the user or the wrapper says. It outranks what the values prove. */
  readonly locale?: string;
  /** The page's language. What the values prove outranks it. */
  readonly language?: string;
  /** The time of fetching, against which "3 days ago" is read. */
  readonly now?: Date;
}

export type DecimalMark = '.' | ',';
export type DateOrder = 'dmy' | 'mdy' | 'ymd';

/** The languages whose names of months, units and countries are known on any page, the most used first. */
export const MAJOR_LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'pt', 'nl', 'ru'];
export const KNOWN_LANGUAGES = [
  ...MAJOR_LANGUAGES,
  ...'pl cs sk sl hr ro hu el bg uk sv da nb fi et lv lt ca tr id hi th'.split(' '),
];

/** One count for each plural form that a language may have. */
export const PLURAL_SAMPLES = [1, 2, 3, 5, 11, 21];

const parseTag = lazyByKey((tag): Intl.Locale | undefined => {
  try {
    const locale = new Intl.Locale(
      tag
        .trim()
        .replaceAll('_', '-')
        .split(/[.,@ ]/)[0]!,
    );
    // `Intl` would answer for an unknown language with the machine's own, and results must not depend on that.
    return Intl.NumberFormat.supportedLocalesOf(locale.baseName).length > 0 ? locale : undefined;
  } catch {
    return undefined;
  }
});

/** Whether a tag such as `de-CH` or `pt_BR` names a locale that values can be read in. */
export function isLocale(tag: string): boolean {
  return parseTag(tag) !== undefined;
}

// The getters of `Intl.Locale` are slow, and these are asked for each value.
const partsOf = lazyByKey((tag) => {
  const locale = parseTag(tag);
  const region = locale?.maximize().region;
  return locale && { language: locale.language, region, tag: `${locale.language}-${region ?? '001'}` };
});

function localeOf({ locale, language }: LocaleHints): ReturnType<typeof partsOf> {
  return (locale ? partsOf(locale) : undefined) ?? (language ? partsOf(language) : undefined);
}

export function languageOf(hints: LocaleHints): string | undefined {
  return localeOf(hints)?.language;
}

/** The locale's country, or the likeliest one for its language. */
export function regionOf(hints: LocaleHints): string | undefined {
  return localeOf(hints)?.region;
}

/** The language and that country, such as `de-DE`. */
export function tagOf(hints: LocaleHints): string | undefined {
  return localeOf(hints)?.tag;
}

export const decimalMarkOf = lazyByKey((tag): DecimalMark | undefined => {
  const locale = parseTag(tag);
  if (!locale) return undefined;
  return new Intl.NumberFormat(locale.baseName, { numberingSystem: 'latn' }).format(0.5).includes(',') ? ',' : '.';
});

export const dateOrderOf = lazyByKey((tag): DateOrder | undefined => {
  const locale = parseTag(tag);
  // Plain English is written on both sides of the Atlantic, and Canada uses every order.
  if (!locale || (locale.language === 'en' && (locale.region ?? 'CA') === 'CA')) return undefined;
  const first = new Intl.DateTimeFormat(locale.baseName, { calendar: 'gregory' })
    .formatToParts(0)
    .find(({ type }) => type === 'day' || type === 'month' || type === 'year');
  return first?.type === 'year' ? 'ymd' : first?.type === 'month' ? 'mdy' : 'dmy';
});
