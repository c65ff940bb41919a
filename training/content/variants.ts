// Pages that the corpora lack, made from those that they have: with meaningless classes, and small ones as written by hand.
import { createHash } from 'node:crypto';
import type { PageKind } from '../../src/analysis/kind.js';
import { escapeHtml } from '../../src/page/markup.js';

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/** The page as a build tool would leave it, with hashes for classes and ids, and with no embedded data. */
export function withHashedNames(html: string): string {
  const hashed = (name: string): string =>
    `x${digest(name)
      .toString('hex', 0, 4)
      .replace(/\d/g, (digit) => 'qwzkjvgphm'[Number(digit)]!)}`;
  return html
    .replace(/(\s(?:class|id)=)(["'])(.*?)\2/gs, (all, start: string, quote: string, names: string) =>
      names.startsWith('S:') ? all : start + quote + names.replace(/\S+/g, hashed) + quote,
    )
    .replace(/ld\+json|\bitem(?:type|scope|prop)\b|\b(?:og|article|product):|canonical/g, 'removed');
}

const MENU =
  'Home,News,About,About us,Contact,Shop,Blog,Help,Docs,Guides,Log in,Search,Products,Archive,Questions,Sport,Cart'.split(
    ',',
  );
const FOOTERS = [
  '© 2024 NAME',
  'All rights reserved by NAME.',
  'Copyright NAME. All rights reserved.',
  'Imprint',
  'Made by NAME',
  'NAME, 12 High Street',
];
const NAMES = ['Ada Moss', 'Jon Reyes', 'kestrel', 'Mira Okafor', 'tom_b', 'Li Wen', 'oldsalt42'];
const PAGERS = [
  '<a href="2" rel="next">Next</a>',
  '<p><a href="1">Previous</a> <a href="3">Next page</a></p>',
  '<p><a href="#">Back to top</a></p>',
];
const DATES = ['3 May 2024', '2025-01-17', 'March 9, 2023', '2 days ago', '14.10.2022'];
const CODE = [
  'npm install',
  'for item in items:\n    print(item)',
  'const total = sum(rows);\nreturn total;',
  '$ make test\nok',
  '{\n  "port": 8080\n}',
];

/** Writes one small page from the sentences of a real one. */
class SmallPage {
  /** The text of its content. */
  readonly wanted: string[] = [];
  private draws = 0;
  private readonly sentences: string[];
  private readonly hasClasses: boolean;
  private readonly hasLandmarks: boolean;

  constructor(
    private readonly seed: string,
    text: string,
  ) {
    this.sentences = [
      ...new Set(text.split(/(?<=[.!?])\s+|\n/).filter((sentence) => /^\p{Lu}.{30,200}[.!?]$/u.test(sentence))),
    ];
    this.hasClasses = this.chance(0.6);
    this.hasLandmarks = this.chance(0.75);
  }

  get canBeWritten(): boolean {
    return this.sentences.length >= 4;
  }

  private upTo(count: number): number {
    return digest(`${this.seed} ${this.draws++}`).readUInt32BE() % count;
  }

  private chance(share: number): boolean {
    return this.upTo(100) < share * 100;
  }

  private pick<T>(choices: readonly T[]): T {
    return choices[this.upTo(choices.length)]!;
  }

  private some(least: number, most: number, write: () => string): string {
    return Array.from({ length: least + this.upTo(most - least + 1) }, write).join('\n');
  }

  private maybe(share: number, write: () => string): string {
    return this.chance(share) ? write() : '';
  }

  private prose(most = 2): string {
    return this.some(1, most, () => this.pick(this.sentences));
  }

  private phrase(least = 1, most = 4): string {
    const words = this.pick(this.sentences).match(/\p{L}+/gu) ?? [];
    const start = this.upTo(Math.max(1, words.length - most));
    return words
      .slice(start, start + least + this.upTo(most - least + 1))
      .join(' ')
      .replace(/^./, (first) => first.toUpperCase());
  }

  private price(): string {
    return `${this.pick(['$', '£', '€'])}${5 + this.upTo(200)}${this.pick(['', '.00', '.99', '.50'])}`;
  }

  private want(text: string): string {
    this.wanted.push(text);
    return escapeHtml(text);
  }

  private element(tag: string, name: string, inside: string): string {
    const isLandmark = /^(?:nav|header|footer|aside|main|article|section)$/.test(tag);
    const shown = isLandmark && !this.hasLandmarks ? 'div' : tag;
    const isNamed = name !== '' && this.hasClasses && (!isLandmark || !this.hasLandmarks || this.chance(0.3));
    return `<${shown}${isNamed ? ` class="${name}"` : ''}>${inside}</${shown}>`;
  }

  private links(label: () => string): string {
    const inList = this.chance(0.5);
    const links = this.some(2, 6, () => `${inList ? '<li>' : ''}<a href="/${this.draws}">${escapeHtml(label())}</a>`);
    return inList ? `<ul>${links}</ul>` : links;
  }

  private paragraph(): string {
    return `<p>${this.want(this.prose())}${this.maybe(0.2, () => ` <a href="/a">${this.want(this.phrase())}</a>`)}</p>`;
  }

  private table(): string {
    const width = 2 + this.upTo(2);
    const cell = (): string => (this.chance(0.5) ? this.phrase(1, 2) : String(this.upTo(500)));
    const row = (tag: string, write: () => string): string =>
      `<tr>${this.some(width, width, () => `<${tag}>${this.want(write())}`)}`;
    return `<table>${row('th', () => this.phrase(1, 1))}${this.some(1, 4, () => row('td', cell))}</table>`;
  }

  private part(isManual: boolean): string {
    const list = (tag: string): string =>
      `<${tag}>${this.some(2, 4, () => `<li>${this.want(this.phrase(1, 7))}`)}</${tag}>`;
    const heading = (): string => `<${this.pick(['h2', 'h2', 'h3'])}>${this.want(this.phrase())}</h2>`;
    const code = (): string => `<pre><code>${this.want(this.pick(CODE))}</code></pre>`;
    return this.pick([
      () => this.paragraph(),
      () => this.paragraph(),
      () => heading() + this.paragraph(),
      () => heading() + this.paragraph(),
      () => this.maybe(0.4, heading) + list(this.pick(['ul', 'ol'])),
      () => this.maybe(0.4, heading) + this.table(),
      () => `<blockquote><p>${this.want(this.prose(1))}</p></blockquote>`,
      () => `<p>${this.want(`${this.phrase(2, 5)}.`)}</p>`,
      () =>
        isManual
          ? `<dl>${this.some(1, 3, () => `<dt>${this.want(this.phrase(1, 1))}<dd>${this.want(this.phrase(3, 8))}`)}</dl>`
          : this.paragraph(),
      () => (isManual || this.chance(0.2) ? code() : this.paragraph()),
      () => (isManual ? code() : this.paragraph()),
      () =>
        isManual
          ? `${heading()}<ul>${this.some(2, 5, () => `<li><a href="/b">${this.want(this.phrase())}</a>`)}</ul>`
          : this.paragraph(),
      () =>
        isManual
          ? this.element(
              this.pick(['div', 'aside']),
              'note',
              `<p>${this.want(this.pick(['Note', 'Warning']))}${this.paragraph()}`,
            )
          : this.paragraph(),
    ])();
  }

  private post(write: (text: string) => string, name: string, replies = 0): string {
    const about =
      this.element('span', 'author', write(this.pick(NAMES))) +
      ' ' +
      this.maybe(0.7, () => `<time>${write(this.pick(DATES))}</time>`);
    const text = this.element(
      'div',
      'text',
      this.some(1, 3, () => `<p>${write(this.prose())}</p>`),
    );
    const answers =
      replies > 0
        ? this.element(
            'div',
            'children',
            this.some(0, 2, () => this.post(write, name, replies - 1)),
          )
        : '';
    return this.element('div', name, `<div>${about}</div>${text}${answers}`);
  }

  private items(isPriced: boolean, write: (text: string) => string): string {
    const [tag, heading, hasText, hasButton] = [
      this.pick(['li', 'div', 'article']),
      this.pick(['h2', 'h3', 'div']),
      this.chance(isPriced ? 0.3 : 0.8),
      this.chance(0.3),
    ];
    const item = (): string =>
      `<${heading}><a href="/${this.draws}">${write(this.phrase(2, isPriced ? 4 : 8))}</a></${heading}>` +
      (isPriced
        ? this.element('span', 'price', write(this.price()))
        : this.element('span', 'date', write(this.pick(DATES)))) +
      (hasText ? `<p>${write(this.prose(1))}</p>` : '') +
      (hasButton
        ? isPriced
          ? '<div><button>Add to cart</button></div>'
          : '<div><a href="/more">Read more</a></div>'
        : '');
    return this.element(
      tag === 'li' ? 'ul' : 'div',
      'items',
      this.some(3, 9, () => this.element(tag, isPriced ? 'product' : this.pick(['item', 'item', 'post']), item())),
    );
  }

  /** The main part, and what follows it but is no content. */
  private main(kind: PageKind): [main: string, after: string] {
    const want = (text: string): string => this.want(text);
    const intro = (): string => this.maybe(0.3, () => this.paragraph());
    if (kind === 'forum') {
      const name = this.pick(['post', 'message', 'comment']);
      const replies = this.pick([0, 0, 2]);
      return [this.some(2, 6, () => this.post(want, name, replies)), ''];
    }
    if (kind === 'collection' || kind === 'listing')
      return [
        intro() + this.items(kind === 'collection', want),
        this.maybe(0.4, () => this.element('nav', 'pagination', '<a href="?page=2">Next</a>')),
      ];
    if (kind === 'product') {
      const offer =
        this.element('p', 'price', want(this.price())) +
        this.maybe(0.4, () => `<p>${want(this.pick(['In stock', `SKU: A-${this.draws}`]))}</p>`);
      const text =
        this.maybe(0.8, () => this.element('div', 'description', this.paragraph())) +
        this.maybe(0.4, () => this.table());
      const others = (): string =>
        this.element(
          'section',
          'related',
          `<h2>${this.pick(['Related products', 'You may also like'])}</h2>${this.items(true, escapeHtml)}`,
        );
      return [offer + this.maybe(0.5, () => '<button>Add to cart</button>') + text, this.maybe(0.3, others)];
    }
    const isManual = kind === 'documentation';
    const byline = isManual
      ? ''
      : this.maybe(0.7, () => this.element('p', 'byline', `By ${this.pick(NAMES)} · <time>${this.pick(DATES)}</time>`));
    const body = this.paragraph() + this.some(0, this.pick([1, 3, 8]), () => this.part(isManual));
    const name = this.pick(['comment', 'reply']);
    const comments = (): string =>
      this.element(
        'section',
        this.pick(['comments', 'discussion']),
        `<h2>${this.pick(['Comments', '3 comments', '2 replies'])}</h2>${this.some(1, 4, () => this.post(escapeHtml, name))}`,
      );
    return [
      byline + (this.chance(0.4) ? this.element('div', this.pick(['content', 'story', 'entry']), body) : body),
      isManual ? this.maybe(0.4, () => this.pick(PAGERS)) : this.maybe(byline ? 0.35 : 0, comments),
    ];
  }

  html(kind: PageKind): string {
    const [title, site] = [
      escapeHtml(
        this.phrase(kind === 'article' || kind === 'forum' ? 3 : 1, kind === 'article' || kind === 'forum' ? 8 : 3),
      ),
      escapeHtml(this.phrase(1, 2)),
    ];
    const [content, after] = this.main(kind);
    const headed = this.maybe(0.92, () => `<h1>${title}</h1>`) + content;
    const main = (kind === 'article' && this.chance(0.7) ? this.element('article', 'post', headed) : headed) + after;
    const menu = this.element(
      'nav',
      this.pick(['nav', 'menu']),
      this.links(() => this.pick(MENU)),
    );
    const aside = (): string =>
      this.element(
        'aside',
        this.pick(['sidebar', 'related']),
        `<h3>${this.pick(['Related', 'Most read', 'More stories', 'Recent posts'])}</h3>${this.links(() => this.phrase(3, 7))}`,
      );
    const footer = (): string =>
      this.element(
        'footer',
        'footer',
        `<p>${this.pick(FOOTERS).replace('NAME', site)}</p>${this.maybe(0.3, () => this.links(() => this.pick(MENU)))}`,
      );
    return [
      this.maybe(0.85, () => `<title>${title}${this.maybe(0.6, () => ` | ${site}`)}</title>`),
      '<body>',
      this.maybe(0.75, () =>
        this.chance(0.5)
          ? this.element('header', 'header', this.maybe(0.5, () => `<a href="/">${site}</a>`) + menu)
          : menu,
      ),
      this.chance(0.65) ? this.element('main', this.pick(['main', 'content']), main) : main,
      this.maybe(0.3, aside),
      this.maybe(0.7, footer),
    ].join('\n');
  }
}

/** A small page of a kind, and the text of its content. The same seed gives the same page. */
export function smallPage(seed: string, kind: PageKind, sentences: string): { html: string; text: string } | undefined {
  const page = new SmallPage(seed, sentences);
  return page.canBeWritten ? { html: page.html(kind), text: page.wanted.join('\n') } : undefined;
}
