import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { findChromium } from '../../src/fetch/chromium.js';
import { hasChromium } from '../support/browser.js';
import { folderWith, root } from '../support/cli.js';
import { startSite } from '../support/site.js';

async function runOnShop(program, ...words) {
  const site = await startSite(({ path }) => {
    const file = join(root, 'examples/shop', path);
    return existsSync(file) ? readFileSync(file, 'utf8') : undefined;
  });
  const cwd = folderWith();
  const all = [join(root, 'examples/programs', program), site.url('/page-1.html'), ...words];
  return { site, cwd, ...(await promisify(execFile)(process.execPath, all, { cwd })) };
}

test('a wrapper inside a Crawlee crawler', async () => {
  const { site, cwd } = await runOnShop('crawlee.mjs');
  const records = JSON.parse(readFileSync(join(cwd, 'products.json'), 'utf8'));
  expect(records).toHaveLength(12);
  expect(records).toContainEqual({
    name: 'Brass desk lamp',
    price: { amount: 49.9, currency: 'USD' },
    url: site.url('/products/brass-desk-lamp.html'),
    _source: site.url('/page-1.html'),
  });
});

test.skipIf(!hasChromium)('a wrapper on a Playwright page', async () => {
  const { site, stdout } = await runOnShop('playwright.mjs', findChromium());
  const record = { price: { currency: 'USD' }, _source: site.url('/page-2.html') };
  expect(JSON.parse(stdout)).toMatchObject([record, record, record, record]);
});
