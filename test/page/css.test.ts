import { load } from 'cheerio';
import { expect, test } from 'vitest';
import { compileCss } from '../../src/page/css.js';
import { fuzz } from '../support/fuzz.js';
import { randomFrom } from './soup.mjs';
import { first, problemFrom, read, treeOf } from './support.js';

const idsOf = (tree, selector, scope = 0) =>
  compileCss(selector)(tree, scope)
    .map((node) => tree.attribute(node, 'id'))
    .join(' ');

const NAMES = ['div', 'span', 'x-y'];
const FILTERS = [
  '.a',
  '.b',
  '[title]',
  '[title=a]',
  '[class^=a]',
  '[class$=b]',
  '[class*=" "]',
  '[title|=a]',
  '[title=A i]',
]
  .concat([':first-child', ':last-child', ':only-child', ':nth-child(2n+1)', ':nth-last-child(-n+2)'])
  .concat([':first-of-type', ':nth-of-type(2)', ':nth-last-of-type(even)', ':only-of-type']);

function randomPage({ below, pick }) {
  let id = 0;
  const element = (depth) => {
    const name = pick(NAMES);
    const attributes = pick(['', ' class=a', ' class="a b"', ' class=ab title=a', ' title=a-b']);
    return `<${name} id=${id++}${attributes}>${pick(['', 'x'])}${children(depth + 1)}</${name}>`;
  };
  const children = (depth) => Array.from({ length: depth < 4 ? below(4) : 0 }, () => element(depth)).join('');
  return `<!doctype html><body>${element(0)}${element(0)}`;
}

function randomSelector({ below, pick }) {
  const simple = () => pick(NAMES) + pick(['', pick(FILTERS)]);
  const nested = () =>
    pick([`:not(${simple()})`, `:is(${simple()}, ${simple()})`, `:has(${pick(['', '> ', '+ ', '~ '])}${simple()})`]);
  const compound = () => simple() + (below(3) === 0 ? nested() : '');
  const rest = Array.from({ length: below(3) }, () => pick([' ', ' > ', ' + ', ' ~ ']) + compound());
  return compound() + rest.join('') + pick(['', '', `, ${compound()}`]);
}

test('random selectors find what cheerio finds', () => {
  let found = 0;
  for (let seed = 0; seed < 40; seed++) {
    const random = randomFrom(seed);
    const html = randomPage(random);
    const [tree, $] = [treeOf(html), load(html)];
    for (let round = 0; round < 40; round++) {
      const selector = randomSelector(random);
      const expected = $(selector)
        .toArray()
        .map(({ attribs }) => attribs.id);
      expect(idsOf(tree, selector), `seed ${seed}: ${selector}`).toBe(expected.join(' '));
      found += expected.length;
    }
  }
  expect(found).toBeGreaterThan(1000);
});

const PAGE =
  treeOf(`<div id=d><ul id=u><li id=a class=k>Red<li id=b> <li id=c class=k><a id=l href=x>red</a></ul><p id=p></div>
  <input id=i type=CHECKBOX checked><svg><linearGradient id=g viewBox=1 /></svg>`);

test.each([
  ['div li', 'ul', 'a b c'],
  ['> li', 'ul', 'a b c'],
  [':scope > a', 'ul', ''],
  ['+ p', 'ul', 'p'],
  ['ul', 'ul', ''],
  ['LI:contains(Red)', 'body', 'a'],
  ['li:icontains(RED)', 'body', 'a c'],
  ['li:empty', 'body', 'b'],
  [':nth-child(2 of .k)', 'body', 'c'],
  [':any-link, [type=checkbox]:checked', 'body', 'l i'],
  ['linearGradient[viewBox]', 'body', 'g'],
])('%s below %s finds "%s"', (selector, scope, ids) => {
  expect(idsOf(PAGE, selector, first(PAGE, scope))).toBe(ids);
});

test('names in XML keep their case and prefix', async () => {
  const { tree } = await read('a.xml', '<r xmlns:d="urn:d"><A id="1"/><a id="2"/><d:a id="3"/></r>');
  expect(['A', 'a', 'd|a', 'd\\:a'].map((selector) => idsOf(tree, selector))).toEqual(['1', '2', '3', '3']);
});

test.each([
  ['', 'empty'],
  ['a >', 'nothing on one side'],
  ['a::text', 'subatt'],
  ['a:frist-child', 'first-child'],
  ['//a', 'XPath'],
  [':nth-child(x)', 'not a position'],
  [':not('.repeat(300), 'too long'],
])('the selector %j is refused', async (selector, words) => {
  const { cause, remedy } = await problemFrom(() => compileCss(selector));
  expect(`${cause} ${remedy}`).toContain(words);
});

test('a damaged selector gives a result or a placed error', () => {
  const samples = [
    'div.a > li:not(.b, [x^="y" i]) ~ p',
    ':is(a, b):has(> c + d):nth-child(2n+1 of .k)',
    'a|b:contains("x")',
  ];
  fuzz(samples, (selector) => compileCss(selector, () => ({ file: 'a.elog', line: 1 }))(PAGE, 0));
});
