import { readdirSync, readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { read } from '../../src/commands/read.js';
import { markdownDocumentOf, PageFiles } from '../../src/formats/page-files.js';
import { folderWith, wrapsmith } from '../support/cli.js';
import { redirect, startSite } from '../support/site.js';

const prose = (topic) =>
  `<p>Here is what a grower needs to know about ${topic}, which is best done on a dry day late in the winter, before the buds begin to swell.</p>
   <p>Most mistakes with ${topic} come from haste, so take your time, keep the knife clean, and look at the whole tree before each cut.</p>`;
const links = (...hrefs) => hrefs.map((href) => `<a href="${href}">More on this</a>`).join(' ');
const page = (title, { nav = '', head = '', body = prose(title.toLowerCase()) } = {}) =>
  `<!doctype html><html lang="en"><head><title>${title} | Orchard</title>${head}</head><body><nav><a href="/">Orchard home</a> ${nav}</nav>
   <main><article><h1>${title}</h1>${body}</article></main><footer>All rights reserved</footer></body></html>`;
const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith('.md'))
    .sort();

async function readAll(pages, options = {}) {
  const [warnings, failures] = [[], []];
  const reporter = { warn: (problem) => warnings.push(problem.code), fail: (problem) => failures.push(problem.code) };
  const records = await read(pages, { resume: false, retries: 0, reporter, ...options });
  return { records, warnings, failures, titles: records.map(({ title }) => title) };
}

const POPULAR = `<ul>${['Ten pears to know', 'Winter storage', 'Frost tables'].map((text, n) => `<li><a href="/n/${n}">${text}</a>`).join('')}</ul>`;
const marked = (body) =>
  `<title>Orchard</title><header><a href="/">Orchard</a></header><aside><h3>Popular</h3>${POPULAR}</aside><main>${body}</main><footer>© 2025 Orchard</footer></html>`;
const unmarked = (body) =>
  `<title>Orchard</title><div><a href="/">Orchard</a></div><div><b>Popular</b>${POPULAR}</div><div>${body}</div><div>© 2025 Orchard. All rights reserved.</div></html>`;

describe('a page', () => {
  const html = page('Grafting', {
    body: `<p class="byline">By Mara Quill</p><time datetime="2025-04-03">3 April 2025</time>${prose('<a href="../knives">grafting</a>')}`,
  });

  test('gives its content and metadata, each with its origin', async () => {
    const file = join(folderWith({ 'a.html': html }), 'a.html');
    const [record] = (await readAll(file, { baseUrl: 'https://example.org/guide/a', provenance: true })).records;
    expect(record).toMatchObject({
      title: 'Grafting',
      authors: ['Mara Quill'],
      published: '2025-04-03',
      language: 'en',
      next: null,
      _source: file,
    });
    expect(record.markdown).toContain('[grafting](https://example.org/knives)');
    expect(record.text).toContain('keep the knife clean');
    expect(record.text + record.markdown).not.toMatch(/Orchard home|All rights/);
    expect(record._provenance['authors.0']).toMatchObject({
      text: 'Mara Quill',
      xpath: expect.stringContaining('article'),
    });
  });

  test('keeps its text as text in the front matter', () => {
    const fields = { title: 'no: "yes"\n---\n# \u0085\u2028', authors: ['*a', 'null'], published: '2025-04-03' };
    const document = markdownDocumentOf({ ...fields, next: null, text: 'Body', markdown: 'Body', _source: 'a.html' });
    const [, front, body] = document.split(/^---\n/m);
    expect(parse(front)).toEqual({ ...fields, source: 'a.html' });
    expect(body).toBe('\nBody\n');
  });

  test.each([
    ['nothing but a form', '<title>Search</title><form><input name="q"></form>', 'no-content'],
    [
      'an empty place for scripts',
      '<title>App</title><div id="root"></div><script src="app.js"></script>',
      'built-by-scripts',
    ],
    [
      'a notice for those without scripts',
      '<noscript>You need to enable JavaScript to run this app.</noscript><div></div><script src="a.js"></script>',
      'built-by-scripts',
    ],
    [
      'menus around a placeholder',
      page('Grafting', { body: '<p>Loading…</p><script src="a.js"></script>' }),
      'built-by-scripts',
    ],
    ['an empty main part', marked(''), 'no-content'],
    ['only a sidebar', unmarked(''), 'no-content'],
    ['only a headline and a footer', unmarked('<h1>Reports</h1>'), 'no-content'],
    ['a sidebar beside a placeholder', unmarked('<div>Loading…</div><script src="a.js"></script>'), 'built-by-scripts'],
    ['a teaser', page('Grafting', { body: `${prose('grafting')}<p>Subscribe to continue reading.</p>` }), 'paywall'],
    ['JSON', '{"trees": [1, 2]}', 'not-a-document'],
  ])('with %s fails, and gives no record', async (_what, content, code) => {
    const site = await startSite({
      '/': { body: content, headers: content[0] === '{' ? { 'content-type': 'application/json' } : {} },
    });
    expect(await readAll(site.url())).toMatchObject({ failures: [code], titles: [] });
  });

  test.each([
    ['one short line', unmarked('<h1>Opening hours</h1><p>Monday to Friday, 9 to 5.</p>'), 'Monday'],
    ['only links of its own', marked(`<h1>Guides</h1>${links('/a', '/b', '/c')}`), 'More on this'],
    ['a word on loading', marked('<h1>Carts</h1><p>Loading a cart takes two people.</p><script></script>'), 'two'],
  ])('with %s is read', async (_what, html, text) => {
    const site = await startSite({ '/': html });
    expect((await readAll(site.url())).records[0].text).toContain(text);
  });
});

