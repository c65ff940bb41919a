// Where the members of a list begin and end, for fields that take many values.
import { Tag, TagSet } from '../../../page/tags.js';
import { isBlock } from '../../../page/text.js';
import { NONE } from '../../../page/tree.js';
import { markupNamesOf } from '../../../analysis/markup-names.js';
import type { TextIndex, Span } from '../../../analysis/text-index.js';
import { MOST_LINES } from './lines.js';

const ROWS = new TagSet('tr dd');
const BULLET = /^(?:[•·▢☐*–-] |•)/;
const LEAST_ROWS = 3;
const MOST_LINES_A_ROW = 3;
const LEAST_COVERAGE = 0.6;
/** In runs of text. A longer stretch is no single list. */
const LONGEST_LIST = 600;

/** The items of the lists in a stretch, less their headings. */
export function listItemsIn(outline: TextIndex, { from, to }: Span): Span[] {
  const { tree, runs } = outline;
  const items: Span[] = [];
  for (let index = from; index < to && items.length < MOST_LINES.list; index++) {
    let node = runs[index]!.node;
    while (node > 0 && tree.tag[node] !== Tag.Li && outline.spanOf(node).from >= from) node = tree.parent[node]!;
    const item = outline.spanOf(node);
    if (tree.tag[node] !== Tag.Li || item.from < index || item.to > to || runs[index]!.heading !== NONE) continue;
    items.push(item);
    index = item.to - 1;
  }
  return items;
}

/** Short blocks of one kind that make up most of a stretch, as where each row has an amount and a name. */
function rowsIn(outline: TextIndex, { from, to }: Span): Span[] {
  const { tree, runs } = outline;
  if (to - from < LEAST_ROWS || to - from > LONGEST_LIST) return [];
  const byKind = new Map<string, Span[]>();
  let start = runs[from]!.node;
  while (start > 0 && outline.spanOf(tree.parent[start]!).from >= from) start = tree.parent[start]!;
  for (let node = start; node < runs[to - 1]!.node; node++) {
    const row = outline.spanOf(node);
    if (row.to === row.from || row.to > to || !isBlock(tree, node)) continue;
    const name = markupNamesOf(tree).of(node)[0] ?? '';
    const isShort = runs[row.to - 1]!.line - runs[row.from]!.line < MOST_LINES_A_ROW;
    if (!isShort || (name === '' && !ROWS.has(tree.tag[node]!))) continue;
    const kind = `${tree.tag[node]} ${name}`;
    const rows = byKind.get(kind) ?? [];
    byKind.set(kind, rows);
    if (row.from >= (rows.at(-1)?.to ?? from)) rows.push(row);
  }
  const coverage = (rows: readonly Span[]): number => rows.reduce((sum, row) => sum + row.to - row.from, 0);
  const [best = []] = [...byKind.values()]
    .filter(({ length }) => length >= LEAST_ROWS)
    .sort((a, b) => coverage(b) - coverage(a) || b.length - a.length);
  return coverage(best) >= (to - from) * LEAST_COVERAGE ? best : [];
}

/** The members in a stretch that is known to hold a list, whatever its markup. */
export function membersIn(outline: TextIndex, span: Span): Span[] {
  const items = listItemsIn(outline, span);
  return items.length > 1 ? items : rowsIn(outline, span);
}

/** The run of lines with typed bullets that starts at a line. */
export function bulletedLinesFrom({ lines, runs }: TextIndex, first: number): Span[] {
  const following = lines.slice(first, first + MOST_LINES.list);
  const end = following.findIndex(({ from }) => !BULLET.test(runs[from]!.text));
  return end < 0 ? following : following.slice(0, end);
}
