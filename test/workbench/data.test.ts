import { describe, expect, test } from 'vitest';
import { checkScreen, eventually, IN_CHROMIUM, withBrowser } from './support.js';

const PRICES = `<!doctype html><h2>Prices</h2><table><tr><th>Name<th>Price
  <tr><td>Brass lamp<td>20<tr><td>Oak desk<td>90<tr><td>Wool rug<td>35</table>`;

describe('the data screen', IN_CHROMIUM, () => {
  const open = withBrowser();

  test('a table is traced to its page, queried, fused and exported', async () => {
    const { page, frame, button, rows, column, downloaded } = await open({ 'prices.html': PRICES }, 'prices.html');
    await page.getByText('A table of 3 rows').click();
    await page.getByRole('gridcell', { name: '90' }).click();
    await eventually(() => frame.locator('[data-wrapsmith]').textContent()).toBe('90');
    await checkScreen(page, 'data');
    await page.getByTitle('Sort by Price').click();
    await eventually(() => column(1)).toEqual(['20', '35', '90']);

    await page.getByRole('link', { name: 'Rules' }).click();
    await page.getByLabel('Datalog rules').fill('cheap(Name) :- prices(Name, Price) & Price < 50');
    await eventually(rows).toEqual([['Brass lamp'], ['Wool rug']]);
    await button('Keep').click();
    await button('Close this table').click();
    await page.getByRole('link', { name: 'Rules' }).click();
    await page.getByRole('button', { name: /^cheap\(Name\) :- prices/ }).waitFor();
    await eventually(rows).toHaveLength(2);
    await checkScreen(page, 'rules');

    const rival = {
      name: 'rival.csv',
      mimeType: 'text/csv',
      buffer: Buffer.from('Name;Price\r\nBrass lamp;18\r\nOak desk;90\r\n'),
    };
    await page.locator('input[type=file]').setInputFiles(rival);
    await page.getByRole('grid', { name: 'rival' }).waitFor();
    await page.getByRole('link', { name: 'Fuse' }).click();
    await page.getByLabel('They must be').selectOption('equal');
    await page.getByLabel('Name', { exact: true }).check();
    await eventually(() => column(1)).toEqual(['20', '90', '35']);
    await page.getByRole('button', { name: 'rival#1' }).click();
    await eventually(() => column(1)).toEqual(['18', '90', '35']);
    await checkScreen(page, 'fusion');
    await button('Export').click();
    const json = await downloaded(() => page.getByRole('menuitem', { name: 'JSON .json' }).click());
    expect(JSON.parse(json)[0]).toEqual({ Name: 'Brass lamp', Price: 18, _source: ['prices#1', 'rival#1'] });
  });

  test('of a long table, only the rows in view are in the document', async () => {
    const lines = Array.from({ length: 20_000 }, (_, row) => `item ${row},${row}`);
    const { page, rows } = await open({ 'long.csv': `name,number\n${lines.join('\n')}` }, 'long.csv');
    await page.getByRole('grid').press('ArrowDown');
    await page.keyboard.press('End');
    await eventually(async () => (await rows()).at(-1)).toEqual(['item 19999', '19999']);
    expect((await rows()).length).toBeLessThan(60);
    await page.getByLabel('Search the table').fill('item 12345');
    await eventually(rows).toEqual([['item 12345', '12345']]);
  });
});
