// libsql aborts the process on text that is not UTF-8. So all text, names included, is fetched as bytes.
import { access } from 'node:fs/promises';
import { resolve } from 'node:path';
import Sqlite from 'libsql';
import type { Value } from '../../records/record.js';
import { databaseError } from '../../store/database.js';
import { problemOf, WrapsmithError } from '../../syntax/problem.js';
import { suggest } from '../../syntax/suggest.js';
import { PARTIAL_MARK } from '../writers/sql-types.js';
import type { RawTable } from './grid.js';

const TABLES = `select cast(name as blob), instr(sql, ?) + instr(sql, '"_parent.') from sqlite_schema where type in ('table', 'view') and name not like 'sqlite!_%' escape '!' order by name`;
const COLUMNS = `select cast(name as blob), type like 'bool%' from pragma_table_xinfo(?) where hidden <> 1`;

/** Reads the table or view `wanted`, or else the only one. */
export function readSqlite(
  file: string,
  wanted: string | undefined,
  encoding = 'UTF-8',
): Promise<RawTable & { sheet: string }> {
  return inDatabase(file, (connection) => readRows(connection, wanted, encoding, file));
}

/** Those of nested and of partial records come last. */
export function tableNames(file: string): Promise<string[]> {
  return inDatabase(file, (connection) => {
    const decoder = new TextDecoder((connection.prepare('pragma encoding').raw().all() as string[][])[0]![0]);
    const tables = connection.prepare(TABLES).raw().all([PARTIAL_MARK]) as [ArrayBuffer, number][];
    return tables.sort(([, a], [, b]) => Math.sign(a) - Math.sign(b)).map(([name]) => decoder.decode(name));
  });
}

async function inDatabase<Result>(file: string, read: (connection: Sqlite.Database) => Result): Promise<Result> {
  // Opening a missing file would make it.
  await access(file).catch((error: unknown) => {
    throw new WrapsmithError(problemOf(error, file));
  });
  let connection: Sqlite.Database | undefined;
  try {
    connection = new Sqlite(resolve(file));
    return read(connection);
  } catch (error) {
    throw databaseError(error, file);
  } finally {
    connection?.close();
  }
}

function readRows(
  connection: Sqlite.Database,
  wanted: string | undefined,
  encoding: string,
  file: string,
): RawTable & { sheet: string } {
  const ask = (query: string, ...parameters: string[]): unknown[][] =>
    connection.prepare(query).raw().safeIntegers().all(parameters) as unknown[][];
  const stored = ask('pragma encoding')[0]![0] as string;
  const decoder = new TextDecoder(stored === 'UTF-8' ? encoding : stored, { fatal: true, ignoreBOM: true });
  const decode = (bytes: unknown, place: string, line?: number): string => {
    try {
      return decoder.decode(bytes as ArrayBuffer);
    } catch {
      const remedy = 'Name its encoding, as in --encoding windows-1252';
      const cause = `${place} is not ${encoding} text`;
      throw new WrapsmithError({ code: 'bad-encoding', at: { file, line }, cause, remedy });
    }
  };

  // What an incomplete run put aside is read only when it is asked for.
  const tables = ask(TABLES, PARTIAL_MARK)
    .filter(([, isBeside]) => wanted || !isBeside)
    .map(([name]) => decode(name, "a table's name"));
  const table = chooseTable(tables, wanted, file);
  const columns = ask(COLUMNS, table);
  const names = columns.map(([name]) => decode(name, "a column's name"));
  const aliases = names.map((_, index) => `c${index}`);
  const cells = aliases.map(
    (cell) =>
      `case typeof(${cell}) when 'text' then cast(${cell} as blob) when 'blob' then lower(hex(${cell})) else ${cell} end`,
  );
  const source = `select * from main."${table.replaceAll('"', '""')}"`;
  const rows = ask(`with source(${aliases.join()}) as (${source}) select ${cells.join()} from source`);
  const values = columns.map(([, isBoolean], index) => {
    const place = `the value of "${names[index]}"`;
    return rows.map((row, at): Value => {
      const cell = row[index];
      if (typeof cell === 'object' && cell !== null) return decode(cell, place, at + 1);
      if (typeof cell !== 'bigint') return cell as Value;
      if (isBoolean) return cell !== 0n;
      return Number.isSafeInteger(Number(cell)) ? Number(cell) : String(cell);
    });
  });
  return { names, values, lines: rows.map((_, index) => index + 1), sheet: table };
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
