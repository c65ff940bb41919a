import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { learnPlan } from '../../src/learn/learn.js';
import { each, learnFrom, pageOf, wrapperOf } from './support.js';

const FIRST = [
  { name: 'Brass lamp', price: '$49.90' },
  { name: 'Oak shelf', price: '$189.00' },
  { name: 'Wool rug', price: '$74.50' },
  { name: 'Clay mug', price: '$14.00' },
];
const SECOND = [
  { name: 'Pine desk', price: '$240.00' },
  { name: 'Linen cushion', price: null },
  { name: 'Iron teapot', price: '$38.75' },
  { name: 'Glass jug', price: '$22.50' },
  { name: 'Ash table', price: '$119.00' },
];
const wrapped = (tag, text) => (text ? `<${tag}>${text}</${tag.split(' ')[0]}>` : '');
const card = ({ name, price }) => `<div class="card"><h3>${name}</h3>${wrapped('span class="price"', price)}</div>`;
const inPairs = (items) => items.flatMap((_, at) => (at % 2 ? [] : [items.slice(at, at + 2)]));
const MENU = '<ul><li><a href="/">Home</a><li><a href="/help">Help</a></ul>';

const LAYOUTS = {
  cards: (items) => `<main>${each(items, card)}</main>`,
  'a grid of rows': (items) => each(inPairs(items), (row) => `<div class="row">${each(row, card)}</div>`),
  'a table with a header': (items) =>
    `<table><tr><th>Name<th>Code<th>Price${each(items, ({ name, price }, at) => `<tr><td>${name}<td>X${at}<td>${price ?? ''}`)}</table>`,
  'items with no classes, beside a menu': (items) =>
    `${MENU}<ol>${each(items, ({ name, price }) => `<li><a href="#">${name}</a> ${wrapped('b', price)}`)}</ol>`,
  'terms and definitions': (items) =>
    `<dl>${each(items, ({ name, price }) => `<dt>${name}</dt>${wrapped('dd', price)}`)}</dl>`,
  'headings and paragraphs': (items) =>
    `<div id="all">${each(items, ({ name, price }) => `<h2>${name}</h2><p>Well made.</p>${wrapped('p class="price"', price)}`)}</div>`,
  'two table rows for each record': (items) =>
    `<table>${each(items, ({ name, price }) => `<tr class="top"><td><a href="#">${name}</a><tr><td>${wrapped('b', price)}`)}</table>`,
  'striped rows': (items) =>
    `<div id="all">${each(items, ({ name, price }, at) => `<p class="${at % 2 ? 'odd' : 'even'}"><i>${name}</i>${wrapped('b', price)}`)}</div>`,
  'adverts among the cards': (items) =>
    `<main>${each(items, (item, at) => card(item) + (at === 2 ? '<div class="card ad"><iframe></iframe></div>' : ''))}</main>`,
  'a look-alike list at the side': (items) =>
    `<div id="results">${each(items, card)}</div><aside>${card({ name: 'Gift', price: '$1' })}${card({ name: 'Box', price: '$2' })}</aside>`,
  'sections under headings': (items) =>
    each(inPairs(items), (row, at) => `<section><h2>Part ${at}</h2>${each(row, card)}</section>`),
  'both values in one text': (items) =>
    `<ul class="all">${each(items, ({ name, price }) => `<li>${name}${price ? ` (${price})` : ''}</li>`)}</ul>`,
};

describe.each(Object.entries(LAYOUTS))('%s', (_layout, write) => {
  test.each([1, 2])('from %i of them, and a missing price stays with its record', (count) => {
    const { run } = learnFrom([[write(FIRST), FIRST.slice(0, count)]]);
    expect(run(write(FIRST))).toEqual(FIRST);
    expect(run(write(SECOND)).map(({ name, price }) => ({ name, price: price || null }))).toEqual(SECOND);
  });
});

test('any two records of any of these layouts give all the others', () => {
  const items = fc
    .uniqueArray(fc.integer({ min: 100, max: 999 }), { minLength: 4, maxLength: 9 })
    .map((numbers) =>
      numbers.map((number) => ({ name: `${FIRST[number % 4].name} N${number}`, price: `$${number}.50` })),
    );
  const cases = items.chain((all) => fc.tuple(fc.constant(all), fc.subarray(all, { minLength: 2, maxLength: 2 })));
  fc.assert(
    fc.property(fc.constantFrom(...Object.keys(LAYOUTS)), cases, (layout, [all, examples]) => {
      const html = LAYOUTS[layout](all);
      expect(learnFrom([[html, examples]]).run(html)).toEqual(all);
    }),
    { seed: 3, numRuns: 80 },
  );
});

