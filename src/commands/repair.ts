import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { readElogWrapper, type ElogWrapper, type WrapperInput } from '../engine/load.js';
import type { PageOptions } from '../engine/options.js';
import { asGroup, Sampler } from '../engine/samples.js';
import { compileElog, type ElogExtractor } from '../extract/elog/compile.js';
import type { Pages } from '../fetch/held.js';
import { withoutPatterns } from '../extract/elog/edit/removal.js';
import { writeFileAtomically } from '../formats/atomic-file.js';
import { fingerprintOf, withFingerprint, type Fingerprint } from '../learn/fingerprint/fingerprint.js';
import { partsOf } from '../learn/fingerprint/parts.js';
import { recordFingerprint, type SamplePages } from '../learn/fingerprint/record.js';
import { HealthCheck, type Health } from '../learn/health/health-check.js';
import { reportOn } from '../learn/health/examine.js';
import { repairOn, type RepairedField } from '../learn/repair/repair.js';
import type { DataRecord } from '../records/record.js';
import { UsageError } from '../syntax/problem.js';
import { suggest } from '../syntax/suggest.js';
import { reporterOf } from '../syntax/reporter.js';
import { checkWrapperPath } from '../learn/save.js';

export interface RepairOptions extends PageOptions {
  /** The file to save the result in. Without it, nothing is written. */
  readonly output?: string;
  /** For fields that cannot be found unaided: a value that the new pages show. */
  readonly examples?: Readonly<Record<string, string>>;
  /** Fields that the site no longer has, and that the wrapper is to do without. */
  readonly drop?: readonly string[];
}

export interface Repair {
  readonly outcome: 'unchanged' | 'repaired';
  readonly elog: string;
  /** The changed rules, as a unified diff. The fingerprint is left out. */
  readonly diff: string;
  /** The probability of the least likely field. */
  readonly confidence: number;
  readonly fields: readonly RepairedField[];
  /** The first records of the first page, without the fields of linked pages. */
  readonly samples: readonly DataRecord[];
}

const MOST_SAMPLES = 5;

function fingerprintFor({ source, extractor }: ElogWrapper): Fingerprint {
  const fingerprint = fingerprintOf(extractor);
  if (fingerprint) return fingerprint;
  throw new UsageError({
    code: 'no-fingerprint',
    at: { file: source.file },
    cause: 'the wrapper has no fingerprint, so nothing says what its fields looked like',
    remedy: 'Add one with wrapsmith check --record on a page from before the change, or learn the wrapper again',
  });
}

function checkFields(extractor: ElogExtractor, given: readonly string[]): void {
  const names = partsOf(extractor).flatMap(({ kind, pattern }) => (kind === 'field' ? pattern.label : []));
  const unknown = given.find((name) => !names.includes(name));
  if (unknown === undefined) return;
  const cause = `the wrapper has no field "${unknown}"`;
  throw new UsageError({ code: 'unknown-field', cause, remedy: suggest(unknown, names) });
}

/** Repairs a wrapper on pages in a new layout. Where that is not likely to be right, it throws an error with the code `repair-declined`. */
export async function repair(given: WrapperInput, pages: Pages = [], options: RepairOptions = {}): Promise<Repair> {
  const { output, examples = {}, drop = [] } = options;
  checkWrapperPath(output);
  const wrapper = await readElogWrapper(given, options);
  const { file, text, ontologyWords } = wrapper.source;
  const task = {
    fingerprint: fingerprintFor(wrapper),
    examples: new Map(Object.entries(examples)),
    ontologyWords,
  };
  checkFields(wrapper.extractor, [...Object.keys(examples), ...drop]);
  const before = text.replaceAll('\r\n', '\n');
  let extractor = compileElog({ file, text: before }, ontologyWords);
  if (drop.length > 0) {
    const dropped = partsOf(extractor).flatMap(({ pattern }) => (drop.includes(pattern.label) ? pattern : []));
    extractor = compileElog(
      { file, text: withoutPatterns(extractor.program, extractor.patterns, dropped) },
      ontologyWords,
    );
  }
  const [fields, seen]: [RepairedField[], SamplePages[]] = [[], []];
  const sampler = await Sampler.forJudging(pages, options, wrapper);
  try {
    const kinds = [await sampler.first()];
    for (const kind of kinds) {
      const result = repairOn(extractor, asGroup(kind), task);
      extractor = result.extractor;
      fields.push(...result.repaired);
      seen.push(result.samples);
      kinds.push(...(await sampler.linkedFrom(kind, extractor)));
    }
  } finally {
    await sampler.close();
  }
  const unseen = [...task.fingerprint.layouts.keys()].filter((kind) => !seen.some(({ pattern }) => pattern === kind));
  for (const kind of unseen) {
    const cause = `no linked page could be read for "${kind}", so its fields were not checked`;
    reporterOf(options).warn({ code: 'not-checked', at: { file }, cause });
  }

  const isChanged = fields.length + drop.length > 0;
  const problem = isChanged ? undefined : healthOn(extractor, task.fingerprint, seen).problem;
  if (problem) reporterOf(options).warn(problem);
  const after = withFingerprint(extractor, recordFingerprint(extractor, seen, task.fingerprint));
  const elog = !isChanged ? text : text === before ? after : after.replaceAll('\n', '\r\n');
  if (output !== undefined) await writeFileAtomically(output, elog);
  const [
    {
      pages: [page],
      params,
    },
  ] = seen as [SamplePages];
  return {
    outcome: isChanged ? 'repaired' : 'unchanged',
    elog,
    diff: isChanged ? diffOf(file, before, extractor.program.source.text) : '',
    confidence: Math.min(1, ...fields.map(({ confidence }) => confidence)),
    fields,
    samples: extractor.ownRecords(extractor.evaluate(page!, { params }), () => undefined).slice(0, MOST_SAMPLES),
  };
}

/** Changed data is nothing to repair, but should not pass unsaid. */
function healthOn(extractor: ElogExtractor, fingerprint: Fingerprint, kinds: readonly SamplePages[]): Health {
  const healthCheck = new HealthCheck(extractor);
  for (const kind of kinds)
    for (const page of kind.pages) healthCheck.add(reportOn(extractor, fingerprint, { ...kind, page }));
  return healthCheck.report();
}

function diffOf(file: string, before: string, after: string): string {
  const settings = { context: 1, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(file, `${file} (repaired)`, before, after, undefined, undefined, settings);
}
