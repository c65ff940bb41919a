import { access } from 'node:fs/promises';
import { resolve } from 'node:path';
import Sqlite from 'libsql';
import type { Value } from '../../records/record.js';
import { databaseError } from '../../store/database.js';
import { problemOf, WrapsmithError } from '../../syntax/problem.js';
import { suggest } from '../../syntax/suggest.js';
import type { RawTable } from './grid.js';

const TABLES = `select name from sqlite_schema where type in ('table', 'view') and name not like 'sqlite!_%' escape '!' order by name`;

/** Reads the table or view `wanted`, or else the only one. */
export async function readSqlite(file: string, wanted: string | undefined): Promise<RawTable> {
  // Opening a missing file would make it.
  await access(file).catch((error: unknown) => {
    throw new WrapsmithError(problemOf(error, file));
  });
  let connection: Sqlite.Database | undefined;
  try {
    connection = new Sqlite(resolve(file));
    const table = chooseTable((connection.prepare(TABLES).raw().all() as string[][]).flat(), wanted, file);
    const statement = connection
      .prepare(`select * from "${table.replaceAll('"', '""')}"`)
      .raw()
      .safeIntegers();
    const columns = statement.columns();
    const rows = statement.all() as unknown[][];
    return {
      names: columns.map(({ name }) => name),
      values: columns.map(({ type }, index) => rows.map((row) => valueOf(row[index], /^bool/i.test(type ?? '')))),
      lines: rows.map((_, index) => index + 1),
    };
  } catch (error) {
    throw databaseError(error, file);
  } finally {
    connection?.close();
  }
}

function chooseTable(names: readonly string[], wanted: string | undefined, file: string): string {
  const found = names.find((name) => (wanted ? name.toLowerCase() === wanted.toLowerCase() : names.length === 1));
  if (found !== undefined) return found;
  const refusal = (cause: string, remedy: string): WrapsmithError =>
    new WrapsmithError({ code: 'unknown-table', at: { file }, cause, remedy });
  if (names.length === 0) throw refusal('it has no tables', 'Name another file');
  if (wanted) throw refusal(`it has no table "${wanted}"`, suggest(wanted, names));
  throw refusal(`it has several tables (${names.join(', ')})`, `Choose one as in "${file}#${names[0]}"`);
}

function valueOf(stored: unknown, isBoolean: boolean): Value {
  if (typeof stored === 'bigint') {
    if (isBoolean) return stored !== 0n;
    return Number.isSafeInteger(Number(stored)) ? Number(stored) : String(stored);
  }
  const isBlob = typeof stored === 'object' && stored !== null;
  return isBlob ? Buffer.from(stored as ArrayBuffer).toString('hex') : (stored as Value);
}
