import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { outerHtml } from '../../src/page/markup.js';
import { textOf } from '../../src/page/text.js';
import { folderWith } from '../support/cli.js';
import { first, problemFrom, read } from './support.js';

test.each([
  ['names keep case and prefix', '<A xmlns:d="urn:d"><d:B d:C="1"/></A>', '<A><d:B d:C="1"></d:B></A>'],
  ['HTML names mean nothing', '<table><link>a</link></table>', '<table><link>a</link></table>'],
  ['CDATA is text', '<a>x<![CDATA[<b>]]></a>', '<a>x&lt;b&gt;</a>'],
  ['comments and instructions are dropped', '<a><!--x--><?p x?><b/></a>', '<a><b></b></a>'],
  ["the document's own entities are filled in", '<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>', '<a>x</a>'],
  ['a blank line may precede the declaration', '\r\n<?xml version="1.0"?><a/>', '<a></a>'],
])('%s', async (_why, xml, written) => {
  expect(outerHtml((await read('a.xml', xml)).tree, 0)).toBe(written);
});

test('elements part text unless they stand amid it, and know their line', async () => {
  const { tree } = await read('a.xml', '<a><b>x</b><b>y</b>\n<c>H<s>2</s>O</c></a>');
  expect([textOf(tree, 0), tree.line(first(tree, 'c'))]).toEqual(['x y H2O', 2]);
});

test('a fault is placed', async () => {
  const problem = await problemFrom(() => read('a.xml', '<a>\n<b></a>'));
  expect(problem).toMatchObject({ code: 'bad-xml', at: { file: 'a.xml', line: 2 } });
});

test('an entity in another file is not loaded', async () => {
  const address = pathToFileURL(join(folderWith({ 'other.txt': 'other' }), 'other.txt'));
  const { tree } = await read('a.xml', `<!DOCTYPE a [<!ENTITY e SYSTEM "${address}">]><a>x&e;</a>`);
  expect(textOf(tree, 0)).toBe('x');
});

test('entities that multiply are refused', async () => {
  const entities = Array.from({ length: 10 }, (_, level) => `<!ENTITY e${level + 1} "${`&e${level};`.repeat(10)}">`);
  const xml = `<!DOCTYPE a [<!ENTITY e0 "x">${entities.join('')}]><a>&e10;</a>`;
  expect(await problemFrom(() => read('a.xml', xml))).toMatchObject({ code: 'bad-xml' });
});
