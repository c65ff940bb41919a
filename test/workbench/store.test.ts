import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'libsql';
import { expect, onTestFinished, test } from 'vitest';
import { Store } from '../../src/server/workbench/store.js';
import { folderWith } from '../support/cli.js';

function storeIn(folder) {
  const store = new Store(folder);
  onTestFinished(() => store.close());
  return store;
}

function sampleFolder(change = '') {
  const folder = folderWith();
  mkdirSync(join(folder, '.wrapsmith'));
  const database = new Sqlite(join(folder, '.wrapsmith/workbench.db'));
  database.exec(readFileSync(new URL('samples/store-1.sql', import.meta.url), 'utf8') + change);
  database.close();
  return folder;
}

test('reading makes no file, and what is written outlasts the server', async () => {
  const folder = folderWith();
  expect(await storeIn(folder).get('draft/a')).toEqual({ revision: 0 });
  expect(existsSync(join(folder, '.wrapsmith'))).toBe(false);
  await storeIn(folder).put('draft/a', { text: 'faulty (' });
  expect(await storeIn(folder).get('draft/a')).toEqual({ revision: 1, value: { text: 'faulty (' } });
  expect(await storeIn(folder).keys('draft/')).toEqual(['a']);
});

test('a write that has not seen the last one is refused, also after a removal', async () => {
  const store = storeIn(folderWith());
  expect([await store.put('a', 'first', 0), await store.put('a', 'second', 0)]).toEqual([true, false]);
  expect(await store.get('a')).toEqual({ revision: 1, value: 'first' });
  expect([await store.put('a', undefined, 1), await store.put('a', 'late', 1)]).toEqual([true, false]);
  expect(await store.keys('')).toEqual([]);
});

test('version 1 opens', async () => {
  const store = storeIn(sampleFolder());
  expect(await store.get('screens/data/rules')).toEqual({ revision: 3, value: expect.stringMatching(/^cheap/) });
});

test('a later version is refused', async () => {
  const store = storeIn(sampleFolder('UPDATE wrapsmith_versions SET version = 99;'));
  await expect(store.put('a', 1)).rejects.toThrow(/version 99/);
});
