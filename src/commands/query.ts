import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import type { Pages } from '../fetch/held.js';
import { isWebAddress } from '../fetch/request.js';
import { explainDatalog, runDatalog, type DatalogOptions } from '../integrate/datalog/datalog.js';
import { parseDatalog } from '../integrate/datalog/program/parser.js';
import { signatureOf, suggestRules } from '../integrate/datalog/suggestions.js';
import type { InputTable } from '../integrate/datalog/table.js';
import type { QueryLimits } from '../integrate/limits.js';
import type { Tree } from '../page/tree.js';
import { problemOf, UsageError, WrapsmithError, type Problem } from '../syntax/problem.js';
import type { Source } from '../syntax/source.js';
import { reporterOf } from '../syntax/reporter.js';
import { addToRuleMemory, readRuleMemory } from '../integrate/datalog/remembered-rules.js';
import type { EngineOptions, RunOptions } from '../engine/options.js';
import type { Run } from '../engine/run.js';
import { readSource, readWrapper, type WrapperInput } from '../engine/load.js';
import { assertAllowedFile } from '../fetch/local.js';
import { openTable, type OpenTable } from '../formats/batches.js';
import { readColumns, readTable, type ReadTableOptions } from '../formats/read-table.js';
import { tableOfRecords } from '../formats/readers/column-types.js';
import {
  collect,
  plainOf,
  type DataRecord,
  type RecordStream,
  type RecordTable,
  type Verdict,
} from '../records/record.js';

export type QueryInputs = Readonly<Record<string, QueryInput>>;

export interface QueryOptions extends RunOptions, Pick<QueryLimits, 'maxRows'>, Pick<DatalogOptions, 'goal'> {
  /** The folder in which rules that read extracted tables are remembered. Without it, none are. */
  readonly state?: string;
}

export interface QueryResult extends RecordTable<Iterable<DataRecord>> {
  /** Incomplete if the run of a wrapper among the inputs was. */
  readonly verdict?: Verdict;
  /** What an XML-QL query constructs, with no root added. */
  readonly xml?: string;
}

export function isXmlQl(file: string): boolean {
  return /\.xml-?ql$/i.test(file);
}

/** Runs Datalog over tables, or XML-QL over documents. The program is a file, or a text under a file's name. */
export async function query(
  program: string | Source,
  inputs: QueryInputs = {},
  options: QueryOptions = {},
): Promise<QueryResult> {
  const source = typeof program === 'string' ? await readSource(program, options) : program;
  const reporter = reporterOf(options);
  const failures: Problem[] = [];
  const fail = (problem: Problem): void => void (failures.push(problem) && reporter.fail(problem));
  const heard = { ...options, reporter: { ...reporter, fail } };
  const result = await (isXmlQl(source.file)
    ? queryDocuments(source, inputs, heard)
    : queryTables(source, inputs, heard, runDatalog));
  // Any row may rest on what is missing.
  const isComplete = failures.length === 0;
  return { ...result, verdict: { isComplete, failures, hasGaps: () => !isComplete } };
}

/** For each row that a Datalog program gives, the tree of rules and table rows behind it, as text. */
export async function explainQuery(
  program: string | Source,
  inputs: QueryInputs = {},
  options: QueryOptions = {},
): Promise<Iterable<string>> {
  const source = typeof program === 'string' ? await readSource(program, options) : program;
  if (isXmlQl(source.file)) throw onlyForDatalog('--why', source);
  return queryTables(source, inputs, options, explainDatalog);
}

/** The remembered programs that read a table of this one's origin and arity, rewritten for it, the latest first. */
export async function suggestQueries(
  name: string,
  input: QueryInput,
  options: QueryOptions & { state: string },
): Promise<string[]> {
  const signature = signatureOf(name, await tableOf(name, input, options));
  if (signature) return suggestRules(await readRuleMemory(options.state), signature);
  throw new UsageError({
    code: 'no-origin',
    cause: `the table "${name}" has no _source, so its origin is unknown`,
    remedy: 'Give a table that run, auto or tables extracted',
  });
}

async function queryTables<Result>(
  source: Source,
  inputs: QueryInputs,
  options: QueryOptions,
  evaluate: (source: Source, tables: Map<string, InputTable>, options: DatalogOptions) => Result,
): Promise<Result> {
  parseDatalog(source); // A typing error should not cost a crawl.
  const tables = new Map<string, InputTable>();
  for (const [name, input] of Object.entries(inputs)) tables.set(name, await tableOf(name, input, options));
  const { warn } = reporterOf(options);
  const result = evaluate(source, tables, { ...options, maxSeconds: options.limits?.maxSeconds, warn });

  const extracted = [...tables].flatMap(([name, table]) => signatureOf(name, table) ?? []);
  if (options.state !== undefined && extracted.length > 0) {
    await addToRuleMemory(options.state, source, extracted).catch((error: unknown) => warn(problemOf(error)));
  }
  return result;
}

