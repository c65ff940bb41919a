import { Tag } from './tags.js';
import { collapse, isStruck, textBetween, textOf } from './text.js';
import type { NodeId, Tree } from './tree.js';

/** Stands for a superscript's edge until the text around it is known. A noncharacter, so no page has it. */
const RAISED = '\uFDD0';
const RAISED_CENTS = /(\d[\d.,' ]{0,20}?)[.,]? ?\uFDD0(\d\d)\uFDD0/g;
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

/** Joins `1.299` and a raised `95` by the separator that the whole part does not group with. */
function joinCents(_match: string, whole: string, cents: string): string {
  return `${whole}${/\.\d{3}$/.test(whole) ? ',' : '.'}${cents}`;
}

/** What typed reading sees of the siblings from `first` to `last`. */
export function cellOf(tree: Tree, first: NodeId, last: NodeId = first): { text: string; machine?: boolean } {
  const machineValue = first === last ? wrappedMachineValue(tree, first) : undefined;
  if (machineValue !== undefined) return { text: machineValue, machine: true };

  const from = first === last && !tree.isText(first) ? first + 1 : first;
  const text = textBetween(tree, from, tree.end[last]!, (node) => {
    if (isStruck(tree, node)) return ' ';
    const raised = tree.hasHtmlNames && tree.tag[node] === Tag.Sup ? textOf(tree, node) : '';
    if (/^\d\d$/.test(raised)) return RAISED + raised + RAISED;
    // Any other raised number is a footnote mark or a power, and must not lengthen the number before it.
    return /^\d+$/.test(raised) ? ' ' : undefined;
  });
  if (text === '' && tree.tag[first] === Tag.Meta) return { text: collapse(tree.attribute(first, 'content') ?? '') };
  if (!text.includes(RAISED)) return { text };
  const joined = text.replace(/([.,]\d\d?) ?\uFDD0\d\d\uFDD0/g, '$1').replace(RAISED_CENTS, joinCents);
  return { text: collapse(joined.replaceAll(RAISED, ' ')) };
}
