// The builder on live sites, and the work that it keeps.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { readTable } from '../../src/formats/read-table.js';
import { randomShop } from '../support/random-shops.mjs';
import { runningBrowser } from '../support/running-browser.js';
import { startSite } from '../support/site.js';
import { checkNarrow, checkScreen, eventually, IN_CHROMIUM, startServer, withBrowser } from './support.js';

const STYLES = {
  headers: { 'content-type': 'text/css' },
  body: 'body { font: 16px/1.5 system-ui; margin: 24px } h1 { color: rgb(1, 82, 120) } nav li { display: inline }',
};
const PICTURE = {
  headers: { 'content-type': 'image/svg+xml' },
  body: '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="24"><rect width="40" height="24" fill="#8ab"/></svg>',
};
const TREES =
  '<title>Trees</title><ul><li><a href="ash.html">Ash</a> <i>30 m</i><li><a href="elm.html">Elm</a> <i>35 m</i></ul></html>';
const treePage = (name) => `<title>The ${name}</title><h1>The ${name}</h1></html>`;

describe('the builder', IN_CHROMIUM, () => {
  const open = withBrowser();

  test('makes one workbook of a shop with departments, paged lists and detail pages in at most 15 clicks', async () => {
    const traits = {
      depth: 'departments',
      menu: 'tiles',
      list: 'cards',
      pager: 'rel',
      facts: 'terms',
      variants: 'table',
    };
    const { pages, products } = randomShop(1, {
      ...traits,
      classes: 'plain',
      pageSize: 3,
      isFeatured: false,
      hasNav: false,
      isRelated: false,
      hasTopPager: false,
    });
    const site = await startSite(({ url }) => {
      if (url === '/shop.css') return STYLES;
      return url.startsWith('/i/')
        ? PICTURE
        : pages.get(url)?.replace('</head>', '<link rel="stylesheet" href="/shop.css">');
    });
    const first = products.find(
      ({ department }) => products.filter((other) => other.department === department).length > 3,
    );
    const { page, folder, frame, button, name, rows, readShown } = await open();
    let clicks = 0;
    const click = (locator) => ++clicks && locator.click();

    await page.getByLabel('Address of a page').fill(site.url());
    await click(button('Open'));
    await eventually(() => readShown('h1', (heading) => getComputedStyle(heading).color)).toBe('rgb(1, 82, 120)');
    await eventually(() => readShown('img', (image) => image.naturalWidth)).toBe(40);
    await click(frame.getByText(first.department));
    await click(button('Follow link'));
    await click(frame.getByText(first.name));
    await name('name');
    await click(frame.getByText(first.price));
    await page.getByLabel('Name of the field').waitFor();
    await checkNarrow(page, 'pick');
    await name('price');
    await page.getByRole('treeitem', { name: 'next_page' }).waitFor();
    await click(frame.getByText(first.name));
    await click(button('Follow link'));
    await page.getByText('nested record').waitFor();
    await checkScreen(page, 'facts');
    await click(page.getByText('labelled facts'));
    await eventually(async () => (await rows()).flat()).toContain(first.code);
    await click(page.getByRole('gridcell', { name: first.code }));
    await page.getByRole('treeitem', { name: 'facts', selected: true }).waitFor();
    await click(page.getByRole('button', { name: 'Found on this page' }));
    await click(page.getByText('nested record'));
    await page.getByRole('treeitem', { name: 'sku' }).waitFor();
    await checkNarrow(page, 'site');
    await click(button('Export'));
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      click(page.getByRole('menuitem', { name: 'Excel' })),
    ]);

    expect(clicks).toBeLessThanOrEqual(15);
    const workbook = join(folder, 'shop.xlsx');
    await download.saveAs(workbook);
    const lines = (records, ...names) => records.map((record) => names.map((key) => record[key] ?? '').join()).sort();
    expect(lines((await readTable(workbook)).records, 'department', 'name', 'code', 'country_of_origin')).toEqual(
      lines(products, 'department', 'name', 'code', 'origin'),
    );
    expect(lines((await readTable(`${workbook}#variants`)).records, 'sku')).toEqual(
      lines(
        products.flatMap(({ variants }) => variants),
        'sku',
      ),
    );
  });

  test('loads a page that scripts build in a browser, with its frame and its shadow DOM', async () => {
    const script = `for (const name of ['Ash', 'Elm']) {
      const item = document.querySelector('ul').appendChild(document.createElement('li'));
      item.appendChild(document.createElement('tree-card')).attachShadow({ mode: 'open' }).innerHTML = '<h3>' + name + '</h3>';
    }`;
    const site = await startSite({
      '/': '<title>Nursery</title><ul></ul><iframe src="/hours"></iframe><script src="/app.js"></script></html>',
      '/app.js': { headers: { 'content-type': 'text/javascript' }, body: script },
      '/hours': '<p class="hours">Open daily</p></html>',
    });
    const { page, frame, button, name, downloaded } = await open({}, site.url());
    await button('Load it in a browser').waitFor();
    await checkScreen(page, 'scripts');
    await button('Load it in a browser').click();
    await frame.getByText('Ash').click();
    await name('tree');
    await frame.getByText('Open daily').click();
    await name('hours');
    await button('Export').click();
    const csv = await downloaded(() => page.getByRole('menuitem', { name: 'CSV' }).click());
    expect(csv).toMatch(/^Ash,Open daily.*\s+Elm,Open daily/m);
  });

  test.skipIf(process.platform !== 'linux')(
    'records a login in a window, and goes on with the page behind it',
    async () => {
      const site = await startSite(({ path, body, headers: { cookie = '' } }) => {
        if (path === '/enter' && body === 'word=sesame')
          return { status: 302, headers: { location: '/in', 'set-cookie': 'in=1' } };
        if (cookie && path === '/in') return '<ul><li><b>Ash</b> <i>tall</i><li><b>Yew</b> <i>low</i></ul></html>';
        return '<form method=post action=/enter><input type=password name=word></form></html>';
      });
      // With no screen, the workbench asks for a browser that is running already.
      for (const name of ['DISPLAY', 'WAYLAND_DISPLAY']) vi.stubEnv(name, '');
      onTestFinished(() => void vi.unstubAllEnvs());
      const { cdp, context } = await runningBrowser();
      const { page, frame, button, name, rows, downloaded } = await open();
      await page.getByLabel('Address of a page').fill(site.url());
      await button('Record steps').click();
      await page.getByLabel('Address of a browser').fill(cdp);
      await checkScreen(page, 'no-screen');
      const [tab] = await Promise.all([context.waitForEvent('page'), button('Record in that browser').click()]);
      await tab.fill('[name=word]', 'sesame');
      await page.getByText('Go to the page with your data').waitFor();
      await checkNarrow(page, 'recording');
      await tab.press('[name=word]', 'Enter');
      await tab.waitForURL(/in$/);
      await tab.getByRole('button', { name: 'Point at values' }).click();
      await tab.getByText('Ash').click();
      await tab.getByLabel('Name of the field').fill('tree');
      await button('End it').click();

      await frame.getByText('tall').click();
      await name('size');
      await eventually(rows).toEqual([
        ['Ash', 'tall'],
        ['Yew', 'low'],
      ]);
      await page.getByLabel('PASSWORD', { exact: true }).fill('sesame');
      await checkScreen(page, 'recorded');
      await button('Use it').click();
      await button('Use it').waitFor({ state: 'detached' });
      await button('Export').click();
      expect(await downloaded(() => page.getByRole('menuitem', { name: 'CSV' }).click())).toContain('Yew,low');
    },
  );

  test('offers to read an article', async () => {
    const prose =
      '<p>Prune a pear tree on a dry day late in the winter, before its buds swell, and keep the knife clean, for a ragged cut heals slowly and lets in the canker.</p>';
    const html = `<html lang="en"><title>Pruning pears</title><meta property="og:type" content="article"><nav><a href="/">Home</a></nav>
      <article><h1>Pruning pears</h1><p class="byline">By Mara Quill, 3 February 2025</p>${[1, 2, 3, 4].map((at) => prose.replace('Prune', `In year ${at}, prune`)).join('')}</article></html>`;
    const { page, button, downloaded } = await open({ 'pears.html': html }, 'pears.html');
    await page.getByText('An article').click();
    await page.getByLabel('Markdown').waitFor();
    await checkScreen(page, 'article');
    expect(await downloaded(() => button('Save as Markdown').click())).toMatch(
      /authors: \["Mara Quill"\][^]*source: "pears.html"\n---\n\n# Pruning pears/,
    );
  });

  test('keeps a faulty draft and its history through a reload, a second tab and a restart', async () => {
    const files = { 'trees.html': TREES, 'ash.html': treePage('ash'), 'elm.html': treePage('elm') };
    const { page, folder, frame, button, name, rows, saved, stop, faults } = await open(files, 'trees.html');
    await frame.getByText('Ash').click();
    await name('name');
    await frame.getByText('Ash').click();
    await button('Follow link').click();
    await frame.getByText('The ash').waitFor();
    await button('Undo').click();
    await button('Close The ash').waitFor({ state: 'detached' });
    await frame.getByText('30 m').waitFor();
    await button('Redo').click();
    await button('Close The ash').waitFor();

    await page.getByLabel("The wrapper's text").press('Control+End');
    await page.keyboard.insertText(`${'% A note.\n'.repeat(30)}broken(S, X) <- nothing(_, S), subelem(S, .b, X).`);
    await page.getByRole('alert').waitFor();
    const bottomOf = (selector) => page.locator(selector).evaluate((part) => part.getBoundingClientRect().bottom);
    await eventually(
      async () => (await bottomOf('.code-editor')) - (await bottomOf('.cm-lintRange-error')),
    ).toBeGreaterThan(0);
    await page.keyboard.press('Control+s');
    await page.getByText('It is kept only as a draft').waitFor();
    expect(faults.splice(0)).toEqual([expect.stringContaining('400')]);
    const dismiss = await button('Dismiss').boundingBox();
    expect(dismiss.x + dismiss.width).toBeLessThan(page.viewportSize().width);
    await saved();
    await page.reload();
    await page.getByText('No rule defines the pattern "nothing"').waitFor();
    await page.locator('.cm-lintRange-error').waitFor();

    const second = await page.context().newPage();
    await second.goto(page.url());
    await second.getByRole('button', { name: 'Undo' }).click();
    await eventually(rows).toEqual([['Ash'], ['Elm']]);
    await second.close();
    await page.goto('about:blank');
    await stop();

    const server = await startServer(folder);
    onTestFinished(server.stop);
    page.removeAllListeners('response');
    await page.goto(server.url);
    await page.getByText('Not saved').waitFor();
    await checkScreen(page, 'drafts');
    await page.getByText('trees.elog').click();
    await button('Redo').click();
    await page.getByRole('alert').waitFor();
    await button('Undo').click();
    await page.getByLabel('File name').fill('mine/trees.elog');
    await page.keyboard.press('Control+s');
    await page.getByText('Saved mine/trees.elog').waitFor();
    const path = join(folder, 'mine/trees.elog');
    expect(readFileSync(path, 'utf8')).toContain('document("../trees.html", S)');

    writeFileSync(path, readFileSync(path, 'utf8').replaceAll('name', 'species'));
    await page.getByRole('link', { name: 'Start' }).click();
    await page.getByRole('link', { name: 'Builder' }).click();
    await page.getByRole('treeitem', { name: 'species' }).waitFor();
  });

  test('offers the remedy of a page or a value beside its problem, and discards a draft when asked', async () => {
    const wrapper = '@field day date\n@also "gone.html"\nday(S, X) <- document("days.html", S), subelem(S, ?.b, X).\n';
    const page1251 = Buffer.from('<meta charset="utf-8"><h1>\xc4\xed\xe8</h1><b>03/04/2025</b></html>', 'latin1');
    const { page, frame, button, rows, tab, faults, saved } = await open(
      { 'days.elog': wrapper, 'days.html': page1251 },
      'days.elog',
    );
    await button('Forget gone.html').waitFor();
    await tab('Warnings');
    await page.getByLabel('Locale of the field').waitFor();
    await checkScreen(page, 'remedies');
    await page.getByLabel('Encoding').first().selectOption('windows-1251');
    await frame.getByText('Дни').waitFor();
    await page.getByLabel('Locale of the field').selectOption('en-GB');
    await tab('Table');
    await eventually(rows).toEqual([['2025-04-03']]);
    expect(faults.splice(0).filter((fault) => !fault.includes('404'))).toEqual([]);

    await saved();
    await page.getByRole('link', { name: 'Start' }).click();
    await button('Discard the changes to days.elog').click();
    await button('Discard').click();
    await page.getByRole('button', { name: 'days.elog Wrapper' }).waitFor();
  });
});
