import { expect, test } from 'vitest';
import { auto } from '../../src/commands/auto.js';
import { planOfList } from '../../src/learn/auto/auto.js';
import { findLists } from '../../src/learn/auto/lists.js';
import { each, pageOf, wrapperOf } from './support.js';

const GOODS = [
  ['Brass lamp', '$49.90', 'Ann Lee'],
  ['Oak shelf', '$189.00', 'Bo Yu'],
  ['Wool rug', '', 'Cy Oz'],
  ['Clay mug', '$14.00', 'Di Fox'],
];
const menu = (count) =>
  `<ul>${each([...Array(count).keys()], (at) => `<li><a href="/c${at}">Department ${at}</a>`)}</ul>`;
const inSite = (content) => `<html lang="en"><nav>${menu(20)}</nav>${content}<footer>${menu(12)}</footer>`;

const recordsOf = (html) => wrapperOf(planOfList(findLists(pageOf(html))[0], {})).run(html);

test.each([
  [
    'classes',
    each(
      GOODS,
      ([name, price, by]) =>
        `<div class="card"><p class="card__name">${name}</p>${price && `<p class="card__price">${price}</p>`}<p class="seller">${by}</p></div>`,
    ),
    ['name', 'price', 'seller'],
  ],
  [
    'table headers',
    `<table><tr><th>Article<th>Unit cost<th>Made by${each(GOODS, (cells) => `<tr><td>${cells.join('<td>')}`)}</table>`,
    ['article', 'unit_cost', 'made_by'],
  ],
  [
    'a header of plain cells',
    `<table><tr><td>Article<td>Unit cost<td>Made by${each(GOODS, (cells) => `<tr><td>${cells.join('<td>')}`)}</table>`,
    ['article', 'unit_cost', 'made_by'],
  ],
  [
    'labels',
    each(
      GOODS,
      ([name, price, by]) =>
        `<article><h2>${name}</h2><dl>${price && `<dt>Cost<dd>${price}`}<dt>Maker<dd>${by}</dl></article>`,
    ),
    ['title', 'cost', 'maker'],
  ],
  [
    'itemprop',
    each(
      GOODS,
      ([name, price, by]) =>
        `<div><p itemprop="model">${name}</p>${price && `<p itemprop="price">${price}</p>`}<p itemprop="brand">${by}</p></div>`,
    ),
    ['model', 'price', 'brand'],
  ],
  [
    'tags and types, in runs of siblings',
    `<div>${each(GOODS, ([name, price, by]) => `<h3>${name}</h3>${price && `<div>${price}</div>`}<p>${by}</p>`)}</div>`,
    ['title', 'price', 'text'],
  ],
])('columns are aligned, and named by %s', (_how, content, names) => {
  const records = recordsOf(inSite(content));
  expect(Object.keys(records[0])).toEqual(names);
  expect(records.map((record) => Object.values(record).map((value) => value ?? ''))).toEqual(GOODS);
});

test("links and images get columns, and the site's own words get none", () => {
  const card = ([name, , by], at) =>
    `<li><img src="/${at}.jpg"><h2><a href="/p/${at}">${name}</a></h2><p class="author">${by}</p><button>Add to cart</button>`;
  expect(recordsOf(inSite(`<ol>${each(GOODS, card)}</ol>`))[1]).toEqual({
    title: 'Oak shelf',
    author: 'Bo Yu',
    image: 'https://shop.example/1.jpg',
    url: 'https://shop.example/p/1',
  });
});

test('columns with a class in common are named by the class that tells them apart', () => {
  const card = ([name, , by], at) =>
    `<li><h2>${name}</h2><p class="subtitle author">${by}</p><p class="subtitle city">Town ${at}</p>`;
  expect(Object.keys(recordsOf(`<ul>${each(GOODS, card)}</ul>`)[0])).toEqual(['title', 'author', 'city']);
});

test('values that vary in number make a list', () => {
  const post = ([name], at) =>
    `<article><h2>${name}</h2><ul class="tags">${each(['red', 'old', 'big', 'new'].slice(at), (tag) => `<li>${tag}`)}</ul></article>`;
  expect(recordsOf(each(GOODS, post))[2]).toEqual({ title: 'Wool rug', tags: ['big', 'new'] });
});

