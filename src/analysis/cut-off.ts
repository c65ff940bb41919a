// HTML that breaks off, as when a server fails halfway through a page. The parser closes whatever is open, so `$22.50`
// would pass for `$2`. Sloppy markup is common and no fault, so only an ending that no author would write counts.
import type { Page } from '../page/page.js';
import { TagSet, VOID_TAGS } from '../page/tags.js';
import type { NodeId, Tree } from '../page/tree.js';
import type { Problem } from '../syntax/problem.js';

const TAIL_LENGTH = 256;
const LONGEST_TAG = 8192;
/** Not in quotes, where a script writes a frame. */
const LAST_END_TAG = /<\/(?:body|html)\s*>(?!\s*(?:<\/html>)?\\?["'`])/i;
const DOCUMENT_START = /^(?:\s|<\?[^>]*>|<!--[^]*?-->)*<(?:!doctype|html|head|body)[\s>]/i;
const UNFINISHED_TAG = /<(?:\/?[a-z][^<>]*|[a-z][^<>"]*(?:"[^"]*"[^<>"]*)*"[^"]*|\/)?$/i;
/** Their end tags are optional, or authors have always left them out. */
const OFTEN_OPEN = new TagSet(`
  html head body p li dt dd rb rp rt rtc option optgroup caption colgroup thead tbody tfoot tr td th
  font center pre plaintext xmp listing frameset`);
const LISTS = new TagSet('ul ol dl table select');

/** Says where the markup breaks off, if it does. */
export function cutOffAt({ tree, markup, source }: Page): Problem | undefined {
  if (!markup) return undefined;
  // Nearly every page ends here, without being decoded.
  const likelyEnd = markup.lastIndexOf('</body>');
  if (likelyEnd >= 0 && LAST_END_TAG.test(markup.toString('latin1', likelyEnd, likelyEnd + TAIL_LENGTH)))
    return undefined;
  const text = markup.toString();
  const place = LAST_END_TAG.test(text) ? undefined : placeOfBreak(tree, text);
  if (place === undefined) return undefined;
  let line = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < text.length - 1; at = text.indexOf('\n', at + 1)) line++;
  return {
    code: 'cut-off',
    at: { file: source, line },
    cause: `the page breaks off inside ${place}`,
    remedy: 'Fetch or save it again',
  };
}

function placeOfBreak(tree: Tree, text: string): string | undefined {
  let last = tree.size - 1;
  while (last > 0 && !tree.sourceSpan(last)) last--;
  const isDocument = DOCUMENT_START.test(text.slice(0, LONGEST_TAG));
  const hasEndTags = /<\/[a-z]/i.test(text);
  if (!isDocument && !hasEndTags) return undefined;
  // The parser drops a tag that is unfinished, so it lies after the start of the last node.
  const [start, end] = tree.sourceSpan(last)!;
  if (UNFINISHED_TAG.test(text.slice(tree.isText(last) ? end : start + 1).slice(-LONGEST_TAG))) return 'a tag';

  const open = openElements(tree, last, text);
  const unclosed = open.filter((node) => !OFTEN_OPEN.has(tree.tag[node]!));
  if (unclosed.length === 0) return undefined;
  const place = `<${tree.name(unclosed[0]!)}>`;
  // An author who leaves elements open still ends the last line, or ends with a tag.
  const endsInText = !/(?:>\s*|\n)$/.test(text.slice(-TAIL_LENGTH));
  if (endsInText && unclosed[0] === open[0]) return place;
  const isClosedElsewhere = (node: NodeId): boolean => text.includes(`</${tree.name(node)}>`);
  if (!isDocument)
    return endsInText && isClosedElsewhere(open[0]!) && /^t[dh]$/.test(tree.name(open[0]!)) ? place : undefined;
  if (!hasEndTags) return undefined;
  // One wrapper that was never closed is a slip.
  return endsInText || unclosed.length > 1 || LISTS.has(tree.tag[unclosed[0]!]!) ? place : undefined;
}

/** The elements that only the end of the page closed, from the innermost on. */
function openElements(tree: Tree, last: NodeId, text: string): NodeId[] {
  const open: NodeId[] = [];
  const ending = text.slice(-TAIL_LENGTH).toLowerCase();
  let isLastTagUsed = false;
  for (let node = last; node > 0; node = tree.parent[node]!) {
    if (!tree.isElement(node) || VOID_TAGS.has(tree.tag[node]!) || tree.sourceSpan(node)?.[1] !== text.length) continue;
    // The page's last tag closes the innermost element of its name, and all inside that.
    if (!isLastTagUsed && ending.endsWith(`</${tree.name(node).toLowerCase()}>`))
      [isLastTagUsed, open.length] = [true, 0];
    else open.push(node);
  }
  return open;
}
