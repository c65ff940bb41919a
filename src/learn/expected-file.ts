// Reads the records that a test expects: a file of examples, or the saved output of an earlier run.
import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { isWebAddress } from '../fetch/request.js';
import { flatColumns } from '../formats/flat-columns.js';
import { ROW_ID } from '../formats/nested-tables.js';
import { readTable, type ReadTableOptions } from '../formats/read-table.js';
import { getField, isFields, isTraceField, type Column, type Fields, type Value } from '../records/record.js';
import { quote, UsageError } from '../syntax/problem.js';
import { suggest } from '../syntax/suggest.js';

export interface Expectation {
  readonly page?: string;
  readonly record: Fields;
  /** Whether it is one of a sample, so that the page may have others. */
  readonly isSample?: boolean;
}

const FORM = 'Write [{"page": "a.html", "record": {"name": "Lamp"}}], or save the output of a good run';
const plain = (name: string): string => name.trim().toLowerCase();

/** The records come with the names of `columns`, in whatever letter case the file has them. */
export async function readExpected(
  file: string,
  columns: readonly Column[],
  options: ReadTableOptions,
): Promise<Expectation[]> {
  const refuse = (cause: string, remedy = FORM): never => {
    throw new UsageError({ code: 'bad-expected', at: { file }, cause, remedy });
  };
  const names = columns.map(({ name }) => name);
  const paths = flatColumns(columns).map(({ name }) => name);
  const fieldNamed = (written: string): string | undefined => {
    const whole = names.includes(written) ? written : names.find((name) => plain(name) === plain(written));
    const outer = names.find((name) => plain(written).startsWith(`${plain(name)}.`));
    const nested = paths.find((path) => plain(path) === plain(written));
    return whole ?? nested ?? (outer && outer + written.trim().slice(outer.length));
  };
  const recordOf = (written: Value, pageColumn?: string): Fields => {
    if (!isFields(written)) return refuse('a record is not an object');
    const entries = Object.entries(written).filter(
      ([name]) => !isTraceField(name) && name !== pageColumn && name !== ROW_ID,
    );
    if (entries.length === 0) refuse('a record has no field');
    const unknown = (name: string): never => refuse(`the wrapper has no field ${quote(name)}`, suggest(name, names));
    return Object.fromEntries(entries.map(([name, value]) => [fieldNamed(name) ?? unknown(name), value]));
  };

  const { records: rows } = await readTable(file, { ...options, raw: true });
  const expectations = rows.flatMap((row): Expectation[] => {
    const [record, records] = [getField(row, 'record'), getField(row, 'records')];
    const isExample = !fieldNamed('record') && (record !== null || Array.isArray(records));
    const pageColumn = Object.keys(row).find((name) => plain(name) === 'page' && (isExample || !fieldNamed(name)));
    const page = pageAt(getField(row, pageColumn ?? '_source'), file);
    if (!isExample) return [{ page, record: recordOf(row, pageColumn) }];
    if (!Array.isArray(records)) return [{ page, record: recordOf(record) }];
    return records.map((one) => ({ page, record: recordOf(one), isSample: true }));
  });
  return expectations.length > 0 ? expectations : refuse('it holds no record');
}

/** People write paths from the file's folder. A run's output has them from the folder where it ran. */
function pageAt(written: Value, file: string): string | undefined {
  const page = typeof written === 'string' ? written.trim() : '';
  if (page === '') return undefined;
  const beside = join(dirname(file), page);
  return isWebAddress(page) || isAbsolute(page) || (!existsSync(beside) && existsSync(page)) ? page : beside;
}
