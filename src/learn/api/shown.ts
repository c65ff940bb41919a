// Finds the records that a page shows in the JSON that it was built from.
import { collapse } from '../../page/text.js';
import { resolveAddress } from '../../page/address.js';
import { readColumn, type TypedValue, type ValueType } from '../../values/column.js';
import { dice } from '../../values/similarity.js';
import { asTyped, valueIn } from '../fields/wanted.js';
import { findsOf, textIn } from '../plan/apply.js';
import type { FieldPlan } from '../plan/plan.js';
import { lettersOf, type PageRegion } from '../view.js';
import { dataColumnsOf, textsOf, type DataColumn, type DataList } from './lists.js';

/** A record on the page, and its place in a list of data. */
export type Pairs = readonly (readonly [shown: PageRegion, index: number])[];

const wordsOf = (text: string): string =>
  ` ${text
    .split(/[^\p{L}\p{N}\p{M}]+/u)
    .map(lettersOf)
    .filter(Boolean)
    .join(' ')} `;

/**
 * Pairs each item with the shown record that holds its text in some column, as far as there are such records.
 * Only a column that tells the items apart counts.
 */
export function pairsAmong(shown: readonly PageRegion[], columns: readonly (readonly string[])[]): Pairs {
  const words = shown.map((record) => wordsOf(textIn(record)));
  const lettersIn = (texts: readonly string[]): number => texts.join('').replace(/\d/g, '').length;
  const naming = columns
    .filter((texts) => new Set(texts).size > texts.length / 2)
    .sort((a, b) => lettersIn(b) - lettersIn(a));
  let best: Pairs = [];
  for (const texts of naming) {
    const free = new Set(shown.keys());
    const pairs = texts.map(wordsOf).flatMap((text, index): Pairs => {
      const holds = (at: number): boolean => free.has(at) && text.trim() !== '' && words[at]!.includes(text);
      const at = holds(index) ? index : [...free].find(holds);
      return at !== undefined && free.delete(at) ? [[shown[at]!, index]] : [];
    });
    if (pairs.length > best.length) best = pairs;
    if (best.length === Math.min(shown.length, texts.length)) break;
  }
  return best;
}

export function pairsIn(shown: readonly PageRegion[], { view, records }: DataList): Pairs {
  const columns = dataColumnsOf(view, records).filter(({ many }) => !many);
  return pairsAmong(
    shown,
    columns.map(({ cells }) => cells.map((nodes) => textsOf(view, nodes).join(' '))),
  );
}

const amountOf = (value: TypedValue | null): unknown => (value && typeof value === 'object' ? value.amount : value);

/** How a column gives what a field shows, if it does so in every record. */
function conversionOf(
  field: FieldPlan,
  column: DataColumn,
  list: DataList,
  pairs: Pairs,
): Partial<FieldPlan> | undefined {
  const { type, locale, trim } = field;
  const { page } = pairs[0]![0].view;
  const rows = pairs.map(([record, index]) => ({
    shown: findsOf(field, record)
      .map((found) =>
        valueIn(found, type === 'url')
          .replace(new RegExp(trim ?? '^', 'gu'), '')
          .trim(),
      )
      .filter(Boolean),
    sent: textsOf(list.view, column.cells[index]!).map(collapse),
  }));
  if (column.isNested || rows.some(({ shown, sent }) => shown.length !== sent.length)) return undefined;
  const [shown, sent] = [rows.flatMap((row) => row.shown), rows.flatMap((row) => row.sent)];
  const agree = (expected: (text: string) => unknown, seen: readonly unknown[] = shown): boolean =>
    sent.length > 0 && sent.every((text, index) => expected(text) === seen[index]);
  if (type === 'url') {
    if (agree((text) => resolveAddress(list.view.page, text))) return {};
    // A script often makes the link from an id.
    const at = shown[0]?.lastIndexOf(sent[0]!) ?? -1;
    const around = [shown[0]?.slice(0, at) ?? '', shown[0]?.slice(at + sent[0]!.length) ?? ''] as const;
    return at > 0 && new Set(sent).size > 1 && agree((text) => around.join(text))
      ? { type: undefined, around }
      : undefined;
  }
  if (agree(asTyped, shown.map(asTyped))) return {};
  if (type !== 'number' && type !== 'money' && type !== 'date') return undefined;
  const read = (as: ValueType, texts: string[], machine: boolean): (TypedValue | null)[] =>
    readColumn(
      as,
      texts.map((text) => ({ text, machine })),
      { locale, language: page.language },
    ).map(({ value }) => value);
  const values = read(type, shown, false);
  if (type === 'date') {
    const days = read(type, sent, true).map((value) => String(value).slice(0, 10));
    return sent.length > 0 &&
      values.every((value, index) => value !== null && String(value).slice(0, 10) === days[index])
      ? { locale: undefined }
      : undefined;
  }
  const factor = [1, 100].find((each) => agree((text) => Number(text) / each, values.map(amountOf)));
  if (factor === undefined) return undefined;
  const scale = factor === 1 ? undefined : 1 / factor;
  const currencies = new Set(values.map((value) => (value && typeof value === 'object' ? value.currency : null)));
  const [currency] = currencies;
  // Where the items name their currency, a later one may have another.
  const namesCurrency = dataColumnsOf(list.view, list.records).some(({ keys }) => /currency/i.test(keys.at(-1)!));
  return currency && currencies.size === 1 && !namesCurrency
    ? { locale: 'en', scale, around: ['', ` ${currency}`] }
    : { type: 'number', locale: 'en', scale };
}

/** The field as it is read from the data, if some member gives it. */
export function fieldInData(field: FieldPlan, list: DataList, pairs: Pairs): FieldPlan | undefined {
  if (field.fields || field.labels) return undefined;
  const likeness = ({ keys }: DataColumn): number => dice(keys.join(' '), field.name);
  for (const column of dataColumnsOf(list.view, list.records).sort((a, b) => likeness(b) - likeness(a))) {
    const conversion = conversionOf(field, column, list, pairs);
    if (conversion) return { ...field, trim: undefined, routes: [column.route], ...conversion };
  }
  return undefined;
}

/** Whether the data holds what the page shows: every price, and most of the other texts. Else a part comes from elsewhere. */
export function holdsWhatIsShown(fields: readonly FieldPlan[], list: DataList, pairs: Pairs): boolean {
  const sharesWords = (field: FieldPlan): boolean =>
    pairs.every(([record, index]) => {
      const sent = wordsOf(list.view.text(list.records[index]!));
      const words = findsOf(field, record).flatMap((found) => wordsOf(textIn(found)).split(' ').filter(Boolean));
      return words.length === 0 || words.some((word) => sent.includes(` ${word} `));
    });
  const texts = fields.filter(({ type }) => type !== 'url');
  const missing = texts.filter((field) => !fieldInData(field, list, pairs) && !sharesWords(field));
  return missing.length <= texts.length / 3 && !missing.some(({ type }) => type === 'money');
}
