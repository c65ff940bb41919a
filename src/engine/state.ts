// The files in which runs remember things. They are SQLite, so a kill at any moment leaves them whole.
import { basename, join } from 'node:path';
import { databaseError, migrate, openDatabase, type Database, type Migration } from '../store/database.js';
import { DEFAULT_RUNS_FOLDER, findStateFolder, makeStateFile } from '../store/state-folder.js';
import { problemOf, UsageError } from '../syntax/problem.js';

export const DEFAULT_STATE_FOLDER = DEFAULT_RUNS_FOLDER;

export function statePath(wrapperFile: string, kind: string, folder = DEFAULT_STATE_FOLDER): string {
  return join(findStateFolder(folder), `${basename(wrapperFile)}.${kind}.db`);
}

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

/** A state that cannot be kept ends the run, where any other error would cost only one page. */
export function stateFailure({ location }: { location: string }): (error: unknown) => never {
  return (error) => {
    throw new UsageError(problemOf(databaseError(error, location)));
  };
}
