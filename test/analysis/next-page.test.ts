import { expect, test } from 'vitest';
import { nextPagesOf } from '../../src/analysis/paging/next-page.js';
import { parsePage } from '../../src/page/page.js';

const ITEMS = ['Cox', 'Gala', 'Russet']
  .map((name) => `<div><a href="/apples/${name}">${name}</a> <a href="/apples/${name}">Read more</a></div>`)
  .join('');
const nextOf = (html, path) =>
  nextPagesOf(parsePage(`<h1>Apples</h1>${ITEMS}${html}`, { url: `https://example.org${path}` }))[0];

test.each([
  ['a word', '<a href="?page=1">Previous</a> <a href="?page=3">Next</a>', '/list?page=2', '/list?page=3'],
  ['a word in Turkish', '<a href="/l/b7">Sonraki sayfa</a>', '/l/a3', '/l/b7'],
  [
    'a word in Chinese',
    '<a href="list_2.html">下一页</a> <a href="list_9.html">末页</a>',
    '/list.html',
    '/list_2.html',
  ],
  ['older posts', '<a href="/page/4/">Older posts</a> <a href="/page/2/">Newer posts</a>', '/page/3/', '/page/4/'],
  [
    'numbers alone',
    '<p><a href="?s=0">1</a> <b>2</b> <a href="?s=40">3</a> <a href="?s=60">4</a></p>',
    '/list?s=20',
    '/list?s=40',
  ],
  [
    'numbers counted from 0',
    '<p><b>1</b> <a href="?page=1">2</a> <a href="?page=2">3</a></p>',
    '/list',
    '/list?page=1',
  ],
  [
    'an arrow beside that to the end',
    '<p class="pager"><a href="?p=2">›</a> <a href="?p=9">»</a></p>',
    '/list',
    '/list?p=2',
  ],
  ['an image', '<a href="?start=20"><img src="/i/next.gif"></a>', '/list', '/list?start=20'],
  ['a link for more', '<a href="?page=2">Load more</a>', '/list', '/list?page=2'],
  ['the head of an endless list', '<link rel="next" href="/list/page/2/">', '/list/', '/list/page/2/'],
])('the next page is found by %s', (_how, html, own, next) => {
  expect(nextOf(html, own)?.address).toBe(`https://example.org${next}`);
});

test.each([
  [
    'the last page',
    '<p><a href="?page=2">Previous</a> <a href="?page=1">1</a> <a href="?page=2">2</a> <b>3</b></p>',
    '/list?page=3',
  ],
  ['a link to the page itself', '<a href="?page=3">Next</a>', '/list?page=3'],
  ['a calendar', '<div class="calendar"><a href="/events?month=5">»</a></div>', '/list'],
  ['a slide show', '<div class="carousel"><a class="next" href="#slides">Next</a></div>', '/list'],
  ['the next post', '<a href="/plums">Next post</a>', '/pears'],
  ['the pagers of threads', '<p><a href="/t/7?page=1">1</a> <a href="/t/7?page=2">2</a></p>', '/forum'],
  ['an offer', '<a href="/delivery">Next day delivery</a>', '/list'],
])('%s gives no next page', (_what, html, own) => {
  expect(nextOf(html, own)).toBeUndefined();
});

test("a manual's next chapter is the next page, but another document", () => {
  expect(nextOf('<a rel="next" href="pruning.html">Next</a>', '/guide/planting.html')).toMatchObject({
    isSameDocument: false,
  });
  expect(nextOf('<a href="?page=2">Next</a>', '/story')).toMatchObject({ isSameDocument: true });
});
