import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { check } from '../../src/commands/check.js';
import { learn } from '../../src/commands/learn.js';
import { repair } from '../../src/commands/repair.js';
import { run } from '../../src/commands/run.js';
import { tellingEnds } from '../../src/learn/repair/field.js';
import { collect } from '../../src/records/record.js';
import { folderWith, root, wrapsmith } from '../support/cli.js';
import { redesign } from '../support/redesigns.mjs';
import { startSite } from '../support/site.js';
import { each } from './support.js';

const TOWNS = [
  ['Aalen', 'Baden', '68,816', '14,660'],
  ['Bamberg', 'Bavaria', '79,935', '5,460'],
  ['Celle', 'Saxony', '70,138', '17,600'],
  ['Detmold', 'Lippe', '74,835', '12,940'],
  ['Emden', 'Frisia', '50,535', '11,230'],
  ['Fulda', 'Hesse', '69,968', '10,410'],
];
const OTHER_TOWNS = TOWNS.map(([name, state], at) => [`Neu${name.toLowerCase()}`, state, `1${at},204`, `2${at},500`]);
const framed = (title, content) => `<!doctype html><html lang=en><title>${title} | Atlas</title>
  <nav class=menu><ul><li><a href=/>Home</a><li><a href=/maps>Maps</a><li><a href=/about>About us</a></ul></nav>
  <main class=content><h1 class=heading>${title}</h1>${content}</main><footer class=foot>Made up for tests</footer>`;
const table = (towns, order = [0, 1, 2, 3]) => {
  const row = (cells, tag) => `<tr>${each(order, (at) => `<${tag}>${cells[at]}</${tag}>`)}</tr>`;
  const head = row(['Town', 'State', 'People', 'Area'], 'th');
  return framed('Towns', `<table class=towns><thead>${head}<tbody>${each(towns, (town) => row(town, 'td'))}</table>`);
};
const cards = (towns, people = 'people') =>
  framed(
    'Towns',
    `<ul class=towns>${each(towns, ([name, state, count]) => `<li class=town><h2>${name}</h2><p class=state>${state}</p><p class=${people}>${count}</p>`)}</ul>`,
  );
const townPage = ([name, state, people], sights) =>
  framed(
    `The town of ${name}`,
    `<table class=facts><tr><th>State<td class=state>${state}<tr><th>People<td class=people>${people}</table>
     <h2>Sights</h2><ul class=sights>${each(sights, (sight) => `<li>${sight}`)}</ul>`,
  );
const newTownPage = ([name, state, people], sights) => `<!doctype html><title>The town of ${name} - Atlas</title>
  <div id=app><div class=bar><a href=/>Atlas</a></div><section class=hero><h1>The town of ${name}</h1></section>
  <dl class=kv>${people ? `<dt>People<dd>${people}` : ''}<dt>Founded<dd>1240<dt>State<dd>${state}</dl>
  <h3>Sights</h3><div class=grid>${each(sights, (sight) => `<p class=cell>${sight}`)}</div>
  <aside class=related><h3>Similar towns</h3><ul><li><a href=/a>Gotha</a><li><a href=/b>Hameln</a><li><a href=/c>Jena</a></ul></aside></div>`;
const SIGHTS = ['The old town hall', 'The castle garden', 'A museum of clocks', 'The north gate'];
const OTHER_SIGHTS = ['The harbour bridge', 'A museum of ships', 'The market hall'];

const asRecord = ([town, state, people]) => ({ town, state, people });
const LIST = { records: TOWNS.slice(0, 2).map(asRecord) };
const DETAILS = { record: { ...asRecord(TOWNS[0]), town: 'The town of Aalen', sights: SIGHTS } };

/** Learns on `old`. The other files are pages to try the wrapper on. */
async function learned(old, example, files = {}) {
  const folder = folderWith({ 'old.html': old, ...files });
  const at = (name) => join(folder, name);
  await learn([{ page: at('old.html'), ...example }], { output: at('w.elog') });
  return { at, folder, wrapper: at('w.elog') };
}

async function recordsOf(wrapper, page) {
  const { records } = await run(wrapper, page, { raw: true, strict: true });
  return (await collect(records)).map((record) => ({ ...record, _source: undefined }));
}

const statusesOf = ({ fields }) => Object.fromEntries(fields.map(({ name, status }) => [name, status]));

