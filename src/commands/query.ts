import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { isWebAddress } from '../fetch/target.js';
import { explainDatalog, runDatalog, type DatalogOptions, type InputTable } from '../integrate/datalog/datalog.js';
import { parseDatalog } from '../integrate/datalog/program/parser.js';
import { signatureOf, suggestRules } from '../integrate/datalog/suggestions.js';
import type { QueryLimits } from '../integrate/limits.js';
import type { Tree } from '../page/tree.js';
import type { Column, DataRecord } from '../records/record.js';
import { problemOf, UsageError } from '../syntax/problem.js';
import type { Source } from '../syntax/source.js';
import { documentOf, tableOf, type QueryInput } from './query-inputs.js';
import { reporterOf } from './reporter.js';
import { addToRuleMemory, readRuleMemory } from './rule-memory.js';
import type { RunOptions } from './run.js';
import { readSource } from './wrapper.js';

export type { QueryInput };
export type QueryInputs = Readonly<Record<string, QueryInput>>;

export interface QueryOptions extends RunOptions, Pick<QueryLimits, 'maxRows'>, Pick<DatalogOptions, 'goal'> {
  /** The folder in which rules that read extracted tables are remembered. Without it, none are. */
  readonly state?: string;
}

export interface QueryResult {
  readonly columns: readonly Column[];
  readonly records: Iterable<DataRecord>;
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
  return isXmlQl(source.file)
    ? queryDocuments(source, inputs, options)
    : queryTables(source, inputs, options, runDatalog);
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
