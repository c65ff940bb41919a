// Rows wait in a spool until the last has come. So their types are known, and the database is locked
// for one short transaction instead of a whole crawl.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import type { RecordStream, Value, Verdict } from '../../records/record.js';
import { databaseError, inTransaction, isPostgresUrl, openDatabase, type Database } from '../../store/database.js';
import { UsageError, type Reporter } from '../../syntax/problem.js';
import { suggest } from '../../syntax/suggest.js';
import { counted } from '../../syntax/counted.js';
import type { OpenTable } from '../batches.js';
import { flatColumns, type FlatColumn } from '../flat-columns.js';
import { PARENT, POSITION } from '../nested-tables.js';
import type { Target } from '../target.js';
import { uniqueNamer } from '../unique-names.js';
import { Spool, type Ticket } from './spool.js';
import { describeTable, execute, hasData, sqlNameOf } from './sql-catalog.js';
import { refuseOtherTable, SqlTable, type SqlColumn } from './sql-table.js';
import { PARTIAL_MARK, typeOfDeclared, typeOfValue, widen, type SqlType } from './sql-types.js';

type Storing = Pick<Target, 'verdict' | 'newOnly'>;

interface SpooledTable {
  readonly name: string;
  readonly columns: readonly SqlColumn[];
  readonly batches: readonly { readonly ticket: Ticket; readonly hasGaps: boolean }[];
}

const ROWS_A_BATCH = 200;
/** Both databases take more parameters than this in one statement. */
const VALUES_A_BATCH = 30_000;
const LONGEST_POSTGRES_NAME = 63;
/** PostgreSQL gives every table these columns. */
const SYSTEM_COLUMN = /^(?:tableoid|xmin|xmax|cmin|cmax|ctid)$/;

/** Refuses a database that cannot be opened, or a user's table that cannot be replaced, before any record is read. */
export async function checkDatabase(location: string, name: string, table: RecordStream): Promise<void> {
  if (!isPostgresUrl(location) && !existsSync(location)) return;
  const database = await openDatabase(location);
  await checkTable(database, namerFor(database)(name), table).finally(() => database.destroy());
}

/** Whether the database is there, and has this table, with rows in it. */
export async function hasRows(location: string, table: string): Promise<boolean> {
  if (!isPostgresUrl(location) && !existsSync(location)) return false;
  const database = await openDatabase(location);
  try {
    const name = namerFor(database)(table);
    return (await describeTable(database, name)) !== undefined && (await hasData(database, name));
  } catch (error) {
    throw databaseError(error, database.location);
  } finally {
    await database.destroy();
  }
}

async function checkTable(database: Database, name: string, table: Omit<RecordStream, 'records'>): Promise<void> {
  if (table.key?.length || table.columns.length === 0) return;
  await refuseOtherTable(database, name, columnNames(flatColumns(table.columns), database)).catch((error: unknown) => {
    throw databaseError(error, database.location);
  });
}

/** Writes all tables or none. The database's other tables stay. */
export async function writeDatabase(
  tables: AsyncIterable<OpenTable>,
  location: string,
  target: Storing,
  reporter: Reporter,
): Promise<void> {
  const isNewFile = !isPostgresUrl(location) && !existsSync(location);
  const database = await openDatabase(location);
  try {
    await transfer(tables, database, target, reporter).finally(() => database.destroy());
  } catch (error) {
    if (isNewFile) await rm(location, { force: true });
    throw error;
  }
}

async function transfer(
  tables: AsyncIterable<OpenTable>,
  database: Database,
  target: Storing,
  reporter: Reporter,
): Promise<void> {
  const spool = await Spool.open();
  try {
    const spooled: SpooledTable[] = [];
    const unique = namerFor(database);
    for await (const table of tables) {
      const name = unique(table.name);
      // Only the first record shows all columns, such as `_source`.
      await checkTable(database, name, table);
      spooled.push({ name, ...(await putAside(table, spool, database, target.verdict)) });
    }
    await inTransaction(database, async (transaction) => {
      for (const table of spooled) await store(table, spool, transaction, target, reporter);
    }).catch((error: unknown) => {
      throw databaseError(error, database.location);
    });
  } finally {
    await spool.close();
  }
}

/**
 * An incomplete run removes no row. So those of its rows that no key ties to a stored one would pile up beside their
 * older selves, and go to the table NAME_partial instead. That table lasts until the next run.
 */
