// The builder's routes for whole sites, and for saving and opening wrappers.
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { check, compile, repair, run } from '../../src/index.js';
import { collect } from '../../src/records/record.js';
import { open } from '../../src/server/open.js';
import { folderWith, root } from '../support/cli.js';
import { randomShop } from '../support/random-shops.mjs';
import { startSite } from '../support/site.js';

const QUIET = { raw: true, resume: false, jobs: 1, reporter: { warn() {}, inform() {}, fail() {} } };

/** Does what the builder's screen does, by its routes. */
async function builderIn(folder, file = 'shop.elog') {
  let server = await open(undefined, { dir: folder, port: 0, launch: false });
  onTestFinished(() => server.close());
  const draft = { file, text: '', pages: [] };
  async function ask(method, path, body) {
    const headers = { authorization: `Bearer ${server.token}`, ...(body && { 'content-type': 'application/json' }) };
    const address = new URL(`/api/workbench/${path}`, server.url);
    const response = await fetch(address, { method, headers, body: JSON.stringify(body) });
    const answer = response.status === 204 ? {} : await response.json();
    if (!response.ok) throw new Error(answer.problem.cause);
    return answer;
  }
  async function edit(change) {
    const result = await ask('POST', 'edit', { ...draft, edit: change });
    draft.text = result.text;
    if (result.page) draft.pages.push({ id: result.page.id, pattern: result.pattern });
    return result;
  }
  const page = () => draft.pages.at(-1).id;
  /** The last element of the latest page with this text. */
  async function pickOf(text) {
    const nodes = await ask('GET', `pages/${page()}/nodes`);
    return { page: page(), node: nodes.findLast((node) => node.length === 3 && node[2].trim() === text)[1] };
  }
  const offers = () => ask('POST', 'offers', { ...draft, page: page() });
  return {
    ...{ draft, ask, edit, offers },
    async add(address) {
      const info = await ask('POST', 'pages', { address });
      draft.pages.push({ id: info.id, pattern: 'document' });
      return info;
    },
    click: async (text, rest) => edit({ kind: 'add-field', pick: await pickOf(text), ...rest }),
    follow: async (text, rest) => edit({ kind: 'follow', pick: await pickOf(text), ...rest }),
    take: (offer) => edit({ kind: 'take', page: page(), offer, index: 0 }),
    offered: async () => (await offers()).map(({ kind }) => kind),
    preview: () => ask('POST', 'preview', { ...draft, fetch: true }),
    async save(choices) {
      const saved = await ask('PUT', 'wrapper', { ...draft, ...choices });
      draft.text = draft.seen = saved.text;
      return saved;
    },
    async restart() {
      await server.close();
      server = await open(undefined, { dir: folder, port: 0, launch: false });
    },
    records: async () => collect((await run(join(folder, draft.file), [], QUIET)).records),
  };
}

