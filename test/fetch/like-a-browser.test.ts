// Pages and replies that plain HTTP must read as Chromium does. Where it can, a test asks both.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { launchChromium } from '../../src/fetch/chromium.js';
import { resolveAddress } from '../../src/page/address.js';
import { encodeText } from '../../src/page/encoding.js';
import { parsePage } from '../../src/page/page.js';
import { textOf } from '../../src/page/text.js';
import { hasChromium } from '../support/browser.js';
import { folderWith } from '../support/cli.js';
import { crawl, LIST, LIST_WITH_DETAILS, listPage, urlsOf } from '../support/crawl.js';
import { startSite } from '../support/site.js';

const encoded = (html, encoding) => ({
  headers: { 'content-type': `text/html; charset=${encoding}` },
  body: encodeText(html, encoding),
});
const submitting = (values) => `${LIST}
  form(S,X) <- document(_,S), subelem(S,css("form"),X).
  document(S,X) <- form(_,S), submit(S,${JSON.stringify(values)},X).`;

/** A site that shows `page`, and notes the bytes of what is then sent to it. */
async function siteWithForm(pageOf) {
  const sent = [];
  const site = await startSite(({ path, url, bytes }) => {
    if (path === '/') return pageOf();
    sent.push(`${url} ${bytes.toString('latin1').replace(/-*\w*FormBoundary\w*-*/g, '')}`.trim());
    return '<li>found';
  });
  return { ...site, sent };
}

const FORMS = [
  ['windows-1252', '', 'Mühlau € ☃', '/s?q=M%FChlau+%80+%26%239731%3B&_charset_=windows-1252'],
  ['windows-1251', 'method=post', 'Тверь', '/s q=%D2%E2%E5%F0%FC&_charset_=windows-1251'],
  ['shift_jis', '', '表示', '/s?q=%95%5C%8E%A6&_charset_=Shift_JIS'],
  ['iso-2022-jp', '', '東京', '/s?q=%1B%24BEl5%7E%1B%28B&_charset_=ISO-2022-JP'],
  ['utf-8', 'accept-charset="unknown euc-kr"', '서울', '/s?q=%BC%AD%BF%EF&_charset_=EUC-KR'],
  ['windows-1252', 'accept-charset=UTF-8', 'ü', '/s?q=%C3%BC&_charset_=UTF-8'],
  ['windows-1252', 'accept-charset=unknown', 'ü', '/s?q=%FC&_charset_=windows-1252'],
  ['windows-1252', 'method=post enctype=text/plain', 'ü 5%', '/s q=\xfc 5%\r\n_charset_=windows-1252'],
  [
    'koi8-r',
    'method=post enctype=multipart/form-data',
    'мир',
    expect.stringContaining('name="q"\r\n\r\n\xcd\xc9\xd2\r\n'),
  ],
];
const formPage = ([encoding, attributes]) =>
  encoded(`<form action=/s ${attributes}><input name=q><input type=hidden name=_charset_></form>`, encoding);

describe('encodings', () => {
  test.each(FORMS)('a form on a page in %s with %j', async (...form) => {
    const site = await siteWithForm(() => formPage(form));
    await crawl(submitting({ q: form[2] }), site.url());
    expect(site.sent).toEqual([form[3]]);
  });

  test.skipIf(!hasChromium)('Chromium sends the same forms', async () => {
    let form;
    const site = await siteWithForm(() => formPage(form));
    const browser = await launchChromium();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    for (form of FORMS) {
      await page.goto(site.url());
      await page.fill('[name=q]', form[2]);
      await Promise.all([page.waitForURL(/\/s/), page.press('[name=q]', 'Enter')]);
    }
    expect(site.sent).toEqual(FORMS.map((each) => each[3]));
  });

  test('a secret is sent in the encoding of its form, and shown nowhere', async () => {
    vi.stubEnv('WORD', 'grüße');
    onTestFinished(() => vi.unstubAllEnvs());
    const site = await siteWithForm(() => encoded('<form action=/s></form>', 'windows-1252'));
    const { records } = await crawl(submitting({ q: '${WORD}' }), site.url());
    expect([site.sent, records[0]._source]).toEqual([['/s?q=gr%FC%DFe'], site.url('/s?q=${WORD}')]);
  });

  test.each([
    ['/Mühle?ort=Mühlau&a=%FC b#ü', 'https://example.org/M%C3%BChle?ort=M%FChlau&a=%FC%20b#%C3%BC'],
    ['#a?ü', 'https://example.org/#a?%C3%BC'],
    ['mailto:a@example.org?subject=ü', 'mailto:a@example.org?subject=%C3%BC'],
  ])('the link %s on a page in windows-1252', (link, address) => {
    const page = parsePage(Buffer.from('<meta charset=latin1>'), { url: 'https://example.org/' });
    expect(resolveAddress(page, link)).toBe(address);
  });

  test.each([
    ['plain HTTP', {}],
    ['a hook that changes the text', { hooks: { onPage: ({ text }) => `${text} ` } }],
    ...(hasChromium ? [['a browser', { browser: true }]] : []),
  ])("a link's query and a redirect keep the site's encoding through %s and the cache", async (_way, options) => {
    const site = await startSite({
      '/': encoded(listPage(['a'], '/on?q=Тверь'), 'windows-1251'),
      '/on': {
        status: 302,
        headers: { location: options.browser ? '/end?q=%D2' : '/end?q=\xd2' },
        body: Buffer.from('-'),
      },
      '/end': listPage(['b']),
    });
    const cache = folderWith();
    await crawl(LIST, site.url(), { ...options, cache });
    expect(urlsOf(site)).toEqual(['/', '/on?q=%D2%E2%E5%F0%FC', '/end?q=%D2']);
    expect((await crawl(LIST, site.url(), { ...options, cache, offline: true })).names).toEqual(['a', 'b']);
  });

  const META = '<meta charset=windows-1251>';
  const STYLE = `<style>${'p { color: red }\n'.repeat(9000)}</style>`;
  test.each([
    ['late in the head counts', encodeText(`<html><head>${STYLE}${META}</head><body>мир`, 'windows-1251')],
    ['far into the body does not', Buffer.from(`<html><body>${STYLE}мир${META}`)],
    ['in JSON does not', Buffer.from(`["${META} мир"]`)],
  ])('a <meta charset> %s', (_what, bytes) => {
    expect(textOf(parsePage(bytes).tree, 0)).toMatch(/мир$/);
  });
});

