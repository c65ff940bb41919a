import { expect, test } from 'vitest';
import { labelOf } from '../../src/analysis/labels.js';
import { cleanHtml } from '../../src/page/markup.js';
import { parsePage } from '../../src/page/page.js';
import { textOf } from '../../src/page/text.js';
import { first, treeOf } from './support.js';

test.each([
  ['white space collapses', ' a \n\t b&nbsp;&nbsp;c\u2003d ', 'a b c d'],
  ['who is quoted stands apart', '<blockquote><div><cite>Ann said:</cite>Hi</div></blockquote>', 'Ann said: Hi'],
  ['so does a source after a quotation', '<blockquote>Go.<cite>Ann</cite></blockquote>', 'Go. Ann'],
  ['a title in a quotation joins', '<blockquote><cite>Emma</cite>’s plot</blockquote>', 'Emma’s plot'],
  ['inline elements join', 'a<b>b</b><span>c</span>', 'abc'],
  ['blocks, cells and line breaks part', 'a<p>b</p>c<br>d<table><td>e<td>f</table>g', 'a b c d e f g'],
  [
    'scripts and the like are left out',
    'a<script>x</script><style>x</style><noscript>x</noscript><template>x</template>b',
    'ab',
  ],
  [
    'hidden elements are left out',
    'a<i hidden>x</i><i style="color:red; DISPLAY : none">x</i><i style="--display:none">b</i>',
    'ab',
  ],
  ['a power stays raised', '10<sup>5</sup> and 2<sup><i>n</i>-1</sup> m<sup>−2</sup>', '10⁵ and 2ⁿ⁻¹ m⁻²'],
  [
    'a note does not lengthen a year',
    'in 2019<sup><a href=#n>3</a></sup>, or 2020.<sup>12</sup>',
    'in 2019³, or 2020.¹²',
  ],
  ['raised cents stay raised', '<sup>$</sup>19<sup>99</sup> or 5<sup>50 zł</sup>', '$19⁹⁹ or 5⁵⁰ zł'],
  ['cents after their mark are plain', '$19.<sup>99</sup> or 5<sup>,50</sup>', '$19.99 or 5,50'],
  ['a fraction keeps apart from its whole', '1<sup>1</sup>/<sub>2</sub> cups of H<sub>2</sub>O', '1¹/₂ cups of H2O'],
  [
    'raised words are plain',
    '1<sup>st</sup> <sup>2nd</sup> a<sup>[1]</sup> <sup>2 for the price of 1</sup>',
    '1st 2nd a[1] 2 for the price of 1',
  ],
  ['ruby readings are left out', '<ruby>港<rp>(</rp><rt>みなと</rt><rp>)</rp></ruby>の', '港の'],
  ['comments are left out', 'a<!-- x -->b', 'ab'],
  ['references are decoded', '&lt;&euro;&#x1F600;&copy', '<€😀©'],
])('%s', (_why, html, text) => {
  const tree = treeOf(`<div>${html}</div>`);
  expect(textOf(tree, first(tree, 'div'))).toBe(text);
});

test('a hidden element has text of its own', () => {
  const tree = treeOf('<p hidden>a<i hidden>x</i></p>');
  expect(textOf(tree, first(tree, 'p'))).toBe('a');
});

test.each([
  ['sup', '99'],
  ['rt', 'えん'],
])('a %s that is selected itself has plain text', (name, text) => {
  const tree = treeOf('19<sup>99</sup><ruby>円<rt>えん</rt></ruby>');
  expect(textOf(tree, first(tree, name))).toBe(text);
});

test('a label is the visible words before a node', () => {
  const tree = treeOf('<dl><dt>(Price): <i hidden>x</i><dd>– <b>5</b></dl>');
  expect(labelOf(tree, first(tree, 'b'))).toBe('Price');
});

test.each([
  [
    cleanHtml,
    '<p onclick=x()>a &lt;b&gt;<script>x</script><img src=c onerror=x()>',
    '<p>a &lt;b&gt;<img src="https://shop.example/c"></p>',
  ],
  [cleanHtml, '<a href=" JaVa\tscript:x()">a</a>', '<a>a</a>'],
])('%o writes %s', (write, html, written) => {
  const page = parsePage(`<div>${html}</div>`, { url: 'https://shop.example/' });
  expect(write(page, first(page.tree, 'div'))).toBe(written);
});
