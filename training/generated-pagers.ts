// Pages with pagers in many languages and builds, and with the controls that only look like one.
import { Random, times } from './random.js';

export interface GeneratedPager {
  readonly html: string;
  readonly url: string;
  /** The address of the next page, if there is one. */
  readonly next: string[];
}

/** Next, previous and last. The final rows are in languages whose words the product does not know. */
const WORDS = [
  ['Next', 'Previous', 'Last'],
  ['Next page', 'Previous page', 'Last page'],
  ['next 20 results', 'previous 20 results', 'end'],
  ['Older posts', 'Newer posts', 'Oldest'],
  ['Weiter', 'Zurück', 'Letzte'],
  ['Page suivante', 'Page précédente', 'Fin'],
  ['Siguiente', 'Anterior', 'Última'],
  ['Следующая', 'Предыдущая', 'В конец'],
  ['Następna strona', 'Poprzednia strona', 'Ostatnia'],
  ['下一页', '上一页', '末页'],
  ['次へ', '前へ', '最後'],
  ['Nesaf', 'Blaenorol', 'Olaf'],
  ['Hurrengoa', 'Aurrekoa', 'Azkena'],
] as const;
const ARROWS = [
  ['›', '‹', '»'],
  ['>', '<', '>>'],
  ['»', '«', '»»'],
  ['>>', '<<', '>|'],
  ['→', '←', '⇥'],
] as const;
const SCHEMES: readonly ((page: number) => string)[] = [
  (page) => `/list?page=${page}`,
  (page) => `/list?sort=new&p=${page}`,
  (page) => `/list?page=${page - 1}`,
  (page) => `/list/page/${page}/`,
  (page) => `/list-${page}.html`,
  (page) => `/list/${page}`,
  (page) => `/list?start=${(page - 1) * 20}`,
  (page) => `/list?blatt=${page}`,
  (page) => `/list/${page}/all.html`,
  (page) => `/list?after=${(page * 7919).toString(36)}x`,
  (page) => `/s/${(page * 104729).toString(36)}x`,
];

