import { expect, test } from 'vitest';
import { findLists } from '../../src/learn/auto/lists.js';
import { nestedPlanOfList } from '../../src/learn/nested/auto.js';
import { learnNested } from '../../src/learn/nested/examples.js';
import { each, pageOf, wrapperOf } from './support.js';

const learned = (html, records) => wrapperOf(learnNested({ examples: [{ page: pageOf(html), records }] })).run(html);
const found = (html) => wrapperOf(nestedPlanOfList(findLists(pageOf(html))[0], {})).run(html);

const ROPES = [
  {
    name: 'Hemp rope',
    sizes: [
      ['10 mm', '$4.00'],
      ['12 mm', '$5.00'],
      ['16 mm', '$7.50'],
    ],
  },
  {
    name: 'Jute rope',
    sizes: [
      ['8 mm', '$2.00'],
      ['10 mm', '$3.00'],
    ],
  },
  { name: 'Coir rope', sizes: [] },
  { name: 'Flax rope', sizes: [['20 mm', '$9.00']] },
].map(({ name, sizes }) => ({ name, sizes: sizes.map(([size, price]) => ({ size, price })) }));
const sizeOf = ({ size, price }) => `<li><span class="size">${size}</span> <span class="price">${price}</span></li>`;
const SHOP = `<main>${each(ROPES, ({ name, sizes }) => `<div class="card"><h2>${name}</h2><p>About ${name}, laid by hand.</p><ul class="sizes">${each(sizes, sizeOf)}</ul></div>`)}</main>`;

test('the records of a list hold their own smaller records', () => {
  for (const example of [ROPES[1], ROPES[3]]) expect(learned(SHOP, [example])).toEqual(ROPES);
  expect(
    learned(
      SHOP,
      ROPES.slice(0, 2).map(({ sizes }) => ({ sizes })),
    ),
  ).toEqual(ROPES.flatMap(({ sizes }) => (sizes.length > 0 ? { sizes } : [])));
  expect(found(SHOP).map(({ title, sizes }) => ({ name: title, sizes }))).toEqual(ROPES);
});

test('a list of records in one example cannot be a text in another', () => {
  expect(() => learned(SHOP, [ROPES[0], { name: 'Jute rope', sizes: '8 mm' }])).toThrow(
    /list of records in one example/,
  );
});

const POSTS = [
  [
    'ann',
    'Which lamp is best for a small cabin?',
    [
      ['bob', 'The Aldo, without any doubt.', [['ann', 'Thank you, I will try that one.', []]]],
      ['eve', 'Anything with a gimbal will do.', []],
    ],
  ],
  ['cy', 'Candles have served me well for years.', []],
  ['dee', 'Torches are safer than either of them.', []],
];
const body = (who, text) => `<span class="author">${who}</span><p>${text}</p>`;
const THREADS = {
  'inside their parents': function inside(posts) {
    return `<ol>${each(posts, ([who, text, replies]) => `<li class="c">${body(who, text)}${replies.length > 0 ? inside(replies) : ''}</li>`)}</ol>`;
  },
  'after their parents': function after(posts) {
    return each(
      posts,
      ([who, text, replies]) =>
        `<div class="comment">${body(who, text)}</div><div class="replies">${after(replies)}</div>`,
    );
  },
  'in a flat list': function flat(posts, depth = 1) {
    return each(
      posts,
      ([who, text, replies]) =>
        `<div class="comment depth-${depth}">${body(who, text)}</div>${flat(replies, depth + 1)}`,
    );
  },
};

test.each(Object.entries(THREADS))('every post knows its parent where replies stand %s', (_, write) => {
  const html = `<main><h1>Lamps</h1>${write(POSTS)}</main>`;
  const tree = (records) => records.map(({ author, post_id, parent_id }) => `${author} ${post_id} ${parent_id}`);
  const wanted = ['ann 1 null', 'bob 2 1', 'ann 3 2', 'eve 4 1', 'cy 5 null', 'dee 6 null'];
  for (const [author, text] of POSTS.slice(0, 2)) expect(tree(learned(html, [{ author, text }]))).toEqual(wanted);
  const records = found(html);
  expect(tree(records)).toEqual(wanted);
  expect(Object.values(records[0])).toEqual(['ann', POSTS[0][1], '1', null]);
});

test('a list inside a record is no thread', () => {
  const html = `<ul>${each(ROPES, ({ name, sizes }) => `<li><b>${name}</b><i>new</i><ul>${each(sizes, ({ size, price }) => `<li><b>${size}</b><i>${price}</i></li>`)}</ul></li>`)}</ul>`;
  expect(
    learned(
      html,
      ROPES.slice(0, 2).map(({ name }) => ({ name })),
    ),
  ).toEqual(ROPES.map(({ name }) => ({ name })));
});

test.each([
  ['a class of layout', 'box', 'main'],
  ['the class of a thread around them', 'box', 'comments'],
  ['the class of the posts', 'comment', 'main'],
])('boxes inside each post are no replies, though they have %s', (_, kind, around) => {
  const posts = ['ann', 'bob', 'cy', 'dee', 'eve'].map((author, at) => ({
    author,
    text: `I have used lamp ${at} in my cabin for years, and it has never let me down.`,
  }));
  const box = (head, words, inner = '') => `<div class="${kind}">${body(head, words)}${inner}</div>`;
  const figures = (at) => box('Joined', `201${at}`, box('Posts', 7 * at)) + (at % 2 ? box('Likes', at) : '');
  const html = `<div class="${around}">${each(posts, ({ author, text }, at) => box(author, text, figures(at)))}</div>`;
  expect.soft(learned(html, posts.slice(0, 2))).toEqual(posts);
  expect(found(html).map(({ author }) => author)).toEqual(posts.map(({ author }) => author));
});

const SIZES = [
  { size: 'S', code: 'HS-1-S' },
  { size: 'M', code: 'HS-1-M' },
];
const rows = (sizes) => each(sizes, ({ size, code }) => `<tr><td>${size}<td>${code}`);

test.each([
  ['a heading', (sizes) => `<h2>Sizes</h2><table>${rows(sizes)}</table>`],
  ['a label', (sizes) => `<p>Choose one:</p><div><table>${rows(sizes)}</table></div>`],
  ['a heading further up', (sizes) => `<h2>Sizes</h2><p>We have ${sizes.length}.</p><table>${rows(sizes)}</table>`],
  ['a caption', (sizes) => `<table><caption>Sizes</caption>${rows(sizes)}</table>`],
  ['a row of headers', (sizes) => `<table><thead><tr><th>Size<th>Code<tbody>${rows(sizes)}</table>`],
  ['no words of its own', (sizes) => `<table>${rows(sizes)}</table>`],
])('a list with %s is empty on a page that lacks it, and no other takes its place', (_, write) => {
  const specs =
    '<h2>Specifications</h2><table><tr><td>Material<td>Jute<tr><td>Weight<td>2 kg<tr><td>Origin<td>India</table>';
  const page = ({ name, sizes }) => `<main><h1>${name}</h1>${sizes.length > 0 ? write(sizes) : ''}${specs}</main>`;
  const ropes = ['Jute rope', 'Hemp rope', 'Twine'].map((name, at) => ({ name, sizes: SIZES.slice(at) }));
  const { run } = wrapperOf(
    learnNested({ examples: [{ page: pageOf(page(ropes[0])), records: [ropes[0]], isList: false }] }),
  );
  expect(ropes.flatMap((rope) => run(page(rope)))).toEqual(ropes);
});
