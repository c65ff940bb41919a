import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test, vi } from 'vitest';
import { bin, folderWith, root } from '../support/cli.js';
import { startSite } from '../support/site.js';

const pageOf = (body) => `<!doctype html><html lang=en><title>Notes</title><body>${body}</body></html>`;

async function connect(folder, flags = [], env = {}) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [bin, 'mcp', folder, ...flags], env }),
  );
  onTestFinished(() => client.close());
  const call = async (name, values, options) => {
    const { structuredContent, content, isError } = await client.callTool({ name, arguments: values }, options);
    if (!structuredContent) return { refusal: content[0].text };
    expect([JSON.parse(content[0].text), isError]).toEqual([structuredContent, !structuredContent.complete]);
    return structuredContent;
  };
  const allParts = async (name, values) => {
    const parts = [await call(name, values)];
    while (parts.at(-1).nextCursor) parts.push(await call(name, { ...values, cursor: parts.at(-1).nextCursor }));
    return parts;
  };
  return { client, call, allParts };
}

test('a wrapper is learned from two examples, kept, run, checked and repaired', async () => {
  const folder = folderWith();
  for (const name of ['shop', 'shop-redesigned'])
    cpSync(join(root, 'examples', name), join(folder, name), { recursive: true });
  const { client, call } = await connect(folder);
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name).join(' ')).toBe('read auto tables harvest select learn run check repair');
  for (const { inputSchema } of tools) {
    expect(Object.keys(inputSchema.properties)).toContain('page');
    expect(Object.keys(inputSchema.properties).filter((name) => /session|cookies|hooks|proxy|cdp/.test(name))).toEqual(
      [],
    );
  }

  const values = [
    { name: 'Brass desk lamp', price: '$49.90' },
    { name: 'Oak bookshelf', price: '$189.00' },
  ];
  const learned = await call('learn', { page: 'shop/page-1.html', values, output: 'shop.elog' });
  expect(learned).toMatchObject({
    complete: true,
    saved: ['shop.elog'],
    elog: expect.stringContaining('css(".price")'),
  });
  expect([learned.records.length, learned.elog.includes('@fingerprint')]).toEqual([4, false]);

  const { records, count } = await call('run', { wrapper: 'shop.elog' });
  expect(records[0]).toMatchObject({ name: 'Brass desk lamp', price: { amount: 49.9, currency: 'USD' } });
  expect(records.length).toBe(count);
  expect(await call('run', { wrapper: 'shop.elog', output: 'all.csv' })).toMatchObject({
    count,
    records: [],
    saved: ['all.csv'],
  });
  expect(readFileSync(join(folder, 'all.csv'), 'utf8')).toContain('Oak bookshelf,189');

  const redesigned = { wrapper: 'shop.elog', page: 'shop-redesigned/page-1.html' };
  expect((await call('check', redesigned)).complete).toBe(false);
  expect((await call('repair', { ...redesigned, output: 'shop.elog', overwrite: true })).diff).toMatch(/^\+price/m);
  expect((await call('check', redesigned)).complete).toBe(true);
  expect((await call('auto', { page: 'shop/page-1.html', maxPages: 1 })).count).toBe(4);
  const { records: harvested } = await call('harvest', { page: ['shop/page-1.html'], fields: 'name,price:money' });
  expect(harvested.map(({ name }) => name)).toContain('Wool blanket');
});

test('arguments are read as a model means them', async () => {
  const teas = ['Assam', 'Sencha', 'Oolong', 'Rooibos', 'Darjeeling'];
  const items = teas.map(
    (name, index) =>
      `<li class=tea><h2>${name}</h2><p class=code>T-10${index}</p><i>hot${index}</i> <i>dry${index}</i>`,
  );
  const { call } = await connect(folderWith({ 'a.html': pageOf(`<ul>${items.join('')}</ul>`) }));
  // A field that a record leaves out is not one that it lacks.
  const values = [
    { name: 'Assam', code: 'T-100', tags: ['hot0', 'dry0'] },
    { name: 'Sencha', tags: ['hot1', 'dry1'] },
  ];
  for (const given of [values, JSON.stringify(values)]) {
    const { records, warnings } = await call('learn', {
      page: 'a.html',
      values: given,
      output: '',
      also: [],
      list: null,
    });
    expect([records, warnings]).toMatchObject([
      teas.map((name, index) => ({ name, code: `T-10${index}`, tags: [`hot${index}`, `dry${index}`] })),
      [],
    ]);
  }
  expect((await call('tables', { page: 'a.html', pick: 1, cursor: '' })).errors[0].code).toBe('no-tables');
  expect((await call('learn', { page: 'a.html' })).errors[0].remedy).toContain('the tool `auto`');
});