describe('a list with other data', () => {
  test.each([
    ['renamed classes', cards(TOWNS), redesign(cards(OTHER_TOWNS), 'renamed classes', 1)],
    ['one renamed class', cards(TOWNS), cards(OTHER_TOWNS, 'count')],
    ['two figures that change columns', table(TOWNS), table(OTHER_TOWNS, [0, 1, 3, 2])],
    ['reordered columns', table(TOWNS), redesign(table(OTHER_TOWNS), 'reordered columns', 1)],
    ['a table turned into divs', table(TOWNS), redesign(table(OTHER_TOWNS), 'tables turned into divs', 1)],
    [
      'the header joins the rows',
      table(TOWNS),
      table(OTHER_TOWNS)
        .replace(/<thead>(.*?)<tbody>/s, '<tbody>$1')
        .replace(/(<\/?)th>/g, '$1td>'),
    ],
    ['a table turned into cards', table(TOWNS), cards(TOWNS.slice(0, 3).concat(OTHER_TOWNS.slice(3)))],
  ])('is noticed and repaired after %s', async (kind, old, now) => {
    const { at, wrapper } = await learned(old, LIST, { 'new.html': now });
    expect(await check(wrapper, at('new.html'))).toMatchObject({ cause: 'layout' });
    await repair(wrapper, at('new.html'), { output: at('repaired.elog') });
    const towns = kind.endsWith('cards') ? TOWNS.slice(0, 3).concat(OTHER_TOWNS.slice(3)) : OTHER_TOWNS;
    expect(await recordsOf(at('repaired.elog'), at('new.html'))).toEqual(towns.map(asRecord));
  });

  test('is healthy below a pager that shows other numbers', async () => {
    const paged = (towns, numbers) =>
      cards(towns).replace('<ul class=towns>', `<p>${each(numbers, (n) => `<a href=?p=${n}>${n}</a> `)}</p>$&`);
    const files = { 'new.html': paged(OTHER_TOWNS, [4, 5, 6]) };
    const { at, wrapper } = await learned(paged(TOWNS, [1, 2, 3]), LIST, files);
    expect(readFileSync(wrapper, 'utf8')).not.toContain('"header"');
    expect((await check(wrapper, at('new.html'))).status).toBe('healthy');
  });

  test('is repaired where two columns of words swap, by the old values alone', async () => {
    const bare = (order) => table(TOWNS, order).replace(/<thead>.*?<tbody>/s, '<tbody>');
    const { at, wrapper } = await learned(bare(), LIST, { 'new.html': bare([1, 0, 2, 3]) });
    await repair(wrapper, at('new.html'), { output: at('repaired.elog') });
    expect(await recordsOf(at('repaired.elog'), at('new.html'))).toEqual(TOWNS.map(asRecord));
  });

  test('takes a page that says that nothing was found for no redesign, and repair warns of it', async () => {
    const { at, wrapper } = await learned(cards(TOWNS), LIST, { 'new.html': framed('Towns', '<p>No town matches.') });
    const warnings = [];
    const { outcome } = await repair(wrapper, at('new.html'), {
      reporter: { warn: ({ cause }) => warnings.push(cause) },
    });
    expect([outcome, warnings]).toEqual(['unchanged', [expect.stringContaining('a change in the data')]]);
  });

  test('is healthy in the old layout, and comes back from repair byte for byte', async () => {
    const { at, wrapper } = await learned(table(TOWNS), LIST, { 'new.html': table(OTHER_TOWNS.slice(2)) });
    expect((await check(wrapper, at('new.html'))).status).toBe('healthy');
    const result = await repair(wrapper, at('new.html'), { output: at('repaired.elog') });
    expect(result).toMatchObject({ outcome: 'unchanged', diff: '' });
    expect(readFileSync(at('repaired.elog'), 'utf8')).toBe(readFileSync(wrapper, 'utf8'));
  });

  test.each([
    ['figures give way to words', TOWNS.map((town) => town.with(2, 'not counted'))],
    ['a column is empty', TOWNS.map((town) => town.with(2, ''))],
    ['the list is empty', []],
  ])('blames the data where %s', async (_, towns) => {
    const { at, wrapper } = await learned(table(TOWNS), LIST, { 'new.html': table(towns) });
    expect(await check(wrapper, at('new.html'))).toMatchObject({ status: 'degraded', cause: 'data' });
  });
});