describe('XHTML', () => {
  const XHTML = `<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"><head><title/><script src="/a.js"/></head>
    <body><textarea/><ul><li><i/>a<br/>b</li><li><![CDATA[<c> & d]]></li><li><svg xmlns="http://www.w3.org/2000/svg"><g/></svg>e</li></ul></body></html>`;
  const served = (type) => startSite({ '/a.xhtml': { headers: { 'content-type': type }, body: XHTML } });

  test.each([
    ['application/xhtml+xml', {}],
    ['text/xml', {}],
    ...(hasChromium ? [['application/xhtml+xml', { browser: true }]] : []),
  ])('as %s with %j, an empty element is whole', async (type, options) => {
    expect((await crawl(LIST, (await served(type)).url('/a.xhtml'), options)).names).toEqual(['a b', '<c> & d', 'e']);
  });

  test('a file goes by its ending, and a reply by its type alone', async () => {
    expect((await crawl(LIST, join(folderWith({ 'a.xhtml': XHTML }), 'a.xhtml'))).names).toHaveLength(3);
    expect((await crawl(LIST, (await served('text/html')).url('/a.xhtml'))).names).toEqual([]);
  });
});

describe('replies that break the rules of HTTP', () => {
  const BODY = '<li>a';
  const HEADS = {
    '/bare': 'HTTP/1.1 200 OK\nContent-Type: text/html\nContent-Length: 5\n\n',
    '/folded': 'HTTP/1.1 200 OK\r\nContent-Type: text/html;\r\n charset=utf-8\r\nContent-Length: 5\r\n\r\n',
    '/doubled': 'HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: 5\r\nContent-Length: 5\r\n\r\n',
  };
  async function oldServer() {
    const asked = [];
    const server = createServer((socket) =>
      socket
        .on('error', () => undefined)
        .once('data', (request) => {
          const path = String(request).split(' ')[1];
          asked.push(path);
          socket.end(
            HEADS[path]
              ? HEADS[path] + BODY
              : 'HTTP/1.0 200 OK\nContent-Type: text/plain\n\nUser-agent: *\nDisallow: /secret',
          );
        }),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    return { asked, url: (path) => `http://127.0.0.1:${server.address().port}${path}` };
  }

  test.each(Object.keys(HEADS))('%s is not retried, and the remedy is --browser', async (path) => {
    const site = await oldServer();
    const { problems } = await crawl(LIST, site.url(path), { ignoreRobots: true });
    expect(problems).toMatchObject([{ code: 'bad-reply', remedy: expect.stringContaining('--browser') }]);
    expect(site.asked).toEqual([path]);
  });

  test.skipIf(!hasChromium)("a browser reads them, and the site's robots.txt too", async () => {
    const site = await oldServer();
    const { names, failed } = await crawl(LIST, [...Object.keys(HEADS), '/secret'].map(site.url), { browser: true });
    expect([names, failed]).toEqual([['a', 'a', 'a'], ['robots']]);
  });
});

describe.skipIf(!hasChromium)('routes in the fragment', () => {
  const APP = `<body><script>
    const [, kind, id = '1'] = location.hash.split('/');
    const item = (name) => '<li><a href="#/item/' + name + '">' + name + '</a></li>';
    document.body.innerHTML = kind === 'item' ? '<h1>About ' + id + '</h1>'
      : item('n' + id) + (id === '1' ? '<a class=next href="#top">up</a><a class=next href="#/list/2">on</a>' : '');
  </script>`;

  test.each(['a site', 'a saved page'])('are pages of their own in %s', async (where) => {
    const start =
      where === 'a site' ? (await startSite({ '/': APP })).url() : join(folderWith({ 'app.html': APP }), 'app.html');
    const { records, problems } = await crawl(LIST_WITH_DETAILS, start, { browser: true });
    expect(problems).toEqual([]);
    expect(records).toMatchObject([
      { name: 'n1', title: 'About n1', _source: start },
      { name: 'n2', title: 'About n2', _source: `${start}#/list/2` },
    ]);
  });

  test('also where the user names them', async () => {
    const site = await startSite({ '/': APP });
    expect((await crawl(LIST, site.url('/#/list/{2..3}'), { browser: true })).names).toEqual(['n2', 'n3']);
  });
});

test.skipIf(!hasChromium)('a browser takes cookies with any letters and an expiry in milliseconds', async () => {
  const site = await startSite({ '/': listPage(['a']) });
  const cookies = join(folderWith({ c: '127.0.0.1\tFALSE\t/\tFALSE\t4102444800000\ttown\tМосква' }), 'c');
  await crawl(LIST, site.url(), { cookies, browser: true });
  expect(Buffer.from(site.requests[0].headers.cookie, 'latin1').toString()).toBe('town=Москва');
});
