// A shop of 4 list pages and 20 detail pages, on its bad days.
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readTable } from '../../src/formats/read-table.js';
import { auto, check, compile, harvest, learn, loadWrapper, run, save, select, tables } from '../../src/index.js';
import { collect } from '../../src/records/record.js';
import { folderWith, jsonLines, wrapsmith } from '../support/cli.js';
import { urlsOf } from '../support/crawl.js';
import { redirect, startSite } from '../support/site.js';

const WRAPPER = `@key name
@field name one
@field price money one required
@field code one
@hide link, details, next
item(S,X) <- document(_,S), subelem(S,css("tbody tr"),X).
name(S,X) <- item(_,S), subelem(S,css(".name"),X).
price(S,X) <- item(_,S), subelem(S,css(".price"),X).
link(S,X) <- item(_,S), subelem(S,css("a"),X).
details(S,X) <- link(_,S), getDocument(S,X).
code(S,X) <- details(_,S), subelem(S,css(".code"),X).
next(S,X) <- document(_,S), subelem(S,css("a[rel=next]"),X).
document(S,X) <- next(_,S), getDocument(S,X).
`;

const html = (title, body) => `<!doctype html><html lang=en><title>${title}</title><body>${body}</body></html>`;
const row = (id, query = '') =>
  `<tr><td><a class=name href="/item/${id}${query}">Lamp ${id}</a></td><td><span class=price>$${id + 11}.50</span></td></tr>`;
const idsOn = (page) => Array.from({ length: 5 }, (_, at) => 5 * page - 4 + at);
const nextAfter = (page) => (page < 4 ? `<a rel=next href="/shop?page=${page + 1}">Next</a>` : '');
const list = (page, rows = idsOn(page).map((id) => row(id)), next = nextAfter(page)) =>
  html(
    'Lamps',
    `<h1>Lamps</h1><table><thead><tr><th>Name<th>Price</thead><tbody>${rows.join('')}</tbody></table>${next}`,
  );
const detail = (id) =>
  html(
    `Lamp ${id}`,
    `<h1>Lamp ${id}</h1><p class=price>$${id + 11}.50</p><p>SKU: <b class=code>L-${id}00</b></p><ul>${'<li>Solid brass</li>'.repeat(6)}</ul><button>Add to cart</button>`,
  );

const BOT_CHECK = html('Just a moment...', '<h1>Checking your browser</h1><p>Verify you are human to continue.</p>');
const OBSTACLES = [
  ['bot-check', BOT_CHECK],
  ['login-needed', html('Sign in', '<h1>Sign in</h1><form><input name=user><input type=password name=word></form>')],
  ['not-found', html('Page not found', '<h1>Page not found</h1><p>The page you asked for does not exist.</p>')],
  ['cut-off', list(3).slice(0, list(3).indexOf('$22.50') + 2)],
];

/** `faults` maps an address to what the site answers in its place. */
async function startShop(faults = {}) {
  const site = await startSite((request) => {
    const { url, path, query } = request;
    if (url in faults) return typeof faults[url] === 'function' ? faults[url](request) : faults[url];
    if (path === '/shop') return query.page <= 4 ? list(Number(query.page)) : undefined;
    return detail(Number(path.split('/')[2]));
  });
  const cwd = folderWith({ 'shop.elog': WRAPPER });
  const range = site.url('/shop?page={1..4}');
  const listened = (options) => ({
    state: join(cwd, 'state'),
    retries: 0,
    reporter: { warn() {}, fail() {} },
    ...options,
  });
  const readers = {
    async run(options) {
      const { records, verdict } = await run(join(cwd, 'shop.elog'), site.url('/shop?page=1'), listened(options));
      return Object.assign(await collect(records), { verdict });
    },
    select: (options) => select('.price', range, listened(options)),
    async tables(options) {
      const found = await tables(range, listened(options));
      return Object.assign(
        found.flatMap(({ rows }) => rows),
        { verdict: found.verdict },
      );
    },
    async auto(options) {
      const { records, verdict } = await auto(range, listened(options));
      return Object.assign([...records], { verdict });
    },
    harvest: (options) => harvest(site.url('/item/{1..20}'), listened({ domain: 'product', ...options })),
  };
  const commands = {
    run: ['run', 'shop.elog', site.url('/shop?page=1')],
    select: ['select', '.price', range],
    tables: ['tables', range],
  };
  const cli = (name, ...flags) => wrapsmith([...commands[name], '--retries', '0', ...flags], { cwd });
  return { site, cwd, faults, readers, cli };
}

