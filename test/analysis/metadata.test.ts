import { expect, test } from 'vitest';
import { authorsOf } from '../../src/analysis/metadata/authors.js';
import { languageOfPage } from '../../src/analysis/metadata/language.js';
import { declaredNames, leadIn, namesIn } from '../../src/analysis/metadata/names.js';
import { publishedOf } from '../../src/analysis/metadata/published.js';
import { titlesOf } from '../../src/analysis/metadata/title.js';
import { parsePage } from '../../src/page/page.js';

const STORY = `<p>The orchard society has counted its trees for the first time in thirty years, and has found that a third of them are of kinds that no nursery sells.</p>
  <p>Cuttings will be taken in the winter and grafted in the old dairy, where members may come to watch on any Saturday that is free of frost.</p>`;
const HEADLINE = 'Rare apples found in the old orchard';

const article = ({ head = '', top = '', after = '', lang = 'en' }) =>
  parsePage(`<html lang="${lang}"><head><title>${HEADLINE} | Valley Post</title>${head}</head><body>
    <nav><a href="/">Valley Post</a> <a href="/news">Local News</a> <a href="/about">About Us</a></nav>
    <main><article><h1>${HEADLINE}</h1>${top}${STORY}</article>${after}</main><footer>© 2024 Valley Post</footer></body></html>`);
const jsonLd = (data) =>
  `<script type="application/ld+json">${JSON.stringify({ '@type': 'NewsArticle', ...data })}</script>`;
const COMMENTS = `<section id="comments"><h2>Comments</h2><div class="comment"><span class="comment-author">Pia Lund</span>
  <time datetime="2025-04-09">9 April 2025</time><p>Well done.</p></div></section>`;
const TEASERS = `<aside class="related"><h2>More stories</h2><div class="card"><h3><a href="/a">The mill reopens</a></h3>
  <span class="author">By Olaf Brenn</span> <time datetime="2025-01-02">2 January 2025</time></div></aside>`;

test.each([
  [
    'the heading, where the title adds the site',
    `<title>Pruning pears - Valley Post</title><h1>Pruning pears</h1>`,
    'Pruning pears',
  ],
  [
    'the title without the site, where no heading is',
    `<title>How to prune a pear tree | Valley Post</title>`,
    'How to prune a pear tree',
  ],
  [
    'not the logo',
    `<title>Valley Post: How to prune a pear tree</title><header><h1 class="logo"><a href="/">Valley Post</a></h1></header><h2>How to prune a pear tree</h2>`,
    'How to prune a pear tree',
  ],
  ['without its anchor mark', `<title>Grafting — Manual</title><h1>Grafting<a href="#g">¶</a></h1>`, 'Grafting'],
  [
    'whole, if it has a colon',
    `<title>Pears: a short guide | Valley Post</title><h1>Pears: a short guide</h1>`,
    'Pears: a short guide',
  ],
  ['nothing, if the page has none', '', undefined],
])('the title is %s', (_why, html, title) => {
  expect(titlesOf(parsePage(html + STORY))[0]?.text).toBe(title);
});

test.each([
  ['a plain byline', { top: '<p>By Mara Quill</p>' }, ['Mara Quill']],
  [
    'a byline with contact links',
    { top: '<div class="byline">By Mara Quill <a href="mailto:m@example.org">Email</a> <a href="/f">Follow</a></div>' },
    ['Mara Quill'],
  ],
  [
    'a card with a job title',
    { top: '<div class="author"><a href="/people/mq">Mara Quill</a> <span>Senior Garden Editor</span></div>' },
    ['Mara Quill'],
  ],
  [
    'a byline with a date',
    {
      top: '<p>Posted on 3 April 2025 by <a href="/author/mq">Mara Quill</a> in <a href="/category/fruit">Fruit Trees</a></p>',
    },
    ['Mara Quill'],
  ],
  [
    'a byline with three names',
    { top: '<p class="byline">By Mara Quill, Tom de Wit and Ayo Bello</p>' },
    ['Mara Quill', 'Tom de Wit', 'Ayo Bello'],
  ],
  [
    'linked names',
    { top: '<p>By <a href="/author/1">Mara Quill</a> and <a href="/author/2">Ayo Bello</a></p>' },
    ['Mara Quill', 'Ayo Bello'],
  ],
  ['a German byline', { top: '<p>Von Jörg Weidner</p>', lang: 'de' }, ['Jörg Weidner']],
  ['a byline beside a reviewer', { top: '<p>Written by Mara Quill</p><p>Reviewed by Ayo Bello</p>' }, ['Mara Quill']],
  [
    'JSON-LD',
    { head: jsonLd({ author: [{ name: 'Mara Quill' }, { name: 'Ayo Bello' }] }) },
    ['Mara Quill', 'Ayo Bello'],
  ],
  [
    'citation tags',
    { head: '<meta name="citation_author" content="Quill, Mara"><meta name="citation_author" content="Bello, Ayo">' },
    ['Mara Quill', 'Ayo Bello'],
  ],
  ['a page with only comments and teasers', { after: COMMENTS + TEASERS }, []],
  [
    'a page with only a photo credit',
    { top: '<figure><img src="a.jpg"><figcaption>Photo by Ayo Bello</figcaption></figure>' },
    [],
  ],
  [
    'a page with an address for an author',
    { head: '<meta property="article:author" content="https://example.org/mq">' },
    [],
  ],
])('the authors of %s', (_why, parts, names) => {
  expect(authorsOf(article(parts)).map(({ name }) => name)).toEqual(names);
});