test('other lists are offered after the main one', () => {
  const cards = each(
    GOODS,
    ([name, price, by]) => `<div class="card"><h2>${name}</h2><b>${price}</b><p>${by}</p></div>`,
  );
  const news = each(['Open on Sunday', 'New rugs are in'], (title) => `<li><h4>${title}</h4><time>3 May</time>`);
  const lists = findLists(pageOf(`<aside><ul>${news}</ul></aside><main>${cards}</main>`));
  expect(lists.map(({ count }) => count)).toEqual([4, 2]);
});

test('a page with nothing repeated has no list', () => {
  expect(findLists(pageOf('<h1>Lamp</h1><p>Made of brass.</p>'))).toEqual([]);
});

test('a badge before some of the names is not taken for the title', () => {
  const tile = ([name, price], at) =>
    `<div>${at % 2 ? '' : '<span class="text-xs">New</span>'}<span class="text-lg">${name}</span><p>${price}</p></div>`;
  expect(recordsOf(inSite(each(GOODS, tile))).map(({ title }) => title)).toEqual(GOODS.map(([name]) => name));
});

test('dates and prices that the same words lead are typed', () => {
  const item = ([name], at) =>
    `<li><h2>${name}</h2><p>Only $${at + 5}.50</p><small>Listed on ${at + 1} May 2026</small>`;
  const html = inSite(`<ul>${each(GOODS, item)}</ul>`);
  const [first] = wrapperOf(planOfList(findLists(pageOf(html))[0], {})).run(html, {});
  expect(first).toEqual({ title: 'Brass lamp', price: { amount: 5.5, currency: 'USD' }, listed_on: '2026-05-01' });
});

const dollars = (amount) => ({ amount, currency: 'USD' });

test.each([
  ['Sold out', dollars(10), null],
  ['Free', dollars(10), dollars(0)],
  ['Now $34.50', dollars(10), dollars(34.5)],
  ['Sale price: $34.50', dollars(10), dollars(34.5)],
  ['$30.00 – $40.00', '$10.00', '$30.00 – $40.00'],
  ['$3.00 per metre', '$10.00', '$3.00 per metre'],
])('among prices, "%s" leaves the column typed unless an amount or a unit would be lost', (odd, first, third) => {
  const card = ([name], at) => `<li><h2>${name}</h2><p class="price">${at === 2 ? odd : `$1${at}.00`}</p>`;
  const html = inSite(`<ul>${each(GOODS, card)}</ul>`);
  const records = wrapperOf(planOfList(findLists(pageOf(html))[0], {})).run(html, {});
  expect([records[0].price, records[2].price]).toEqual([first, third]);
});

const WORDS = 'The kettle has served us well for years, and I would buy it again.';
const POSTS = [
  ['ann', [`Hello, ${WORDS}`, 'Has anyone <a href="/x">tried the new one</a> yet?']],
  ['bo', ['I have, and it leaks at the handle after a month.']],
  ['cy', ['Hi Bo,', `Mine does <em>not</em>. ${WORDS}`, 'Thanks!']],
  ['ann', ['Then I shall keep the old one for now.']],
];
const plain = (html) => html.replace(/<[^>]+>/g, '');
const post = (name, at, body) =>
  `<div class="post"><div class="side"><a href="/members/${name}">${name}</a><dl><dt>Joined<dd>${at + 1} May 201${at}<dt>Posts<dd>${70 * at + 5}</dl></div>
  <time>${at + 3} June 2026</time>${body}<a class="button" href="/reply/${at}">Reply</a></div>`;

test.each([
  ['paragraphs', (lines) => `<div class="body">${each(lines, (line) => `<p>${line}</p>`)}</div>`],
  ['line breaks', (lines) => `<div class="body">${lines.join('<br><br>')}</div>`],
  [
    'a quotation',
    ([first, ...rest]) =>
      `<div class="body">${rest.length ? `<blockquote>${first}</blockquote>` : first}${rest.join('<br>')}</div>`,
  ],
  ['paragraphs beside its other fields', (lines) => each(lines, (line) => `<p>${line}</p>`)],
  [
    'bare text above a signature',
    (lines) => `<div class="body">${lines.join('<br>')}<div class="signature">Sent from my phone</div></div>`,
  ],
])('a post of %s is one value, and its labels are names and no columns', (_how, write) => {
  const records = recordsOf(inSite(each(POSTS, ([name, lines], at) => post(name, at, write(lines)))));
  expect(Object.keys(records[0])).toEqual(['author', 'joined', 'posts', 'date', 'text', 'author_url']);
  expect(records.map(({ text }) => text)).toEqual(POSTS.map(([, lines]) => plain(lines.join(' '))));
});

