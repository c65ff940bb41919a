import { describe, expect, test } from 'vitest';
import { secondsFor } from '../../src/extract/time-limit.js';
import { compileElog } from '../../src/extract/elog/compile.js';
import { addressOf } from '../../src/page/address.js';
import { compileCss } from '../../src/page/css.js';
import { withTimeLimit } from '../../src/page/limits.js';
import { outerHtml } from '../../src/page/markup.js';
import { parsePage } from '../../src/page/page.js';
import { textOf } from '../../src/page/text.js';
import { compileXPath } from '../../src/page/xpath/compile.js';
import { first, problemFrom, read } from './support.js';

const latin1 = (text) => Buffer.from(text, 'latin1');

describe('encodings', () => {
  test.each([
    ['UTF-8 by default', '<p>5 €', {}],
    ['UTF-8 with a byte order mark', '\uFEFF<p>5 €', {}],
    ['UTF-16 with a byte order mark', Buffer.from('\uFEFF<p>5 €', 'utf16le'), {}],
    ['a meta tag', latin1('<meta charset=iso-8859-1><p>5 \x80'), {}],
    [
      'the header before the meta tag',
      latin1('<meta charset=utf-8><p>5 \xa4'),
      { contentType: 'text/html; charset=ISO-8859-15' },
    ],
    ['the option before both', latin1('<meta charset=utf-8><p>5 \x80'), { encoding: 'windows-1252' }],
    ['an XML declaration', latin1('<?xml version="1.0" encoding="ISO-8859-15"?><p>5 \xa4</p>'), {}],
  ])('%s', async (_what, content, options) => {
    const { tree, problems } = await read('page', content, options);
    expect([textOf(tree, 0), problems]).toEqual(['5 €', []]);
  });

  test('undecodable bytes get a warning with their line', async () => {
    const { problems } = await read('a.html', latin1('<p>\ncaf\xe9'));
    expect(problems).toMatchObject([
      { at: { file: 'a.html', line: 2 }, remedy: expect.stringContaining('--encoding') },
    ]);
  });

  test('an encoding that does not exist is refused', async () => {
    expect(await problemFrom(() => read('a.html', '<p>x', { encoding: 'latin-99' }))).toMatchObject({
      code: 'unknown-encoding',
    });
  });
});

test.each([
  ['a.html', '<p>x', undefined, 'html'],
  ['a.xml', '<!doctype html><p>x', undefined, 'html'],
  ['a.html', '<rss version="2.0"></rss>', undefined, 'xml'],
  ['a', '<?xml version="1.0"?><a/>', undefined, 'xml'],
  ['a', '<?xml version="1.0"?><html><br></html>', undefined, 'html'],
  ['A.XML', '<a/>', undefined, 'xml'],
  ['a', '{"a":1}', 'text/html', 'json'],
  ['a', '1', 'application/ld+json', 'json'],
  ['a.txt', 'a <b> c', undefined, 'text'],
  ['a', '[1] is a note', undefined, 'text'],
])('%s with %s and the type %s is %s', async (source, content, contentType, kind) => {
  expect((await read(source, content, { contentType })).tree.kind).toBe(kind);
});

test('links follow <base>, and the language is the declared one', () => {
  const page = parsePage('<html lang=de_AT><base href=/b/><a href=c>x</a><img src=blank.gif data-src=d.jpg>', {
    url: 'https://shop.example/a/',
  });
  const addresses = ['a', 'img'].map((selector) => addressOf(page, first(page.tree, selector)));
  expect([page.language, ...addresses]).toEqual(['de-AT', 'https://shop.example/b/c', 'https://shop.example/b/d.jpg']);
});

describe('limits', () => {
  const numbered = (count, write) => Array.from({ length: count }, (_, index) => write(index)).join('');

  test.each([
    ['empty-page', 'a.html', ' \n', {}],
    ['binary-page', 'a.html', latin1('\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01'), {}],
    ['page-too-large', 'a.html', '<p>12345678', { maxPageBytes: 10 }],
    ['too-many-nodes', 'a.html', '<p>'.repeat(20), { maxNodes: 10 }],
    ['too-many-nodes', 'a.xml', `<a>${'<b/>'.repeat(20)}</a>`, { maxNodes: 10 }],
    ['too-many-nodes', 'a.json', `[${'1,'.repeat(20)}1]`, { maxNodes: 10 }],
    ['too-many-nodes', 'reopened.html', numbered(2000, (index) => `<p><b id=${index}>x</p>`), { maxNodes: 50_000 }],
    ['too-tangled', 'a.html', `<svg>${'<g>'.repeat(2000)}${'</x>'.repeat(2000)}`, { maxNodes: 5000 }],
    ['bad-xml', 'deep.xml', '<a>'.repeat(5000) + '</a>'.repeat(5000), {}],
  ])('%s is reported for %s', async (code, file, content, limits) => {
    expect(await problemFrom(() => read(file, content, { limits }))).toMatchObject({ code, at: { file } });
  });

  test.each([
    ['a.html', `${'<div>'.repeat(100_000)}x`, 'div'],
    ['a.json', `${'{"a":'.repeat(100_000)}"x"${'}'.repeat(100_000)}`, 'a'],
  ])('%s may nest 100,000 deep', async (file, content, name) => {
    const { tree } = await read(file, content);
    expect(textOf(tree, 0)).toBe('x');
    expect(compileCss(`${name} ${name}:has(${name})`)(tree, 0)).toHaveLength(99_998);
    expect(compileXPath(`count(//${name}//${name})`)(tree, 0)).toBe(99_999);
    expect(outerHtml(tree, 0)).toContain(`x</${name}>`);
  });

  test('a runaway regular expression is stopped', async () => {
    const problem = await problemFrom(() => withTimeLimit(0.05, 'a.html', () => /(a+)+$/.test(`${'a'.repeat(50)}b`)));
    expect(problem).toMatchObject({ code: 'too-slow', at: { file: 'a.html' } });
  });

  const WALK = 'a(S,X) <- document(_,S), subelem(S,css("p"),X).';
  test.each([
    ['a walk of an ordinary page', WALK, '<p>x', undefined, Infinity],
    ['a lower limit', WALK, '<p>x', 1, 1],
    ['a deep page', WALK, '<div>'.repeat(2000), undefined, 60],
    ['a long page', WALK, `<p>${' '.repeat(2e6)}`, undefined, 60],
    ['a text pattern', 'a(S,X) <- document(_,S), subtext(S,"x",X).', '<p>x', undefined, 60],
    ['an attribute pattern', 'a(S,X) <- document(_,S), subelem(S,(?.p,[(id,"x",regvar)]),X).', '<p>x', undefined, 60],
    ['a replacement', `@field a replace "x" "y"\n${WALK}`, '<p>x', undefined, 60],
    ['XPath', 'a(S,X) <- document(_,S), subelem(S,xpath("//p"),X).', '<p>x', undefined, 60],
    ['a condition', WALK.replace(/\.$/, ', contains(X,"x").'), '<p>x', undefined, 60],
    ['recursion', `${WALK}\na(S,X) <- a(_,S), subelem(S,?.p,X).`, '<p>x', undefined, 60],
  ])('the watch on time, for %s', (_what, text, html, maxSeconds, seconds) => {
    expect(secondsFor(compileElog({ file: 'a.elog', text }), [parsePage(html)], { maxSeconds })).toBe(seconds);
  });
});
