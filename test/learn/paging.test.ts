import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { auto } from '../../src/commands/auto.js';
import { learn } from '../../src/commands/learn.js';
import { folderWith } from '../support/cli.js';
import { crawl } from '../support/crawl.js';
import { startSite } from '../support/site.js';

const BOATS = Array.from({ length: 23 }, (_, index) => ({
  id: 101 + index,
  name: `Boat ${index + 1}`,
  length: 7.5 + index,
}));
const NAMES = BOATS.map(({ name }) => name);
const from = (offset = 0) => BOATS.slice(Number(offset), Number(offset) + 10);
const cursorAt = (offset) => (offset < BOATS.length ? btoa(`at:${offset}`) : null);
const offsetOf = (cursor) => (cursor ? Number(atob(cursor).slice(3)) : 0);
const pageAt = (page, first = 1) => from((Number(page ?? first) - first) * 10);

function listening() {
  const problems = [];
  const note = (problem) => problems.push(problem.code);
  return { problems, options: { resume: false, reporter: { warn: note, fail: note } } };
}

const APIS = {
  'a next link': [
    '/',
    ({ query: { o = 0 } }) => ({ json: { results: from(o), next: o < 20 ? `/?o=${+o + 10}` : null } }),
  ],
  'a link that ends as false': [
    '/',
    ({ query: { o = 0 } }) => ({ json: { results: from(o), next: o < 20 && `/?o=${+o + 10}` } }),
  ],
  'a list of links': [
    '/',
    ({ query: { o = 0 } }) => ({
      json: {
        data: from(o),
        links: [{ rel: 'self', href: '/' }, ...(o < 20 ? [{ rel: 'next', href: `/?o=${+o + 10}` }] : [])],
      },
    }),
  ],
  'a link under an odd key': [
    '/',
    ({ query: { o = 0 } }) => ({ json: { value: from(o), '@odata.nextLink': o < 20 ? `/?o=${+o + 10}` : undefined } }),
  ],
  'the Link header': [
    '/',
    ({ query: { o = 0 } }) => ({
      json: from(o),
      headers: { link: o < 20 ? `</>; rel="first", </?o=${+o + 10}>; rel="next"` : '' },
    }),
  ],
  'a cursor': [
    '/?q=a%20b',
    ({ query: { after, q } }) =>
      q === 'a b' && { json: { items: from(offsetOf(after)), meta: { next_cursor: cursorAt(offsetOf(after) + 10) } } },
  ],
  'a page token': [
    '/',
    ({ query: { pageToken } }) => ({
      json: { items: from(offsetOf(pageToken)), nextPageToken: cursorAt(offsetOf(pageToken) + 10) },
    }),
  ],
  'the last id': [
    '/',
    ({ query: { starting_after: id = 100 } }) => ({ json: { data: from(id - 100), has_more: id - 100 < 13 } }),
  ],
  'an offset and a total': ['/', ({ query }) => ({ json: { total: 23, items: from(query.offset) } })],
  'an offset that it repeats': [
    '/',
    ({ query: { skip = 0 } }) => ({ json: { products: from(skip), total: 23, skip: +skip, limit: 10 } }),
  ],
  'pages from 1': ['/', ({ query: { page = 1 } }) => ({ json: { data: pageAt(page), page: +page, total_pages: 3 } })],
  'pages from 0': ['/', ({ query: { page = 0 } }) => ({ json: { hits: pageAt(page, 0), page: +page, nbPages: 3 } })],
  'pages that end in an error': [
    '/?page=1',
    ({ query: { page } }) => (page > 3 ? { status: 400 } : { json: pageAt(page) }),
  ],
  'pages that end empty': ['/?page=1', ({ query: { page } }) => ({ json: pageAt(page) })],
  'pages that repeat the last': ['/?page=1', ({ query: { page } }) => ({ json: pageAt(Math.min(page, 3)) })],
  'the number of the next page': [
    '/',
    ({ query: { page = 1 } }) => ({ json: { docs: pageAt(page), nextPage: page < 3 ? +page + 1 : null } }),
  ],
  pageInfo: [
    '/?variables=%7B%22first%22%3A10%7D',
    ({ query }) => {
      const offset = offsetOf(JSON.parse(query.variables).after);
      const pageInfo = { hasNextPage: offset < 13, endCursor: btoa(`at:${offset + 10}`) };
      return { json: { data: { boats: { edges: from(offset).map((node) => ({ node })), pageInfo } } } };
    },
  ],
};

test.each(Object.entries(APIS))('auto reads an API to its end by %s', async (_, [path, api]) => {
  const site = await startSite((request) => api(request) || undefined);
  const { problems, options } = listening();
  const { records, verdict } = await auto(site.url(path), options);
  expect(records).toMatchObject(BOATS);
  expect([problems, verdict.isComplete]).toEqual([[], true]);
});

