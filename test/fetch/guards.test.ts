// Every address here is pretended: see networkOf.
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { isPrivateAddress } from '../../src/fetch/network.js';
import { folderWith } from '../support/cli.js';
import { crawl, LIST, listPage, networkOf, urlsOf } from '../support/crawl.js';
import { redirect, startSite } from '../support/site.js';

const PUBLIC = '203.0.113.7';
const HOSTS = {
  'shop.example': PUBLIC,
  'www.shop.example': PUBLIC,
  'other.example': PUBLIC,
  'intranet.example': '10.0.0.5',
  'mixed.example': [PUBLIC, '10.0.0.5'],
};

async function crawlFrom(front, options = {}, hosts = HOSTS) {
  const site = await startSite({ '/': front, '/on': listPage(['reached']) });
  const network = networkOf(site, hosts);
  return { site, network, ...(await crawl(LIST, 'http://shop.example/', { network, rate: 1000, ...options })) };
}

afterEach(() => vi.unstubAllEnvs());

test.each([
  ...['127.0.0.1', '10.1.2.3', '172.31.0.1', '192.168.1.1', '169.254.0.9', '100.64.0.1', '0.0.0.0'].map((ip) => [
    ip,
    true,
  ]),
  ...['::1', '::', 'fd00::1', 'fe80::1', '::ffff:10.0.0.1', '::ffff:a00:1', '64:ff9b::a00:1'].map((ip) => [ip, true]),
  ...[PUBLIC, '172.32.0.1', '2001:db8::1', `::ffff:${PUBLIC}`].map((ip) => [ip, false]),
])('%s is private: %s', (address, isPrivate) => expect(isPrivateAddress(address)).toBe(isPrivate));

describe('from a public site', () => {
  const targets = ['intranet.example', 'mixed.example', '10.0.0.5', '167772165', '[::ffff:10.0.0.5]'];
  test.each(targets)('no link, redirect or refresh reaches %s', async (host) => {
    const url = `http://${host}/on`;
    for (const front of [listPage(['a'], url), redirect(url), `<meta http-equiv=refresh content="0;url=${url}">`]) {
      const { failed, network, site } = await crawlFrom(front, { hosts: ['*'] });
      expect([failed, urlsOf(site), new Set(network.connected)]).toEqual([
        ['private-address'],
        ['/'],
        new Set([PUBLIC]),
      ]);
    }
  });

  test('a name that turns private between the check and the connection is not connected to', async () => {
    let lookups = 0;
    const hosts = { ...HOSTS, 'other.example': () => (lookups++ === 0 ? PUBLIC : '10.0.0.5') };
    const { failed, network } = await crawlFrom(listPage(['a'], 'http://other.example/on'), { hosts: ['*'] }, hosts);
    expect([failed, new Set(network.connected)]).toEqual([['private-address'], new Set([PUBLIC])]);
  });

  test('neither a link, a redirect nor a sitemap reaches a local file', async () => {
    const file = pathToFileURL(join(folderWith({ 'a.html': listPage(['local']) }), 'a.html')).href;
    expect(await crawlFrom(listPage(['a'], file))).toMatchObject({ names: ['a'], failed: ['forbidden-file'] });
    expect(await crawlFrom(redirect(file))).toMatchObject({ names: [], failed: ['bad-redirect'] });
    const site = await startSite({ '/map.xml': `<urlset><url><loc>${file}</loc></url></urlset>` });
    expect(await crawl(LIST, `@${site.url('/map.xml')}`)).toMatchObject({ names: [], failed: ['forbidden-file'] });
  });

  test.each([
    ['www.shop.example', undefined, true],
    ['other.example', undefined, false],
    ['other.example', ['other.example'], true],
    ['other.example', ['*'], true],
  ])('a link to %s with the hosts %j is followed: %s', async (host, hosts, isFollowed) => {
    const { names, failed, warned } = await crawlFrom(listPage(['a'], `http://${host}/on`), { hosts });
    expect([names, failed, warned]).toEqual(isFollowed ? [['a', 'reached'], [], []] : [['a'], [], ['off-site']]);
  });
});

