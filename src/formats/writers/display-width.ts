import stringWidth from 'string-width';

const PLAIN_ASCII = /^[ -~]*$/;
/** Control characters could move the cursor, and direction overrides could reorder the columns beside them. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\u202A-\u202E\u2066-\u2069]/gu;
let segmenter: Intl.Segmenter | undefined;

/** The text on one line, with nothing in it that a terminal would obey. */
export function printable(text: string): string {
  return PLAIN_ASCII.test(text) ? text : text.replace(/[\t-\r\u2028\u2029]+/g, ' ').replace(UNPRINTABLE, '\uFFFD');
}

/** Shortens the text to `width` cells, ending in an ellipsis. */
export function truncate(text: string, width: number): string {
  if (PLAIN_ASCII.test(text)) return text.length <= width ? text : `${text.slice(0, width - 1)}…`;
  let used = 0;
  let kept = '';
  for (const { segment } of (segmenter ??= new Intl.Segmenter()).segment(text)) {
    used += stringWidth(segment);
    if (used > width) return `${kept}…`;
    if (used < width) kept += segment;
  }
  return text;
}