test('a learned wrapper pages through any address that it is given, also from the cache', async () => {
  const site = await startSite(({ query: { q, o = 0 } }) => ({
    json: from(o).map((boat) => ({ ...boat, q })),
    headers: { link: o < 20 ? `</?q=${q}&o=${+o + 10}>; rel=next` : '' },
  }));
  const { elog } = await learn([{ page: site.url('/?q=a'), values: { name: 'Boat 1', length: '7.5' } }]);
  const cache = folderWith({});
  expect((await crawl(elog, site.url('/?q=b'), { cache })).names).toEqual(NAMES);
  expect((await crawl(elog, site.url('/?q=b'), { cache, offline: true })).names).toEqual(NAMES);
});

test('an error in the middle of an API leaves the run incomplete', async () => {
  const site = await startSite(({ query: { offset = 0 } }) => ({
    json: offset < 20 ? { items: from(offset) } : { error: 'Slow down' },
  }));
  const { problems, options } = listening();
  const { verdict } = await auto(site.url('/?offset=0'), options);
  expect([verdict.isComplete, problems]).toEqual([false, ['error-page']]);
});

test('a parameter that may be an id is not counted on', async () => {
  const site = await startSite(({ query }) => ({ json: from(query.p) }));
  expect((await auto(site.url('/?p=1'), { resume: false })).records).toHaveLength(10);
});

test('saved answers lead to one another', async () => {
  const answer = (offset, next) => JSON.stringify({ items: from(offset), next });
  const folder = folderWith({ 'a.json': answer(0, 'b.json'), 'b.json': answer(10, null) });
  const { records } = await auto(join(folder, 'a.json'), { save: join(folder, 'w.elog') });
  expect(records).toHaveLength(20);
  expect(readFileSync(join(folder, 'w.elog'), 'utf8')).toContain('% The next page, by the link "next".');
});

const ITEMS = `@record item
item(S,X) <- document(_,S), subelem(S,?.items,X).
name(S,X) <- item(_,S), subelem(S,.name,X).
`;

test.each([
  ['{"body": {"v": {"page": 1}}}', '{"change": "v.page", "by": 1}', '/ {"v":{"page":2}}'],
  [
    '{"body": {"q": "${HOME}"}}',
    '{"change": "after", "to": "{S}"}',
    `/ {"q":"${process.env.HOME}","after":"\${PATH}"}`,
  ],
  ['{"body": "q=a+b&from=0"}', '{"change": "from", "by": 10}', '/ q=a+b&from=10'],
  ['{"method": "GET"}', '{"change": "?page", "by": 1, "from": 1}', '/?page=2 '],
])('the request %s goes on by %s', async (first, next, sent) => {
  const site = await startSite(() => ({ json: { items: from(), next: '${PATH}' } }));
  const paging = `@request {"url": "${site.url()}", ${first.slice(1)}
    next(S,X) <- document(_,S), subelem(S,.next,X).
    document(S,X) <- next(_,S), getDocument(S,${next},X).`;
  await crawl(ITEMS + paging, [], { maxPages: 2 });
  expect(`${site.requests[1].url} ${site.requests[1].body}`).toBe(sent);
});

test('a faulty way of going on is refused', async () => {
  const paging = 'document(S,X) <- item(_,S), getDocument(S,{"change": "?page"},X).';
  await expect(crawl(ITEMS + paging, 'a.json')).rejects.toThrow('this does not say how to go on');
});

describe('the state of a page', () => {
  const state = (page) =>
    JSON.stringify({
      menu: [
        { title: 'Home page', to: '/' },
        { title: 'About us', to: '/us' },
      ],
      props: { boats: pageAt(page), page: +page, totalPages: 3 },
    });
  const SHELLS = {
    'a JSON script': (json) => `<div id=app></div><script id="data" type="application/json">${json}</script>`,
    'an assignment': (json) =>
      `<script>var a = {"props": {"boats": [1]}}</script><script>window.__STATE__ = ${json};</script>`,
    'an attribute': (json) => `<div data-page='${json}'></div><script src=app.js></script>`,
  };

  test.each(Object.entries(SHELLS))('gives its list from %s', async (_, shell) => {
    const site = await startSite(
      ({ query: { page = 1 } }) => `<!DOCTYPE html><html><body>${shell(state(page))}</body></html>`,
    );
    const { problems, options } = listening();
    expect((await auto(site.url(), options)).records).toMatchObject(BOATS);
    const { elog } = await learn([{ page: site.url(), values: { name: 'Boat 2', length: '$8.50' } }], options);
    const { names, failed } = await crawl(elog, []);
    expect([names, failed, problems]).toEqual([NAMES, [], []]);
  });

  test('is not taken for content where it holds only settings', async () => {
    const site = await startSite({
      '/': `<html><script>config = ${JSON.stringify({
        features: [
          { key: 'a', on: true },
          { key: 'b', on: false },
        ],
      })}</script></html>`,
    });
    await expect(auto(site.url())).rejects.toThrow('--browser');
  });
});