describe('a page about one thing', () => {
  const old = townPage(TOWNS[0], SIGHTS);

  test('is repaired on another item, with rules that read a third', async () => {
    const files = { 'new.html': newTownPage(TOWNS[4], OTHER_SIGHTS), 'third.html': newTownPage(TOWNS[5], SIGHTS) };
    const { at, wrapper } = await learned(old, DETAILS, files);
    expect(statusesOf(await check(wrapper, at('new.html')))).toMatchObject({ town: 'healthy', sights: 'broken' });
    const { fields } = await repair(wrapper, at('new.html'), { output: at('repaired.elog') });
    expect(fields.map(({ name }) => name)).not.toContain('town');
    expect(await recordsOf(at('repaired.elog'), at('third.html'))).toEqual([
      { ...asRecord(TOWNS[5]), town: 'The town of Fulda', sights: SIGHTS },
    ]);
  });

  test('declines where a field is gone, writes nothing, and takes an example', async () => {
    const { at, folder } = await learned(old, DETAILS, { 'new.html': newTownPage(['Emden', 'Frisia'], SIGHTS) });
    const words = ['repair', 'w.elog', 'new.html', '-o', 'repaired.elog'];
    const { status, stderr } = await wrapsmith(words, { cwd: folder });
    expect([status, existsSync(at('repaired.elog'))]).toEqual([1, false]);
    expect(stderr).toMatch(/"people" needs a new example.*--example people=VALUE/);
    expect((await wrapsmith([...words, '--example', 'people=1240'], { cwd: folder })).status).toBe(0);
    expect(await recordsOf(at('repaired.elog'), at('new.html'))).toMatchObject([{ people: '1240' }]);
  });

  test.each([
    ['challenge', '<title>Just a moment...</title><h1>atlas.example</h1><p>Enable JavaScript and cookies to continue'],
    ['login', '<title>Atlas</title><form><input name=user><input type=password><button>Go</button></form>'],
    ['consent', '<title>Atlas</title><h1>Before you continue</h1><button>Accept all</button>'],
    ['error', framed('Page not found', '<p>Try the search.')],
  ])('tells a page of the kind %s from a redesign', async (cause, html) => {
    const { at, wrapper } = await learned(old, DETAILS, { 'new.html': html });
    expect(await check(wrapper, at('new.html'))).toMatchObject({ status: 'broken', cause });
    await expect(repair(wrapper, at('new.html'))).rejects.toMatchObject({
      problem: { cause: expect.stringContaining('in place of this page') },
    });
  });
});

describe('a wrapper that a person wrote', () => {
  const rules = [
    '% All towns.',
    '@key town',
    '@field people number one',
    '@hide link, more',
    'entry(S,X) <- document(_,S), subelem(S,css("li.town"),X).',
    'town(S,X) <- entry(_,S), subelem(S,?.h2,X).',
    'link(S,X) <- entry(_,S), subelem(S,?.a,X).',
    'more(S,X) <- link(_,S), getDocument(S,X).',
    '% The last census.',
    'people(S,X) <- more(_,S), subelem(S,css("td.people"),X).',
    '',
  ].join('\r\n');
  const routesWith = (pageOf) => ({
    '/': cards(TOWNS).replace(/<h2>(\w+)/g, '<h2><a href=/$1>$1</a>'),
    ...Object.fromEntries(TOWNS.map((town) => [`/${town[0]}`, pageOf(town, SIGHTS)])),
  });

  test('is repaired on its detail pages, and keeps its other lines and its line ends', async () => {
    const routes = routesWith(townPage);
    const site = await startSite(routes);
    const wrapper = join(folderWith({ 'w.elog': rules }), 'w.elog');
    await expect(repair(wrapper, site.url())).rejects.toMatchObject({ problem: { code: 'no-fingerprint' } });
    await check(wrapper, site.url(), { record: true });
    Object.assign(routes, routesWith(newTownPage));
    expect(statusesOf(await check(wrapper, site.url()))).toMatchObject({ town: 'healthy', people: 'broken' });
    const { elog } = await repair(wrapper, site.url(), { output: wrapper });
    expect(elog.startsWith(rules.slice(0, rules.indexOf('people(S')))).toBe(true);
    expect(elog).not.toMatch(/[^\r]\n/);
    expect((await recordsOf(wrapper, site.url())).map(({ people }) => people)).toEqual(TOWNS.map((town) => town[2]));
  });

  test('gets no fingerprint from a page on which it finds nothing', async () => {
    const folder = folderWith({ 'w.elog': rules, 'new.html': table(TOWNS) });
    const { status, stderr } = await wrapsmith(['check', 'w.elog', 'new.html', '--record'], { cwd: folder });
    expect([status, readFileSync(join(folder, 'w.elog'), 'utf8')]).toEqual([1, rules]);
    expect(stderr).toContain('give nothing for entry');
  });
});

