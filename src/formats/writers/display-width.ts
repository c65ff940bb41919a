import { eastAsianWidth } from 'get-east-asian-width';

const PLAIN_ASCII = /^[ -~]*$/;
/** Control characters could move the cursor, and direction overrides could reorder the columns beside them. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\u202A-\u202E\u2066-\u2069]/gu;
const INVISIBLE = /^[\p{M}\p{Default_Ignorable_Code_Point}]+$/u;
const EMOJI = /\p{Emoji_Presentation}|\uFE0F/u;
let segmenter: Intl.Segmenter | undefined;

/** The text on one line, with nothing in it that a terminal would obey. */
export function printable(text: string): string {
  return PLAIN_ASCII.test(text) ? text : text.replace(/[\t-\r\u2028\u2029]+/g, ' ').replace(UNPRINTABLE, '\uFFFD');
}

/** How many cells of a terminal the text takes. */
export function displayWidth(text: string): number {
  if (PLAIN_ASCII.test(text)) return text.length;
  let width = 0;
  for (const grapheme of graphemes(text)) width += graphemeWidth(grapheme);
  return width;
}

/** Shortens the text to `width` cells, ending in an ellipsis. */
export function truncate(text: string, width: number): string {
  if (PLAIN_ASCII.test(text)) return text.length <= width ? text : `${text.slice(0, width - 1)}…`;
  let used = 0;
  let kept = '';
  for (const grapheme of graphemes(text)) {
    used += graphemeWidth(grapheme);
    if (used > width) return `${kept}…`;
    if (used < width) kept += grapheme;
  }
  return text;
}

function* graphemes(text: string): Iterable<string> {
  for (const { segment } of (segmenter ??= new Intl.Segmenter()).segment(text)) yield segment;
}

function graphemeWidth(grapheme: string): number {
  if (INVISIBLE.test(grapheme)) return 0;
  return EMOJI.test(grapheme) ? 2 : eastAsianWidth(grapheme.codePointAt(0)!);
}
