import { lazy } from '../lazy.js';

const DAY = String.raw`(?<day>\d\d?)(?:st|nd|rd|th|ST|ND|RD|TH|er|\.?[º°]|\.|-?го)?`;

/**
 * The ways to write a date, as regex sources, the more complete first. `month` is the source for a month's name.
 * `first` and `second` are a day and a month in an order that the spelling leaves open; `lastDay` ends a range.
 */
export function dateSpellings(month: string): string[] {
  const named = String.raw`(?<name>${month})[.׳]?`;
  const range = String.raw`(?:(?: ?- ?| to | through )(?<lastDay>\d\d?)(?:st|nd|rd|th|\.)?)?`;
  const year = String.raw`(?<year>[12]\d{3})(?!\d)`;
  const yearWord = String.raw`(?: ?(?:года|г\.|р\.|r\.))?`;
  // Digits that go on at either side are a version, an address or a telephone number.
  const start = String.raw`(?<!\d|\d[./])`;
  const end = String.raw`(?!\d|[./]\d)`;
  return [
    ...['-', '/', String.raw`\. ?`].map(
      (mark) => String.raw`${start}${year}${mark}(?<month>\d\d?)${mark}(?<day>\d\d?)${end}(?:(?<= \d\d?)\.)?`,
    ),
    String.raw`(?:(?<era>令和|平成|昭和|民國|民国) ?(?<eraYear>\d{1,3}|元)|${start}${year}) ?[年년] ?(?<month>\d\d?) ?[月월](?: ?(?<day>\d\d?) ?[日일号])?`,
    ...['-', ' ?/', String.raw`\. ?`].map(
      (mark) => String.raw`${start}(?<first>\d\d?)${mark}(?<second>\d\d?)${mark}${year}${end}${yearWord}`,
    ),
    String.raw`${start}(?:[Nn]gày )?(?<day>\d\d?) (?:[Tt]háng|thg) (?<month>\d\d?),? (?:năm )?${year}`,
    String.raw`${start}${DAY}${range}(?: of | de | d'|[ /-])?${named}(?:,? (?:del? |พ\.ศ\. ?)?|[,/-])?${year}${yearWord}`,
    String.raw`${named}[ -]?${DAY}${range}(?:, ?|[ -])${year}`,
    String.raw`${named} {1,2}(?<day>\d\d?)(?<clock> \d\d:\d\d:\d\d(?: [A-Z]{3,4}| [-+]\d{4})?) ${year}`,
    String.raw`${start}${year}(?:\. | m\. |[ -])${named}[ -](?<day>\d\d?)(?!\d)(?:\.| d\.)?`,
    String.raw`${start}(?<day>\d\d?)(?:-|/| (?=\S+ '?\d\d$))${named}[ /-]'?(?<shortYear>\d\d)${end}`,
    ...['-', ' ?/', String.raw`\.`].map(
      (mark) =>
        String.raw`${start}(?<!\d-)(?<first>\d\d?)${mark}(?<second>\d\d?)${mark}(?<shortYear>\d\d)${end}(?!-\d)`,
    ),
    String.raw`${named},? (?:de )?${year}${yearWord}`,
  ];
}

/** Any word may be a month, until it is looked up. Thai abbreviations have dots inside. */
const ANY_WORD = String.raw`(?<![\p{L}\p{M}])[\p{L}\p{M}]{2,14}(?:\.[\u0e00-\u0e7f]{1,2})?|[\u0e00-\u0e7f]\.[\u0e00-\u0e7f]`;

export const datePatterns = lazy(() => dateSpellings(ANY_WORD).map((source) => new RegExp(source, 'gu')));

/** The ways to write the first date of a range without its year, the more complete first. */
export const openingPatterns = lazy(() => {
  const named = String.raw`(?<name>${ANY_WORD})\.?`;
  const start = String.raw`(?<![\dA-Za-z#\p{Sc}]|\d[.,/:-])`;
  return [
    String.raw`${start}${DAY}(?: of | de | d'| )?${named}`,
    String.raw`${named} ?${DAY}(?!\d)`,
    String.raw`${start}(?<first>\d\d?)(?:/|\. ?(?=\d\d?\.)|(?<=\d\d)\.(?=\d\d))(?<second>\d\d?)(?!\d)\.?`,
    String.raw`${start}${DAY}(?!\d)`,
    named,
  ].map((source) => new RegExp(source, 'gu'));
});
