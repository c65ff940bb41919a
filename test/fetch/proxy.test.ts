import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { connect, createServer } from 'node:net';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { Proxies } from '../../src/fetch/proxy.js';
import { hasChromium } from '../support/browser.js';
import { crawl, LIST, listPage, networkOf } from '../support/crawl.js';
import { startSite } from '../support/site.js';

afterEach(() => vi.unstubAllEnvs());

test.each([
  [{ HTTP_PROXY: 'a:1' }, 'http://shop.example/', 'a:1'],
  [{ HTTP_PROXY: 'a:1' }, 'https://shop.example/', 'a:1'],
  [{ HTTP_PROXY: 'a:1', https_proxy: 'b:2' }, 'https://shop.example/', 'b:2'],
  [{ HTTPS_PROXY: 'b:2' }, 'http://shop.example/', undefined],
  [{ http_proxy: '', HTTP_PROXY: 'socks5h://me:pw@a' }, 'http://shop.example/', 'a:1080'],
])('with %j, %s goes through %s', (environment, address, host) => {
  expect(new Proxies({}, environment).for(new URL(address))?.url.host).toBe(host);
});

test.each([
  ['a.example, *', 'shop.example', true],
  ['.Shop.example', 'shop.example', true],
  ['shop.example', 'www.shop.example', true],
  ['shop.example', 'myshop.example', false],
  ['shop.example:8080', 'shop.example', false],
  ['shop.example:80', 'shop.example', true],
  ['10.0.0.0/8', '10.2.3.4', true],
  ['10.0.0.0/8,10.0.0.0/99,11.0.0.0/x', '11.2.3.4', false],
  ['::1', '[::1]', true],
  ['[::1]:81', '[::1]:81', true],
  ['fd00::/8', '[fd12::1]', true],
])('NO_PROXY=%s covers %s: %s', (NO_PROXY, host, isCovered) => {
  expect(!new Proxies({}, { http_proxy: 'a:1', NO_PROXY }).for(new URL(`http://${host}/`))).toBe(isCovered);
});

test('a proxy that is no address is refused without being shown', () => {
  expect(() => new Proxies({}, { HTTP_PROXY: 'http://me:se/cret@a:1' })).toThrow(
    /^HTTP_PROXY is not the address(?!.*cret)/,
  );
});

async function listening(server) {
  const sockets = [];
  await once(
    server.on('connection', (socket) => sockets.push(socket.on('error', () => undefined))).listen(0, '127.0.0.1'),
    'listening',
  );
  onTestFinished(() => [server.close(), ...sockets.map((socket) => socket.destroy())]);
  return `127.0.0.1:${server.address().port}`;
}

/** It answers plain requests itself, refuses every CONNECT, and wants the login `me:p@ss`. */
async function startProxy() {
  const asked = [];
  const server = createHttpServer(({ url, headers }, response) => {
    const isKnown = headers['proxy-authorization'] === `Basic ${btoa('me:p@ss')}`;
    response.writeHead(isKnown ? 200 : 407, { 'content-type': 'text/html' }).end(listPage([`proxied ${url}`]));
  }).on('connect', ({ url }, socket) => {
    asked.push(url);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  return { asked, host: await listening(server) };
}

describe.each([['plain HTTP', {}], ...(hasChromium ? [['a browser', { browser: true }]] : [])])(
  'through %s',
  (_way, way) => {
    async function run(addresses, options) {
      const site = await startSite(() => listPage(['direct']));
      const network = networkOf(site, { 'near.example': '127.0.0.1', 'far.example': '127.0.0.1' });
      return crawl(LIST, addresses, { ...way, network, ignoreRobots: true, retries: 0, ...options });
    }

    test('each scheme has its proxy, and NO_PROXY has names and ranges', async () => {
      const [plain, secure] = [await startProxy(), await startProxy()];
      vi.stubEnv('http_proxy', `me:p%40ss@${plain.host}`);
      vi.stubEnv('https_proxy', secure.host);
      vi.stubEnv('no_proxy', 'near.example,127.0.0.0/8');
      const { names, problems } = await run([
        'http://far.example/a?b',
        'http://near.example/',
        'http://127.0.0.1/',
        'https://far.example/',
      ]);
      expect(names).toEqual(['proxied http://far.example/a?b', 'direct', 'direct']);
      expect(problems[0].cause).toBe(`the proxy ${secure.host} made no connection (it answered 403)`);
      expect([plain.asked, [...new Set(secure.asked)]]).toEqual([[], ['far.example:443']]);
    });

    test('a wrong login is blamed on the proxy', async () => {
      const { problems } = await run('http://far.example/', { proxy: (await startProxy()).host });
      expect(problems).toMatchObject([{ code: 'proxy-login', remedy: expect.stringContaining('--proxy') }]);
    });

    test('so is a proxy that is down', async () => {
      const gone = await startSite({});
      gone.close();
      expect((await run('http://far.example/', { proxy: gone.origin })).failed).toEqual(['proxy']);
    });

    test('a SOCKS5 proxy with a login', async () => {
      const site = await startSite(() => listPage(['behind']));
      const heard = [];
      const serve = async (client) => {
        for (const answer of [
          [5, 2],
          [1, 0],
          [5, 0, 0, 1, 0, 0, 0, 0, 0, 0],
        ]) {
          heard.push(String((await once(client, 'data'))[0]));
          client.write(Buffer.from(answer));
        }
        client.pipe(connect(site.port, '127.0.0.1').on('error', () => undefined)).pipe(client);
      };
      const host = await listening(createServer((client) => void serve(client).catch(() => undefined)));
      expect((await run('http://far.example/', { proxy: `socks5://me:p%40ss@${host}` })).names).toEqual(['behind']);
      expect(heard.join()).toMatch(/me.p@ss.*far\.example/s);
    });
  },
);
