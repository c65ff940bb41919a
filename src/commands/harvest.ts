import { Harvester, type Examined, type HarvesterOptions } from '../extract/harvest/harvester.js';
import { recordsOf, type HarvestedPage, type RecordOptions } from '../extract/harvest/records.js';
import { traceOf, type PageTrace } from '../extract/harvest/trace.js';
import { DEFAULT_LIMITS, withTimeLimit } from '../page/limits.js';
import { collect, type Column, type DataRecord, type RecordStream } from '../records/record.js';
import { keyOf, type Schema, type SchemaField } from '../records/schema/schema.js';
import { problemOf, UsageError } from '../syntax/problem.js';
import { readRequest, type RequestOptions } from './harvest-request.js';
import { openPages, type PageOptions } from './pages.js';
import { reporterOf } from './reporter.js';

export interface HarvestOptions extends PageOptions, RequestOptions, HarvesterOptions, RecordOptions {
  /** A file in which to save what was found on the site, as an Elog wrapper. */
  readonly save?: string;
  /** Hears why each page gave what it gave. */
  readonly onTrace?: (trace: PageTrace) => void;
}

export interface HarvestStream extends RecordStream {
  readonly schema: Schema;
  readonly records: AsyncIterable<DataRecord>;
}

/** Pages are judged in batches, which bounds memory and lets records flow while a long list is read. */
const BATCH = { pages: 32, nodes: 500_000 };

/** Fills a request from pages of any site. A page that is not relevant is set aside with a warning. */
export async function harvest(pages: string | readonly string[], options: HarvestOptions): Promise<DataRecord[]> {
  return collect((await streamHarvest([pages].flat(), options)).records);
}

/** As `harvest`. The request is checked at once, and the pages are read as the records are asked for. */
export async function streamHarvest(pages: readonly string[], options: HarvestOptions): Promise<HarvestStream> {
  const request = await readRequest(options);
  const saver =
    options.save === undefined ? undefined : new (await import('./harvest-save.js')).Saver(options.save, options);
  const reporter = reporterOf(options);
  async function* records(): AsyncGenerator<DataRecord> {
    for await (const harvested of harvestedPages(pages, new Harvester(request, options), options)) {
      const { page, isRelevant, reason, problems } = harvested;
      for (const problem of [...page.problems, ...problems]) reporter.warn(problem);
      if (harvested.records.length === 0) {
        const cause = isRelevant ? `${reason}, but no value is sure enough` : `set aside, because ${reason}`;
        const remedy = isRelevant
          ? 'Lower --confidence, or add a rule'
          : 'If it is relevant, add its words to the ontology or lower --relevance';
        reporter.warn({ code: isRelevant ? 'no-values' : 'irrelevant-page', at: { file: page.source }, cause, remedy });
      }
      options.onTrace?.(traceOf(harvested));
      saver?.add(harvested);
      yield* harvested.records;
    }
    await saver?.save(request);
  }
  const { schema } = request;
  return {
    schema,
    columns: schema.fields.map((field) => columnOf(field, options)),
    key: keyOf(schema),
    records: records(),
  };
}

function columnOf({ name, type, many = false, children }: SchemaField, options: RecordOptions): Column {
  if (children) return { name, many, children: children.map((child) => columnOf(child, options)) };
  return options.raw ? { name, many } : { name, many, type };
}

async function* harvestedPages(
  pages: readonly string[],
  harvester: Harvester,
  options: HarvestOptions,
): AsyncGenerator<HarvestedPage> {
  const seconds = options.limits?.maxSeconds ?? DEFAULT_LIMITS.maxSeconds;
  const batch: Examined[] = [];
  const conclude = (): HarvestedPage[] => recordsOf(harvester.conclude(batch.splice(0)), harvester.request, options);
  let nodes = 0;
  for await (const page of openPages(pages, options)) {
    try {
      batch.push(withTimeLimit(seconds, page.source, () => harvester.examine(page)));
    } catch (error) {
      if (error instanceof UsageError) throw error;
      reporterOf(options).fail(problemOf(error, page.source));
    }
    nodes += page.tree.size;
    if (batch.length < BATCH.pages && nodes < BATCH.nodes) continue;
    nodes = 0;
    yield* conclude();
  }
  yield* conclude();
}
