import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { HostGate, type Pace, type Politeness } from '../../fetch/politeness.js';
import type { Presence } from '../state/presence.js';
import type { State } from '../state/tables.js';
import { NOW, takeTurn } from '../state/turns.js';

const FULL_HOST_WAIT = 25;
const ONE_AT_A_TIME = { delayMs: 0, perHost: 1 };

/** Paces the requests of all workers to a host, through PostgreSQL. */
export class SharedPoliteness implements Politeness {
  private readonly state: State;
  private readonly presence: Presence;
  /** Lets only one request of this process ask about a host at a time. */
  private readonly askers = new HostGate();

  constructor(state: State, presence: Presence) {
    this.state = state;
    this.presence = presence;
  }

  async turn(host: string, pace: Pace, signal?: AbortSignal): Promise<() => void> {
    const id = randomUUID();
    const passOn = await this.askers.turn(host, ONE_AT_A_TIME, signal);
    try {
      for (;;) {
        const wait = await this.presence.insist(() =>
          takeTurn(this.state, { id, host, owner: this.presence.id }, pace),
        );
        if (wait === 0) break;
        await sleep(wait ?? FULL_HOST_WAIT, undefined, { signal });
      }
    } finally {
      passOn();
    }
    const end = (): Promise<unknown> => this.state.deleteFrom('pipe_turns').where('id', '=', id).execute();
    // This fails only as the process leaves, which ends its turns anyway.
    return () => void this.presence.insist(end).catch(() => undefined);
  }

  async pause(host: string, milliseconds: number): Promise<void> {
    const freeAt = sql<number>`greatest(free_at, ${NOW} + ${Math.ceil(milliseconds)})`;
    const update = this.state.updateTable('pipe_hosts').set({ free_at: freeAt }).where('host', '=', host);
    await this.presence.insist(() => update.execute());
  }
}
