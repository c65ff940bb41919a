import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { findChromium } from '../../src/fetch/chromium.js';
import { select } from '../../src/index.js';
import { hasChromium } from '../support/browser.js';
import { folderWith, jsonLines, wrapsmith } from '../support/cli.js';
import { crawl, LIST, LIST_WITH_DETAILS, listPage, networkOf, urlsOf } from '../support/crawl.js';
import { runningBrowser } from '../support/running-browser.js';
import { redirect, startSite } from '../support/site.js';

const withSteps = (steps, wrapper = LIST) => `@browser ${JSON.stringify(steps)}${wrapper}`;
const numbers = (count, from = 0) => Array.from({ length: count }, (_, index) => String(from + index));
const api = ({ query }) => ({ json: { items: query.from < 30 ? numbers(10, Number(query.from)) : [] } });
/** A page whose `more()` appends the next ten of thirty rows. */
const feed = (rest) => `<!DOCTYPE html><style>li { height: 100px }</style><ul></ul><script>
  const list = document.querySelector('ul');
  let isBusy = false;
  async function more() {
    if (isBusy) return;
    isBusy = true;
    const { items } = await (await fetch('/api?from=' + list.children.length)).json();
    list.insertAdjacentHTML('beforeend', items.map((item) => '<li>' + item).join(''));
    isBusy = false;
  }
  more();</script>${rest}`;

test.each([
  [[{ clik: 'a' }], 'step 1 has the unknown member "clik". Did you mean "click"?'],
  [[{ wait: 1 }, { click: 'a', wait: 1 }], 'step 2 must do exactly one thing'],
  [[{ click: 'a', times: 0 }], 'step 1 is not a valid "click"'],
  [[{ fill: 'a' }], 'step 1 is not a valid "fill"'],
  [['wait'], 'step 1 is not an object'],
])('the steps %j are refused before anything is fetched', async (steps, message) => {
  await expect(crawl(`\n${withSteps(steps)}`, 'a.html')).rejects.toThrow(`test.elog:2:1: browser ${message}`);
});

test('with no browser, it says how to get one', () => {
  expect(() => findChromium({ WRAPSMITH_CHROMIUM: '/no/such/browser' })).toThrow(/Install Chromium.*apt install/);
});

