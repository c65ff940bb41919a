// Short blocks next to each other, such as the two addresses of an invoice, line up like a table but are none.
import { shareOf } from '../../values/statistics.js';
import { type Box, boxAround } from './geometry.js';
import { type Line, orderOf, type Phrase } from './lines.js';
import { columnsOf } from './tables/columns.js';
import { isValue } from './tables/table.js';

/**
 * A gutter such that all the text on one side was drawn before any on the other. Tables are drawn row by row, or else
 * have columns of nothing but figures.
 */
export function gutterBetweenBlocks(lines: readonly Line[]): Box | undefined {
  const columns = columnsOf(lines);
  const phrases = lines.flatMap((line) => line.phrases);

  for (const [index, column] of columns.slice(1).entries()) {
    const x = (columns[index]!.right + column.left) / 2;
    const [before, after] = [phrases.filter(({ right }) => right < x), phrases.filter(({ left }) => left > x)];
    if (before.length + after.length < phrases.length || phrases.length < 3) continue;
    const precedes = (a: readonly Phrase[], b: readonly Phrase[]): boolean => {
      const last = a.reduce((latest, phrase) => Math.max(latest, orderOf(phrase)), 0);
      return b.every((phrase) => orderOf(phrase) > last);
    };
    const opensWithValues =
      shareOf(
        after.filter(({ left }) => left < column.right),
        ({ text }) => isValue(text),
      ) > 0.5;
    const areLabels = shareOf(before, ({ text }) => text.endsWith(':')) > 0.6;
    if (!opensWithValues && !areLabels && (precedes(before, after) || precedes(after, before)))
      return { ...boxAround(lines), left: x, right: x };
  }
  return undefined;
}
