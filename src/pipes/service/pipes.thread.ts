import { parentPort } from 'node:worker_threads';
import type { Politeness } from '../../fetch/politeness.js';
import { problemOf } from '../../syntax/problem.js';
import { compileCondition } from '../definition/condition.js';
import type { Pipe } from '../definition/pipe.js';
import { accessOf } from '../grants.js';
import { Channel } from './channel.js';
import { lookUp } from './gateway.js';
import { JOBS, openRuntime, type OpenRuntime } from './runtime.js';
import { repeat, TICK } from './tasks.js';
import type { MainApi, ThreadApi } from './threads.js';

const pipes = new Map<string, Pipe>();
const underWay = new Set<Promise<unknown>>();
const callers = new Map<number, AbortController>();
const log = { warn: (fields: object, message: string) => void main.call('warn', fields, message) };
let opened: OpenRuntime;
let lastTurn = 0;

const politeness: Politeness = {
  turn(host, pace, signal) {
    const id = ++lastTurn;
    const end = (): void => void main.call('endTurn', id);
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const giveUp = (reason: unknown): void => {
        end();
        reject(reason);
      };
      const onAbort = (): void => giveUp(signal!.reason);
      signal?.addEventListener('abort', onAbort);
      void main
        .call('takeTurn', id, host, pace)
        .then(() => resolve(end), giveUp)
        .finally(() => signal?.removeEventListener('abort', onAbort));
    });
  },
  pause: (host, milliseconds) => main.call('pause', host, milliseconds),
};

function withConditions(pipe: Pipe): Pipe {
  const deliveries = pipe.deliveries.map((delivery) => {
    const when = 'when' in delivery.definition && delivery.definition.when;
    return when ? { ...delivery, condition: compileCondition(when) } : delivery;
  });
  return { ...pipe, deliveries };
}

function tracked<T>(work: Promise<T>): Promise<T> {
  underWay.add(work);
  return work.finally(() => underWay.delete(work));
}

const main: Channel<MainApi> = new Channel(parentPort!, {
  async open({ folder, grants, ...settings }) {
    opened = await openRuntime({ ...settings, access: accessOf(folder, grants), politeness, log });
    const { team, runtime } = opened;
    const onError = (error: unknown): void => log.warn({ problem: problemOf(error) }, 'work failed');
    if (team) void tracked(repeat(TICK, () => team.helper.work(), runtime.signal, onError));
    return runtime.presence.id;
  },
  ping() {},
  perform(job, pipe, words) {
    if (typeof pipe !== 'string') pipes.set(pipe.name, withConditions(pipe));
    const work = JOBS[job] as (...words: unknown[]) => Promise<unknown>;
    return tracked(work(opened.runtime, pipes.get(typeof pipe === 'string' ? pipe : pipe.name), ...words));
  },
  lookUp(id, name, request) {
    const { signal } = callers.set(id, new AbortController()).get(id)!;
    return tracked(lookUp(opened.runtime, name, request, signal)).finally(() => callers.delete(id));
  },
  cancel: (id) => callers.get(id)?.abort(),
  async close() {
    opened.stop();
    for (const caller of callers.values()) caller.abort();
    await Promise.allSettled(underWay);
    await opened.close();
  },
} satisfies ThreadApi);
