import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { folderWith } from '../support/cli.js';
import { crawl, LIST, LIST_WITH_DETAILS, listPage, urlsOf } from '../support/crawl.js';
import { redirect, startSite } from '../support/site.js';

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const chain =
  (length) =>
  ({ query: { p } }) =>
    listPage([p], p < length && `?p=${Number(p) + 1}`);

describe('pagination', () => {
  test('next links are followed, each once, whatever their fragments and loops', async () => {
    const site = await startSite({
      '/1': listPage(['a'], '/2#top', '/2'),
      '/2': listPage(['b'], '/1', '/3'),
      '/3': listPage(['c'], '/3', 'mailto:shop@example.org'),
    });
    const { names, records, failed } = await crawl(LIST, site.url('/1'));
    expect([names.join(''), failed, urlsOf(site)]).toEqual(['abc', [], ['/1', '/2', '/3']]);
    expect(records[1]._source).toBe(site.url('/2'));
  });

  test('numbered pages come in the order of their numbers, however slow each is', async () => {
    const site = await startSite(async ({ query }) => {
      const page = Number(query.p);
      await pause((page * 7) % 20);
      const near = [1, page - 1, page + 1, page + 2, 9].filter((number) => number >= 1 && number <= 9);
      return listPage([page], ...near.map((number) => `?p=${number}`));
    });
    expect((await crawl(LIST, site.url('/?p=1'))).names.join('')).toBe('123456789');
    expect(site.requests).toHaveLength(9);
  });

  test('it stops on repeated content', async () => {
    const site = await startSite(
      ({ query: { p } }) => `<p>Page ${p}${listPage([Math.min(p, 3)], `?p=${Number(p) + 1}`)}`,
    );
    const { names, progress } = await crawl(LIST, site.url('/?p=1'));
    expect([names.join(''), progress.skipped, site.requests.length]).toEqual(['123', { repeated: 1 }, 4]);
  });

  const pager = '<b>1</b> <a href="?p=2">2</a>';
  test.each([
    ['a link to page 2', pager, '/?p=1', { failed: ['repeated-page'], warned: [] }],
    ['a count of pages', 'Page 1 of 12', '/?p=1', { failed: ['repeated-page'], warned: [] }],
    ['a total', '<p>57 results</p>', '/?p=1', { failed: ['repeated-page'], warned: [] }],
    ['only a next link', 'Page 1 of 1', '/?p=1', { failed: [], warned: ['repeated-page'] }],
    ['a link to page 2, in a range', pager, '/?p={1..}', { failed: ['repeated-page'], warned: [] }],
  ])('a second page that repeats the first, which has %s, is reported', async (_, note, start, expected) => {
    const next = (p) => !start.includes('{') && `?p=${Number(p) + 1}`;
    const site = await startSite(({ query: { p } }) => listPage(['a', 'b', 'c'], next(p)) + note);
    const { names, failed, warned } = await crawl(LIST, site.url('/') + start.slice(1));
    expect({ names, failed, warned: warned.filter((code) => code !== 'no-match') }).toEqual({
      names: ['a', 'b', 'c'],
      ...expected,
    });
  });

  const picking = LIST.replace('css("li"),X)', 'css("li"),X), X > 52');
  test.each([
    ['keep', `@field name keep > 52\n${LIST}`, {}, { names: ['53'], failed: [] }],
    ['a condition', picking, {}, { names: [], failed: ['endless-pages'] }],
    ['a condition and a limit', picking, { maxPages: 60 }, { names: ['53'], failed: [] }],
  ])('it loses no record in silence after 50 pages that are emptied by %s', async (_, wrapper, options, expected) => {
    const site = await startSite((request) => `Page ${request.query.p}${chain(53)(request)}`);
    expect(await crawl(wrapper, site.url('/?p=1'), options)).toMatchObject(expected);
  });

  test('it gives up on endless empty pages', async () => {
    const site = await startSite(({ query: { p } }) => `Page ${p}${listPage(p < 2 ? [p] : [], `?p=${Number(p) + 1}`)}`);
    expect(await crawl(LIST, site.url('/?p=1'))).toMatchObject({ names: ['1'], warned: ['endless-pages'] });
  });

  test.each([
    [{ maxPages: 3 }, '123', ['page-limit']],
    [{ maxPages: 6 }, '123456', []],
    [{ maxDepth: 1 }, '12', []],
  ])('%j bounds it', async (options, expected, warnings) => {
    const site = await startSite(chain(6));
    const { names, warned } = await crawl(LIST, site.url('/?p=1'), options);
    expect([names.join(''), warned, site.requests.length]).toEqual([expected, warnings, expected.length]);
  });

  test('a JSON API with a cursor', async () => {
    const pages = { '': [['a', 'b'], 'x&y=/'], 'x&y=/': [['c'], null] };
    const site = await startSite(({ query, body }) => {
      const [items, cursor] = pages[query.after ?? JSON.parse(body || '{}').after ?? ''];
      return { json: { items: items.map((name) => ({ name })), cursor } };
    });
    for (const request of ['"/api?after={S}"', '{"url": "/api", "body": {"after": "{S}"}}']) {
      const wrapper = `
        item(S,X) <- document(_,S), subelem(S,?.items,X).
        name(S,X) <- item(_,S), subelem(S,.name,X).
        cursor(S,X) <- document(_,S), subelem(S,?.cursor,X).
        document(S,X) <- cursor(_,S), getDocument(S,${request},X).`;
      expect((await crawl(wrapper, site.url('/api'))).names).toEqual(['a', 'b', 'c']);
    }
    expect(site.requests.map(({ method }) => method)).toEqual(['GET', 'GET', 'GET', 'POST']);
  });
});

