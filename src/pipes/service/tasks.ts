import { setTimeout as sleep } from 'node:timers/promises';

/** How often the database is asked for work. */
export const TICK = 200;
const FIRST_REST = 500;
const LONGEST_REST = 60_000;

/** Works at an interval until `signal` stops it. Of a row of failures, only the first is told. */
export async function repeat(
  interval: number,
  work: () => Promise<unknown>,
  signal: AbortSignal,
  onError: (error: unknown) => void,
): Promise<void> {
  let isFailing = false;
  do {
    try {
      await work();
      isFailing = false;
    } catch (error) {
      if (!isFailing && !signal.aborted) onError(error);
      isFailing = true;
    }
  } while (await sleep(interval, true, { signal }).catch(() => false));
}

/** Named tasks, of which only so many run at once, and never two of one name. One that throws gets a growing rest. */
export class Tasks {
  private readonly limit: number;
  private readonly onError: (error: unknown, name: string) => void;
  private readonly running = new Map<string, Promise<void>>();
  private readonly resting = new Map<string, { length: number; until: number }>();
  private waiting: [name: string, work: () => Promise<unknown>][] = [];

  constructor(limit: number, onError: (error: unknown, name: string) => void) {
    this.limit = limit;
    this.onError = onError;
  }

  get room(): number {
    return this.limit - this.running.size;
  }

  /** Starts these tasks as room comes free. They replace any that are still waiting. */
  offer(tasks: [name: string, work: () => Promise<unknown>][]): void {
    this.waiting = tasks.reverse();
    this.fill();
  }

  /** Starts nothing more, and waits for what is running. */
  async finish(): Promise<void> {
    this.waiting = [];
    await Promise.all(this.running.values());
  }

  private fill(): void {
    while (this.room > 0 && this.waiting.length > 0) {
      const [name, work] = this.waiting.pop()!;
      if (this.running.has(name) || Date.now() < (this.resting.get(name)?.until ?? 0)) continue;
      const task = work()
        .then(() => void this.resting.delete(name))
        .catch((error: unknown) => {
          const length = Math.min(2 * (this.resting.get(name)?.length ?? FIRST_REST / 2), LONGEST_REST);
          this.resting.set(name, { length, until: Date.now() + length });
          this.onError(error, name);
        })
        .finally(() => {
          this.running.delete(name);
          this.fill();
        });
      this.running.set(name, task);
    }
  }
}
