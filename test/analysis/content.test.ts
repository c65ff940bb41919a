import { expect, test } from 'vitest';
import { isBoilerplate } from '../../src/analysis/boilerplate.js';
import { contentMarkdown, contentText, mainContent } from '../../src/analysis/content.js';
import { kindOf } from '../../src/analysis/kind.js';
import { authorsOf } from '../../src/analysis/metadata/authors.js';
import { parsePage } from '../../src/page/page.js';
import { Tag } from '../../src/page/tags.js';
import { textOf } from '../../src/page/text.js';

const [A, B, C] = [
  'The river rose overnight, and by morning the lower town, its mill and the old bridge were cut off.',
  'Volunteers filled sandbags at the school until dawn, while the fire brigade pumped out the cellars.',
  'The council expects the water to fall by Friday, and will then send engineers to inspect the bridge.',
];
const REMARK = 'I have lived beside this river for thirty years, and nobody has ever dredged it or mended the banks.';
const MENU = '<nav><a href="/">Start</a> <a href="/weather">Weather</a> <a href="/contact">Contact</a></nav>';
const site = (main, title = 'Flood cuts off the town') =>
  `<title>${title} | Valley Post</title>${MENU}<main>${main}</main><footer><p>© Valley Post. Imprint</p></footer>`;
const story = (body, after = '') =>
  site(
    `<article><h1>Flood cuts off the town</h1><p class=byline>By Ida Brandt, <time>2 May 2025</time></p>${body}</article>${after}`,
  );
const pageOf = (html) => parsePage(html, { url: 'https://example.org/a/' });
const cards = (names) =>
  `<ul>${names.map((name, index) => `<li class=product><h3><a href=/p/${index}>${name}</a></h3><span class=price>$${20 + index}.00</span>`).join('')}</ul>`;
const post = (name, text) =>
  `<div class=post><div><a class=author href=/u/${name}>${name}</a> <time>3 May 2025</time></div><div class=message><p>${text}</div></div>`;

const SHOP = site(
  `<h1>Kettles</h1>${cards(['Copper kettle', 'Steel kettle', 'Travel kettle', 'Glass kettle', 'Whistling kettle'])}`,
  'Kettles',
);
const THREAD = site(
  `<h1>Is the bridge open?</h1>${post('heron', A)}${post('otter', B)}${post('pike', 'Thanks, that helps.')}${post('heron', C)}`,
  'Is the bridge open?',
);
const PRODUCT = site(
  `<h1>Copper kettle</h1><p class=price>$24.00</p><button>Add to cart</button><div class=description><p>A kettle of hammered copper that holds two litres and works on any stove.</div>
  <section class=related><h2>You may also like</h2>${cards(['Tea pot', 'Milk jug', 'Sugar bowl'])}</section>`,
  'Copper kettle',
);

test.each([
  ['an article', story(`<p>${A}<h2>At night</h2><p>${B}<p>It held.<p>${C}`), [A, 'At night', B, 'It held.', C], []],
  [
    'a story shorter than its comments',
    story(
      `<p>${A}`,
      `<section id=comments><h2>3 comments</h2>${`<div class=comment><b>eel</b><p>${REMARK}</div>`.repeat(3)}</section>`,
    ),
    [A],
    [REMARK],
  ],
  [
    'a paragraph that is one link',
    story(`<div><p>${A}</div><div><p><a href=/b>${B}</a></div><div><p>${C}</div>`),
    [A, B, C],
    [],
  ],
  [
    'sharing and related links',
    story(
      `<p>${A}<div class=share><a href=/s>Share</a></div><p>${B}`,
      '<aside><h3>Most read</h3><a href=/c>Mayor opens the new library</a></aside>',
    ),
    [A, B],
    ['Share', 'Mayor'],
  ],
  [
    'no landmarks or classes',
    `<div><a href=/>Start</a> <a href=/w>Weather</a></div><div><h1>Flood</h1><p>${A}<p>${B}</div><div>© Valley Post. Imprint</div>`,
    [A, B],
    [],
  ],
  [
    'a manual',
    site(
      `<h1>Gauges</h1><p>${A}<ol><li>Open<li>Read<ul><li>twice</ul></ol><pre>gauge --read\n  --all</pre><table><tr><th>Day<th>Level<tr><td>Mon<td>4</table><h2>See also</h2><p>${B}`,
      'Gauges',
    ),
    ['Open\nRead', 'twice', 'gauge --read\n  --all', 'Mon\t4', B],
    [],
  ],
  ['a thread', THREAD, [A, B, 'Thanks, that helps.', C], []],
  ['a grid of products', SHOP, ['Copper kettle', '$20.00', 'Whistling kettle'], []],
  ['a product', PRODUCT, ['hammered copper'], ['Milk jug']],
  [
    'a long thread with nested replies',
    site(
      `<h1>Is the bridge open?</h1>${Array.from({ length: 40 }, (_, index) => `<div class=comment><span class=user>u${index}</span><div class=body><p>${[A, B, C][index % 3]} Day ${index}.</div>${index % 4 === 3 ? '</div>'.repeat(4) : ''}`).join('')}`,
      'Is the bridge open?',
    ),
    Array.from({ length: 40 }, (_, index) => `Day ${index}.`),
    [],
  ],
  [
    'a short index',
    site(
      `<h1>Manual</h1><p>Welcome to the manual.<ul>${[1, 2, 3, 4].map((number) => `<li><a href=${number}.html>Chapter ${number}</a>`).join('')}</ul>`,
      'Manual',
    ),
    ['Welcome', 'Chapter 4'],
    [],
  ],
  ['a single sentence', '<p>Closed on Mondays.', ['Closed on Mondays.'], []],
  ['hidden text', story(`<p>${A}<p hidden>${REMARK}<p style="display:none">${C}<p>${B}`), [A, B], [REMARK, C]],
  ['a closed tab', story(`<p>${A}<div role=tabpanel hidden><p>${B}</div>`), [A, B], []],
  ['a streamed part', `${MENU}<div hidden id="S:0"><h1>Flood</h1><p>${A}<p>${B}</div>`, [A, B], []],
  [
    'a page for readers without scripts',
    `<body><div id=app></div><noscript>${post('heron', A + A)}${post('otter', B + B)}${post('pike', C)}</noscript>`,
    [B, C],
    [],
  ],
])('the content of %s', (_, html, has, lacks) => {
  const text = contentText(pageOf(html));
  for (const part of has) expect(text).toContain(part);
  for (const part of [...lacks, 'Weather', 'Imprint']) expect(text).not.toContain(part);
});