async function queryDocuments(source: Source, inputs: QueryInputs, options: QueryOptions): Promise<QueryResult> {
  if (options.goal !== undefined) throw onlyForDatalog('--goal', source);
  if (options.provenance) throw onlyForDatalog('--provenance', source);
  const { compileXmlQl } = await import('../integrate/xmlql/xmlql.js');
  const { recordsOfItems, xmlOfItems } = await import('../integrate/xmlql/result.js');
  const { sources, run } = compileXmlQl(source);
  const given = new Map(Object.entries(inputs));
  const unused = [...given.keys()].find((name) => !sources.some((wanted) => wanted.name === name));
  if (unused !== undefined) {
    const [cause, remedy] = [
      `the query does not read "${unused}"`,
      `Give it as NAME=FILE, where NAME is one of: ${sources.map(({ name }) => name).join(', ')}`,
    ];
    throw new UsageError({ code: 'unused-document', at: { file: source.file }, cause, remedy });
  }

  const documents = new Map<string, Tree>();
  for (const { name, at } of sources) {
    const input = given.get(name) ?? locate(name, source);
    if (input === undefined) {
      const remedy = `Put the file beside the query, or give it as ${name}=FILE`;
      throw new UsageError({ code: 'unknown-document', at, cause: `there is no document "${name}"`, remedy });
    }
    documents.set(name, await documentOf(name, input, options));
  }
  const items = run(documents, { ...options, maxSeconds: options.limits?.maxSeconds, warn: reporterOf(options).warn });
  return { ...recordsOfItems(items), xml: xmlOfItems(items) };
}

/** A file lies beside the query, or else in the working folder. */
function locate(name: string, { file }: Source): string | undefined {
  if (isWebAddress(name) || isAbsolute(name)) return name;
  return [join(dirname(file), name), name].find(existsSync);
}

function onlyForDatalog(flag: string, { file }: Source): UsageError {
  const cause = `${flag} is for Datalog, and this is XML-QL`;
  return new UsageError({ code: 'not-datalog', at: { file }, cause, remedy: 'Leave it out' });
}

/** A wrapper's run. With no pages, it starts at the wrapper's own address. */
export interface WrapperRun {
  readonly wrapper: WrapperInput;
  readonly pages?: Pages;
}

/** A file, for XML-QL also an address, a wrapper's run, or records at hand. */
export type QueryInput = string | WrapperRun | readonly DataRecord[];

const isAtHand = (input: QueryInput): input is readonly DataRecord[] => Array.isArray(input);

const TABLE_FILE = /\.(?:csv|tsv|xlsx|jsonl|ndjson|sqlite3?|db)(?:#.*)?$/i;

async function tableOf(name: string, input: QueryInput, options: RunOptions): Promise<InputTable> {
  if (isAtHand(input)) return tableOfRecords(input.map(plainOf));
  if (typeof input !== 'string') {
    const run = await openRun(input, options);
    return { name: run.compiled.source.file, columns: run.columns, records: await allOf(run, run.records()) };
  }
  if (isWebAddress(input)) {
    const remedy = `Name a wrapper and then its pages, as in ${name}=shop.elog URL, or save a table with \`wrapsmith tables\``;
    throw new UsageError({ code: 'not-a-table', at: { file: input }, cause: 'a page is not yet a table', remedy });
  }
  return readColumns(input, readingOf(input, options));
}

async function documentOf(name: string, input: QueryInput, options: RunOptions): Promise<Tree> {
  if (isAtHand(input)) return documentOfRecords(name, tableOfRecords(input.map(plainOf)), options);
  if (typeof input !== 'string') {
    const run = await openRun(input, { ...options, xml: true });
    const { file } = run.compiled.source;
    if (!run.isXml) return documentOfRecords(file, { columns: run.columns, records: await allOf(run, run.records()) });
    const roots = await allOf(run, run.elements());
    return treeOf(roots.length === 1 ? roots[0]! : `<documents>${roots.join('')}</documents>`, file, options);
  }
  if (TABLE_FILE.test(input) && !isWebAddress(input)) {
    return documentOfRecords(input, await readTable(input, readingOf(input, options)), options);
  }
  const { loadPage } = await import('../engine/samples.js');
  return (await loadPage(input, { ...options, params: undefined, paramSets: undefined })).tree;
}

async function openRun({ wrapper, pages = [] }: WrapperRun, options: EngineOptions): Promise<Run> {
  const { Run } = await import('../engine/run.js');
  return Run.open(await readWrapper(wrapper, options), pages, options);
}

async function allOf<Item>(run: Run, items: AsyncIterable<Item>): Promise<Item[]> {
  try {
    const all = await collect(items);
    await run.commit();
    const { cutShort, failures, pages } = run.stats;
    if (failures[0] && pages === 0) throw new WrapsmithError({ code: 'no-pages', cause: 'no page could be read' });
    if (cutShort === 'stopped') run.stats.reject({ code: 'stopped', cause: 'the run was stopped before its end' });
    return all;
  } finally {
    await run.close();
  }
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
