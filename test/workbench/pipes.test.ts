import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { startSite } from '../support/site.js';
import { checkScreen, eventually, IN_CHROMIUM, withBrowser } from './support.js';

const PRODUCTS = { 'Brass lamp': 20, 'Oak desk': 90, 'Wool rug': 35, 'Glass carafe': 22, 'Linen cushion': 31 };
const listOf = (products, item) =>
  `<!doctype html><title>Shop</title><h1>Shop</h1><main>${Object.entries(products).map(item).join('')}</main>`;
const oldDesign = ([name, price]) => `<div class="product"><h3>${name}</h3><p class="price">$${price}.00</p></div>`;
const newDesign = ([name, price]) =>
  `<article class="tile"><h2 class="title">${name}</h2><span class="cost">$${price}.00</span></article>`;

describe('the pipes screen', IN_CHROMIUM, () => {
  const open = withBrowser();

  /** Takes the offered list of a shop, and makes a pipe of it with the mouse. */
  async function watchedShop() {
    const routes = { '/': listOf(PRODUCTS, oldDesign) };
    const workbench = await open({}, (await startSite(routes)).url());
    const { page, button } = workbench;
    await page.getByText('A list of 5 items').click();
    await button('Watch').click();
    await page.getByRole('dialog').waitFor();
    const create = async () => {
      await button('Create').click();
      await page.getByText('wrapper · 5 records').waitFor();
      await page.getByRole('img', { name: 'healthy' }).waitFor();
    };
    return { ...workbench, routes, create };
  }

  test('a pipe is made, extended in its graph, and alerts', async () => {
    const { page, folder, button, tab, routes, create } = await watchedShop();
    await checkScreen(page, 'new-pipe');
    await create();
    routes['/'] = listOf({ ...PRODUCTS, 'Oak desk': 70 }, oldDesign);
    await button('Run now').click();
    await tab('Alerts');
    await page.getByRole('row', { name: /sent Oak desk price 90 USD 70 USD/ }).waitFor();
    await checkScreen(page, 'alerts');
    expect(readFileSync(join(folder, 'records.atom'), 'utf8')).toContain('Oak desk');
    await tab('Changes');
    await page.getByRole('row', { name: /changed Oak desk/ }).waitFor();
    await tab('Runs');
    await page.getByText('5 records, 1 changed').waitFor();
    await checkScreen(page, 'runs');
    await tab('Chart');
    await page.getByRole('img', { name: 'price over time' }).waitFor();
    await checkScreen(page, 'chart');

    await tab('Graph');
    await button('Stage').click();
    await page.getByRole('menuitem', { name: 'filter' }).click();
    await page.getByRole('textbox', { name: /^Filter/ }).fill('price < 30');
    await page.keyboard.press('Enter');
    const handle = (id, side) => page.locator(`[data-id="${id}"] .react-flow__handle-${side}`);
    await handle('stages/filter', 'right').dragTo(handle('deliver/alerts', 'left'), { steps: 4 });
    await checkScreen(page, 'graph');
    await button('Save').click();
    await eventually(() => readFileSync(join(folder, 'records.pipe.yaml'), 'utf8')).toMatch(
      /filter: "price < 30"[^]*alerts:\n.*\n +from: filter/,
    );
    await button('Run now').click();
    await page.getByText('filter · 2 records').waitFor();
  });

  test('a repair is reviewed and accepted', async () => {
    const { page, folder, button, routes, create } = await watchedShop();
    await create();
    routes['/'] = listOf(PRODUCTS, newDesign);
    await button('Run now').click();
    await page.getByRole('cell', { name: 'Brass lamp' }).waitFor();
    await checkScreen(page, 'repair');
    await button('Accept').click();
    await page.getByText('The old wrapper is kept as').waitFor();
    await page.getByRole('heading', { name: 'wrapper healthy' }).waitFor();
    expect(readFileSync(join(folder, 'records.elog'), 'utf8')).toContain('.cost');
  });
});