async function store(
  { name, columns, batches }: SpooledTable,
  spool: Spool,
  database: Database,
  { verdict, newOnly }: Storing,
  reporter: Reporter,
): Promise<void> {
  const hasKey = columns.some(({ isKey }) => isKey);
  const isGuarded =
    verdict?.isComplete === false &&
    !newOnly &&
    (hasKey || ((await describeTable(database, name)) !== undefined && (await hasData(database, name))));
  const belongsAside = (row: readonly Value[]): boolean =>
    isGuarded && (!hasKey || columns.some(({ isKey }, index) => isKey && row[index] === null));
  const partialName = verdict && (await freePartialTable(database, name));
  const table =
    isGuarded && !hasKey ? undefined : await SqlTable.prepare(database, name, columns, { keepsRows: newOnly });
  let partial: SqlTable | undefined;
  let rowsAside = 0;
  const hasParent = columns[0]?.name.startsWith(`${PARENT}.`);
  const positions = columns.flatMap(({ name, isKey }, index) => (isKey && name.endsWith(POSITION) ? index : []));
  for (const { ticket, hasGaps } of batches) {
    const rows: Value[][] = [];
    for (const row of await spool.get(ticket)) {
      const start = hasParent ? positions.find((index) => row[index] === 0) : undefined;
      if (start === undefined) rows.push(row);
      else await table?.deleteList(row.slice(0, start));
    }
    const aside = rows.filter(belongsAside);
    await table?.write(
      aside.length > 0 ? rows.filter((row) => !belongsAside(row)) : rows,
      hasGaps && !verdict?.isComplete,
    );
    if (aside.length === 0) continue;
    const keyless = columns.map((column) => ({ ...column, isKey: false }));
    partial ??= await SqlTable.prepare(database, partialName!, keyless, { mark: PARTIAL_MARK });
    await partial.write(aside);
    rowsAside += aside.length;
  }
  for (const problem of table?.problems() ?? []) reporter.warn(problem);
  if (verdict?.isComplete !== false) return;
  const aside =
    rowsAside > 0 ? `, and the table "${partialName}" holds ${counted(rowsAside, 'record')} with no key` : '';
  const state = table ? 'has gained only what was read' : 'stays as it was';
  const cause = `the run is incomplete, so the table "${name}" ${state}${aside}`;
  reporter.warn({ code: 'partial-output', at: { file: database.location }, cause });
}

/** Drops the partial table of an earlier run, and gives a name that no other table has. */
async function freePartialTable(database: Database, table: string): Promise<string> {
  for (let number = 1; ; number++) {
    const ending = `_partial${number > 1 ? `_${number}` : ''}`;
    const name = shortened(database, table, ending.length) + ending;
    const stored = await describeTable(database, name);
    if (stored?.isPartial) await execute(database, `drop table ${sqlNameOf(database, name)}`);
    if (!stored || stored.isPartial) return name;
  }
}

async function putAside(
  table: OpenTable,
  spool: Spool,
  database: Database,
  verdict: Verdict | undefined,
): Promise<Omit<SpooledTable, 'name'>> {
  const flat = flatColumns(table.columns);
  const key = keyColumns(flat, table.key);
  const found: (SqlType | undefined)[] = flat.map(() => undefined);
  const batchSize = Math.max(1, Math.min(ROWS_A_BATCH, Math.floor(VALUES_A_BATCH / flat.length)));
  const batches: SpooledTable['batches'][number][] = [];
  const rows: Value[][] = [];
  let hasGaps = false;
  const endBatch = async (): Promise<void> => {
    if (rows.length > 0) batches.push({ ticket: await spool.put(rows.splice(0)), hasGaps });
  };
  for await (const batch of table.batches) {
    for (const record of batch) {
      if ((verdict?.hasGaps(record) ?? false) !== hasGaps) {
        await endBatch();
        hasGaps = !hasGaps;
      }
      const row = flat.map(({ read, type: declared }, index) => {
        const value = read(record);
        const type = value === null ? undefined : typeOfValue(value, declared);
        if (type) found[index] = widen(found[index] ?? type, type);
        return value;
      });
      if (rows.push(row) === batchSize) await endBatch();
    }
  }
  await endBatch();

  const names = columnNames(flat, database);
  const columns = flat.map((column, index) => ({
    name: names[index]!,
    type: found[index] ?? typeOfDeclared(column.type, column.many),
    isEmpty: !found[index],
    isKey: key.includes(column),
  }));
  return { columns, batches };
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

function columnNames(flat: readonly FlatColumn[], database: Database): string[] {
  const unique = namerFor(database);
  return flat.map(({ name }) => unique(database.dialect === 'postgres' ? name.replace(SYSTEM_COLUMN, '$&_') : name));
}

/** PostgreSQL would cut long names silently, and SQLite ignores case. Either could make two names one. */
function namerFor(database: Database): (name: string) => string {
  return uniqueNamer((name, room) => shortened(database, name, room));
}

function shortened({ dialect }: Database, name: string, room: number): string {
  const usable = name.replaceAll('\0', '') || 'column';
  if (dialect === 'sqlite') return usable;
  const { read } = new TextEncoder().encodeInto(usable, new Uint8Array(LONGEST_POSTGRES_NAME - room));
  return usable.slice(0, read);
}
