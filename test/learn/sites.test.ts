import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { isActionLink } from '../../src/analysis/action-links.js';
import { auto } from '../../src/commands/auto.js';
import { check } from '../../src/commands/check.js';
import { compile } from '../../src/commands/compile.js';
import { learn } from '../../src/commands/learn.js';
import { repair } from '../../src/commands/repair.js';
import { run } from '../../src/commands/run.js';
import { isFrontPage } from '../../src/learn/site/front-page.js';
import { linksOn } from '../../src/learn/site/links.js';
import { viewOf } from '../../src/learn/view.js';
import { parsePage } from '../../src/page/page.js';
import { collect } from '../../src/records/record.js';
import { folderWith } from '../support/cli.js';
import { randomShop, serveShop, tryShop, valuesOf } from '../support/random-shops.mjs';
import { startSite } from '../support/site.js';
import { each, nodesAt, pageOf } from './support.js';

function quietly(options = {}) {
  const warnings = [];
  const reporter = { warn: ({ code }) => warnings.push(code), inform() {}, fail: ({ code }) => warnings.push(code) };
  return { raw: true, resume: false, jobs: 1, reporter, warnings, ...options };
}

async function recordsOf(elog) {
  const records = await collect((await run(compile(elog), [], quietly())).records);
  return records.map(({ _source, ...fields }) => fields);
}

test.each([
  [14, 'learn'],
  [73, 'learn'],
  [1018, 'learn'],
  [1036, 'learn'],
  [4066, 'learn'],
  [4071, 'learn'],
  [5012, 'learn'],
  [6021, 'learn'],
  [6084, 'learn'],
  [25, 'auto'],
  [60, 'auto'],
])('the generated shop %i comes out right with %s', async (seed, way) => {
  const { kind, why } = await tryShop(seed, way, { learn, auto, compile, run });
  expect([kind, why]).toEqual(['right', undefined]);
});

test.each([
  ['/', 'en', '<a href="/tv">TV</a><a href="/it">IT</a><a href="/audio">Audio</a><a href="/toys">Toys</a>', []],
  ['/', 'en', '<a href="/tv">TV</a><a href="/pc">PC</a>', []],
  ['/tv', 'en', '<a href="/tv">TV</a><a href="/audio">Audio</a>', []],
  ['/', 'en', '<a href="/de">DE</a><a href="/fr-ch/">FR</a><a href="/jp">JP</a>', ['/de', '/fr-ch/', '/jp']],
  ['/', 'en', '<a href="/audio">Audio</a><a href="/toys">Toys</a><a href="/de">Deutsch</a>', ['/de']],
  ['/en/toys', 'en', '<a href="/en">Home</a><a href="/audio">Audio</a><a href="/toys">Toys</a>', ['/en']],
  ['/us/toys', 'en', '<a href="/us">Home</a><a href="/us/audio">Audio</a>', ['/us']],
])('on %s in %s, of the links %s these lead to a front page: %j', (path, language, links, expected) => {
  const view = viewOf(
    parsePage(`<html lang="${language}"><nav>${links}</nav></html>`, { url: `https://shop.test${path}` }),
  );
  const fronts = linksOn(view).filter(({ address }) => isFrontPage(view, address));
  expect(fronts.map(({ address }) => new URL(address).pathname)).toEqual(expected);
});

test('learn and auto write the encoding that they were given into the wrapper', async () => {
  const list = each(['Cr\xe8me', 'K\xe4se', 'Pi\xf1a'], card);
  const body = Buffer.from(`<html><meta charset="utf-8"><ul>${list}</ul></html>`, 'latin1');
  const site = await startSite({ '/': { body } });
  const save = join(folderWith(), 'food.elog');
  await collect((await auto(site.url(), quietly({ encoding: 'latin1', save }))).records);
  const learned = await learn([{ page: site.url(), values: { title: 'Käse' } }], quietly({ encoding: 'latin1' }));
  for (const elog of [readFileSync(save, 'utf8'), learned.elog])
    expect((await recordsOf(elog)).map(({ title }) => title)).toEqual(['Crème', 'Käse', 'Piña']);
});

const page = (main, menu = '') => `<html><header><nav>${menu}</nav></header><main>${main}</main></html>`;
const STOCK = { ropes: ['Hemp', 'Jute', 'Sisal'], lamps: ['Deck', 'Mast'], bells: ['Ship'] };
const NAMES = Object.values(STOCK).flat();
const MENU = `<ul>${each(Object.keys(STOCK), (name) => `<li><a href="/c/${name}">All ${name}</a></li>`)}</ul>`;
const card = (name) =>
  `<li class="card"><h2><a href="/p/${name}">${name}</a></h2><span class="price">$${name.length}.50</span></li>`;