const failuresOf = ({ verdict }) => verdict.failures.map(({ code, at }) => `${code} ${at.file.replace(/^.*:\d+/, '')}`);

describe.each(['run', 'select', 'tables', 'auto', 'harvest'])('%s', (name) => {
  const page = name === 'harvest' ? '/item/11' : '/shop?page=3';

  test.each(OBSTACLES)('fails a page with %s, and neither journals nor caches it', async (code, answer) => {
    const { site, cwd, faults, readers } = await startShop({ [page]: answer });
    const cache = join(cwd, 'cache');
    const first = await readers[name]({ cache });
    expect([first.verdict.isComplete, failuresOf(first)]).toEqual([false, [`${code} ${page}`]]);
    expect(JSON.stringify(first)).not.toContain('"$2"');
    const offline = await readers[name]({ cache, offline: true, resume: false });
    expect(failuresOf(offline)).toEqual([`not-cached ${page}`]);

    Reflect.deleteProperty(faults, page);
    site.requests.length = 0;
    const second = await readers[name]({ resume: true });
    expect([second.verdict.isComplete, second.length]).toEqual([true, 20]);
    expect(urlsOf(site).filter((url) => /page=2|item\/[1-9]$/.test(url))).toEqual([]);
    expect(readdirSync(join(cwd, 'state'))).toEqual([]);
  });

  test('with --new-only gives each record once, also those behind a blocked page', async () => {
    const { faults, readers } = await startShop({ [page]: BOT_CHECK });
    const next = () => readers[name]({ newOnly: true });
    const first = await next();
    Reflect.deleteProperty(faults, page);
    const [second, third] = await Promise.all([next(), next()]);
    const all = [...first, ...second, ...third].map((record) => JSON.stringify(record));
    expect([first.length < 20, all.length, new Set(all).size]).toEqual([true, 20, 20]);
  });

  test('takes threads and hooks, and lists what failed', async () => {
    const { cwd, readers } = await startShop({ [page]: { status: 404 } });
    const [failed, seen] = [join(cwd, 'failed.txt'), []];
    const [one, two] = [
      await readers[name]({ jobs: 1 }),
      await readers[name]({ jobs: 2, failed, hooks: { onRecord: (record) => void seen.push(record) } }),
    ];
    expect([[...two], seen.length > 0]).toEqual([[...one], true]);
    expect(readFileSync(failed, 'utf8')).toContain(page);
  });
});

test('a blocked detail page fails, and resuming fills its fields', async () => {
  const { faults, readers } = await startShop({ '/item/7': BOT_CHECK });
  const first = await readers.run();
  expect([failuresOf(first), first.filter((record) => first.verdict.hasGaps(record)).map(({ name }) => name)]).toEqual([
    ['bot-check /item/7'],
    ['Lamp 7'],
  ]);
  delete faults['/item/7'];
  expect((await readers.run({ resume: true }))[6].code).toBe('L-700');
});

test('a detail page with nothing on it fails, in whatever words it says so', async () => {
  const { readers } = await startShop({ '/item/7': html('Lamps', '<p>Hetkinen</p>') });
  expect(failuresOf(await readers.run())).toEqual(['empty-page /item/7']);
});

test('a page that fails with values for many records leaves a gap in each', async () => {
  const site = await startSite({ '/': '<a href=/seller>Seller</a><ul><li><b>A</b><li><b>B</b></ul>' });
  const wrapper = compile(`@record item\n@field seller one\n@hide link, about
    item(S,X) <- document(_,S), subelem(S,?.li,X).
    name(S,X) <- item(_,S), subelem(S,.b,X).
    link(S,X) <- document(_,S), subelem(S,?.a,X).
    about(S,X) <- link(_,S), getDocument(S,X).
    seller(S,X) <- about(_,S), subelem(S,?.h1,X).`);
  const { records, verdict } = await run(wrapper, site.url(), { resume: false, reporter: { fail() {}, warn() {} } });
  expect((await collect(records)).map((record) => verdict.hasGaps(record))).toEqual([true, true]);
});

