import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { root } from '../support/cli.js';
import { checkNarrow, checkScreen, eventually, IN_CHROMIUM, withBrowser } from './support.js';

const PRICES = `<!doctype html><h2>St. Louis prices</h2><table><tr><th>Name<th>Price
  <tr><td>Brass lamp<td>20<tr><td>Oak desk<td>90<tr><td>Wool rug<td>35</table>`;
const RIVAL = Buffer.from(
  'Product;Cost;Seen\r\nBrass lamp;18;01/02/2024\r\nOak desk;90;\r\nCafé table;5;\r\n',
  'latin1',
);

async function check(page, name) {
  await checkScreen(page, name);
  await checkNarrow(page, name);
}

describe('the data screen', IN_CHROMIUM, () => {
  const open = withBrowser();

  test('a table is traced to its page, queried, fused with a file and exported, and all outlasts a reload', async () => {
    const { page, frame, button, rows, column, downloaded, saved } = await open(
      { 'prices.html': PRICES },
      'prices.html',
    );
    const link = (name) => page.getByRole('link', { name }).click();
    await page.getByText('A table of 3 rows').dblclick();
    await page.getByLabel('Name of the table').fill('St. Louis');
    await page.keyboard.press('Control+s');
    await page.getByText('Your work is kept').waitFor();
    await eventually(() => page.locator('.tables a').allTextContents()).toEqual(['st_louis3', 'Rules', 'Fuse']);
    await page.getByRole('gridcell', { name: '90' }).click();
    await eventually(() => frame.locator('[data-wrapsmith]').textContent()).toBe('90');
    await check(page, 'data');

    await link('Rules');
    await page
      .getByLabel('Datalog rules')
      .fill('cheap(Name) :- st_louis(Name, Price) & st_louis(_, Prise) & Price < 50');
    await page.getByText('Did you mean "Price" for "Prise"?').waitFor();
    await page.getByLabel('Datalog rules').fill('cheap(Name) :- st_louis(Name, Price) & Price < 30');
    await eventually(rows).toEqual([['Brass lamp']]);
    await button('Keep').click();
    await button('Remove this table').click();
    await button('Remove').click();
    await link('Rules');
    await page.getByRole('button', { name: /^cheap\(Name\) :- st_louis/ }).waitFor();
    await check(page, 'rules');

    await page.locator('input[type=file]').setInputFiles({ name: 'rival.csv', mimeType: 'text/csv', buffer: RIVAL });
    await page.getByRole('alert').getByLabel('Read it as').selectOption('windows-1252');
    await page.getByLabel('It is written for').waitFor();
    await check(page, 'preview');
    await page.getByLabel('It is written for').selectOption('en-GB');
    await eventually(rows).toContainEqual(['Brass lamp', '18', '2024-02-01']);
    await page.getByLabel('Name of Seen').fill('Day');
    await button('Add the table').click();
    await page.getByRole('grid', { name: 'rival' }).getByText('Café table').click();
    await eventually(() => page.locator('.facts dd').allTextContents()).toEqual([
      'Café table',
      'dropped/rival.csv',
      '4',
      'Product',
    ]);

    await link('Fuse');
    await eventually(() => page.getByLabel('Field for Product of rival').inputValue()).toBe('Name');
    await page.getByLabel('Field for Cost of rival').selectOption('Price');
    await check(page, 'pairs');
    await page.getByLabel('They must be').selectOption('equal');
    await page.getByLabel('Name', { exact: true }).check();
    await eventually(() => column(1)).toEqual(['20', '90', '35', '5']);
    await page.getByRole('button', { name: 'rival#1' }).click();
    await saved();
    await page.reload();
    await eventually(() => column(1)).toEqual(['18', '90', '35', '5']);
    await check(page, 'fusion');
    await page.getByLabel('Search the table').fill('b');
    await page.getByTitle('Sort by Price').click();
    await eventually(() => column(1)).toEqual(['5', '18']);
    await button('Export').click();
    expect(JSON.parse(await downloaded(() => page.getByRole('menuitem', { name: 'JSON .json' }).click()))).toEqual([
      { Name: 'Café table', Price: 5, Day: null },
      { Name: 'Brass lamp', Price: 18, Day: '2024-02-01' },
    ]);
  });

  test('of a long table only the rows in view are in the document, and two tabs lose nothing to each other', async () => {
    const lines = Array.from({ length: 20_000 }, (_, row) => `item ${row},${row}`);
    const { page, rows, button, saved } = await open({ 'long.csv': `name,number\n${lines.join('\n')}` }, 'long.csv');
    await button('Add the table').click();
    const grid = page.getByRole('grid', { name: 'long' });
    await grid.press('ArrowDown');
    await page.keyboard.press('End');
    await eventually(async () => (await rows()).at(-1)).toEqual(['item 19999', '19999']);
    expect((await rows()).length).toBeLessThan(60);
    await page.getByLabel('Search the table').fill('item 12345');
    await eventually(rows).toEqual([['item 12345', '12345']]);
    await grid.press('Enter');
    await page.getByText('Origin of name in row 12346').waitFor();

    await page.getByRole('link', { name: 'Rules' }).click();
    const other = await page.context().newPage();
    await other.goto(page.url());
    const [mine, theirs] = [page, other].map((tab) => tab.getByLabel('Datalog rules'));
    await theirs.fill('a(1)');
    await eventually(() => mine.textContent()).toBe('a(1)');
    // This tab's write is held on its way, so that the other's overtakes it.
    let release;
    const released = new Promise((resolve) => (release = resolve));
    await page.route(/kept\?/, (route) => released.then(() => route.continue()));
    await mine.fill('mine(1)');
    await page.locator('[data-saved=false]').waitFor();
    const isTheirs = (response) => response.request().postData()?.includes('theirs(1)');
    await Promise.all([other.waitForResponse(isTheirs), theirs.fill('theirs(1)')]);
    release();
    await button('Keep this tab’s').waitFor();
    expect([await mine.textContent(), await theirs.textContent()]).toEqual(['mine(1)', 'theirs(1)']);
    await button('Keep this tab’s').click();
    await saved();
    await eventually(() => theirs.textContent()).toBe('mine(1)');
  });

  test('the frame in a PDF lies on the cell', async () => {
    const pdf = readFileSync(join(root, 'examples/tables/price-list.pdf'));
    const { page, frame } = await open({ 'list.pdf': pdf }, 'list.pdf');
    await page
      .getByText(/^A table of/)
      .first()
      .click();
    await page.getByRole('grid').getByRole('row').nth(3).getByRole('gridcell').first().click();
    const offset = async () => {
      const [box, cell] = await Promise.all(
        [page.locator('.node-box'), frame.locator('[data-wrapsmith]')].map((part) => part.boundingBox()),
      );
      return Math.round(Math.abs(box.y - cell.y) + Math.abs(box.x - cell.x));
    };
    await eventually(offset).toBe(0);
  });
});