describe('a whole site', () => {
  const TRAITS = { depth: 'departments', pageSize: 3, isFeatured: false };
  async function shopOf(seed, traits) {
    const shop = randomShop(seed, { ...TRAITS, ...traits });
    const site = await startSite(({ url }) => shop.pages.get(url));
    const builder = await builderIn(folderWith());
    await builder.add(site.url());
    const isLarge = ({ department }) => shop.products.filter((other) => other.department === department).length > 3;
    const isNear = ({ name, department }) =>
      [...shop.pages.values()].some((html) => html.includes(`<h1>${department}</h1>`) && html.includes(`>${name}<`));
    return { ...shop, builder, first: shop.products.find((product) => isLarge(product) && isNear(product)) };
  }
  const rowsOf = (records) => records.map(({ department, name, code }) => [department, name, code].join()).sort();

  test.each([
    [1, { menu: 'list', list: 'cards', pager: 'rel', facts: 'terms' }],
    [2, { menu: 'tiles', list: 'runs', pager: 'words', facts: 'colons' }],
    [3, { menu: 'plain', list: 'cards', pager: 'numbers', facts: 'headers' }],
    [106, { list: 'rows', pager: 'rel', facts: 'lines' }],
    [4, { depth: 'menu', list: 'cards', pager: 'rel', facts: 'cells' }],
    [6, { depth: 'mixed', list: 'cards', pager: 'rel', facts: 'pairs' }],
  ])('is read by clicks through its departments, pages and products: %i, %j', async (seed, traits) => {
    const { builder, products, first } = await shopOf(seed, traits);
    await builder.follow(first.department);
    expect((await builder.click(first.name, { name: 'name' })).placement.madeList).toBe(true);
    await builder.follow(first.name);
    await builder.preview();
    expect(await builder.offered()).toContain('facts');
    await builder.take('facts');
    expect(await builder.offered()).not.toContain('facts');
    const { table } = await builder.preview();
    expect(table.columns.map(({ name }) => name)).toEqual(expect.arrayContaining(['department', 'code', 'weight']));
    await builder.save();
    expect(rowsOf(await builder.records())).toEqual(rowsOf(products));
  });

  test('is read to its last pages where the department that was opened has only one', async () => {
    const { builder, products } = await shopOf(210, { depth: 'mixed', pageSize: 4 });
    const first = products.find(({ department }) => products.filter((one) => one.department === department).length < 5);
    await builder.follow(first.department);
    await builder.click(first.name, { name: 'name' });
    await builder.save();
    expect(await builder.records()).toHaveLength(products.length);
  });

  describe('with a short name for a department, and tiles that are built like its products', () => {
    const GOODS = { tv: 'Flat Curved Tiny', audio: 'Horn Tweeter Woofer', mowers: 'Push Ride', hoses: 'Long Short' };
    const card = (href, name, rest = '') =>
      `<div class="card"><img src="/${name}.png"><h3><a href="${href}">${name}</a></h3>${rest}</div>`;
    const goodsOf = (name) =>
      GOODS[name].split(' ').map((one) => card(`/p/${one}`, one, one === 'Tiny' ? '' : `<b>$${one.length}.50</b>`));
    const tiles = ['mowers', 'hoses'].map((name) => card(`/garden/${name}`, name));
    async function shopWith(garden) {
      const menu = ['tv', 'audio', 'garden'].map((name) => `<li><a href="/${name}">All ${name}</a>`).join('');
      const site = await startSite(({ path }) => {
        const name = path.split('/').at(-1);
        const cards = name === 'garden' ? garden : GOODS[name] ? goodsOf(name) : [];
        return `<html lang="en"><nav><ul>${menu}</ul></nav><main><h1>Our ${name || 'shop'}</h1><div>${cards.join('')}</div></main></html>`;
      });
      const builder = await builderIn(folderWith());
      await builder.add(site.url());
      return builder;
    }
    const WAYS = {
      click: async (builder) => [await builder.follow('All audio'), await builder.click('Horn', { name: 'title' })],
      list: async (builder) => [await builder.follow('All audio'), await builder.take('list')],
      site: async (builder) => [await builder.take('site')],
    };
    async function readBy(way, garden) {
      const builder = await shopWith(garden);
      const warnings = (await WAYS[way](builder)).flatMap((result) => result.warnings ?? []);
      await builder.save();
      const titles = (await builder.records()).map(({ title }) => title).join(' ');
      return { titles, isWarned: warnings.some(({ code }) => code === 'department-unread') };
    }

    test.each(Object.keys(WAYS))('is read through the tiles, by %s', async (way) => {
      expect(await readBy(way, tiles)).toEqual({ titles: Object.values(GOODS).join(' '), isWarned: false });
    });

    test.each(Object.keys(WAYS))('gives no row for tiles beside products, and says so, by %s', async (way) => {
      const titles = `${GOODS.tv} ${GOODS.audio} ${GOODS.hoses}`;
      expect(await readBy(way, [...tiles, ...goodsOf('hoses')])).toEqual({ titles, isWarned: true });
    });
  });

  test('is called incomplete where a page of its run fails, or a next page is left unread', async () => {
    const list = '<ul><li><b>Ash</b> <i>1</i><li><b>Elm</b> <i>2</i><li><b>Yew</b> <i>3</i></ul>';
    const site = await startSite({ '/': `${list}<a rel="next" href="/?page=2">Next</a></html>` });
    const builder = await builderIn(folderWith());
    await builder.add(site.url());
    await builder.click('Ash');
    const { id } = await builder.ask('POST', 'runs', { ...builder.draft, missing: [site.url('/gone')] });
    const codes = async () => (await builder.ask('GET', `runs/${id}`)).dataset?.problems.map(({ code }) => code);
    await expect.poll(codes, { timeout: 20_000 }).toEqual(['incomplete', 'more-records', expect.any(String)]);
  });

  test('keeps the encoding that was chosen for it', async () => {
    const bytes = Buffer.from('<meta charset="utf-8"><b>\xc4\xed\xe8</b></html>', 'latin1');
    const builder = await builderIn(folderWith({ 'days.html': bytes }));
    builder.draft.text = 'day(S, X) <- document("days.html", S), subelem(S, ?.b, X).\n';
    for (const encoding of ['koi8-r', 'windows-1251']) await builder.save({ reading: { encoding } });
    expect(JSON.stringify(await builder.records())).toContain('Дни');
    expect(JSON.stringify(compile(builder.draft.text).extract(bytes))).toContain('Дни');
    const { id, problems } = await builder.ask('POST', 'pages', { address: 'days.html', draft: builder.draft });
    expect([problems, JSON.stringify(await builder.ask('GET', `pages/${id}/nodes`))]).toEqual([
      [],
      expect.stringContaining('Дни'),
    ]);
    expect(() => compile(builder.draft.text.replace('1251', '12'))).toThrow('no encoding "windows-12"');
  });

  test('may start at a table with headers', async () => {
    const { pages, start, products } = randomShop(313);
    const builder = await builderIn(folderWith({ 'list.html': pages.get(start) }));
    await builder.add('list.html');
    await builder.click(products[0].name);
    expect((await builder.preview()).table.size).toBe(products.length);
  });

  test('is taken with one click', async () => {
    const { builder, products } = await shopOf(1);
    expect(await builder.offered()).toContain('site');
    await builder.take('site');
    await builder.save();
    const codesOf = (records) => records.map(({ department, code }) => `${department} ${code}`).sort();
    expect(codesOf(await builder.records())).toEqual(codesOf(products));
  });

  test('has a list at any depth, and a first click on a linked page makes one only if the page is there for it', async () => {
    const links = (...names) =>
      `<ul>${names.map((name) => `<li><a href="/hall-${name}">${name}</a>`).join('')}</ul></html>`;
    const site = await startSite(({ path }) => {
      const name = path.slice('/hall-'.length);
      if (name.length < 3) return links(`${name}a`, `${name}b`);
      return `<h1>Hall ${name}</h1><p>Open on all days of the week, from nine in the morning.</p>
        <ul><li><b>${name} oak</b> <i>1</i><li><b>${name} ash</b> <i>2</i></ul></html>`;
    });
    const builder = await builderIn(folderWith());
    await builder.add(site.url());
    for (const link of ['a', 'ab', 'aba']) await builder.follow(link);
    const { text } = builder.draft;
    expect((await builder.click('Hall aba')).placement.madeList).toBe(false);
    builder.draft.text = text;
    await builder.click('aba oak', { name: 'tree', isList: true });
    await builder.save();
    const records = await builder.records();
    expect(records).toHaveLength(16);
    expect(Object.values(records.at(-1)).slice(0, 4)).toEqual(['b', 'bb', 'bbb', 'bbb ash']);
  });
});