const tabs = (name) =>
  `<ul class="tabs"><li><a href="/p/${name}/talk">Talk</a><li><a href="/p/${name}/data">Data</a></ul>`;

function chandler({ path }) {
  const [, kind, name, tab] = path.split('/');
  if (kind === 'c') return page(`<h1>Our ${name}</h1><ul class="grid">${each(STOCK[name], card)}</ul>`, MENU);
  if (tab === 'data') return page(`<dl><dt>Test</dt><dd>T-${name}</dd></dl>`);
  if (tab) return page('<p>Nobody has written yet.</p>');
  if (kind === 'p') return page(`<h1>${name}</h1><p class="code">C-${name}</p>${tabs(name)}`);
  return page(`<h1>Chandler</h1>${MENU}`);
}

const departmentOf = (name) => Object.keys(STOCK).find((key) => STOCK[key].includes(name));
const FIELDS = {
  name: (name) => name,
  price: (name) => `$${name.length}.50`,
  code: (name) => `C-${name}`,
  test: (name) => `T-${name}`,
  entry: (name) => `All ${departmentOf(name)}`,
  heading: (name) => `Our ${departmentOf(name)}`,
};

test.each([
  ['values on the lists of departments', '/', ['Hemp'], ['name', 'price'], NAMES],
  ['an example that is alone in its department', '/', ['Ship'], ['name', 'code'], NAMES],
  ['the same with values on the list', '/', ['Ship'], ['name', 'price'], NAMES],
  ['a value that no list hints at', '/', ['Mast'], ['code'], NAMES],
  ["a department's name on the front page", '/', ['Hemp', 'Deck'], ['entry', 'name', 'code'], NAMES],
  ["a list's heading", '/c/ropes', ['Jute'], ['heading', 'name', 'code'], STOCK.ropes],
  ['a tab of the linked page', '/c/ropes', ['Jute'], ['name', 'code', 'test'], STOCK.ropes],
  ['a page with one record and a tab', '/p/Jute', ['Jute'], ['name', 'test'], ['Jute']],
  ['a start in one department, and an example in another', '/c/ropes', ['Hemp', 'Deck'], ['name', 'code'], NAMES],
])('learning through links: %s', async (_, start, examples, fields, wanted) => {
  const site = await startSite(chandler);
  const recordOf = (name) => Object.fromEntries(fields.map((field) => [field, FIELDS[field](name)]));
  const options = quietly();
  const [records, first] = [examples.map(recordOf), site.url(start)];
  const { elog } = await learn(
    [records.length > 1 ? { page: first, records } : { page: first, values: records[0] }],
    options,
  );
  expect(await recordsOf(elog)).toEqual(wanted.map(recordOf));
  expect(options.warnings).toEqual([]);
});

test("a forum's topics are the records, each with its posts", async () => {
  const topics = ['Which lamp for a cabin', 'Splicing old rope', 'Winter storage ashore'];
  const words = (topic, who) =>
    `${who} has thought about "${topic}" for many years, and has a great deal to say of it tonight.`;
  const post = (topic, who, replies = '') =>
    `<div class="comment"><b class="author">${who}</b><p>${words(topic, who)}</p><div class="replies">${replies}</div></div>`;
  const row = (topic, at) => `<tr><td><a href="/t/${at}">${topic}</a><td>${at + 3} May 2026<td>${7 * at + 2}`;
  const site = await startSite(({ path }) => {
    const topic = topics[path.split('/t/')[1]];
    if (topic)
      return page(
        `<h1>${topic}</h1>${post(topic, 'ann', post(topic, 'bob'))}${post(topic, 'cy')}${post(topic, 'dee')}`,
      );
    return page(`<h1>Sailing</h1><table><tr><th>Topic<th>Started<th>Views${each(topics, row)}</table>`);
  });
  const { records } = await auto(site.url('/board'), quietly({ follow: true }));
  expect(records.map(({ topic }) => topic)).toEqual(topics);
  expect(records[1].posts.map(({ author, parent_id }) => [author, parent_id])).toEqual([
    ['ann', null],
    ['bob', '1'],
    ['cy', null],
    ['dee', null],
  ]);
});

