// Datalog against SQLite, each as a whole process from CSV files to a CSV file.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bin, measureNode, median, report, scratchFolder } from './support.mjs';

const ROWS = 1_000_000;
const ROUNDS = 3;
const cwd = scratchFolder();

function writeCsv(name, header, count, rowAt) {
  writeFileSync(
    join(cwd, `${name}.csv`),
    `${header}\n${Array.from({ length: count }, (_, at) => `${rowAt(at)}\n`).join('')}`,
  );
}

function compare(what, target, { rules, tables, sql }) {
  writeFileSync(join(cwd, 'q.dl'), rules);
  const files = tables.map((name) => `${name}.csv`);
  const commands = [
    [bin, 'query', 'q.dl', ...files, '-o', 'ours.csv'],
    [join(import.meta.dirname, 'sqlite-query.mjs'), sql, 'theirs.csv', ...files],
  ];
  const rounds = Array.from({ length: ROUNDS }, () => commands.map((words) => measureNode(words, { cwd }).seconds));
  const [ours, theirs] = commands.map((_, at) => median(rounds.map((round) => round[at])));
  const [result, expected] = ['ours.csv', 'theirs.csv'].map((file) => readFileSync(join(cwd, file), 'utf8'));
  if (result !== expected) throw new Error(`${what}: the results differ`);
  report(what, `${ours.toFixed(1)} s, SQLite ${theirs.toFixed(1)} s, ratio ${(ours / theirs).toFixed(2)}`, target);
}

const scattered = (at, prime) => (at * prime) % ROWS;
writeCsv('item', 'id,name', ROWS, (at) => `${scattered(at, 7919)},item ${at}`);
writeCsv('price', 'id,cents', ROWS, (at) => `${scattered(at, 104_729)},${at % 9973}`);
compare('a join of two tables of a million rows', 'at most 1.5', {
  rules: 'q(I, N, C) :- item(I, N) & price(I, C).',
  tables: ['item', 'price'],
  sql: 'SELECT DISTINCT item.id AS I, name AS N, cents AS C FROM item JOIN price USING (id) ORDER BY 1, 2, 3',
});

writeCsv('edge', 'a,b', 1414, (at) => `${at},${at + 1}`);
compare('a transitive closure with a million results', 'below 1', {
  rules: 'path(A, B) :- edge(A, B). path(A, C) :- path(A, B) & edge(B, C).',
  tables: ['edge'],
  sql: `WITH RECURSIVE path(A, B) AS (SELECT * FROM edge UNION SELECT path.A, edge.b FROM path JOIN edge ON edge.a = path.B)
    SELECT * FROM path ORDER BY 1, 2`,
});
