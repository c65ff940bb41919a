// A learned wrapper meets a redesign.
import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { finishWrapper } from '../../src/learn/finish.js';
import { parsePage } from '../../src/page/page.js';
import { wrapsmith } from '../support/cli.js';
import { startSite } from '../support/site.js';
import { onBothDatabases, pipeWith, startReceiver, startServer } from './support.js';

const NAMES = ['Oak lamp', 'Brass vase', 'Linen rug', 'Glass shelf', 'Slate clock', 'Pine bench'];
const PRICES = NAMES.map((_, n) => 20 + 7 * n);
const FALLEN = PRICES.with(1, 19);
const FALL = '~ Brass vase: price 27 EUR → 19 EUR';

const pageOf = (card) => (prices) =>
  `<html lang=en><title>Shop</title><h1>Furniture</h1>${card.open}${NAMES.map((name, n) => card.of(name, prices[n])).join('')}</html>`;
const oldPage = pageOf({
  open: '<ul class=goods>',
  of: (name, price) => `<li class=item><b class=name>${name}</b> <i class=price>€${price}.00</i></li>`,
});
const newPage = pageOf({
  open: '<main class=grid>',
  of: (name, price) => `<article class=card><h3 class=title>${name}</h3><p class=cost>€${price}.00</p></article>`,
});
const RULES = `@field name one
@field price money one
@key name
item(S,X) <- document(_,S), subelem(S,css("li.item"),X).
name(S,X) <- item(_,S), subelem(S,css(".name"),X).
price(S,X) <- item(_,S), subelem(S,css(".price"),X).
`;
const WRAPPER = finishWrapper(RULES, [parsePage(oldPage(PRICES))]).text;

/** `show` changes the site, runs the pipe and gives the new alerts. The baseline is taken. */
async function watching(settings, options) {
  const routes = {};
  const [site, receiver] = [await startSite(routes), await startReceiver()];
  const shop = { wrapper: 'shop.elog', pages: site.url(), ...settings };
  const definition = { sources: { shop }, deliver: { hook: { webhook: receiver.url } } };
  const { folder, file, run } = pipeWith(definition, { 'shop.elog': WRAPPER }, options);
  const show = async (page, more) => {
    routes['/'] = page;
    await run(more);
    return receiver.received.splice(0).map(({ json }) => json.text);
  };
  expect(await show(oldPage(PRICES))).toEqual([]);
  const read = (name) => readFileSync(join(folder, name), 'utf8');
  const backups = () => readdirSync(folder).flatMap((name) => (name.endsWith('.bak') ? read(name) : []));
  return { show, folder, read, backups, repairs: (...flags) => wrapsmith(['pipe', 'repairs', file, ...flags]) };
}

test('a repair is proposed in the one alert, and once it is accepted the missed change is told', async () => {
  const { show, read, backups, repairs } = await watching();
  expect(await show(newPage(FALLEN))).toEqual([expect.stringContaining('A repair is ready')]);
  expect(await show(newPage(FALLEN))).toEqual([]);
  expect(read('shop.elog')).toBe(WRAPPER);
  expect((await repairs()).stdout).toMatch(/^\+item\(.*"name":"Oak lamp"/ms);
  expect((await repairs('--accept')).stderr).toContain('Repaired shop.elog');
  expect(backups()).toEqual([WRAPPER]);
  expect(await show(newPage(FALLEN))).toEqual(['shop works again.', FALL]);
});

onBothDatabases((newDatabase) => {
  test('with "repair: apply", a redesign causes one health alert, and the old wrapper is kept', async () => {
    const { show, backups } = await watching({ repair: 'apply' }, { database: await newDatabase() });
    expect(await show(newPage(PRICES))).toEqual([expect.stringMatching(/was repaired. The old one is shop.*\.bak/)]);
    expect(backups()).toEqual([WRAPPER]);
    expect(await show(newPage(FALLEN))).toEqual([FALL]);
  });
});

test.each([
  [
    'a field is gone',
    { repair: 'apply' },
    newPage(PRICES).replace(/<p class=cost>.*?<\/p>/g, ''),
    'needs a new example',
  ],
  [
    'a consent page stands in the way',
    { repair: 'apply', allowEmpty: true },
    '<h1>We value your privacy</h1><p>We use cookies.</p><button>Accept all</button>',
    'consent',
  ],
  ['repair is off', { repair: 'off' }, newPage(PRICES), 'Fix it with wrapsmith repair'],
])('the wrapper stays as it is where %s', async (_why, settings, page, advice) => {
  const { show, read } = await watching(settings);
  expect(await show(page)).toEqual([expect.stringContaining(advice)]);
  expect(read('shop.elog')).toBe(WRAPPER);
  expect(await show(oldPage(PRICES))).toEqual(['shop works again.']);
});

test('a repair that would change most records is only proposed', async () => {
  const { show, read } = await watching({ repair: 'apply' });
  await show(oldPage(PRICES.map((price) => price + 1)));
  expect(await show(newPage(PRICES))).toEqual([expect.stringContaining('A repair is ready')]);
  expect(read('shop.elog')).toBe(WRAPPER);
});

test('a dry run repairs nothing', async () => {
  const { show, read } = await watching({ repair: 'apply' });
  await show(newPage(PRICES), { dryRun: true });
  expect(read('shop.elog')).toBe(WRAPPER);
});

test('an edit of the wrapper is never overwritten by an older proposal', async () => {
  const { show, folder, repairs } = await watching();
  await show(newPage(PRICES));
  appendFileSync(join(folder, 'shop.elog'), '\n');
  expect(await repairs('--accept')).toMatchObject({ status: 1, stderr: expect.stringContaining('has been edited') });
});

test("a finding of the wrapper's check can be accepted for good", async () => {
  const { show } = await watching({ allowEmpty: true });
  const redesigned = newPage(PRICES);
  expect(await show(redesigned)).toEqual([expect.stringContaining('by a change of layout')]);
  expect(await show(redesigned, { accept: true })).toEqual(['shop works again.']);
  expect(await show(redesigned)).toEqual([]);
});

test('over HTTP, a proposal is accepted, or rejected and then not made again', async () => {
  const routes = { '/': oldPage(PRICES) };
  const site = await startSite(routes);
  const pipe = JSON.stringify({ sources: { shop: { wrapper: 'shop.elog', pages: site.url() } } });
  const files = { 'shop.elog': WRAPPER, 'a.pipe.yaml': pipe, 'b.pipe.yaml': pipe };
  const { run, get, ask } = await startServer(files, { allowPrivate: ['127.0.0.1'] });
  const decide = async (name, verdict) => {
    const [{ id }] = await get(`/api/repairs?pipe=${name}&state=proposed`);
    return (await ask(`/api/repairs/${id}/${verdict}`, { json: {} })).json;
  };
  for (const page of [oldPage(PRICES), newPage(PRICES)]) {
    routes['/'] = page;
    for (const name of ['a', 'b']) await run(name);
  }
  await decide('a', 'reject');
  await run('a');
  expect(await get('/api/repairs?pipe=a')).toMatchObject([{ state: 'rejected' }]);
  expect(await decide('b', 'accept')).toMatchObject({ repair: { state: 'applied' }, run: { ok: true, changes: [] } });
});
