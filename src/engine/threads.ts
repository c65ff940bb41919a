// Shares evaluation between this thread and long-lived workers. This thread works too, so it loses no time to their start.
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { Compiled, ExtractorSource } from '../extract/registry.js';
import { packageFile } from '../formats/package-file.js';
import { UsageError, WrapsmithError, type Problem } from '../syntax/problem.js';
import { evaluateTask, type EvaluateSettings, type Evaluation, type Task } from './evaluate.js';

export interface ThreadData {
  readonly source: ExtractorSource;
  readonly settings: EvaluateSettings;
}

/** A result crosses as JSON, which is quicker than cloning its many small objects. */
export type ThreadMessage = 'ready' | { id: number; json: string } | { id: number; problem: Problem; isUsage: boolean };

interface Job {
  readonly task: Task;
  resolve(evaluation: Evaluation): void;
  reject(error: unknown): void;
}

interface Thread {
  readonly worker: Worker;
  readonly jobs: Map<number, Job>;
  isReady: boolean;
}

const MOST_THREADS_BY_DEFAULT = 8;
/** A worker starts cold, so it pays only after this much work, and with a backlog. */
const WORK_BEFORE_THREADS_MS = 500;
const BACKLOG_FOR_THREADS = 3;
/** Keeps a worker busy while this thread is deep in a page of its own. */
const JOBS_PER_WORKER = 8;
/** Results are taken in order, so the others must have work while one thread has a slow page. */
const BACKLOG_PER_THREAD = 24;

export class Threads {
  private readonly count: number;
  private readonly waiting: Job[] = [];
  private threads?: Thread[];
  private lastId = 0;
  private workMs = 0;
  private isWorking = false;

  constructor(
    private readonly compiled: Compiled,
    private readonly settings: EvaluateSettings,
    private readonly chosenCount?: number,
  ) {
    const usual = Math.min(availableParallelism(), MOST_THREADS_BY_DEFAULT);
    this.count = compiled.extractor.isLocal ? 1 : (chosenCount ?? usual);
  }

  /** How many tasks it takes to keep all threads busy. */
  get backlog(): number {
    return this.threads?.length ? this.count * BACKLOG_PER_THREAD : BACKLOG_FOR_THREADS + 1;
  }

  evaluate(task: Task): Promise<Evaluation> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ task, resolve, reject });
      this.share();
    });
  }

  async close(): Promise<void> {
    for (const job of this.waiting.splice(0)) job.reject(new Error('the run is over'));
    const { threads = [] } = this;
    this.threads = [];
    await Promise.all(threads.map(({ worker }) => worker.terminate()));
  }

  private share(): void {
    if (!this.threads && this.areThreadsDue())
      this.threads = Array.from({ length: this.count - 1 }, () => this.start());
    for (const { worker, jobs, isReady } of this.threads ?? []) {
      while (isReady && jobs.size < JOBS_PER_WORKER && this.waiting.length > 0) {
        const job = this.waiting.shift()!;
        jobs.set(++this.lastId, job);
        worker.postMessage({ id: this.lastId, task: job.task });
      }
      // An idle worker must not keep a program alive that has dropped its stream of records.
      if (jobs.size > 0) worker.ref();
      else worker.unref();
    }
    if (this.isWorking || this.waiting.length === 0) return;
    this.isWorking = true;
    // Between two pages, sockets, workers and Ctrl-C get their turn.
    setImmediate(() => void this.workHere());
  }

  private areThreadsDue(): boolean {
    if (this.chosenCount !== undefined) return this.waiting.length > 1;
    return this.workMs > WORK_BEFORE_THREADS_MS && this.waiting.length >= BACKLOG_FOR_THREADS;
  }

  private async workHere(): Promise<void> {
    const job = this.waiting.shift();
    const start = performance.now();
    if (job) await evaluateTask(this.compiled.extractor, this.settings, job.task).then(job.resolve, job.reject);
    this.workMs += performance.now() - start;
    this.isWorking = false;
    this.share();
  }

  private start(): Thread {
    const workerData: ThreadData = { source: this.compiled.source, settings: this.settings };
    const worker = new Worker(packageFile('dist/evaluate.thread.js'), { workerData, execArgv: [] });
    const thread: Thread = { worker, jobs: new Map(), isReady: false };
    worker.on('message', (message: ThreadMessage) => {
      if (message === 'ready') thread.isReady = true;
      else settle(thread, message);
      this.share();
    });
    worker.on('error', (error) => {
      // Its oldest page is the one that it died of. The others go to the threads that remain.
      const [fatal, ...others] = thread.jobs.values();
      thread.isReady = false;
      thread.jobs.clear();
      fatal?.reject(error);
      this.waiting.unshift(...others);
      this.share();
    });
    return thread;
  }
}

function settle({ jobs }: Thread, message: Exclude<ThreadMessage, 'ready'>): void {
  const job = jobs.get(message.id);
  jobs.delete(message.id);
  if ('json' in message) job?.resolve(JSON.parse(message.json) as Evaluation);
  else job?.reject(new (message.isUsage ? UsageError : WrapsmithError)(message.problem));
}
