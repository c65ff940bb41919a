// Turns at a host, which all workers on one PostgreSQL database share.
import { sql, type QueryExecutorProvider } from 'kysely';
import type { Pace } from '../../fetch/politeness.js';
import type { Database } from '../../store/database.js';

/** The database's clock, on which all machines agree. */
export const NOW = sql<number>`(extract(epoch from clock_timestamp()) * 1000)::bigint`;

/**
 * A host's row is locked while a turn is taken. Inside the database, the lock never waits for a network, a busy worker
 * or the disk.
 */
export async function createTurnFunction(database: Database): Promise<void> {
  await sql`create function pipe_take_turn(turn text, place text, worker text, delay bigint, most bigint)
    returns bigint language plpgsql as $$
    declare
      wait bigint;
    begin
      set local synchronous_commit = off;
      insert into pipe_hosts values (place, 0) on conflict (host) do update set host = place
        returning free_at - ${NOW} into wait;
      if wait > 0 then return wait; end if;
      if most <= (
        select count(*) from pipe_turns where host = place and id <> turn and owner in (select id from pipe_workers)
      ) then return null; end if;
      insert into pipe_turns values (turn, place, worker) on conflict do nothing;
      if delay > 0 then update pipe_hosts set free_at = ${NOW} + delay where host = place; end if;
      return 0;
    end $$`.execute(database);
}

/** Takes a turn and gives 0, or gives the milliseconds until one is free, or null if the host has its fill of requests. */
export async function takeTurn(
  database: QueryExecutorProvider,
  { id, host, owner }: { id: string; host: string; owner: string },
  { delayMs, perHost }: Pace,
): Promise<number | null> {
  const most = Math.min(perHost, Number.MAX_SAFE_INTEGER);
  const call = sql<{
    wait: number | null;
  }>`select pipe_take_turn(${id}, ${host}, ${owner}, ${Math.ceil(delayMs)}, ${most}) as wait`;
  return (await call.execute(database)).rows[0]!.wait;
}
