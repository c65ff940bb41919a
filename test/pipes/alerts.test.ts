// What raises an alert, and what must not.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compare } from '../../src/pipes/changes/compare.js';
import { describeChange } from '../../src/pipes/changes/describe.js';
import { startSite } from '../support/site.js';
import { pipeWith, shopPage, startReceiver } from './support.js';

const ITEMS = Array.from({ length: 12 }, (_, index) => [`Lamp ${index + 1}`, 100 + index]);
const withPrice = (price) => ITEMS.with(2, ['Lamp 3', price]);

/** A pipe over one site, with its baseline taken. `show` changes the site, runs the pipe and gives the new alerts. */
async function watching(first, source = (url) => ({ wrapper: 'shop.elog', pages: url }), delivery = {}, files = {}) {
  const routes = {};
  const [site, receiver] = [await startSite(routes), await startReceiver()];
  const { run } = pipeWith(
    {
      sources: { shop: { retries: 0, ...source(site.url()) } },
      deliver: { hook: { webhook: receiver.url, ...delivery } },
    },
    files,
  );
  const watcher = {
    async show(pages, options) {
      Object.assign(routes, pages['/'] ? pages : { '/': pages });
      watcher.result = await run(options);
      return receiver.received.splice(0).map(({ json }) => (json.event === 'changes' ? json.text : json.event));
    },
  };
  expect(await watcher.show(first)).toEqual([]);
  expect(watcher.result.nodes[0].outcome).toBe('baseline');
  return watcher;
}

const shopWith = (settings) => (url) => ({ wrapper: 'shop.elog', pages: url, ...settings });

