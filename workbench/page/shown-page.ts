import type { NodeId, ShownNode, TextRange } from '../shell/api.js';

const HTML = 'http://www.w3.org/1999/xhtml';
const NAMESPACES = new Map([
  ['svg', 'http://www.w3.org/2000/svg'],
  ['math', 'http://www.w3.org/1998/Math/MathML'],
]);
/** Browsers lay out no deeper tree. Nodes below this depth stand side by side. */
const DEEPEST = 400;

export const isText = (node: Node): node is Text => node.nodeType === Node.TEXT_NODE;
export const elementAt = (node: Node): Element => (isText(node) ? node.parentElement! : (node as Element));

/** The engine's tree of a page, built in a frame, with the way from each node to its number and back. */
export class ShownPage {
  private readonly nodes: Node[] = [];
  private readonly ids = new Map<Node, NodeId>();

  constructor(
    readonly document: Document,
    shown: readonly ShownNode[],
  ) {
    const top = document.createDocumentFragment();
    const depths = [0];
    const holders: Node[] = [top];
    for (const [id, parent, content, attributes] of shown) {
      const holder = holders[parent]!;
      const node = attributes ? this.element(content, attributes, holder) : document.createTextNode(content);
      holder.appendChild(node);
      depths[id] = depths[parent]! + 1;
      holders[id] = depths[id] < DEEPEST ? node : holder;
      this.nodes[id] = node;
      this.ids.set(node, id);
    }
    if (top.firstElementChild?.localName === 'html') document.documentElement.replaceWith(top.firstElementChild);
    else document.body.append(top);
  }

  get window(): Window & typeof globalThis {
    return this.document.defaultView!;
  }

  node(id: NodeId): Node | undefined {
    return this.nodes[id];
  }

  idOf(node: Node | null): NodeId | undefined {
    return node ? this.ids.get(node) : undefined;
  }

  /** The range of a node, or of a part of its text. */
  rangeOf(node: Node, part?: TextRange): Range {
    const range = this.document.createRange();
    const [start, end] = part ? [this.node(part[0]), this.node(part[2])] : [];
    range.selectNode(node);
    if (part && start && end) {
      range.setStart(start, part[1]);
      range.setEnd(end, part[3]);
    }
    return range;
  }

  boxOf(node: Node): DOMRect {
    return (isText(node) ? this.rangeOf(node) : (node as Element)).getBoundingClientRect();
  }

  private element(name: string, attributes: NonNullable<ShownNode[3]>, parent: Node): Element {
    const { namespaceURI = HTML, localName } = parent as Partial<Element>;
    const namespace = NAMESPACES.get(name) ?? (localName === 'foreignObject' ? HTML : namespaceURI);
    // A parser accepts names that the DOM refuses.
    const safeName = /^[a-z][\w-]*$/i.test(name) ? name : 'span';
    const element = this.document.createElementNS(namespace, safeName);
    for (const [key, value] of attributes) if (/^[a-z_][\w.-]*$/i.test(key)) element.setAttribute(key, value);
    if (/^(?:a|button|input|select|textarea|summary)$/.test(name)) element.setAttribute('tabindex', '-1');
    if (name === 'details') element.setAttribute('open', '');
    return element;
  }
}
