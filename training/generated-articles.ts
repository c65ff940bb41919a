// Small articles, with and without a byline, among comments, teasers and credits. The corpora have only large pages,
// and next to no article that lacks an author while its comments have one.
import { Random, times } from './random.js';

export interface GeneratedArticle {
  readonly html: string;
  readonly title: string;
  readonly authors: string[];
  readonly published: string[];
}

const SYLLABLES = 'ba ren to mi sal ko vi der lum pa nor te wi gan sho fel'.split(' ');
const LANGUAGES = [
  ['en-US', 'By', 'and', 'Updated'],
  ['en-GB', 'Written by', 'and', 'Last updated'],
  ['en-US', 'Author:', '&', 'Updated on'],
  ['de', 'Von', 'und', 'Aktualisiert am'],
  ['fr', 'Par', 'et', 'Mis à jour le'],
  ['es', 'Por', 'y', 'Actualizado'],
] as const;
const DAY = 24 * 60 * 60 * 1000;

const capitalised = (text: string): string => text[0]!.toUpperCase() + text.slice(1);
const isoOf = (time: number): string => new Date(time).toISOString().slice(0, 10);

/** The page with this number is the same each time. */
export function generatedArticle(seed: number): GeneratedArticle {
  const { below, pick, maybe } = new Random(seed);
  const word = (): string => times(2 + below(2), () => pick(...SYLLABLES)).replaceAll(' ', '');
  const phrase = (least: number, more: number): string => capitalised(times(least + below(more), word));
  const name = (): string => `${capitalised(word())} ${capitalised(word())}`;
  const [language, by, and, updated] = pick(...LANGUAGES);
  const format = new Intl.DateTimeFormat(language, {
    timeZone: 'UTC',
    ...pick({ dateStyle: 'long' } as const, { dateStyle: 'medium' } as const, {}),
  });
  const hasTimeElements = below(2) === 0;
  const shown = (time: number): string =>
    hasTimeElements ? `<time datetime="${isoOf(time)}">${format.format(time)}</time>` : format.format(time);

  const [title, site, time] = [phrase(2, 8), name(), Date.UTC(2015, 0, 1) + below(3500) * DAY];
  const authors = Array.from({ length: pick(0, 0, 1, 1, 1, 2, 3) }, name);
  const published = below(3) > 0 ? [isoOf(time)] : [];
  const declares = below(4) === 0;
  const shows = !declares || below(2) === 0;

  const link = pick(
    (text: string) => text,
    (text: string) => `<a href="/author/${word()}">${text}</a>`,
    (text: string) => `<a href="/p/${below(99)}"><span>${text}</span></a>`,
  );
  const names = authors
    .map(link)
    .join(', ')
    .replace(/, (?!.*, )/, pick(', ', ` ${and} `));
  const extra = maybe(
    30,
    pick(
      ' <span class="role">Senior Editor</span>',
      ' <a href="mailto:a@example.org">Send a note</a>',
      ' <span>4 min read</span>',
    ),
  );
  const mark = pick('byline', 'author', 'post-author', 'contributors', 'meta', '');
  const byline =
    authors.length > 0 && shows
      ? `<div class="${mark}">${maybe(mark && mark !== 'meta' ? 50 : 100, by)} ${names}${extra}</div>`
      : '';
  const date =
    published.length > 0 && shows
      ? `<p class="${pick('date', 'meta', '')}">${shown(time)} ${maybe(20, `· ${updated} ${shown(time + (1 + below(200)) * DAY)}`)}</p>`
      : '';
  const head = !declares
    ? ''
    : pick(
        `<script type="application/ld+json">${JSON.stringify({ '@type': 'Article', headline: title, author: authors.map((each) => ({ '@type': 'Person', name: each })), datePublished: published[0] })}</script>`,
        authors.map((each) => `<meta name="citation_author" content="${each}">`).join('') +
          published.map((day) => `<meta name="citation_publication_date" content="${day}">`).join(''),
        `<meta name="author" content="${authors.join(', ')}">${published.map((day) => `<meta property="article:published_time" content="${day}T09:00:00Z">`).join('')}`,
      );

  const comments = `<section ${pick('id="comments"', 'class="comments"', 'class="responses replies"')}><h2>${phrase(1, 1)}</h2>${times(1 + below(4), () => `<div class="comment"><span class="${pick('comment-author', 'author', 'user')}">${name()}</span> ${shown(time + (1 + below(30)) * DAY)}<p>${phrase(2, 40)}.</p></div>`)}</section>`;
  const teasers = `<${pick('aside', 'div')} class="${pick('related', 'sidebar', 'more-stories')}">${times(1 + below(4), () => `<div><h3><a href="/${word()}">${phrase(3, 5)}</a></h3><span class="author">${by} ${name()}</span> ${shown(time - (1 + below(300)) * DAY)}</div>`)}`;
  const photo = `<figure><img src="a.jpg"><figcaption>${pick('Photo by', 'Photo:', 'Illustration by')} ${name()}</figcaption></figure>`;
  const event = `<p>${phrase(3, 5)} ${format.format(time + (1 + below(90)) * DAY)} ${word()} ${word()}.</p>`;
  const body = times(
    1 + below(6),
    () => `<p>${phrase(10, 40)}.</p>${maybe(8, event)}${maybe(15, `<h2>${pick(name(), phrase(1, 4))}</h2>`)}`,
  );
  const details = pick(byline + date, date + byline);
  const [above, under, after] = pick(
    [details, '', ''],
    ['', details, ''],
    ['', details, ''],
    ['', details, ''],
    ['', '', details],
  );
  const wrapper = pick('article', 'div');
  const html = `<html lang="${language}"><head><title>${pick(title, `${title} | ${site}`, `${title} - ${site}`, `${site}: ${title}`)}</title>${head}${maybe(30, '<meta property="og:type" content="article">')}</head>
    <body>${maybe(80, `<header><nav><a href="/">${site}</a> ${times(below(6), () => `<a href="/${word()}">${pick(name(), phrase(1, 1))}</a>`)}</nav></header>`)}
    <main><${wrapper}>${above}<h1>${title}</h1>${under}${maybe(20, photo)}${body}${after}</${wrapper}>${maybe(40, comments)}${maybe(40, teasers)}</main>
    ${maybe(70, `<footer>© 2024 ${site}. ${maybe(30, `${pick('Powered', 'Designed')} by ${name()}`)}</footer>`)}</body></html>`;
  return { html, title, authors, published };
}