describe('an article over several pages', () => {
  const PARTS = ['the scion', 'the rootstock', 'the union'];
  const part = (number, title = 'Grafting apple trees') =>
    page(title, {
      head: '<meta property="og:type" content="article">',
      body: `<p>A guide in three parts, for anyone who has a knife and a tree.</p>${prose(PARTS[number - 1])}<div class="pagination">${number < 3 ? `<a rel="next" href="?page=${number + 1}">Next page</a>` : ''}</div>`,
    });
  const story = (other = {}) => startSite({ '/story': ({ query: { page = 1 } }) => other[page] ?? part(Number(page)) });

  test('is one record, with what each page repeats only once', async () => {
    const site = await story();
    const { records } = await readAll([site.url('/story'), site.url('/story?page=2')]);
    expect(records).toHaveLength(1);
    expect(records[0].next).toBeNull();
    expect(records[0].text.match(/(?<=know about )the \w+/g)).toEqual(PARTS);
    expect(records[0].markdown.match(/^# .*|A guide in three parts/gm)).toEqual([
      '# Grafting apple trees',
      'A guide in three parts',
    ]);
  });

  test('is incomplete if it has more pages than are joined', async () => {
    const site = await startSite({
      '/story': ({ query: { page: at = 1 } }) =>
        part(1)
          .replace('?page=2', `?page=${Number(at) + 1}`)
          .replaceAll('the scion', `the scion of tree ${at}`),
    });
    const { records } = await readAll(site.url('/story'));
    expect(records.verdict.failures).toMatchObject([{ code: 'long-article' }]);
    expect(records[0].next).toBe(site.url('/story?page=101'));
  });

  test('is incomplete if one of them fails', async () => {
    const site = await story({ 3: { status: 500 } });
    const { records } = await readAll(site.url('/story'));
    expect(records[0].next).toBe(site.url('/story?page=3'));
    expect([records.verdict.isComplete, records.verdict.hasGaps(records[0])]).toEqual([false, true]);
  });

  const second = (body) =>
    page('Grafting apple trees', {
      body: `${body}<div class="pagination"><a rel="next" href="?page=3">Next page</a></div>`,
    });
  test.each([
    ['has no text', second('<p>Page 2 of 3</p>'), 'partial-article'],
    ['asks for money', second('<p>Subscribe to read the rest of this article.</p>'), 'paywall'],
    ['breaks off at a paywall', second(`${prose('wax').repeat(3)}<p>Sign up to keep reading.</p>`), 'paywall'],
    ['is a notice', page('Join us', { body: '<p>Good writing costs money.</p>' }), 'partial-article'],
    ['redirects to the first', redirect('/story'), 'partial-article'],
    ['repeats the first', part(1), 'partial-article'],
  ])('is incomplete if its second page %s', async (_what, answer, code) => {
    const site = await story({ 2: answer });
    const { records } = await readAll(site.url('/story'));
    const file = site.url('/story?page=2');
    expect(records.verdict.failures).toMatchObject([{ code, at: { file } }]);
    expect([records[0].next, records.verdict.hasGaps(records[0])]).toEqual([file, true]);
    expect(records[0].text).not.toContain('the union');
  });

  test('is whole, with no next page, if the last leads back to the first', async () => {
    const site = await story({ 3: part(3).replace('"pagination">', '$&<a rel="next" href="?page=1">Next page</a>') });
    const { records } = await readAll(site.url('/story'));
    expect([records[0].next, records.verdict.isComplete]).toEqual([null, true]);
  });

  test('ends where another article starts', async () => {
    const site = await story({ 2: part(2, 'Keeping bees') });
    expect((await readAll(site.url('/story'))).records[0].text).not.toContain('rootstock');
  });

  const teasers = Array.from(
    { length: 10 },
    (_, n) =>
      `<article class="card"><h2><a href="/post/${n}">Notes from week ${n} in the orchard</a></h2><time>${n + 1} May 2025</time><p>What was done and what was left…</p></article>`,
  ).join('');
  test.each([
    ["a manual's next chapter", page('Planting', { nav: '<a rel="next" href="/pruning">Next</a>' }), '/pruning'],
    [
      'the next page of a list',
      `<title>News</title><main><h1>News</h1>${teasers}<a rel="next" href="?page=2">Next</a></main>`,
      '/first?page=2',
    ],
  ])('is not joined with %s', async (_what, html, next) => {
    const site = await startSite({ '/first': html });
    expect((await readAll(site.url('/first'))).records[0].next).toBe(site.url(next));
    expect(site.requests).toHaveLength(1);
  });
});

