import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { inTransaction, migrate, openDatabase, withoutPassword } from '../../src/store/database.js';
import { folderWith } from '../support/cli.js';
import { hasPostgres, startPostgres } from '../support/postgres.js';

const createNotes = (database) =>
  database.schema.createTable('notes').addColumn('id', 'bigint').addColumn('done', 'boolean').execute();
const addText = (database) => database.schema.alterTable('notes').addColumn('text', 'text').execute();

async function open(location) {
  const database = await openDatabase(location);
  onTestFinished(() => database.destroy());
  return database;
}

function behavesAsAStore(newLocation) {
  test('applies only the migrations that are new, and keeps the rows', async () => {
    const database = await open(await newLocation());
    await migrate(database, 'notes', [createNotes]);
    await database.insertInto('notes').values({ id: 1_700_000_000_000, done: true }).execute();
    await migrate(database, 'notes', [createNotes, addText]);
    await migrate(database, 'notes', [createNotes, addText]);
    const updated = await database.updateTable('notes').set({ text: null }).returning(['id', 'text']).execute();
    expect(updated).toEqual([{ id: 1_700_000_000_000, text: null }]);
  });

  test('refuses tables of a newer version', async () => {
    const database = await open(await newLocation());
    await migrate(database, 'notes', [createNotes, addText]);
    await expect(migrate(database, 'notes', [createNotes])).rejects.toThrow(/version 2.*Upgrade Wrapsmith/);
  });

  test('a failed migration or transaction leaves nothing behind', async () => {
    const database = await open(await newLocation());
    const fail = () => Promise.reject(new Error('broken'));
    await expect(migrate(database, 'notes', [createNotes, fail])).rejects.toThrow('broken');
    await migrate(database, 'notes', [createNotes]);
    const insert = (transaction) => transaction.insertInto('notes').values({ id: 1 }).execute().then(fail);
    await expect(inTransaction(database, insert)).rejects.toThrow('broken');
    expect(await database.selectFrom('notes').selectAll().execute()).toEqual([]);
  });
}

describe('SQLite', () => {
  behavesAsAStore(() => join(folderWith(), 'state/store.db'));

  test('refuses a file of another kind', async () => {
    const file = join(folderWith({ 'notes.db': 'just some words\n'.repeat(20) }), 'notes.db');
    await expect(openDatabase(file)).rejects.toThrow(/notes\.db: .*not a database/);
  });
});

describe.skipIf(!hasPostgres)('PostgreSQL', () => {
  let server;
  beforeAll(async () => void (server = await startPostgres()));
  afterAll(() => server?.stop());
  behavesAsAStore(() => server.newDatabase());

  test('several connections can migrate at once', async () => {
    const url = await server.newDatabase();
    const databases = await Promise.all([url, url, url].map(open));
    await Promise.all(databases.map((database) => migrate(database, 'notes', [createNotes])));
    expect(await databases[0].selectFrom('wrapsmith_versions').selectAll().execute()).toEqual([
      { component: 'notes', version: 1 },
    ]);
  });

  test('a message never shows the password', async () => {
    const url = `${server.url.replace('@', ':hunter2@')}_missing`;
    const { message } = await openDatabase(url).catch((error) => error);
    expect(message).toContain('does not exist');
    expect(message).not.toContain('hunter2');
  });
});

test.each([
  ['postgres://ann:p@ss/word@db.example/shop', 'postgres://ann@db.example/shop'],
  [
    'postgres://db.example:5432/shop?password=x&sslmode=require',
    'postgres://db.example:5432/shop?password=…&sslmode=require',
  ],
  ['data/a:b@c.db', 'data/a:b@c.db'],
])('%s is shown as %s', (location, shown) => expect(withoutPassword(location)).toBe(shown));