describe('a wrapper with nested lists or several rules', () => {
  /** Takes the fingerprint of some rules on `old`, and repairs them on `now`. */
  async function repairing(rules, old, now) {
    const folder = folderWith({ 'w.elog': rules.join('\n'), 'old.html': old, 'new.html': now });
    const [wrapper, page] = ['w.elog', 'new.html'].map((name) => join(folder, name));
    await check(wrapper, join(folder, 'old.html'), { record: true });
    expect((await check(wrapper, page)).cause).toBe('layout');
    await repair(wrapper, page, { output: wrapper });
    return recordsOf(wrapper, page);
  }

  const sightsOf = (at) =>
    [...SIGHTS, ...OTHER_SIGHTS]
      .slice(at, at + 2 + (at % 2))
      .map((name, index) => ({ name, fee: `€${at + index + 3}.50` }));
  const guide = (town, sight) =>
    framed(
      'Towns',
      each(TOWNS, ([name], at) => town(name, each(sightsOf(at), sight))),
    );
  const oldTown = (name, sights) => `<div class=town><h2>${name}</h2><ul>${sights}</ul></div>`;
  const oldSight = ({ name, fee }) => `<li class=sight><b>${name}</b> <i>${fee}</i>`;
  const newSight = ({ name, fee }) => `<div class=stop><span class=cost>${fee}</span><p class=what>${name}</p></div>`;

  test.each([
    ['the inner list', (name, sights) => `<div class=town><h2>${name}</h2><section>${sights}</section></div>`],
    ['both lists', (name, sights) => `<article class=place><h3>${name}</h3><section>${sights}</section></article>`],
  ])('is repaired where %s changed', async (_, newTown) => {
    const rules = [
      '@field title one',
      '@field sight many',
      '@field name one',
      '@field fee one',
      'town(S,X) <- document(_,S), subelem(S,css(".town"),X).',
      'title(S,X) <- town(_,S), subelem(S,css("h2"),X).',
      'sight(S,X) <- town(_,S), subelem(S,css(".sight"),X).',
      'name(S,X) <- sight(_,S), subelem(S,css("b"),X).',
      'fee(S,X) <- sight(_,S), subelem(S,css("i"),X).',
    ];
    expect(await repairing(rules, guide(oldTown, oldSight), guide(newTown, newSight))).toEqual(
      TOWNS.map(([title], at) => ({ title, sight: sightsOf(at) })),
    );
  });

  const contactRules = [
    '@field contact many',
    'contact(S,X) <- document(_,S), subelem(S,css(".phone"),X).',
    'contact(S,X) <- document(_,S), subelem(S,css(".mail"),X).',
  ];
  const oldContacts = framed(
    'Town hall',
    '<p><b>Phone:</b> <i class=phone>07361 520 114</i><p>Open on weekdays.<p><b>Mail:</b> <i class=mail>hall@aalen.example</i>',
  );
  const newContacts = (mail) =>
    `<title>Town hall</title><h1>Town hall</h1><dl class=kv><dt>Phone<dd>04921 870 300<dt>Built<dd>1240${mail}</dl>`;

  test('gets a new rule for each place that a field was gathered from', async () => {
    expect(await repairing(contactRules, oldContacts, newContacts('<dt>Mail<dd>mayor@emden.example'))).toMatchObject([
      { contact: ['04921 870 300', 'mayor@emden.example'] },
    ]);
  });

  test('is declined where one of those places is lost', async () => {
    await expect(repairing(contactRules, oldContacts, newContacts(''))).rejects.toThrow(/"hall@aalen.example".*lost/);
  });

  test('gets a new rule for each of the rules that stand in for one another', async () => {
    const rules = [
      '@field town one',
      '@field size one fallback',
      'entry(S,X) <- document(_,S), subelem(S,css("li.town"),X).',
      'town(S,X) <- entry(_,S), subelem(S,css("h2"),X).',
      'size(S,X) <- entry(_,S), subelem(S,css(".people"),X).',
      'size(S,X) <- entry(_,S), subelem(S,css(".guess"),X).',
    ];
    const sizeOf = (at) => (at % 2 ? `about ${at}0 thousand` : TOWNS[at][2]);
    const page = (known, guessed) =>
      framed(
        'Towns',
        `<ul>${each(TOWNS, ([name], at) => `<li class=town><h2>${name}</h2>${at % 2 ? guessed : known}${sizeOf(at)}`)}</ul>`,
      );
    expect(
      await repairing(rules, page('<p class=people>', '<p class=guess>'), page('<p class=count>', '<div class=note>')),
    ).toEqual(TOWNS.map(([town], at) => ({ town, size: sizeOf(at) })));
  });
});

