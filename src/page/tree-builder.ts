import { DEFAULT_LIMITS, tooManyNodes, type Limits } from './limits.js';
import { Tag, TagNames } from './tags.js';
import { NONE, Tree, type Attribute, type NodeContent, type NodeId, type TreeKind } from './tree.js';

type Attributes = readonly (readonly [name: string, value: string])[] | Readonly<Record<string, string>>;

class StoredContent implements NodeContent {
  /** By node: a text's data, or an element's attributes if it has any. */
  readonly values: (string | Attribute[] | undefined)[] = [undefined];
  /** By node; 0 where it is not known. */
  readonly lines: number[] = [0];
  readonly numbers = new Set<NodeId>();
  readonly items = new Set<NodeId>();
  readonly namespaces = new Map<NodeId, ReadonlyMap<string, string>>();

  attribute(node: NodeId, name: string): string | undefined {
    return this.attributes(node).find((attribute) => attribute[0] === name)?.[1];
  }

  hasAttribute(node: NodeId, name: string): boolean {
    return this.attribute(node, name) !== undefined;
  }

  attributes(node: NodeId): Attribute[] {
    return (this.values[node] as Attribute[] | undefined) ?? [];
  }

  data(node: NodeId): string {
    return this.values[node] as string;
  }

  isBlank(node: NodeId): boolean {
    return !/\S/.test(this.data(node));
  }

  isNumber(node: NodeId): boolean {
    return this.numbers.has(node);
  }

  isItem(node: NodeId): boolean {
    return this.items.has(node);
  }

  declaredNamespace(node: NodeId, prefix: string): string | undefined {
    return this.namespaces.get(node)?.get(prefix);
  }

  sourceSpan(): undefined {
    return undefined;
  }

  line(node: NodeId): number | undefined {
    return this.lines[node] || undefined;
  }
}

/** Builds a tree from calls in document order. */
export class TreeBuilder {
  /** The line of the source that the next nodes stand on, for a reader that knows it. */
  line = 0;
  private readonly kind: TreeKind;
  private readonly maxNodes: number;
  private readonly tags: number[] = [Tag.Document];
  private readonly parents: NodeId[] = [NONE];
  private readonly names = new TagNames();
  private readonly content = new StoredContent();
  private current: NodeId = 0;

  constructor(kind: TreeKind, limits?: Partial<Limits>) {
    this.kind = kind;
    this.maxNodes = limits?.maxNodes ?? DEFAULT_LIMITS.maxNodes;
  }

  open(name: string, attributes: Attributes = []): void {
    const pairs = (Array.isArray(attributes) ? attributes : Object.entries(attributes)) as Attribute[];
    this.current = this.add(this.names.add(name), pairs.length > 0 ? pairs : undefined);
  }

  /** Notes that the open element is an item of an array. */
  markItem(): void {
    this.content.items.add(this.current);
  }

  /** Notes the namespaces that the open element declares, by prefix. */
  declare(namespaces: Readonly<Record<string, string>>): void {
    const declared = Object.entries(namespaces);
    if (declared.length > 0) this.content.namespaces.set(this.current, new Map(declared));
  }

  /** Adds a text node, unless `data` is empty. */
  text(data: string): void {
    if (data !== '') this.add(Tag.Text, data);
  }

  /** Adds the text of a number that no locale applies to. */
  number(digits: string): void {
    this.content.numbers.add(this.add(Tag.Text, digits));
  }

  close(): void {
    this.current = this.parents[this.current]!;
  }

  /** Ends any elements that are still open. */
  finish(): Tree {
    return new Tree(this.kind, new Int32Array(this.tags), new Int32Array(this.parents), this.names, this.content);
  }

  private add(tag: number, value: string | Attribute[] | undefined): NodeId {
    if (this.tags.length >= this.maxNodes) throw tooManyNodes(this.maxNodes);
    this.parents.push(this.current);
    this.content.values.push(value);
    this.content.lines.push(this.line);
    return this.tags.push(tag) - 1;
  }
}