describe('records', () => {
  test('one changed price causes exactly one alert', async () => {
    const { show } = await watching(shopPage(ITEMS));
    expect(await show(shopPage(withPrice(90)))).toEqual(['~ Lamp 3: price 102 → 90']);
    expect(await show(shopPage(withPrice(90)))).toEqual([]);
  });

  test('added and removed records are told in one message', async () => {
    const { show } = await watching(shopPage(ITEMS));
    expect(await show(shopPage([...ITEMS.slice(1), ['Vase', 5]]))).toEqual([
      '+ Vase: price 5, note new\n- Lamp 1: price 100, note new',
    ]);
  });

  const noted = (note) => shopPage(ITEMS.map((item) => [...item, note]));
  const advertised = (name) => shopPage([[name, 1, 'Sponsored'], ...ITEMS]);
  test.each([
    ['reordered rows', shopPage(ITEMS), shopPage(ITEMS.toReversed())],
    ['an advert beside the list', `<p>Buy socks${shopPage(ITEMS)}`, `<p>Buy hats${shopPage(ITEMS)}`],
    ['an advert within the list', advertised('Socks'), advertised('Hats')],
    ['an age', noted('listed 3 days ago'), noted('listed 4 days ago')],
    ['an age in another unit', noted('59 minutes ago'), noted('an hour ago')],
    ['an age in German', noted('vor 3 Tagen'), noted('vor 4 Tagen')],
    ['the time of rendering', noted('Generated 3 May 2024, 10:15'), noted('Generated 4 May 2024, 09:00')],
    ['a clock', noted(new Date(Date.now() - 5000).toISOString()), noted(new Date().toISOString())],
    ['a tracking code', noted('https://a.example/?utm_id=1'), noted('https://a.example/?utm_id=2')],
  ])('%s: no alert', async (_what, before, after) => {
    expect(await (await watching(before)).show(after)).toEqual([]);
  });

  test('what is ignored is counted with the run', async () => {
    const watcher = await watching(noted('3 days ago'));
    await watcher.show(shopPage([['Hats', 1, 'Sponsored'], ...ITEMS.map((item) => [...item, '4 days ago'])]));
    expect(watcher.result.nodes[0]).toMatchObject({ outcome: 'unchanged', ignored: 13 });
    expect(watcher.result.nodes[0].ignoredSamples[0]).toBe('~ Lamp 1: note 3 days ago → 4 days ago');
  });

  test('a file has no adverts, and a sponsored bill is none', async () => {
    const bills = (...rows) => `bill,status,note\nHR 1,Passed,\nHR 2,Passed,\n${rows.join('\n')}`;
    const files = { 'bills.csv': bills('HR 3,In committee,Sponsored by Rep. Smith') };
    const { run, folder } = pipeWith({ sources: { bills: { file: 'bills.csv' } } }, files);
    await run();
    writeFileSync(join(folder, 'bills.csv'), bills('HR 3,Passed,Sponsored by Rep. Smith', 'HR 4,New,Sponsored'));
    expect((await run()).changes.map(describeChange)).toEqual([
      '~ HR 3: status In committee → Passed',
      '+ HR 4: status New, note Sponsored',
    ]);
  });

  test('the price of a sponsored record is news', async () => {
    const { show } = await watching(advertised('Socks'));
    expect(await show(shopPage([['Socks', 2, 'Sponsored'], ...ITEMS]))).toEqual(['~ Socks: price 1 → 2']);
  });

  test('another key is no news, and hides none', async () => {
    const pipeOf = (key) => JSON.stringify({ sources: { shop: { file: 'shop.csv', key } } });
    const files = { 'test.pipe.yaml': pipeOf('name'), 'shop.csv': 'sku,name,price\nA1,Lamp,5\nB2,Vase,6' };
    const { run, folder, file } = pipeWith({}, files);
    await run();
    writeFileSync(file, pipeOf('sku'));
    writeFileSync(join(folder, 'shop.csv'), 'sku,name,price\nA1,Lamp,4\nC3,Rug,7');
    const lines = ['~ Lamp: price 5 → 4', '+ Rug: sku C3, price 7', '- Vase: sku B2, price 6'];
    expect((await run()).changes.map(describeChange)).toEqual(lines);
  });

  test.each([
    ['Departs 10:15', 'Departs 10:45'],
    ['Ships in 3 days', 'Ships in 4 days'],
    ['Closes 2024-05-03 10:00', 'Closes 2024-05-04 10:00'],
    ['Valid as of 2027-01-05', 'Valid as of 2027-02-05'],
    ['3 left, listed 3 days ago', '2 left, listed 4 days ago'],
  ])('"%s" becoming "%s" is news', async (before, after) => {
    const { show } = await watching(shopPage([['Lamp', 1, before]]));
    expect(await show(shopPage([['Lamp', 1, after]]))).toEqual([`~ Lamp: note ${before} → ${after}`]);
  });

  test('with "exact", an age is news too', async () => {
    const { show } = await watching(noted('3 days ago'), shopWith({ exact: true }));
    expect(await show(noted('4 days ago'))).toHaveLength(1);
  });

  test('a date that is worked out from an age is no news, and the others in its column are', async () => {
    const wrapper = `@field name one\n@field posted date one\n@key name
      item(S,X) <- document(_,S), subelem(S,css("li"),X).
      name(S,X) <- item(_,S), subelem(S,css(".name"),X).
      posted(S,X) <- item(_,S), subelem(S,css(".note"),X).`;
    const { show } = await watching(noted('3 days ago'), undefined, {}, { 'shop.elog': wrapper });
    expect(await show(noted('4 days ago'))).toEqual([]);
    const dated = (date) => shopPage(ITEMS.map((item, index) => [...item, index ? '4 days ago' : date]));
    await show(dated('2020-05-03'));
    expect(await show(dated('2020-05-04'))).toEqual(['~ Lamp 1: posted 2020-05-03 → 2020-05-04']);
  });

  test('ignored fields raise none, and a condition picks among the changes', async () => {
    const { show } = await watching(shopPage(ITEMS), shopWith({ ignore: 'note' }), { when: 'price fell by over 5%' });
    expect(await show(noted('old'))).toEqual([]);
    expect(await show(shopPage(withPrice(100)))).toEqual([]);
    expect(await show(shopPage(withPrice(90)))).toEqual(['~ Lamp 3: price 100 → 90']);
  });

  test('records with one key are warned of, and each is compared with its nearest', async () => {
    const twins = (price) => [
      ['Lamp', price, 'red'],
      ['Lamp', 20, 'blue'],
    ];
    const watcher = await watching(shopPage(twins(10)));
    expect(watcher.result.nodes[0].warnings.map(({ code }) => code)).toContain('duplicate-key');
    expect(await watcher.show(shopPage(twins(10).reverse()))).toEqual([]);
    expect(await watcher.show(shopPage(twins(9)))).toEqual(['~ Lamp: price 10 → 9']);
    expect(await watcher.show(shopPage(twins(9).slice(1)))).toEqual(['- Lamp: price 9, note red']);
  });

  test('in any order, the changes lead from the old records to the new', () => {
    const records = fc.array(fc.record({ id: fc.nat(5), a: fc.nat(2), b: fc.nat(2) }), { maxLength: 8 });
    const columns = ['id', 'a', 'b'].map((name) => ({ name }));
    const sorted = (list) => list.map((record) => JSON.stringify(record)).sort();
    const property = fc.property(records, records, fc.constantFrom([], ['id']), (before, after, key) => {
      const dataset = (list) => ({ columns, key, ignore: [], readAt: 0, records: list });
      expect(compare(dataset(before), dataset(before.toReversed())).changes).toEqual([]);
      const changes = compare(dataset(before), dataset(after)).changes;
      const left = changes.filter(({ kind }) => kind !== 'added').map(({ old, record }) => old ?? record);
      const came = changes.filter(({ kind }) => kind !== 'removed').map(({ record }) => record);
      expect(sorted([...before, ...came])).toEqual(sorted([...after, ...left]));
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe('a page limit', () => {
  const paged = (items) => ({
    '/': shopPage(items.slice(0, 4), '/2'),
    '/2': shopPage(items.slice(4, 8), '/3'),
    '/3': shopPage(items.slice(8)),
  });

  test('records that slide past it, or back, are no news', async () => {
    const { show } = await watching(paged(ITEMS), shopWith({ maxPages: 2 }));
    expect(await show(paged([['Vase', 5], ...ITEMS]))).toEqual(['+ Vase: price 5, note new']);
    expect(await show(paged(ITEMS.slice(2)))).toEqual([]);
    expect(await show(paged(withPrice(90)))).toEqual(['~ Lamp 3: price 102 → 90']);
  });

  test('is noticed where a new first record pushes the last off the page', async () => {
    const { show } = await watching(shopPage(ITEMS));
    const pushed = [['Vase', 5], ...ITEMS.slice(0, -1)];
    expect(await show(shopPage(pushed))).toEqual(['+ Vase: price 5, note new']);
    expect(await show(shopPage(pushed))).toEqual([]);
    expect(await show(shopPage(pushed.toSpliced(1, 1)))).toEqual(['- Lamp 1: price 100, note new']);
  });

  test('leaves in what is published only the records that the source shows', async () => {
    const routes = { '/': shopPage([...'BCDEZ'].map((name) => [name, 1])) };
    const sources = { shop: shopWith()((await startSite(routes)).url()) };
    const stages = { names: { from: 'shop', map: { name: 'name' } } };
    const { run, folder } = pipeWith({ sources, stages, deliver: { out: { file: 'out.json' } } });
    await run();
    routes['/'] = shopPage([...'ABCDE'].map((name) => [name, 1]));
    expect(await run()).toMatchObject({
      changes: [{ kind: 'added', key: 'A' }],
      nodes: [{ records: 5, ignored: 1 }, {}],
    });
    expect(JSON.parse(readFileSync(join(folder, 'out.json'), 'utf8')).map(({ name }) => name)).toEqual([...'ABCDE']);
  });

  test('raising it brings no news', async () => {
    const site = await startSite(paged(ITEMS));
    const [few, many] = [1, 3].map((maxPages) => pipeWith({ sources: { shop: shopWith({ maxPages })(site.url()) } }));
    const database = `${few.folder}/state.db`;
    await few.run({ database });
    expect(await many.run({ database })).toMatchObject({ changes: [], nodes: [{ records: 12 }] });
  });
});

describe('one bad page of a list', () => {
  const whole = {
    '/': shopPage(ITEMS.slice(0, 5), '/2'),
    '/2': shopPage(ITEMS.slice(5, 10), '/3'),
    '/3': shopPage(ITEMS.slice(10)),
  };
  const withoutLink = { ...whole, '/2': shopPage(ITEMS.slice(5, 10)) };

  test.each([
    ['is empty', { '/2': shopPage([], '/3') }],
    ['is empty, and the last', { '/3': shopPage([]) }],
    ['is a bot check', { '/3': '<title>Just a moment...</title><h1>Checking your browser before you go on</h1>' }],
    [
      'breaks off inside a price',
      { '/3': `<!doctype html><html><body><ul><li class=item><b class=name>Lamp 11</b> <i class=price>11` },
    ],
    ['has lost its link to the next', withoutLink],
    ['has lost its end', { '/2': shopPage(ITEMS.slice(5, 7), '/3') }],
    ['repeats the last record of the page before', { '/3': shopPage(ITEMS.slice(9)) }],
  ])('that %s is no news', async (_what, pages) => {
    const { show } = await watching(whole);
    const alerts = [...(await show({ ...whole, ...pages })), ...(await show(whole))];
    expect(alerts.filter((alert) => alert !== 'failing' && alert !== 'recovered')).toEqual([]);
  });

  test('is believed the second time, and holds up no other change', async () => {
    const watcher = await watching(whole);
    const later = { ...withoutLink, '/': shopPage(withPrice(90).slice(0, 5), '/2') };
    expect(await watcher.show(later)).toEqual(['~ Lamp 3: price 102 → 90']);
    expect(watcher.result.nodes[0]).toMatchObject({ unconfirmed: 2, records: 12 });
    expect(await watcher.show(later)).toEqual(['- Lamp 11: price 110, note new\n- Lamp 12: price 111, note new']);
    expect(await watcher.show(later)).toEqual([]);
  });
});

describe('a broken source', () => {
  test.each([
    ['a 500', { status: 500 }],
    ['a second page that fails', { '/': shopPage(ITEMS.slice(0, 10), '/2'), '/2': { status: 500 } }],
    ['a consent page', '<h1>We value your privacy</h1><button>Agree</button>'],
    ['a redesign', shopPage(ITEMS).replaceAll('class=item', 'class=card')],
    ['a redesign that loses one field', shopPage(ITEMS).replaceAll('class=price', 'class=cost')],
    ['a redesign that loses the key', shopPage(ITEMS).replaceAll('class=name', 'class=title')],
    ['a page with a fraction of the records', shopPage(ITEMS.slice(0, 3))],
  ])('%s keeps the data, and raises one alert and one on recovery', async (_what, broken) => {
    const watcher = await watching(shopPage(ITEMS));
    expect(await watcher.show(broken)).toEqual(['failing']);
    expect(watcher.result).toMatchObject({ ok: false, changes: [], nodes: [{ records: 12 }] });
    expect(await watcher.show(broken)).toEqual([]);
    expect(await watcher.show(shopPage(withPrice(90)))).toEqual(['recovered', '~ Lamp 3: price 102 → 90']);
  });

  test('"alertAfter" passes over a brief failure', async () => {
    const { show } = await watching(shopPage(ITEMS), shopWith({ alertAfter: 2 }));
    const alerts = [];
    for (const works of [false, true, false, false, true])
      alerts.push(await show(works ? shopPage(ITEMS) : { status: 500 }));
    expect(alerts).toEqual([[], [], [], ['failing'], ['recovered']]);
  });

  test('can be accepted as the new baseline', async () => {
    const { show } = await watching(shopPage(ITEMS));
    await show(shopPage(ITEMS.slice(0, 3)));
    const accepted = await show(shopPage(withPrice(90).slice(0, 3)), { accept: true });
    expect(accepted).toEqual(['recovered', '~ Lamp 3: price 102 → 90']);
    expect(await show(shopPage(ITEMS.slice(0, 2)))).toEqual(['- Lamp 3: price 90, note new']);
  });

  test('with "allowEmpty", no records are no fault', async () => {
    const { show } = await watching(shopPage([]), shopWith({ allowEmpty: true }));
    expect(await show(shopPage([['Vase', 5]]))).toEqual(['+ Vase: price 5, note new']);
    expect(await show(shopPage([]))).toEqual(['- Vase: price 5, note new']);
  });

  test('a condition on a field that is not there is a fault, and not silence', async () => {
    const site = await startSite({ '/': shopPage(ITEMS) });
    const deliver = { feed: { atom: 'a.atom', when: 'prise fell' } };
    const { failures } = await pipeWith({ sources: { shop: shopWith()(site.url()) }, deliver }).run();
    expect(failures).toMatchObject([{ code: 'unknown-field', remedy: 'Did you mean "price"?' }]);
  });
});

describe('pages of one record each', () => {
  const product = (name, price) =>
    `<html lang=en><h1>${name}</h1><p class=price>€${price}</p><button>Add to basket</button>`;
  const listing = (name, price) => shopPage([[name, price]]);
  const pagesOf = (url) => ['', 'b', 'c'].map((path) => new URL(path, url).href);
  const byWrapper = (url) => shopWith()(pagesOf(url));
  const byHarvest = (url) => ({ harvest: pagesOf(url), domain: 'product' });

  test.each([
    ['a wrapper, and a 404', byWrapper, listing, '', { status: 404 }],
    ['harvest, and a 500', byHarvest, product, ' EUR', { status: 500 }],
    ['harvest, and a consent page', byHarvest, product, ' EUR', '<h1>We value your privacy</h1><button>Agree</button>'],
  ])('with %s, the other pages go on', async (_what, source, page, unit, broken) => {
    const { show } = await watching({ '/': page('Lamp', 10), '/b': page('Vase', 20), '/c': page('Rug', 30) }, source);
    expect(await show({ '/': broken })).toEqual(['failing']);
    expect(await show({ '/': broken, '/b': page('Vase', 19) })).toEqual([`~ Vase: price 20${unit} → 19${unit}`]);
    expect(await show(page('Lamp', 9))).toEqual(['recovered', `~ Lamp: price 10${unit} → 9${unit}`]);
  });

  test('each further page that fails raises its own alert', async () => {
    const pages = { '/': listing('Lamp', 10), '/b': listing('Vase', 20), '/c': listing('Rug', 30) };
    const watcher = await watching(pages, byWrapper);
    const dead = { ...pages, '/': { status: 404 } };
    expect(await watcher.show(dead)).toEqual(['failing']);
    expect(await watcher.show({ ...dead, '/c': { status: 500 } })).toEqual(['failing']);
    expect(watcher.result.messages[0].message.problem.at.file).toMatch(/\/c$/);
    expect(await watcher.show({ ...dead, '/c': { status: 503 } })).toEqual([]);
    expect(await watcher.show(dead)).toEqual([]);
    expect(await watcher.show(pages)).toEqual(['recovered']);
  });

  test('two shops that swap their prices for one product have both changed', async () => {
    const pages = (first, second) => ({
      '/': product('Lamp', first),
      '/b': product('Lamp', second),
      '/c': product('Rug', 5),
    });
    const watcher = await watching(pages(10, 12), byHarvest);
    await watcher.show(pages(12, 10));
    expect(watcher.result.changes.map(({ old, record }) => record.price - old.price)).toEqual([2, -2]);
  });
});

describe('lines of text', () => {
  const asText = (url) => ({ text: url });
  const page = ({ hours = '9 to 5', advert = 'Socks', age = 3, stamp = '10:15', style = 'a' }) =>
    `<nav>Trending: ${advert}</nav><div class=${style}><h1 class=${style}>Library</h1><p class=${style}>Open ${hours}</p>
     <div class="ad-slot">Buy ${advert}</div><p class=${style}>Posted ${age} days ago</p><p>Generated at ${stamp}</p></div>`;

  test('tell of a changed line, and not of adverts, ages and timestamps', async () => {
    const watcher = await watching(page({}), asText);
    expect(await watcher.show(page({ advert: 'Hats', age: 4, stamp: '11:15' }))).toEqual([]);
    expect(watcher.result.nodes[0].ignored).toBe(3);
    expect(await watcher.show(page({ hours: '9 to 6', age: 4 }))).toEqual(['+ Open 9 to 6\n- Open 9 to 5']);
  });

  test.each([
    ['a link', (word) => `<p>Times: <a href="https://a.example/${word}.pdf">download</a></p>`, true],
    ['a picture that links to a file', (word) => `<p><a href="/${word}.pdf"><img src=get.png></a></p>`, true],
    ['a sponsor', (word) => `<p class=sponsor>Rep. ${word}</p>`, true],
    ['a box within the content', (word) => `<main><p>Note</p><aside>Closed in ${word}</aside></main>`, true],
    [
      'small ads',
      (word) => ['Bike', 'Sofa', word].map((what) => `<p class=ad>${what} for sale, hardly used</p>`).join(''),
      true,
    ],
    ['a tracking code', (word) => `<p><a href="/a.pdf?utm_source=${word}&v=1#${word}">download</a></p>`, false],
  ])('%s', async (_what, part, isNews) => {
    const { show } = await watching(page({}) + part('winter'), asText);
    expect(await show(page({}) + part('summer'))).toEqual(isNews ? [expect.stringContaining('summer')] : []);
  });

  test('take a new layout for no data alert', async () => {
    const layout = (tag, words) =>
      ['a', 'b', 'c', 'd'].map((name) => `<${tag} class=${name}>${name} ${words}</${tag}>`).join('');
    const { show } = await watching(layout('p', 'same'), asText);
    expect(await show(layout('div', 'same'))).toEqual([]);
    expect(await show(layout('section', 'other'))).toEqual(['redesigned']);
  });

  test('of several pages are refused, and not read from the first alone', async () => {
    const files = { 'a.html': page({}), 'b.html': page({}) };
    const { failures } = await pipeWith({ sources: { notes: { text: '*.html' } } }, files).run();
    expect(failures).toMatchObject([{ code: 'many-pages' }]);
  });

  test.each([
    ['breaks off', (html) => html.slice(0, html.indexOf('to 5'))],
    ['is a bot check', () => '<title>Just a moment...</title><h1>Checking your browser before you go on</h1>'],
    ['is empty', () => '<!doctype html><html><body></body></html>'],
  ])('are held back where the page %s', async (_what, spoil) => {
    const whole = `<!doctype html><html><body>${page({})}</body></html>`;
    const { show } = await watching(whole, asText);
    expect([await show(spoil(whole)), await show(whole)]).toEqual([['failing'], ['recovered']]);
  });

  test('fail where the selector no longer selects', async () => {
    const { show } = await watching(page({}), (url) => ({ text: url, select: 'p.a' }));
    expect(await show(page({ style: 'b' }))).toEqual(['failing']);
  });
});
