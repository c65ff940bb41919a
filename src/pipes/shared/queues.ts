// The job queues that workers share, kept by pg-boss in the same PostgreSQL database as the state.
import { CompiledQuery } from 'kysely';
import PgBoss from 'pg-boss';
import { openPool } from '../../store/postgres.js';
import type { State } from '../state/tables.js';

/** A job here names a pipe with sources that are due. Losing one is harmless, since they stay due. */
export const RUNS = 'wrapsmith-runs';
/** A job here is one page of a crawl. */
export const PAGES = 'wrapsmith-pages';

/** Any number will do, as long as every process takes the same lock. */
const SET_UP_LOCK = 0x77726171;

export async function openQueues(url: string, state: State, onError: (error: Error) => void): Promise<PgBoss> {
  // The queue's own driver would not use TLS where psql does.
  const pool = await openPool(url);
  const { connectionString, ssl } = pool.options;
  await pool.end();
  const boss = new PgBoss({ connectionString, ssl, max: 4, schedule: false }).on('error', onError);
  // Workers that start together would deadlock over making the queues' tables.
  await state.transaction().execute(async (transaction) => {
    await transaction.executeQuery(CompiledQuery.raw('select pg_advisory_xact_lock($1)', [SET_UP_LOCK]));
    await boss.start();
    await boss.createQueue(RUNS, { name: RUNS, policy: 'short', retryLimit: 0 });
    await boss.createQueue(PAGES, { name: PAGES, retryLimit: 0 });
  });
  return boss;
}

/**
 * Takes jobs out of a queue for good, inside `transaction`. pg-boss has no heartbeat, and would hand a dead worker's
 * jobs on only when they expire. So work in progress is a claim in the state instead, which ends with its owner.
 */
export async function takeJobs<Data>(
  boss: PgBoss,
  queue: string,
  batchSize: number,
  transaction: State,
): Promise<PgBoss.Job<Data>[]> {
  const db = {
    executeSql: (text: string, values: unknown[]) => transaction.executeQuery(CompiledQuery.raw(text, values)),
  };
  const jobs = await boss.fetch<Data>(queue, { batchSize, db });
  if (jobs.length > 0)
    await boss.deleteJob(
      queue,
      jobs.map(({ id }) => id),
      { db },
    );
  return jobs;
}
