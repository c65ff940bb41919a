import { shownAddress } from '../fetch/target.js';
import { measureAccuracy, type AccuracyReport, type Trial } from '../records/accuracy/report.js';
import { collect, type Column, type DataRecord, type RecordStream } from '../records/record.js';
import { UsageError } from '../syntax/problem.js';
import { groupBy } from '../values/groups.js';
import type { AgentOptions } from './agent.js';
import { readExpected, type Expectation } from './expected.js';
import type { HarvestOptions } from './harvest.js';
import { reporterOf } from './reporter.js';
import { run, type RunOptions } from './run.js';
import { readWrapper } from './wrapper.js';

export interface TestOptions
  extends
    Omit<RunOptions, 'provenance'>,
    Pick<AgentOptions, 'primitives'>,
    Pick<HarvestOptions, 'domain' | 'fields' | 'schema' | 'ontology' | 'rules' | 'confidence' | 'relevance'> {
  /** The pages of a whole run, whose records are all expected. By default, each page that an expected record names. */
  readonly pages?: readonly string[];
}

/** What is tested. Its columns are known before any page is read. */
interface Subject {
  readonly columns: readonly Column[];
  extract(pages: readonly string[], maxDepth?: number): Promise<Pick<RecordStream, 'records'>>;
}

/** Measures a wrapper, a knowledge base or, given the word `harvest`, a request against a file of expected records. */
export async function test(wrapper: string, expected: string, options: TestOptions = {}): Promise<AccuracyReport> {
  // Provenance has each value's text, so that a value may be expected typed or as the page shows it.
  const subject = await subjectOf(wrapper, { ...options, provenance: true });
  const expectations = await readExpected(expected, subject.columns, { reporter: reporterOf(options) });
  const named = [...new Set(expectations.map(({ page }) => page))];
  const { pages = [] } = options;
  if (pages.length > 0 || named.every((page) => page === undefined)) {
    return measureAccuracy([trialOf(expectations, await collect((await subject.extract(pages)).records))]);
  }
  if (!named.every((page) => page !== undefined)) {
    const remedy = 'Give every record its page, or name the pages after this file';
    throw new UsageError({ code: 'bad-expected', at: { file: expected }, cause: 'some records name no page', remedy });
  }
  const found = groupBy(await collect((await subject.extract(named, 0)).records), ({ _source }) => _source);
  const trials = [...groupBy(expectations, ({ page }) => page!)].map(([page, own]) => ({
    ...trialOf(own, found.get(shownAddress(page)) ?? []),
    page: shownAddress(page),
  }));
  return measureAccuracy(trials);
}

function trialOf(expectations: readonly Expectation[], found: readonly DataRecord[]): Trial {
  const isComplete = !expectations.some(({ isSample }) => isSample);
  return { expected: expectations.map(({ record }) => record), found, isComplete };
}

async function subjectOf(wrapper: string, options: TestOptions & { provenance: true }): Promise<Subject> {
  if (wrapper === 'harvest') {
    const { streamHarvest } = await import('./harvest.js');
    return { columns: (await streamHarvest([], options)).columns, extract: (pages) => streamHarvest(pages, options) };
  }
  if (/\.kb$/i.test(wrapper)) {
    const { agent } = await import('./agent.js');
    return { columns: (await agent(wrapper, [], options)).columns, extract: (pages) => agent(wrapper, pages, options) };
  }
  const compiled = await readWrapper(wrapper, options);
  return {
    columns: compiled.extractor.columns,
    extract: (pages, maxDepth) => run(compiled, pages, { maxDepth, ...options }),
  };
}