test('two examples from one column of a grid give the cards of all its columns', () => {
  const cell = ({ name, price }) => `<td><div class="tile"><a><b>${name}</b><i>${price}</i></a></div></td>`;
  const html = `<table><tr>${each(FIRST.slice(0, 2), cell)}<tr>${each(FIRST.slice(2), cell)}</table>`;
  const all = FIRST.map(({ name }) => ({ name }));
  expect(learnFrom([[html, [all[1], all[3]]]]).run(html)).toEqual(all);
});

test('a search term that the page stresses is no label', () => {
  const results = (term) =>
    each(
      ['alpha', 'beta', 'gamma'],
      (owner) => `<li class="hit"><h3>${owner}/<em>${term}</em></h3><p>By ${owner}</p><p>Today</p>`,
    );
  const examples = ['alpha', 'beta'].map((owner) => ({ name: `${owner}/router`, about: `By ${owner}` }));
  expect(learnFrom([[results('router'), examples]]).run(results('parser'))[2].about).toBe('By gamma');
});

test('nor is one in a linked title, when only the text below it is asked for', () => {
  const hit = (term, owner) =>
    `<li class="hit"><h3><a href="/${owner}">${owner}/<em>${term}</em></a></h3><p>By ${owner}</p>`;
  const results = (term) => each(['alpha', 'beta', 'gamma'], (owner) => hit(term, owner));
  expect(learnFrom([[results('router'), [{ about: 'By alpha' }]]]).elog).not.toContain('router');
});

test("a link's text does not depend on where it leads", () => {
  const list = (folder) =>
    `<ul>${each(FIRST, ({ name }, at) => `<li class="item"><a href="${folder}${at}">${name}</a>`)}</ul>`;
  const { run } = learnFrom([[list('/goods/'), [{ name: 'Brass lamp', link: '/goods/0' }]]]);
  expect(run(list('/sale/'))[1]).toEqual({ name: 'Oak shelf', link: 'https://shop.example/sale/1' });
});

test.each([
  ['a class', '<span class="price was">$99.00</span>'],
  ['its tag', '<del class="price">$99.00</del>'],
  ['a line through it', '<del><span class="price">$99.00</span></del>'],
])('an old price that only other records have is told apart by %s', (_how, old) => {
  const html = LAYOUTS.cards(FIRST).replace('Clay mug</h3>', () => `Clay mug</h3>${old}`);
  expect(learnFrom([[html, FIRST.slice(0, 2)]]).run(html)).toEqual(FIRST);
});

test('a list inside each record', () => {
  const post = ([title, ...tags]) =>
    `<article><h2>${title}</h2>${each(tags, (tag) => `<a class="tag">${tag}</a>`)}</article>`;
  const html = each([['One', 'red', 'old'], ['Two'], ['Three', 'new']], post);
  expect(learnFrom([[html, [{ title: 'One', tags: ['red', 'old'] }]]]).run(html)).toEqual([
    { title: 'One', tags: ['red', 'old'] },
    { title: 'Two', tags: [] },
    { title: 'Three', tags: ['new'] },
  ]);
});

test.each([
  ['a list', LAYOUTS.cards(FIRST), 4],
  ['one record', `<h1>Brass lamp</h1><span class="price">$49.90</span><aside>${each(SECOND, card)}</aside>`, 1],
])('where it is left open, the page shows that it has %s', (_kind, html, count) => {
  const { run } = wrapperOf(learnPlan({ examples: [{ page: pageOf(html), records: [FIRST[0]] }] }));
  expect(run(html)).toHaveLength(count);
});

test('values from different items are refused', () => {
  const mixed = [{ name: 'Brass lamp', price: '$14.00' }, FIRST[1]];
  expect(() => learnFrom([[LAYOUTS.cards(FIRST), mixed]])).toThrow(/do not stand together/);
});

test.each([
  ['rel', '<a href="?p=1">1</a><a rel="nofollow next" href="?p=3">3</a>', 'a[rel~=next]'],
  ['words', '<a href="?p=1">Previous</a> <a href="?p=3">Next page »</a>', 'Next page'],
  ['German words', '<a href="?p=1">Zurück</a> <a href="?p=3">Weiter</a>', 'Weiter'],
  ['a label', '<a aria-label="Next page" href="?p=3"><svg></svg></a>', 'aria-label'],
  ['a class', '<div class="pager"><a class="prev" href="?p=1"></a><a class="next" href="?p=3"></a></div>', '.next'],
  ['numbers', '<p class="pagination"><a href="?p=1">1</a><b class="current">2</b><a href="?p=3">3</a>', '.current + a'],
])('the next page is found by %s', (_how, pager, rule) => {
  const { plan, elog } = learnFrom([[LAYOUTS.cards(FIRST) + pager, FIRST.slice(0, 2)]]);
  expect(plan.nextPage.follow).toBe(true);
  expect(elog.slice(elog.indexOf('next_page(S, X)'))).toContain(rule);
});

