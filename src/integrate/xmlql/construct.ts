import { xmlName } from '../../page/markup.js';
import { textOf } from '../../page/text.js';
import { NONE, type NodeId, type Tree } from '../../page/tree.js';
import { compareTexts } from '../../values/compare.js';
import type { Item, Query, Template } from './ast.js';
import { textOfOperand, valueOf, type Binding, type NodeValue } from './binding.js';
import type { Matcher } from './match.js';
import { compactXml, type XmlElement, type XmlItem } from './result.js';

/** Below this depth, a copy keeps only the text. */
const DEEPEST_COPY = 512;

/** Builds the result of a query. */
export class Builder {
  private readonly matcher: Matcher;
  private readonly count: () => void;
  private readonly identified = new Map<string, XmlElement>();
  /** For each element with an ID, what each binding gave it. */
  private readonly parts = new Map<XmlElement, XmlItem[][]>();

  /** `count` hears of each element that is made, and may refuse. */
  constructor(matcher: Matcher, count: () => void) {
    this.matcher = matcher;
    this.count = count;
  }

  build(query: Query): XmlItem[] {
    const items: XmlItem[] = [];
    this.add(query, null, items);
    // An element that is made later may stand in an earlier one's content, and must be complete to be compared.
    for (const [element, parts] of [...this.parts].reverse()) element.children = merged(parts, this.parts);
    return items;
  }

  private add(item: Item, binding: Binding, into: XmlItem[]): void {
    if (item.kind === 'template') this.addElement(item, binding, into);
    else if (item.kind === 'query') {
      for (const inner of sorted(this.matcher.solve(item.conditions, binding), item.order)) {
        for (const child of item.items) this.add(child, inner, into);
      }
    } else {
      const value = item.kind === 'text' ? item.text : (valueOf(binding, item.name) ?? '');
      if (typeof value === 'string') into.push(value);
      else this.addCopy(value, into);
    }
  }

  private addElement({ tag, skolem, attributes, children }: Template, binding: Binding, into: XmlItem[]): void {
    const id = skolem && JSON.stringify([skolem.name, ...skolem.args.map((arg) => textOfOperand(arg, binding))]);
    let element = id === undefined ? undefined : this.identified.get(id);
    if (!element) {
      const name = textOfOperand(tag, binding);
      into.push((element = this.element(name.split(':').map(xmlName).join(':'))));
      if (id !== undefined) {
        this.identified.set(id, element);
        this.parts.set(element, []);
      }
    }
    for (const { name, value } of attributes) {
      if (!element.attributes.has(name)) element.attributes.set(name, textOfOperand(value, binding));
    }
    const content = id === undefined ? element.children : [];
    for (const child of children) this.add(child, binding, content);
    this.parts.get(element)?.push(content);
  }

  private addCopy({ tree, node, isWhole }: NodeValue, into: XmlItem[]): void {
    if (isWhole || tree.isText(node)) into.push(this.copy(tree, node));
    else for (const child of this.copyChildren(tree, node)) into.push(child);
  }

  private copy(tree: Tree, node: NodeId, depth = 0): XmlItem {
    if (tree.isText(node)) return tree.data(node).trim();
    if (depth > DEEPEST_COPY) return textOf(tree, node);
    const element = this.element(validName(tree, tree.name(node)));
    for (const [name, value] of tree.attributes(node)) element.attributes.set(validName(tree, name), value);
    declarePrefixes(element, tree, node);
    element.children = this.copyChildren(tree, node, depth);
    return element;
  }

  /** Blanks between tags count only amid text, and those at the ends of the content never. */
  private copyChildren(tree: Tree, node: NodeId, depth = 0): XmlItem[] {
    const hasText = tree.children(node).some((child) => tree.isText(child));
    const items: XmlItem[] = [];
    for (let child = tree.firstChild[node]!; child !== NONE; child = tree.nextSibling[child]!) {
      if (tree.isElement(child)) items.push(this.copy(tree, child, depth + 1));
      else if (hasText) {
        const text = items.length === 0 ? tree.data(child).trimStart() : tree.data(child);
        items.push(tree.nextSibling[child] === NONE ? text.trimEnd() : text);
      }
    }
    return items;
  }

  private element(name: string): XmlElement {
    this.count();
    return { name, attributes: new Map(), children: [] };
  }
}

function validName(tree: Tree, name: string): string {
  return tree.kind === 'xml' ? name : xmlName(name);
}

/** A copy leaves behind the ancestors that declared its prefixes. */
function declarePrefixes({ name, attributes }: XmlElement, tree: Tree, node: NodeId): void {
  for (const qualified of [name, ...attributes.keys()]) {
    const [prefix, local] = qualified.split(':');
    const namespace = local === undefined ? '' : tree.namespaceOf(node, prefix!);
    if (namespace) attributes.set(`xmlns:${prefix}`, namespace);
  }
}

function sorted(bindings: Binding[], order: Query['order']): Binding[] {
  if (order.length === 0) return bindings;
  return bindings.sort((a, b) => {
    for (const { variable, descending } of order) {
      const difference = compareTexts(textOfOperand(variable, a), textOfOperand(variable, b));
      if (difference !== 0) return descending ? -difference : difference;
    }
    return 0;
  });
}

/** The children that several bindings gave to one element, equal ones once. Those with IDs of their own all stay. */
function merged(parts: readonly XmlItem[][], identified: ReadonlyMap<XmlElement, unknown>): XmlItem[] {
  const seen = new Set<string>();
  return parts.flatMap(withTextsJoined).filter((item) => {
    if (typeof item !== 'string' && identified.has(item)) return true;
    return seen.size < seen.add(compactXml(item)).size;
  });
}

function withTextsJoined(items: readonly XmlItem[]): XmlItem[] {
  const joined: XmlItem[] = [];
  for (const item of items) {
    if (typeof item === 'string' && typeof joined.at(-1) === 'string') joined.push(`${joined.pop() as string}${item}`);
    else joined.push(item);
  }
  return joined;
}
