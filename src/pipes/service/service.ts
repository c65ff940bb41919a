import { readdir } from 'node:fs/promises';
import { resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { HostGate } from '../../fetch/politeness.js';
import { problemOf } from '../../syntax/problem.js';
import type { Pipe } from '../definition/pipe.js';
import type { RunRequest, RunResult } from '../flow/run-sources.js';
import type { Runtime } from '../context.js';
import { accessOf, type Grants } from '../grants.js';
import type { Team } from '../shared/team.js';
import { dueRuns, nameOfRun } from '../state/claims.js';
import { pruneHistory } from '../state/history.js';
import { dueMessages } from '../state/outbox.js';
import { stateFileIn, type State } from '../state/tables.js';
import { Catalog } from './catalog.js';
import { lookUp, type LookupAnswer, type LookupName } from './gateway.js';
import type { Log } from './log.js';
import { JOBS, openRuntime, type JobName, type OpenRuntime } from './runtime.js';
import { repeat, Tasks, TICK } from './tasks.js';
import { PipeThreads } from './threads.js';

export interface ServiceOptions {
  readonly folder: string;
  /** Run this file alone, of all in the folder. */
  readonly only?: string;
  /** An SQLite file or a `postgres://` address. The default is `.wrapsmith/state.db` in the folder. */
  readonly database?: string;
  /** The most pipes to run at once, and the most pages of shared crawls to fetch at once. */
  readonly concurrency?: number;
  /** Confines the pipes to their folder and these grants. */
  readonly grants?: Grants;
  /** Whether confined pipes run on other threads, so that this one stays free. */
  readonly threads?: boolean;
  readonly log: Log;
  readonly onRun?: (result: RunResult) => void;
}

type Words<Job extends JobName> = Parameters<(typeof JOBS)[Job]> extends [Runtime, Pipe, ...infer Rest] ? Rest : never;

const DEFAULT_CONCURRENCY = 32;
const RELOAD_EVERY = 1000;
const PRUNE_EVERY = 3600_000;
const DELIVERIES_AT_ONCE = 16;

/** Runs a folder's pipes on their schedules and empties the outbox, alone or as one of many workers. */
export class Service {
  readonly catalog: Catalog;
  readonly runtime: OpenRuntime['runtime'];
  /** What this process has run since it started. */
  readonly counts = { runs: 0, failedRuns: 0, seconds: 0, secondsLate: 0 };
  private readonly options: ServiceOptions;
  private readonly opened: OpenRuntime;
  private readonly threads?: PipeThreads;
  private readonly team?: Team;
  private readonly runs: Tasks;
  private readonly deliveries: Tasks;
  private loops: Promise<void>[] = [];

  private constructor(options: ServiceOptions, opened: OpenRuntime, threads?: PipeThreads) {
    this.options = options;
    this.opened = opened;
    this.runtime = opened.runtime;
    this.team = opened.team;
    this.threads = threads;
    this.catalog = new Catalog(resolve(options.folder), this.runtime, options.log, options.only);
    this.runs = new Tasks(options.concurrency ?? DEFAULT_CONCURRENCY, (error, run) => this.logError(error, { run }));
    this.deliveries = new Tasks(DELIVERIES_AT_ONCE, (error, id) => this.logError(error, { id }));
  }

  static async start(options: ServiceOptions): Promise<Service> {
    await readdir(options.folder); // A misspelt folder is refused, not made.
    const { folder, database = stateFileIn(folder), concurrency = DEFAULT_CONCURRENCY, grants, log } = options;
    const access = grants && accessOf(folder, grants);
    const opened = await openRuntime({ database, concurrency, access, politeness: new HostGate(), log });
    const settings = options.threads && grants && { folder, grants, database, concurrency };
    const service = new Service(options, opened, settings ? new PipeThreads(settings, opened.runtime, log) : undefined);
    try {
      await service.catalog.reload();
    } catch (error) {
      await opened.close();
      throw error;
    }
    service.startLoops();
    return service;
  }

  get state(): State {
    return this.runtime.state;
  }

  get log(): Log {
    return this.options.log;
  }

  /** Runs a pipe now, whatever its schedule. Its messages are sent soon after. */
  async run(pipe: Pipe, request: RunRequest): Promise<RunResult> {
    const result = await this.perform('runSources', pipe, request);
    if (!request.dryRun) this.logRun(result);
    return result;
  }

  /** Breaks off runs, which stay due, and lets deliveries under way finish. */
  async close(): Promise<void> {
    if (this.runtime.signal.aborted) return;
    this.opened.stop();
    await Promise.all(this.loops);
    await Promise.all([this.runs.finish(), this.deliveries.finish(), this.threads?.close()]);
    await this.opened.close();
  }

  /** Reads pages for a request, where the pipes run. */
  lookUp(name: LookupName, request: object, caller: AbortSignal): Promise<LookupAnswer> {
    return this.threads ? this.threads.lookUp(name, request, caller) : lookUp(this.runtime, name, request, caller);
  }

  perform<Job extends JobName>(job: Job, pipe: Pipe, ...words: Words<Job>): ReturnType<(typeof JOBS)[Job]> {
    const work = JOBS[job] as (...words: unknown[]) => Promise<unknown>;
    const result = this.threads ? this.threads.perform(job, pipe, words) : work(this.runtime, pipe, ...words);
    return result as ReturnType<(typeof JOBS)[Job]>;
  }

  private startLoops(): void {
    const { team, threads } = this;
    const every = (interval: number, work: () => Promise<unknown>): Promise<void> =>
      repeat(interval, work, this.runtime.signal, (error) => this.logError(error, {}));
    this.loops = [
      every(RELOAD_EVERY, () => this.catalog.reload()),
      every(TICK, () => this.startRuns()),
      every(TICK, () => this.startDeliveries()),
      every(PRUNE_EVERY, () => this.prune()),
    ];
    // The pages of shared crawls are read where the pipes run.
    if (threads) this.loops.push(every(RELOAD_EVERY, () => threads.tidy(team !== undefined)));
    else if (team) this.loops.push(every(TICK, () => team.helper.work()));
  }

  private async startRuns(): Promise<void> {
    const due = (await dueRuns(this.state)).filter(({ pipe }) => this.catalog.get(pipe)?.pipe);
    const own = this.team ? await this.team.shareRuns(due, this.runs.room) : due;
    const runDue = async (name: string): Promise<void> => {
      const pipe = this.catalog.get(name)?.pipe;
      const result = pipe && (await this.perform('runDueSources', pipe));
      if (result) this.logRun(result);
    };
    this.runs.offer(own.map((run) => [nameOfRun(run), () => runDue(run.pipe)]));
  }

  private async startDeliveries(): Promise<void> {
    const { log } = this.options;
    const deliver = async (id: string, name: string): Promise<void> => {
      const pipe = this.catalog.get(name)?.pipe;
      const queued = pipe && (await this.perform('attemptDelivery', pipe, id));
      if (!queued) return;
      const { state, delivery, attempts, error } = queued;
      const fields = { pipe: name, delivery, id, attempts, error: error ?? undefined };
      if (state === 'sent') log.info(fields, 'delivered');
      else if (state === 'pending') log.warn(fields, 'delivery failed, and will be tried again');
      else log.error(fields, 'delivery gave up');
    };
    this.deliveries.offer((await dueMessages(this.state)).map(({ id, pipe }) => [id, () => deliver(id, pipe)]));
  }

  private async prune(): Promise<void> {
    for (const { name, pipe } of this.catalog.list()) {
      if (pipe && !this.runtime.signal.aborted) await pruneHistory(this.state, name, Date.now() - pipe.keep);
      await setImmediate(); // SQLite answers at once, and would keep everything else waiting.
    }
    await this.team?.tidy();
  }

  private logRun(result: RunResult): void {
    const { messages, changes, ...run } = result;
    this.counts.runs++;
    if (!run.ok) this.counts.failedRuns++;
    this.counts.seconds += run.seconds;
    this.counts.secondsLate += run.secondsLate ?? 0;
    this.log[run.ok ? 'info' : 'warn']({ ...run, messages: messages.length }, 'run');
    this.options.onRun?.(result);
  }

  private logError(error: unknown, fields: object): void {
    if (!this.runtime.signal.aborted) this.options.log.error({ ...fields, problem: problemOf(error) }, 'work failed');
  }
}