test.each([
  ['in small type', (date) => `<small>Posted: ${date}</small><hr>`],
  ['in a box', (date) => `<div class="meta">Posted: ${date}</div>`],
  ['after a bare label', (date) => `Posted: <time>${date}</time><br>`],
  ['as bare text', (date) => `Posted: ${date}<br>`],
])('a date %s above the bare text of a post is no part of that text', (_how, write) => {
  const row = ([name, lines], at) =>
    `<tr><td><a href="/members/${name}">${name}</a><td>${write(`${at + 10} March 2026`)}${lines.join('<br>')}`;
  const records = recordsOf(inSite(`<table>${each(POSTS, row)}</table>`));
  expect(records.map(({ text }) => text)).toEqual(POSTS.map(([, lines]) => plain(lines.join(' '))));
  expect(records[0].posted ?? records[0].date).toContain('10 March 2026');
});

test('replies inside comments are records of their own, and lend their parents nothing', () => {
  const comment = (at, replies = '') =>
    `<li class="comment"><b class="author">user${at}</b>${at % 2 ? `<span class="badge">Staff</span>` : ''}<p class="words">${WORDS} ${at}</p>${replies && `<ul>${replies}</ul>`}</li>`;
  const html = inSite(
    `<main><ul>${comment(0, comment(1, comment(2)) + comment(3))}${comment(4, comment(5))}${comment(6)}</ul></main>`,
  );
  expect(recordsOf(html).map(({ author, badge }) => `${author} ${badge}`)).toEqual(
    [0, 1, 2, 3, 4, 5, 6].map((at) => `user${at} ${at % 2 ? 'Staff' : null}`),
  );
});

test.each([
  ['struck out', '<s>$60.00</s> <span class="now">$45.00</span>'],
  ['named', '<span class="was">$60.00</span> <span class="now">$45.00</span>'],
  ['told by nothing but its amount', '<span class="grey">$60.00</span> <span class="red">$45.00</span>'],
])('the price is what is to be paid, where the old one is %s', (_how, reduced) => {
  const card = ([name], at) =>
    `<li><h2>${name}</h2><div>${at === 2 ? reduced : `<span class="amount">$1${at}.00</span>`}</div>`;
  const records = recordsOf(inSite(`<ul>${each(GOODS, card)}</ul>`));
  expect(records.map(({ price }) => price)).toEqual(['$10.00', '$11.00', '$45.00', '$13.00']);
  expect(records.map(({ old_price }) => old_price)).toEqual([null, null, '$60.00', null]);
});

test('a badge inside some of the headings is no part of the title', () => {
  const card = ([name, , by], at) =>
    `<li><h2>${name} ${at % 2 ? '<span class="badge">New</span>' : ''}</h2><p class="seller">${by}</p>`;
  expect(recordsOf(inSite(`<ul>${each(GOODS, card)}</ul>`)).map(({ title }) => title)).toEqual(
    GOODS.map(([name]) => name),
  );
});

test('a list that scripts only have to move into place is found', () => {
  const cards = each(GOODS, ([name, , by]) => `<div class="card"><h2>${name}</h2><p class="seller">${by}</p></div>`);
  expect(recordsOf(inSite(`<div hidden id="S:0">${cards}</div>`)).map(({ seller }) => seller)).toEqual(
    GOODS.map(([, , by]) => by),
  );
});

test('a thread that the page shows comes before the data of its scripts, though its posts are called comments', async () => {
  const names = ['Heron', 'Otter', 'Pike', 'Eel', 'Coot', 'Vole'];
  const postOf = (name, index) =>
    `<article class=comment><a class=author href=/u/${name}>${name}</a> <time>${index + 1} May 2025</time><p>${name} has lived beside this river for ${index + 10} years, and nobody has ever dredged it or mended the banks.</p></article>`;
  const crumbs = ['Home Page', 'River Talk', 'Old Bridge'].map((name, index) => ({ name, position: index + 1 }));
  const html = `<!doctype html><title>Is the bridge open?</title><script type=application/ld+json>${JSON.stringify({ itemListElement: crumbs })}</script>
    <h1>Is the bridge open?</h1><div id=comments>${names.map(postOf).join('')}</div></html>`;
  expect((await auto({ html })).records.map(({ author }) => author)).toEqual(names);
});
