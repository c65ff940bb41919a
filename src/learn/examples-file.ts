// Reads a file of examples: JSON, or a table with a row for each record.
import type { PageSource } from '../fetch/held.js';
import { assertAllowedFile } from '../fetch/local.js';
import type { Access } from '../fetch/options.js';
import { isWebAddress } from '../fetch/request.js';
import { readTable, type ReadTableOptions } from '../formats/read-table.js';
import { pathBeside, readTextFile } from '../formats/text-file.js';
import { getField, isFields, isTraceField, type Fields, type RecordTable, type Value } from '../records/record.js';
import { quote, UsageError, type Place } from '../syntax/problem.js';
import { addToGroup } from '../values/groups.js';

/** Text as the page shows it, an address, a list of all its values or smaller records, or null where it is absent. */
export interface ExampleFields {
  readonly [field: string]: string | number | readonly (string | number)[] | readonly ExampleFields[] | null;
}

/** A page with its one `record`, or with some of its many `records`. Given `values`, the page shows which it is. */
export type PageExample<Source = PageSource> = { readonly page: Source } & (
  | { readonly record: ExampleFields }
  | { readonly records: readonly ExampleFields[] }
  | { readonly values: ExampleFields }
);

const PAGE_COLUMNS = ['_source', 'page'];
const FORM = 'Write [{"page": "a.html", "record": {"name": "Lamp"}}], or "records" and a list for a page with many';

function badExamples(at: Place, cause: string, remedy = FORM): UsageError {
  return new UsageError({ code: 'bad-examples', at, cause, remedy });
}

function fieldsOf(record: Value, at: Place): ExampleFields {
  if (!isFields(record)) throw badExamples(at, 'a record is not an object');
  const plain = (name: string, value: Value): string | number => {
    if (typeof value !== 'object') return typeof value === 'boolean' ? String(value) : value;
    throw badExamples(
      at,
      `the value of ${quote(name)} is nested`,
      'Give a text, a list of texts, a list of records or null',
    );
  };
  const listOf = (name: string, values: Value[]): ExampleFields[string] =>
    values.every(isFields) ? values.map((one) => fieldsOf(one, at)) : values.map((one) => plain(name, one));
  const entries = Object.entries(record).filter(([name]) => !isTraceField(name));
  return Object.fromEntries(
    entries.map(([name, value]) => [
      name.trim(),
      Array.isArray(value) ? listOf(name, value) : value === null ? null : plain(name, value),
    ]),
  );
}

/** One record or a list of them, written as JSON. */
export function exampleInJson(page: string, json: string): PageExample<string> {
  const at = { file: page };
  let given: Value;
  try {
    given = JSON.parse(json) as Value;
  } catch {
    throw badExamples(at, `${quote(json)} is not JSON`, 'Write a record as {"name": "Lamp"}, or a list of such');
  }
  const records = (Array.isArray(given) ? (given as Value[]) : [given]).map((record) => fieldsOf(record, at));
  return records.length === 1 ? { page, values: records[0]! } : { page, records };
}

/** In a cell, a list is written as JSON or with one value a line. */
function valueInCell(cell: Value): Value {
  if (typeof cell !== 'string') return cell;
  try {
    if (/^\[\s*(?:".*")?\s*\]$/s.test(cell)) return JSON.parse(cell) as Value;
  } catch {
    // Brackets can be part of a text.
  }
  return cell.includes('\n') ? cell.split(/\s*\n\s*/) : cell;
}

function recordOfRow(row: Fields, names: readonly string[]): Fields {
  return Object.fromEntries(names.map((name) => [name, valueInCell(getField(row, name))]));
}

/** The reader of tables would take `{"page": ..., "records": [...]}` for an envelope, and drop its page. */
async function loneExampleIn(file: string): Promise<RecordTable | undefined> {
  if (!/\.json$/i.test(file)) return undefined;
  try {
    const whole = JSON.parse(await readTextFile(file)) as Value;
    if (!isFields(whole) || !('page' in whole)) return undefined;
    return { columns: Object.keys(whole).map((name) => ({ name })), records: [whole], lines: [1] };
  } catch {
    // That reader names the fault and its place.
    return undefined;
  }
}

/** `page` stands in for a missing column of pages. */
export async function readExamples(
  file: string,
  options: ReadTableOptions & { page?: string; access?: Access } = {},
): Promise<PageExample<string>[]> {
  assertAllowedFile(file, options.access);
  const {
    columns,
    records: rows,
    lines,
  } = (await loneExampleIn(file)) ?? (await readTable(file, { ...options, raw: true }));
  if (rows.length === 0) throw badExamples({ file }, 'it holds no example');
  const names = [...Object.keys(rows[0]!).filter(isTraceField), ...columns.map(({ name }) => name)];
  const named = (wish: string): string | undefined => names.find((name) => name.trim().toLowerCase() === wish);
  const pageColumn = PAGE_COLUMNS.map(named).find(Boolean);
  const isNested =
    rows.some((row) => Object.values(row).flat().some(isFields)) || rows.every((row) => 'records' in row);

  const pageOf = (row: Fields, at: Place): string => {
    if (pageColumn === undefined && options.page !== undefined) return options.page;
    const page = getField(row, pageColumn ?? 'page');
    if (typeof page !== 'string' || !page.trim()) {
      const otherwise = pageColumn === undefined ? `. Or name the page first: wrapsmith learn PAGE ${file}` : '';
      const remedy = `Give each a "page": an address, or a path from this file${otherwise}`;
      throw badExamples(at, 'an example names no page', remedy);
    }
    return isWebAddress(page.trim()) ? page.trim() : pathBeside(file, page.trim());
  };

  if (isNested) {
    return rows.map((row) => {
      const [page, record, records] = [pageOf(row, { file }), getField(row, 'record'), getField(row, 'records')];
      if (Array.isArray(records) && record === null)
        return { page, records: records.map((one) => fieldsOf(one, { file })) };
      if (records === null && record !== null) return { page, record: fieldsOf(record, { file }) };
      throw badExamples({ file }, `the example for ${page} needs either a "record" or a list of "records"`);
    });
  }
  const fieldNames = names.filter((name) => name !== pageColumn);
  const byPage = new Map<string, ExampleFields[]>();
  for (const [index, row] of rows.entries()) {
    const at = { file, line: lines?.[index] };
    const page = pageOf(row, at);
    addToGroup(byPage, page, fieldsOf(recordOfRow(row, fieldNames), at));
  }
  return [...byPage].map(([page, records]) => (records.length > 1 ? { page, records } : { page, values: records[0]! }));
}
