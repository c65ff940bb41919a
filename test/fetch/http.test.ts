import { join } from 'node:path';
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { describe, expect, test, vi } from 'vitest';
import { folderWith, wrapsmith } from '../support/cli.js';
import { crawl, LIST, LIST_WITH_DETAILS, listPage, urlsOf } from '../support/crawl.js';
import { redirect, startSite } from '../support/site.js';

const PAGE = listPage(['a']);
const packed = (encoding, body) => ({ headers: { 'content-encoding': encoding }, body });

async function fetchFrom(route, options) {
  const site = await startSite({ '/': route, '/there': PAGE });
  return { site, ...(await crawl(LIST, site.url(), options)) };
}

describe('bodies', () => {
  test.each([
    ['gzip', packed('gzip', gzipSync(PAGE))],
    ['brotli', packed('br', brotliCompressSync(PAGE))],
    ['deflate', packed('deflate', deflateSync(PAGE))],
    ['headers of 100 kB', { headers: { 'content-security-policy': 'a'.repeat(100_000) }, body: PAGE }],
    ['deflate with no header', packed('deflate', deflateRawSync(PAGE))],
    ['gzip with bytes after it', packed('gzip', Buffer.concat([gzipSync(PAGE), Buffer.from('\n<!-- 0.1 s -->')]))],
    ['gzip with no trailer', packed('gzip', gzipSync(PAGE).subarray(0, -8))],
    ['two encodings', packed('gzip, br', brotliCompressSync(gzipSync(PAGE)))],
  ])('%s', async (_name, reply) => {
    expect((await fetchFrom(reply)).names).toEqual(['a']);
  });

  test.each([
    ['breaks off', gzipSync(PAGE).subarray(0, -12)],
    ['has a wrong checksum', Buffer.concat([gzipSync(PAGE).subarray(0, -8), Buffer.alloc(9, 1)])],
    ['has a second member that breaks off', Buffer.concat([gzipSync(PAGE), gzipSync(PAGE).subarray(0, 20)])],
  ])('gzip that %s is refused', async (_name, body) => {
    expect((await fetchFrom(packed('gzip', body), { retries: 0 })).failed).toEqual(['connection']);
  });

  test('a charset given only in the header', async () => {
    const headers = { 'content-type': 'text/html; charset=windows-1251' };
    expect((await fetchFrom({ headers, body: Buffer.from('<li>\xec\xe8\xf0', 'latin1') })).names).toEqual(['мир']);
  });

  const pour = ({ response }) => {
    const write = () => response.write('<p>'.repeat(20_000), (error) => error || setImmediate(write));
    write();
    return false;
  };
  const trickle = ({ response }) => {
    const timer = setInterval(() => response.write('<p>'), 20);
    response.on('close', () => clearInterval(timer));
    return false;
  };
  const small = { limits: { maxPageBytes: 1e6 } };
  test.each([
    ['an endless body', pour, small, 'page-too-large'],
    ['a body that trickles for ever', trickle, { timeout: 0.3, retries: 0, ignoreRobots: true }, 'timeout'],
    ['no answer at all', () => false, { timeout: 0.3, retries: 0, ignoreRobots: true }, 'timeout'],
    ['a compression bomb', packed('gzip, gzip', gzipSync(gzipSync(Buffer.alloc(3e7)))), small, 'page-too-large'],
    ['damaged gzip', packed('gzip', gzipSync(PAGE).subarray(0, 30)), { retries: 0 }, 'connection'],
    ['a redirect loop', redirect('/'), {}, 'too-many-redirects'],
    ['a missing page', undefined, {}, 'not-found'],
    ['a server error', { status: 500 }, { retries: 0 }, 'http-error'],
    ['a pause of a day', { status: 429, headers: { 'retry-after': '86400' } }, {}, 'site-busy'],
  ])('%s fails, and the other pages still come', async (_name, route, options, code) => {
    const [bad, good] = [await startSite({ '/': route }), folderWith({ 'a.html': PAGE })];
    const { names, failed, problems } = await crawl(LIST, [bad.url(), good], options);
    expect({ names, failed }).toEqual({ names: ['a'], failed: [code] });
    expect(problems[0].at.file).toBe(bad.url());
  });
});

