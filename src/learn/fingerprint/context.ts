// The words that stand around a node.
import { withoutEdges } from '../../analysis/labels.js';
import { titlesOf } from '../../analysis/metadata/title.js';
import { isPagerText } from '../../analysis/paging/wording.js';
import { HEADINGS, Tag } from '../../page/tags.js';
import type { NodeId } from '../../page/tree.js';
import { fold } from '../../values/fold.js';
import { dice, setLikeness } from '../../values/similarity.js';
import { selectIn } from '../plan/apply.js';
import { LABEL_COST, labelCost } from '../selectors/labels.js';
import { perView, regionAt, type PageRegion, type View } from '../view.js';

const LONGEST_LABEL = 45;
/** Texts that are this alike say the same in other words. */
export const REWORDED = 0.6;
const LONGEST_TITLE = 200;
const SHORTEST_REWORDED = 10;
const MOST_TEXTS_BACK = 30;
const MOST_LEVELS_TO_A_HEADING = 3;

export function textNodeBefore(view: View, node: NodeId): NodeId | undefined {
  const text = view.start(node) > 0 ? view.textNodeAt(view.start(node) - 1) : node;
  return text < node && view.isUnseen(text) === view.isUnseen(node) ? text : undefined;
}

export function textNodeAfter(view: View, node: NodeId): NodeId | undefined {
  const text = view.textNodeAt(view.end(node));
  return text >= view.tree.end[node]! && view.isUnseen(text) === view.isUnseen(node) ? text : undefined;
}

/** A node's text if it is short enough to be a label, without the punctuation around it. */
export const captionOf = perView((view, node: NodeId | undefined): string =>
  node === undefined || view.length(node) > LONGEST_LABEL ? '' : withoutEdges(view.text(node)),
);

/** The text nodes before a node, the nearest first. */
export const textsBefore = perView((view, node: NodeId): NodeId[] => {
  const texts: NodeId[] = [];
  let text = textNodeBefore(view, node);
  for (; text !== undefined && texts.length < MOST_TEXTS_BACK; text = textNodeBefore(view, text)) texts.push(text);
  return texts;
});

/** The rank of the heading that a text node stands in, from 1, or else Infinity. */
export const headingRankOf = perView((view, text: NodeId): number => {
  const { tree } = view;
  const around = view.ancestors(text).slice(0, MOST_LEVELS_TO_A_HEADING);
  const heading = around.find((node) => tree.hasHtmlNames && HEADINGS.has(tree.tag[node]!));
  return heading === undefined ? Infinity : Number(tree.name(heading)[1]);
});

export const isInHeading = (view: View, node: NodeId): boolean =>
  view.length(node) > 0 && headingRankOf(view, view.textNodeAt(view.start(node))) < Infinity;

const headingsOn = perView((view): NodeId[] =>
  selectIn(regionAt(view, 0), 'h1, h2, h3, h4, h5, h6').filter((node) => !view.isUnseen(node)),
);

/** The other headings that say what this heading says, or nearly so. */
export const headingsLike = perView((view, node: NodeId): { node: NodeId; likeness: number }[] => {
  if (view.length(node) < SHORTEST_REWORDED || !isInHeading(view, node)) return [];
  return headingsOn(view)
    .filter((other) => !view.holds(other, node) && !view.holds(node, other))
    .map((other) => ({ node: other, likeness: dice(view.text(other), view.text(node)) }))
    .filter(({ likeness }) => likeness >= REWORDED);
});

const wordSetOf = (text: string): Set<string> => new Set(fold(text).split(' '));
const titleWordsOf = perView((view) => wordSetOf(titlesOf(view.page)[0]?.text ?? ''));

/** From 0 to 1: how many words a node shares with the page's title. */
export const titleLikenessOf = perView((view, node: NodeId): number =>
  view.length(node) > LONGEST_TITLE ? 0 : setLikeness(wordSetOf(view.text(node)), titleWordsOf(view)),
);

/** Whether another text of the page says just the same as this node. */
export function isRepeated(view: View, node: NodeId): boolean {
  const letters = view.letters.slice(view.start(node), view.end(node));
  for (let at = view.letters.indexOf(letters); at >= 0; at = view.letters.indexOf(letters, at + 1)) {
    const text = view.textNodeAt(at);
    if (at !== view.start(node) && view.length(text) === letters.length && !view.isUnseen(text)) return true;
  }
  return false;
}

/** The words just before a node, if their markup sets them like a label. */
export const labelBefore = perView((view, node: NodeId): string => {
  const text = textNodeBefore(view, node);
  return text !== undefined && labelCost(view, text, node) <= LABEL_COST.stressed ? captionOf(view, text) : '';
});

/** The element whose children are a row's cells, below any that only wrap it. */
function cellsOf(view: View, row: NodeId): NodeId[] {
  let cells = view.elementChildren(row);
  while (cells.length === 1) cells = view.elementChildren(cells[0]!);
  return cells;
}

/** Whether some cells are links that turn pages. Headers may be links too, which sort. */
function isPager(view: View, cells: readonly NodeId[]): boolean {
  const hasLink = cells.some((cell) => view.tree.tag.subarray(cell, view.tree.end[cell]).includes(Tag.A));
  return hasLink && cells.every((cell) => isPagerText(view.text(cell)));
}

/** The cells of the row that stands just before a list's first record and has as many, be it a table or not. */
const headerCellsOf = perView((view, firstRecord: NodeId): NodeId[] => {
  const text = textNodeBefore(view, firstRecord);
  if (text === undefined) return [];
  const { length } = cellsOf(view, firstRecord);
  const rows = view.ancestors(text, view.commonAncestor([text, firstRecord])).map((row) => cellsOf(view, row));
  const isShort = (cell: NodeId): boolean => view.length(cell) <= LONGEST_LABEL;
  const row = rows.find((cells) => length > 1 && cells.length === length && cells.every(isShort));
  return row && !isPager(view, row) ? row : [];
});

export function columnHeaderOf(node: NodeId, record: PageRegion, firstRecord: PageRegion): string {
  const { view } = record;
  if (record.first === 0 || record.isRun) return '';
  const column = cellsOf(view, record.first).findIndex((cell) => view.holds(cell, node));
  return captionOf(view, headerCellsOf(view, firstRecord.first)[column]);
}