test.each([
  ['a written date', { top: '<p>3 April 2025</p>' }, '2025-04-03'],
  ['a time element', { top: '<time datetime="2025-04-03">Thursday</time>', after: COMMENTS }, '2025-04-03'],
  ['a date beside a later one', { top: '<p>Published April 3, 2025 · Updated May 20, 2025</p>' }, '2025-04-03'],
  [
    'JSON-LD',
    { head: jsonLd({ datePublished: '2025-04-03T08:30:00+02:00', dateModified: '2025-05-20' }) },
    '2025-04-03T08:30:00+02:00',
  ],
  ['a British page', { top: '<p class="date">03/04/2025</p>', lang: 'en-GB' }, '2025-04-03'],
  ['an American page', { top: '<p class="date">03/04/2025</p>', lang: 'en-US' }, '2025-03-04'],
  ['a page that may be either', { top: '<p class="date">03/04/2025</p>' }, undefined],
  ['a page with only comments and teasers', { after: COMMENTS + TEASERS }, undefined],
  ['a page with an unset date', { head: jsonLd({ datePublished: '1970-01-01T00:00:00Z' }) }, undefined],
])('the date of %s', (_why, parts, date) => {
  expect(publishedOf(article(parts))?.date).toBe(date);
});

test("a list has neither its items' authors nor their dates", () => {
  const item = (n) => `<article><h2><a href="/post/${n}">Notes from week ${n} in the orchard</a></h2>
    <p class="byline">By <a href="/author/mq">Mara Quill</a> <time datetime="2025-05-1${n}">1${n} May 2025</time></p><p>What was done…</p></article>`;
  const page = parsePage(
    `<title>News | Valley Post</title><main><h1>News</h1>${[9, 8, 7, 6, 5, 4, 3, 2].map(item).join('')}</main>`,
  );
  expect([authorsOf(page), publishedOf(page)]).toEqual([[], undefined]);
});

const GERMAN =
  '<p>Der Verein hat die Bäume gezählt, und das Ergebnis ist nicht das, was sich die Mitglieder von der Zählung erhofft hatten.</p>';
test.each([
  ['declared', `<html lang="en_gb">${STORY}`, 'en-GB'],
  ['declared in a meta tag', `<meta property="og:locale" content="de_AT">${GERMAN}`, 'de-AT'],
  ['not declared', GERMAN, 'de'],
  ['declared wrongly by a template', `<html lang="en">${GERMAN}`, 'de'],
  ['told by its script', '<p>果樹園の木を三十年ぶりに数えたところ、めずらしい品種がたくさん見つかりました。</p>', 'ja'],
  ['not to be told', '<p>Gala 12, Cox 7</p>', undefined],
])('a language that is %s', (_why, html, language) => {
  expect(languageOfPage(parsePage(html))).toBe(language);
});

test.each([
  ['Mara Quill, PhD, Garden Editor, Valley Post', ['Mara Quill']],
  ['Mara Quill | 3 April 2025', ['Mara Quill']],
  ['admin on April 3', ['admin']],
  ['Centre for Fruit and Nut Research', ['Centre for Fruit and Nut Research']],
  ['Jörg Weidner und Ana dos Santos', ['Jörg Weidner', 'Ana dos Santos']],
  ['5 min read', []],
])('the names in "%s"', (text, names) => {
  expect(namesIn(text)).toEqual(names);
  expect(declaredNames(`By ${text}`)).toEqual(names);
});

test('a credit for other work is told from one for the writing', () => {
  expect(['Words by A', 'Powered by A', 'Hit by A'].map((text) => leadIn(text).credits)).toEqual([
    'writing',
    'other',
    'unclear',
  ]);
});
