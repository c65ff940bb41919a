import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { findChromium } from '../../src/fetch/chromium.js';
import { folderWith, root } from '../support/cli.js';
import { startSite } from '../support/site.js';
import { checkNarrow, checkScreen, dragOver, eventually, IN_CHROMIUM, startServer, watchFaults } from './support.js';

const ORDERS = `<!doctype html><title>Orders</title><h1>Your orders</h1><table><tr><th>Item<th>Total
  <tr><td>Lamp<td>20<tr><td>Desk<td>90<tr><td>Rug<td>35</table><p>Taxes included`;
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
      args: [
        `--load-extension=${extension}`,
        '--enable-unsafe-extension-debugging',
        '--host-resolver-rules=MAP shop.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
        '--no-proxy-server',
      ],
      viewport: { width: 1100, height: 760 },
    });
    onTestFinished(() => context.close().then(server.stop));
    context.setDefaultTimeout(60_000);
    const id = await extensionId(context);
    // The extension has no standing permission for this host, unlike for 127.0.0.1.
    const shop = (path) => `http://shop.test:${site.port}${path}`;
    const [tab, popup] = [await context.newPage(), await context.newPage()];
    const faults = watchFaults(popup, server.origin);
    const button = (name) => popup.getByRole('button', { name });
    // The popup of the toolbar cannot be driven, so it is loaded again in a tab behind the one that it reads.
    const devTools = await context.browser().newBrowserCDPSession();
    const clickIcon = async () => {
      await tab.bringToFront();
      const { targetInfos } = await devTools.send('Target.getTargets', { filter: [{ type: 'tab' }] });
      const { targetId } = targetInfos.find(({ url }) => url === tab.url());
      await devTools.send('Extensions.triggerAction', { id, targetId });
      await popup.goto(`chrome-extension://${id}/popup.html`);
      await popup.getByRole('heading', { name: 'Wrapsmith' }).waitFor();
      await popup.bringToFront();
    };
    const tabsAt = (screen) => context.pages().filter((page) => page.url().includes(`#/${screen}`));
    const opened = async (name, screen) => {
      await button(name).click();
      await eventually(() => tabsAt(screen).length).toBe(1);
      return tabsAt(screen)[0];
    };

    await tab.bringToFront();
    await tab.goto(`${server.url}#/extension`);
    const code = await tab.getByRole('textbox', { name: 'Pairing code' }).inputValue();
    await checkScreen(tab, 'pairing');
    await checkNarrow(tab, 'pairing');
    await tab.goto(shop('/login'));
    await tab.goto(shop('/orders'));
    await dragOver(tab, 'Desk', 'Taxes');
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
    const builder = await opened('Send page to the builder', 'builder');
    await builder.locator('iframe').contentFrame().getByText('Your orders').waitFor();

    await tab.bringToFront();
    await tab.goto(shop('/papers'));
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
      `Desk,90,,,${shop('/orders')}`,
      `Rug,35,,,${shop('/orders')}`,
      `,,1,On parsing,${shop('/papers')}`,
      `,,2,On trees,${shop('/papers')}`,
    ]);
    const data = await opened('Open the selection in the workbench', 'data');
    await data.getByRole('grid', { name: 'selection' }).waitFor();
    await button('Open the clipboard in the workbench').click();
    await eventually(() => data.locator('.tables .clipped').allTextContents()).toEqual([
      'selection',
      'clipboard',
      'clipboard_2',
    ]);
    expect(tabsAt('data')).toHaveLength(1);
    await data.getByRole('link', { name: /^clipboard 2/ }).click();
    await data.getByRole('columnheader', { name: 'Total number' }).waitFor();
    await data.getByRole('gridcell', { name: '35' }).click();
    await eventually(() => data.locator('iframe').contentFrame().locator('[data-wrapsmith]').textContent()).toBe('35');
    expect(faults).toEqual([]);
  },
);