describe('list to detail', () => {
  test('a detail page that waits for its scripts fails', async () => {
    const site = await startSite({
      '/': `<script></script>${listPage(['a', 'b'])}`,
      '/items/a': '<h1>A</h1><script></script>',
      '/items/b': '<div id=app>Loading...</div><script src=app.js></script>',
    });
    const { problems } = await crawl(LIST_WITH_DETAILS, site.url());
    const warnings = problems.filter(({ code }) => code === 'built-by-scripts');
    expect(warnings.map(({ at }) => at.file)).toEqual([site.url('/items/b')]);
  });

  test('a link to a route of the same page needs a browser', async () => {
    const site = await startSite({ '/': '<ul><li><a href="#/items/a">a</a><li><a href="#top">b</a></ul>' });
    expect(await crawl(LIST_WITH_DETAILS, site.url())).toMatchObject({ failed: ['built-by-scripts'] });
  });

  const shop = () =>
    startSite(async ({ path }) => {
      if (path === '/') return listPage(['a', 'b', 'a'], '/2');
      if (path === '/2') return listPage(['gone', 'b', 'moved']);
      if (path === '/items/moved') return redirect('/items/new');
      await pause(path.endsWith('a') ? 50 : 0);
      return path.endsWith('gone') ? undefined : `<h1>${path.slice(7).toUpperCase()}</h1>`;
    });

  test('both merge into one record, no page is fetched twice, and a failed one leaves its fields empty', async () => {
    const site = await shop();
    const { records, failed } = await crawl(LIST_WITH_DETAILS, site.url());
    expect(records.map(({ name, title }) => `${name}:${title}`).join()).toBe('a:A,b:B,a:A,gone:null,b:B,moved:NEW');
    expect([failed, urlsOf(site).length]).toEqual([['not-found'], new Set(urlsOf(site)).size]);
  });

  test('the list of failures can be fed back in', async () => {
    const site = await shop();
    const failed = join(folderWith(), 'failed.txt');
    await crawl(LIST_WITH_DETAILS, site.url(), { failed });
    expect(readFileSync(failed, 'utf8')).toBe(
      `# ${site.url('/items/gone')}: the site answered 404 Not Found\n${site.url('/2')}\n`,
    );
    expect((await crawl(LIST_WITH_DETAILS, `@${failed}`, { failed })).names).toEqual(['gone', 'b', 'moved']);
  });

  test('a record that the page limit would leave incomplete is left out', async () => {
    const { records } = await crawl(LIST_WITH_DETAILS, (await shop()).url(), { maxPages: 2 });
    expect(records).toMatchObject([{ name: 'a', title: 'A' }]);
  });

  test('hooks change and drop requests, pages and records', async () => {
    const site = await shop();
    const hooks = join(
      folderWith({
        'hooks.mjs': `
          export const onRequest = (request) => !request.url.endsWith('gone') && { ...request, headers: { signed: 'yes' } };
          export const onPage = ({ text }) => text.replace('<h1>', '<h1>é');
          export function onRecord(record) {
            if (record.name === 'moved') throw new Error('odd');
            return record.name === 'a' ? null : { ...record, name: record.name + '!' };
          }`,
      }),
      'hooks.mjs',
    );
    const { records, failed } = await crawl(LIST_WITH_DETAILS, site.url(), { hooks });
    expect(records.map(({ name, title }) => name + title)).toEqual(['b!éB', 'gone!null', 'b!éB']);
    expect([failed, site.requests.every(({ headers }) => headers.signed)]).toEqual([['hook-failed'], true]);
  });
});

