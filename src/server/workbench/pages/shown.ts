// A page as the front end shows it. It builds these nodes one by one, so no browser parses the page into another tree.
import { addressOf, resolveAddress } from '../../../page/address.js';
import type { Page } from '../../../page/page.js';
import { Tag } from '../../../page/tags.js';
import type { Attribute, NodeId } from '../../../page/tree.js';
import type { ShownNode } from '../protocol.js';
import { assetLink, shownStyles } from './assets.js';

const LEFT_OUT = new Set(
  `script noscript template meta base title object embed applet source track param portal
   fencedframe animate animatemotion animatetransform set`.split(/\s+/),
);
const FRAMES = new Set(['iframe', 'frame', 'frameset']);
/** Attributes that run code, load something, lead somewhere or take the focus. */
const ACTIVE_ATTRIBUTE =
  /^(?:on|data-wrapsmith)|(?:href|src|srcset|srcdoc|action|target)$|^(?:data|poster|background|ping|manifest|autofocus|autoplay|contenteditable|draggable|inert|tabindex|accesskey|integrity|crossorigin|popover|is)$/i;

function attributesOf(page: Page, node: NodeId, pageId: string): Attribute[] {
  const { tree } = page;
  const linkTo = (address: string | undefined): string => assetLink(pageId, resolveAddress(page, address ?? ''));
  const read = (name: string): string | undefined => tree.attribute(node, name);
  const kept = tree
    .attributes(node)
    .filter(([name]) => !ACTIVE_ATTRIBUTE.test(name))
    .map(([name, value]): Attribute => [name, name === 'style' ? shownStyles(value, pageId, page.baseUrl) : value]);
  const symbol = read('href') ?? read('xlink:href');
  if (read('background')) kept.push(['background', linkTo(read('background'))]);
  if (tree.name(node) === 'use' && symbol?.startsWith('#')) kept.push(['href', symbol]);
  if (tree.tag[node] === Tag.Img) return [['loading', 'lazy'], ...kept, ['src', linkTo(addressOf(page, node))]];
  // Links keep their look, and lead nowhere.
  if (tree.tag[node] === Tag.A && read('href') !== undefined) kept.push(['href', '#']);
  if (tree.name(node) === 'link')
    return [...kept.filter(([name]) => name === 'media'), ['rel', 'stylesheet'], ['href', linkTo(read('href'))]];
  return kept;
}

/** A frame's content is not in the tree, so a note takes its place, unless it is too small to be seen. */
function frameLook({ tree }: Page, node: NodeId): Attribute[] {
  return /^[01]$/.test(tree.attribute(node, 'width') ?? '') ? [] : [['data-wrapsmith-frame', '']];
}

function isLeftOut({ tree }: Page, node: NodeId): boolean {
  const name = tree.name(node).toLowerCase();
  if (name !== 'link') return LEFT_OUT.has(name);
  return !/^\s*stylesheet\s*$/i.test(tree.attribute(node, 'rel') ?? '') || !tree.attribute(node, 'href');
}

export function shownNodesOf(page: Page, pageId: string): ShownNode[] {
  const { tree } = page;
  const nodes: ShownNode[] = [];
  for (let node = 1; node < tree.size; node++) {
    const parent = tree.parent[node]!;
    if (tree.isText(node)) {
      const isStyle = tree.hasHtmlNames && tree.tag[parent] === Tag.Style;
      nodes.push([node, parent, isStyle ? shownStyles(tree.data(node), pageId, page.baseUrl) : tree.data(node)]);
    } else if (!tree.hasHtmlNames) {
      const attributes = tree.attributes(node).map(([name, value]) => ` ${name}="${value}"`);
      nodes.push([node, parent, 'div', [['data-name', tree.name(node) + attributes.join('')]]]);
    } else if (FRAMES.has(tree.name(node))) {
      nodes.push([node, parent, 'div', [...attributesOf(page, node, pageId), ...frameLook(page, node)]]);
      node = tree.end[node]! - 1;
    } else if (isLeftOut(page, node)) node = tree.end[node]! - 1;
    else nodes.push([node, parent, tree.name(node), attributesOf(page, node, pageId)]);
  }
  return nodes;
}