describe('a crawl', () => {
  const xml = (body) => ({ body, headers: { 'content-type': 'application/xml' } });
  const sitemap = (...urls) => xml(`<urlset>${urls.map((url) => `<url><loc>${url}</loc></url>`).join('')}</urlset>`);

  test('turns a manual of 200 pages into 200 files', async () => {
    const chapters = Array.from({ length: 199 }, (_, n) => `part-${n % 5}/topic-${n}.html`);
    const pages = chapters.map((path, n) => [
      `manual/${path}`,
      page(`Topic ${n}`, { nav: links('../index.html', `../${chapters[n + 5] ?? path}#top`, '../../outside.html') }),
    ]);
    const cwd = folderWith({
      ...Object.fromEntries(pages),
      'manual/index.html': page('Contents', { nav: links(...chapters.slice(0, 5)) }),
      'outside.html': page('Outside'),
    });
    const { status, stderr } = await wrapsmith(['read', 'manual/index.html', '--crawl', '-o', 'out/'], { cwd });
    expect([status, stderr]).toEqual([0, expect.stringContaining('Wrote 200 pages to out/')]);
    expect(filesIn(join(cwd, 'out'))).toEqual(
      ['index.md', ...chapters.map((path) => path.replace('.html', '.md'))].sort(),
    );
    expect(readFileSync(join(cwd, 'out/part-2/topic-7.md'), 'utf8')).toMatch(
      /^---\ntitle: "Topic 7"\n[^]*\n---\n\n# Topic 7\n\nHere is/,
    );
  });

  test('takes the sitemap and the links, stays below its start, and passes over what is closed or gone', async () => {
    const routes = {
      '/docs': redirect('/docs/'),
      '/docs/': page('Start', {
        nav: links(
          'a',
          'a#x',
          'a?utm_source=x',
          'gone',
          'private/b',
          'moved',
          'logo.png',
          'logout',
          '/docs-old/',
          '/blog',
        ),
      }),
      '/docs/a': page('Linked'),
      '/docs/lone': page('Listed'),
      '/docs/moved': redirect('/blog'),
      '/blog': page('Blog'),
    };
    const site = await startSite(routes);
    routes['/robots.txt'] = `User-agent: *\nDisallow: /docs/private/\nSitemap: ${site.url('/map.xml')}`;
    routes['/map.xml'] = sitemap(site.url('/docs/lone'), site.url('/docs/a'), site.url('/shop'));
    const { titles, warnings, records } = await readAll(site.url('/docs'), { crawl: true });
    expect([titles, warnings, records.verdict.isComplete]).toEqual([
      ['Start', 'Linked', 'Listed'],
      ['not-found', 'action-link'],
      true,
    ]);
    expect(site.requests.map(({ url }) => url).sort()).toEqual([
      '/blog',
      '/docs',
      '/docs/',
      '/docs/a',
      '/docs/gone',
      '/docs/lone',
      '/docs/moved',
      '/map.xml',
    ]);
  });

  test('names the links that act and leaves them alone, but reads the pages about actions', async () => {
    const actions = links('/cart/add?id=1', '/cart/add?id=2', '/?add-to-cart=5', '/delete?id=3', '/bye');
    const site = await startSite({
      '/': page('Start', {
        nav: `${actions} <a href="/bye">Sign out</a> <a href="/api/logout.html">The logout() function</a> ${links('/how-to-log-out')}`,
      }),
      '/api/logout.html': page('Function'),
      '/how-to-log-out': page('Guide'),
      '/sitemap.xml': () => sitemap(site.url('/unsubscribe?u=1'), site.url('/api/logout.html')),
    });
    const { status, stdout, stderr } = await wrapsmith(['read', site.url(), '--crawl', '--format', 'json'], {
      cwd: folderWith(),
    });
    expect([status, JSON.parse(stdout).map(({ title }) => title)]).toEqual([0, ['Start', 'Function', 'Guide']]);
    expect(site.requests.filter(({ url }) => /\?|bye/.test(url))).toEqual([]);
    expect(stderr).toMatch(/cart\/add\?id=1: .* with 1 more like it[^]*Left out 6 pages behind links that act/);
  });

  test('gives each page once, at its canonical address, and loses none to a wrong one', async () => {
    const canonical = (href) => `<link rel="canonical" href="${href}">`;
    const site = await startSite({
      '/': page('Start', { nav: links('/print/a', '/index.html', '/b', '/c', '/a?sort=1') }),
      '/index.html': page('Start', { nav: links('/print/a', '/index.html', '/b', '/c', '/a?sort=1') }),
      '/print/a': page('Apples', { head: canonical('/a') }),
      '/a': page('Apples', { head: canonical('/a') }),
      '/b': page('Bees', { head: canonical('/') }),
      '/c': page('Cider', { head: canonical('/missing') }),
    });
    const { records } = await readAll(site.url(), { crawl: true });
    expect(records.map(({ _source }) => new URL(_source).pathname + new URL(_source).search).sort()).toEqual([
      '/',
      '/a',
      '/b',
      '/c',
    ]);
  });

  test.each([
    [{ exclude: ['/v1/'] }, ['Start', 'New', 'Calls']],
    [{ include: ['/v*/api'] }, ['Old calls', 'Calls']],
    [{ include: ['api'], exclude: ['v1'] }, ['Calls']],
    [{ maxPages: 2 }, ['Start', 'Old calls']],
  ])('obeys %j', async (options, wanted) => {
    const site = await startSite({
      '/': page('Start', { nav: links('/v1/api', '/v2/', '/v2/api') }),
      '/v1/api': page('Old calls'),
      '/v2/': page('New'),
      '/v2/api': page('Calls'),
    });
    expect((await readAll(site.url(), { crawl: true, ...options })).titles).toEqual(wanted);
  });

  test('is incomplete while a page fails, and resumes without fetching the others again', async () => {
    const site = await startSite({
      '/': page('Start', { nav: links('/a', '/b') }),
      '/a': ({ count }) => (count > 1 ? page('Apples') : { status: 503 }),
      '/b': page('Bees'),
    });
    const options = { crawl: true, state: folderWith(), resume: true };
    expect(await readAll(site.url(), options)).toMatchObject({ titles: ['Start', 'Bees'], failures: ['site-busy'] });
    expect(await readAll(site.url(), options)).toMatchObject({ titles: ['Start', 'Apples', 'Bees'], failures: [] });
    expect(site.requests.filter(({ url }) => url === '/b')).toHaveLength(1);
  });

  test('gives only the changed pages with newOnly, wherever they lie', async () => {
    const routes = { '/': page('Start', { nav: links('/a') }), '/a': page('Apples') };
    const [site, options] = [await startSite(routes), { crawl: true, newOnly: true, state: folderWith() }];
    await readAll(site.url(), options);
    routes['/a'] = page('Apples and pears');
    expect((await readAll(site.url(), options)).titles).toEqual(['Apples and pears']);
  });
});

