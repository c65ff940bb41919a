import { addressOf } from './address.js';
import type { Page } from './page.js';
import { Tag, TagSet, VOID_TAGS } from './tags.js';
import { isBlock, isHidden } from './text.js';
import type { Attribute, NodeId, Tree } from './tree.js';

const ESCAPES: Readonly<Record<string, string>> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&#39;',
  '\r': '&#13;',
};
const NOT_IN_XML = /[^\t\n\r -\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu;
const NAME_START = 'A-Za-z_\\xC0-\\xD6\\xD8-\\xF6\\xF8-\\u02FF\\u0370-\\u037D\\u037F-\\u1FFF\\u3001-\\uD7FF';
const NOT_IN_XML_NAME = new RegExp(`[^\\u0300-\\u036F${NAME_START}\\d.-]+`, 'g');
const XML_NAME_START = new RegExp(`^[${NAME_START}]`);

const RAW_TEXT = new TagSet('script style xmp iframe noembed noframes plaintext');
const CONTENT_TAGS = new TagSet(`
  a b blockquote br caption code dd del dl dt em figcaption figure h1 h2 h3 h4 h5 h6 hr i img li ol p pre s strong
  sub sup table tbody td tfoot th thead tr u ul`);
const CONTENT_ATTRIBUTES = new Set(['alt', 'colspan', 'rowspan', 'start']);
/** Elements that hold no running text, although a browser may show something for them. */
export const NOT_CONTENT = new TagSet('head svg select textarea');

/** Escapes text for an element or a quoted attribute. */
export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => ESCAPES[character]!);
}

/** Escapes text for an element or an attribute in double quotes. Characters that XML forbids become U+FFFD. */
export function escapeXml(text: string): string {
  return text.replace(/[&<>"\r]/g, (character) => ESCAPES[character]!).replace(NOT_IN_XML, '\uFFFD');
}

/** The nearest valid XML name: `Unit price` gives `Unit_price`, and `2024` gives `_2024`. */
export function xmlName(text: string): string {
  const name = text.trim().replace(NOT_IN_XML_NAME, '_');
  return XML_NAME_START.test(name) ? name : `_${name}`;
}

/** Visits the siblings from `first` to `last` and all in them, without recursion. `enter` says whether to go in. */
export function walk(
  tree: Tree,
  first: NodeId,
  last: NodeId,
  enter: (node: NodeId) => boolean,
  leave: (node: NodeId) => void,
): void {
  const open: NodeId[] = [];
  for (let node = first; node < tree.end[last]!;) {
    if (enter(node)) open.push(node++);
    else node = tree.end[node]!;
    while (open.length > 0 && tree.end[open.at(-1)!]! <= node) leave(open.pop()!);
  }
}

const escapeText = (text: string): string => text.replace(/[&<>]/g, (character) => ESCAPES[character]!);

function startTag(name: string, attributes: readonly Attribute[]): string {
  return `<${name}${attributes.map(([key, value]) => ` ${key}="${escapeText(value).replaceAll('"', '&quot;')}"`).join('')}>`;
}

/** A node's markup, written out from the tree. */
export function outerHtml(tree: Tree, root: NodeId): string {
  const nameOf = (node: NodeId): string => (tree.kind === 'json' ? xmlName(tree.name(node)) : tree.name(node));
  let html = '';
  const enter = (node: NodeId): boolean => {
    if (tree.isElement(node)) html += startTag(nameOf(node), tree.attributes(node));
    else if (tree.kind === 'html' && node > 0 && RAW_TEXT.has(tree.tag[tree.parent[node]!]!)) html += tree.data(node);
    else html += escapeText(tree.data(node));
    return true;
  };
  walk(tree, root, root, enter, (node) => {
    if (tree.isElement(node) && !(tree.hasHtmlNames && VOID_TAGS.has(tree.tag[node]!))) html += `</${nameOf(node)}>`;
  });
  return html;
}

/** The absolute address of a link or image, unless following it would run a script. */
export function safeAddressOf(page: Page, node: NodeId): string | undefined {
  if (page.tree.tag[node] === Tag.A && page.tree.attribute(node, 'href') === undefined) return undefined;
  const address = addressOf(page, node);
  const protocol = address && URL.parse(address, 'https://relative.invalid')?.protocol;
  return protocol && /^(?:https?|ftp|file|mailto|tel):$/.test(protocol) ? address : undefined;
}

/** The visible content of siblings as HTML that is safe to show: structure, links and images, with no script or style. */
export function cleanHtml(page: Page, first: NodeId, last: NodeId = first): string {
  const { tree } = page;
  // A lone cell or item makes no sense outside its table or list.
  const isBare = (node: NodeId): boolean =>
    node === first && first === last && /^(?:t[dh]|li|d[dt])$/.test(tree.name(node));
  const keptName = (node: NodeId): string | undefined => {
    if (isBare(node)) return undefined;
    if (tree.hasHtmlNames && CONTENT_TAGS.has(tree.tag[node]!)) return tree.name(node);
    return node !== first && isBlock(tree, node) && !tree.isTransparent(node) ? 'div' : undefined;
  };
  let html = '';
  let preformattedEnd = 0;
  const enter = (node: NodeId): boolean => {
    const tag = tree.tag[node]!;
    if (tag === Tag.Text) {
      html += escapeText(node < preformattedEnd ? tree.data(node) : tree.data(node).replace(/[ \t\n\r\f]+/g, ' '));
      return false;
    }
    if (node !== first && (isHidden(tree, node) || (tree.hasHtmlNames && NOT_CONTENT.has(tag)))) return false;
    if (tag === Tag.Pre) preformattedEnd = Math.max(preformattedEnd, tree.end[node]!);
    const name = keptName(node);
    if (name === undefined) return true;
    const attributes = tree.attributes(node).filter(([key]) => CONTENT_ATTRIBUTES.has(key));
    const address = tag === Tag.A || tag === Tag.Img ? safeAddressOf(page, node) : undefined;
    if (address !== undefined) attributes.unshift([tag === Tag.A ? 'href' : 'src', address]);
    else if (tag === Tag.Img) return false;
    html += startTag(name, attributes);
    return !VOID_TAGS.has(tag);
  };
  walk(tree, first, last, enter, (node) => {
    const name = keptName(node);
    if (name !== undefined) html += `</${name}>`;
  });
  return html.trim();
}

export const XML_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n';

/** An XML name without its prefix. */
export const localPart = (name: string): string => name.slice(name.indexOf(':') + 1);