describe('a run', () => {
  test('notices one changed page among many, and keeps the last file', async () => {
    const pages = Array.from({ length: 12 }, (_, at) => [
      `site/${at + 10}.html`,
      cards(TOWNS, at === 9 ? 'count' : 'people'),
    ]);
    const { at, folder } = await learned(cards(TOWNS), LIST, { ...Object.fromEntries(pages), 'out.json': 'last' });
    const whole = await wrapsmith(['run', 'w.elog', 'site', '-o', 'out.json'], { cwd: folder });
    expect([whole.status, readFileSync(at('out.json'), 'utf8')]).toEqual([1, 'last']);
    expect(whole.stderr).toContain('as on site/19.html');
    const { status, stderr } = await wrapsmith(['run', 'w.elog', 'site', '--no-page-checks'], { cwd: folder });
    expect([status, stderr]).toEqual([0, expect.stringContaining('degraded by a change of layout: people')]);
  });

  test.each([
    ['"version":1', '"version":2', 'the fingerprint has version 2'],
    ['"fill":1', '"fill":"all"', 'the fingerprint is damaged'],
  ])('goes on with a warning where the fingerprint cannot be used (%s)', async (from, to, message) => {
    const { wrapper } = await learned(cards(TOWNS), LIST);
    const cwd = folderWith({ 'w.elog': readFileSync(wrapper, 'utf8').replace(from, to), 'a.html': cards(TOWNS) });
    expect(await wrapsmith(['run', 'w.elog', 'a.html'], { cwd })).toMatchObject({
      status: 0,
      stderr: expect.stringContaining(message),
    });
    expect((await wrapsmith(['check', 'w.elog', 'a.html'], { cwd })).status).toBe(2);
  });
});

test('a fingerprint of version 1 still serves', async () => {
  const [wrapper, page] = ['test/learn/samples/fingerprint-1.elog', 'examples/shop-redesigned/page-2.html'].map(
    (path) => join(root, path),
  );
  expect((await repair(wrapper, page)).samples[0]).toMatchObject({
    name: 'Walnut writing desk',
    price: { amount: 1249 },
  });
});

test.each([
  ['file:///saved/shop/item/0', 'file:///saved/shop/seller/0', ['item/0', 'seller/0']],
  ['https://example.org/a/', 'https://example.org/a/b', ['a/', 'a/b']],
  ['1/2 cup', '1/4 cup', ['1/2 cup', '1/4 cup']],
])('the rivals %s and %s are named by what tells them apart', (one, other, ends) => {
  expect(tellingEnds([one, other])).toEqual(ends);
});

test('a page that breaks off is neither healthy nor repaired on', async () => {
  const whole = readFileSync(join(root, 'examples/shop/page-1.html'), 'utf8');
  const folder = folderWith({ 'whole.html': whole, 'cut.html': whole.slice(0, whole.indexOf('$74.50') + 2) });
  const [output, cut] = [join(folder, 'shop.elog'), join(folder, 'cut.html')];
  await learn([{ page: join(folder, 'whole.html'), values: { name: 'Oak bookshelf', price: '$189.00' } }], { output });
  for (const judge of [check, repair])
    await expect(judge(output, cut, { reporter: { fail() {} } })).rejects.toThrow('the page breaks off');
});
