// The peer of datalog.bench.mjs: node sqlite-query.mjs SQL OUTPUT TABLE.csv...
// Rows cross into and out of SQLite as JSON and as joined text, so that calls from JavaScript cost it nothing.
import { readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import Database from 'libsql';

const [sql, output, ...files] = process.argv.slice(2);
const database = new Database(':memory:');
database.exec('PRAGMA temp_store = MEMORY; PRAGMA cache_size = -500000');

for (const file of files) {
  const text = readFileSync(file, 'utf8').trimEnd();
  const [table, headerEnd] = [basename(file, '.csv'), text.indexOf('\n')];
  const names = text.slice(0, headerEnd).split(',');
  const rows = `[["${text
    .slice(headerEnd + 1)
    .replaceAll(',', '","')
    .replaceAll('\n', '"],["')}"]]`;
  database.exec(`CREATE TABLE ${table} (${names.map((name) => `${name} NUMERIC`)})`);
  database
    .prepare(`INSERT INTO ${table} SELECT ${names.map((_, at) => `value ->> ${at}`)} FROM json_each(?)`)
    .run([rows]);
}

const names = database
  .prepare(sql)
  .columns()
  .map(({ name }) => name);
const { lines } = database
  .prepare(`SELECT group_concat(${names.join(" || ',' || ")}, char(10)) AS lines FROM (${sql})`)
  .get();
writeFileSync(output, `${names}\n${lines}\n`);
