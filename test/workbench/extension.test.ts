import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { findChromium } from '../../src/fetch/chromium.js';
import { folderWith, root } from '../support/cli.js';
import { startSite } from '../support/site.js';
import { checkScreen, dragOver, eventually, IN_CHROMIUM, startServer, watchFaults } from './support.js';

const ORDERS = `<!doctype html><title>Orders</title><h1>Your orders</h1><table><tr><th>Item<th>Total
  <tr><td>Lamp<td>20<tr><td>Desk<td>90<tr><td>Rug<td>35</table>`;
const PAPERS = `<!doctype html><title>Papers</title><ul id="papers"></ul><script>
  papers.innerHTML = '<li><b>1</b> On parsing</li><li><b>2</b> On trees</li>'</script>`;

/** Chromium takes the id of an unpacked extension from its path, and lists it on its own page. */
async function extensionId(context) {
  const page = await context.newPage();
  await page.goto('chrome://extensions');
  const extensions = await page.evaluate(() => globalThis.chrome.developerPrivate.getExtensionsInfo());
  await page.close();
  return extensions.find(({ name }) => name === 'Wrapsmith').id;
}

test(
  'the extension makes tables of selections, gathers them, and sends a page to the builder',
  IN_CHROMIUM,
  async () => {
    const site = await startSite({
      '/login': { headers: { 'set-cookie': 'user=1' }, body: 'Welcome' },
      '/orders': ({ headers }) => (headers.cookie ? ORDERS : { status: 403 }),
      '/papers': PAPERS,
    });
    const server = await startServer(folderWith());
    const extension = join(root, 'dist/extension');
    const context = await chromium.launchPersistentContext(folderWith(), {
      executablePath: findChromium(),
      ignoreDefaultArgs: ['--disable-extensions'],
      args: [`--load-extension=${extension}`],
      viewport: { width: 1100, height: 760 },
    });
    onTestFinished(() => context.close().then(server.stop));
    context.setDefaultTimeout(60_000);
    const popupUrl = `chrome-extension://${await extensionId(context)}/popup.html`;
    const [tab, popup] = [await context.newPage(), await context.newPage()];
    const faults = watchFaults(popup, server.origin);
    const button = (name) => popup.getByRole('button', { name });
    // A test cannot click the toolbar, so the popup is loaded in a tab behind the one that it reads.
    const clickIcon = async () => {
      await tab.bringToFront();
      await popup.goto(popupUrl);
      await popup.getByRole('heading', { name: 'Wrapsmith' }).waitFor();
      await popup.bringToFront();
    };
    const opened = async (name) => (await Promise.all([context.waitForEvent('page'), button(name).click()]))[0];

    await tab.bringToFront();
    await tab.goto(`${server.url}#/extension`);
    const code = await tab.getByRole('textbox', { name: 'Pairing code' }).inputValue();
    await checkScreen(tab, 'pairing');
    await tab.goto(site.url('/login'));
    await tab.goto(site.url('/orders'));
    await dragOver(tab, 'Desk', '35');
    await clickIcon();
    await popup.getByLabel('Pairing code').fill(code);
    await button('Pair').click();
    await eventually(() => popup.locator('th, td').allTextContents()).toEqual([
      'Item',
      'Total',
      'Desk',
      '90',
      'Rug',
      '35',
    ]);
    await button('Add to clipboard').click();
    const builder = await opened('Send page to the builder');
    await builder.locator('iframe').contentFrame().getByText('Your orders').waitFor();

    await tab.bringToFront();
    await tab.goto(site.url('/papers'));
    await dragOver(tab, '1', 'On trees');
    await clickIcon();
    await button('Add to clipboard').click();
    await popup.getByText('2 pieces').waitFor();
    await checkScreen(popup, 'popup');
    const [download] = await Promise.all([popup.waitForEvent('download'), button('Save the clipboard as CSV').click()]);
    expect(
      readFileSync(await download.path(), 'utf8')
        .trim()
        .split(/\r?\n/),
    ).toEqual([
      'Item,Total,column_1,column_2,_source',
      `Desk,90,,,${site.url('/orders')}`,
      `Rug,35,,,${site.url('/orders')}`,
      `,,1,On parsing,${site.url('/papers')}`,
      `,,2,On trees,${site.url('/papers')}`,
    ]);
    const data = await opened('Open the clipboard in the workbench');
    await eventually(() => data.getByRole('link', { name: /^clipboard/ }).count()).toBe(2);
    expect(faults).toEqual([]);
  },
);
