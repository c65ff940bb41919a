import { expect, test } from 'vitest';
import { textIndexOf } from '../../src/analysis/text-index.js';
import { parsePage } from '../../src/page/page.js';
import { textOf } from '../../src/page/text.js';

function indexed(html) {
  const { tree } = parsePage(html);
  const index = textIndexOf(tree);
  return { tree, text: index.textOf(index.spanOf(0)) };
}

test.each([
  '<p>about 10<sup>5</sup> tonnes, or 10<sup>12</sup> grains',
  '<p>1<sup>1</sup>/<sub>2</sub> cups of H<sub>2</sub>O',
  '<p><ruby>港<rt>みなと</rt></ruby>の工事',
  '<div>one<div hidden>never</div><b>two</b> <i>three</i></div><p>four<br>five',
])('the index reads %s as the page does', (html) => {
  const { tree, text } = indexed(html);
  expect(text).toBe(textOf(tree, 0));
});

test.each([
  ['<p>$24<sup>95</sup>', '$24.95'],
  ['<p>1.299<sup>95</sup> €', '1.299,95 €'],
  ['<p><del>$30</del> $24', '$24'],
])('the price in %s is %s', (html, price) => {
  expect(indexed(html).text).toBe(price);
});