/** The page with this number is the same each time. */
export function generatedPager(seed: number): GeneratedPager {
  const { below, pick, maybe } = new Random(seed);
  const last = pick(1, 1, 2, 3, 5, 9, 40);
  const current = pick(1, 1, last, 1 + below(last));
  const scheme = pick(...SCHEMES);
  const isFirstBare = below(3) > 0;
  const addressOf = (page: number): string => (page === 1 && isFirstBare ? '/list' : scheme(page));
  const [words, arrows] = [pick(...WORDS), pick(...ARROWS)];
  const look = pick('words', 'words', 'both', 'arrows', 'icon', 'none', 'more', 'related');
  const isUnknown = WORDS.indexOf(words) >= WORDS.length - 2 && (look === 'words' || look === 'both');
  const hasNumbers = look === 'none' || isUnknown || (look !== 'more' && look !== 'related' && below(10) < 6);
  const [isNamed, isRelated, isListed, hasLast] = [
    below(10) < 4,
    look === 'related' || below(10) < 2,
    below(2) === 0,
    below(3) === 0,
  ];
  const icon = pick('label', 'image', 'class');
  const item = (html: string, name = ''): string => (isListed ? `<li class="${name}">${html}</li>` : html);

  const control = (role: 0 | 1 | 2, page: number): string => {
    const name = ['next', 'prev', 'last'][role]!;
    const icons = {
      label: `<svg aria-label="${WORDS[1][role]}"></svg>`,
      image: `<img src="/img/${name}.gif">`,
      class: `<i class="icon-${['chevron-right', 'chevron-left', 'double-right'][role]}"></i>`,
    };
    const text = {
      words: words[role],
      both: `${words[role]} ${arrows[role]}`,
      arrows: arrows[role],
      icon: icons[icon as 'label'],
      related: pick('', 'Onward', 'More', '+', words[role]),
    }[look];
    if (text === undefined || page < 1 || page > last || page === current) return '';
    const attributes = `${isNamed && !isListed ? ` class="${name}"` : ''}${isRelated && role < 2 ? ` rel="${name}"` : ''}`;
    return item(`<a href="${addressOf(page)}"${attributes}>${text}</a>`, isNamed ? name : '');
  };
  const own = pick(
    `<span>${current}</span>`,
    `<b>[${current}]</b>`,
    ` ${current} `,
    `<a class="active" href="${addressOf(current)}">${current}</a>`,
    `<a aria-current="page" href="#">${current}</a>`,
  );
  const numbers = times(hasNumbers ? last : 0, (page) =>
    page === current
      ? item(own)
      : Math.abs(page - current) < 3 || page === 1 || page === last
        ? item(`<a href="${addressOf(page)}">${page}</a>`)
        : '',
  );
  const more =
    look === 'more' && current < last
      ? `<a href="${addressOf(current + 1)}"${isRelated ? ' rel="next"' : ''}>${pick('Load more', 'More results', 'Mehr laden', 'Show more products')}</a>`
      : '';
  const controls = `${control(1, current - 1)} ${numbers} ${control(0, current + 1)} ${hasLast && hasNumbers ? control(2, last) : ''} ${more}`;
  const pager = `<div class="${pick('pagination', 'pager', 'nav', 'x1f', '')}">${isListed ? `<ul>${controls}</ul>` : controls}</div>`;

  const extra = pick(
    () => '',
    () => '',
    (row: number) => `<a href="/item/${row}">${pick('Read more', 'More', '»', 'Continue')}</a>`,
    (row: number) =>
      `<span class="pages">${times(3, (page) => `<a href="/topic/${row}?page=${page}">${page}</a>`)}</span>`,
    (row: number) => `<span>${below(9)}</span> <a href="/item/${row}#comments">${below(9)}</a>`,
  );
  const rows = times(
    3 + below(12),
    (row) => `<div><a href="/item/${row}">Item number ${row}</a> <p>About it</p> ${extra(row)}</div>`,
  );
  const score = below(30);
  const isArticle = below(look === 'related' ? 20 : 4) === 0;
  const lookalikes = [
    maybe(
      20,
      `<dl><dt>Posts<dd>${score}</dd>${maybe(50, '<dt>Points')}<dd><a href="/members/${1000 + below(9000)}">${score + 1}</a></dl>`,
    ),
    maybe(
      15,
      `<a href="/${pick('news', 'archive/')}">${pick('More articles', 'See more posts', 'View more products')}</a>`,
    ),
    maybe(
      15,
      `<table class="calendar"><tr><td><a class="prev" href="/list?month=3">«</a><td><a class="next" href="/list?month=5">»</a><tr>${times(7, (day) => `<td>${maybe(50, `<a href="/2024/04/0${day}">${day}</a>`) || day}`)}</table>`,
    ),
    maybe(
      15,
      `<div class="${pick('carousel', 'slider')}"><a class="next" href="/offers/summer">${pick('Next', '›')}</a></div>`,
    ),
    maybe(
      isArticle ? 60 : 10,
      `<nav class="${pick('post-navigation', '')}"><a href="${pick('/another-story', '/2024/04/another-story/')}" class="${maybe(40, 'next')}"  ${maybe(isArticle ? 50 : 0, 'rel="next"')}>${pick('Next post', 'Next article', 'Next: A walk along the quay', 'Nächster Beitrag')}</a></nav>`,
    ),
    maybe(15, `<p>Per page: <b>10</b> <a href="/list?limit=20">20</a> <a href="/list?limit=50">50</a></p>`),
    maybe(
      15,
      `<a href="/brands/next-level">${pick('Next day delivery', '›', '»', 'Next steps', 'More', 'See more')}</a>`,
    ),
  ].join('');
  const head = current < last ? maybe(15, `<link rel="next" href="${addressOf(current + 1)}">`) : '';
  const origin = 'https://example.org';
  return {
    html: `<html><head>${isArticle ? '<meta property="og:type" content="article">' : ''}${head}</head><body><a href="/">Home</a>${maybe(25, pager)}${rows}${pager}${lookalikes}${times(below(30), (line) => `<p>Footer ${line}a</p>`)}</body></html>`,
    // A site may answer at an older address than the one that its links have.
    url: origin + (current === 1 && below(4) === 0 ? '/old-name' : addressOf(current)),
    next: current < last ? [origin + addressOf(current + 1)] : [],
  };
}
