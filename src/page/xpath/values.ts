import { withoutExponent } from '../../values/numbers/digits.js';
import { NONE, perTree, type NodeId, type Tree } from '../tree.js';
import type { Comparison } from './parser.js';

/**
 * A node, or an attribute: its owner plus a fraction that stands for its name.
 * So a node-set is an array of numbers, and sorting it gives document order.
 */
export type Item = number;
export type Value = string | number | boolean | Item[];

/** What is wrong with an expression. `compileXPath` adds the text and the place. */
export class XPathFault extends Error {
  readonly remedy: string | undefined;

  constructor(cause: string, remedy?: string) {
    super(cause);
    this.remedy = remedy;
  }
}

const NAME_STEP = 2 ** -24;
const attributeNamesOf = perTree(() => ({ names: [''], ids: new Map<string, number>() }));

export const isAttribute = (item: Item): boolean => !Number.isInteger(item);
export const ownerOf = (item: Item): NodeId => Math.floor(item);

export function attributeItem(tree: Tree, owner: NodeId, name: string): Item {
  const { names, ids } = attributeNamesOf(tree);
  if (!ids.has(name)) ids.set(name, names.push(name) - 1);
  return owner + ids.get(name)! * NAME_STEP;
}

export function parentOf(tree: Tree, item: Item): NodeId {
  return isAttribute(item) ? ownerOf(item) : (tree.parent[item] ?? NONE);
}

export function nameOf(tree: Tree, item: Item): string {
  if (isAttribute(item)) return attributeNamesOf(tree).names[(item - ownerOf(item)) / NAME_STEP]!;
  return tree.isElement(item) ? tree.name(item) : '';
}

export function stringValue(tree: Tree, item: Item): string {
  if (isAttribute(item)) return tree.attribute(ownerOf(item), nameOf(tree, item))!;
  let text = '';
  for (let node = item; node < tree.end[item]!; node++) text += tree.data(node);
  return text;
}

/** Puts items in document order, each once. */
export function inDocumentOrder(items: Item[]): Item[] {
  if (items.every((item, index) => index === 0 || items[index - 1]! < item)) return items;
  return items.sort((a, b) => a - b).filter((item, index) => item !== items[index - 1]);
}

export function asString(tree: Tree, value: Value): string {
  if (Array.isArray(value)) return value.length > 0 ? stringValue(tree, value[0]!) : '';
  return typeof value === 'number' ? withoutExponent(value) : String(value);
}

export function asNumber(tree: Tree, value: Value): number {
  if (typeof value === 'number' || typeof value === 'boolean') return Number(value);
  const text = asString(tree, value);
  return /^[ \t\r\n]*-?(?:\d+(?:\.\d*)?|\.\d+)[ \t\r\n]*$/.test(text) ? Number(text) : NaN;
}

export function asBoolean(value: Value): boolean {
  return Array.isArray(value) ? value.length > 0 : Boolean(value);
}

export function asNodes(value: Value): Item[] {
  if (Array.isArray(value)) return value;
  throw new XPathFault(`a ${typeof value} stands where nodes are needed`, 'Put a path there');
}

const ORDERINGS = {
  '<': (a: number, b: number) => a < b,
  '<=': (a: number, b: number) => a <= b,
  '>': (a: number, b: number) => a > b,
  '>=': (a: number, b: number) => a >= b,
};

type Scalar = string | number | boolean;

/** Compares by section 3.4 of XPath 1.0: a node-set compares as any one of its nodes. Takes linear time. */
export function compare(tree: Tree, operator: Comparison, left: Value, right: Value): boolean {
  const hasBoolean = typeof left === 'boolean' || typeof right === 'boolean';
  const scalars = (value: Value): Scalar[] =>
    !Array.isArray(value) ? [value] : hasBoolean ? [asBoolean(value)] : value.map((item) => stringValue(tree, item));
  const numbers = (value: Value): number[] => scalars(value).map((scalar) => asNumber(tree, scalar));

  if (operator !== '=' && operator !== '!=') {
    const holds = ORDERINGS[operator];
    const extreme = (value: Value, isBetter: (a: number, b: number) => boolean): number =>
      numbers(value).reduce((best, number) => (Number.isNaN(best) || isBetter(number, best) ? number : best), NaN);
    return holds(
      extreme(left, holds),
      extreme(right, (a, b) => holds(b, a)),
    );
  }
  const hasNumber = typeof left === 'number' || typeof right === 'number';
  const convert = hasBoolean ? (value: Value) => [asBoolean(value)] : hasNumber ? numbers : scalars;
  const [lefts, rights]: [Scalar[], Scalar[]] = [convert(left), convert(right)];
  if (lefts.length === 0 || rights.length === 0) return false;
  if (operator === '!=') return lefts.some((one) => one !== rights[0]) || rights.some((one) => one !== lefts[0]);
  if (rights.length === 1) return lefts.some((one) => one === rights[0]);
  const wanted = new Set(rights);
  return lefts.some((one) => wanted.has(one) && !Number.isNaN(one));
}
