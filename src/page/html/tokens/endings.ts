// Finds the ends of the stretches in which tags mean nothing. Each gives the page's length if the end is missing.
import type { Bytes } from '../../../syntax/platform.js';
import { COMMON_NAMES, Tag } from '../../tags.js';
import type { HtmlSource } from '../source.js';
import { Byte, endsTagName, lowerCase } from './bytes.js';

/** The `>` that ends a comment whose text begins at `start`. */
export function commentEnd({ bytes, latin1 }: HtmlSource, start: number): number {
  for (let at = latin1.find('>', start); at < bytes.length; at = latin1.find('>', at + 1)) {
    // The opening dashes may serve as the closing ones in `<!-->`, but not in `<!--!>`.
    const dashesEnd = bytes[at - 1] === Byte.Bang && at >= start + 3 ? at - 1 : at;
    if (bytes[dashesEnd - 1] === Byte.Dash && bytes[dashesEnd - 2] === Byte.Dash) return at;
  }
  return bytes.length;
}

/** The `>` that ends a CDATA section whose text begins at `start`. */
export function cdataEnd({ bytes, latin1 }: HtmlSource, start: number): number {
  let at = latin1.find('>', start);
  while (at < bytes.length && !latin1.hasAt(at - 2, ']]')) at = latin1.find('>', at + 1);
  return at;
}

function isTagName(bytes: Bytes, start: number, name: string): boolean {
  if (start + name.length >= bytes.length) return false;
  for (let index = 0; index < name.length; index++) {
    if (lowerCase(bytes[start + index]!) !== name.charCodeAt(index)) return false;
  }
  return endsTagName(bytes[start + name.length]!);
}

function isEndTag(bytes: Bytes, at: number, name: string): boolean {
  return at + 1 < bytes.length && bytes[at + 1] === Byte.Slash && isTagName(bytes, at + 2, name);
}

/** Between `<!--` and `-->`, a script may spell out a whole script element. Gives the place where that stops. */
function escapeEnd({ bytes, latin1 }: HtmlSource, start: number): number {
  let isInInnerScript = false;
  let greater = latin1.find('>', start);
  for (let less = latin1.find('<', start + 1); ; less = latin1.find('<', less + 1)) {
    for (; greater < less; greater = latin1.find('>', greater + 1)) if (latin1.hasAt(greater - 2, '--')) return greater;
    if (less === bytes.length) return less;
    if (isTagName(bytes, less + 1, 'script')) isInInnerScript = true;
    else if (isEndTag(bytes, less, 'script')) {
      if (!isInInnerScript) return less;
      isInInnerScript = false;
    }
  }
}

/** The `<` of the end tag of an element such as `script` or `title`, whose text begins at `start`. */
export function rawTextEnd(source: HtmlSource, start: number, tag: Tag): number {
  const { bytes, latin1 } = source;
  const name = COMMON_NAMES[tag]!;
  let at = latin1.find('<', start);
  while (at < bytes.length && !isEndTag(bytes, at, name)) {
    const escapes = tag === Tag.Script && latin1.hasAt(at, '<!--');
    at = latin1.find('<', escapes ? escapeEnd(source, at) : at + 1);
  }
  return at;
}