describe('retries', () => {
  const drop = ({ response }) => !response.destroy();
  const dropHalfWay = ({ response }) => {
    response.writeHead(200, { 'content-length': 1000 }).write('<li>half', () => response.destroy());
    return false;
  };
  test.each([
    ['429', () => ({ status: 429 })],
    ['503', () => ({ status: 503 })],
    ['a dropped connection', drop],
    ['a connection dropped half way', dropHalfWay],
  ])('after %s', async (_name, fail) => {
    const { site, names, failed } = await fetchFrom((request) => (request.count < 3 ? fail(request) : PAGE));
    expect([names, failed, site.requests.length]).toEqual([['a'], [], 3]);
  });

  test.each([
    ['seconds', () => '1'],
    ['a date', () => new Date(Date.now() + 2100).toUTCString()],
  ])('Retry-After as %s is honoured', async (_name, after) => {
    const times = [];
    await fetchFrom(() => (times.push(Date.now()) > 1 ? PAGE : { status: 429, headers: { 'retry-after': after() } }));
    expect(times[1] - times[0]).toBeGreaterThan(950);
  });

  test('a body that ends before its length is a lost connection', async () => {
    const cut = ({ response }) => {
      response.socket.end('HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 99\r\n\r\n<li>a');
      return false;
    };
    expect((await fetchFrom(cut, { retries: 0 })).failed).toEqual(['connection']);
  });

  test('they are bounded, and a refusal gets none', async () => {
    const busy = await fetchFrom({ status: 503, headers: { 'retry-after': '0' } }, { retries: 2 });
    expect([busy.failed, busy.site.requests.length]).toEqual([['site-busy'], 3]);
    expect((await fetchFrom({ status: 403 })).site.requests).toHaveLength(1);
  });
});