describe.skipIf(!hasChromium)('in Chromium', () => {
  test('a list whose request for more is refused has failed, and with --steps for any command', async () => {
    const site = await startSite({
      '/': feed('<button onclick="more().catch(() => (this.disabled = true))">More</button>'),
      '/api': (request) => (request.query.from < 20 ? api(request) : { status: 429 }),
    });
    const steps = [{ click: 'button', times: 'all' }];
    const { verdict } = await select('li', site.url(), { steps, retries: 0, reporter: { fail() {} } });
    expect(verdict.failures).toMatchObject([{ code: 'browser-step', cause: expect.stringContaining('429') }]);
  });

  test('a list that a script builds, then from the cache, and in other commands', async () => {
    const site = await startSite({ '/': feed(''), '/api': api });
    const cwd = folderWith({ 'list.elog': LIST });
    const flags = [site.url(), '--browser', '--cache', 'cache', '--format', 'jsonl'];
    const { stdout, stderr } = await wrapsmith(['run', 'list.elog', ...flags], { cwd });
    expect(
      jsonLines(stdout).map(({ name }) => name),
      stderr,
    ).toEqual(numbers(10));
    expect(site.requests[0].headers['user-agent']).toMatch(/Chrome.* Wrapsmith\//);
    site.close();
    expect(jsonLines((await wrapsmith(['select', 'li', ...flags, '--offline'], { cwd })).stdout)).toHaveLength(10);
  });

  test('infinite scroll, "load more" and a late list, each by the steps for its address', async () => {
    const site = await startSite({
      '/scroll': feed(
        '<script>onscroll = () => scrollY + innerHeight > document.body.scrollHeight - 50 && more()</script>',
      ),
      '/click': feed('<button onclick="more().then(() => list.children.length == 30 && this.remove())">More</button>'),
      '/stuck': feed('<button onclick="more()">More</button>'),
      '/twice': feed('<button onclick="more()">More</button>'),
      '/late': `<script>setTimeout(() => (document.body.innerHTML = '<li>late'), 1500)</script>`,
      '/api': api,
    });
    const steps = [
      { click: '#consent', optional: true },
      { scroll: 'body', on: '/scroll' },
      { click: 'button', times: 'all', on: 'ck' },
      { click: 'button', on: '/twice' },
      { wait: 'li' },
    ];
    const { names, failed } = await crawl(
      withSteps(steps),
      ['/scroll', '/click', '/stuck', '/twice', '/late'].map(site.url),
    );
    expect([failed, names]).toEqual([[], [...numbers(30), ...numbers(30), ...numbers(30), ...numbers(20), 'late']]);
  });

  test('rows are kept that scrolling recycles, or that a click replaces', async () => {
    const recycling = `<div style="height: 200px; overflow: auto"><ul style="height: 1200px; margin: 0; position: relative">
      ${'<li style="position: absolute">'.repeat(12)}</ul></div><script>
      const box = document.querySelector('div');
      (box.onscroll = () => {
        for (let first = Math.floor(box.scrollTop / 20), row = first; row < Math.min(first + 12, 60); row++) {
          const item = box.firstChild.children[row % 12];
          [item.textContent, item.style.top] = [row, row * 20 + 'px'];
        }
      })();</script>`;
    const paging = `<ul><li>a<li>a</ul><button onclick="this.previousSibling.innerHTML = '<li>b'; this.disabled = true">On</button>`;
    const site = await startSite({ '/recycling': recycling, '/paging': paging });
    const steps = [{ keep: 'li' }, { scroll: 'ul' }, { click: 'button', times: 'all' }];
    const { names } = await crawl(withSteps(steps), ['/recycling', '/paging'].map(site.url));
    expect(names).toEqual([...numbers(60), 'a', 'a', 'b']);
  });

  test('a form is filled from parameters', async () => {
    const site = await startSite({
      '/': `<form action=/found><input name=q><select name=in><option value=1>Books<option value=2>Maps</select>
        <input type=checkbox name=used><button name=go value=yes>Find</button></form>`,
      '/found': ({ query }) => listPage([Object.values(query).join('-')]),
    });
    const steps = [{ fill: { '[name=q]': '{q}', select: 'Maps', '[name=used]': true } }, { submit: 'form' }];
    const { records } = await crawl(`@param q\n${withSteps(steps)}`, site.url(), {
      paramSets: [{ q: 'a' }, { q: 'ü' }],
    });
    expect(records).toMatchObject([
      { q: 'a', name: 'a-2-on-yes' },
      { q: 'ü', name: 'ü-2-on-yes' },
    ]);
  });

  test("the page's own API responses are captured as documents", async () => {
    const site = await startSite({ '/': feed('<button onclick="more()">More</button>'), '/api': api, '/none': '<p>' });
    const wrapper = LIST.replace('css("li")', '.items');
    const steps = [{ capture: '/api' }, { click: 'button', optional: true }];
    const { names, records, failed } = await crawl(withSteps(steps, wrapper), ['/', '/none'].map(site.url));
    expect([names, failed]).toEqual([numbers(20), ['browser-step']]);
    expect(records.at(-1)._source).toBe(site.url('/api?from=10'));
  });

  test('frames and open shadow roots are inlined, and links in a frame lead where they did', async () => {
    const site = await startSite({
      '/': `<li>page</li><iframe src=/inner/></iframe><my-list><li slot=last>slotted</li></my-list><script>
        document.querySelector('my-list').attachShadow({ mode: 'open' }).innerHTML = '<li>shadow</li><slot name=last></slot>';
        </script>`,
      '/inner/': '<li><a href=more>framed</a></li><iframe srcdoc="<li>nested"></iframe>',
      '/inner/more': '<h1>Found</h1>',
    });
    const { names, records } = await crawl(LIST_WITH_DETAILS, site.url(), { browser: true });
    expect([names, records[1].title]).toEqual([['page', 'framed', 'nested', 'shadow', 'slotted'], 'Found']);
  });

  test('redirects, retries, POST, JSON and failures go as over plain HTTP', async () => {
    const other = await startSite({ '/': listPage(['moved']), '/image': '' });
    const site = await startSite({
      '/moved': redirect(other.url()),
      '/busy': ({ count }) => (count === 1 ? { status: 503 } : `<li>busy<img src=/image>`),
      '/image': redirect(other.url('/image')),
      '/form': '<form method=post action=/posted><input name=q value=ü></form>',
      '/posted': ({ body }) => listPage([body]),
      '/json': { json: { li: 'json' } },
      '/loop': redirect('/loop'),
      '/robots.txt': 'User-agent: *\nDisallow: /barred',
    });
    const wrapper = `${LIST}form(S,X) <- document(_,S), subelem(S,?.form,X).\ndocument(S,X) <- form(_,S), submit(S,{},X).`;
    const pages = ['/moved', '/busy', '/form', '/json', '/missing', '/loop', '/barred'].map(site.url);
    const { names, failed } = await crawl(wrapper, pages, {
      browser: true,
      maxRedirects: 2,
      headers: { 'x-key': 'k' },
    });
    expect(names).toEqual(['moved', 'busy', 'q=%C3%BC', 'json']);
    expect(failed).toEqual(['not-found', 'too-many-redirects', 'robots']);
    expect(new Set(site.requests.map(({ headers }) => headers['x-key']))).toEqual(new Set(['k']));
    expect(other.requests.map(({ headers }) => headers['x-key'])).toEqual([undefined, undefined]);
  });

  test('a step that finds nothing fails its page, and says what to do', async () => {
    const site = await startSite({ '/': '<p>Nothing' });
    const { problems } = await crawl(withSteps([{ wait: 'li' }]), site.url(), { timeout: 4 });
    expect(problems).toMatchObject([{ cause: 'the browser step wait "li" found no usable element in time' }]);
  });

  test('a public page reaches no private address and no file, by any means', async () => {
    const file = pathToFileURL(join(folderWith({ 'a.html': '<li>local' }), 'a.html')).href;
    const site = await startSite({
      '/': `<li>public</li><img src=http://intranet.example/image><img src=/bounce><iframe src=${file}></iframe>
        <iframe src=http://intranet.example/frame></iframe><iframe src=http://other.example/framed></iframe>`,
      '/framed': `<script>fetch('http://intranet.example/api'); new WebSocket('ws://intranet.example/socket')</script>`,
      '/bounce': redirect('http://intranet.example/bounced'),
      '/leaves': `<script>location = 'http://intranet.example/page'</script>`,
    });
    const network = networkOf(site, {
      'shop.example': '203.0.113.7',
      'other.example': '203.0.113.7',
      'intranet.example': '10.0.0.5',
    });
    const pages = ['http://shop.example/', 'http://shop.example/leaves', 'http://unknown.example/'];
    const { names, failed } = await crawl(LIST, pages, { browser: true, network, ignoreRobots: true });
    expect([names, failed]).toEqual([['public'], ['private-address', 'unknown-host']]);
    // The browser may ask for an image twice, once when it scans ahead and once when it builds the element.
    expect([new Set(network.connected), new Set(urlsOf(site))]).toEqual([
      new Set(['203.0.113.7']),
      new Set(['/', '/bounce', '/framed', '/leaves']),
    ]);
  });

  test('a saved page runs its scripts, and reads only its own folder', async () => {
    const folder = folderWith({
      'saved/a.html': '<script src=a.js></script><iframe src=b.html></iframe><iframe src=../c.html></iframe>',
      'saved/a.js': 'document.write("<li>script</li>")',
      'saved/b.html': '<li>beside',
      'c.html': '<li>outside',
    });
    expect((await crawl(LIST, join(folder, 'saved/a.html'), { browser: true })).names).toEqual(['script', 'beside']);
  });

  test('--cdp uses a running browser with its cookies, and leaves it as it was', async () => {
    const site = await startSite(({ headers }) => listPage([headers.cookie]));
    const { cdp, context } = await runningBrowser();
    await context.addCookies([{ name: 'user', value: 'ada', url: site.url() }]);
    expect((await crawl(LIST, site.url(), { cdp })).names).toEqual(['user=ada']);
    await expect.poll(() => context.pages().map((page) => page.url())).toEqual(['about:blank']);
    await expect(crawl(LIST, site.url(), { cdp: site.url('/key') })).rejects.toThrow(
      `no browser answers at ${site.origin}.`,
    );
  });

  test('a confined job needs a grant', async () => {
    const site = await startSite({ '/': listPage(['a']) });
    const options = { browser: true, access: { privateAddresses: true } };
    await expect(crawl(LIST, site.url(), options)).rejects.toThrow('a browser may not be used here');
  });
});
