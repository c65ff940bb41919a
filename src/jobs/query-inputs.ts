// What a query reads: tables for Datalog, documents for XML-QL.
import { assertAllowedFile } from '../fetch/local.js';
import { isWebAddress } from '../fetch/target.js';
import { isTraceField, readColumns } from '../formats/read-table.js';
import { columnsOf } from '../formats/readers/column-types.js';
import type { InputTable } from '../integrate/datalog/datalog.js';
import type { Tree } from '../page/tree.js';
import { collect, type DataRecord } from '../records/record.js';
import { UsageError } from '../syntax/problem.js';
import { reporterOf } from './reporter.js';
import type { RunOptions } from './run.js';

/** A wrapper's run. With no pages, it starts at the wrapper's own address. */
export interface WrapperRun {
  readonly wrapper: string;
  readonly pages?: readonly string[];
}

/** A file, for XML-QL also an address, a wrapper's run, or for Datalog records at hand. */
export type QueryInput = string | WrapperRun | DataRecord[];

export async function tableOf(name: string, input: QueryInput, options: RunOptions): Promise<InputTable> {
  if (Array.isArray(input)) {
    return { columns: columnsOf(input).filter((column) => !isTraceField(column.name)), records: input };
  }
  if (typeof input !== 'string') {
    const { run } = await import('./run.js');
    const { columns, records } = await run(input.wrapper, input.pages, options);
    return { file: input.wrapper, columns, records: await collect(records) };
  }
  if (isWebAddress(input)) {
    const remedy = `Name a wrapper and then its pages, as in ${name}=shop.elog URL, or save a table with \`wrapsmith tables\``;
    throw new UsageError({ code: 'not-a-table', at: { file: input }, cause: 'a page is not yet a table', remedy });
  }
  assertAllowedFile(input, options.access);
  const { raw, locale, encoding } = options;
  return { ...(await readColumns(input, { raw, locale, encoding, reporter: reporterOf(options) })), file: input };
}

export async function documentOf(name: string, input: QueryInput, options: RunOptions): Promise<Tree> {
  if (Array.isArray(input)) {
    const [cause, remedy] = [`"${name}" is records, and XML-QL reads documents`, 'Give a file, or use Datalog'];
    throw new UsageError({ code: 'not-a-document', cause, remedy });
  }
  if (typeof input === 'string') {
    const page = await (await import('./pages.js')).loadPage(input, options);
    page.problems.forEach(reporterOf(options).warn);
    return page.tree;
  }
  const [{ openRun }, { readPage }] = await Promise.all([import('./run.js'), import('../page/read-page.js')]);
  const roots = await collect((await openRun(input.wrapper, input.pages ?? [], { ...options, xml: true })).elements());
  // As `run --format xml` writes it.
  const xml = roots.length === 1 ? roots[0]! : `<documents>${roots.join('')}</documents>`;
  const parsing = { source: input.wrapper, contentType: 'application/xml', limits: options.limits };
  return (await readPage(Buffer.from(xml), parsing)).tree;
}