describe('requests', () => {
  test('the user agent is honest, and connections are kept', async () => {
    const ports = new Set();
    const site = await startSite(({ query, response }) => {
      ports.add(response.socket.remotePort);
      return listPage([query.p], query.p < 20 && `?p=${Number(query.p) + 1}`);
    });
    expect((await crawl(LIST, site.url('/?p=1'))).names).toHaveLength(20);
    expect(site.requests[0].headers['user-agent']).toMatch(/^Wrapsmith\/\d/);
    expect(ports.size).toBeLessThan(4);
  });

  test('links are resolved against the end of a redirect, and cookies are kept along it', async () => {
    const site = await startSite({
      '/': { status: 302, headers: { location: '/deep/', 'set-cookie': 'seen=1' } },
      '/deep/': listPage(['a'], 'more'),
      '/deep/more': ({ headers }) => listPage([headers.cookie]),
    });
    expect((await crawl(LIST, site.url())).names).toEqual(['a', 'seen=1']);
  });

  const refresh = (content) => `<META HTTP-EQUIV=Refresh content="${content}">`;
  const STUB = listPage(['stub']);
  test.each([
    ['at once', refresh('0;URL=/there') + STUB, 'a'],
    ['after a moment, in quotes', refresh(" 3, url = 'there?x=1&amp;y=2' ") + STUB, 'a'],
    ['in a header', { headers: { refresh: '0; /there' }, body: STUB }, 'a'],
    ['after a minute', refresh('60;url=/there') + STUB, 'stub'],
    ['of the same page', refresh('1;url=/#top') + STUB, 'stub'],
    ['with no address', refresh('1') + STUB, 'stub'],
    ['to a file', refresh('0;url=file:///missing.html') + STUB, 'stub'],
    ['for readers without scripts', `<noscript>${refresh('0;url=/there')}</noscript>${STUB}`, 'stub'],
    ['in a comment', `<!-- ${refresh('0;url=/there')} -->${STUB}`, 'stub'],
    ['on a whole page', refresh('0;url=/there') + STUB + '<p>Words'.repeat(1000), 'stub'],
  ])('a refresh %s', async (_name, reply, name) => {
    expect(await fetchFrom(reply)).toMatchObject({ names: [name], failed: [] });
  });

  test.each([
    [302, 'GET', ''],
    [303, 'GET', ''],
    [307, 'POST', 'q=1'],
  ])('a POST that is answered with %i goes on as %s', async (status, method, body) => {
    const site = await startSite({ '/': redirect('/there', status), '/there': PAGE });
    await crawl(`@request {"url": "${site.url()}", "body": "q=1"}${LIST}`, []);
    expect(site.requests[1]).toMatchObject({ method, body });
  });

  test('a Netscape cookie file', async () => {
    const lines = [
      '\uFEFF# Netscape HTTP Cookie File',
      '127.0.0.1\tFALSE\t/\tFALSE\t0\tplain\t1',
      '#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t4102444800\thidden\t2',
      '127.0.0.1\tFALSE\t/\tFALSE\t1000\told\t3',
      '127.0.0.1\tFALSE\t/other\tFALSE\t0\telsewhere\t4',
      '.example.org\tTRUE\t/\tFALSE\t0\tforeign\t5',
    ];
    const folder = folderWith({
      'good.txt': lines.join('\r\n'),
      'bad.txt': '# cookies\nid=secret',
      'empty.txt': lines[0],
    });
    const { site } = await fetchFrom(PAGE, { cookies: join(folder, 'good.txt') });
    expect(site.requests[0].headers.cookie).toBe('plain=1; hidden=2');
    await expect(fetchFrom(PAGE, { cookies: join(folder, 'bad.txt') })).rejects.toThrow(
      /bad.txt:2: this is not a line/,
    );
    await expect(fetchFrom(PAGE, { cookies: join(folder, 'empty.txt') })).rejects.toThrow('holds no cookies');
  });

  test('cookies with any letters and any count of time', async () => {
    const line = (expiry, name, value) => `127.0.0.1\tFALSE\t/\tFALSE\t${expiry}\t${name}\t${value}\n`;
    const lines = [
      line(0, 'город', 'Москва'),
      line(4102444800000, 'milli', 'é'),
      line(1500000000000, 'past', 1),
      line(13400000000000000, 'micro', 2),
      line('9223372036854775807', 'never', 3),
    ];
    const { site } = await fetchFrom(PAGE, { cookies: join(folderWith({ c: lines.join('') }), 'c') });
    expect(Buffer.from(site.requests[0].headers.cookie, 'latin1').toString()).toBe(
      'город=Москва; milli=é; micro=2; never=3',
    );
  });

  test('a saved login sends back the bytes that the site set', async () => {
    const site = await startSite({
      '/login': '<form method=post action=/in><input name=user></form>',
      '/in': { headers: { 'set-cookie': ['old=M\xfcller', 'new=M\xc3\xbcller'] }, body: Buffer.from('Hello') },
      '/': PAGE,
    });
    const cwd = folderWith();
    await wrapsmith(['login', site.url('/login'), '--field', 'user=a'], { cwd });
    await crawl(LIST, site.url(), { session: join(cwd, 'session.json') });
    expect(site.requests.at(-1).headers.cookie).toBe('old=M\xfcller; new=M\xc3\xbcller');
  });
});