describe.each(['run', 'select', 'auto'])('an empty page, for %s,', (name) => {
  test('fails in the middle of a list, unless the checks are off', async () => {
    const { readers } = await startShop({ '/shop?page=3': list(3, []) });
    const found = await readers[name]();
    expect([found.length, failuresOf(found)]).toEqual([15, ['empty-page /shop?page=3']]);
    expect((await readers[name]({ pageChecks: false })).verdict.isComplete).toBe(true);
  });

  test('may end a list, if it says so', async () => {
    const { readers } = await startShop({ '/shop?page=4': list(4, [], 'No more lamps.') });
    const found = await readers[name]();
    expect([found.length, found.verdict.isComplete]).toEqual([15, true]);
  });
});

test.each([
  ['unknown words', html('Lamps', '<p>Hetkinen</p>'), 'empty-page'],
  ['an empty list', list(3, [], ''), 'empty-page'],
  ['the front page', redirect('/item/1'), 'empty-page'],
  ['the first page', redirect('/shop?page=1'), 'empty-page'],
  ['an error in JSON', { json: { error: 'rate limit exceeded' } }, 'error-page'],
])('a next page that answers with %s does not end the list', async (_, answer, code) => {
  const { readers } = await startShop({ '/shop?page=3': answer });
  expect(failuresOf(await readers.run())).toEqual([`${code} /shop?page=3`]);
});

test('a list may end with an empty page after one that is not full', async () => {
  const { readers } = await startShop({ '/shop?page=3': list(3, [row(11)]), '/shop?page=4': list(4, []) });
  expect((await readers.run()).verdict.isComplete).toBe(true);
});

test('blank detail pages fail if they all say the same, even the first, but not for lacking an optional field', async () => {
  const notice = detail(0).replace('class=code', 'class=notice');
  const { readers } = await startShop({
    '/item/1': notice,
    '/item/9': notice,
    '/item/5': detail(5).replace(/<p>SKU.*?<\/p>/, ''),
  });
  const found = await readers.run();
  expect([failuresOf(found), found.verdict.hasGaps(found[0])]).toEqual([
    ['empty-page /item/9', 'empty-page /item/1'],
    true,
  ]);
});

test('a detail page that leads to another item fails, and one that was renamed does not', async () => {
  const { readers } = await startShop({ '/item/6': redirect('/item/7'), '/item/8': redirect('/item/8/new-name') });
  expect(failuresOf(await readers.run())).toEqual(['not-found /item/6']);
});

test('a list is short of what a header promises, and its wrapper holds no key', async () => {
  const json = idsOn(1).map((id) => ({ id, name: `Lamp ${id}` }));
  const site = await startSite(() => ({ json, headers: { 'x-total-count': '57' } }));
  const file = join(folderWith(), 'api.elog');
  const { verdict } = await auto(site.url('/api?api_key=Sesame123456'), {
    save: file,
    resume: false,
    reporter: { fail() {} },
  });
  expect(verdict.failures).toMatchObject([{ code: 'more-records', cause: expect.stringContaining('5 of 57') }]);
  expect(readFileSync(file, 'utf8')).toMatch(/^(?![^]*sesame)[^]*api_key=\$\{API_KEY\}/i);
});

test('a search with no results has no tables, and is no failure', async () => {
  const { readers } = await startShop({ '/shop?page=4': html('Lamps', '<p>No results found.</p>') });
  expect((await readers.tables()).verdict.isComplete).toBe(true);
});

test('with --new-only, a table with no key gains the new rows', async () => {
  const { cwd, faults, cli } = await startShop({ '/shop?page=2': { status: 404 } });
  const counts = [];
  for (let round = 0; round < 3; round++) {
    await cli('select', '--new-only', '-o', 'shop.db');
    counts.push((await readTable(join(cwd, 'shop.db'))).records.length);
    delete faults['/shop?page=2'];
  }
  expect(counts).toEqual([15, 20, 20]);
});

