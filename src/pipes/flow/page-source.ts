// A source whose records the engine extracts from pages.
import { isDeepStrictEqual } from 'node:util';
import type { PageTable } from '../../extract/tables/records.js';
import type { CompiledWrapper } from '../../extract/compile.js';
import type { PageOptions } from '../../engine/options.js';
import { Run } from '../../engine/run.js';
import type { Compiled } from '../../extract/registry.js';
import { readWrapper } from '../../engine/load.js';
import { collect, type DataRecord, type RecordTable } from '../../records/record.js';
import { problemOf, type Problem, type Reporter } from '../../syntax/problem.js';
import { showValue } from '../changes/dataset.js';
import { listOf, type SourceDefinition } from '../definition/format.js';
import type { PipeSource } from '../definition/pipe.js';
import { withGrantRemedy } from '../grants.js';
import type { Snapshot } from '../state/snapshots.js';
import { pathsOf, renderTemplate } from '../definition/template.js';
import { anomalyOf, type Anomaly } from './anomaly.js';
import { isOfFirstVersion } from './respelling.js';
import type { Reading } from './source-step.js';
import { untraced, type NodeTable } from './step.js';
import { localPath, type PipeContext } from '../context.js';

export type SourceResult = Omit<Reading, 'warnings' | 'readAt'>;

/** What a reader of one kind of source is given. */
export interface SourceContext {
  readonly source: PipeSource;
  readonly stored?: Snapshot;
  readonly context: PipeContext;
  /** A repaired wrapper to try in place of the source's own. */
  readonly candidate?: CompiledWrapper;
  /** The source's fetch settings, with a reporter that notes warnings and failed pages. */
  readonly options: PageOptions & { locale?: string; reporter: Pick<Reporter, 'warn' | 'fail'> };
  /** The source's pages, with files named from the pipe's folder. */
  pagesOf(written: string | readonly string[] | undefined): string[];
}

type PageSource = SourceDefinition<'wrapper' | 'harvest' | 'read' | 'tables'>;

/** All that differs between the kinds. Only a wrapper has parameters and a fingerprint. */
interface Extracting extends Pick<SourceDefinition<'wrapper'>, 'pages' | 'params' | 'maxPages'> {
  readonly compiled: Compiled;
  readonly wrapper?: CompiledWrapper;
  recipeOf(paramSets: readonly Params[]): unknown;
  tableOf?(records: readonly DataRecord[]): Promise<RecordTable>;
}

type Params = Readonly<Record<string, string>>;

/** What the extractor gave for one set of parameters. Its columns start with one for each of them. */
type Part = { readonly anomaly?: Anomaly } & (
  (NodeTable & { readonly isCut: boolean }) | { readonly failures: readonly Problem[] }
);

async function extractingOf(
  definition: PageSource,
  { context, candidate, options }: SourceContext,
): Promise<Extracting> {
  if ('wrapper' in definition) {
    const { pages, params, maxPages } = definition;
    const wrapper = candidate ?? (await readWrapper(localPath(context, definition.wrapper), context));
    return { compiled: wrapper, wrapper, pages, params, maxPages, recipeOf: (sets) => [pages, maxPages, sets] };
  }
  if ('harvest' in definition) {
    const { compileHarvest } = await import('../../commands/harvest.js');
    const { harvest: pages, domain } = definition;
    const [schema, ontology] = [definition.schema, definition.ontology].map((file) => file && localPath(context, file));
    const compiled = await compileHarvest({ ...options, domain, schema, ontology });
    return { compiled, pages, recipeOf: () => [pages, domain, definition.schema] };
  }
  if ('read' in definition) {
    const { compileRead } = await import('../../commands/read.js');
    const { read: pages, crawl, maxPages } = definition;
    const [include, exclude] = [listOf(definition.include), listOf(definition.exclude)];
    const compiled = await compileRead({ crawl, include, exclude });
    const { columns } = compiled.extractor;
    const tableOf = async (records: readonly DataRecord[]): Promise<RecordTable> => ({
      columns,
      key: ['_source'],
      records,
    });
    return { compiled, pages, maxPages, recipeOf: () => [pages, crawl, include, exclude, maxPages], tableOf };
  }
  const { compileTables } = await import('../../commands/tables.js');
  const { tables: pages, pick } = definition;
  return { compiled: await compileTables({ pick }), pages, recipeOf: () => [pages, pick], tableOf: largestTableOf };
}

/** The largest table is the one meant, and others with its columns continue it. */
async function largestTableOf(found: readonly DataRecord[]): Promise<RecordTable> {
  const { recordsOfTables } = await import('../../extract/tables/records.js');
  const tables = found as PageTable[];
  const [largest] = tables.toSorted((a, b) => b.rows.length - a.rows.length);
  const { columns, records } = recordsOfTables(
    tables.filter((table) => isDeepStrictEqual(table.columns, largest!.columns)),
  );
  return { columns, records: await collect(records) };
}