describe('the name of a file', () => {
  const namesOf = (...paths) => {
    const files = new PageFiles('out', ['https://example.org/docs/'], true);
    return paths.map((path) =>
      relative('out', files.pathOf(new URL(path, 'https://example.org/docs/').href)).replaceAll(sep, '/'),
    );
  };

  test.each([
    ['', 'index.md'],
    ['guide/', 'guide/index.md'],
    ['guide/äpfel.html', 'guide/äpfel.md'],
    ['list.php?page=2&sort=new', 'list-page=2-sort=new.md'],
    ['..%2F..%2Fetc%2Fcron', 'etc-cron.md'],
    ['%2e%2e%5c%2e%2e/.git/%00', '_/git/_.md'],
    ['nul/con.html', 'nul_/con_.md'],
    ['https://other.example/a', 'other.example/a.md'],
  ])('for "%s" is %s', (path, name) => expect(namesOf(path)).toEqual([name]));

  test('is short, and is never that of another page', () => {
    const names = namesOf('a', 'A', 'a.html', 'ä'.repeat(500), `${'ä'.repeat(500)}b`);
    expect(new Set(names.map((name) => name.toLowerCase())).size).toBe(names.length);
    expect(Math.max(...names.map((name) => Buffer.byteLength(name)))).toBeLessThan(120);
  });
});
