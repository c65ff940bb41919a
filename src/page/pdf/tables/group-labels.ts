// A label that stands for several rows, in a table with a rule between each group of rows and the next.
import { type Box, boxAround, middleOf, runsOf } from '../geometry.js';
import { rulesAcross, rulesBetween } from '../rules.js';
import type { Cell } from './table.js';

/** In points. */
const GREATEST_OFFSET = 2;

/** Lets a first cell span its group, if it is the only label there and is centred or ruled as a spanning cell is. */
export function withGroupLabels(rows: readonly Cell[][], rules: readonly Box[]): Cell[] {
  const valuesOf = (row: readonly Cell[]): Box =>
    boxAround(row.flatMap(({ text, column, box }) => (text && column > 0 ? box : [])));
  const borders = rulesAcross(rules, boxAround(rows.flat().map(({ box }) => box)));
  const groups = runsOf(rows, (row, previous) => rulesBetween(borders, valuesOf(previous), valuesOf(row)).length > 0);
  return groups.flatMap((group) => {
    const [label, another] = group.map((row) => row[0]!).filter(({ text }) => text);
    if (groups.length < 2 || group.length < 2 || !label || another) return group.flat();
    const boxes = group.map(valuesOf);
    const isCentred = Math.abs(middleOf(label.box) - middleOf(boxAround(boxes))) < GREATEST_OFFSET;
    const isRuled = rulesBetween(rules, boxes[0]!, boxes.at(-1)!).some((rule) => rule.left >= label.box.right);
    if (!(isCentred || isRuled) || boxes.some(({ left }) => left === Infinity)) return group.flat();
    const span = { row: group[0]![0]!.row, rowEnd: group.at(-1)![0]!.rowEnd };
    return [{ ...label, ...span }, ...group.flatMap((row) => row.slice(1))];
  });
}
