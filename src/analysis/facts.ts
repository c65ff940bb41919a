// Facts: the values that a page sets out under labels, as in a table of specifications.
import { HEADINGS, Tag, TagSet } from '../page/tags.js';
import { NONE, perTree, type NodeId, type Tree } from '../page/tree.js';
import { fold } from '../values/fold.js';
import { labelsOf, valueAfter, type Label, type LabelledValue } from './labels.js';
import { textIndexOf, type Span, type TextIndex } from './text-index.js';

export interface Fact {
  /** The label in lower case, with underscores between its words. */
  readonly name: string;
  readonly text: string;
  /** The innermost node that holds the value. */
  readonly node: NodeId;
  /** The text node of the label. */
  readonly label: NodeId;
  /** Whether a colon or an element made for labels says that it is one. Otherwise it is only the first of a pair. */
  readonly isDeclared: boolean;
}

const LABEL_TAGS = new TagSet('th dt');
const FACT_HOLDERS = new TagSet('table dl');
const MOST_WORDS = 6;

export const nameOfLabel = (label: string): string =>
  (label.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join('_').toLowerCase();

/** The label as the page spells it, since folding loses accents. */
function spellingOf({ runs }: TextIndex, { run, words }: Label): string {
  const endings = runs[run]!.text.split(/[:：]/).flatMap((piece) => {
    const parts = piece.trim().split(' ').slice(-MOST_WORDS);
    return parts.map((_, from) => parts.slice(from).join(' '));
  });
  return endings.find((ending) => fold(ending) === words) ?? words;
}

/** A term may have several descriptions, and a cell several lines. */
function linesOf(index: TextIndex, { span, lines = [span] }: LabelledValue): Span[] {
  const { tree, runs } = index;
  const all = [...lines];
  const { block } = runs[span.from]!;
  if (tree.tag[block] !== Tag.Dd) return all;
  for (let next = tree.nextSibling[block]!; next !== NONE && tree.tag[next] !== Tag.Dt; next = tree.nextSibling[next]!)
    if (tree.tag[next] === Tag.Dd && index.hasText(next)) all.push(index.spanOf(next));
  return all;
}

/** Whether a label and its value are all that some element shows, or two neighbouring cells. */
function isPair(index: TextIndex, label: Label, value: Span): boolean {
  const { tree, runs, lines } = index;
  const { block, line, heading, link } = runs[label.run]!;
  if (lines[line]!.from !== label.run || link !== NONE) return false;
  if (LABEL_TAGS.has(tree.tag[block]!) || tree.tag[block] === Tag.Td) return true;
  const { from, to } = index.spanOf(index.nodeOf({ from: label.run, to: value.to }));
  const isOneLine = runs[value.from]!.line === runs[value.to - 1]!.line;
  const isSetApart = tree.end[tree.parent[runs[label.run]!.node]!]! <= runs[value.from]!.node;
  return from === label.run && to === value.to && isOneLine && isSetApart && tree.tag[heading] !== Tag.H1;
}

/** A caption such as "Details:" stands above facts, and is no label of them all. */
function isCaption({ tree, runs }: TextIndex, label: Label, value: Span): boolean {
  const [own, first] = [runs[label.run]!, runs[value.from]!];
  if (own.line === first.line) return false;
  for (let node = own.node; node < runs[value.to - 1]!.node; node++) if (FACT_HOLDERS.has(tree.tag[node]!)) return true;
  const isCell = LABEL_TAGS.has(tree.tag[own.block]!) || tree.tag[own.block] === Tag.Td;
  return !isCell && (/^[^:：]{1,30}[:：](?:\s|$)/.test(first.text) || HEADINGS.has(tree.tag[first.block]!));
}

/** In a wider table, a cell is a value under its column's header. Two pairs may share a row, though. */
function isInWideRow({ tree, runs }: TextIndex, label: Label): boolean {
  const { block } = runs[label.run]!;
  if (label.form === 'colon' || (tree.tag[block] !== Tag.Td && tree.tag[block] !== Tag.Th)) return false;
  const cells = tree.children(tree.parent[block]!).filter((cell) => tree.isElement(cell));
  if (cells.length === 2) return block !== cells[0];
  return tree.tag[block] !== Tag.Th || cells.some((cell, at) => tree.tag[cell] !== (at % 2 ? Tag.Td : Tag.Th));
}

/** A page's facts, in order. */
export const factsOf = perTree((tree: Tree): Fact[] => {
  const index = textIndexOf(tree);
  const facts: Fact[] = [];
  let taken: Span = { from: 0, to: 0 };
  for (const label of labelsOf(index, () => false)) {
    // Several labels may share one run, but none stands in the cell of another's value.
    const isInValue = label.run < taken.to && label.run !== taken.from;
    if (isInValue || !/\p{L}/u.test(label.words) || label.words.split(' ').length > MOST_WORDS) continue;
    const value = valueAfter(index, label);
    if (!value || isInWideRow(index, label)) continue;
    const lines = linesOf(index, value);
    const span = { from: value.span.from, to: lines.at(-1)!.to };
    if (isCaption(index, label, span) || (label.form !== 'colon' && !isPair(index, label, span))) continue;
    const { node, block } = index.runs[label.run]!;
    facts.push({
      name: nameOfLabel(spellingOf(index, label)),
      text: [value.text, ...lines.slice(1).map((line) => index.textOf(line))].join(', '),
      node: index.nodeOf(span),
      label: node,
      isDeclared: label.form === 'colon' || LABEL_TAGS.has(tree.tag[block]!),
    });
    taken = { from: label.run, to: span.to };
  }
  return facts;
});

/** The facts whose labels stand in the siblings from `first` to `last`. */
export function factsIn(tree: Tree, first: NodeId, last = first): Fact[] {
  const facts = factsOf(tree);
  const countBefore = (node: NodeId): number => {
    let [low, high] = [0, facts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (facts[middle]!.label < node) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return facts.slice(countBefore(first), countBefore(tree.end[last]!));
}
