import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { learn } from '../../src/commands/learn.js';
import { repair } from '../../src/commands/repair.js';
import { run } from '../../src/commands/run.js';
import { collect } from '../../src/records/record.js';
import { folderWith } from '../support/cli.js';
import { each } from './support.js';

const page = (title, content) => `<!doctype html><html lang=en-GB><title>${title} | Northway</title>
  <nav><a href=/>Home</a> <a href=/help>Help</a></nav><main>${content}</main><footer>Made up for tests</footer>`;

async function repaired(old, example, now) {
  const folder = folderWith({ 'old.html': old, 'new.html': now });
  const [wrapper, newPage] = [join(folder, 'w.elog'), join(folder, 'new.html')];
  await learn([{ page: join(folder, 'old.html'), ...example }], { output: wrapper });
  await repair(wrapper, newPage, { output: wrapper });
  return collect((await run(wrapper, newPage, { raw: true })).records);
}

describe('a list that loses a field and shows something like it', () => {
  const GOODS = [
    ['Arc lamp', 'Lumo', 'Black'],
    ['Desk clock', 'Hale', 'Gold'],
    ['Clip light', 'Lumo', 'White'],
    ['Oak shelf', 'Oakly', 'Brown'],
    ['Wool blanket', 'Fleecy', 'Grey'],
    ['Glass carafe', 'Clara', 'Clear'],
  ].map(([name, brand, colour], at) => ({ name, brand, colour, at, price: `£${20 + at * 7}.50` }));
  const product = ({ name, brand, price }) =>
    `<div class=product><h3>${name}</h3><span class=brand>${brand}</span><span class=price>${price}</span></div>`;
  const old = page('Shop', `<h1>Shop</h1><div class=grid>${each(GOODS, product)}</div>`);
  const example = { records: GOODS.slice(0, 2).map(({ name, brand, price }) => ({ name, brand, price })) };
  const tiles = (rest) =>
    page('Shop', `<h1>Shop</h1>${each(GOODS, (one) => `<article><h2>${one.name}</h2>${rest(one)}</article>`)}`);

  test.each([
    ['price', ({ brand, at }) => `<em>${brand}</em><p>Delivery <b>£${3 + (at % 3)}.95</b></p>`],
    ['brand', ({ colour, price }) => `<em class=colour>${colour}</em><b>${price}</b>`],
  ])('is declined for its %s', async (field, rest) => {
    await expect(repaired(old, example, tiles(rest))).rejects.toThrow(`"${field}" needs a new example`);
  });

  test('takes no link for an image', async () => {
    const pictured = (one) =>
      `<div class=product><img src=https://shop.example/${one.at}.jpg><h3>${one.name}</h3></div>`;
    const records = GOODS.slice(0, 2).map(({ name, at }) => ({ name, image: `https://shop.example/${at}.jpg` }));
    const now = tiles(({ at }) => `<a href=https://shop.example/${at}.jpg.html>Add</a>`);
    const repairing = repaired(page('Shop', `<h1>Shop</h1>${each(GOODS, pictured)}`), { records }, now);
    await expect(repairing).rejects.toThrow('nothing was changed');
  });

  test('is repaired where the markup still names a price that has changed', async () => {
    const now = tiles(({ brand, at }) => `<em>${brand}</em><p class=sale-price>Now <b>£${15 + at}.00</b></p>`);
    expect((await repaired(old, example, now))[1]).toMatchObject({ brand: 'Hale', price: '£16.00' });
  });
});

describe('a page about another book', () => {
  const old = page(
    'Salt Water',
    '<h1>Salt Water</h1><table><tr><th>Published<td>3 May 2020<tr><th>Pages<td>321</table><p class=price>£9.99</p>',
  );
  const example = { record: { title: 'Salt Water', published: '3 May 2020', price: '£9.99' } };
  const book = (label, price) =>
    page(
      'Dark Hill',
      `<header><h1>Dark Hill</h1></header><dl><dt>${label}<dd>9 June 2021<dt>Pages<dd>280</dl>${price}`,
    );

  test('is repaired while its fields are there', async () => {
    const [record] = await repaired(old, example, book('Published', '<b class=cost>£12.99</b>'));
    expect(record).toMatchObject({ title: 'Dark Hill', published: '9 June 2021', price: '£12.99' });
  });

  test.each([
    ['published', book('Delivered by', '<b class=cost>£12.99</b>')],
    ['price', book('Published', '<p>Out of print</p><p>Postage <b>£2.99</b></p>')],
  ])('is declined where other words stand before what looks like its %s', async (field, now) => {
    await expect(repaired(old, example, now)).rejects.toThrow(`"${field}" needs a new example`);
  });
});