describe('saving', () => {
  const listOf = (...names) => `<ul>${names.map((name) => `<li class="tree"><b>${name}</b>`).join('')}</ul></html>`;
  const PAGES = { 'a.html': listOf('Ash', 'Alder'), 'b.html': listOf('Beech', 'Birch'), 'in/c.html': listOf('Cedar') };
  const namesOf = (records) => records.map(({ name }) => name).join();

  test.each(['trees.elog', 'wrappers/mine/trees.elog'])('as %s keeps all open pages', async (file) => {
    const builder = await builderIn(folderWith(PAGES));
    await builder.add('a.html');
    await builder.click('Ash', { name: 'name' });
    for (const address of ['b.html', 'in/c.html']) await builder.add(address);
    builder.draft.file = file;
    await builder.save();
    expect((await builder.ask('GET', `wrapper?file=${file}`)).starts).toEqual(Object.keys(PAGES));
    expect((await builder.ask('GET', 'folder')).wrappers).toEqual([file]);
    expect(namesOf(await builder.records())).toBe('Ash,Alder,Beech,Birch,Cedar');

    builder.draft.pages.shift();
    await builder.save({ missing: ['a.html'] });
    expect(namesOf(await builder.records())).toBe('Ash,Alder,Beech,Birch,Cedar');
    await builder.save();
    expect(namesOf(await builder.records())).toBe('Beech,Birch,Cedar');
  });

  test('a wrapper that was dropped finds its pages in the folder', async () => {
    const text = '@also "../old/c.html"\nname(S, X) <- document("a.html", S), subelem(S, ?.b, X).';
    const builder = await builderIn(folderWith({ ...PAGES, 'dropped/trees.elog': text }));
    expect((await builder.ask('GET', 'wrapper?file=dropped/trees.elog')).starts).toEqual(['a.html', 'in/c.html']);
  });

  test('on a redesigned site keeps the fingerprint, until the user says that the values are right', async () => {
    const folder = folderWith();
    const [path, show] = [
      join(folder, 'shop.elog'),
      (site) => cpSync(join(root, 'examples', site), folder, { recursive: true }),
    ];
    show('shop');
    const builder = await builderIn(folder);
    await builder.add('page-1.html');
    await builder.click('Brass desk lamp', { name: 'name' });
    await builder.click('$49.90', { name: 'price' });
    const { text: before } = await builder.save();

    show('shop-redesigned');
    builder.draft.pages = [];
    await builder.add('page-1.html');
    expect((await builder.save()).misfits).toContain('name');
    expect(readFileSync(path, 'utf8')).toBe(before);
    builder.draft.text = `% A note.\n${before}`;
    expect((await builder.save()).text).toBe(`% A note.\n${before}`);
    await repair(path, [], { ...QUIET, output: join(folder, 'repaired.elog') });
    expect((await check(join(folder, 'repaired.elog'), [], QUIET)).status).toBe('healthy');

    expect((await builder.save({ renews: true })).text).not.toContain(before);
    expect(readFileSync(`${path}.1.bak`, 'utf8')).toContain(before);
  });

  test('over a file that was changed on disk keeps a backup', async () => {
    const folder = folderWith(PAGES);
    const builder = await builderIn(folder);
    await builder.add('a.html');
    await builder.click('Ash');
    await builder.save();
    expect(existsSync(join(folder, 'shop.elog.1.bak'))).toBe(false);
    writeFileSync(join(folder, 'shop.elog'), '% Mine');
    await builder.save({ overwrite: true });
    expect(readFileSync(join(folder, 'shop.elog.1.bak'), 'utf8')).toBe('% Mine');
  });
});

test('a page outlasts the server, and the site', async () => {
  const site = await startSite({ '/': '<h1>Gül</h1></html>' });
  const builder = await builderIn(folderWith());
  await builder.add(site.url());
  await builder.click('Gül');
  site.close();
  await builder.restart();
  expect((await builder.preview()).table.rows).toEqual([['Gül']]);
});

test.each([
  ['<h1>Prices</h1><iframe src="/prices"></iframe></html>', 'in a frame'],
  ['<x-price><template shadowrootmode="open">9</template></x-price></html>', 'in shadow DOM'],
  ['<div id="app"></div><script src="/app.js"></script></html>', 'built by scripts'],
  ['<h1>Prices</h1><iframe src="/count" width="0"></iframe></html>', undefined],
])('%s is said to need a browser: %s', async (html, cause) => {
  const site = await startSite({ '/': html });
  const { problems } = await (await builderIn(folderWith())).add(site.url());
  expect(problems.map((problem) => problem.cause)).toEqual(cause ? [expect.stringContaining(cause)] : []);
});