test('the likeliest link comes first, and a value that is nowhere is named within the budget', async () => {
  const site = await startSite(chandler);
  await learn([{ page: site.url('/c/ropes'), values: { name: 'Sisal', code: 'C-Sisal' } }], quietly());
  expect(site.requests.map(({ path }) => path).find((path) => path !== '/c/ropes')).toBe('/p/Sisal');
  site.requests.length = 0;
  const learning = learn(
    [{ page: site.url('/c/ropes'), values: { name: 'Sisal', code: 'C-Sisol' } }],
    quietly({ maxPages: 4 }),
  );
  await expect(learning).rejects.toThrow(
    /\/p\/Sisal: the value "C-Sisol" of "code" is not on the page; the nearest text is "C-Sisal"/,
  );
  expect(new Set(site.requests.map(({ path }) => path)).size).toBe(1 + 4);
});

test.each([
  ['<a href="/logout">Bye</a>', true],
  ['<a href="/x?id=1">Sign out</a>', true],
  ['<a href="/?add-to-cart=5">+</a>', true],
  ['<a href="/cart/add/5">+</a>', true],
  ['<a href="/x/5">Add Oak shelf to basket</a>', true],
  ['<a href="/x/5">In den Warenkorb</a>', true],
  ['<a href="/index.php?route=checkout/cart/add&id=5">+</a>', true],
  ['<a href="/posts/5" data-method="delete">x</a>', true],
  ['<a href="/x?_wpnonce=1f">x</a>', true],
  ['<a href="/posts/5/like">♥</a>', true],
  ['<a href="/logout.html">Click here to leave</a>', true],
  ['<a href="/member-logout"><img src="door.png"></a>', true],
  ['<a href="/delete.html?id=3"><code>notes.txt</code></a>', true],
  ['<a href="/api/logout.html">The logout() function</a>', false],
  ['<a href="/cli/checkout"><code>checkout</code></a>', false],
  ['<a href="/sql/delete.html">DELETE</a>', false],
  ['<a href="/api/lists#remove">remove</a>', false],
  ['<a href="/help/how-to-log-out">How to log out</a>', false],
  ['<a href="/buy">Buy</a>', false],
  ['<h2><a href="/item?id=5">Reset</a></h2>', false],
  ['<a href="/p/paint-remover">Paint remover</a>', false],
  ['<a href="/p/bread-basket">Bread basket</a>', false],
  ['<a href="/books/cancel-culture">Cancel Culture</a>', false],
  ['<a href="/search?q=delete">More results</a>', false],
  ['<a href="/homes/buy/12-quay-street">12 Quay Street</a>', false],
])('%s is an action: %s', (html, isAction) => {
  const shown = pageOf(html);
  expect(isActionLink(shown.tree, nodesAt(shown, 'a')[0])).toBe(isAction);
});

const PLAIN = {
  depth: 'departments',
  classes: 'plain',
  addresses: 'folders',
  list: 'cards',
  facts: 'headers',
  variants: 'list',
  pager: 'rel',
  menu: 'list',
  isFeatured: false,
  isRelated: false,
  hasNav: false,
  hasTopPager: false,
};

test.each([
  ['learn', 'the departments', { menu: 'plain', addresses: 'queries' }],
  ['learn', 'the lists', { list: 'tiles', pager: 'words' }],
  ['learn', 'the linked pages', { facts: 'terms', variants: 'boxes' }],
  ['auto', 'the linked pages', { facts: 'terms' }],
])('a wrapper from %s is checked and repaired when %s change', async (way, _, changes) => {
  const shop = randomShop(3, PLAIN);
  const site = await serveShop(shop.pages);
  onTestFinished(site.close);
  const start = `${site.origin}/`;
  const records = shop.products
    .filter(({ origin }) => origin)
    .slice(0, 2)
    .map((product) => valuesOf(shop, product));
  const { elog } = await (way === 'auto'
    ? auto(start, quietly({ follow: true }))
    : learn([{ page: start, records }], quietly()));
  const before = await recordsOf(elog);
  expect(before).toHaveLength(shop.products.length);
  expect((await check(compile(elog), [], quietly())).status).toBe('healthy');
  site.requests.length = 0;
  site.pages = randomShop(3, { ...PLAIN, ...changes }).pages;
  expect((await check(compile(elog), [], quietly())).status).toBe('broken');
  const repaired = await repair(compile(elog), [], quietly());
  expect(await recordsOf(repaired.elog)).toEqual(before);
  expect(site.requests.filter((url) => !site.pages.has(url))).toEqual([]);
});
