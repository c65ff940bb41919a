import { readElogWrapper, type ElogWrapper, type WrapperInput } from '../engine/load.js';
import type { PageOptions } from '../engine/options.js';
import { asGroup, MOST_PAGES_HELD, Sampler, type SamplePage } from '../engine/samples.js';
import type { Pages } from '../fetch/held.js';
import { writeFileAtomically } from '../formats/atomic-file.js';
import { fingerprintOf, NO_FINGERPRINT, withFingerprint } from '../learn/fingerprint/fingerprint.js';
import { recordFingerprint } from '../learn/fingerprint/record.js';
import { HealthCheck, type Health } from '../learn/health/health-check.js';
import { reportOn } from '../learn/health/examine.js';
import { WrapsmithError } from '../syntax/problem.js';
import { reporterOf } from '../syntax/reporter.js';

export interface CheckOptions extends PageOptions {
  /** Takes what the wrapper finds on these pages as right, and writes their fingerprint into its file. */
  readonly record?: boolean;
}

/** Searching a page costs far more than reading it, and this many pages with faults settle the verdict. */
const MOST_FAULTY_PAGES = 20;

/** Tells whether a wrapper still reads these pages correctly. With no pages, it starts at its own address. */
export async function check(given: WrapperInput, pages: Pages = [], options: CheckOptions = {}): Promise<Health> {
  const wrapper = await readElogWrapper(given, options);
  const sampler = await Sampler.forJudging(pages, options, wrapper);
  try {
    return await (options.record ? record(wrapper, sampler) : examineAll(wrapper, sampler, options));
  } finally {
    await sampler.close();
  }
}

async function withLinked(first: SamplePage[], { extractor }: ElogWrapper, sampler: Sampler): Promise<SamplePage[][]> {
  const kinds = [first];
  for (const kind of kinds) kinds.push(...(await sampler.linkedFrom(kind, extractor)));
  return kinds;
}

async function examineAll(wrapper: ElogWrapper, sampler: Sampler, options: CheckOptions): Promise<Health> {
  const { source, extractor } = wrapper;
  const fingerprint = fingerprintOf(extractor);
  if (!fingerprint) {
    const cause = 'the wrapper has no fingerprint, so only fields that find nothing are noticed';
    const remedy = 'Add one with --record, on pages that it reads correctly';
    reporterOf(options).warn({ code: 'no-fingerprint', at: { file: source.file }, cause, remedy });
  }
  const healthCheck = new HealthCheck(extractor);
  const first: SamplePage[] = [];
  let faultyPages = 0;
  for await (const sample of sampler.given()) {
    const report = reportOn(extractor, fingerprint ?? NO_FINGERPRINT, sample);
    healthCheck.add(report);
    if (first.length < MOST_PAGES_HELD) first.push(sample);
    if (report.parts.some(({ fault }) => fault) && ++faultyPages === MOST_FAULTY_PAGES) break;
  }
  const [, ...linked] = await withLinked(sampler.orFail(first), wrapper, sampler);
  for (const sample of linked.flat()) healthCheck.add(reportOn(extractor, fingerprint ?? NO_FINGERPRINT, sample));
  return healthCheck.report();
}

async function record(wrapper: ElogWrapper, sampler: Sampler): Promise<Health> {
  const { source, extractor } = wrapper;
  const kinds = await withLinked(await sampler.first(), wrapper, sampler);
  const healthCheck = new HealthCheck(extractor, NO_FINGERPRINT);
  for (const sample of kinds.flat()) healthCheck.add(reportOn(extractor, NO_FINGERPRINT, sample));
  const health = healthCheck.report();
  const { problem, fields } = health;
  if (problem?.code === 'blocked-page') throw new WrapsmithError(problem);
  if (problem) {
    const names = fields.filter(({ status }) => status !== 'healthy').map(({ name }) => name);
    throw new WrapsmithError({
      code: 'nothing-to-record',
      at: { file: source.file },
      cause: `no fingerprint was recorded, because these pages give nothing for ${names.join(', ')}`,
      remedy: 'Add a page that shows every field, or repair the wrapper first',
    });
  }
  const fingerprint = recordFingerprint(extractor, kinds.map(asGroup), fingerprintOf(extractor));
  await writeFileAtomically(source.file, withFingerprint(extractor, fingerprint));
  return health;
}
