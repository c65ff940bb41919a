// The built-in sensing procedures. Each says whether it found what it looks for.
import { cellOf } from '../../page/cell.js';
import { collapse, preformattedText, textOf } from '../../page/text.js';
import type { NodeId, Tree } from '../../page/tree.js';
import { addressOf } from '../../page/address.js';
import { originOf } from '../../records/origin.js';
import type { Value } from '../../records/record.js';
import { quote } from '../../syntax/problem.js';
import { isBlank, readColumn, type LocaleHints } from '../../values/column.js';
import { BUILT_IN_CONCEPTS, builtInConcept } from '../../values/concepts.js';
import { isFigure } from '../../values/figure.js';
import { findValues, scanWhole } from '../../values/find.js';
import { VALUE_TYPES } from '../../values/match.js';
import { alignedTables } from '../tables/aligned/tables.js';
import { readTableElement } from '../tables/find.js';
import { isHiddenByPage, isTable } from '../../page/table-rows.js';
import { bodyRows, columnNames, PADDING, type Table, type TableCell } from '../tables/table.js';
import { originOfCell } from '../tables/values.js';
import type { Situation } from './situation.js';

export const COLUMN_TYPES = ['text', 'url', ...VALUE_TYPES, ...BUILT_IN_CONCEPTS];
const WHOLE_DAY = /^\d{4}-\d\d-\d\d/;

function visibleElements(tree: Tree, isWanted: (node: NodeId) => boolean): NodeId[] {
  const found: NodeId[] = [];
  for (let node = 1; node < tree.size; node++) {
    if (!tree.isElement(node)) continue;
    if (isHiddenByPage(tree, node)) node = tree.end[node]! - 1;
    else if (isWanted(node)) found.push(node);
  }
  return found;
}

function takeLongest(situation: Situation, tables: readonly Table[], fewestRows: number): boolean {
  const [longest] = tables.toSorted((a, b) => b.grid.length - a.grid.length);
  if (!longest || longest.grid.length < fewestRows) return false;
  situation.table = longest;
  situation.takenColumns.clear();
  return true;
}

export function findTable(situation: Situation, fewestRows: number): boolean {
  const { tree } = situation.page;
  const tables = visibleElements(tree, (node) => isTable(tree, node))
    .filter((node, at, all) => (all[at + 1] ?? Infinity) >= tree.end[node]!)
    .map((node) => readTableElement(tree, node, situation.options.maxCells));
  return takeLongest(situation, tables, fewestRows);
}

export function findPreTable(situation: Situation, fewestRows: number): boolean {
  const { tree } = situation.page;
  const tables = visibleElements(tree, (node) => tree.name(node) === 'pre').flatMap((node) => {
    const text = preformattedText(tree, node, isHiddenByPage);
    return tablesInText(text, situation.options.maxCells).map((table) => ({ ...table, node }));
  });
  return takeLongest(situation, tables, fewestRows);
}

/** Splitting at gaps would shift the cells after an empty one, so uneven lines are read by their alignment. */
function tablesInText(text: string, maxCells?: number): Table[] {
  const grid = text
    .split('\n')
    .map((written, line) =>
      written
        .trim()
        .split(/\s{2,}|\t/)
        .map((cell) => ({ text: collapse(cell), line })),
    )
    .filter((row) => row.length > 1 && row.some((cell) => /[\p{L}\d]/u.test(cell.text)));
  const [first] = grid;
  if (!first || grid.some((row) => row.length !== first.length)) return alignedTables(text, maxCells);
  const header = first.some((cell) => isFigure(cell.text)) ? [] : [first];
  return [{ columns: columnNames(header, first.length), rows: bodyRows(grid, header, header.length), grid }];
}

function isOfType({ text, node }: TableCell, type: string, { page, hints }: Situation): boolean {
  const concept = builtInConcept(type);
  if (concept) return concept.test(text);
  if (type === 'text') return /\p{L}/u.test(text) && !VALUE_TYPES.some((other) => spells(other, text, hints));
  if (type === 'url')
    return node !== undefined && page.tree.children(node).some((child) => page.tree.name(child) === 'a');
  // An amount is a number with or without its currency. A rise of 2% is neither.
  if (type === 'number' || type === 'money')
    return !text.endsWith('%') && (spells('number', text, hints) || spells('money', text, hints));
  return spells(type as 'date' | 'duration', text, hints);
}

function spells(type: (typeof VALUE_TYPES)[number], text: string, hints: LocaleHints): boolean {
  return scanWhole(type, text, hints) !== undefined;
}

export function findColumn(situation: Situation, key: string, header: RegExp, type: string): boolean {
  const { table, takenColumns } = situation;
  if (!table) return false;
  const cellsAt = (x: number): TableCell[] => table.rows.map((row) => row[x] ?? PADDING);
  const isMostlyOfType = (x: number): boolean => {
    const filled = cellsAt(x).filter(({ text }) => !isBlank(text));
    return filled.filter((cell) => isOfType(cell, type, situation)).length * 2 > filled.length;
  };
  let place = table.columns.findIndex((name) => header.test(name));
  if (place < 0) place = table.columns.findIndex((_, x) => !takenColumns.has(x) && isMostlyOfType(x));
  if (place < 0) return false;
  takenColumns.add(place);
  const cells = cellsAt(place);
  const values = valuesOf(cells, type, situation);
  const found = cells.map((cell, row) => ({ value: values[row]!, origin: originOfCell(situation.page, table, cell) }));
  situation.findings.set(key, found);
  return true;
}

/** A cell that is not of the type gives null. */
function valuesOf(cells: readonly TableCell[], type: string, situation: Situation): Value[] {
  const { page, hints, options } = situation;
  const valueType = VALUE_TYPES.find((known) => known === type);
  if (!valueType) {
    return cells.map((cell) => {
      if (isBlank(cell.text) || (type !== 'text' && !isOfType(cell, type, situation))) return null;
      return type === 'url' ? (addressOf(page, cell.node!) ?? null) : cell.text;
    });
  }
  const readable = cells.map(({ node, text }) => (node === undefined ? { text } : cellOf(page.tree, node)));
  return readColumn(valueType, readable, hints).map(({ value, problem }, row) => {
    if (problem && value !== null) situation.warn(problem);
    const isUnread = value === null || (problem !== undefined && value === readable[row]!.text);
    return isUnread ? null : options.raw ? cells[row]!.text : (value as Value);
  });
}

export function findDate(situation: Situation): boolean {
  const { page, hints } = situation;
  const text = textOf(page.tree, 0);
  // A month on its own is no date, but `03/04/2024` is one, even where it cannot be read.
  const first = findValues('date', text, hints).find(({ value }) => !/^\d{4}(?:-\d\d)?$/.test(value as string));
  if (!first) return false;
  const written = text.slice(first.start, first.end);
  if (!WHOLE_DAY.test(first.value as string)) {
    const remedy = 'Name the locale with --locale, such as en-GB or en-US';
    situation.warn({
      code: 'ambiguous-date',
      cause: `nothing tells the day from the month in ${quote(written)}`,
      remedy,
    });
    return false;
  }
  const origin = situation.options.provenance ? originOf(page, holderOf(page.tree, written), written) : undefined;
  situation.findings.set('date', { value: first.value as string, origin });
  return true;
}

/** The innermost node whose text includes `text`. */
function holderOf(tree: Tree, text: string): NodeId {
  for (let holder = 0; ;) {
    const inner = tree.children(holder).find((child) => tree.isElement(child) && textOf(tree, child).includes(text));
    if (inner === undefined) return holder;
    holder = inner;
  }
}
