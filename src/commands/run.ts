import type { CompiledWrapper } from '../extract/compile.js';
import type { Health } from '../learn/health/checkup.js';
import type { DataRecord, RecordStream } from '../records/record.js';
import { Run, type RunSettings } from '../engine/run.js';
import type { Progress } from '../engine/tally.js';
import { WrapsmithError, type Problem } from '../syntax/problem.js';
import type { PageOptions } from './pages.js';
import { reporterOf } from './reporter.js';
import { readWrapper } from './wrapper.js';

export interface RunOptions extends PageOptions, Omit<RunSettings, 'xml'> {}

export interface RunStream extends RecordStream {
  readonly records: AsyncIterable<DataRecord>;
  /** Stays up to date. The run was complete if, at its end, nothing `failed` and it is not `cutShort`. */
  readonly progress: Progress;
  /** Whether the pages fit the wrapper's fingerprint, if it has one. It is known once the records are read. */
  readonly health: Health | undefined;
}

/** Runs a wrapper over pages and their links. With no pages, it starts at the wrapper's own address. */
export async function run(
  wrapper: string | CompiledWrapper,
  pages: string | readonly string[] = [],
  options: RunOptions = {},
): Promise<RunStream> {
  const reporter = reporterOf(options);
  let firstFailure: Problem | undefined;
  const fail = (problem: Problem): void => {
    firstFailure ??= problem;
    reporter.fail(problem);
  };
  const opened = await openRun(wrapper, pages, { ...options, reporter: { ...reporter, fail } });
  async function* records(): AsyncGenerator<DataRecord> {
    yield* opened.records();
    await opened.commit();
    // A caller that does not listen for failures would take a site that is down for one with no records.
    if (firstFailure && opened.progress.pages === 0 && !options.reporter?.fail) throw new WrapsmithError(firstFailure);
  }
  const { columns, key, progress } = opened;
  return {
    columns,
    key,
    progress,
    records: records(),
    get health() {
      return opened.health;
    },
  };
}

/** For a caller that wants the wrapper's own XML, or that commits only once the results are safely written. */
export async function openRun(
  wrapper: string | CompiledWrapper,
  pages: string | readonly string[],
  options: RunOptions & RunSettings,
): Promise<Run> {
  const compiled = typeof wrapper === 'string' ? await readWrapper(wrapper, options) : wrapper;
  return Run.open(compiled, [pages].flat(), options, reporterOf(options));
}