test('a filter that keeps nothing of a page, and an empty category, raise no alarm', async () => {
  const site = await startSite(({ query: { page, kind } }) =>
    list(Number(page ?? kind), kind === '2' ? [] : undefined),
  );
  const options = { resume: false, reporter: { warn() {} } };
  const filtered = await select('a[href$="1"]', site.url('/shop?page={1..4}'), options);
  const kinds = await select('.price', site.url('/shop?kind={1..3}'), options);
  expect([filtered.length, filtered.verdict.isComplete, kinds.length, kinds.verdict.isComplete]).toEqual([
    2,
    true,
    10,
    true,
  ]);
});

test('a page fails if "required" drops all of its records, but not some', async () => {
  const unpriced = (rows) => rows.replace('class=price', 'class=cost');
  const { readers } = await startShop({
    '/shop?page=2': unpriced(list(2)),
    '/shop?page=3': list(
      3,
      idsOn(3).map((id) => unpriced(row(id))),
    ),
  });
  const found = await readers.run();
  expect([found.length, failuresOf(found)]).toEqual([14, ['all-dropped /shop?page=3']]);
});

test.each(['run', 'auto'])('a page in another layout makes %s incomplete', async (name) => {
  const { site, cwd, faults, readers } = await startShop();
  writeFileSync(join(cwd, 'shop.elog'), WRAPPER.replace(' required', ''));
  await check(join(cwd, 'shop.elog'), site.url('/shop?page={1..2}'), { record: true });
  faults['/shop?page=3'] = list(3)
    .replace(/<td><span class=price>(.*?)<\/span><\/td>/g, '')
    .replace(/<\/a>/g, '</a><div class=cost>$9.50</div>');
  const { verdict } = await readers[name]();
  expect(verdict.failures).toMatchObject([{ code: 'unhealthy', cause: expect.stringContaining('/shop?page=3') }]);
});

describe.each(['run', 'tables'])('the output of %s', (name) => {
  test('stays as it was after an incomplete run, whose records go beside it', async () => {
    const { cwd, faults, cli } = await startShop();
    expect((await cli(name, '-o', 'shop.csv')).status).toBe(0);
    const good = readFileSync(join(cwd, 'shop.csv'), 'utf8');
    faults['/shop?page=2'] = { status: 404 };
    const { status, stderr } = await cli(name, '-o', 'shop.csv');
    expect([status, readFileSync(join(cwd, 'shop.csv'), 'utf8')]).toEqual([1, good]);
    expect(stderr).toMatch(/what was read is in shop.partial.csv(.|\n)*again with --resume/);
    expect(readFileSync(join(cwd, 'shop.partial.csv'), 'utf8')).toContain('Lamp 5');
    expect(statSync(join(cwd, '.wrapsmith')).mode & 0o777).toBe(0o700);
  });

  test('with --new-only gets again what was only set aside', async () => {
    const { cwd, faults, cli } = await startShop({ '/shop?page=2': { status: 404 } });
    writeFileSync(join(cwd, 'new.csv'), 'old');
    await cli(name, '--new-only', '-o', 'new.csv');
    delete faults['/shop?page=2'];
    await cli(name, '--new-only', '-o', 'new.csv');
    expect([(await readTable(join(cwd, 'new.csv'))).records.length, existsSync(join(cwd, 'new.partial.csv'))]).toEqual([
      20,
      false,
    ]);
  });
});

describe.each(['run', 'harvest'])('what a program saves of %s', (name) => {
  test('keeps the values that an incomplete run could not read', async () => {
    const { cwd, faults, readers } = await startShop();
    const saving = async (file) =>
      save(await readers[name](), join(cwd, file), { upsert: ['name'], reporter: { warn() {} } });
    for (const file of ['shop.db', 'shop.json']) await saving(file);
    const contents = async () => [
      (await readTable(join(cwd, 'shop.db'))).records,
      readFileSync(join(cwd, 'shop.json'), 'utf8'),
    ];
    const good = await contents();
    faults['/item/7'] = { status: 500 };
    for (const file of ['shop.db', 'shop.json']) await saving(file);
    expect([await contents(), good[0].length]).toEqual([good, 20]);
  });
});