describe('a confined job', () => {
  test('reaches only the private addresses that it is granted', async () => {
    const site = await startSite({ '/': listPage(['a']) });
    const failedWith = async (access) => (await crawl(LIST, site.url(), { access })).failed;
    expect(await failedWith({})).toEqual(['private-address']);
    expect(await failedWith({ privateAddresses: ['127.0.0.1:1'] })).toEqual(['private-address']);
    expect(site.requests).toEqual([]);
    expect(await failedWith({ privateAddresses: [`127.0.0.1:${site.port}`] })).toEqual([]);
  });

  test('reads only the files of its folder', async () => {
    const root = folderWith({ 'in/a.html': listPage(['a']), 'in/.b.html': listPage(['b']), 'c.html': listPage(['c']) });
    symlinkSync(join(root, 'c.html'), join(root, 'in/link.html'));
    const pages = ['in/a.html', 'in/.b.html', 'in/link.html', 'in/../c.html'].map((name) => `${root}/${name}`);
    const { names, failed } = await crawl(LIST, pages, { access: { folder: join(root, 'in') } });
    expect([names, failed]).toEqual([['a'], Array(3).fill('forbidden-file')]);
  });
});

describe('secrets', () => {
  test('credentials follow a redirect only within their origin', async () => {
    const other = await startSite({ '/': listPage(['a']) });
    const site = await startSite({ '/': redirect('/same'), '/same': redirect(other.url()) });
    const headers = { 'x-api-key': 'key', cookie: 'id=1' };
    const { records } = await crawl(LIST, site.url().replace('//', '//ada:pass@'), { headers });
    expect(site.requests[1].headers).toMatchObject({ ...headers, authorization: `Basic ${btoa('ada:pass')}` });
    expect(Object.keys(other.requests[0].headers).join()).not.toMatch(/key|cookie|authorization/);
    expect(records[0]._source).toBe(site.url());
  });

  test('a body is not sent on to another origin', async () => {
    const other = await startSite({ '/': listPage(['a']) });
    const site = await startSite({ '/': redirect(other.url(), 307) });
    const { failed } = await crawl(`@request {"url": "${site.url()}", "body": "q=1"}${LIST}`, []);
    expect([failed, other.requests]).toEqual([['bad-redirect'], []]);
  });

  test('they are sent, and appear in no record, message, state or index of the cache', async () => {
    vi.stubEnv('API_KEY', 'open/sesame');
    const site = await startSite(({ query: { p = 1 } }) =>
      p < 3 ? listPage([p], `?key=open%2Fsesame&p=${Number(p) + 1}`) : { status: 503 },
    );
    const request = { url: site.url('/?key=${API_KEY}'), headers: { authorization: 'Bearer ${API_KEY}' } };
    const [cache, state] = [folderWith(), folderWith()];
    const options = { cache, state, resume: true, provenance: true, retries: 0, failed: join(state, 'failed.txt') };
    const result = await crawl(`@request ${JSON.stringify(request)}${LIST}`, [], options);
    expect(site.requests.map(({ query, headers }) => [query.key, headers.authorization])).toEqual(
      Array(3).fill(['open/sesame', 'Bearer open/sesame']),
    );
    const textsIn = (folder) =>
      readdirSync(folder, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'));
    const stored = [...textsIn(state), ...textsIn(cache).map((text) => text.split('\n')[0])];
    expect(stored.length).toBeGreaterThan(3);
    expect(JSON.stringify([result, stored])).not.toContain('sesame');
  });

  test('a page cannot name a variable', async () => {
    vi.stubEnv('API_KEY', 'first');
    vi.stubEnv('OTHER', 'second');
    const site = await startSite({ '/': listPage(['a'], '/on?key=first&x=${OTHER}'), '/on': listPage(['b']) });
    await crawl(`@request {"url": "${site.url('/?key=${API_KEY}')}"}${LIST}`, []);
    expect(site.requests[1].query).toEqual({ key: 'first', x: '${OTHER}' });
  });

  test('one that is not set stops the run', async () => {
    const site = await startSite({});
    await expect(crawl(LIST, site.url(), { headers: { key: '${NOT_SET}' } })).rejects.toThrow('NOT_SET is not set');
  });
});
