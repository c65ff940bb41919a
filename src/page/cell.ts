import { raised } from '../values/superscripts.js';
import { Tag } from './tags.js';
import { collapse, isBlock, isStruck, textBetween, textOf } from './text.js';
import type { NodeId, Tree } from './tree.js';

const CENTS_CLASS = /cents?(?![a-z])|decimal|fraction|penn(?:y|ies)|pence|minor|(?<![a-z])sup/i;
/** An element with more nodes than this holds more than cents. */
const LARGEST_CENTS = 4;
/** A cell with more nodes than this holds more than a price and its label. */
const LARGEST_PRICE = 24;
/** What `content` holds when it is meant for machines: a plain number, or an ISO 8601 date or duration. */
const MACHINE_VALUE = /^(?:-?(?:0|[1-9]\d*)(?:\.\d+)?$|\d{4}-\d\d|P[\dT])/;

function machineValueOf(tree: Tree, node: NodeId): string | undefined {
  if (tree.isNumber(node)) return tree.data(node);
  // On <del> and <ins>, datetime tells when the edit was made.
  const isEdit = tree.tag[node] === Tag.Del || tree.name(node) === 'ins';
  const value = (isEdit ? undefined : tree.attribute(node, 'datetime')) ?? tree.attribute(node, 'content');
  return value !== undefined && MACHINE_VALUE.test(value.trim()) ? value.trim() : undefined;
}

/** The machine-readable value of a node, or of the one thing that it wraps. */
function wrappedMachineValue(tree: Tree, node: NodeId): string | undefined {
  for (let inner: NodeId | undefined = node; inner !== undefined;) {
    const value = machineValueOf(tree, inner);
    if (value !== undefined) return value;
    const children: NodeId[] = tree.children(inner);
    inner = children.length === 1 && !isStruck(tree, children[0]!) ? children[0] : undefined;
  }
  return undefined;
}

/** Whether two digits in an element of their own follow straight after a number, from `from` on. */
function mayBeCents(tree: Tree, node: NodeId, from: NodeId): boolean {
  if (!tree.hasHtmlNames || tree.end[node]! - node > LARGEST_CENTS) return false;
  if (tree.end[node] === node + 1 || !/^\d\d$/.test(textOf(tree, node))) return false;
  let before = node - 1;
  while (before >= from && !tree.isText(before)) before--;
  return before >= from && /\d$/.test(tree.data(before));
}

/** Whether a block starts with three digits that would pass for the last group of the number before it. */
function mayPassForGroup(tree: Tree, node: NodeId, from: NodeId): boolean {
  return isBlock(tree, node) && /^\d{3}(?!\d)/.test(textOf(tree, node)) && /\d$/.test(textBetween(tree, from, node));
}

/** What typed reading sees of the siblings from `first` to `last`. */
export function cellOf(tree: Tree, first: NodeId, last: NodeId = first): { text: string; machine?: boolean } {
  const machineValue = first === last ? wrappedMachineValue(tree, first) : undefined;
  if (machineValue !== undefined) return { text: machineValue, machine: true };

  const from = first === last && !tree.isText(first) ? first + 1 : first;
  const to = tree.end[last]!;
  let hasSymbol: boolean | undefined;
  const isPrice = (): boolean => (hasSymbol ??= /\p{Sc}/u.test(textBetween(tree, from, to)));
  const respell = (node: NodeId, start: NodeId): string | undefined => {
    if (isStruck(tree, node)) return ' ';
    if (to - from <= LARGEST_PRICE && mayPassForGroup(tree, node, start) && isPrice()) {
      return `; ${textBetween(tree, node + 1, tree.end[node]!, (inner) => respell(inner, node + 1))} `;
    }
    if (!mayBeCents(tree, node, start)) return undefined;
    // A style sheet raises the cents of `<b>$19</b><i>99</i>`, which must not be read as 1999.
    const areCents = isPrice() || tree.tag[node] === Tag.Small || CENTS_CLASS.test(tree.attribute(node, 'class') ?? '');
    return areCents ? raised(textOf(tree, node)) : undefined;
  };
  const text = textBetween(tree, from, to, (node) => respell(node, from));
  return {
    text: text === '' && tree.tag[first] === Tag.Meta ? collapse(tree.attribute(first, 'content') ?? '') : text,
  };
}