test.each(['<a href="/blog">Next steps for your home</a>', '<a href="#">Next</a>'])('%s is no next page', (link) => {
  expect(learnFrom([[LAYOUTS.cards(FIRST) + link, FIRST.slice(0, 2)]]).plan.nextPage).toBeUndefined();
});

test('a header of plain cells is no record', () => {
  const tableOf = (items) =>
    `<table><tr><td>Article<td>Cost${each(items, ({ name, price }) => `<tr><td>${name}<td>${price}`)}</table>`;
  const { run } = learnFrom([[tableOf(FIRST), FIRST.slice(1, 3)]]);
  expect([run(tableOf(FIRST)), run(tableOf(SECOND))]).toEqual([FIRST, SECOND]);
});

test.each([
  ['a link', '<tr><td><a href=/rug>Rug</a><td>Sold out'],
  ['a figure', '<tr><td><b>Rug</b><td><b>$5.00</b>'],
])('a first row with %s is a record', (_what, row) => {
  const html = `<table>${row}${each(FIRST, ({ name, price }) => `<tr><td>${name}<td>${price}`)}</table>`;
  expect(learnFrom([[html, FIRST.slice(1, 3)]]).run(html)).toHaveLength(5);
});

describe('a date as a spreadsheet saves it', () => {
  const jobs = (days) =>
    `<html lang=en><ul>${each(days, (day, at) => `<li><b>Job ${at}</b> <i>Posted ${day} 2026</i>`)}</ul>`;
  const learnWith = (posted, html) => learnFrom([[html, [{ name: 'Job 0', posted }]]]);

  test.each(['03.11.2026', '11/3/2026', '03/11/2026'])('%s is found in the spelling of the page', (posted) => {
    const html = jobs(['3 Nov', '9 Nov', '1 Dec']);
    expect(learnWith(posted, html).run(html, {})[2]).toEqual({ name: 'Job 2', posted: '2026-12-01' });
  });

  test('is refused where the page has both of its readings', () => {
    expect(() => learnWith('03/11/2026', jobs(['3 Nov', '11 Mar', '1 Dec']))).toThrow('is not on the page');
  });
});

test.each([
  ['headed rows', '<tr><th>Material<td>Steel<tr><th>Weight<td>2 kg'],
  ['plain rows', '<tr><td>Material<td>Steel<tr><td>Finish<td>Matt<tr><td>Weight<td>2 kg'],
])('a table of specifications with %s adds no variants', (_rows, specs) => {
  const html = `<table class="variants">${each(FIRST, ({ name, price }) => `<tr><td>${name}<td>${price}`)}</table><table class="specs">${specs}</table>`;
  expect(learnFrom([[html, FIRST.slice(0, 2)]]).run(html)).toEqual(FIRST);
});

test.each([
  ['after bare words', (name, badge) => `<h3>${name} ${badge}</h3>`],
  ['before bare words', (name, badge) => `<h3>${badge} ${name}</h3>`],
  ['beside a link', (name, badge) => `<h3 class="name"><a href="/">${name}</a> ${badge}</h3>`],
])('from one example, a badge %s is no part of the name', (_where, heading) => {
  const html = each(
    FIRST,
    ({ name, price }, at) =>
      `<div class="card">${heading(name, at === 2 ? '<span class="tag">New</span>' : '')}<p class="price">${price}</p></div>`,
  );
  expect(learnFrom([[html, FIRST.slice(0, 1)]]).run(html)).toEqual(FIRST);
});

test('where two rules fit and differ, the learner shows a record and asks, until that is an example', () => {
  const row = ({ name, price }, at) =>
    `<li><h3>${name}</h3><p class="shop">${price}</p><p class="online">${at === 2 ? '$70.00' : price}</p>`;
  const html = `<ul>${each(FIRST, row)}</ul>`;
  const causesWith = (examples) => {
    const causes = [];
    learnFrom([[html, examples]], { onAmbiguity: ({ cause }) => causes.push(cause) });
    return causes;
  };
  expect(causesWith(FIRST.slice(0, 2))).toEqual([
    expect.stringMatching(/"price".*Wool rug(?=.*"\$74\.50")(?=.*"\$70\.00")/),
  ]);
  expect(causesWith(FIRST.slice(1, 3))).toEqual([]);
});

test.each(Object.entries(LAYOUTS).slice(0, 4))('nothing is asked about %s', (_layout, write) => {
  learnFrom([[write(FIRST), FIRST.slice(0, 2)]], { onAmbiguity: ({ cause }) => expect.unreachable(cause) });
});
