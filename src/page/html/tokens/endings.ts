// Finds the ends of the stretches in which tags mean nothing. Each gives the page's length if the end is missing.
import { COMMON_NAMES, Tag } from '../../tags.js';
import type { HtmlSource } from '../source.js';
import { Byte, endsTagName, lowerCase } from './bytes.js';

const ESCAPED_SCRIPT_MARK = /-->|<\/?script[\t\n\f\r />]/gi;

export function indexOrEnd({ latin1 }: HtmlSource, text: string, from: number): number {
  const index = latin1.indexOf(text, from);
  return index < 0 ? latin1.length : index;
}

/** The `>` that ends a comment whose text begins at `start`. */
export function commentEnd(source: HtmlSource, start: number): number {
  const { bytes } = source;
  for (let at = indexOrEnd(source, '>', start); at < bytes.length; at = indexOrEnd(source, '>', at + 1)) {
    // The opening dashes may serve as the closing ones in `<!-->`, but not in `<!--!>`.
    const dashesEnd = bytes[at - 1] === Byte.Bang && at >= start + 3 ? at - 1 : at;
    if (bytes[dashesEnd - 1] === Byte.Dash && bytes[dashesEnd - 2] === Byte.Dash) return at;
  }
  return bytes.length;
}

function isEndTag(bytes: Buffer, at: number, name: string): boolean {
  const nameStart = at + 2;
  if (nameStart + name.length >= bytes.length || bytes[at + 1] !== Byte.Slash) return false;
  for (let index = 0; index < name.length; index++) {
    if (lowerCase(bytes[nameStart + index]!) !== name.charCodeAt(index)) return false;
  }
  return endsTagName(bytes[nameStart + name.length]!);
}

/** Between `<!--` and `-->`, a script may spell out a whole script element. Gives the place where that stops. */
function escapeEnd({ latin1 }: HtmlSource, start: number): number {
  let isInInnerScript = false;
  ESCAPED_SCRIPT_MARK.lastIndex = start;
  for (let mark; (mark = ESCAPED_SCRIPT_MARK.exec(latin1));) {
    const isEnd = mark[0].startsWith('</');
    if (mark[0] === '-->' || (isEnd && !isInInnerScript)) return mark.index;
    isInInnerScript = !isEnd;
  }
  return latin1.length;
}

/** The `<` of the end tag of an element such as `script` or `title`, whose text begins at `start`. */
export function rawTextEnd(source: HtmlSource, start: number, tag: Tag): number {
  const { bytes, latin1 } = source;
  const name = COMMON_NAMES[tag]!;
  let at = indexOrEnd(source, '<', start);
  while (at < bytes.length && !isEndTag(bytes, at, name)) {
    const escapes = tag === Tag.Script && bytes[at + 1] === Byte.Bang && latin1.startsWith('<!--', at);
    at = indexOrEnd(source, '<', escapes ? escapeEnd(source, at) : at + 1);
  }
  return at;
}
