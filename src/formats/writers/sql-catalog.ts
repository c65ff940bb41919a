// What a database says about a table that is already there.
import { CompiledQuery } from 'kysely';
import type { Value } from '../../records/record.js';
import type { Database } from '../../store/database.js';
import { OWN_MARK, PARTIAL_MARK, typeIn, typeOfName, type SqlType } from './sql-types.js';

export interface StoredColumn {
  readonly name: string;
  readonly type: SqlType;
  /** As the table declares it, such as `numeric(10,0)`. */
  readonly declared: string;
  /** The database gives it a value by itself, as it does a serial number. */
  readonly isAutomatic: boolean;
}

export interface StoredTable {
  readonly columns: readonly StoredColumn[];
  /** Whether Wrapsmith made it, and so may make it anew. */
  readonly isOwn: boolean;
  /** Whether it holds what an incomplete run could not put into another table. */
  readonly isPartial: boolean;
}

/** Release 0.1 set no mark. Its tables have `_source`, and columns of these types with no constraint. */
const PLAIN_POSTGRES_TYPE = /^(?:text|numeric|boolean|date|timestamp with(?:out)? time zone|interval|jsonb)$/;
const PLAIN_SQLITE_TABLE = /^CREATE TABLE "(?:[^"]|"")+" \((?:"(?:[^"]|"")+" (?:text|numeric|boolean)(?:, |\)$))+$/;

export const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** A table's name as SQL. In PostgreSQL it may be `schema.table`. */
export function sqlNameOf({ dialect }: Database, name: string): string {
  const inSchema = dialect === 'postgres' ? /^(\w+)\.(\w+)$/.exec(name) : null;
  return (inSchema?.slice(1) ?? [name]).map(quoted).join('.');
}

/** The SQL is written out, because the query builder reads a dot in a name, as in `price.amount`, as a table's. */
export async function execute<Row>(database: Database, statement: string, parameters: Value[] = []): Promise<Row[]> {
  return (await database.executeQuery<Row>(CompiledQuery.raw(statement, parameters))).rows;
}

/** A column, with its table's comment. In SQLite that is the statement that made the table. */
interface CatalogRow {
  readonly name: string;
  readonly declared: string;
  readonly automatic: unknown;
  readonly constrained?: boolean;
  readonly comment: string | null;
}

/** libsql aborts the process on text that is not UTF-8, which a user's names may be. So they are fetched as bytes. */
async function sqliteCatalog(database: Database, table: string): Promise<CatalogRow[]> {
  const rows = await execute<CatalogRow & { encoding: string }>(
    database,
    `select hex(name) as name, hex(type) as declared, encoding,
       dflt_value is not null or hidden or (pk and type like 'integer') as automatic,
       case cid when 0 then (select hex(sql) from sqlite_master where name = ? collate nocase) end as comment
     from pragma_table_xinfo(?), pragma_encoding order by cid`,
    [table, table],
  );
  return rows.map(({ name, declared, automatic, comment, encoding }) => {
    const textOf = (hex: string): string => new TextDecoder(encoding).decode(Buffer.from(hex, 'hex'));
    return { name: textOf(name), declared: textOf(declared), automatic, comment: comment && textOf(comment) };
  });
}

function postgresCatalog(database: Database, table: string): Promise<CatalogRow[]> {
  return execute<CatalogRow>(
    database,
    `select attname as name, format_type(atttypid, atttypmod) as declared, atthasdef or attidentity <> '' as automatic,
       attnotnull as constrained, obj_description(attrelid, 'pg_class') as comment
     from pg_attribute where attrelid = to_regclass($1) and attnum > 0 and not attisdropped order by attnum`,
    [sqlNameOf(database, table)],
  );
}

export async function describeTable(database: Database, table: string): Promise<StoredTable | undefined> {
  const { dialect } = database;
  const rows = await (dialect === 'sqlite' ? sqliteCatalog : postgresCatalog)(database, table);
  if (rows.length === 0) return undefined;
  const comment = rows[0]!.comment ?? '';
  const isPlain =
    dialect === 'sqlite'
      ? PLAIN_SQLITE_TABLE.test(comment)
      : !comment && rows.every((row) => PLAIN_POSTGRES_TYPE.test(row.declared) && !row.automatic && !row.constrained);
  return {
    columns: rows.map(({ name, declared, automatic }) => ({
      name,
      declared,
      type: typeIn(dialect, typeOfName(declared)),
      isAutomatic: Boolean(automatic),
    })),
    isOwn: comment.includes(OWN_MARK) || (isPlain && rows.some(({ name }) => name === '_source')),
    isPartial: comment.includes(PARTIAL_MARK),
  };
}

/** Whether the table has a row, or with `column`, a value in that column. */
export async function hasData(database: Database, table: string, column?: string): Promise<boolean> {
  const where = column === undefined ? '' : ` where ${quoted(column)} is not null`;
  return (await execute(database, `select 1 from ${sqlNameOf(database, table)}${where} limit 1`)).length > 0;
}

export function columnNamed({ dialect }: Database, table: StoredTable, name: string): StoredColumn | undefined {
  return table.columns.find((column) =>
    dialect === 'sqlite' ? column.name.toLowerCase() === name.toLowerCase() : column.name === name,
  );
}