test.each(['run', 'select'])('with --strict, a warning makes %s incomplete', async (name) => {
  const { cwd, cli } = await startShop();
  writeFileSync(join(cwd, 'shop.jsonl'), '{}\n');
  const { status } = await cli(name, '--max-pages', name === 'run' ? '7' : '2', '--strict', '-o', 'shop.jsonl');
  expect([status, jsonLines(readFileSync(join(cwd, 'shop.jsonl'), 'utf8'))]).toEqual([1, [{}]]);
});

test('a program that saves what is new loses nothing to a later run', async () => {
  const { cwd, faults, readers } = await startShop({ '/shop?page=2': { status: 404 } });
  writeFileSync(join(cwd, 'new.csv'), 'old');
  const saveNews = async () =>
    save(await readers.select({ newOnly: true }), join(cwd, 'new.csv'), { reporter: { warn() {} } });
  await saveNews();
  delete faults['/shop?page=2'];
  await saveNews();
  const countIn = async (file) => (await readTable(join(cwd, file))).records.length;
  expect([await countIn('new.partial.csv'), await countIn('new.csv')]).toEqual([15, 5]);
});

test('two wrappers of one name keep their own keys', async () => {
  const { site } = await startShop();
  const cwd = folderWith({ 'a/shop.elog': WRAPPER, 'b/shop.elog': WRAPPER });
  const counts = [];
  for (const folder of ['a', 'b', 'a']) {
    const options = { newOnly: true, state: join(cwd, 'state') };
    counts.push(
      (await collect((await run(join(cwd, folder, 'shop.elog'), site.url('/shop?page=1'), options)).records)).length,
    );
  }
  expect(counts).toEqual([20, 20, 0]);
});

test.each(['utm_id', 'visit'])('a last page that repeats with a changing %s ends the list', async (parameter) => {
  let visits = 0;
  const site = await startSite(({ path, query: { page } }) => {
    if (path !== '/shop') return detail(1);
    const token = `${parameter}=${++visits}`;
    const rows = idsOn(Math.min(page, 4)).map((id) => row(id, `?${token}`));
    return list(
      page,
      rows,
      `<p>At 10:00:${visits + 10}</p><a rel=next href="/shop?page=${Number(page) + 1}&${token}">Next</a>`,
    );
  });
  const options = { resume: false, maxPages: 60 };
  const { records } = await run(compile(WRAPPER), site.url('/shop?page=1'), options);
  const links = await select('//a[@class="name"]', site.url('/shop?page={1..}'), options);
  expect([(await collect(records)).length, links.length]).toEqual([20, 20]);
});

test('the pages of a department are checked as those of a list, and an empty department is none of them', async () => {
  let visits = 0;
  const site = await startSite(({ path, query: { page = '1' } }) => {
    if (path === '/') return '<a class=part href=/lamps>Lamps</a><a class=part href=/rugs>Rugs</a>';
    const next = `<a rel=next href="/lamps?page=${Number(page) + 1}&utm_id=${++visits}">Next</a>`;
    return path === '/rugs' ? html('Rugs', 'None today') : list(Math.min(page, 3), page === '2' ? [] : undefined, next);
  });
  const wrapper = compile(`@record item\n@hide link, part, next
    link(S,X) <- document(_,S), subelem(S,css(".part"),X).
    part(S,X) <- link(_,S), getDocument(S,X).
    item(S,X) <- part(_,S), subelem(S,css("tbody tr"),X).
    name(S,X) <- item(_,S), subelem(S,css(".name"),X).
    next(S,X) <- part(_,S), subelem(S,css("[rel=next]"),X).
    part(S,X) <- next(_,S), getDocument(S,X).`);
  const stream = await run(wrapper, site.url(), { resume: false, maxPages: 20, reporter: { fail() {} } });
  expect([(await collect(stream.records)).length, failuresOf(stream)]).toEqual([
    10,
    ['empty-page /lamps?page=2&utm_id=1'],
  ]);
});

test('pages that differ only in the queries of their links are not taken for one', async () => {
  const site = await startSite(({ path, query: { page } }) => {
    if (path !== '/shop') return detail(1);
    return list(
      Number(page),
      idsOn(page).map((id) => row(1, `?id=${id}`)),
    );
  });
  const { records } = await run(compile(WRAPPER), site.url('/shop?page=1'), { resume: false });
  expect(await collect(records)).toHaveLength(20);
});

