import { readColumn } from '../../src/values/column.js';
import { quantityOf } from '../../src/values/compare.js';
import { scanWhole } from '../../src/values/find.js';
import type { ValueType } from '../../src/values/match.js';
import type { Cell } from '../shell/api.js';

/** Cells of one of these kinds share a scale. */
const SCALES: readonly (readonly ValueType[])[] = [['number', 'money'], ['date'], ['duration']];
const SAMPLE_SIZE = 200;
const LONGEST_VALUE = 60;

function spells(types: readonly ValueType[], text: string): boolean {
  if (text.length > LONGEST_VALUE) return false;
  // A ledger puts a loss in brackets.
  const bare = text.replace(/^\((.*)\)$/, '$1');
  return types.some((type) => {
    const match = scanWhole(type, bare, {});
    return match !== undefined && !match.loose;
  });
}

/** The size of each text that spells a value. Where day and month could be either, the user's own order holds. */
function sizesOf(texts: readonly string[], hasNumbers: boolean): Map<string, number> {
  const sample = texts.filter((_, index) => index % Math.ceil(texts.length / SAMPLE_SIZE) === 0);
  const counts = SCALES.map((types) => sample.filter((text) => spells(types, text)).length);
  const most = Math.max(...counts);
  if (!hasNumbers && most * 3 < sample.length) return new Map();
  const types = SCALES[hasNumbers ? 0 : counts.indexOf(most)]!;
  const cells = texts.filter((text) => spells(types, text)).map((text) => ({ text }));
  const sizes = new Map<string, number>();
  for (const hints of [{}, { locale: navigator.language }]) {
    for (const type of types) {
      if (sizes.size === cells.length) break;
      readColumn(type, cells, hints).forEach(({ value, problem }, index) => {
        const isRead = value !== null && (!problem || typeof value !== 'string');
        const size = isRead ? quantityOf(type, value).size : NaN;
        if (!Number.isNaN(size) && !sizes.has(cells[index]!.text)) sizes.set(cells[index]!.text, size);
      });
    }
  }
  return sizes;
}

/** What a column's cells sort by: the amount, time or length that they spell, and else their text. */
export function sortKeysOf(cells: readonly Cell[]): Cell[] {
  const texts = [...new Set(cells)].filter((cell) => typeof cell === 'string');
  const sizes = sizesOf(
    texts,
    cells.some((cell) => typeof cell === 'number'),
  );
  return cells.map((cell) => (typeof cell === 'string' ? (sizes.get(cell) ?? (cell || null)) : cell));
}
