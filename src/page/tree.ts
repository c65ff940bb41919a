import { integers } from './memory.js';
import { Tag, TagSet, type TagNames } from './tags.js';

/** A node's position in document order. 0 is the document node. */
export type NodeId = number;
export const NONE = -1;

export type TreeKind = 'html' | 'xml' | 'json' | 'text' | 'pdf';
export type Attribute = [name: string, value: string];

/** What the nodes hold. HTML reads it from the source on demand; other kinds store it. */
export interface NodeContent {
  attribute(node: NodeId, name: string): string | undefined;
  hasAttribute(node: NodeId, name: string): boolean;
  /** Whether it is plain without decoding that an attribute does not hold a text of printable ASCII. */
  attributeLacks?(node: NodeId, name: string, text: string): boolean;
  attributes(node: NodeId): Attribute[];
  data(node: NodeId): string;
  isBlank(node: NodeId): boolean;
  isNumber(node: NodeId): boolean;
  isItem?(node: NodeId): boolean;
  sourceSpan(node: NodeId): [start: number, end: number] | undefined;
  line(node: NodeId): number | undefined;
  /** The namespace that this element itself binds to a prefix. */
  declaredNamespace?(node: NodeId, prefix: string): string | undefined;
}

/** The elements that the parser adds where a page leaves them out, so that paths pass through them. */
export const TRANSPARENT_NAMES = ['html', 'head', 'body', 'tbody', 'thead', 'tfoot'];
const TRANSPARENT = new TagSet(TRANSPARENT_NAMES.join(' '));

interface Links {
  readonly firstChild: Int32Array;
  readonly nextSibling: Int32Array;
  readonly previousSibling: Int32Array;
}

/**
 * Finds the end of each node, and chains the nodes of each tag in `next`, from those in `first`. Going backwards, a
 * node's subtree is complete when it is reached. Until then its cell in `end` counts its descendants.
 */
function index(tag: Int32Array, parent: Int32Array, end: Int32Array, first: Int32Array, next: Int32Array): void {
  end.fill(0);
  first.fill(NONE);
  for (let node = parent.length - 1; node > 0; node--) {
    const size = end[node]! + 1;
    end[parent[node]!]! += size;
    end[node] = node + size;
    const own = tag[node]!;
    next[node] = first[own]!;
    first[own] = node;
  }
  end[0] = parent.length;
}

/** Going backwards, each node is its parent's first child so far. */
function link(parent: Int32Array): Links {
  const size = parent.length;
  const cells = new Int32Array(3 * size).fill(NONE);
  const column = (index: number): Int32Array => cells.subarray(index * size, (index + 1) * size);
  const [firstChild, nextSibling, previousSibling] = [column(0), column(1), column(2)];
  for (let node = size - 1; node > 0; node--) {
    const next = firstChild[parent[node]!]!;
    if (next !== NONE) previousSibling[next] = node;
    nextSibling[node] = next;
    firstChild[parent[node]!] = node;
  }
  return { firstChild, nextSibling, previousSibling };
}

/** A page as typed arrays, indexed by node. It never changes, and holds no comments, doctype or processing instructions. */
export class Tree {
  readonly kind: TreeKind;
  /** Whether names mean what they mean in HTML, as they do in the trees of plain text and PDF too. */
  readonly hasHtmlNames: boolean;
  readonly size: number;
  readonly tag: Int32Array;
  readonly parent: Int32Array;
  /** The descendants of `node` are `node + 1` up to `end[node] - 1`. */
  readonly end: Int32Array;
  /** What `perTree` has worked out, by the function that did. */
  readonly derived = new WeakMap<object, unknown>();
  private readonly names: TagNames;
  private readonly content: NodeContent;
  private readonly firstByTag: Int32Array;
  private readonly nextWithSameTag: Int32Array;
  private links: Links | undefined = undefined;

  /** `tag` and `parent` list the nodes in document order; the other links follow from them. */
  constructor(kind: TreeKind, tag: Int32Array, parent: Int32Array, names: TagNames, content: NodeContent) {
    const size = tag.length;
    // One allocation, since a typed array's buffer costs more to make than to fill.
    const cells = integers(2 * size + names.count);
    this.kind = kind;
    this.hasHtmlNames = kind !== 'xml' && kind !== 'json';
    this.size = size;
    this.tag = tag;
    this.parent = parent;
    this.end = cells.subarray(0, size);
    this.nextWithSameTag = cells.subarray(size, 2 * size);
    this.firstByTag = cells.subarray(2 * size);
    index(tag, parent, this.end, this.firstByTag, this.nextWithSameTag);
    this.names = names;
    this.content = content;
  }

