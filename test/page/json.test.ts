import fc from 'fast-check';
import { expect, test } from 'vitest';
import { embeddedJson } from '../../src/page/json/embedded.js';
import { parseJson } from '../../src/page/json/parse.js';
import { outerHtml } from '../../src/page/markup.js';
import { first, problemFrom, read } from './support.js';

const written = (tree) => outerHtml(tree, 0);
const parse = (text) => parseJson({ file: 'a.json', text });

test.each([
  ['members are elements, in their order', '{"b":"x","A":{"c":true}}', '<b>x</b><A><c>true</c></A>'],
  ['an array repeats its key', '{"a":[1,2]}', '<a>1</a><a>2</a>'],
  ['keyless items are named item', '[{"a":1},2]', '<item><a>1</a></item><item>2</item>'],
  ['null is nothing', '{"a":null,"b":""}', '<b></b>'],
  ['null keeps its place in a row', '{"a":[[null,1]]}', '<a><item></item><item>1</item></a>'],
  ['numbers keep their digits', '{"a":12345678901234567890,"b":1.5e3}', '<a>12345678901234567890</a><b>1500</b>'],
  ['JSON Lines are items', '{"a":1}\r\n\r\n{"a":2}\r\n', '<item><a>1</a></item><item><a>2</a></item>'],
  ['a guard is passed over', `)]}',\n{"a":1}`, '<a>1</a>'],
  ['comments, last commas and a byte order mark are allowed', '\uFEFF{"a":1, // x\n}', '<a>1</a>'],
])('%s', async (_why, json, expected) => {
  expect(written((await read('a.json', json)).tree)).toBe(expected);
});

test('a member knows its line', () => {
  const tree = parse('{\n"a": 1,\n"b": 2}');
  expect(tree.line(first(tree, 'b'))).toBe(3);
});

test.each([
  ['{"a":1\n"b":2}', 2, 'a comma'],
  ['{"a":[1,', 1, 'the text ends'],
])('the fault in %j is placed', async (json, line, cause) => {
  expect(await problemFrom(() => parse(json))).toMatchObject({ at: { line }, cause: expect.stringContaining(cause) });
});

test('any JSON gives the values that JSON.parse gives', () => {
  const leavesOf = (value) => (typeof value === 'object' ? Object.values(value ?? {}).flatMap(leavesOf) : [value]);
  const property = fc.property(fc.json({ stringUnit: 'binary' }), (json) => {
    const tree = parse(json);
    const texts = [...tree.tag.keys()].filter((node) => tree.isText(node));
    expect(texts.map((node) => (tree.isNumber(node) ? Number(tree.data(node)) : tree.data(node)))).toEqual(
      leavesOf(JSON.parse(json))
        .filter((leaf) => leaf !== '')
        .map((leaf) => (typeof leaf === 'boolean' ? String(leaf) : leaf)),
    );
  });
  fc.assert(property, { seed: 7, numRuns: 500 });
});

test.each([
  [
    'a JavaScript literal',
    "var d = {a: 'x', b: !0, c: void 0, d: 0x10,};",
    undefined,
    ['<a>x</a><b>true</b><d>16</d>'],
  ],
  ['each outermost literal', 'f({a:1}); g([2], {})', undefined, ['<a>1</a>', '<item>2</item>']],
  ['no code', 'd = {a: f(1), b: 2, c() {}, ...e, g: 1 + 2}', undefined, ['<b>2</b>']],
  ['nothing in strings, comments or expressions', 's = "{a:1}"; /* {b:1} */ r = /[1]/; x[0]', undefined, []],
  ['the first after a marker', 'a = {x:1}; window["state"] = {x:2}; c = {x:3}', 'state', ['<x>2</x>']],
  ['nothing after a missing marker', 'a = {x:1}', 'state', []],
  ['the string of JSON.parse', String.raw`d = JSON.parse('{"a":"it\'s"}')`, undefined, ["<a>it's</a>"]],
])('a script gives %s', (_what, script, after, expected) => {
  const { trees, problems } = embeddedJson(script, after);
  expect([trees.map(written), problems]).toEqual([expected, []]);
});

test('faulty embedded JSON warns, and what follows is still read', () => {
  const { trees, problems } = embeddedJson('a = {"x": 1 "y": 2}; b = {"z": 3}');
  expect([trees.map(written), problems.map(({ code }) => code)]).toEqual([['<z>3</z>'], ['bad-json']]);
});

test('random scraps of script give trees or a placed error', () => {
  const scraps = [...'{}[](),:;"\'`\\/.!-1a \n', '"a"', '{"a":', '/*', '//', 'null', 'JSON.parse(', '${', '\\u{FFFFF}'];
  const property = fc.property(fc.array(fc.constantFrom(...scraps), { maxLength: 30, size: 'max' }), (parts) => {
    const text = parts.join('');
    expect(embeddedJson(text).trees.every(({ size }) => size >= 1)).toBe(true);
    try {
      parse(text);
    } catch (error) {
      expect(error.problem?.at.line, text).toBeGreaterThan(0);
    }
  });
  fc.assert(property, { seed: 7, numRuns: 3000 });
});