test('each member of an item is a column, and an array stays a list', async () => {
  const items = [1, 2].map((id) => ({
    ...(id > 1 && { id }),
    owner: { id: 7, fullName: `Ann ${id}` },
    tags: ['oak'],
    sails: [{ area: id }],
  }));
  const { records } = await auto(join(folderWith({ 'a.json': JSON.stringify({ items }) }), 'a.json'));
  expect(records[0]).toMatchObject({
    id: null,
    owner_id: 7,
    owner_full_name: 'Ann 1',
    tags: ['oak'],
    sails: [{ area: 1 }],
  });
});

describe('a list with more than was read', () => {
  const ROWS =
    '@record item\nitem(S,X) <- document(_,S), subelem(S,css("li"),X).\nname(S,X) <- item(_,S), subtext(S,".+",X).\n';
  const NEXT = 'next(S,X) <- document(_,S), subelem(S,css("a"),X).\ndocument(S,X) <- next(_,S), getDocument(S,X).';
  const html = (above, below = '', offset = 0) =>
    `<html><p>${above}</p><ul>${from(offset)
      .map(({ id, name }) => `<li class="boat${id % 2 ? ' sale' : ''}">${name}`)
      .join('')}</ul>${below}</html>`;
  const json = (about) => ({ json: { items: from(), ...about } });
  const paged =
    (total) =>
    ({ query: { o = 0 } }) =>
      html(`${total} results`, o < 20 ? `<a href="/?o=${+o + 10}">on</a>` : '', o);

  test('is told by auto, which reads one page unless it is asked for more', async () => {
    const rows = from().map(({ name, length }) => `<li><b>${name}</b> <i>${length} m</i>`);
    const site = await startSite({
      '/': `<html><p>23 results</p><ul>${rows.join('')}</ul><a rel=next href="/?page=2">Next</a></html>`,
    });
    const { problems, options } = listening();
    await auto(site.url(), { ...options, maxDepth: 0 });
    expect(problems).toEqual([]);
    await auto(site.url(), options);
    expect(problems).toEqual(['more-records']);
  });

  test.each([
    ['failed', 'hasNextPage', ITEMS, json({ pageInfo: { hasNextPage: true } })],
    ['failed', 'a next link', ITEMS, json({ next: '/2' })],
    ['failed', 'a Link header', ITEMS, { ...json({}), headers: { link: '</2>; rel="next"' } }],
    ['failed', 'page 1 of 3', ITEMS, json({ meta: { page: 1, pages: 3 } })],
    [
      'failed',
      'a cursor that the site ignores',
      `${ITEMS}n(S,X) <- document(_,S), subelem(S,.next,X).\ndocument(S,X) <- n(_,S), getDocument(S,{"change": "?c", "to": "{S}"},X).`,
      json({ next: 'abc' }),
    ],
    ['warned', 'a total', ITEMS, json({ total: 57 })],
    ['warned', 'a number of results', ROWS, html('<b>57</b> results')],
    ['warned', 'a range', ROWS, html('Showing 1–10 of 1,057')],
    ['warned', 'a button', ROWS, html('', '<button>Load more</button>')],
    ['warned', 'pages that end early', ROWS + NEXT, paged(57)],
    ['silent', 'pages that add up', ROWS + NEXT, paged(23)],
    ['silent', 'the last page', ROWS, html('Showing 48–57 of 57')],
    ['silent', 'a filter of the shop', ROWS, html('<label>57 items</label>')],
    ['silent', 'a hidden button', ROWS, html('', '<button hidden>Load more</button>')],
    ['silent', 'a selector that filters', ROWS.replace('"li"', '"li.sale"'), html('10 results')],
    ['silent', 'a condition that filters', ROWS.replace('"li"),X)', '"li"),X), contains(X,"1")'), html('10 results')],
    ['silent', 'a filter in JSON', ITEMS.replace('items,X)', 'items,X), contains(X,"Boat 2")'), json({ total: 10 })],
    ['silent', 'a range of records', ITEMS.replace('items,X)', 'items,X) [1,3]'), json({ has_more: true })],
    ['silent', 'the sum of a bill', ITEMS, json({ total: 570, tax: 20 })],
    ['silent', 'another list', ITEMS, json({ reviews: { nodes: [{ a: 1 }], pageInfo: { hasNextPage: true } } })],
    ['silent', 'a limit on pages', ITEMS, json({ has_more: true }), { maxPages: 1 }],
    ['silent', 'a range of pages', ITEMS, json({ has_more: true }), {}, '/?page={1..2}'],
  ])('has %s on %s', async (outcome, _, wrapper, reply, options = {}, path = '/') => {
    const site = await startSite({ '/': reply });
    const { failed, warned } = await crawl(wrapper, site.url(path), options);
    expect({ failed, warned }).toEqual({
      failed: [],
      warned: [],
      ...(outcome !== 'silent' && { [outcome]: ['more-records'] }),
    });
  });
});
