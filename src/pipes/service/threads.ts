// Keeps pipes and wrappers off the thread that answers requests. One thread serves them all, since they mostly wait for the network.
// While it is held up, as by a slow regular expression, new work goes to a spare one.
import { setTimeout as sleep } from 'node:timers/promises';
import { SHARE_ENV, Worker } from 'node:worker_threads';
import type { Pace, Politeness } from '../../fetch/politeness.js';
import { packageFile } from '../../formats/package-file.js';
import { problemOf, WrapsmithError } from '../../syntax/problem.js';
import type { Runtime } from '../context.js';
import type { Pipe } from '../definition/pipe.js';
import type { Grants } from '../grants.js';
import { Channel } from './channel.js';
import type { LookupAnswer, LookupName } from './gateway.js';
import type { Log } from './log.js';
import type { JobName } from './runtime.js';

export interface ThreadSettings {
  readonly folder: string;
  readonly grants: Grants;
  readonly database: string;
  readonly concurrency: number;
}

export interface ThreadApi {
  /** Joins the database, and gives the id under which the thread claims work. */
  open(settings: ThreadSettings): Promise<string>;
  ping(): void;
  /** A pipe is sent whole only when it has changed, and without its compiled conditions. */
  perform(job: JobName, pipe: Pipe | string, words: unknown[]): Promise<unknown>;
  lookUp(id: number, name: LookupName, request: object): Promise<LookupAnswer>;
  cancel(id: number): void;
  close(): Promise<void>;
}

/** What the threads of a process must share. */
export interface MainApi {
  takeTurn(id: number, host: string, pace: Pace): Promise<void>;
  endTurn(id: number): void;
  pause: Politeness['pause'];
  warn: Log['warn'];
}

const MOST_THREADS = 4;
const HELD_UP_AFTER = 1000;
const SPARE_KEPT_FOR = 60_000;
/** How long a shutdown waits for a thread that does not answer. */
const LAST_PATIENCE = 3000;

const timeOut = (milliseconds: number): Promise<false> => sleep(milliseconds, false, { ref: false });

export class PipeThreads {
  private readonly threads: (PipeThread | undefined)[] = [];
  private isClosed = false;

  constructor(
    private readonly settings: ThreadSettings,
    private readonly runtime: Runtime,
    private readonly log: Log,
  ) {}

  async perform(job: JobName, pipe: Pipe, words: unknown[]): Promise<unknown> {
    return (await this.freeThread()).perform(job, pipe, words);
  }

  async lookUp(name: LookupName, request: object, caller: AbortSignal): Promise<LookupAnswer> {
    return (await this.freeThread()).lookUp(name, request, caller);
  }

  /** Ends the spares that are no longer needed. With `keepsOne`, a first thread is there even without work. */
  async tidy(keepsOne: boolean): Promise<void> {
    if (keepsOne) await this.threadAt(0).opened;
    for (const [index, thread] of this.threads.entries()) {
      if (index === 0 || !thread?.isIdleFor(SPARE_KEPT_FOR)) continue;
      this.threads[index] = undefined;
      await thread.close();
    }
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all(this.threads.map((thread) => thread?.close()));
  }

  private async freeThread(): Promise<PipeThread> {
    for (let index = 0; ; index = (index + 1) % MOST_THREADS) {
      const thread = this.threadAt(index);
      if (await thread.isFree()) return thread;
      if (index === MOST_THREADS - 1) await sleep(HELD_UP_AFTER);
    }
  }

  private threadAt(index: number): PipeThread {
    if (this.isClosed) throw new WrapsmithError({ code: 'stopped', cause: 'the server is stopping' });
    if (this.threads[index]?.hasEnded) this.threads[index] = undefined;
    return (this.threads[index] ??= new PipeThread(this.settings, this.runtime, this.log));
  }
}

class PipeThread {
  readonly opened: Promise<string>;
  hasEnded = false;
  private readonly worker = new Worker(packageFile('dist/pipes.thread.js'), { env: SHARE_ENV, execArgv: [] });
  private readonly channel: Channel<ThreadApi>;
  private readonly ended: Promise<unknown>;
  private readonly sent = new Map<string, Pipe>();
  private readonly turns = new Map<number, Promise<() => void>>();
  private answering?: Promise<boolean>;
  private jobs = 0;
  private lookups = 0;
  private usedAt = Date.now();

  constructor(settings: ThreadSettings, { state, politeness, signal }: Runtime, log: Log) {
    const main: MainApi = {
      takeTurn: async (id, host, pace) => void (await this.turns.set(id, politeness!.turn(host, pace, signal)).get(id)),
      endTurn: (id) => this.endTurn(id),
      pause: (host, milliseconds) => politeness!.pause(host, milliseconds),
      warn: (fields, message) => log.warn(fields, message),
    };
    this.channel = new Channel(this.worker, main);
    this.opened = this.channel.call('open', settings);
    this.opened.catch(() => this.worker.terminate());
    this.worker.on('error', (error) => this.channel.break(new WrapsmithError(problemOf(error))));
    // A thread that was killed, or ran out of memory, must not keep its claims or its turns at a host.
    this.ended = new Promise((resolve) => this.worker.once('exit', resolve))
      .then(async () => {
        this.hasEnded = true;
        this.channel.break(new WrapsmithError({ code: 'stopped', cause: 'the work was broken off' }));
        for (const id of this.turns.keys()) this.endTurn(id);
        await state
          .deleteFrom('pipe_workers')
          .where('id', '=', await this.opened)
          .execute();
      })
      .catch(() => undefined);
  }

  /** Once it has failed to answer in time, this is false at once until it does. */
  isFree(): Promise<boolean> {
    this.usedAt = Date.now();
    return (this.answering ??= this.opened.then(() => {
      const answer = this.channel.call('ping').finally(() => (this.answering = undefined));
      return Promise.race([answer.then(() => true), timeOut(HELD_UP_AFTER)]);
    }));
  }

  isIdleFor(milliseconds: number): boolean {
    return this.jobs === 0 && Date.now() - this.usedAt > milliseconds;
  }

  async perform(job: JobName, pipe: Pipe, words: unknown[]): Promise<unknown> {
    const isKnown = this.sent.get(pipe.name) === pipe;
    this.sent.set(pipe.name, pipe);
    const deliveries = pipe.deliveries.map(({ condition, ...plain }) => plain);
    this.jobs++;
    return this.channel
      .call('perform', job, isKnown ? pipe.name : { ...pipe, deliveries }, words)
      .finally(() => this.jobs--);
  }

  async lookUp(name: LookupName, request: object, caller: AbortSignal): Promise<LookupAnswer> {
    if (caller.aborted) throw new WrapsmithError({ code: 'stopped', cause: 'the caller has gone' });
    const id = ++this.lookups;
    const cancel = (): void => void this.channel.call('cancel', id).catch(() => undefined);
    caller.addEventListener('abort', cancel);
    this.jobs++;
    return this.channel.call('lookUp', id, name, request).finally(() => {
      this.jobs--;
      caller.removeEventListener('abort', cancel);
    });
  }

  async close(): Promise<void> {
    try {
      await this.opened;
      const answers = await Promise.race([this.channel.call('ping').then(() => true), timeOut(LAST_PATIENCE)]);
      if (answers) await this.channel.call('close');
    } catch {
      // It has ended by itself.
    }
    await this.worker.terminate();
    await this.ended;
  }

  private endTurn(id: number): void {
    this.turns
      .get(id)
      ?.then((end) => end())
      .catch(() => undefined);
    this.turns.delete(id);
  }
}
