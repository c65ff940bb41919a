import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeRecords } from '../../src/formats/write.js';
import { auto } from '../../src/commands/auto.js';
import { loadPage } from '../../src/engine/samples.js';
import { learn } from '../../src/commands/learn.js';
import { hasChromium } from '../support/browser.js';
import { folderWith, jsonLines, root, wrapsmith } from '../support/cli.js';
import { redirect, startSite } from '../support/site.js';
import { each } from './support.js';

const listOf = (items) =>
  `<ul>${each(items, ([name, price]) => `<li class="item"><h2>${name}</h2><b class="price">${price}</b>`)}</ul>`;
const PAGE = listOf([
  ["Ann's lamp", '$49.90'],
  ['Café table', '$1,189.00'],
  ['Wool rug', '$74.50'],
]);
const rulesOf = ({ elog }) => elog.split('\n').filter((line) => /^(?:\w|@field)/.test(line));

async function warningsOf(examples, options) {
  const warnings = [];
  await learn(examples, { ...options, reporter: { warn: ({ cause }) => warnings.push(cause) } });
  return warnings;
}

test('two examples from the shop give all its products, from a wrapper saved elsewhere', async () => {
  const cwd = folderWith({ 'wrappers/keep': '' });
  cpSync(join(root, 'examples/shop'), join(cwd, 'shop'), { recursive: true });
  const values = ['name=Brass desk lamp', 'price=$49.90', 'name=Oak bookshelf', 'price=$189.00'];
  const learned = await wrapsmith(['learn', 'shop/page-1.html', ...values, '-o', 'wrappers/shop.elog'], { cwd });
  expect(learned).toMatchObject({ status: 0, stdout: '', stderr: expect.stringContaining('Stoneware mug') });
  const records = jsonLines((await wrapsmith(['run', 'wrappers/shop.elog', '--format', 'jsonl'], { cwd })).stdout);
  expect(records).toHaveLength(12);
  expect(records.at(-1)).toMatchObject({ name: 'Glass carafe' });
});

test('a wrapper learned from a site starts there and follows its pages', async () => {
  const site = await startSite({ '/': `${PAGE}<a href="/2">Next</a>`, '/2': listOf([['Clay mug', '$14.00']]) });
  const cwd = folderWith();
  await learn([{ page: site.url(), values: { name: 'Wool rug' } }], { output: join(cwd, 'w.elog') });
  const { stdout } = await wrapsmith(['run', 'w.elog', '--format', 'jsonl'], { cwd });
  expect(jsonLines(stdout).map(({ name }) => name)).toEqual(["Ann's lamp", 'Café table', 'Wool rug', 'Clay mug']);
});

test.skipIf(!hasChromium)('a wrapper learned in a browser runs in one', async () => {
  const site = await startSite({ '/': `<body><script>document.write(${JSON.stringify(PAGE)})</script>` });
  const cwd = folderWith();
  await wrapsmith(['learn', site.url(), 'name=Wool rug', '--browser', '-o', 'w.elog'], { cwd });
  expect(jsonLines((await wrapsmith(['run', 'w.elog', '--format', 'jsonl'], { cwd })).stdout)).toHaveLength(3);
});

test('learning stops at the time limit', async () => {
  const items = Array.from({ length: 5000 }, (_, at) => [`Lamp ${at}`, `$${at}`]);
  const page = join(folderWith({ 'a.html': listOf(items) }), 'a.html');
  await expect(auto(page, { limits: { maxSeconds: 0.001 } })).rejects.toThrow(/learning took longer.*--max-seconds/s);
});

test('a next page that was not saved is offered in a comment', async () => {
  const page = join(folderWith({ 'a.html': `${PAGE}<a rel="next" href="b.html">Next</a>` }), 'a.html');
  expect((await auto(page)).elog).toContain('% next_page(S, X) <-');
});

describe('files of examples as people save them learn the same wrapper', () => {
  const rows = [
    { page: 'a.html', name: "Ann's lamp", price: '$49.90' },
    { page: 'a.html', name: 'Café table', price: '$1,189.00' },
  ];
  const records = rows.map(({ name, price }) => ({ name, price }));
  const clean = JSON.stringify([{ page: 'a.html', records }]);
  const rulesFrom = async (folder, file) =>
    rulesOf(await learn(join(folder, file), { output: join(folder, 'w.elog') }));

  test.each([
    ['commas', 'e.csv', 'page,name,price\na.html,Ann\'s lamp,$49.90\na.html,Café table,"$1,189.00"\n'],
    [
      'a BOM, semicolons and CRLF',
      'e.csv',
      "\uFEFFpage;name;price\r\na.html;Ann's lamp;$49.90\r\na.html;Café table;$1,189.00\r\n;;\r\n",
    ],
    [
      'curly quotes, case and spaces',
      'e.csv',
      'Page; name ;price\n a.html ; ANN’S  LAMP ;$ 49.90\na.html;cafe\u00a0table;$1,189.00 \n',
    ],
    ['prices that became numbers', 'e.csv', "page;name;price\na.html;Ann's lamp;49,9\na.html;Café table;1189\n"],
    ['JSON with a BOM', 'e.json', `\uFEFF${clean}`],
    ['JSON with one object', 'e.json', clean.slice(1, -1)],
  ])('%s', async (_how, file, text) => {
    const folder = folderWith({ 'a.html': PAGE, 'clean.json': clean, [file]: text });
    expect(await rulesFrom(folder, file)).toEqual(await rulesFrom(folder, 'clean.json'));
  });

  test('xlsx', async () => {
    const folder = folderWith({ 'a.html': PAGE, 'clean.json': clean });
    const columns = Object.keys(rows[0]).map((name) => ({ name }));
    await writeRecords({ columns, records: rows }, { output: join(folder, 'e.xlsx') }, console);
    expect(await rulesFrom(folder, 'e.xlsx')).toEqual(await rulesFrom(folder, 'clean.json'));
  });
});

