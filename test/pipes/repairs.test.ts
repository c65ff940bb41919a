// A learned wrapper meets a redesign.
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { expect, onTestFinished, test } from 'vitest';
import { auto } from '../../src/commands/auto.js';
import { finishWrapper } from '../../src/learn/finish.js';
import { parsePage } from '../../src/page/page.js';
import { listRepairs, saveRepair } from '../../src/pipes/state/repairs.js';
import { openState, stateFileIn } from '../../src/pipes/state/tables.js';
import { root, wrapsmith } from '../support/cli.js';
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

test.each([
  ['before the wrapper is replaced', 'proposed'],
  ['after it', 'applied'],
])('a run that dies %s leaves the notice of its repair to the next', async (_when, stage) => {
  const { show, folder, backups } = await watching({ repair: 'apply' });
  const state = await openState(stateFileIn(folder));
  onTestFinished(() => state.destroy());
  await sql`create trigger death before insert on pipe_runs begin select raise(abort, 'killed'); end`.execute(state);
  await expect(show(newPage(FALLEN))).rejects.toThrow('killed');
  await sql`drop trigger death`.execute(state);
  if (stage === 'proposed') {
    const [repair] = await listRepairs(state, {});
    await saveRepair(state, { ...repair, state: stage, backup: undefined });
    writeFileSync(join(folder, 'shop.elog'), WRAPPER);
  }
  expect(await show(newPage(FALLEN))).toEqual([expect.stringContaining('was repaired'), FALL]);
  expect(await show(newPage(FALLEN))).toEqual([]);
  expect(backups()).toEqual([WRAPPER]);
});

test('where the site has dropped a field, the others are repaired if the user does without it', async () => {
  const routes = {};
  const site = await startSite(routes);
  const show = (folder) =>
    (routes['/'] = readFileSync(join(root, 'examples', folder, 'page-1.html'), 'utf8').replace(
      /page-2.html|\.\.\/shop\//g,
      '',
    ));
  show('shop');
  const pipe = JSON.stringify({ sources: { shop: { wrapper: 'shop.elog', pages: site.url(), repair: 'apply' } } });
  const files = { 'shop.elog': (await auto(site.url(), { resume: false })).elog, 'a.pipe.yaml': pipe };
  const { run, get, ask } = await startServer(files, { allowPrivate: ['127.0.0.1'] });
  await run('a');
  show('shop-redesigned');
  expect((await run('a')).nodes[0].problem.remedy).toContain('A repair of the other fields is ready');
  const [first] = await get('/api/repairs');
  expect(first).toMatchObject({ state: 'proposed', dropped: ['image'] });
  const post = (id, action, json = {}) => ask(`/api/repairs/${id}/${action}`, { json });
  expect(await post(first.id, 'accept')).toMatchObject({ status: 409, json: { problem: { code: 'drops-fields' } } });
  expect((await post(first.id, 'examples', { examples: { image: 'nowhere.png' } })).status).toBe(422);
  const { json: second } = await post(first.id, 'examples', { examples: { price: '$49.90' } });
  const { json } = await post(second.id, 'accept', { drop: true });
  expect(json.run).toMatchObject({ ok: true, changes: [{ name: 'Oak bookshelf', fields: ['price'] }] });
  expect((await get('/api/pipes/a/records/shop')).records[0]).not.toHaveProperty('image');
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
  const rejected = await get('/api/repairs?pipe=a');
  expect(rejected).toMatchObject([{ state: 'rejected' }]);
  await ask(`/api/repairs/${rejected[0].id}/restore`, { json: {} });
  expect(await get('/api/repairs?pipe=a')).toMatchObject([{ state: 'proposed' }]);
  expect(await decide('b', 'accept')).toMatchObject({ repair: { state: 'applied' }, run: { ok: true, changes: [] } });
});
