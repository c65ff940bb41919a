import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';
import type { Expression, ExpressionBuilder, SqlBool } from 'kysely';
import type { State, Tables } from './tables.js';

const HEARTBEAT_MILLISECONDS = 1000;
/** Containers can share a host name and not see each other's processes, so a missing one must be silent too. */
const SILENCE_OF_THE_MISSING = 2500;
/** Longer than the extraction of one page may block a process. */
const SILENCE_OF_THE_DEAD = 75_000;
const RETRY_MILLISECONDS = 250;

/** Starts the ids of all threads of this process. */
const PROCESS_ID = (getEnvironmentData('wrapsmith-process') as string | undefined) ?? randomUUID();
setEnvironmentData('wrapsmith-process', PROCESS_ID);

type Owned = { owner: string | null };

/** Holds for a row that no living process has claimed. */
export function isUnclaimed<Rows extends Tables, Name extends keyof Rows>(
  builder: ExpressionBuilder<Rows, Name>,
): Expression<SqlBool> {
  const row = builder as unknown as ExpressionBuilder<Tables & { row: Owned }, 'row'>;
  return row.or([row('owner', 'is', null), row('owner', 'not in', row.selectFrom('pipe_workers').select('id'))]);
}

function isRunning({ id, pid }: Tables['pipe_workers']): boolean {
  // A restarted container has the process number of its former self.
  if (pid === process.pid) return id.startsWith(PROCESS_ID);
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/**
 * This process's entry among the workers. When a process dies, the others strike its entry, which frees its claims.
 * Striking a living one costs repeated work and nothing else, since a commit checks that its claim still holds.
 */
export class Presence {
  readonly id = `${PROCESS_ID}/${randomUUID()}`;
  /** How many processes were there at the last heartbeat. */
  workers = 1;
  private readonly state: State;
  private readonly leaving = new AbortController();
  private insists = true;
  private heartbeat?: Promise<void>;

  private constructor(state: State) {
    this.state = state;
  }

  static async join(state: State): Promise<Presence> {
    const presence = new Presence(state);
    await presence.beat();
    presence.heartbeat = presence.keepBeating();
    return presence;
  }

  /** Repeats a write that gives up a claim until the database takes it, for the claim would otherwise stay. */
  async insist<T>(write: () => Promise<T>): Promise<T> {
    for (;;) {
      try {
        return await write();
      } catch (error) {
        if (!this.insists || this.state.dialect === 'sqlite') throw error;
        await sleep(RETRY_MILLISECONDS);
      }
    }
  }

  /** For a process that is about to leave, and should not wait for a database that is away. */
  stopInsisting(): void {
    this.insists = false;
  }

  async leave(): Promise<void> {
    this.stopInsisting();
    this.leaving.abort();
    await this.heartbeat;
    // If the database is away, the others will strike the entry.
    await this.state
      .deleteFrom('pipe_workers')
      .where('id', '=', this.id)
      .execute()
      .catch(() => undefined);
  }

  private async keepBeating(): Promise<void> {
    const { signal } = this.leaving;
    while (await sleep(HEARTBEAT_MILLISECONDS, true, { signal }).catch(() => false)) {
      await this.beat().catch(() => undefined); // The work itself reports a lost database.
    }
  }

  private async beat(): Promise<void> {
    const [now, host] = [Date.now(), hostname()];
    await this.state
      .insertInto('pipe_workers')
      .values({ id: this.id, host, pid: process.pid, seen_at: now })
      .onConflict((conflict) => conflict.column('id').doUpdateSet({ seen_at: now }))
      .execute();
    const workers = await this.state.selectFrom('pipe_workers').selectAll().execute();
    const patienceWith = (other: Tables['pipe_workers']): number =>
      other.host === host && !isRunning(other) ? SILENCE_OF_THE_MISSING : SILENCE_OF_THE_DEAD;
    const dead = workers.filter((other) => now - other.seen_at > patienceWith(other)).map(({ id }) => id);
    this.workers = workers.length - dead.length;
    if (dead.length > 0) await this.state.deleteFrom('pipe_workers').where('id', 'in', dead).execute();
  }
}
