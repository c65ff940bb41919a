import { setTimeout as sleep } from 'node:timers/promises';
import { Semaphore } from './concurrency.js';

export interface Pace {
  /** The least time between the starts of two requests. */
  readonly delayMs: number;
  /** The most requests under way at once. */
  readonly perHost: number;
}

/** Decides when a host may be asked. */
export interface Politeness {
  /** Waits for a turn, and gives the function that ends it. */
  turn(host: string, pace: Pace, signal?: AbortSignal): Promise<() => void>;
  /** Gives no turns for a while, because the host asked for that. */
  pause(host: string, milliseconds: number): void | Promise<void>;
}

interface Host {
  readonly underWay: Semaphore;
  /** Lets one request at a time watch the clock, so that they start in the order in which they came. */
  readonly next: Semaphore;
  notBefore: number;
}

const HOSTS_KEPT = 10_000;

/** Politeness within one process. */
export class HostGate implements Politeness {
  private readonly hosts = new Map<string, Host>();

  async turn(name: string, { delayMs, perHost }: Pace, signal?: AbortSignal): Promise<() => void> {
    const host = this.hostOf(name);
    const release = await host.underWay.take(perHost);
    const passOn = await host.next.take(1);
    try {
      while (host.notBefore > performance.now()) await sleep(host.notBefore - performance.now(), undefined, { signal });
      signal?.throwIfAborted();
      host.notBefore = performance.now() + delayMs;
      return release;
    } catch (error) {
      release();
      throw error;
    } finally {
      passOn();
    }
  }

  pause(name: string, milliseconds: number): void {
    const host = this.hostOf(name);
    host.notBefore = Math.max(host.notBefore, performance.now() + milliseconds);
  }

  private hostOf(name: string): Host {
    if (!this.hosts.has(name)) {
      if (this.hosts.size % HOSTS_KEPT === HOSTS_KEPT - 1) this.forgetIdleHosts();
      this.hosts.set(name, { underWay: new Semaphore(), next: new Semaphore(), notBefore: 0 });
    }
    return this.hosts.get(name)!;
  }

  private forgetIdleHosts(): void {
    for (const [name, host] of this.hosts)
      if (host.underWay.taken === 0 && host.notBefore < performance.now()) this.hosts.delete(name);
  }
}
