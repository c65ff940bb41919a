import type { CompiledWrapper } from '../extract/compile.js';
import { writeFileAtomically } from '../formats/atomic-file.js';
import { fingerprintOf, NO_FINGERPRINT, withFingerprint } from '../learn/fingerprint/fingerprint.js';
import { recordFingerprint } from '../learn/fingerprint/record.js';
import { Checkup, type Health } from '../learn/health/checkup.js';
import { reportOn } from '../learn/health/page-report.js';
import { WrapsmithError } from '../syntax/problem.js';
import { reporterOf } from './reporter.js';
import { Collector, elogWrapperOf, held, MOST_PAGES_HELD, specimensOf } from './specimens.js';
import type { ElogWrapper, SpecimenOptions, Taken } from './specimens.js';

export interface CheckOptions extends SpecimenOptions {
  /** Takes what the wrapper finds on these pages as right, and writes their fingerprint into its file. */
  readonly record?: boolean;
}

/** Searching a page costs far more than reading it, and this many pages with faults settle the verdict. */
const MOST_FAULTY_PAGES = 20;

/** Tells whether a wrapper still reads these pages correctly. With no pages, it starts at its own address. */
export async function check(
  given: string | CompiledWrapper,
  pages: string | readonly string[] = [],
  options: CheckOptions = {},
): Promise<Health> {
  const wrapper = await elogWrapperOf(given, options);
  const collector = new Collector(wrapper, options);
  try {
    const taken = collector.given(pages);
    return await (options.record ? record(wrapper, taken, collector) : examineAll(wrapper, taken, collector, options));
  } finally {
    await collector.close();
  }
}

async function withLinked(first: Taken[], { extractor }: ElogWrapper, collector: Collector): Promise<Taken[][]> {
  const kinds = [first];
  for (const kind of kinds) kinds.push(...(await collector.linkedFrom(kind, extractor)));
  return kinds;
}

async function examineAll(
  wrapper: ElogWrapper,
  pages: AsyncIterable<Taken>,
  collector: Collector,
  options: CheckOptions,
): Promise<Health> {
  const { source, extractor } = wrapper;
  const fingerprint = fingerprintOf(extractor);
  if (!fingerprint) {
    const cause = 'the wrapper has no fingerprint, so only fields that find nothing are noticed';
    const remedy = 'Add one with --record, on pages that it reads correctly';
    reporterOf(options).warn({ code: 'no-fingerprint', at: { file: source.file }, cause, remedy });
  }
  const checkup = new Checkup(extractor);
  const first: Taken[] = [];
  let faultyPages = 0;
  for await (const taken of pages) {
    const report = reportOn(extractor, fingerprint ?? NO_FINGERPRINT, taken);
    checkup.add(report);
    if (first.length < MOST_PAGES_HELD) first.push(taken);
    if (report.parts.some(({ fault }) => fault) && ++faultyPages === MOST_FAULTY_PAGES) break;
  }
  const [, ...linked] = await withLinked(first, wrapper, collector);
  for (const taken of linked.flat()) checkup.add(reportOn(extractor, fingerprint ?? NO_FINGERPRINT, taken));
  return checkup.report();
}

async function record(wrapper: ElogWrapper, pages: AsyncIterable<Taken>, collector: Collector): Promise<Health> {
  const { source, extractor } = wrapper;
  const kinds = await withLinked(await held(pages), wrapper, collector);
  const checkup = new Checkup(extractor, NO_FINGERPRINT);
  for (const taken of kinds.flat()) checkup.add(reportOn(extractor, NO_FINGERPRINT, taken));
  const health = checkup.report();
  const { problem, fields } = health;
  if (problem?.code === 'blocked-page') throw new WrapsmithError(problem);
  if (problem) {
    const names = fields.filter(({ status }) => status !== 'healthy').map(({ name }) => name);
    throw new WrapsmithError({
      code: 'nothing-to-record',
      at: { file: source.file },
      cause: `no fingerprint was recorded, because these pages give nothing for ${names.join(', ')}`,
      remedy: 'Add a page that shows every field, or mend the wrapper first',
    });
  }
  const fingerprint = recordFingerprint(extractor, kinds.map(specimensOf), fingerprintOf(extractor));
  await writeFileAtomically(source.file, withFingerprint(extractor, fingerprint));
  return health;
}
