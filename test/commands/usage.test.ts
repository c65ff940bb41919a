import { join } from 'node:path';
import { expect, test } from 'vitest';
import { auto } from '../../src/commands/auto.js';
import { folderWith, wrapsmith } from '../support/cli.js';
import { crawl, LIST, listPage, networkOf } from '../support/crawl.js';
import { startSite } from '../support/site.js';

test.each([
  [['page.html'], 'Put a command first'],
  [['run', 'page.html', 'shop.elog'], 'Name the wrapper first'],
  [['check', 'http://127.0.0.1/'], 'Name the wrapper first'],
  [['learn', 'examples.csv'], 'wrapsmith learn PAGE examples.csv'],
])('%j is told what to type instead', async (words, remedy) => {
  const cwd = folderWith({ 'page.html': '<h1>Lamp</h1>', 'examples.csv': 'name,price\nLamp,5\n' });
  expect(await wrapsmith(words, { cwd })).toMatchObject({ status: 2, stderr: expect.stringContaining(remedy) });
});

test('a local address needs no scheme, and a missing file that is named after a host is no address', async () => {
  const site = await startSite({ '/': listPage(['a']) });
  expect((await crawl(LIST, `127.0.0.1:${site.port}/`)).names).toEqual(['a']);
  const { problems } = await crawl(LIST, 'www.shop.example.html', { network: networkOf(site, {}) });
  expect(problems[0].cause).toContain('no such file');
});

test.each([
  [undefined, ['lost-links']],
  ['https://shop.example/', []],
])("links from the root of a saved page's site, with the base %s, warn of %j", async (baseUrl, codes) => {
  const page = join(folderWith({ 'page.html': listPage(['Lamp', 'Vase', 'Rug']) }), 'page.html');
  const warnings = [];
  await auto(page, { baseUrl, reporter: { warn: ({ code }) => warnings.push(code) } });
  expect(warnings).toEqual(codes);
});
