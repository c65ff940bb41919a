// Rows wait in a spool until the last has come. So their types are known, and the database is locked
// for one short transaction instead of a whole crawl.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import type { Value } from '../../records/record.js';
import { databaseError, inTransaction, isPostgresUrl, openDatabase, type Database } from '../../store/database.js';
import { UsageError, type Reporter } from '../../syntax/problem.js';
import { suggest } from '../../syntax/suggest.js';
import type { OpenTable } from '../batches.js';
import { flatColumns, type FlatColumn } from '../flat-columns.js';
import { uniqueNamer } from '../unique-names.js';
import { Spool, type Ticket } from './spool.js';
import { SqlTable, type SqlColumn } from './sql-table.js';
import { typeOfDeclared, typeOfValue, widen, type SqlType } from './sql-types.js';

interface SpooledTable {
  readonly name: string;
  readonly columns: readonly SqlColumn[];
  readonly tickets: readonly Ticket[];
}

const ROWS_A_BATCH = 200;
/** Both databases take more parameters than this in one statement. */
const VALUES_A_BATCH = 30_000;
const LONGEST_POSTGRES_NAME = 63;

/** Writes all tables or none. The database's other tables stay. */
export async function writeDatabase(
  tables: AsyncIterable<OpenTable>,
  location: string,
  reporter: Reporter,
): Promise<void> {
  const isNewFile = !isPostgresUrl(location) && !existsSync(location);
  const database = await openDatabase(location);
  try {
    await transfer(tables, database, reporter).finally(() => database.destroy());
  } catch (error) {
    if (isNewFile) await rm(location, { force: true });
    throw error;
  }
}

async function transfer(tables: AsyncIterable<OpenTable>, database: Database, reporter: Reporter): Promise<void> {
  const spool = await Spool.open();
  try {
    const spooled: SpooledTable[] = [];
    const unique = namerFor(database);
    for await (const table of tables)
      spooled.push({ name: unique(table.name), ...(await putAside(table, spool, database)) });
    await inTransaction(database, async (transaction) => {
      for (const { name, columns, tickets } of spooled) {
        const table = await SqlTable.prepare(transaction, name, columns);
        for (const ticket of tickets) await table.write(await spool.get(ticket));
        for (const problem of table.problems()) reporter.warn(problem);
      }
    }).catch((error: unknown) => {
      throw databaseError(error, database.location);
    });
  } finally {
    await spool.close();
  }
}

async function putAside(table: OpenTable, spool: Spool, database: Database): Promise<Omit<SpooledTable, 'name'>> {
  const flat = flatColumns(table.columns);
  const key = keyColumns(flat, table.key);
  const found: (SqlType | undefined)[] = flat.map(() => undefined);
  const batchSize = Math.max(1, Math.min(ROWS_A_BATCH, Math.floor(VALUES_A_BATCH / flat.length)));
  const tickets: Ticket[] = [];
  const rows: Value[][] = [];
  for await (const batch of table.batches) {
    for (const record of batch) {
      const row = flat.map(({ read, type: declared }, index) => {
        const value = read(record);
        const type = value === null ? undefined : typeOfValue(value, declared);
        if (type) found[index] = widen(found[index] ?? type, type);
        return value;
      });
      if (rows.push(row) === batchSize) tickets.push(await spool.put(rows.splice(0)));
    }
  }
  if (rows.length > 0) tickets.push(await spool.put(rows));

  const unique = namerFor(database);
  const columns = flat.map((column, index) => ({
    name: unique(column.name),
    type: found[index] ?? typeOfDeclared(column.type, column.many),
    isEmpty: !found[index],
    isKey: key.includes(column),
  }));
  return { columns, tickets };
}

function keyColumns(flat: readonly FlatColumn[], key: readonly string[]): FlatColumn[] {
  return key.flatMap((name) => {
    const columns = flat.filter((column) => column.field === name || column.name === name);
    if (columns.length > 0) return columns;
    const remedy = suggest(
      name,
      flat.map((column) => column.name),
    );
    throw new UsageError({
      code: 'unknown-field',
      cause: `the records have no field "${name}" to update rows by`,
      remedy,
    });
  });
}

/** PostgreSQL would cut long names silently, and SQLite ignores case. Either could make two names one. */
function namerFor({ dialect }: Database): (name: string) => string {
  return uniqueNamer((name, room) => {
    const usable = name.replaceAll('\0', '') || 'column';
    if (dialect === 'sqlite') return usable;
    const { read } = new TextEncoder().encodeInto(usable, new Uint8Array(LONGEST_POSTGRES_NAME - room));
    return usable.slice(0, read);
  });
}
