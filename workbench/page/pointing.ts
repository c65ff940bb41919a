// Which node the pointer, a selection or the arrow keys mean.
import type { TextRange } from '../shell/api.js';
import { elementAt, isText, type ShownPage } from './shown-page.js';

const STRESS = /^(?:b|i|em|strong|u|mark|sup|sub|wbr|abbr|a|span|font)$/;
const EMPHASIS = /^(?:b|i|em|strong|u|mark|sup|sub|abbr)$/;
const SEARCH_HIT = /highlight|(?:^|[^a-z])(?:hit|match|keyword)/i;

const hasWords = (node: Node): boolean => /\S/.test(node.textContent ?? '');
const isLabel = (node: Node): boolean => /:\s*$/.test(node.textContent!);

/** Text is a value of its own where a line break, a block or a label parts it from the rest of its element. */
function standsAlone(text: Text): boolean {
  const isBoundary = (sibling: Element): boolean =>
    sibling.localName === 'br' || (hasWords(sibling) && (!STRESS.test(sibling.localName) || isLabel(sibling)));
  return [...text.parentElement!.children].some(isBoundary);
}

/** A stressed word or a search hit means the text that it stands in. A label, what follows one and a figure do not. */
export function wholeValueOf(node: Node): Node {
  const { localName = '', parentElement: parent, previousSibling: before } = node as Partial<Element>;
  const isStress = EMPHASIS.test(localName) || (localName === 'span' && SEARCH_HIT.test((node as Element).className));
  if (!isStress || !parent || isLabel(node) || (before && isLabel(before)) || !/\p{L}{2}/u.test(node.textContent!))
    return node;
  const isInText = [...parent.childNodes].some(
    (sibling) => isText(sibling) && hasWords(sibling) && !standsAlone(sibling),
  );
  return isInText ? parent : node;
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

/** The parent, unless that is the whole page. */
export function widerThan(page: ShownPage, node: Node): Node | undefined {
  const parent = node.parentElement;
  return parent && parent !== page.document.body && page.idOf(parent) !== undefined ? parent : undefined;
}

/** The child that holds `towards`, or else the first. */
export function narrowerThan(node: Node, towards: Node | null = null): Node | undefined {
  const children = [...node.childNodes].filter((child) => hasWords(child) || child.nodeName === 'IMG');
  if (children.length === 1 && isText(children[0]!)) return undefined;
  return children.find((child) => child.contains(towards)) ?? children[0];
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
