import { isPostgresUrl } from '../store/database.js';
import { UsageError } from '../syntax/problem.js';
import type { Grants } from './grants.js';
import { jsonLog, type LogLevel } from './service/log.js';
import { Service, type ServiceOptions } from './service/service.js';

export interface WorkerOptions extends Grants, Pick<ServiceOptions, 'database' | 'concurrency'> {
  readonly logLevel?: LogLevel;
}

/** Starts the pipes of a folder, which may then touch only that folder and what the options grant. */
export function startConfined(folder: string, options: WorkerOptions, threads = false): Promise<Service> {
  const { database, concurrency, logLevel, allowPrivate, allowEnv, allowBrowser } = options;
  const grants = { allowPrivate, allowEnv, allowBrowser };
  return Service.start({ folder, database, concurrency, grants, threads, log: jsonLog(logLevel) });
}

/** Shares the pipes of a folder, and the pages of large crawls, with all others that use the same database. */
export async function worker(folder: string, options: WorkerOptions): Promise<{ close(): Promise<void> }> {
  if (!isPostgresUrl(options.database ?? '')) {
    const remedy = 'Give --database postgres://HOST/NAME, or use "wrapsmith serve" on one machine';
    throw new UsageError({ code: 'no-database', cause: 'workers meet in a PostgreSQL database', remedy });
  }
  const service = await startConfined(folder, options);
  service.log.info({ pipes: service.catalog.list().length }, 'working');
  return { close: () => service.close() };
}