test.each([
  ['[]', /holds no example/],
  ['[{"record": {"name": "Wool rug"}}]', /names no page/],
  ['[{"page": "a.html", "record": {"name": {"first": "Wool"}}}]', /"name" is nested/],
  ['[{"page": "a.html", "recrod": {"name": "Wool rug"}}]', /either a "record" or a list of "records"/],
  ['[{"page": "a.html", "records": []}]', /no example/],
  ['[{"page": "gone.html", "record": {"name": "Wool rug"}}]', /gone\.html/],
  ['[{"page": "a.html", "record": {"name": "Wool rag"}}]', /nearest text is "Wool rug"/],
])('%s is refused, and the saved wrapper is kept', async (text, message) => {
  const folder = folderWith({ 'a.html': PAGE, 'e.json': text, 'w.elog': 'old' });
  await expect(learn(join(folder, 'e.json'), { output: join(folder, 'w.elog') })).rejects.toThrow(message);
  expect(readFileSync(join(folder, 'w.elog'), 'utf8')).toBe('old');
});

test.each([
  [['learn', 'a.html'], 2, /no example for this page/],
  [['learn', 'a.html', 'name=Wool', 'rug'], 2, /"rug" is not of the form FIELD=VALUE/],
  [['learn', 'a.html', 'name=Wool rug', '-o', 'out.csv'], 2, /End its name in \.elog/],
  [['learn', 'a.html', 'price=9.90', '-o', 'out.elog'], 1, /"\$49\.90".*single quotes/s],
  [['auto', 'a.html', '--list', '3'], 2, /there is no list 3/],
  [['auto', 'app.html', '--save', 'out.elog'], 1, /no list of records.*--browser/s],
])('%j fails clearly', async (words, status, message) => {
  const cwd = folderWith({ 'a.html': PAGE, 'app.html': '<div id="app"></div><script src="app.js"></script>' });
  expect(await wrapsmith(words, { cwd })).toEqual({ status, stdout: '', stderr: expect.stringMatching(message) });
  expect(existsSync(join(cwd, 'out.elog'))).toBe(false);
});

test('examples that contradict each other are reported', async () => {
  const page = join(folderWith({ 'a.html': '<h1>Lamp</h1><p>Brass</p>' }), 'a.html');
  const examples = ['Lamp', 'Lamp', 'Brass'].map((name) => ({ page, record: { name } }));
  expect(await warningsOf(examples)).toEqual([expect.stringContaining('misses "Brass" and gives "Lamp"')]);
});

test('two fields that the examples cannot tell apart are reported, until one does', async () => {
  const books = [
    { author: 'Ann Lee', editor: 'Ann Lee' },
    { author: 'Bo Chan', editor: 'Cy Dunn' },
  ];
  const html = each(books, ({ author, editor }) => `<p class="item"><i>${author}</i> <b class="who">${editor}</b></p>`);
  const page = join(folderWith({ 'a.html': html }), 'a.html');
  expect(await warningsOf([{ page, records: [books[0]] }])).toEqual([
    '"author" and "editor" are read from the same place',
  ]);
  expect(await warningsOf([{ page, records: books }])).toEqual([]);
});

test('a further page on which nothing is found is reported', async () => {
  const folder = folderWith({ 'a.html': PAGE, 'b.html': '<p>Our story</p>' });
  const examples = [{ page: join(folder, 'a.html'), records: [{ name: 'Wool rug' }] }];
  expect(await warningsOf(examples, { also: [join(folder, 'b.html')] })).toEqual([
    expect.stringContaining('finds nothing'),
  ]);
});

test('auto offers the other lists, and takes one by its number', async () => {
  const news = each(['Open on Sunday', 'New rugs are in'], (title) => `<p><b>${title}</b><time>3 May</time></p>`);
  const cwd = folderWith({ 'a.html': `<main>${PAGE}</main><div>${news}</div>` });
  const main = await wrapsmith(['auto', 'a.html', '--format', 'jsonl'], { cwd });
  expect(jsonLines(main.stdout)).toHaveLength(3);
  expect(main.stderr).toContain('--list 2  2 records, such as "Open on Sunday');
  expect((await auto(join(cwd, 'a.html'), { list: 2 })).records).toHaveLength(2);
});

test('a login form in place of a page is an error, and one that was asked for is read', async () => {
  const form = '<form><label>Mail <input name=mail></label><label>Password <input type=password name=word></label>';
  const site = await startSite({ '/list': redirect('/login'), '/login': form });
  await expect(loadPage(site.url('/list'))).rejects.toMatchObject({ problem: { code: 'login-needed' } });
  expect((await loadPage(site.url('/login'))).source).toBe(site.url('/login'));
});

test('auto says why an article has no list, and takes the likeliest when asked', async () => {
  const prose = each(
    [1, 2, 3, 4, 5, 6],
    (at) => `<p>${'The ferry crossed the estuary again after a winter of repairs. '.repeat(at + 2)}</p>`,
  );
  const more = each(
    ['Open on Sunday', 'New rugs are in'],
    (title, at) => `<li><a href="/${at}">${title}</a> <time>${at + 1} May</time>`,
  );
  const cwd = folderWith({
    'a.html': `<article><h1>The ferry is back</h1>${prose}</article><aside><ul>${more}</ul></aside>`,
  });
  await expect(auto(join(cwd, 'a.html'))).rejects.toThrow(/no list.*looks like an article.*Open on Sunday.*--list 1/);
  expect((await auto(join(cwd, 'a.html'), { list: 1, reporter: { warn() {} } })).records).toHaveLength(2);
});