describe('start addresses', () => {
  test.each([
    ['{1..3}', '1,2,3'],
    ['{3..1}', '3,2,1'],
    ['{08..10}', '08,09,10'],
    ['{0..40..20}', '0,20,40'],
    ['{1..2}-{1..2}', '1-1,1-2,2-1,2-2'],
  ])('the range %s', async (range, expected) => {
    const site = await startSite(({ query }) => listPage([query.p]));
    expect((await crawl(LIST, site.url(`/?p=${range}`))).names.join()).toBe(expected);
  });

  test.each([
    ['a missing page', () => undefined],
    ['an empty page', (page) => `No results on page ${page}`],
    ['the last page again', () => listPage([3])],
    ['a redirect to the first', () => redirect('?p=1')],
  ])('a range with no end stops at %s', async (_name, beyond) => {
    const site = await startSite(({ query: { p } }) => (p <= 3 ? listPage([p]) : beyond(p)));
    const { names, failed } = await crawl(LIST, site.url('/?p={1..}'));
    expect([names.join(''), failed, urlsOf(site).includes('/?p=5')]).toEqual(['123', [], false]);
  });

  test('a list, and a column of a table', async () => {
    const site = await startSite(({ path }) => listPage([path.slice(1)]));
    const [a, b] = ['/a', '/b'].map(site.url);
    const folder = folderWith({
      'list.txt': `\uFEFF# Shops\r\n${a}\r\n\r\n "${b}" \r\n${a}`,
      'bare.csv': `${a}\n${b}\n`,
      'one.csv': `Name;Link\nFirst;${a}\nNone;\nSecond;${b}\n`,
      'two.csv': `home,shop\n${b},${a}\n${a},${b}\n`,
    });
    for (const list of ['list.txt', 'bare.csv', 'one.csv', 'two.csv#Shop'])
      expect((await crawl(LIST, `@${join(folder, list)}`)).names, list).toEqual(['a', 'b']);
    expect((await crawl(LIST, `@${join(folder, 'two.csv')}`)).failed).toEqual(['unknown-column']);
  });

  test('sitemaps, from robots.txt through an index, packed or not, and filtered', async () => {
    const routes = { '/items/a': listPage(['a']), '/items/b': listPage(['b']), '/about': listPage(['about']) };
    const site = await startSite(routes);
    const map = (root, entry, paths) =>
      `<?xml version="1.0"?><${root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">` +
      `${paths.map((path) => `<${entry}><loc> ${site.url(path)} </loc></${entry}>`).join('')}</${root}>`;
    Object.assign(routes, {
      '/robots.txt': `Sitemap: ${site.url('/index.xml')}`,
      '/index.xml': map('sitemapindex', 'sitemap', ['/1.xml', '/index.xml', '/2.xml.gz']),
      '/1.xml': map('urlset', 'url', ['/items/a', '/about']),
      '/2.xml.gz': { body: gzipSync(map('urlset', 'url', ['/items/b'])) },
    });
    expect((await crawl(LIST, `@${site.url('/robots.txt')}`)).names).toEqual(['a', 'about', 'b']);
    expect((await crawl(LIST, `@${site.url('/index.xml')}#/items/`)).names).toEqual(['a', 'b']);
  });
});

