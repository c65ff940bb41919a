import { expect, test } from 'vitest';
import { folderWith, wrapsmith } from '../support/cli.js';

test.each([
  [['page.html'], 'Put a command first'],
  [['run', 'page.html', 'shop.elog'], 'Name the wrapper first'],
  [['check', 'http://127.0.0.1/'], 'Name the wrapper first'],
  [['learn', 'examples.csv'], 'wrapsmith learn PAGE examples.csv'],
])('%j is told what to type instead', async (words, remedy) => {
  const cwd = folderWith({ 'page.html': '<h1>Lamp</h1>', 'examples.csv': 'name,price\nLamp,5\n' });
  expect(await wrapsmith(words, { cwd })).toMatchObject({ status: 2, stderr: expect.stringContaining(remedy) });
});
