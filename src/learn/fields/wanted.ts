// An example value, and the test of whether something found is that value.
import { addressOf, resolveAddress } from '../../page/address.js';
import { cellOf } from '../../page/cell.js';
import { collapse } from '../../page/text.js';
import { inferColumn, readColumn, type Cell } from '../../values/column.js';
import type { ExampleValue, PickedValue } from '../example.js';
import { textIn } from '../plan/apply.js';
import { lettersOf, regionHolds, type PageRegion, type View } from '../view.js';

export interface Wanted {
  readonly text: string;
  readonly letters: string;
  readonly picked?: PickedValue;
  /** Present where the page may spell the value in another way than the example does. */
  readonly typed?: { readonly type: 'number' | 'date'; readonly value: number | string };
}

const LONGEST_TYPED_TEXT = 60;
const PLAIN_NUMBER = /^-?(0|[1-9]\d{0,14})([.,]\d+)?$/;
const SPREADSHEET_LOCALES = ['en-US', 'de'];
const ISO_DATE = /^\d{4}-\d\d-\d\d$/;

function pickedText(view: View, { node, span, address, attribute }: PickedValue): string {
  if (address) return addressOf(view.page, node) ?? '';
  if (attribute !== undefined) return view.tree.attribute(node, attribute) ?? '';
  return span ? view.text(node).slice(...span) : view.text(node);
}

export function wantedOf(view: View, value: ExampleValue): Wanted {
  const text = collapse(typeof value === 'object' ? pickedText(view, value) : String(value));
  return { text, letters: lettersOf(text), picked: typeof value === 'object' ? value : undefined };
}

/** The same value in any spelling, if it is a number or date such as spreadsheets make of what is pasted in. */
export function inAnySpelling(wanted: Wanted): Wanted | undefined {
  const { text } = wanted;
  if (PLAIN_NUMBER.test(text)) return { ...wanted, typed: { type: 'number', value: Number(text.replace(',', '.')) } };
  return ISO_DATE.test(text) ? { ...wanted, typed: { type: 'date', value: text } } : undefined;
}

/** What a date or number may mean that is written as some country's spreadsheets save it, such as `03.11.2026`. */
export function localReadingsOf(wanted: Wanted): Wanted[] {
  const readings = new Map<unknown, Wanted>();
  for (const locale of SPREADSHEET_LOCALES) {
    const { type } = inferColumn([wanted.text], { locale });
    if (type !== 'date' && type !== 'number') continue;
    const value = readColumn(type, [{ text: wanted.text }], { locale })[0]!.value as number | string;
    readings.set(value, { ...wanted, typed: { type, value } });
  }
  return [...readings.values()];
}

/** Text without the differences that typing and word processors bring: case, spaces, kinds of quotes and dashes. */
export function asTyped(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\s+/g, '')
    .replace(/['"`´\p{Pi}\p{Pf}‚„]/gu, "'")
    .replace(/[\p{Pd}−]/gu, '-');
}

/** Equal letters and digits are not enough for numbers: 4.5 is not 45. */
const decimalsOf = (text: string): number => text.match(/\d[.,](?!\d{3}(?!\d))\d/g)?.length ?? 0;

export function readsAs(text: string, wanted: Wanted): boolean {
  if (!wanted.letters) return asTyped(text) === asTyped(wanted.text);
  // Most texts that are tried are far too long, which is quicker to see than their letters.
  if (text.length > 4 * wanted.text.length + 40 || lettersOf(text) !== wanted.letters) return false;
  return /\p{L}{4}/u.test(text) || decimalsOf(text) === decimalsOf(wanted.text);
}

export function hasTypedValue(view: View, cell: Cell, { type, value }: NonNullable<Wanted['typed']>): boolean {
  return readColumn(type, [cell], { language: view.page.language })[0]!.value === value;
}

export function cellIn({ view, first, last, text }: PageRegion): Cell {
  return text === undefined ? cellOf(view.tree, first, last) : { text };
}

/** What a field gives for a region, before types. */
export function valueIn(found: PageRegion, asAddress: boolean): string {
  if (!asAddress) return textIn(found);
  const { view, first, text } = found;
  return text === undefined ? (addressOf(view.page, first) ?? '') : resolveAddress(view.page, text);
}

export function isWanted(found: PageRegion, wanted: Wanted, asAddress: boolean): boolean {
  const { picked, typed } = wanted;
  if (picked && !regionHolds(found, picked.node) && !found.view.holds(picked.node, found.first)) return false;
  if (asAddress) return valueIn(found, true) === resolveAddress(found.view.page, wanted.text);
  if (!typed) return readsAs(textIn(found), wanted);
  return textIn(found).length <= LONGEST_TYPED_TEXT && hasTypedValue(found.view, cellIn(found), typed);
}
