// The SQL here is written out, because the query builder reads a dot in a name, as in `price.amount`, as a table's.
import { createHash } from 'node:crypto';
import { CompiledQuery } from 'kysely';
import type { Value } from '../../records/record.js';
import type { Database } from '../../store/database.js';
import { WrapsmithError, type Problem } from '../../syntax/problem.js';
import { parameterFor, typeIn, typeOfName, widen, type SqlType } from './sql-types.js';

export interface SqlColumn {
  readonly name: string;
  readonly type: SqlType;
  /** All its values are null, so they fit any type. */
  readonly isEmpty: boolean;
  readonly isKey: boolean;
}

/** Repeated keys are only counted for a warning, which is not worth unbounded memory. */
const MOST_KEYS_REMEMBERED = 500_000;

const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;
const listed = (columns: readonly SqlColumn[]): string => columns.map(({ name }) => quoted(name)).join(', ');

/** A table being written. With a key its rows are updated or added, and without one they are all replaced. */
export class SqlTable {
  private readonly sqlName: string;
  private readonly key: readonly SqlColumn[];
  private readonly keysSeen = new Set<string>();
  private readonly partialKeys = new Set<string>();
  private repeatedRows = 0;
  private partialRows = 0;

  private constructor(
    private readonly database: Database,
    private readonly name: string,
    private columns: readonly SqlColumn[],
  ) {
    const inSchema = database.dialect === 'postgres' ? /^(\w+)\.(\w+)$/.exec(name) : null;
    this.sqlName = (inSchema?.slice(1) ?? [name]).map(quoted).join('.');
    this.key = columns.filter(({ isKey }) => isKey);
  }

  /** Makes the table, or fits the one that is there. */
  static async prepare(database: Database, name: string, columns: readonly SqlColumn[]): Promise<SqlTable> {
    const typed = columns.map((column) => ({ ...column, type: typeIn(database.dialect, column.type) }));
    const table = new SqlTable(database, name, typed);
    await (table.key.length > 0 ? table.extend() : table.clear());
    return table;
  }

  async write(rows: readonly Value[][]): Promise<void> {
    const all = rows.map((row) => row.map((value, index) => parameterFor(value, this.columns[index]!.type)));
    const kept = this.key.length > 0 ? await this.lastOfEachKey(all) : all;
    const width = this.columns.length;
    const tuples = kept.map((row, at) => `(${row.map((_, index) => this.placeholder(at * width + index)).join(',')})`);
    const updates = this.columns.map(({ name }) => `${quoted(name)} = excluded.${quoted(name)}`);
    const upsert = this.key.length > 0 ? ` on conflict (${listed(this.key)}) do update set ${updates.join(', ')}` : '';
    await this.run(
      `insert into ${this.sqlName} (${listed(this.columns)}) values ${tuples.join(',')}${upsert}`,
      kept.flat(),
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

  /** For each column, its type in the table that is there. */
  private async existingTypes(): Promise<(SqlType | undefined)[]> {
    const { dialect } = this.database;
    const found = await (dialect === 'sqlite'
      ? this.run('select name, type from pragma_table_info(?)', [this.name])
      : this.run(
          'select attname as name, format_type(atttypid, null) as type from pg_attribute where attrelid = to_regclass($1) and attnum > 0',
          [this.sqlName],
        ));
    const comparable = (name: string): string => (dialect === 'sqlite' ? name.toLowerCase() : name);
    const types = new Map(found.map(({ name, type }) => [comparable(name!), typeIn(dialect, typeOfName(type!))]));
    return this.columns.map(({ name }) => types.get(comparable(name)));
  }

  private async create(): Promise<void> {
    const definitions = this.columns.map(({ name, type }) => `${quoted(name)} ${type}`);
    await this.run(`create table if not exists ${this.sqlName} (${definitions.join(', ')})`);
  }

  /** Only a table that does not fit is made anew, which loses its indexes and grants. */
  private async clear(): Promise<void> {
    const existing = await this.existingTypes();
    if (this.columns.every((column, index) => fits(column, existing[index]))) {
      await this.run(`delete from ${this.sqlName}`);
      return this.adopt(existing);
    }
    await this.run(`drop table if exists ${this.sqlName}`);
    await this.create();
  }

  private async extend(): Promise<void> {
    await this.create();
    const existing = await this.existingTypes();
    for (const [index, column] of this.columns.entries()) {
      const type = existing[index];
      if (!type) await this.run(`alter table ${this.sqlName} add column ${quoted(column.name)} ${column.type}`);
      else if (type !== 'text' && !fits(column, type)) {
        throw new WrapsmithError({
          code: 'column-type',
          at: { file: this.database.location },
          cause: `the column "${column.name}" of the table "${this.name}" is ${type}, and the new values are ${column.type}`,
          remedy: "Change the column's type, or choose another table with --table",
        });
      }
    }
    this.adopt(existing);
    const digest = createHash('sha256')
      .update(`${this.sqlName}${listed(this.key)}`)
      .digest('hex');
    await this.run(
      `create unique index if not exists wrapsmith_key_${digest.slice(0, 12)} on ${this.sqlName} (${listed(this.key)})`,
    );
  }

  private adopt(existing: readonly (SqlType | undefined)[]): void {
    this.columns = this.columns.map((column, index) => ({ ...column, type: existing[index] ?? column.type }));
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

  private async run(statement: string, parameters: Value[] = []): Promise<Record<string, string>[]> {
    return (await this.database.executeQuery<Record<string, string>>(CompiledQuery.raw(statement, parameters))).rows;
  }
}

/** Whether the column's values keep their type in a column of the type `existing`. */
function fits({ type, isEmpty }: SqlColumn, existing: SqlType | undefined): boolean {
  if (existing === undefined) return false;
  return isEmpty || existing === type || (existing !== 'text' && widen(existing, type) === existing);
}