  get firstChild(): Int32Array {
    return this.linked().firstChild;
  }

  get nextSibling(): Int32Array {
    return this.linked().nextSibling;
  }

  get previousSibling(): Int32Array {
    return this.linked().previousSibling;
  }

  /** Most wrappers only look down and up, so these links are made on first use. */
  private linked(): Links {
    return (this.links ??= link(this.parent));
  }

  /** The id that `tag` holds for elements of this name, or `NONE`, which no node has. */
  tagId(name: string): number {
    return this.names.find(name) ?? NONE;
  }

  /** The first element with this tag, or `NONE`. */
  firstWithTag(tag: number): NodeId {
    return this.firstByTag[tag] ?? NONE;
  }

  /** The elements with this tag, in order. */
  allWithTag(tag: number): NodeId[] {
    const nodes: NodeId[] = [];
    for (let node = this.firstWithTag(tag); node !== NONE; node = this.nextWithSameTag[node]!) nodes.push(node);
    return nodes;
  }

  /** An element's name, or `#text` or `#document`. */
  name(node: NodeId): string {
    return this.names.nameOf(this.tag[node]!);
  }

  attribute(node: NodeId, name: string): string | undefined {
    return this.isElement(node) ? this.content.attribute(node, name) : undefined;
  }

  hasAttribute(node: NodeId, name: string): boolean {
    return this.isElement(node) && this.content.hasAttribute(node, name);
  }

  /** A quick test that rules out most elements whose attribute does not hold `text`, which must be printable ASCII. */
  attributeMayHold(node: NodeId, name: string, text: string): boolean {
    return this.isElement(node) && !this.content.attributeLacks?.(node, name, text);
  }

  attributes(node: NodeId): Attribute[] {
    return this.isElement(node) ? this.content.attributes(node) : [];
  }

  /** A text node's text, decoded but not collapsed. */
  data(node: NodeId): string {
    return this.isText(node) ? this.content.data(node) : '';
  }

  isElement(node: NodeId): boolean {
    return this.tag[node]! > Tag.Text;
  }

  isText(node: NodeId): boolean {
    return this.tag[node] === Tag.Text;
  }

  /** Whether rules can see this node: an element, or text that is not blank. */
  isSelectable(node: NodeId): boolean {
    return this.isElement(node) || (this.isText(node) && !this.content.isBlank(node));
  }

  /** Whether this text node was a number in JSON. */
  isNumber(node: NodeId): boolean {
    return this.isText(node) && this.content.isNumber(node);
  }

  /** Whether this element was an item of an array in JSON, perhaps the only one. */
  isItem(node: NodeId): boolean {
    return this.content.isItem?.(node) ?? false;
  }

  /** Whether a child step looks through this element unless it names it. */
  isTransparent(node: NodeId): boolean {
    return this.hasHtmlNames && TRANSPARENT.has(this.tag[node]!);
  }

  /** The selectable children. */
  children(node: NodeId): NodeId[] {
    const children: NodeId[] = [];
    const { end } = this;
    for (let child = node + 1; child < end[node]!; child = end[child]!) {
      if (this.isSelectable(child)) children.push(child);
    }
    return children;
  }

  /** Where the node stands in the decoded source. An element that the parser implied may have no span. */
  sourceSpan(node: NodeId): [start: number, end: number] | undefined {
    return this.content.sourceSpan(node);
  }

  /** In XML, the namespace that a prefix stands for at this node. The prefix '' gives the default one. */
  namespaceOf(node: NodeId, prefix: string): string {
    for (let holder = node; holder > 0 && this.kind === 'xml'; holder = this.parent[holder]!) {
      const namespace = this.content.declaredNamespace?.(holder, prefix);
      if (namespace !== undefined) return namespace;
    }
    return '';
  }

  /** The line of the source on which the node starts, from 1. */
  line(node: NodeId): number | undefined {
    return this.content.line(node);
  }
}

/**
 * Wraps `compute` so that it runs once for each tree. The tree holds the result: as the key of a lasting `WeakMap`,
 * every tree would outlive V8's quick collections, and wait with its page for a full one.
 */
export function perTree<T>(compute: (tree: Tree) => T): (tree: Tree) => T {
  return (tree) => {
    let result = tree.derived.get(compute) as T | undefined;
    if (result === undefined) tree.derived.set(compute, (result = compute(tree)));
    return result;
  };
}
