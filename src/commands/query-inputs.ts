// What a query reads: tables for Datalog, documents for XML-QL.
import { assertAllowedFile } from '../fetch/local.js';
import { isWebAddress } from '../fetch/target.js';
import { openTable, type OpenTable } from '../formats/batches.js';
import { readColumns, readTable, type ReadTableOptions } from '../formats/read-table.js';
import { tableOfRecords } from '../formats/readers/column-types.js';
import type { InputTable } from '../integrate/datalog/datalog.js';
import type { Tree } from '../page/tree.js';
import { collect, type DataRecord, type RecordStream } from '../records/record.js';
import { UsageError } from '../syntax/problem.js';
import { reporterOf } from './reporter.js';
import type { RunOptions } from './run.js';

/** A wrapper's run. With no pages, it starts at the wrapper's own address. */
export interface WrapperRun {
  readonly wrapper: string;
  readonly pages?: readonly string[];
}

/** A file, for XML-QL also an address, a wrapper's run, or records at hand. */
export type QueryInput = string | WrapperRun | DataRecord[];

const TABLE_FILE = /\.(?:csv|tsv|xlsx|jsonl|ndjson|sqlite3?|db)(?:#.*)?$/i;

export async function tableOf(name: string, input: QueryInput, options: RunOptions): Promise<InputTable> {
  if (Array.isArray(input)) return tableOfRecords(input);
  if (typeof input !== 'string') {
    const { run } = await import('./run.js');
    const { columns, records } = await run(input.wrapper, input.pages, options);
    return { name: input.wrapper, columns, records: await collect(records) };
  }
  if (isWebAddress(input)) {
    const remedy = `Name a wrapper and then its pages, as in ${name}=shop.elog URL, or save a table with \`wrapsmith tables\``;
    throw new UsageError({ code: 'not-a-table', at: { file: input }, cause: 'a page is not yet a table', remedy });
  }
  return readColumns(input, readingOf(input, options));
}

export async function documentOf(name: string, input: QueryInput, options: RunOptions): Promise<Tree> {
  if (Array.isArray(input)) return documentOfRecords(name, tableOfRecords(input), options);
  if (typeof input !== 'string') {
    const { openRun } = await import('./run.js');
    const roots = await collect(
      (await openRun(input.wrapper, input.pages ?? [], { ...options, xml: true })).elements(),
    );
    return treeOf(roots.length === 1 ? roots[0]! : `<documents>${roots.join('')}</documents>`, input.wrapper, options);
  }
  if (TABLE_FILE.test(input) && !isWebAddress(input)) {
    return documentOfRecords(input, await readTable(input, readingOf(input, options)), options);
  }
  const page = await (await import('./pages.js')).loadPage(input, options);
  page.problems.forEach(reporterOf(options).warn);
  return page.tree;
}

/** The document that `--format xml` would write for these records. */
async function documentOfRecords(name: string, stream: RecordStream, options: RunOptions = {}): Promise<Tree> {
  const { xmlText } = await import('../formats/writers/xml.js');
  async function* tables(): AsyncIterable<OpenTable> {
    yield await openTable({ ...stream, name }, () => undefined);
  }
  return treeOf((await collect(xmlText(tables()))).join(''), name, options);
}

async function treeOf(xml: string, source: string, { limits }: RunOptions): Promise<Tree> {
  const { readPage } = await import('../page/read-page.js');
  return (await readPage(Buffer.from(xml), { source, contentType: 'application/xml', limits })).tree;
}

/** How to read a table file, if it may be read at all. */
function readingOf(file: string, options: RunOptions): ReadTableOptions {
  const { access, raw, locale, encoding } = options;
  assertAllowedFile(file, access);
  return { raw, locale, encoding, reporter: reporterOf(options) };
}
