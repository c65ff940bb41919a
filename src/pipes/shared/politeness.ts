import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { HostGate, type Pace, type Politeness } from '../../fetch/politeness.js';
import { isUnclaimed, type Presence } from '../state/presence.js';
import { transact, type State } from '../state/tables.js';

/** The database's clock, on which all machines agree. */
const NOW = sql<number>`(extract(epoch from clock_timestamp()) * 1000)::bigint`;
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
        const wait = await this.presence.insist(() => this.tryTurn(id, host, pace));
        if (wait === 0) break;
        await sleep(wait, undefined, { signal });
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

  /** Takes a turn and gives 0, or gives the milliseconds after which to try again. */
  private tryTurn(id: string, host: string, { delayMs, perHost }: Pace): Promise<number> {
    return transact(this.state, async (transaction) => {
      const { free_at: freeAt, now } = await transaction
        .insertInto('pipe_hosts')
        .values({ host, free_at: 0 })
        .onConflict((conflict) => conflict.column('host').doUpdateSet({ host })) // Locks the row.
        .returning(['free_at', NOW.as('now')])
        .executeTakeFirstOrThrow();
      if (freeAt > now) return freeAt - now;
      const others = await transaction
        .selectFrom('pipe_turns')
        .select('id')
        .where('host', '=', host)
        .where('id', '!=', id)
        .where((turn) => turn.not(isUnclaimed(turn)))
        .execute();
      if (others.length >= perHost) return FULL_HOST_WAIT;
      const turn = { id, host, owner: this.presence.id };
      await transaction
        .insertInto('pipe_turns')
        .values(turn)
        .onConflict((conflict) => conflict.doNothing())
        .execute();
      const paced = transaction.updateTable('pipe_hosts').set({ free_at: sql`${NOW} + ${Math.ceil(delayMs)}` });
      if (delayMs > 0) await paced.where('host', '=', host).execute();
      return 0;
    });
  }
}
