// Which node the pointer, a selection or the arrow keys mean.
import type { TextRange } from '../shell/api.js';
import { elementAt, isText, type ShownPage } from './shown-page.js';

const STRESS = /^(?:b|i|em|strong|u|mark|sup|sub|wbr|abbr|a|span|font)$/;

const hasWords = (node: Node): boolean => /\S/.test(node.textContent ?? '');

/** Text is a value of its own where a line break, a block or a label parts it from the rest of its element. */
function standsAlone(text: Text): boolean {
  const isBoundary = (sibling: Element): boolean =>
    sibling.localName === 'br' ||
    (hasWords(sibling) && (!STRESS.test(sibling.localName) || /:\s*$/.test(sibling.textContent!)));
  return [...text.parentElement!.children].some(isBoundary);
}

/** It looks through what covers the text at a point, such as a link stretched over a whole card. */
export function nodeAtPoint(page: ShownPage, x: number, y: number): Node | undefined {
  const isUnder = (node: Node): boolean =>
    [...page.rangeOf(node).getClientRects()].some(
      (box) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom,
    );
  const stack = page.document.elementsFromPoint(x, y).filter((element) => page.idOf(element) !== undefined);
  for (const element of stack) {
    if (element.localName === 'img') return element;
    const text = [...element.childNodes].filter(isText).find((node) => hasWords(node) && isUnder(node));
    if (text) return standsAlone(text) ? text : element;
  }
  return stack.find(({ localName }) => localName !== 'html' && localName !== 'body');
}

export function selectedPart(page: ShownPage): { node: Node; range: TextRange } | undefined {
  const selection = page.document.getSelection();
  if (!selection?.toString().trim()) return undefined;
  const {
    startContainer: start,
    startOffset,
    endContainer: end,
    endOffset,
    commonAncestorContainer,
  } = selection.getRangeAt(0);
  if (!isText(start) || !isText(end)) return undefined;
  const node = start === end && standsAlone(start) ? start : elementAt(commonAncestorContainer);
  return { node, range: [page.idOf(start)!, startOffset, page.idOf(end)!, endOffset] };
}

/** The parent that shows more than this node does. */
export function widerThan(page: ShownPage, node: Node): Node | undefined {
  const parent = node.parentElement;
  return parent && parent !== page.document.body && page.idOf(parent) !== undefined ? parent : undefined;
}

export function narrowerThan(node: Node): Node | undefined {
  const children = [...node.childNodes].filter((child) => hasWords(child) || child.nodeName === 'IMG');
  return children.length === 1 && isText(children[0]!) ? undefined : children[0];
}

/** Up and down go from value to value, left to the parent and right to the first child. */
export function nodeAfterKey(page: ShownPage, from: Node | undefined, key: string): Node | undefined {
  if (key === 'ArrowLeft') return from && widerThan(page, from);
  if (key === 'ArrowRight') return from && narrowerThan(from);
  if (key !== 'ArrowDown' && key !== 'ArrowUp') return undefined;
  const walker = page.document.createTreeWalker(page.document.body);
  walker.currentNode = from ?? page.document.body;
  const step = (): Node | null => (key === 'ArrowDown' ? walker.nextNode() : walker.previousNode());
  for (let node = step(); node; node = step()) {
    const isValue = isText(node) ? hasWords(node) : node.nodeName === 'IMG';
    const value = isText(node) && !standsAlone(node) ? elementAt(node) : node;
    if (isValue && value !== from && page.boxOf(node).width > 0) return value;
  }
  return undefined;
}

/** Such as `span.price`. */
export function nameOf(node: Node): string {
  if (isText(node)) return 'text';
  const { localName, classList, dataset } = node as HTMLElement;
  return dataset.name?.split(' ')[0] ?? [localName, ...[...classList].slice(0, 2)].join('.');
}