export async function readPageSource(definition: PageSource, reading: SourceContext): Promise<SourceResult> {
  const { stored } = reading;
  const extracting = await extractingOf(definition, reading);
  const written = Object.entries(extracting.params ?? {}).map(([name, value]) => [name, String(value)] as const);
  const personal = written.filter(([, value]) => pathsOf(value).length > 0).map(([name]) => name);
  const paramSets = personal.length > 0 ? distinctParams(written, personal, reading) : [Object.fromEntries(written)];
  if (paramSets.length === 0) {
    return { problem: { code: 'no-subscriber', cause: `no subscriber has a value for ${personal.join(', ')}` } };
  }

  const read: Part[] = [];
  for (const params of paramSets) read.push(await readPart(extracting, definition, params, reading));
  // A wrapper that fits some subscribers' pages has not been outdated by a redesign.
  const anomaly = read.every((part) => part.anomaly) ? read[0]!.anomaly : undefined;
  const parts = read.map((part): Part =>
    !anomaly && part.anomaly?.isMild === false ? { failures: [part.anomaly.problem] } : part,
  );
  const failures = parts.flatMap((part) => ('failures' in part ? part.failures : []));
  const problem = failures.length > 0 ? firstOf(failures) : undefined;
  const sound = parts.filter((part) => 'records' in part);
  if (!sound[0]) return { problem, failures, anomaly };

  const { columns, key } = sound[0];
  const inputs = columns.slice(0, written.length).map(({ name }) => name);
  // One subscriber's mistyped flight number must not hold up the others, so only that part keeps its old records.
  const lastGood = (params: Params): DataRecord[] =>
    stored?.records.filter((record) => written.every(([name], at) => record[inputs[at]!] === params[name])) ?? [];
  const traced = parts.flatMap((part, index) => ('records' in part ? part.records : lastGood(paramSets[index]!)));
  const isOnePerPart = personal.length > 0 && sound.every(({ records }) => records.length <= 1);
  const table = untraced({ columns, key: !key?.length && isOnePerPart ? inputs : key, records: traced });
  const recipe = extracting.recipeOf(paramSets);
  const pages = listOf(extracting.pages ?? extracting.wrapper?.extractor.request?.url);
  const starts = pages.length > 0 ? pages : undefined;
  const origins = isOfFirstVersion(stored) ? traced.map(({ _provenance }) => _provenance) : undefined;
  return { table, origins, problem, failures, anomaly, recipe, starts, isCut: sound.some(({ isCut }) => isCut) };
}

/** The parameters of each subscriber who has them all, once for those who share them. */
function distinctParams(
  written: readonly (readonly [string, string])[],
  personal: readonly string[],
  { context }: SourceContext,
): Params[] {
  const sets = [...context.subscribers.values()]
    .map((subscriber) =>
      Object.fromEntries(written.map(([name, value]) => [name, renderTemplate(value, { subscriber })])),
    )
    .filter((params) => personal.every((name) => params[name]));
  return [...new Map(sets.map((params) => [JSON.stringify(params), params])).values()];
}

async function readPart(
  { compiled, wrapper, pages: written, maxPages, tableOf }: Extracting,
  definition: PageSource,
  params: Params,
  { options: { reporter: outer, ...fetching }, pagesOf, context, stored }: SourceContext,
): Promise<Part> {
  const failures: Problem[] = [];
  // Another layout is an anomaly, which a pipe may repair or accept.
  const fail = (problem: Problem): void =>
    void (problem.code === 'unhealthy' ? outer.warn(problem) : failures.push(problem));
  // Provenance shows which dates were worked out from "3 hours ago".
  const provenance =
    !wrapper || isOfFirstVersion(stored) || wrapper.extractor.columns.some(({ type }) => type === 'date');
  const settings = { ...fetching, params, provenance, maxPages, jobs: 1, resume: false };
  let anomaly: Anomaly | undefined;
  try {
    const pages = pagesOf(written);
    const run = await Run.open(compiled, pages, {
      ...settings,
      workers: context.workers,
      reporter: { ...outer, fail },
    });
    const records = await run.collect();
    if (wrapper && definition.maxLoss !== 1) anomaly = anomalyOf(run.health, wrapper, pages, settings);
    const isEmptyPart = records.length === 0 && !definition.allowEmpty && Object.keys(params).length > 0;
    if (isEmptyPart) failures.push({ code: 'no-records', cause: `no records were found for ${showValue(params)}` });
    // Such records are whole, so the source as a whole decides whether they can be used without the failed pages.
    const mayHaveGaps = wrapper
      ? wrapper.extractor.follows.nested
      : records.some((record) => run.stats.hasGaps(record));
    const areWhole = Object.keys(params).length === 0 && !mayHaveGaps;
    if (areWhole) failures.splice(0).forEach(outer.fail);
    const table = (await tableOf?.(records)) ?? { columns: run.columns, key: run.key, records };
    if (failures.length === 0) return { ...table, anomaly, isCut: run.stats.cutShort === 'page-limit' };
  } catch (error) {
    failures.push(problemOf(error));
  }
  return { failures, anomaly };
}

export function firstOf([first, ...others]: readonly Problem[]): Problem {
  const more = others.length > 0 ? ` (and ${others.length} more failed)` : '';
  return withGrantRemedy({ ...first!, cause: first!.cause + more });
}