describe('politeness', () => {
  const robots = (body, status = 200) => ({ status, headers: { 'content-type': 'text/plain' }, body });
  test.each([
    ['a disallowed path', robots('User-agent: *\nDisallow: /shop'), false],
    ['the longest match wins', robots('User-agent: *\nDisallow: /\nAllow: /shop/'), true],
    ['its own group outranks *', robots('User-agent: *\nAllow: /\n\nUser-agent: WrapSmith\nDisallow: /'), false],
    ["another agent's group", robots('User-agent: other\nDisallow: /'), true],
    ['wildcards', robots('\uFEFFUser-agent: *\r\nDisallow: /*.html$'), false],
    ['a file that is refused', robots('User-agent: *\nDisallow: /', 403), true],
    ['a server error', robots('', 500), false],
    ['a redirect loop', redirect('/robots.txt'), true],
  ])('robots.txt: %s', async (_name, reply, isAllowed) => {
    const site = await startSite({ '/robots.txt': reply, '/shop/a.html': PAGE });
    const { failed } = await crawl(LIST, site.url('/shop/a.html'), { retries: 0 });
    expect([failed, site.requests.length]).toEqual(isAllowed ? [[], 1] : [['robots'], 0]);
    expect((await crawl(LIST, site.url('/shop/a.html'), { ignoreRobots: true })).names).toEqual(['a']);
  });

  test.each([
    ['/*?filter[', '/list?filter[color]=red', false],
    ['/*?filter%5b', '/list?filter[color]=red', false],
    ['/*?filter[', '/list?filter%5Bcolor%5D=red', false],
    ['/~joe/', '/%7Ejoe/', false],
    ['/%7ejoe/', '/~joe/', false],
    ['/größe', '/gr%c3%b6%c3%9fe', false],
    ["/*?q=o'n", "/?q=o'neil|x", false],
    ['/*|', '/?a|b', false],
    ['/a%2A', '/a*', false],
    ['/a%2A', '/ab', true],
    ['/*?$top', '/a?$top=1', false],
    ['/a$ # only itself', '/a', false],
    ['/a$', '/a$', true],
    ['/a/b', '/a%2Fb', true],
  ])('robots.txt: Disallow: %s, for %s', async (rule, path, isAllowed) => {
    const site = await startSite({ '/robots.txt': robots(`User-agent: *\nDisallow: ${rule}`) });
    expect((await crawl(LIST, site.url(path))).failed).toEqual([isAllowed ? 'not-found' : 'robots']);
  });

  test('a long Crawl-delay is explained, and a huge one refused', async () => {
    const siteWith = (delay) =>
      startSite({ '/robots.txt': robots(`User-agent: *\nCrawl-delay: ${delay}`), '/': listPage(['a'], '/?2') });
    const { names, problems } = await crawl(LIST, (await siteWith(86400)).url());
    expect([names, problems.map(({ cause }) => cause)]).toEqual([
      ['a'],
      [expect.stringContaining('86400 s between pages')],
    ]);

    const stop = new AbortController();
    const inform = vi.fn(() => stop.abort());
    await crawl(LIST, (await siteWith(120)).url(), { signal: stop.signal, reporter: { inform, fail() {} } }).catch(
      () => undefined,
    );
    expect(inform.mock.calls[0][0]).toMatch(/^Waiting, since .* 120 s between pages/);
  });

  test('robots.txt is read once, and holds for redirects', async () => {
    const rules = vi.fn(() => robots('User-agent: *\nDisallow: /there'));
    const site = await startSite({ '/robots.txt': rules, '/': listPage(['a'], '/on'), '/on': redirect('/there') });
    expect((await crawl(LIST, site.url())).failed).toEqual(['robots']);
    expect([urlsOf(site), rules.mock.calls.length]).toEqual([['/', '/on'], 1]);
  });

  test.each([
    ['--rate', '', { rate: 10 }],
    ['Crawl-delay', 'User-agent: *\nCrawl-delay: 0.1', {}],
  ])('%s spaces requests', async (_name, rules, options) => {
    const site = await startSite({ '/robots.txt': robots(rules), '/': PAGE });
    const start = Date.now();
    await crawl(LIST, site.url('/?p={1..6}'), options);
    expect(Date.now() - start).toBeGreaterThan(490);
  });

  test('--per-host bounds the requests under way', async () => {
    let [underWay, most] = [0, 0];
    const site = await startSite(async ({ path }) => {
      most = Math.max(most, ++underWay);
      await new Promise((resolve) => setTimeout(resolve, 40));
      underWay--;
      return path === '/' ? listPage([...'abcdefghijkl']) : '<h1>x</h1>';
    });
    await crawl(LIST_WITH_DETAILS, site.url(), { perHost: 2 });
    expect(most).toBe(2);
  });
});
