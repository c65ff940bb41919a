import { XmlDocument } from 'libxml2-wasm';
import { expect, test } from 'vitest';
import { xpathOf } from '../../src/page/node-path.js';
import { parsePage } from '../../src/page/page.js';
import { compileXPath, xpathString } from '../../src/page/xpath/compile.js';
import { fuzz } from '../support/fuzz.js';
import { randomFrom, tagSoup } from './soup.mjs';
import { problemFrom, read, treeOf } from './support.js';

const NAMES = ['a', 'b', 'c'];
const AXES = `child child descendant descendant-or-self parent ancestor ancestor-or-self following-sibling
  preceding-sibling following preceding self`.split(/\s+/);

/** Each element has an id, so that node-sets can be compared. */
function randomDocument({ below, pick }) {
  let id = 0;
  const text = () => pick(['', '', '1', '2.5', 'x', ' x  y ']);
  const element = (depth) => {
    const name = pick(NAMES);
    const start = `<${name} id="${id++}"${pick(['', ' k="1"', ' k="x"', ' k="2" m=""'])}>`;
    const count = depth === 0 ? 3 : depth < 3 ? below(4) : 0;
    return `${start}${text()}${Array.from({ length: count }, () => element(depth + 1) + text()).join('')}</${name}>`;
  };
  return element(0);
}

function randomQueries({ below, pick }) {
  const either = (...makers) => pick(makers)();
  const step = (depth) => {
    const predicates = Array.from({ length: depth < 2 ? pick([0, 0, 1, 1, 2]) : 0 }, () => `[${condition(depth + 1)}]`);
    return `${pick(AXES)}::${pick([...NAMES, '*', '*', 'node()', 'text()'])}${predicates.join('')}`;
  };
  const path = (depth) => pick(['', '', '//']) + step(depth) + (below(2) ? pick(['/', '//']) + step(depth) : '');
  const nodes = (depth) =>
    either(
      () => path(depth),
      () => `${path(depth)}/@k`,
      () => `(${path(depth)} | ${path(depth)})`,
      () => `(${path(depth)})[${1 + below(3)}]`,
    );
  const number = (depth) =>
    either(
      () => String(below(4)),
      () => `count(${nodes(depth)})`,
      () => `string-length(${string(depth)})`,
      () => `(count(${path(depth)}) ${pick(['+', '-', '*', 'mod'])} 2)`,
      () => `${pick(['floor', 'ceiling', 'round'])}(sum(${path(depth)}/@id) div 4)`,
    );
  const string = (depth) =>
    either(
      () => pick(['"x"', "'1'", '""']),
      () => `${pick(['string', 'name', 'normalize-space'])}(${nodes(depth)})`,
      () => `substring(${nodes(depth)}, ${pick(['0', '1.5', '2'])}, 2)`,
      () => `${pick(['substring-before', 'substring-after', 'concat'])}(${nodes(depth)}, "x")`,
      () => `translate(${nodes(depth)}, "x1", "y")`,
    );
  const value = (depth) => pick([nodes, number, string])(depth);
  const comparison = () => pick(['=', '!=', '<', '<=', '>', '>=']);
  const condition = (depth) =>
    either(
      () => pick(['1', '2', 'last()', 'last() - 1', '@k', 'position() mod 2 = 0', 'position() > 1']),
      () => value(depth),
      () => `${value(depth)} ${comparison()} ${value(depth)}`,
      () => `not(${nodes(depth)}) ${pick(['and', 'or'])} ${pick(['contains', 'starts-with'])}(., ${string(depth)})`,
    );
  return () =>
    either(
      () => `//${step(0)}`,
      () => `//*/${step(0)}/${step(0)}`,
      () => `//*[${condition(1)}]/@id`,
      () => `string(${value(0)})`,
    );
}

test('random queries give what libxml2 gives', async () => {
  let found = 0;
  for (let seed = 0; seed < 25; seed++) {
    const random = randomFrom(seed);
    const xml = randomDocument(random);
    const { tree } = await read('a.xml', xml);
    const document = XmlDocument.fromString(xml);
    const nextQuery = randomQueries(random);
    for (let round = 0; round < 50; round++) {
      // libxml2-wasm cannot hand back the document node.
      const query = nextQuery().replace(/^\/\/.*/, '($&)[..]');
      const [ours, result] = [compileXPath(query)(tree, tree.firstChild[0]), document.root.eval(query)];
      const theirs = Array.isArray(result) ? result.map((node) => node.attr?.('id').value ?? node.content) : result;
      const describe = (node) => node.value ?? tree.attribute(node, 'id') ?? tree.data(node);
      expect(Array.isArray(ours) ? ours.map(describe) : ours, `seed ${seed}: ${query} on ${xml}`).toEqual(theirs);
      found += ours.length;
    }
    document.dispose();
  }
  expect(found).toBeGreaterThan(1000);
});

const PAGE = treeOf('<ul lang=en-GB id=u><li class="a b">One</li> <li>Two <b>2</b></li><!-- c --></ul>');

test.each([
  ['count(//ul/node())', '2'],
  ['//li[has-class("b")]', 'One'],
  ['//li[matches(., "^T.*\\d$")]/b', '2'],
  ['upper-case(//li[ends-with(., "e")])', 'ONE'],
  ['name(id("u"))', 'ul'],
  ['1 div 0', 'Infinity'],
  ['0 div 0', 'NaN'],
  ['1000000 * 1000000 * 1000000 * 1000000', '1000000000000000000000000'],
  ['round(-2.5)', '-2'],
  ['string-length("😀")', '1'],
])('%s gives %s', (query, expected) => {
  expect(xpathString(PAGE, compileXPath(query)(PAGE, 0))).toBe(expected);
});

test('a default namespace needs no prefix', async () => {
  const { tree } = await read('a.xml', '<feed xmlns="urn:f" xmlns:d="urn:d"><d:by>x</d:by></feed>');
  expect(compileXPath('concat(/feed/d:by, namespace-uri(/*))')(tree, 0)).toBe('xurn:f');
});

test('nested predicates take polynomial time', () => {
  const query = `count(//li${'[../li'.repeat(30)}[b and false()]${']'.repeat(30)})`;
  expect(compileXPath(query)(PAGE, 0)).toBe(0);
});

test("a node's path leads back to it", () => {
  for (let seed = 0; seed < 200; seed++) {
    const { tree } = parsePage(`<html>${tagSoup(seed)}`);
    const nodes = [...tree.tag.keys()].filter((node) => tree.isSelectable(node));
    expect(
      nodes.flatMap((node) => compileXPath(xpathOf(tree, node))(tree, 0)),
      `seed ${seed}`,
    ).toEqual(nodes);
  }
});

test.each([
  ['//a[', 'faulty'],
  ['contians(., "a")', 'contains'],
  ['count()', 'argument'],
  ['$a', 'variable'],
  [`${'('.repeat(5000)}1${')'.repeat(5000)}`, 'faulty'],
])('query %# is refused', async (query, words) => {
  const { cause, remedy } = await problemFrom(() => compileXPath(query)(PAGE, 0));
  expect(`${cause} ${remedy}`).toContain(words);
});

test('a damaged query gives a result or a placed error', () => {
  const samples = [
    '//li[@class="a" and position() < last()]/following::*[1] | id("u")/..',
    'concat(-sum(//b) div 2.5, matches(., "a(b)"), substring(//text(), 1))',
  ];
  fuzz(samples, (query) => compileXPath(query, () => ({ file: 'a.elog', line: 1 }))(PAGE, 0));
});