describe('forms and parameters', () => {
  const SEARCH = `@param town${LIST}
    form(S,X) <- document(_,S), subelem(S,?.form,X).
    document(S,X) <- form(_,S), submit(S,{"town": "{town}"},X).`;

  test('a search form runs once for each row of a table, whose columns are copied in', async () => {
    const site = await startSite({
      '/': '<form method=post action=/found><input type=hidden name=token value=t><input name=town></form>',
      '/found': ({ body }) => listPage([body]),
    });
    const paramSets = join(folderWith({ 'towns.csv': 'Town;id\r\nKöln;007\r\n\r\nA & B;8\r\n' }), 'towns.csv');
    expect((await crawl(SEARCH, site.url(), { paramSets })).records).toMatchObject([
      { town: 'Köln', id: '007', name: 'token=t&town=K%C3%B6ln' },
      { town: 'A & B', id: '8', name: 'token=t&town=A+%26+B' },
    ]);
    expect(urlsOf(site)).toEqual(['/', '/found', '/found']);
  });

  test('inputs do not get each other’s results from a site that keeps the search in the session', async () => {
    const searches = new Map();
    let visitors = 0;
    const site = await startSite({
      '/': () => ({ headers: { 'set-cookie': `id=${++visitors}` }, body: '<form method=post action=/search></form>' }),
      '/search': ({ headers, body }) => searches.set(headers.cookie, body.slice(5)) && redirect('/found?p=1'),
      '/found': ({ headers, query: { p } }) => listPage([searches.get(headers.cookie) + p], p < 2 && '?p=2'),
    });
    const { names } = await crawl(SEARCH, site.url(), { paramSets: [...'abc'].map((town) => ({ town })) });
    expect(names.join()).toBe('a1,a2,b1,b2,c1,c2');
  });

  test('postbacks page through a list', async () => {
    const site = await startSite(({ body }) => {
      const sent = new URLSearchParams(body);
      const page = sent.get('__EVENTTARGET') === 'next' && !sent.has('go') ? Number(sent.get('__VIEWSTATE')) + 1 : 1;
      return `<form method=post><input type=hidden name=__VIEWSTATE value=${page}><input type=submit name=go>
        ${listPage([page])}${page < 3 ? '<b>Next</b>' : ''}</form>`;
    });
    const wrapper = `${LIST}on(S,X) <- document(_,S), subelem(S,?.b,X).
      document(S,X) <- on(_,S), submit(S,{"__EVENTTARGET": "next"},X).`;
    expect((await crawl(wrapper, site.url())).names.join('')).toBe('123');
  });

  test('a form sends what a browser would', async () => {
    const site = await startSite({
      '/': `<form action="/found?old=1#top"><input name=off disabled><input type=checkbox name=c checked>
        <input type=checkbox name=no><input type=radio name=r value=1><input type=radio name=r value=2 checked>
        <select name=town><option value=1>Bath<option value=2>York</select><select name=s><option>x<option>y</select>
        <textarea name=t>a\nb</textarea><button name=go value=1></button><button name=other></button></form>`,
      '/found': listPage(['a']),
    });
    await crawl(SEARCH, site.url(), { params: { town: 'york' } });
    expect(urlsOf(site)[1]).toBe('/found?c=on&r=2&town=2&s=x&t=a%0D%0Ab&go=1');
  });

  test.each([
    [{}, 'the parameter "town" has no value'],
    [{ params: { twon: 'a' } }, 'Did you mean "town"?'],
  ])('%j is refused before anything is fetched', async (options, message) => {
    await expect(crawl(SEARCH, 'a.html', options)).rejects.toThrow(message);
  });
});
