import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { wrapsmith } from '../support/cli.js';
import { startSite } from '../support/site.js';
import { startServer } from './support.js';

const PAGE = `<h1>Shop</h1><ul>
  <li class="item"><h3>Lamp</h3><p class="price">20</p><a class="tag">new</a> <a class="tag">red</a>
  <li class="item"><h3>Desk</h3><p class="price">90</p><a class="tag">oak</a>
  <li class="item advert"><h3>Trip</h3><p class="price">0</p>
  <li class="item"><h3>Rug</h3><em>35</em>
  <li class="star"><div><h3>Vase</h3></div></ul>`;
const WRAPPER = `% My shop.
@field name one
@field price number one replace "x" ""
@key name

item(S,X) <- document(_,S), subelem(S,css(".item"),X).
name(S,X) <- item(_,S), subelem(S,.h3,X).
price(S,X) <- item(_,S), subelem(S,css(".price"),X), isNumber(X) [1,1].
`;

let folder, server, pageId, nodes;

async function ask(method, path, body, headers) {
  const sending = body && {
    body: JSON.stringify(body),
    headers: { 'content-type': 'application/json', ...server.headers, ...headers },
  };
  const response = await fetch(`${server.origin}/api/${path}`, { method, headers: server.headers, ...sending });
  return response.status === 204 ? {} : response.json();
}

const draftOf = (text, file = 'shop.elog') => ({ file, text, pages: [{ id: pageId, pattern: 'document' }] });
const pickOf = (text) => ({
  page: pageId,
  node: nodes.find((node) => node.length === 3 && node[2].trim() === text)[1],
});
const edited = (text, { at, ...edit }) =>
  ask('POST', 'workbench/edit', { ...draftOf(text), edit: { ...edit, pick: at && pickOf(at) } });

async function tableOf(text) {
  const { table, error } = await ask('POST', 'workbench/preview', draftOf(text));
  return error?.cause ?? [table.columns.map(({ name }) => name), ...table.rows].join(' ');
}

beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), 'wrapsmith-'));
  writeFileSync(join(folder, 'page.html'), PAGE);
  server = await startServer(folder);
  pageId = (await ask('POST', 'workbench/pages', { address: 'page.html' })).id;
  nodes = await ask('GET', `workbench/pages/${pageId}/nodes`);
});
afterAll(async () => {
  await server.stop();
  rmSync(folder, { recursive: true });
});

describe('edits of a wrapper that was written by hand', () => {
  const ALL = 'Lamp,20 Desk,90 Trip,0 Rug,';
  test.each([
    [
      { kind: 'add-field', at: 'oak', name: 'Its tags', many: true },
      'name,price,Its tags Lamp,20,new; red Desk,90,oak Trip,0, Rug,,',
    ],
    [{ kind: 'add-field', at: 'Shop' }, 'name,price,title Lamp,20,Shop Desk,90,Shop Trip,0,Shop Rug,,Shop'],
    [{ kind: 'include', pattern: 'price', at: '35' }, `name,price ${ALL}35`],
    [{ kind: 'include', pattern: 'name', at: 'Vase' }, `name,price ${ALL} Vase,`],
    [{ kind: 'exclude', pattern: 'item', at: 'Trip' }, 'name,price Lamp,20 Desk,90 Rug,'],
    [{ kind: 'exclude', pattern: 'price', at: '0' }, 'name,price Lamp,20 Desk,90 Trip, Rug,'],
    [{ kind: 'rename', pattern: 'name', name: 'Title' }, `title,price ${ALL}`],
    [{ kind: 'rename', pattern: 'item', name: 'product' }, `name,price ${ALL}`],
    [{ kind: 'remove', pattern: 'name' }, 'price 20 90 0 '],
    [{ kind: 'settings', pattern: 'price', settings: { label: 'Cost' } }, `name,Cost ${ALL}`],
    [{ kind: 'settings', pattern: 'price', settings: { hidden: true } }, 'name Lamp Desk Trip Rug'],
    [
      { kind: 'settings', pattern: 'price', settings: { options: { type: 'number', required: true, scale: 2 } } },
      'name,price Lamp,40 Desk,180 Trip,0',
    ],
    [{ kind: 'add-filter', pattern: 'price', parent: 'item', extraction: 'subelem(S, .em, X)' }, `name,price ${ALL}35`],
    [{ kind: 'set-filter', rule: 0, extraction: 'subelem(S, css(".advert"), X)' }, 'name,price Trip,0'],
    [{ kind: 'remove-filter', rule: 2 }, 'name Lamp Desk Trip Rug'],
    [{ kind: 'set-condition', rule: 2, condition: 'X > 50' }, 'name,price Lamp, Desk,90 Trip, Rug,'],
    [{ kind: 'set-condition', rule: 2, index: 0, condition: 'X < 50' }, 'name,price Lamp,20 Desk, Trip,0 Rug,'],
    [{ kind: 'set-condition', rule: 2, index: 0 }, `name,price ${ALL}`],
    [{ kind: 'set-range', rule: 0, range: [2, -2] }, 'name,price Desk,90 Trip,0'],
  ])('%j', async (edit, table) => {
    const { text, problem } = await edited(WRAPPER, edit);
    expect(problem).toBeUndefined();
    expect(text).toMatch(/^% My shop\.\n/);
    expect(await tableOf(text)).toBe(table);
  });

  test('settings keep the options that no form shows', async () => {
    const { text } = await edited(WRAPPER, {
      kind: 'settings',
      pattern: 'price',
      settings: { options: { type: 'money' } },
    });
    expect(text).toContain('@field price money replace "x" ""\n');
  });

  test('an edit that would break the wrapper is refused', async () => {
    const { problem } = await edited(WRAPPER, { kind: 'set-condition', rule: 1, condition: 'isNothing(X)' });
    expect(problem.cause).toContain('isNothing');
  });
});

