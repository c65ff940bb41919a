import { expect, test } from 'vitest';
import { join } from 'node:path';
import { select } from '../../src/commands/select.js';
import { folderWith, jsonLines, wrapsmith } from '../support/cli.js';

const HTML = '<ul><li class=txt><a href="/a">One</a><li><a href="/b">Two</a><!-- note --></ul>';
const page = () => join(folderWith({ 'page.html': HTML }), 'page.html');

test.each([
  ['li a', 'text', ['One', 'Two']],
  ['li.txt', 'text', ['One']],
  ['a[href="/b"]', 'xpath', ['/html/body/ul/li[2]/a']],
  ['//a/@href', 'text', ['/a', '/b']],
  ['//li[2]/node()', 'text', ['Two']],
  ['count(//li)', 'text', ['2']],
  ['ul.li[*].a.getAttr(href)', 'value', ['/a', '/b']],
  ['html->a[1].txt', 'value', ['Two']],
])('%s', async (query, field, values) => {
  expect((await select(query, page())).map((row) => row[field])).toEqual(values);
});

test('`as` settles a query that two languages could read', async () => {
  expect(await select('li.txt', page(), { as: 'hel' })).toMatchObject([{ value: 'One' }]);
});

test('the HEL paths that it prints select the same node', async () => {
  const file = page();
  const [{ hierarchy, flow, html }] = await select('li + li a', file, { paths: true, html: true });
  expect(html).toBe('<a href="/b">Two</a>');
  for (const path of [hierarchy, flow]) expect(await select(`${path}.txt`, file)).toMatchObject([{ value: 'Two' }]);
});

test('a missing page fails the command, and the other pages still come out', async () => {
  const { status, stdout, stderr } = await wrapsmith(['select', 'a', 'absent.html', '-', '--format', 'jsonl'], {
    input: HTML,
  });
  expect(jsonLines(stdout).map(({ text }) => text)).toEqual(['One', 'Two']);
  expect(stderr).toContain('absent.html');
  expect(status).toBe(1);
});

test('a faulty query is wrong usage, shown with a caret', async () => {
  const { status, stderr } = await wrapsmith(['select', '//a[', '-'], { input: HTML });
  expect(stderr).toMatch(/\/\/a\[\n\s+\^/);
  expect(status).toBe(2);
});
