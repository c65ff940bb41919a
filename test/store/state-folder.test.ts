import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'libsql';
import { expect, test } from 'vitest';
import { findStateFolder, makeStateFile } from '../../src/store/state-folder.js';
import { folderWith, jsonLines, root, wrapsmith } from '../support/cli.js';

const fixture = (name) => readFileSync(join(root, 'test/stored/fixtures/version-1', name), 'utf8');
const modesIn = (folder) =>
  Object.fromEntries(
    ['.', ...readdirSync(folder, { recursive: true })].map((name) => [
      name,
      (statSync(join(folder, name)).mode & 0o777).toString(8),
    ]),
  );

test('the folders of the first release move into one, for its owner alone', () => {
  const cwd = folderWith({
    '.wrapsmith/rules.json': 'a',
    '.wrapsmith-state/rules.json': 'b',
    '.wrapsmith-cache/ab/cd': 'c',
  });
  makeStateFile(join(findStateFolder(join(cwd, '.wrapsmith/runs')), 'new.db'));
  expect(readdirSync(cwd)).toEqual(['.wrapsmith']);
  expect(modesIn(join(cwd, '.wrapsmith'))).toEqual({
    ...Object.fromEntries(['.', 'runs', 'cache', 'cache/ab'].map((name) => [name, '700'])),
    ...Object.fromEntries(
      ['.gitignore', 'rules.json', 'runs/rules.json', 'runs/new.db', 'cache/ab/cd'].map((name) => [name, '600']),
    ),
  });
  expect(findStateFolder(join(cwd, '.wrapsmith-cache'))).toBe(join(cwd, '.wrapsmith/cache'));
});

test('where both folders are in use, nothing is replaced and no log goes to another database', () => {
  const old = { '.wrapsmith-state/a.db': 'old', '.wrapsmith-state/a.db-wal': 'old', '.wrapsmith-state/b.db': 'old' };
  const cwd = folderWith({ ...old, '.wrapsmith/runs/a.db': 'new' });
  const folder = findStateFolder(join(cwd, '.wrapsmith/runs'));
  expect(readdirSync(folder).map((name) => `${name} ${readFileSync(join(folder, name))}`)).toEqual([
    'a.db new',
    'b.db old',
  ]);
  expect(readdirSync(join(cwd, '.wrapsmith-state'))).toEqual(['a.db', 'a.db-wal']);
});

test("a folder of the user's own is left as it is", () => {
  const cwd = folderWith({ 'mine/notes.txt': '', '.wrapsmith-state/a.db': '' });
  const before = modesIn(cwd);
  makeStateFile(join(findStateFolder(join(cwd, 'mine')), 'a.db'));
  expect(modesIn(cwd)).toEqual({ ...before, 'mine/a.db': '600' });
});

test('keys of the first release stay known to two runs that start at once', async () => {
  const cwd = folderWith({
    'menu.elog': fixture('menu.elog'),
    'menu.html': fixture('menu.html'),
    '.wrapsmith-state/menu.elog.keys.db': '',
  });
  const database = new Sqlite(join(cwd, '.wrapsmith-state/menu.elog.keys.db'));
  database.exec(fixture('keys.sql'));
  database.close();
  const words = 'run menu.elog menu.html --new-only --format jsonl'.split(' ');
  const runs = await Promise.all([wrapsmith(words, { cwd }), wrapsmith(words, { cwd })]);
  expect(runs.map(({ status, stdout }) => [status, jsonLines(stdout)])).toEqual([
    [0, []],
    [0, []],
  ]);
  expect(existsSync(join(cwd, '.wrapsmith-state'))).toBe(false);
});
