import { expect, test } from 'vitest';
import { parseHtml } from '../../src/page/html/parse.js';
import { withPassingTrees } from '../../src/page/memory.js';
import { outline, parse5Outline } from './oracle.mjs';
import { tagSoup } from './soup.mjs';
import { first, treeOf } from './support.js';

const parse = (html) => parseHtml(Buffer.from(html), 1e6);
const seeds = (count) => Array.from({ length: count }, (_, seed) => seed);

test("tag soup gives parse5's tree", () => {
  for (const seed of seeds(3000)) {
    const html = tagSoup(seed);
    expect(outline(parse(html)).join('\n'), `seed ${seed}: ${JSON.stringify(html)}`).toBe(
      parse5Outline(html).join('\n'),
    );
  }
});

test("the tree is parse5's wherever a long page's text is cut into pieces", () => {
  const html = `<p id="a" lang='b'>c &amp; d<!--e--><pre>\n</pre><pre>&#010;g</pre><table>&#32;&Tab;</table><script><!--<script></script>--></script><svg><![CDATA[f]]>`;
  const expected = parse5Outline(html);
  for (let shift = 0; shift <= html.length; shift++) {
    expect(outline(parse(' '.repeat(2 ** 16 - shift) + html)), `shift ${shift}`).toEqual(expected);
  }
});

test('the links of a tree agree with its parents', () => {
  for (const seed of seeds(300)) {
    const tree = parse(tagSoup(seed));
    const nodes = seeds(tree.size);
    const childrenOf = (parent) => nodes.filter((node) => tree.parent[node] === parent);
    const endOf = (node) => Math.max(node + 1, ...childrenOf(node).map(endOf));
    const sibling = (node, step) => {
      const siblings = childrenOf(tree.parent[node]);
      return siblings[siblings.indexOf(node) + step] ?? -1;
    };
    expect([tree.firstChild, tree.nextSibling, tree.previousSibling, tree.end].map(String), `seed ${seed}`).toEqual(
      [(node) => childrenOf(node)[0] ?? -1, (node) => sibling(node, 1), (node) => sibling(node, -1), endOf].map(
        (link) => String(nodes.map(link)),
      ),
    );
  }
});

test('in tag soup, each attribute is found by its name, and each element by its tag', () => {
  for (const seed of seeds(1000)) {
    const tree = parse(tagSoup(seed));
    const nodes = seeds(tree.size);
    const lost = nodes.filter(
      (node) =>
        tree.attributes(node).some(([name, value]) => tree.attribute(node, name) !== value) ||
        (tree.isElement(node) && !tree.allWithTag(tree.tag[node]).includes(node)),
    );
    expect(lost, `seed ${seed}`).toEqual([]);
  }
});

test.each([
  ['&amp;', '&'],
  ['é', 'é'],
  ['\r', '\n'],
  ['\0', '\uFFFD'],
])('%j is decoded at any place of a value', (written, read) => {
  const values = seeds(6).flatMap((before) => seeds(6).map((after) => `${'a'.repeat(before)}*${'b'.repeat(after)}`));
  const tree = parse(values.map((value) => `<br title="${value.replace('*', () => written)}">`).join(''));
  const titles = tree.allWithTag(tree.tagId('br')).map((node) => tree.attribute(node, 'title'));
  expect(titles).toEqual(values.map((value) => value.replace('*', () => read)));
});

test('in tag soup, a span lies in the source, and an element that has one starts at its tag', () => {
  for (const seed of seeds(2000)) {
    const html = tagSoup(seed);
    const tree = parse(html);
    const faulty = seeds(tree.size).filter((node) => {
      const [start, end] = tree.sourceSpan(node) ?? [];
      if (start === undefined) return false;
      return start > end || end > html.length || (tree.isElement(node) && html[start] !== '<');
    });
    expect(faulty, `seed ${seed}: ${JSON.stringify(html)}`).toEqual([]);
  }
});

test.each([
  ['a closed element', '<p>a<b id=1>b</b>c', 'b', '<b id=1>b</b>', 1],
  ['an element that the next one closes', '<ul>\n<li>a\n<li>b</ul>', 'li', '<li>a\n', 2],
  ['a void element', '<p>\r\n\r\n<img src=a>b', 'img', '<img src=a>', 3],
  ['an element after wide characters', `<p>${'é😀'.repeat(200)}\r<i>ü</i>`, 'i', '<i>ü</i>', 2],
  ['an element that is moved out of a table', '<table>\n<tr><b>x</b><td>y', 'b', '<b>x</b>', 2],
  ['a script', '<script>a<b</script>x', 'script', '<script>a<b</script>', 1],
  ['an element that is never closed', '<div>a<p>b', 'div', '<div>a<p>b', 1],
])('%s knows its source', (_what, html, selector, source, line) => {
  const tree = treeOf(html);
  const node = first(tree, selector);
  expect([html.slice(...tree.sourceSpan(node)), tree.line(node)]).toEqual([source, line]);
});

test('an implied element has no source', () => {
  const tree = treeOf('<table><tr>');
  expect([tree.sourceSpan(first(tree, 'tbody')), tree.line(first(tree, 'tbody'))]).toEqual([undefined, undefined]);
});

test.each([
  ['<p ID=a id=b>', 'id', 'a'],
  ['<p id>', 'ID', ''],
  ['<p idx=a i=b>', 'id', undefined],
  ['<p data-é=a>', 'data-é', 'a'],
  ['<p É=a>', 'É', 'a'],
  ['<p title="a&amp;b&copy=c">', 'title', 'a&b&copy=c'],
])('in %s, the attribute %s is %s', (html, name, value) => {
  const tree = treeOf(html);
  const node = first(tree, 'p');
  expect([tree.attribute(node, name), tree.hasAttribute(node, name)]).toEqual([value, value !== undefined]);
});

test('passing trees leave alone those that are still in use', () => {
  const pages = [1, 2, 3, 4].map((seed) => `<p>${seed}${tagSoup(seed)}`);
  const kept = parse(pages[0]);
  const [outer, later] = withPassingTrees(() => {
    const tree = parse(pages[1]);
    withPassingTrees(() => parse(pages[2]));
    return [tree, parse(pages[3])].map(outline);
  });
  expect([outline(kept), outer, later]).toEqual([pages[0], pages[1], pages[3]].map(parse5Outline));
});
