// The files in which runs remember things. They are SQLite, so a kill at any moment leaves them whole.
import { setTimeout as sleep } from 'node:timers/promises';
import { databaseError, migrate, openDatabase, type Database, type Migration } from '../store/database.js';
import { makeStateFile } from '../store/state-folder.js';
import { problemOf, UsageError } from '../syntax/problem.js';

const LOCK_POLL_MILLISECONDS = 100;

export async function openState<Tables>(
  path: string,
  component: string,
  migrations: readonly Migration[],
): Promise<Database<Tables>> {
  const database = await openDatabase<Tables>(makeStateFile(path));
  try {
    await migrate(database as unknown as Database, component, migrations);
    return database;
  } catch (error) {
    await database.destroy();
    throw databaseError(error, path);
  }
}

/** Waits until no other run holds `path`, and gives the way to let go. The system frees the lock of a killed run. */
export async function lockState(
  path: string,
  { signal, onWait }: { readonly signal: AbortSignal; onWait(): void },
): Promise<() => Promise<void>> {
  const { sql } = await import('kysely');
  const lock = await openDatabase(makeStateFile(`${path}.lock`));
  // SQLite's own waiting would block this thread, and with it a holder in the same process.
  await sql`pragma busy_timeout = 0`.execute(lock);
  for (let tries = 0; ; tries++) {
    try {
      await sql`begin immediate`.execute(lock);
      return () => sql`rollback transaction`.execute(lock).then(() => lock.destroy());
    } catch (error) {
      const failure = databaseError(error, lock.location);
      if (failure.problem.code !== 'database-busy' || signal.aborted)
        return lock.destroy().then(() => Promise.reject(failure));
    }
    if (tries === 0) onWait();
    await sleep(LOCK_POLL_MILLISECONDS);
  }
}

/** A state that cannot be kept ends the run, where any other error would cost only one page. */
export function stateFailure({ location }: { location: string }): (error: unknown) => never {
  return (error) => {
    throw new UsageError(problemOf(databaseError(error, location)));
  };
}