describe('rows of --params that share a login', () => {
  async function startRegister(faults = new Set()) {
    let search;
    const site = await startSite(async ({ path, query: { town, page } }) => {
      if (path === '/search') return (search = town) && redirect('/found?page=1');
      await new Promise((resolve) => setTimeout(resolve, 5));
      const next = page < 2 ? '<a href="/found?page=2">Next</a>' : '';
      return faults.delete(search + page) ? { status: 503 } : `<p>${search}${page}</p>${next}`;
    });
    const options = { paramSets: [...'abc'].map((town) => ({ town })), headers: { cookie: 'me=1' }, retries: 0 };
    return {
      start: site.url('/search?town={town}'),
      options: { ...options, state: folderWith(), reporter: { fail() {} } },
    };
  }
  const PAGED = compile(`@hide next
    hit(S,X) <- document(_,S), subelem(S,?.p,X).
    next(S,X) <- document(_,S), subelem(S,?.a,X).
    document(S,X) <- next(_,S), getDocument(S,X).`);
  const hitsOf = async ({ records }) => (await collect(records)).map(({ town, hit }) => `${town}:${hit}`).join();

  test('keep their own searches', async () => {
    const { start, options } = await startRegister();
    expect(await hitsOf(await run(PAGED, start, options))).toBe('a:a1,a:a2,b:b1,b:b2,c:c1,c:c2');
    expect((await select('p', start, options)).map(({ town, text }) => town + text).join()).toBe('aa1,bb1,cc1');
  });

  test('search again where a row is resumed', async () => {
    const { start, options } = await startRegister(new Set(['a2']));
    await hitsOf(await run(PAGED, start, options));
    expect(await hitsOf(await run(PAGED, start, { ...options, resume: true }))).toBe('a:a1,a:a2,b:b1,b:b2,c:c1,c:c2');
  });
});

test('the rows of a table get the parameters that found them', async () => {
  const { site, cwd } = await startShop();
  writeFileSync(join(cwd, 'pages.csv'), 'page\n2\n');
  const { stdout } = await wrapsmith(
    ['tables', site.url('/shop?page={page}'), '--params', 'pages.csv', '--format', 'csv'],
    { cwd },
  );
  expect(stdout).toMatch(/^page,Name,Price.*\r?\n2,Lamp 6,/);
});

test('harvest gives a page the same values alone and among others', async () => {
  const { site, readers } = await startShop();
  const alone = await harvest(site.url('/item/9'), { domain: 'product', provenance: true });
  const untimed = (record) => JSON.stringify(record).replace(/"fetchedAt":"[^"]*"/g, '');
  expect(untimed((await readers.harvest({ provenance: true }))[8])).toBe(untimed(alone[0]));
});

test.each(['learn', 'auto'])('%s keeps the text of a wrapper that it replaces', async (name) => {
  const cwd = folderWith({ 'page.html': list(1), 'shop.elog': '% By hand', 'shop.elog.1.bak': '% Older' });
  const [page, file, said] = [join(cwd, 'page.html'), join(cwd, 'shop.elog'), []];
  const reporter = { inform: (message) => said.push(message), warn() {} };
  if (name === 'auto') await auto(page, { save: file, reporter });
  else await learn([{ page, records: [{ name: 'Lamp 1' }] }], { output: file, reporter });
  expect([1, 2].map((number) => readFileSync(`${file}.${number}.bak`, 'utf8'))).toEqual(['% Older', '% By hand']);
  expect(said).toEqual([expect.stringContaining('shop.elog.2.bak')]);
});

test('every call takes a path or a wrapper', async () => {
  const { site, cwd } = await startShop();
  const [wrapper, page] = [await loadWrapper(join(cwd, 'shop.elog')), site.url('/shop?page=4')];
  expect(await collect((await run(wrapper, page, { resume: false })).records)).toHaveLength(5);
  expect((await check(wrapper, page, { reporter: { warn() {} } })).status).toBe('healthy');
  await expect(run(Promise.resolve(wrapper), page)).rejects.toMatchObject({
    problem: { code: 'not-a-wrapper' },
  });
});
