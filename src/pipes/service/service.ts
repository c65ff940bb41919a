import { setMaxListeners } from 'node:events';
import { readdir } from 'node:fs/promises';
import { resolve } from 'node:path';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import type { FetchOptions } from '../../fetch/options.js';
import { HostGate } from '../../fetch/politeness.js';
import { problemOf } from '../../syntax/problem.js';
import type { Pipe } from '../definition/pipe.js';
import { attemptDelivery } from '../delivery/dispatcher.js';
import { runDueSources, runSources, type RunRequest, type RunResult } from '../flow/run-sources.js';
import type { Runtime } from '../context.js';
import type { Team } from '../shared/team.js';
import { dueRuns, nameOfRun } from '../state/claims.js';
import { pruneHistory } from '../state/history.js';
import { dueParcels } from '../state/outbox.js';
import { Presence } from '../state/presence.js';
import { openState, stateFileIn, type State } from '../state/tables.js';
import { Catalog } from './catalog.js';
import type { Log } from './log.js';
import { Tasks } from './tasks.js';

export interface ServiceOptions extends Pick<FetchOptions, 'access' | 'network'> {
  readonly folder: string;
  /** Run this file alone, of all in the folder. */
  readonly only?: string;
  /** An SQLite file or a `postgres://` address. The default is `.wrapsmith/state.db` in the folder. */
  readonly database?: string;
  /** The most pipes to run at once, and the most pages of shared crawls to fetch at once. */
  readonly concurrency?: number;
  readonly log: Log;
  readonly onRun?: (result: RunResult) => void;
}

const DEFAULT_CONCURRENCY = 32;
const TICK = 200;
const RELOAD_EVERY = 1000;
const PRUNE_EVERY = 3600_000;
const DELIVERIES_AT_ONCE = 16;

/** Runs a folder's pipes on their schedules and empties the outbox, alone or as one of many workers. */
export class Service {
  readonly catalog: Catalog;
  readonly runtime: Runtime;
  /** What this process has run since it started. */
  readonly counts = { runs: 0, failedRuns: 0, seconds: 0, secondsLate: 0 };
  private readonly options: ServiceOptions;
  private readonly stopping: AbortController;
  private readonly team?: Team;
  private readonly runs: Tasks;
  private readonly deliveries: Tasks;
  private loops: Promise<void>[] = [];

  private constructor(options: ServiceOptions, runtime: Runtime, stopping: AbortController, team?: Team) {
    this.options = options;
    this.runtime = runtime;
    this.stopping = stopping;
    this.team = team;
    this.catalog = new Catalog(resolve(options.folder), runtime, options.log, options.only);
    this.runs = new Tasks(options.concurrency ?? DEFAULT_CONCURRENCY, (error, run) => this.logError(error, { run }));
    this.deliveries = new Tasks(DELIVERIES_AT_ONCE, (error, id) => this.logError(error, { id }));
  }

  static async start(options: ServiceOptions): Promise<Service> {
    await readdir(options.folder); // A misspelt folder is refused, not made.
    const { folder, database = stateFileIn(folder), concurrency = DEFAULT_CONCURRENCY, access, network, log } = options;
    const state = await openState(database);
    const presence = await Presence.join(state);
    const stopping = new AbortController();
    setMaxListeners(0, stopping.signal);
    const alone = { state, presence, access, network, signal: stopping.signal, robotsCache: new Map() };
    try {
      const shared = state.dialect === 'postgres' ? await import('../shared/team.js') : undefined;
      const team = await shared?.Team.join(database, alone, concurrency, (error) =>
        log.warn({ problem: problemOf(error) }, 'queue failed'),
      );
      const service = new Service(options, team?.runtime ?? { ...alone, politeness: new HostGate() }, stopping, team);
      await service.catalog.reload();
      service.startLoops();
      return service;
    } catch (error) {
      await presence.leave();
      await state.destroy();
      throw error;
    }
  }

  get state(): State {
    return this.runtime.state;
  }

  get log(): Log {
    return this.options.log;
  }

  /** Runs a pipe now, whatever its schedule. Its messages are sent soon after. */
  async run(pipe: Pipe, request: RunRequest): Promise<RunResult> {
    const result = await runSources(this.runtime, pipe, request);
    if (!request.dryRun) this.logRun(result);
    return result;
  }

  /** Breaks off runs, which stay due, and lets deliveries under way finish. */
  async close(): Promise<void> {
    if (this.stopping.signal.aborted) return;
    this.stopping.abort();
    this.runtime.presence.stopInsisting();
    await Promise.all(this.loops);
    await Promise.all([this.runs.finish(), this.deliveries.finish()]);
    await this.team?.leave();
    await this.runtime.presence.leave();
    await this.state.destroy();
  }

  private startLoops(): void {
    const { team } = this;
    this.loops = [
      this.repeat(RELOAD_EVERY, () => this.catalog.reload()),
      this.repeat(TICK, () => this.startRuns()),
      this.repeat(TICK, () => this.startDeliveries()),
      this.repeat(PRUNE_EVERY, () => this.prune()),
      ...(team ? [this.repeat(TICK, () => team.helper.work())] : []),
    ];
  }

  private async repeat(interval: number, work: () => Promise<void>): Promise<void> {
    const { signal } = this.stopping;
    let isFailing = false;
    do {
      try {
        await work();
        isFailing = false;
      } catch (error) {
        if (!isFailing) this.logError(error, {});
        isFailing = true;
      }
    } while (await sleep(interval, true, { signal }).catch(() => false));
  }

  private async startRuns(): Promise<void> {
    const due = (await dueRuns(this.state)).filter(({ pipe }) => this.catalog.get(pipe)?.pipe);
    const own = this.team ? await this.team.shareRuns(due, this.runs.room) : due;
    const runDue = async (name: string): Promise<void> => {
      const pipe = this.catalog.get(name)?.pipe;
      const result = pipe && (await runDueSources(this.runtime, pipe));
      if (result) this.logRun(result);
    };
    this.runs.offer(own.map((run) => [nameOfRun(run), () => runDue(run.pipe)]));
  }

  private async startDeliveries(): Promise<void> {
    const { log } = this.options;
    const deliver = async (id: string, name: string): Promise<void> => {
      const pipe = this.catalog.get(name)?.pipe;
      const parcel = pipe && (await attemptDelivery(this.runtime, pipe, id));
      if (!parcel) return;
      const { state, delivery, attempts, error } = parcel;
      const fields = { pipe: name, delivery, id, attempts, error: error ?? undefined };
      if (state === 'sent') log.info(fields, 'delivered');
      else if (state === 'pending') log.warn(fields, 'delivery failed, and will be tried again');
      else log.error(fields, 'delivery gave up');
    };
    this.deliveries.offer((await dueParcels(this.state)).map(({ id, pipe }) => [id, () => deliver(id, pipe)]));
  }

  private async prune(): Promise<void> {
    for (const { name, pipe } of this.catalog.list()) {
      if (pipe && !this.stopping.signal.aborted) await pruneHistory(this.state, name, Date.now() - pipe.keep);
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
    if (!this.stopping.signal.aborted) this.options.log.error({ ...fields, problem: problemOf(error) }, 'work failed');
  }
}
