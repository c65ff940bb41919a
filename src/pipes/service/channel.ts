import type { MessagePort, Worker } from 'node:worker_threads';
import { problemOf, UsageError, WrapsmithError, type Problem } from '../../syntax/problem.js';

type Functions<Api> = { [Name in keyof Api]: (...words: never[]) => unknown };
type Failure = { problem: Problem; kind: 'usage' | 'known' | 'unexpected' };
type Packet = { id: number; name: string; words: unknown[] } | { id: number; value?: unknown; failure?: Failure };

/** Lets two threads call each other's functions. Arguments and results are plain data. */
export class Channel<Remote extends Functions<Remote>> {
  private readonly pending = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
  private lastId = 0;
  private failure?: Error;

  constructor(
    private readonly port: Worker | MessagePort,
    local: object,
  ) {
    port.on('message', (packet: Packet) => ('name' in packet ? this.answer(packet, local) : this.settle(packet)));
  }

  call<Name extends keyof Remote>(
    name: Name,
    ...words: Parameters<Remote[Name]>
  ): Promise<Awaited<ReturnType<Remote[Name]>>> {
    return new Promise((resolve, reject) => {
      if (this.failure) return reject(this.failure);
      this.port.postMessage({ id: ++this.lastId, name, words });
      this.pending.set(this.lastId, { resolve, reject });
    });
  }

  /** Fails all calls, present and future, since the other thread has ended. */
  break(error: Error): void {
    this.failure ??= error;
    for (const { reject } of this.pending.values()) reject(this.failure);
    this.pending.clear();
  }

  private async answer({ id, name, words }: Extract<Packet, { name: string }>, local: object): Promise<void> {
    try {
      const value = await (local as Record<string, (...words: unknown[]) => unknown>)[name]!(...words);
      this.port.postMessage({ id, value });
    } catch (error) {
      const kind = error instanceof UsageError ? 'usage' : error instanceof WrapsmithError ? 'known' : 'unexpected';
      this.port.postMessage({ id, failure: { problem: problemOf(error), kind } });
    }
  }

  private settle({ id, value, failure }: Exclude<Packet, { name: string }>): void {
    const caller = this.pending.get(id);
    this.pending.delete(id);
    if (!failure) return caller?.resolve(value);
    const { problem, kind } = failure;
    if (kind === 'unexpected') return caller?.reject(new Error(problem.cause));
    caller?.reject(kind === 'usage' ? new UsageError(problem) : new WrapsmithError(problem));
  }
}
