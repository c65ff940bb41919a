import { expect, test } from 'vitest';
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
