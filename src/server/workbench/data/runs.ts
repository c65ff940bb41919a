import { randomUUID } from 'node:crypto';
import { compileWrapper, type WrapperSource } from '../../../extract/compile.js';
import type { EngineOptions } from '../../../engine/options.js';
import { Run } from '../../../engine/run.js';
import { pagesOf } from '../../../fetch/loader.js';
import type { DataRecord } from '../../../records/record.js';
import type { Progress } from '../../../engine/stats.js';
import { problemOf, type Problem } from '../../../syntax/problem.js';
import { notFound } from '../../errors.js';
import type { WorkbenchContext } from '../context.js';
import type { Dataset, RunState } from '../protocol.js';
import { Recent } from '../recent.js';
import { copyOf, keyOf, keyOfPage, type PageCopy } from './page-copies.js';
import type { Reading } from '../requests.js';

interface Running {
  readonly progress: Progress;
  readonly stopping: AbortController;
  dataset?: Dataset;
}

const MOST_RUNS = 8;
/** The origins of later pages are looked up in those pages as they are by then. */
const MOST_COPIES = 1000;
const STOPPED: Problem = { code: 'stopped', cause: 'the run was stopped, so these are not all of the records' };
const INCOMPLETE: Problem = {
  code: 'incomplete',
  cause: 'a part of the run failed, so records or values are missing',
  remedy: 'The other warnings say where',
};

/** Whole runs of a wrapper, as `wrapsmith run` makes them. One that is stopped keeps what it has found. */
export class Runs {
  private readonly recent = new Recent<Running>(MOST_RUNS);

  constructor(private readonly context: WorkbenchContext) {}

  async start(
    source: WrapperSource,
    pages: readonly string[],
    reading: Reading | undefined,
    warnings: readonly Problem[],
  ): Promise<RunState> {
    const { fetching } = this.context.folder;
    const stopping = new AbortController();
    const signal = AbortSignal.any([stopping.signal, ...(fetching.signal ? [fetching.signal] : [])]);
    const problems = [...warnings];
    const note = (problem: Problem): void => void problems.push(problem);
    const compiled = compileWrapper(source);
    const decoding = { ...reading, encoding: reading?.encoding ?? compiled.extractor.encoding };
    let failures = 0;
    const fail = (problem: Problem): void => {
      failures++;
      note(problem);
    };
    const options = {
      ...fetching,
      ...reading,
      signal,
      provenance: true,
      jobs: 1,
      reporter: { warn: note, fail },
    };
    const read = new Map<string, { copy?: PageCopy }>();
    const onDownload: EngineOptions['onDownload'] = async (download, source) => {
      if (read.size >= MOST_COPIES) return void read.set(keyOf({ ...download, page: source }), {});
      for (const page of await pagesOf(download, source, decoding))
        read.set(keyOfPage(page), { copy: copyOf({ page, referrer: download.referrer }) });
    };
    const stream = (await Run.open(compiled, pages, { ...options, resume: false, onDownload })).stream();
    const running: Running = { progress: stream.progress, stopping };
    const gather = async (): Promise<void> => {
      const records: DataRecord[] = [];
      try {
        for await (const record of stream.records) records.push(record);
      } catch (error) {
        fail(problemOf(error));
      }
      if (signal.aborted) problems.unshift(STOPPED);
      else if (failures > 0 && records.length > 0) problems.unshift(INCOMPLETE);
      running.dataset = this.context.datasets.add({ ...stream, records, pages: read }, problems);
    };
    void gather();
    const id = randomUUID();
    this.recent.set(id, running);
    return this.stateOf(id);
  }

  stateOf(id: string): RunState {
    const { progress, dataset } = this.get(id);
    return { id, pages: progress.pages, records: progress.records, dataset };
  }

  stop(id: string): void {
    this.get(id).stopping.abort();
  }

  private get(id: string): Running {
    const running = this.recent.get(id);
    if (running) return running;
    throw notFound('run', id);
  }
}
