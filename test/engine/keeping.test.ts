// What a run leaves on disk: the cache, saved files, and the keys of --new-only.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { PageCache } from '../../src/fetch/web/cache.js';
import { safeName } from '../../src/engine/files.js';
import { folderWith } from '../support/cli.js';
import { crawl, LIST, LIST_WITH_DETAILS, listPage, urlsOf } from '../support/crawl.js';
import { startSite } from '../support/site.js';

describe('the cache', () => {
  test.each([
    ['etag', 'if-none-match', ['"1"', '"2"']],
    ['last-modified', 'if-modified-since', ['Mon, 01 Jan 2024 00:00:00 GMT', 'Tue, 02 Jan 2024 00:00:00 GMT']],
  ])('asks whether a page has changed, by %s', async (header, condition, stamps) => {
    let edition = 0;
    const site = await startSite(({ headers }) =>
      headers[condition] === stamps[edition]
        ? { status: 304 }
        : { headers: { [header]: stamps[edition] }, body: listPage([edition]) },
    );
    const cache = folderWith();
    const names = async () => (await crawl(LIST, site.url(), { cache })).names.join();
    expect([await names(), await names(), (edition = 1), await names()]).toEqual(['0', '0', 1, '1']);
    expect(site.requests.map(({ response }) => response.statusCode)).toEqual([200, 304, 200]);
  });

  test('--offline repeats a crawl with no request, and names what it lacks', async () => {
    const site = await startSite({ '/1': listPage(['a']), '/items/a': '<h1>A</h1>' });
    const options = { cache: folderWith(), provenance: true };
    const online = await crawl(LIST_WITH_DETAILS, site.url('/{1..}'), options);
    site.requests.length = 0;
    const offline = await crawl(LIST_WITH_DETAILS, ['/{1..}', '/other'].map(site.url), { ...options, offline: true });
    expect([offline.records, offline.failed, site.requests]).toEqual([online.records, ['not-cached'], []]);
  });

  test('reads an entry of version 1, passes over a damaged one and refuses a newer one', async () => {
    const folder = folderWith();
    const entry =
      '{"version":1,"status":200,"url":"https://shop.example/","isPrivate":false,"fetchedAt":"2026-01-02T03:04:05.000Z",' +
      '"contents":[{"url":"https://shop.example/","contentType":"text/html","length":5}]}\n<li>a';
    const read = (text) => {
      mkdirSync(join(folder, 'ab'), { recursive: true });
      writeFileSync(join(folder, 'ab/cd'), text);
      return new PageCache(folder).read('abcd');
    };
    expect(String((await read(entry)).contents[0].bytes)).toBe('<li>a');
    expect(await read(entry.slice(0, -1))).toBeUndefined();
    await expect(read(entry.replace(':1,', ':2,'))).rejects.toThrow('Upgrade Wrapsmith');
  });
});

describe('--files', () => {
  const WRAPPER = `@field scan file one${LIST}scan(S,X) <- item(_,S), subelem(S,.a,X).`;

  test('saves each file once, adds its path, and reports one that is missing', async () => {
    const pdf = { headers: { 'content-type': 'application/pdf' }, body: '%PDF-1.4' };
    const site = await startSite({ '/': listPage(['a', 'gone', 'a']), '/items/a': pdf });
    const files = join(folderWith(), 'scans');
    const { records, failed } = await crawl(WRAPPER, site.url(), { files });
    const [path] = records.map((record) => record.scan_path);
    expect([records.map((record) => record.scan_path), failed]).toEqual([[path, null, path], ['not-found']]);
    expect([readdirSync(files), readFileSync(path, 'utf8')]).toEqual([[basename(path)], '%PDF-1.4']);
    expect((await crawl(WRAPPER, site.url(), { files })).records).toEqual(records);
    expect(urlsOf(site).filter((url) => url === '/items/a')).toHaveLength(1);
  });

  test.each([
    ['/..%2F..%2Fetc%2Fpasswd', '', 'passwd-0.bin'],
    ['/setup.exe', '', 'setup-0.bin'],
    ['/Größe%20M.JPG', '', 'Größe-M-0.jpg'],
    ['/download.php?id=1', 'application/pdf; q=1', 'download-0.pdf'],
    ['/', 'image/png', 'file-0.png'],
    [`/${'a'.repeat(300)}.csv`, '', `${'a'.repeat(60)}-0.csv`],
  ])('gives a safe name, case %#', (path, type, name) =>
    expect(safeName(`https://shop.example${path}`, '0', type)).toBe(name),
  );

  test.each([
    ['attachment; filename="accounts 2023.pdf"', /accounts-2023-\w{12}\.pdf$/],
    ["attachment; filename*=UTF-8''%C3%9Cbersicht.pdf", /Übersicht-\w{12}\.pdf$/],
    ['attachment; filename=../../setup.exe', /scans.setup-\w{12}\.bin$/],
  ])('takes the name from %s', async (disposition, path) => {
    const headers = { 'content-type': 'application/octet-stream', 'content-disposition': disposition };
    const site = await startSite({ '/': '<a href="get.php?id=1">Get</a>', '/get.php': { headers, body: '%PDF-1.7' } });
    const wrapper = '@field scan file one\nscan(S,X) <- document(_,S), subelem(S,?.a,X).';
    const { records } = await crawl(wrapper, site.url(), { files: join(folderWith(), 'scans') });
    expect(records[0].scan_path).toMatch(path);
  });

  test('needs a field of the type file', async () => {
    await expect(crawl(LIST, 'a.html', { files: 'scans' })).rejects.toThrow('@field image file');
  });
});

describe('--new-only', () => {
  async function news(wrapper) {
    const state = folderWith();
    const feed = { items: [...'fedcba'], broken: '' };
    const site = await startSite(({ path, query: { from = 0 } }) => {
      if (path !== '/') return path.endsWith(`/${feed.broken}`) ? undefined : `<h1>${path}</h1>`;
      const end = Number(from) + 2;
      return listPage(feed.items.slice(from, end), end < feed.items.length && `?from=${end}`);
    });
    const next = async (options) => {
      site.requests.length = 0;
      return (await crawl(wrapper, site.url(), { newOnly: true, state, ...options })).names.join('');
    };
    return { feed, site, next };
  }

  test('gives what is new, and stops at the first page with nothing new', async () => {
    const { feed, site, next } = await news(`@key name${LIST_WITH_DETAILS}`);
    expect([await next(), await next(), urlsOf(site)]).toEqual(['fedcba', '', ['/']]);
    feed.items.unshift('h', 'g');
    expect([await next(), urlsOf(site).sort()]).toEqual(['hg', ['/', '/?from=2', '/items/g', '/items/h']]);
  });

  test('goes on past known pages after a run that was cut short or lost a page', async () => {
    const { feed, next } = await news(`@key name${LIST_WITH_DETAILS}`);
    expect(await next({ maxPages: 3 })).toBe('fe');
    feed.broken = 'a';
    expect(await next()).toBe('dcb');
    feed.broken = '';
    expect([await next(), await next()]).toEqual(['a', '']);
  });

  test('needs a key', async () => {
    await expect(crawl(LIST, 'a.html', { newOnly: true })).rejects.toThrow('@key');
  });
});
