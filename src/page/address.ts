import { encodeQuery } from './encoding.js';
import type { Page } from './page.js';
import { Tag } from './tags.js';
import { textOf } from './text.js';
import type { NodeId, Tree } from './tree.js';

/** Where lazy-loading scripts keep an image's real address, while `src` holds a placeholder. */
const LAZY_ATTRIBUTES = ['data-src', 'data-lazy-src', 'data-original', 'data-lazy', 'data-original-src', 'data-echo'];
const SOURCE_SETS = ['data-srcset', 'data-lazy-srcset', 'srcset'];
const PLACEHOLDER =
  /^data:|^about:|^#$|(?:^|\/)(?:blank|spacer|pixel|placeholder|transparent|loading|1x1)\.\w+(?:\?|$)/i;

/** Makes an address absolute. Where the page has no address of its own, a relative one stays as it is. */
export function resolveAddress(page: Page, text: string): string {
  const address = page.outputEncoding ? withEncodedQuery(text.trim(), page.outputEncoding) : text.trim();
  return URL.parse(address, page.baseUrl ?? page.url)?.href ?? text.trim();
}

/** A browser escapes the query of a web address in the page's encoding, and all else in UTF-8. */
function withEncodedQuery(address: string, encoding: string): string {
  if (/^(?!https?:|file:)[a-z][\w+.-]*:/i.test(address)) return address;
  const encode = (_: string, path: string, query: string): string =>
    path + encodeQuery(query.replace(/[\t\n\r]/g, ''), encoding);
  return address.replace(/^([^?#]*\?)([^#]*)/, encode);
}

function imageAddress(tree: Tree, node: NodeId): string | undefined {
  const read = (name: string): string | undefined => tree.attribute(node, name)?.trim() || undefined;
  const candidates = [
    ...LAZY_ATTRIBUTES.map(read),
    read('src'),
    ...SOURCE_SETS.map((name) => read(name)?.split(/\s/, 1)[0]!.replace(/,$/, '')),
  ];
  return candidates.find((address) => address !== undefined && !PLACEHOLDER.test(address)) ?? read('src');
}

function ownAddress(tree: Tree, node: NodeId): string | undefined {
  if (!tree.hasHtmlNames)
    return tree.attribute(node, 'href') ?? tree.attribute(node, 'url') ?? tree.attribute(node, 'src');
  if (tree.tag[node] === Tag.Meta) return tree.attribute(node, 'content');
  return tree.attribute(node, 'href') ?? imageAddress(tree, node);
}

/** The first link inside a node, or else its first image. */
function innerAddress(tree: Tree, node: NodeId): string | undefined {
  let image: string | undefined;
  for (let inner = node + 1; inner < tree.end[node]!; inner++) {
    const href = tree.tag[inner] === Tag.A ? tree.attribute(inner, 'href') : undefined;
    if (href !== undefined) return href;
    if (tree.tag[inner] === Tag.Img) image ??= imageAddress(tree, inner);
  }
  return image;
}

/** The absolute address that a node stands for: its link or image, else one inside it, else its text. */
export function addressOf(page: Page, node: NodeId): string | undefined {
  const { tree } = page;
  const address = ownAddress(tree, node) ?? innerAddress(tree, node) ?? (textOf(tree, node) || undefined);
  return address === undefined ? undefined : resolveAddress(page, address);
}
