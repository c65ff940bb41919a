// Rows of a spreadsheet that sum up other rows. As records, they would count everything twice.
import type { Value } from '../../records/record.js';
import { scanWhole } from '../../values/find.js';

type Row = readonly Value[];

const WORDS =
  'totals?|totale|totaal|totalt|sum|summe|summa|suma|soma|somme|gesamt(?:summe)?|insgesamt|razem|celkem|összesen|' +
  'toplam|yhteensä|i alt|итого|всего|разом|σύνολο|合計|合计|总计|總計|총계|합계|المجموع';
const SUBTOTAL_WORDS = 'sub-? ?totals?|sous-total|zwischensumme|小計|小计';
/** The whole cell. */
const LABEL = new RegExp(`^(?:(?:grand )?(?:${WORDS})|${SUBTOTAL_WORDS}) ?:?$`, 'iu');
/** As in `Total sales` or `North total`, but also `Total Recall`. */
const IN_LABEL = new RegExp(`(?<!\\p{L})(?:${WORDS}|${SUBTOTAL_WORDS})(?!\\p{L})`, 'iu');
const SUBTOTAL = new RegExp(`^(?:${SUBTOTAL_WORDS})`, 'iu');
const LONGEST_LABEL = 40;
/** How many rows show which columns a record fills. */
const SAMPLE_ROWS = 100;

/**
 * The positions of the rows that are totals. A label alone proves nothing, since a firm or a film may be called Total:
 * the figures must add up, or the row must lack what all records have. A last row with a total's label and size,
 * but with neither proof, is `unsure`.
 */
export function findTotals(rows: readonly Row[]): { totals: number[]; unsure?: number } {
  const last = rows.length - 1;
  const labelled: number[] = [];
  for (let at = 0; at <= last; at++) if (IN_LABEL.test(labelOf(rows[at]!))) labelled.push(at);
  if (last < 1) return { totals: [] };
  const isLabelled = new Set(labelled);
  const recordsIn = (start: number, end: number): Row[] =>
    rows.slice(start, end).filter((_, offset) => !isLabelled.has(start + offset));
  const sample = recordsIn(0, Math.min(last, SAMPLE_ROWS));
  if (sample.length === 0) return { totals: [] };
  const usual = [...sample[0]!.keys()].filter((column) => sample.every((row) => (row[column] ?? null) !== null));
  const hasGaps = (row: Row): boolean => usual.some((column) => (row[column] ?? null) === null);
  // In statistics, "Total" is often a category like the others, and comes back for each year or place.
  const isCategory = labelled.filter((at) => labelOf(rows[at]!) === labelOf(rows[last]!)).length > 1;

  const totals = labelled.filter((at, index) => {
    const row = rows[at]!;
    const label = labelOf(row);
    const isAtEnd = at === last || (at === 0 && labelled.length === 1);
    if (!SUBTOTAL.test(label) && !hasGaps(row) && (!isAtEnd || isCategory)) return false;
    if (LABEL.test(label) && hasGaps(row) && isAtEnd) return true;
    const least = LABEL.test(label) ? 1 : 2;
    const groups = [recordsIn((labelled[index - 1] ?? -1) + 1, at), isAtEnd ? recordsIn(0, last + 1) : []];
    return groups.some((group) => group.length >= least && row.some((cell, column) => isSum(cell, group, column)));
  });
  if (totals.includes(last)) return { totals };

  const row = rows[last]!;
  if (LABEL.test(labelOf(row)) && !isCategory) {
    const records = recordsIn(0, last);
    const isLargest = (cell: Value, column: number): boolean =>
      records.every((record) => (amountsOf(record[column])?.[0] ?? -Infinity) < (amountsOf(cell)?.[0] ?? -Infinity));
    return { totals, unsure: row.some(isLargest) ? last : undefined };
  }
  // With no known label, every figure must add up.
  const figures = [...row.keys()].filter((column) => amountsOf(row[column]));
  if (!hasGaps(row) || figures.length === 0 || row.filter((cell) => cell !== null).length > figures.length + 1) {
    return { totals };
  }
  const records = recordsIn(0, last);
  const addsUp = records.length > 1 && figures.every((column) => isSum(row[column], records, column));
  return { totals: addsUp ? [...totals, last] : totals };
}

/** The row's first text, among its first cells. */
function labelOf(row: Row): string {
  const first = row.find((cell) => cell !== null);
  return typeof first === 'string' && first.length <= LONGEST_LABEL ? first : '';
}

/** The cell's number under a decimal point and under a decimal comma, since the file's mark is not yet settled. */
function amountsOf(cell: Value | undefined): readonly [number, number] | undefined {
  if (typeof cell === 'number') return [cell, cell];
  if (typeof cell !== 'string') return undefined;
  const match = scanWhole('number', cell, {}) ?? scanWhole('money', cell, {});
  const amount = (mark: '.' | ','): number => {
    const value = match!.readings?.[mark] ?? match!.value;
    return Number(typeof value === 'object' ? value.amount : value);
  };
  return match && [amount('.'), amount(',')];
}

function isSum(cell: Value | undefined, rows: readonly Row[], column: number): boolean {
  const total = amountsOf(cell);
  if (!total || total[0] === 0) return false;
  const parts = rows.map((row) => amountsOf(row[column]));
  return total.some((amount, mark) => {
    const sum = parts.reduce((sofar, part) => sofar + (part?.[mark] ?? 0), 0);
    // Figures that are shown to the cent may each be half a cent off.
    const areWhole = parts.every((part) => Number.isInteger(part?.[mark] ?? 0));
    return Math.abs(sum - amount) <= (areWhole ? 0 : Math.min(0.005 * (rows.length + 1), Math.abs(amount) / 1000));
  });
}
