import type { Workers } from '../../engine/visitor.js';
import { isPostgresUrl } from '../../store/database.js';
import { UsageError } from '../../syntax/problem.js';

/** For the option `workers`: those that were started with this database. Each crawl connects for as long as it runs. */
export function workersAt(database: string): Workers {
  if (!isPostgresUrl(database)) {
    const remedy = 'Give --database postgres://HOST/NAME. To write records to a database, use -o';
    throw new UsageError({ code: 'no-database', cause: 'workers meet in a PostgreSQL database', remedy });
  }
  return { open: async (compiled, options) => (await import('./guest.js')).joinFor(database, compiled, options) };
}
