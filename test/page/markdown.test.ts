import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { isUnseen, markdownOf } from '../../src/page/markdown.js';
import { escapeHtml } from '../../src/page/markup.js';
import { parsePage } from '../../src/page/page.js';
import { textOf } from '../../src/page/text.js';
import { plainTextOf } from '../../src/page/writing/plain-text.js';

const pageOf = (html) => parsePage(`<body>${html}`, { url: 'https://example.org/docs/a' });
const write = (html) => markdownOf(pageOf(html), 0);
const parser = new MarkdownIt({ html: true });
const tex = (source, display = 'inline') =>
  `<math display=${display}><semantics><mi>x</mi><annotation encoding="application/x-tex">${source}</annotation></semantics></math>`;

test.each([
  ['blocks and emphasis', '<h2>A</h2><p>b <b>c <i>d</i></b> <s>e</s><hr>f', '## A\n\nb **c *d*** ~~e~~\n\n---\n\nf'],
  ['space inside emphasis', 'a<b> b </b>c', 'a **b** c'],
  ['emphasis inside a word', 'un<i>believ</i>able', 'un*believ*able'],
  ['emphasis that CommonMark cannot write', '<b>Note:</b>read', 'Note:read'],
  [
    'markup in text',
    '<p>*a* [b] &lt;i> snake_case _c_ &amp;amp;<p>1. x<p># y',
    '\\*a\\* \\[b\\] \\<i> snake_case \\_c\\_ \\&amp;\n\n1\\. x\n\n\\# y',
  ],
  [
    'words that a style sheet sets apart',
    '<span>Red</span><span>Blue</span> <span>T</span><span>he</span>',
    'Red Blue The',
  ],
  ['line breaks', 'a<br>b<br><br>c<br>', 'a\\\nb\n\nc'],
  [
    'links and images',
    '<a href="../b (1)">x <img src=c.png alt="[y]"></a>',
    '[x ![\\[y\\]](https://example.org/docs/c.png)](https://example.org/b%20%281%29)',
  ],
  [
    'a link around blocks',
    '<a href=/b><h3>T</h3><p>u</p></a>',
    '### [T](https://example.org/b)\n\n[u](https://example.org/b)',
  ],
  ['a link that runs a script', '<a href="javascript:x()">a</a>', 'a'],
  [
    'a lazy image and a tracking pixel',
    '<img src="data:," data-src=/a.png><img src=/t.gif width=1>',
    '![](https://example.org/a.png)',
  ],
  [
    'anchor marks',
    '<h2 id=a>A <a href=#a>¶</a></h2><h3><a href=#b>B</a></h3><h4><a href=#c>#</a> C #</h4>',
    '## A\n\n### B\n\n#### C \\#',
  ],
  ['nested lists', '<ol start=9><li>a<ul><li>b<li>c</ul><li><p>d<p>e</ol>', '9. a\n   - b\n   - c\n10. d\n\n    e'],
  ['a list straight in a list', '<ul><li>a</li><ul><li>b</ul><li>c</ul>', '- a\n  - b\n- c'],
  ['two lists in a row', '<ol><li>a</ol><ol><li>b</ol>', '1. a\n\n1) b'],
  ['nested quotes', '<blockquote>a<blockquote>b</blockquote><ul><li>c</ul></blockquote>', '> a\n>\n> > b\n>\n> - c'],
  ['code in an item', '<ul><li>Run<pre>a\n\n\tb</pre></ul>', '- Run\n\n  ```\n  a\n\n  \tb\n  ```'],
  [
    'the language of code',
    '<div class=highlight-python><div><pre>if a:\n  <b>b</b></pre></div></div>',
    '```python\nif a:\n  b\n```',
  ],
  [
    'code with a block for each line',
    '<pre data-language=js><button>Copy</button><code><div><span class=ln>1</span>a</div><div>  b</div></code></pre>',
    '```js\na\n  b\n```',
  ],
  [
    'code beside its line numbers',
    '<table><tr><td class=linenos><pre>1\n2</pre><td><pre>a\nb</pre></table>',
    '```\na\nb\n```',
  ],
  ['backticks in code', '<pre>```\na</pre><code>`b`</code> <kbd>c</kbd>', '````\n```\na\n````\n\n`` `b` `` `c`'],
  ['a link in code', '<code><a href=/v>Vec</a>&lt;T></code>', '[`Vec`](https://example.org/v)`<T>`'],
  [
    'spans and two header rows',
    '<table><caption>Tides</caption><tr><th rowspan=2>Day<th colspan=2>Height<tr><th>low<th>high<tr><td rowspan=2>Mon<td>1<td>a|b<tr><td colspan=2>none</table>',
    'Tides\n\n| Day | Height low | Height high |\n| --- | --- | --- |\n| Mon | 1 | a\\|b |\n| Mon | none | none |',
  ],
  [
    'rows with their own labels',
    '<table><tr><th>Size<td>9<tr><th>Colour<td>red<br>blue</table>',
    '|  |  |\n| --- | --- |\n| Size | 9 |\n| Colour | red blue |',
  ],
  ['a table that lays out', '<table><tr><td><h2>A</h2><p>b<td>c</table>', '## A\n\nb\n\nc'],
  [
    'a caption',
    '<figure><img src=/a.png alt=A><figcaption>The quay</figcaption></figure>',
    '![A](https://example.org/a.png)\n\nThe quay',
  ],
  ['MathML', `So ${tex('a_1 &lt; b')}.${tex('\\frac{1}{2}', 'block')}`, 'So $a_1 < b$.\n\n$$\\frac{1}{2}$$'],
  ['KaTeX', `<span class=katex><span>${tex('x^2')}</span><span aria-hidden=true>x2</span></span>`, '$x^2$'],
  ['MathJax', 'a <script type="math/tex">x^2</script> <span class=math>\\(y_1\\)</span>', 'a $x^2$ $y_1$'],
  ['a formula that looks like HTML', tex('a&lt;b>c'), '$`a<b>c`$'],
  [
    'footnotes',
    '<p>A<sup><a id=r href=#fn1>[7]</a></sup>(b)<ol><li id=fn1><p>See the <i>log</i>. <a href=#r>↩</a></ol><p>End',
    'A[^1]\\(b)\n\nEnd\n\n[^1]: See the *log*.',
  ],
  [
    'a task list',
    '<ul><li><input type=checkbox checked disabled> a<ul><li><p><label><input type=checkbox>b</label></ul><li>c <input type=checkbox><li>[x] d</ul>',
    '- [x] a\n  - [ ] b\n- c\n- \\[x\\] d',
  ],
  ['powers and ruby', '10<sup>5</sup> <ruby>円<rt>えん</rt></ruby>', '10⁵ 円'],
  ['hidden text', 'a<span hidden>b</span><script>c</script><select><option>d</select>', 'a'],
])('Markdown of %s', (_, html, markdown) => {
  expect(write(html)).toBe(markdown);
});