test('a condition outlives the learned rule that it was added to', async () => {
  const listed = await edited('', { kind: 'add-field', at: 'Lamp', name: 'name' });
  const { text } = await edited(listed.text, { kind: 'add-field', at: '20', name: 'price' });
  const narrowed = await edited(text, { kind: 'set-condition', rule: 2, condition: 'X > 0' });
  const widened = await edited(narrowed.text, { kind: 'include', pattern: 'price', at: '35' });
  expect(await tableOf(widened.text)).toContain('Lamp,20 Desk,90 Trip, Rug,35');
});

describe('a click outside the list that the first click suggested', () => {
  const article = (title, ...authors) =>
    `<article><h3>${title}</h3><ul>${authors.map((author) => `<li>${author}`).join('')}</ul></article>`;
  const PAPERS = `<h1>Papers</h1>${article('Trees', 'Ann', 'Bo', 'Cy') + article('Rules', 'Di', 'Ed') + article('Paths', 'Flo', 'Gus')}`;
  const FILM = `<h1>The long road</h1><ul><li>Drama<li>Western<li>Musical</ul><p class="year">1962</p><p class="by">Ann Lee</p>`;

  test.each([
    ['widens the list', PAPERS, ['Ann', 'Trees'], 'Ann,Trees Di,Rules Flo,Paths'],
    ['joins each record', PAPERS, ['Trees', 'Papers'], 'Trees,Papers Rules,Papers Paths,Papers'],
    ['with another, gives up the list', FILM, ['Drama', '1962', 'Ann Lee'], 'Drama,1962,Ann Lee'],
  ])('%s', async (_, html, clicks, rows) => {
    writeFileSync(join(folder, 'other.html'), html);
    const { id } = await ask('POST', 'workbench/pages', { address: 'other.html' });
    const shown = await ask('GET', `workbench/pages/${id}/nodes`);
    const draft = { file: 'other.elog', pages: [{ id, pattern: 'document' }] };
    let text = '';
    for (const click of clicks) {
      const pick = { page: id, node: shown.find((node) => node[2] === click)[1] };
      ({ text } = await ask('POST', 'workbench/edit', {
        ...draft,
        text,
        edit: { kind: 'add-field', pick },
      }));
    }
    expect((await ask('POST', 'workbench/preview', { ...draft, text })).table.rows.join(' ')).toBe(rows);
  });
});

test('saving replaces no text that has not been seen', async () => {
  const save = (text, rest) => ask('PUT', 'workbench/wrapper', { ...draftOf(text), ...rest });
  const { text: seen } = await save(WRAPPER);
  expect(seen).toContain('@fingerprint');
  expect((await save(WRAPPER)).problem.code).toBe('file-exists');
  expect((await save('broken(', { seen })).problem.at.line).toBe(1);
  expect(readFileSync(join(folder, 'shop.elog'), 'utf8')).toBe(seen);
  const { text } = await edited(seen, { kind: 'add-field', at: 'oak', name: 'tag' });
  expect((await save(text, { seen })).text).toMatch(/^tag\(S, X\)[^]*^@fingerprint/m);
});

test.each([
  ['POST', 'workbench/pages', { address: '../page.html' }, 'forbidden-file'],
  ['POST', 'workbench/pages', { address: '.wrapsmith/state.db' }, 'forbidden-file'],
  ['POST', 'workbench/pages', { address: 'missing.html' }, 'missing-file'],
  ['POST', 'workbench/tables', { name: 'table', from: { file: '../table.csv' } }, 'forbidden-file'],
  ['PUT', 'workbench/wrapper', { file: '../out.elog', text: WRAPPER, pages: [] }, 'forbidden-file'],
  ['PUT', 'workbench/wrapper', { file: 'page.html', text: WRAPPER, pages: [], overwrite: true }, 'bad-name'],
  ['GET', 'workbench/pages/unknown/nodes', undefined, 'page-closed'],
  ['POST', 'extension/hello', {}, 'not-paired'],
])('%s %s with %j is refused', async (method, path, body, code) => {
  expect((await ask(method, path, body)).problem.code).toBe(code);
});

test('a pairing key holds until a new one is made', async () => {
  const { key } = await ask('GET', 'workbench/pairing');
  const greet = () => ask('POST', 'extension/hello', {}, { authorization: `Bearer ${key}` });
  expect(await greet()).toEqual({});
  await ask('DELETE', 'workbench/pairing');
  expect((await greet()).problem.code).toBe('not-paired');
});

test('assets lead a saved page to no private address, and a web page to no file', async () => {
  const site = await startSite({
    '/': '<p>Page',
    '/style.css': { headers: { 'content-type': 'text/css' }, body: 'p {}' },
  });
  writeFileSync(join(folder, 'style.css'), 'h1 {}');
  const file = `file://${join(folder, 'style.css')}`;
  const { id: webId } = await ask('POST', 'workbench/pages', { address: site.url() });
  const asset = async (id, url) =>
    (
      await fetch(`${server.origin}/shown/${id}/asset?${new URLSearchParams({ url })}`, { headers: server.headers })
    ).text();
  expect([await asset(pageId, file), await asset(webId, site.url('/style.css'))]).toEqual(['h1 {}', 'p {}']);
  expect([await asset(webId, file), await asset(pageId, site.url('/style.css'))]).toEqual(['', '']);
  expect(await asset(pageId, file.replace('style.css', 'page.html'))).toBe('');
});

test('open names a file that is not there', async () => {
  const { status, stderr } = await wrapsmith(['open', 'missing.html', '--no-launch'], { cwd: folder });
  expect([status, stderr]).toEqual([1, expect.stringContaining('missing.html: there is no such file')]);
});