test.each([
  ['a menu', MENU],
  ['a menu and a footer', site('')],
  [
    'a shell for scripts',
    '<title>App</title><div id=root></div><noscript>You need to enable JavaScript to run this app.</noscript><script src=a.js></script>',
  ],
])('%s has no content', (_, html) => {
  const page = pageOf(html);
  expect([contentText(page), contentMarkdown(page), mainContent(page.tree, 0)]).toEqual(['', '', undefined]);
});

test('the Markdown adds the headline, figures and footnotes, but no logo', () => {
  const figure = '<figure><img src=mill.jpg alt=Mill><figcaption>The mill at noon</figcaption></figure>';
  const notes = '<ol class=footnotes><li id=fn1>By the county gauge. <a href=#r1>↩</a></ol>';
  const html = `<img src=logo.png>${story(`<p>${A}<sup><a id=r1 href=#fn1>1</a></sup></p>${figure}<p>${B}</p><img src=map.png>${notes}`)}`;
  expect(contentMarkdown(pageOf(html)).split('\n\n')).toEqual([
    '# Flood cuts off the town',
    `${A}[^1]`,
    '![Mill](https://example.org/a/mill.jpg)',
    'The mill at noon',
    B,
    '![](https://example.org/a/map.png)',
    '[^1]: By the county gauge.',
  ]);
});

test('a text that stands once for each size of screen is kept once', () => {
  const text = contentText(
    pageOf(story(`<p>${A}</p><div class=wide><p>${B}</div><div class=narrow><p>${B}</div><p>${C}`)),
  );
  expect(text).toBe([A, B, C].join('\n\n'));
});

test('all text of a document that is no web page is content', () => {
  expect(contentText(parsePage('Tides\n  high at noon', { source: 'notes.txt' }))).toBe('Tides\n  high at noon');
});

test('the main content of a part of a page is found in that part', () => {
  const { tree } = pageOf(`<div><p>${REMARK}</div><section><p>${A}<p>${B}${MENU}</section>`);
  expect(textOf(mainContent(tree, tree.tag.indexOf(Tag.Section)), 0)).toBe(`${A} ${B}`);
});

test.each([
  ['article', story(`<p>${A}<p>Repairs will cost $40,000.<p>${C}`)],
  ['forum', THREAD],
  ['collection', SHOP],
  ['product', PRODUCT],
])('the kind %s', (kind, html) => {
  expect(kindOf(pageOf(html)).kind).toBe(kind);
});

test('boilerplate is told by its markup, unless that wraps the page', () => {
  const { tree } = pageOf(`${MENU}<div class=sidebar-layout><p>${A}</p><div class=shareBar><b>Share</b></div></div>`);
  expect([Tag.A, Tag.P, Tag.B].map((tag) => isBoilerplate(tree, tree.tag.indexOf(tag)))).toEqual([true, false, true]);
});

test('a very long text is kept to its end, and a place in it is no author', () => {
  const paragraphs = Array.from(
    { length: 900 },
    (_, index) => `Entry ${index} tells of the café by the quay, at length.`,
  );
  const page = pageOf(`<title>Notes</title><article><h1>Notes</h1><p>${paragraphs.join('<p>')}</article>`);
  expect([contentText(page).split('\n\n'), authorsOf(page)]).toEqual([paragraphs, []]);
});