test('large results come in bounded parts, with nothing lost', async () => {
  const sentences = Array.from(
    { length: 900 },
    (_, index) => `Sentence ${index} tells of the café by the quay, at length.`,
  );
  const rows = Array.from({ length: 3000 }, (_, index) => `<tr><td>Town\u2028${index}<td>${index}`);
  const { allParts, call } = await connect(
    folderWith({
      'long.html': pageOf(`<meta charset=utf-8><article><h1>Notes</h1><p>${sentences.join('<p>')}</article>`),
      'table.html': pageOf(`<meta charset=utf-8><table><tr><th>Town<th>People${rows.join('')}</table>`),
    }),
  );
  const [read, tables, cells] = [
    await allParts('read', { page: 'long.html' }),
    await allParts('tables', { page: 'table.html' }),
    await allParts('select', { query: 'tr:nth-child(-n+401) td:last-child', page: 'table.html' }),
  ];
  for (const parts of [read, tables, cells]) {
    expect(parts.length, JSON.stringify(parts).slice(0, 500)).toBeGreaterThan(1);
    expect(parts.filter((part) => JSON.stringify(part).length > 26_000 || !part.complete)).toEqual([]);
  }
  const recordsOf = (parts) => parts.flatMap(({ records }) => records);
  expect(
    recordsOf(read)
      .map(({ markdown }) => markdown)
      .join(''),
  ).toContain(sentences.join('\n\n'));
  expect(recordsOf(read).map((record) => record._continued ?? record.title)).toEqual(['Notes', true, true]);
  expect(
    recordsOf(tables)
      .flatMap((table) => table.rows)
      .map((row) => row[1]),
  ).toEqual(rows.map((_, index) => index));
  expect(recordsOf(cells).map(({ text }) => Number(text))).toEqual([...Array(400).keys()]);
  expect((await call('read', { page: 'long.html', cursor: '../x.0' })).errors).toMatchObject([
    { code: 'unknown-cursor' },
  ]);
});

test('the tools are confined to their folder, and replace no file unasked', async () => {
  const site = await startSite({ '/': pageOf('<p>Inside') });
  const wrapper = (start) => `item(S,X) <- document("${start}",S), subelem(S,css("p"),X).`;
  const outer = folderWith({
    'secret.html': pageOf('<p>SECRET'),
    'secret.elog': 'SECRET',
    'secret.json': '[{"page": "SECRET"}]',
    'work/a.html': pageOf('<p>Plain'),
    'work/package.json': '{}',
    'work/login.json': JSON.stringify({
      version: 1,
      url: site.url(),
      cookies: [{ name: 'id', value: 'SECRET', domain: 'shop.example', path: '/', expires: -1, httpOnly: true }],
      origins: [],
    }),
    'work/key.elog': wrapper('http://shop.invalid/?key=${KEY}'),
  });
  const folder = join(outer, 'work');
  symlinkSync(join(outer, 'new.json'), join(folder, 'link.json'));
  const { call } = await connect(folder, [], { KEY: 'SECRET' });
  const selecting = { query: 'p', page: 'a.html' };
  const cases = [
    ['read', { page: '../secret.html' }, 'forbidden-file'],
    ['select', { query: '//*', page: 'login.json' }, 'forbidden-file'],
    ['run', { wrapper: '../secret.elog' }, 'forbidden-file'],
    ['learn', { page: '../secret.json' }, 'forbidden-file'],
    ['read', { page: site.url() }, 'private-address'],
    ['run', { wrapper: 'key.elog' }, 'missing-secret'],
    ['select', { query: 'p', page: '--hooks=../secret.js' }, 'missing-file'],
    ['select', { ...selecting, output: '../out.json' }, 'forbidden-file'],
    ['select', { ...selecting, output: 'link.json', overwrite: true }, 'forbidden-file'],
    ['select', { ...selecting, output: `postgres://127.0.0.1:${site.port}/db` }, 'forbidden-file'],
    ['select', { ...selecting, output: 'package.json' }, 'file-exists'],
    ['select', { ...selecting, maxPages: 0 }, 'bad-arguments'],
  ];
  for (const [name, values, code] of cases) {
    const answer = await call(name, values);
    expect([answer.errors[0]?.code, answer.complete], JSON.stringify(values)).toEqual([code, false]);
    expect(JSON.stringify(answer)).not.toContain('SECRET');
  }
  expect((await call('read', { page: 'a.html', session: 'login.json' })).refusal).toContain('session');
  expect([site.requests, existsSync(join(outer, 'new.json'))]).toEqual([[], false]);
  expect(readFileSync(join(folder, 'package.json'), 'utf8')).toBe('{}');
});

test('long work reports progress and can be cancelled, and a partial result says so', async () => {
  let held;
  const site = await startSite(({ path, response }) => {
    if (path === '/3') return (held = response) && false;
    return path === '/gone' ? undefined : pageOf(`<p>Page ${path}`);
  });
  const folder = folderWith();
  const { call } = await connect(folder, ['--allow-private', `127.0.0.1:${site.port}`]);
  const [stopper, steps] = [new AbortController(), []];
  const options = { signal: stopper.signal, onprogress: ({ progress }) => steps.push(progress) };
  const calling = call('select', { query: 'p', page: site.url('/{1..3}'), output: 'out.jsonl' }, options);
  await vi.waitUntil(() => steps.at(-1) === 2 && held, 60_000);
  stopper.abort();
  await expect(calling).rejects.toThrow();
  await vi.waitUntil(() => held.destroyed, 60_000);
  expect(readdirSync(folder)).toEqual([]);

  expect(await call('select', { query: 'p', page: [site.url('/1'), site.url('/gone')] })).toMatchObject({
    complete: false,
    records: [{ text: 'Page /1' }],
    errors: [{ code: 'not-found', at: { file: site.url('/gone') } }],
  });
});