test('a footnote of one word is shown by a parser that has no footnotes', () => {
  expect(parser.render(write('A<sup><a href=#n>1</a></sup><p id=n>Ibid.'))).toContain('Ibid.');
});

test('spans cannot make a small table huge', () => {
  expect(write(`<table>${'<tr><th colspan=1000>a<td colspan=1000>b'.repeat(200)}</table>`).length).toBeLessThan(5000);
});

test('plain text keeps paragraphs, items, rows and the lines of code', () => {
  const html = `<h2>A <a href=#a>¶</a></h2><p>b\n c<ul><li>d<li>${tex('x^2')}</ul><pre>e\n  f</pre><table><tr><td>1<td>2<tr><td>3<td>4</table>`;
  expect(plainTextOf(pageOf(html).tree, isUnseen)).toBe('A\n\nb c\n\nd\nx^2\n\ne\n  f\n\n1\t2\n3\t4');
});

const SIGNS = [
  ...'*_`~[]()<>!#&;\\|-+=:."^$ \n\ta1é語😀',
  '**',
  '1.',
  '2)',
  '---',
  '```',
  '    ',
  'amp;',
  '<b>',
  '](x)',
  '[a]: b',
  ' ',
  'word',
];
const text = fc
  .array(fc.constantFrom(...SIGNS), { minLength: 1, maxLength: 4 })
  .map((signs) => escapeHtml(signs.join('')));
const joined = (part, minLength = 1) => fc.array(part, { minLength, maxLength: 3 }).map((parts) => parts.join(''));
const inside = (tags, part) =>
  fc.tuple(fc.constantFrom(...tags), part).map(([tag, html]) => `<${tag}>${html}</${tag.split(' ')[0]}>`);
const { blocks } = fc.letrec((tie) => ({
  inline: joined(
    fc.oneof(
      { maxDepth: 3 },
      text,
      inside(['b', 'i', 's', 'code', 'a href="/x_(1)*|`&amp;amp;"'], tie('inline')),
      fc.constant('<br>'),
    ),
  ),
  row: fc.tuple(tie('inline'), tie('inline')).map(([a, b]) => `<tr><td>${a}<td>${b}`),
  blocks: joined(
    fc.oneof(
      { maxDepth: 2 },
      inside(['p', 'p', 'h2'], tie('inline')),
      inside(['pre'], text),
      inside(['table'], joined(tie('row'), 2)),
      inside(['blockquote'], tie('blocks')),
      inside(['ul', 'ol', 'ol start=3'], joined(inside(['li'], tie('blocks')))),
    ),
  ),
}));

test('whatever the text is, a parser reads it back as the same text, in no element that the page lacks', () => {
  const sources = {
    strong: '<b>',
    em: '<i>',
    s: '<s>',
    a: '<a ',
    h2: '<h2>',
    pre: '<pre>|<code>',
    table: '<table>',
    blockquote: '<blockquote>',
    ul: '<ul>',
    ol: '<ol',
  };
  // A link that starts with a digit is set apart from the link before it.
  const shown = (tree) => textOf(tree, 0).replace(/ (?=\d)/g, '');
  const readsBack = (html) => {
    const { tree } = pageOf(parser.render(write(html)));
    expect(shown(tree)).toBe(shown(pageOf(html).tree));
    for (let node = 4; node < tree.size; node++) {
      const name = tree.name(node);
      if (!/^(?:#text|p|br|code|li|t(?:head|body|[rhd]))$/.test(name))
        expect(html).toMatch(new RegExp(sources[name] ?? name));
    }
  };
  fc.assert(fc.property(blocks, readsBack), {
    seed: Number(process.env.SEED ?? 17),
    numRuns: Number(process.env.RUNS ?? 300),
  });
});
