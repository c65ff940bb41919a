import { createHash } from 'node:crypto';
import { isTraceField, type Value } from '../../records/record.js';
import type { Database } from '../../store/database.js';
import { WrapsmithError, type Problem } from '../../syntax/problem.js';
import {
  columnNamed,
  describeTable,
  execute,
  hasData,
  quoted,
  sqlNameOf,
  type StoredColumn,
  type StoredTable,
} from './sql-catalog.js';
import { OWN_MARK, parameterFor, typeIn, widen, type SqlType } from './sql-types.js';

export interface SqlColumn {
  readonly name: string;
  readonly type: SqlType;
  /** All its values are null, so they fit any type. */
  readonly isEmpty: boolean;
  readonly isKey: boolean;
}

/** Repeated keys are only counted for a warning, which is not worth unbounded memory. */
const MOST_KEYS_REMEMBERED = 500_000;
/** PostgreSQL silently rounds a value to fit a column of these types. */
const ROUNDING_TYPE = /^(?:(?:numeric|timestamp)\(|interval[ (]|real$|(?:small|big)?int(?:eger)?$)/;

const listed = (columns: readonly SqlColumn[]): string => columns.map(({ name }) => quoted(name)).join(', ');

/** Records with no key replace all rows. That is refused where the table is a user's, and was made for other records. */
export async function refuseOtherTable(database: Database, name: string, fields: readonly string[]): Promise<void> {
  const stored = await describeTable(database, name);
  if (!stored || stored.isOwn) return;
  const refuse = (fault: string): never => {
    throw new WrapsmithError({
      code: 'foreign-table',
      at: { file: database.location },
      cause: `the table "${name}" was not made by Wrapsmith, and ${fault}`,
      remedy: 'Choose another table with --table, update its rows with --upsert, or drop it yourself',
    });
  };
  const filled = fields.map((field) => columnNamed(database, stored, field) ?? refuse(`has no column "${field}"`));
  for (const column of stored.columns) {
    if (filled.includes(column) || column.isAutomatic || isTraceField(column.name)) continue;
    if (await hasData(database, name, column.name)) refuse(`would lose the values of its column "${column.name}"`);
  }
}

/** A table being written. With a key its rows are updated or added, and without one they are all replaced. */
export class SqlTable {
  private readonly sqlName: string;
  private readonly key: readonly SqlColumn[];
  /** For each column, the one that was there already. */
  private stored: readonly (StoredColumn | undefined)[] = [];
  private readonly keysSeen = new Set<string>();
  private readonly partialKeys = new Set<string>();
  private repeatedRows = 0;
  private partialRows = 0;

  private constructor(
    private readonly database: Database,
    private readonly name: string,
    private readonly columns: readonly SqlColumn[],
  ) {
    this.sqlName = sqlNameOf(database, name);
    this.key = columns.filter(({ isKey }) => isKey);
  }

  /** Makes the table, or fits the one that is there. */
  static async prepare(
    database: Database,
    name: string,
    columns: readonly SqlColumn[],
    { mark = OWN_MARK, keepsRows = false } = {},
  ): Promise<SqlTable> {
    const typed = columns.map((column) => ({ ...column, type: typeIn(database.dialect, column.type) }));
    const table = new SqlTable(database, name, typed);
    const stored = await describeTable(database, name);
    if (!stored) await table.create(mark);
    else await (table.key.length > 0 || keepsRows ? table.extend(stored) : table.clear(stored));
    if (table.key.length > 0) await table.indexKey();
    return table;
  }

  /** A row with gaps only adds to what is stored: any of its values may be a default, or part of a list. */
  async write(rows: readonly Value[][], hasGaps = false): Promise<void> {
    if (rows.length === 0) return;
    const types = this.columns.map(({ type }, index) => this.stored[index]?.type ?? type);
    const all = rows.map((row) => row.map((value, index) => parameterFor(value, types[index]!)));
    const kept = this.key.length > 0 ? await this.lastOfEachKey(all) : all;
    if (this.database.dialect === 'postgres') await this.refuseRounding(kept);
    const width = this.columns.length;
    const tuples = kept.map((row, at) => `(${row.map((_, index) => this.placeholder(at * width + index)).join(',')})`);
    const updates = this.columns
      .map(({ name }) => quoted(name))
      .map((name) => `${name} = ${hasGaps ? `coalesce(stored.${name}, excluded.${name})` : `excluded.${name}`}`);
    const upsert = this.key.length > 0 ? ` on conflict (${listed(this.key)}) do update set ${updates.join(', ')}` : '';
    await this.run(
      `insert into ${this.sqlName} as stored (${listed(this.columns)}) values ${tuples.join(',')}${upsert}`,
      kept.flat(),
    );
  }

  /** Removes the rows of a nested list that begin with these values, which name their parent. */
  async deleteList(parent: readonly Value[]): Promise<void> {
    await this.deleteRows(
      parent.map((value, index) => parameterFor(value, this.stored[index]?.type ?? this.columns[index]!.type)),
    );
  }

  problems(): Problem[] {
    const key = `the key (${this.key.map(({ name }) => name).join(', ')})`;
    const at = { file: this.database.location };
    const remedy = 'Name fields that tell all records apart with --upsert';
    const problems: Problem[] = [];
    if (this.repeatedRows > 0) {
      const cause = `${this.repeatedRows} of the records repeated ${key} of an earlier one, and replaced it`;
      problems.push({ code: 'repeated-key', at, cause, remedy });
    }
    if (this.partialRows > 0) {
      const cause = `${this.partialRows} of the records lack a value in ${key}, and replaced the rows that lacked the same`;
      problems.push({ code: 'missing-key', at, cause, remedy });
    }
    return problems;
  }

  private async create(mark: string): Promise<void> {
    const definitions = this.columns.map(({ name, type }) => `${quoted(name)} ${type}`).join(', ');
    const isSqlite = this.database.dialect === 'sqlite';
    await this.run(`create table ${this.sqlName} (${isSqlite ? `/* ${mark} */ ` : ''}${definitions})`);
    if (!isSqlite) await this.run(`comment on table ${this.sqlName} is '${mark}'`);
  }

  /** Only a table of Wrapsmith's that does not fit is made anew, which loses its indexes and grants. */
  private async clear(table: StoredTable): Promise<void> {
    const names = this.columns.map(({ name }) => name);
    const isFitting = this.columns.every((column) => fits(column, columnNamed(this.database, table, column.name)));
    if (table.isOwn && !isFitting) {
      await this.run(`drop table ${this.sqlName}`);
      return this.create(OWN_MARK);
    }
    await refuseOtherTable(this.database, this.name, names);
    await this.extend(table);
    await this.run(`delete from ${this.sqlName}`);
  }

  private async extend(table: StoredTable): Promise<void> {
    this.stored = this.columns.map(({ name }) => columnNamed(this.database, table, name));
    for (const [index, column] of this.columns.entries()) {
      const stored = this.stored[index];
      if (!stored) await this.run(`alter table ${this.sqlName} add column ${quoted(column.name)} ${column.type}`);
      else if (stored.type !== 'text' && !fits(column, stored)) {
        throw this.misfit(stored, `the new values are ${column.type}`);
      }
    }
  }

  private async indexKey(): Promise<void> {
    const key = listed(this.key);
    const digest = createHash('sha256').update(`${this.sqlName}${key}`).digest('hex');
    await this.run(
      `create unique index if not exists wrapsmith_key_${digest.slice(0, 12)} on ${this.sqlName} (${key})`,
    );
  }

  private async refuseRounding(rows: readonly Value[][]): Promise<void> {
    for (const [index, stored] of this.stored.entries()) {
      if (!stored || !ROUNDING_TYPE.test(stored.declared)) continue;
      const [changed] = await execute<{ given: string; kept: string }>(
        this.database,
        `select given::text, given::${stored.declared}::text as kept from unnest($1::${stored.type}[]) as given
         where given::${stored.declared}::text::${stored.type} <> given limit 1`,
        [rows.map((row) => row[index]!)],
      );
      if (changed) throw this.misfit(stored, `would store ${changed.given} as ${changed.kept}`);
    }
  }

  private misfit({ name, declared }: StoredColumn, fault: string): WrapsmithError {
    return new WrapsmithError({
      code: 'column-type',
      at: { file: this.database.location },
      cause: `the column "${name}" of the table "${this.name}" is ${declared}, and ${fault}`,
      remedy: "Change the column's type, or choose another table with --table",
    });
  }

  /** One statement may not update a row twice. */
  private async lastOfEachKey(rows: readonly Value[][]): Promise<Value[][]> {
    const byKey = new Map<unknown, Value[]>();
    for (const row of rows) {
      const values = row.filter((_, index) => this.columns[index]!.isKey);
      const key = JSON.stringify(values);
      if (values.includes(null)) {
        // Null equals nothing in SQL, so such rows would pile up with each run.
        if (!this.partialKeys.has(key)) await this.deleteRows(values);
        this.partialKeys.add(key);
        this.partialRows++;
        byKey.set(row, row);
        continue;
      }
      if (this.keysSeen.has(key)) this.repeatedRows++;
      else if (this.keysSeen.size < MOST_KEYS_REMEMBERED) this.keysSeen.add(key);
      byKey.set(key, row);
    }
    return [...byKey.values()];
  }

  private async deleteRows(keyValues: readonly Value[]): Promise<void> {
    const parameters: Value[] = [];
    const tests = keyValues.map((value, index) => {
      const test = value === null ? 'is null' : `= ${this.placeholder(parameters.push(value) - 1)}`;
      return `${quoted(this.key[index]!.name)} ${test}`;
    });
    await this.run(`delete from ${this.sqlName} where ${tests.join(' and ')}`, parameters);
  }

  private placeholder(index: number): string {
    return this.database.dialect === 'sqlite' ? '?' : `$${index + 1}`;
  }

  private async run(statement: string, parameters?: Value[]): Promise<void> {
    await execute(this.database, statement, parameters);
  }
}

/** Whether the column's values keep their type in the stored one. */
function fits({ type, isEmpty }: SqlColumn, stored: StoredColumn | undefined): boolean {
  if (!stored) return false;
  return isEmpty || stored.type === type || (stored.type !== 'text' && widen(stored.type, type) === stored.type);
}
