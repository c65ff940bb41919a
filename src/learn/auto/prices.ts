// Types a column of prices in which some cells have words.
import { inferColumn, isBlank, readColumn } from '../../values/column.js';
import { findsOf, textIn } from '../plan/apply.js';
import type { FieldPlan } from '../plan/plan.js';
import type { PageRegion } from '../view.js';

/** "Now", "Was", "Sale price:". Words after an amount may be its unit, which typing would lose. */
const LEAD = /^(?:\p{L}{2,}:? ){1,2}/u;
const LONGEST_NOTE = 40;

/** Words may lead an amount, as in "Now £5", or stand in its place, as "Sold out" does. A range keeps the column as text. */
export function withPricesTyped(field: FieldPlan, records: readonly PageRegion[], locale?: string): FieldPlan {
  if (field.type || field.trim) return field;
  const hints = { locale, language: records[0]!.view.page.language };
  const texts = records.flatMap((record) => findsOf(field, record).map(textIn)).filter((text) => !isBlank(text));
  const priced = texts.filter((text) => /\p{N}/u.test(text) || text.length > LONGEST_NOTE);
  const isPlain = (text: string): boolean => inferColumn([text], hints).type === 'money';
  // Titles such as "Gift card £25" are no prices.
  if (!field.name.includes('price') && 2 * priced.filter(isPlain).length <= texts.length) return field;
  const amounts = priced.map((text) => (isPlain(text) ? text : text.replace(LEAD, '')));
  const { type, locale: spelling } = inferColumn(amounts, hints);
  if (type !== 'money') return field;
  const cells = priced.map((text) => ({ text }));
  const areRead = readColumn(type, cells, { ...hints, locale: spelling }).every(
    ({ value }) => value !== null && typeof value === 'object',
  );
  return areRead ? { ...field, type, locale: spelling } : field;
}
