import { describe, expect, test } from 'vitest';
import { startSite } from '../support/site.js';
import { eventually, IN_CHROMIUM, withBrowser } from './support.js';

const PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="30" height="30"><script>fetch("/ran")</script></svg>';
const RUN = `fetch('/ran'); top.document.title = 'ran'`;
// A short page that refreshes is a redirect, which fetching follows before anything is shown.
const ACTIVE_PAGE = `<!doctype html><!--${' '.repeat(5000)}-->
  <meta http-equiv="refresh" content="0; url=/ran"><base target="_top">
  <link rel="stylesheet" href="/style.css"><link rel="prefetch" href="/ran"><link rel="preload" as="script" href="/ran">
  <script>${RUN}</script><script src="/ran"></script>
  <body onload="${RUN}">
  <h1 onclick="${RUN}" onmouseover="${RUN}">Heading</h1>
  <p><a href="/ran" ping="/ran">Link</a><p><a href="javascript:${RUN}">Script link</a>
  <form action="/ran"><input autofocus onfocus="${RUN}"><button formaction="/ran">Send</button></form>
  <img src="/picture.svg" onload="${RUN}" srcset="/ran 2x"><img src="/missing.png" onerror="${RUN}"><img src="/api/pipes">
  <iframe src="/ran"></iframe><iframe srcdoc="<script>${RUN}</script>"></iframe><object data="/ran"></object><embed src="/ran">
  <video src="/ran" autoplay></video><details open ontoggle="${RUN}"></details>
  <noscript><meta http-equiv="refresh" content="0; url=/ran"></noscript><x:meta http-equiv="refresh" content="0; url=/ran"></x:meta>
  <svg onload="${RUN}"><script>${RUN}</script><a xlink:href="/ran"><set attributeName="href" to="/ran"/><text y="20">Drawn</text></a></svg>`;

describe('a shown page', IN_CHROMIUM, () => {
  const open = withBrowser();

  test('keeps its styles and images, and does nothing', async () => {
    const site = await startSite({
      '/': ACTIVE_PAGE,
      '/style.css': { headers: { 'content-type': 'text/css' }, body: '@import "more/more.css";' },
      '/more/more.css': { headers: { 'content-type': 'text/css' }, body: 'h1 { color: rgb(1, 2, 3) }' },
      '/picture.svg': { headers: { 'content-type': 'image/svg+xml' }, body: PICTURE },
    });
    const { page, frame, button, origin, readShown } = await open({}, site.url());
    const fromFrame = [];
    page.on('request', (request) => request.frame() !== page.mainFrame() && fromFrame.push(request.url()));
    await eventually(() => readShown('h1', (heading) => getComputedStyle(heading).color)).toBe('rgb(1, 2, 3)');
    await eventually(() => readShown('img', (image) => image.naturalWidth)).toBe(30);
    for (const text of ['Heading', 'Link', 'Script link', 'Send', 'Drawn']) {
      await frame.getByText(text, { exact: true }).click();
      await button('Cancel').click();
      await page.getByText('Click a value to make a field').waitFor();
    }

    expect(site.requests.map(({ path }) => path)).not.toContain('/ran');
    expect(fromFrame.filter((url) => !url.startsWith(`${origin}/shown/`))).toEqual([]);
    expect(page.frames().map((each) => each.url())).toEqual([`${origin}/#/builder`, expect.stringMatching(/\/frame$/)]);
    expect(await page.title()).toBe('Builder · Wrapsmith');
    expect(await frame.locator('script, meta, iframe, object, embed, [onclick]').count()).toBe(0);
  });

  test('a stressed word means its whole text, which stays as it is under the pointer', async () => {
    const html = `<style>h1:hover { display: none }</style><h1>The <i>Odyssey</i> retold</h1><p>Price: <b>low</b></p>`;
    const { frame, button, name, rows } = await open({ 'page.html': html }, 'page.html');
    await frame.getByText('low').click();
    await name('price');
    await frame.getByText('Odyssey', { exact: true }).click();
    await eventually(rows).toEqual([['low', 'The Odyssey retold']]);
    await button('Narrower').click();
    await eventually(rows).toEqual([['low', 'Odyssey']]);
  });

  test("a click means the engine's node, where a browser would parse another tree", async () => {
    // Written out and parsed again, this has one form fewer. Chromium also parses what is in a select differently.
    const html = `<form id="outer"><div></form><form id="inner"><p>First</p></form></div>
      <select><div><b>Option</b></div></select><?pi?><table><p>Moved</p><tr><td>Cell</table><p>Last</p>`;
    const { page, frame, name, rows } = await open({ 'page.html': html }, 'page.html');
    for (const text of ['First', 'Moved', 'Last']) {
      await frame.getByText(text).click();
      await page.getByLabel('Name of the field').waitFor();
      const list = page.getByLabel('List', { exact: true });
      if ((await list.count()) > 0 && (await list.isChecked())) await list.click();
      await name(text.toLowerCase());
    }
    expect(await frame.locator('#outer #inner').count()).toBe(1);
    await eventually(rows).toEqual([['First', 'Moved', 'Last']]);
  });
});
