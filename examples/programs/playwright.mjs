// A wrapper on a Playwright page, as it stands after a click: node playwright.mjs ADDRESS [BROWSER]
import { chromium } from 'playwright-core';
import { loadWrapper } from 'wrapsmith';

const products = await loadWrapper(new URL('products.elog', import.meta.url));

const browser = await chromium.launch({ executablePath: process.argv[3] });
try {
  const page = await browser.newPage();
  await page.goto(process.argv[2]);
  await page.click('a[rel=next]');
  await page.waitForURL(/page-2/);
  console.log(JSON.stringify(products.extract({ html: await page.content(), url: page.url() })));
} finally {
  await browser.close();
}
