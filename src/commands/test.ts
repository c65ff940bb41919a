import type { PageSource } from '../fetch/held.js';
import { shownAddress } from '../fetch/request.js';
import { measureAccuracy, type AccuracyReport, type Trial } from '../records/accuracy/report.js';
import type { DataRecord } from '../records/record.js';
import { UsageError } from '../syntax/problem.js';
import { groupBy } from '../values/groups.js';
import type { AgentOptions } from './agent.js';
import { readExpected, type Expectation } from '../learn/expected-file.js';
import type { HarvestOptions } from './harvest.js';
import { reporterOf } from '../syntax/reporter.js';
import type { RunOptions } from '../engine/options.js';
import { Run } from '../engine/run.js';
import type { Compiled } from '../extract/registry.js';
import { readWrapper, type WrapperInput } from '../engine/load.js';

export interface TestOptions
  extends
    Omit<RunOptions, 'provenance' | 'resume' | 'newOnly' | 'state'>,
    Pick<AgentOptions, 'primitives'>,
    Pick<HarvestOptions, 'domain' | 'fields' | 'schema' | 'ontology' | 'rules' | 'confidence' | 'relevance'> {
  /** The pages of a whole run, whose records are all expected. By default, each page that an expected record names. */
  readonly pages?: readonly PageSource[];
}

/** Measures a wrapper, a knowledge base or, given the word `harvest`, a request against a file of expected records. */
export async function test(
  wrapper: WrapperInput,
  expected: string,
  options: TestOptions = {},
): Promise<AccuracyReport> {
  const compiled = await compileSubject(wrapper, options);
  const reporter = reporterOf(options);
  // Provenance has each value's text, so that a value may be expected typed or as the page shows it.
  const extract = async (pages: readonly PageSource[], maxDepth?: number): Promise<DataRecord[]> =>
    (await Run.open(compiled, pages, { maxDepth, ...options, reporter, provenance: true, resume: false })).collect();
  const expectations = await readExpected(expected, compiled.extractor.columns, { reporter });
  const named = [...new Set(expectations.map(({ page }) => page))];
  const { pages = [] } = options;
  if (pages.length > 0 || named.every((page) => page === undefined)) {
    return measureAccuracy([trialOf(expectations, await extract(pages))]);
  }
  if (!named.every((page) => page !== undefined)) {
    const remedy = 'Give every record its page, or name the pages after this file';
    throw new UsageError({ code: 'bad-expected', at: { file: expected }, cause: 'some records name no page', remedy });
  }
  const found = groupBy(await extract(named, 0), ({ _source }) => _source);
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

async function compileSubject(wrapper: WrapperInput, options: TestOptions): Promise<Compiled> {
  if (wrapper === 'harvest') return (await import('./harvest.js')).compileHarvest(options);
  const isAgent = typeof wrapper === 'string' && /\.kb$/i.test(wrapper);
  return isAgent ? (await import('./agent.js')).compileAgent(wrapper, options) : readWrapper(wrapper, options);
}
