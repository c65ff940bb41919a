// Writes a page about a made-up thing, with its facts in any layout and amid any clutter.
import type { Labels } from './cases.js';
import { capital, Dice } from './dice.js';
import { TOPICS, type Fact, type Spellings, type Topic } from './topics.js';

const isList = ({ schema }: Fact): boolean => schema.type === 'array';

const PAIRS: readonly (readonly [open: string, pair: string, close: string])[] = [
  ['', '<p>L: V</p>', ''],
  ['', '<p>L: V</p>', ''],
  ['<p>', 'L: V | ', '</p>'],
  ['<p>', '<b>L:</b> V<br>', '</p>'],
  ['<p>', '<b>L</b>: V ', '</p>'],
  ['<ul>', '<li><span>L:</span> <a href="/find?q=1">V</a></li>', '</ul>'],
  ['<ul>', '<li><strong>L</strong> V</li>', '</ul>'],
  ['<table>', '<tr><th>L</th><td>V</td></tr>', '</table>'],
  ['<table>', '<tr><td>L</td><td>V</td></tr>', '</table>'],
  ['<table>', '<tr><td class="k">L:</td><td>V</td></tr>', '</table>'],
  ['<table><tr>', '<td><b>L</b></td><td>V</td>', '</tr></table>'],
  ['<dl>', '<dt>L</dt><dd>V</dd>', '</dl>'],
  ['', '<div><div>L</div><div>V</div></div>', ''],
  ['', '<div class="row"><span class="label">L</span> <span class="v">V</span></div>', ''],
  ['', '<h3>L</h3><p>V</p>', ''],
  ['', '<div><b>L:</b></div><div>V</div>', ''],
  ['<pre>', 'L:   V\n', '</pre>'],
];

/** Writes one page. The page with a given seed is the same each time. */
export class PageWriter extends Dice {
  readonly topic: Topic;
  readonly facts: [string, Fact][];
  private readonly values: ReadonlyMap<Fact, Spellings>;
  /** Whether the page has much besides its subject, as real ones do. */
  private readonly isBusy: boolean;

  constructor(seed: number) {
    super(seed);
    this.topic = TOPICS[seed % TOPICS.length]!;
    this.isBusy = this.chance(55);
    const all = Object.entries(this.topic.facts);
    const start = this.between(0, all.length - 1);
    this.facts = [...all, ...all].slice(start, start + Math.min(all.length, this.between(1, 6)));
    this.values = new Map(this.facts.map(([, fact]) => [fact, fact.value(this)]));
  }

  /** A value of a field that is not the subject's. */
  private other(fact: Fact): string {
    const drawn = this.times(4, () => fact.value(this)[0]);
    return drawn.find((value) => value !== this.values.get(fact)![0]) ?? drawn[0]!;
  }

  private shown(fact: Fact, value: Spellings): string {
    return isList(fact) ? value.join(', ') : value[0];
  }

  private pairs(layout: (typeof PAIRS)[number], pairs: readonly (readonly [string, string])[]): string {
    const [open, pair, close] = layout;
    return pairs.length === 0
      ? ''
      : open +
          pairs.map(([label, value]) => pair.replace(/[LV]/g, (slot) => (slot === 'L' ? label : value))).join('') +
          close;
  }

  private members(name: string, fact: Fact, members: Spellings): string {
    const label = this.pick(...fact.labels);
    const head = this.pick(`<h2>${label}</h2>`, `<h3>${label}</h3>`, `<p>${label}:</p>`, `<p><b>${label}</b></p>`, '');
    const [open, item, close] = this.pick(
      ['<ul', '<li>#</li>', '</ul>'],
      ['<ul', '<li>#</li>', '</ul>'],
      ['<ol', '<li>#</li>', '</ol>'],
      ['<div', '<p>• #</p>', '</div>'],
      ['<p', '#<br>', '</p>'],
      ['<div', '<div class="row">#</div>', '</div>'],
      ['<div', '<a href="/t">#</a> ', '</div>'],
    );
    const named = head === '' || this.chance(20) ? ` class="${name}"` : '';
    const isGrouped = members.length > 2 && !item.includes('•') && this.chance(20);
    const subheading = (): string => `<b>${this.proper(1)} ${this.words(1)}${this.pick(':', '')}</b>`;
    const rows = isGrouped ? [subheading(), ...members.slice(0, 2), subheading(), ...members.slice(2)] : members;
    return `${head}${open}${named}>${rows.map((member) => item.replace('#', () => member)).join('')}${close}${this.maybe(30, `<p>${this.proper(1)} ${this.words(this.between(2, 9))}.</p>`)}`;
  }

  private prose(clauses: readonly string[]): string {
    const rest = this.shuffled(clauses);
    let html = '';
    while (rest.length > 0) {
      const sentence = rest.splice(0, this.pick(1, 1, 2)).join(this.pick(' and ', ', and ', ', but '));
      const opening = this.maybe(20, this.pick('please note that ', 'at present ', `after ${this.words(2)}, `));
      html += `${html === '' || this.chance(40) ? '<p>' : ' '}${capital(opening + sentence)}${this.maybe(15, ` for all ${this.words(2)}`)}.`;
      html += this.maybe(30, ` The ${this.words(this.between(3, 14))}.`);
    }
    return html && `${html}</p>`;
  }

  private links(count: number, text = (): string => this.proper(this.between(1, 2))): string {
    return `<ul>${this.times(count, () => `<li><a href="/go">${text()}</a></li>`).join('')}</ul>`;
  }

  /** Something that is not about the subject. It may use the words of the fields, and values of their types. */
  private noise(): string {
    const [, fact] = this.pick(...this.facts);
    const [label, value] = [this.pick(...fact.labels), () => this.other(fact)];
    const text = (): string => `<p>${this.proper(1)} ${this.words(this.between(1, 14))}${this.pick('.', '')}</p>`;
    const heading = (words: string): string =>
      this.pick(`<h2>${words}</h2>`, `<h3>${words}</h3>`, `<div><b>${words}</b></div>`, `<div>${words}</div>`);
    return this.pick<() => string>(
      () => this.links(this.between(3, 14)),
      () => heading(this.proper(2)) + this.times(this.between(1, 9), text).join(''),
      () => heading(this.proper(1)) + this.times(this.between(1, 9), text).join(''),
      () => heading(`${label} ${this.pick('Overview', 'Guide', 'information', this.words(1))}`) + text(),
      () =>
        heading(`${this.pick('Browse by', 'More from this', 'Search', 'Other')} ${label}`) +
        this.links(this.between(2, 6), value),
      () =>
        heading(this.proper(2)) +
        this.links(
          this.between(1, 4),
          () => `${this.maybe(60, this.proper(2))} ${value()} ${this.maybe(50, this.proper(1))}`,
        ),
      () => `<p>${this.proper(1)} ${this.words(this.between(1, 6))} ${value()} ${this.words(this.between(0, 5))}</p>`,
      () =>
        `<p>The ${this.words(2)} ${label.toLowerCase()} ${this.words(this.between(1, 3))} ${this.pick('in', 'of', 'and', 'for')} ${value()} ${this.words(3)}.</p>`,
      () =>
        `<div>${this.times(this.between(2, 7), () => `<a href="/go">${value()}</a>`).join(this.pick(' - ', ', ', '<br>'))}</div>`,
      () =>
        `<div>${this.shuffled([label, this.proper(1), this.proper(1), this.proper(1)])
          .map((word) => `<div class="tab">${word}</div>`)
          .join('')}</div>`,
    )();
  }

  private clutter(...counts: number[]): string {
    return this.isBusy ? this.times(this.pick(...counts), () => this.noise()).join('') : '';
  }

  /** Real pages keep facts in sidebars, and in elements that are named after anything. */
  private boxed(html: string): string {
    return this.isBusy && this.chance(25)
      ? `<div class="${this.pick('sidebar', 'left-nav', 'left-nav', 'header', 'reviews', 'card', 'menu')}">${html}</div>`
      : html;
  }

  /** The facts of the subject, each shown in some way or left out. */
  private body(
    labels: Record<string, Spellings | []>,
    stated: Record<string, unknown>,
  ): [above: string, below: string] {
    const way = this.pick(
      'label',
      'label',
      'label',
      'label',
      this.isBusy ? 'label' : 'sentence',
      'sentence',
      'class',
      'alone',
      'unseen',
    );
    const [pairs, clauses, blocks] = [[] as [string, string][], [] as string[], [] as string[]];
    const isStated = way === 'unseen' || this.chance(15);
    for (const [name, fact] of this.facts) {
      const value = this.values.get(fact)!;
      const shown = this.shown(fact, value);
      const filled = (clause: string, text: string): string => clause.replace('#', () => text);
      const other = (): string => this.other(fact);
      const own = this.chance(12) ? 'absent' : this.chance(75) ? way : this.pick('label', 'sentence', 'alone');
      labels[name] = own === 'absent' ? [] : value;
      if (own !== 'absent' && (own === 'unseen' || (isStated && this.chance(80))))
        stated[fact.property ?? name] = isList(fact) ? value : (value[1] ?? value[0]);
      if (own === 'sentence' && fact.clauses)
        clauses.push(filled(this.pick(...fact.clauses), isList(fact) ? shown.replace(/, (?=[^,]*$)/, ' and ') : shown));
      else if (own === 'alone' && fact.standsAlone && (fact.instances?.includes(shown) ?? true))
        blocks.unshift(
          this.pick(
            `<p>${shown}</p>`,
            `<div><b>${shown}</b></div>`,
            `<ul><li>${shown}</li></ul>`,
            `<p>${this.proper(1)} · ${shown}</p>`,
          ),
        );
      else if (own === 'absent' || own === 'unseen')
        pairs.push(...(this.chance(15) ? [[fact.labels[0]!, 'N/A'] as [string, string]] : []));
      else if (isList(fact) && (this.chance(70) || name === 'steps')) blocks.push(this.members(name, fact, value));
      else if (own === 'class')
        blocks.push(
          `<div><span class="${this.pick(name, name, `item-${name}`, `${name}-value`)}">${shown}</span></div>`,
        );
      else pairs.push([this.pick(fact.labels[0]!, ...fact.labels), shown]);
      for (const decoy of fact.decoys ?? [])
        if (this.chance((own === 'sentence' || own === 'absent' ? 90 : 25) / fact.decoys!.length))
          clauses.push(filled(decoy, other()));
      if (fact.otherLabels && this.chance(45)) pairs.push([this.pick(...fact.otherLabels), other()]);
      if (fact.standsAlone && this.chance(8))
        blocks.unshift(
          this.pick(
            `<nav><span class="${name}">#</span></nav>`,
            '<div class="related"><p>#</p></div>',
            '<nav><a href="/go">#</a></nav>',
          ).replace('#', other),
        );
      if (fact.otherClasses && this.chance(30))
        blocks.unshift(`<p class="${this.pick(...fact.otherClasses)}">${other()}</p>`);
    }
    pairs.push(
      ...this.times(this.pick(0, 0, 1, 3), (): [string, string] => [
        this.proper(1),
        this.pick(this.proper(2), String(this.between(1, 99))),
      ]),
    );
    const table = `<table><tr>${pairs.map(([label]) => `<th>${label}`).join('')}<tr>${pairs.map(([, value]) => `<td>${value}`).join('')}</table>`;
    const paired = pairs.length > 1 && this.chance(8) ? table : this.pairs(this.pick(...PAIRS), this.shuffled(pairs));
    const filler = this.times(this.pick(0, 0, 1, 4, 25), () => `<p>The ${this.words(this.between(5, 30))}.</p>`).join(
      '',
    );
    const labelled = this.clutter(0, 0, 1, 3, 12) + this.boxed(paired);
    const parts = [
      ...(this.isBusy ? [blocks.join(''), labelled] : this.shuffled([blocks.join(''), labelled])),
      this.prose(clauses),
    ];
    parts.splice(blocks.length > 0 ? this.between(2, 3) : this.between(0, 3), 0, filler);
    const isAbove = this.isBusy && this.chance(12);
    return isAbove
      ? [this.boxed(paired), this.clutter(0, 2, 4) + blocks.join('') + this.prose(clauses)]
      : ['', parts.join('') + this.clutter(0, 2, 5)];
  }

  /** Another thing of the same kind, in short. */
  private card(layout: number, tag: string): { html: string; labels: Labels } {
    const name = this.proper(this.between(1, 4));
    const labels: Record<string, Spellings> = { name: [name] };
    const values = this.facts
      .filter(([, fact]) => !isList(fact))
      .slice(0, 3)
      .map(([key, fact]) => {
        const [shown] = (labels[key] = fact.value(this));
        if (layout === 0 && fact.standsAlone) return `<p>${shown}</p>`;
        return layout < 2 ? `<div class="${key}">${shown}</div>` : `<p>${fact.labels[0]}: ${shown}</p>`;
      });
    const title = {
      h3: `<h3><a href="/${name}">${name}</a></h3>`,
      a: `<a href="/${name}">${name}</a>`,
      b: `<p><b>${name}</b></p>`,
      h2: `<h2>${name}</h2>`,
      name: `<p>Name: ${name}</p>`,
    }[tag]!;
    return {
      html: `<div>${this.maybe(10, '<span>New in</span> ')}${title}${values.join('')}${this.maybe(30, '<a href="/more">See more</a>')}</div>`,
      labels,
    };
  }

  cards(count: number): { html: string; labels: Labels }[] {
    const [layout, tag] = [this.between(0, 2), this.pick('h3', 'a', 'b', 'h2', 'name')];
    return this.times(count, () => this.card(tag === 'name' ? 2 : layout, tag));
  }

  /** Menus that use the fields' words, and the site's own address, telephone and dates. */
  around(main: string, site: string, isSubject: boolean): string {
    if (!this.isBusy && this.chance(80)) return main;
    const [nav, footer, aside] = this.chance(60) ? ['nav', 'footer', 'aside'] : ['div', 'div', 'div'];
    const entries = this.shuffled([
      ...this.facts.map(([, fact]) => this.maybe(50, fact.labels[0]!)),
      ...this.times(this.between(2, 12), () => this.proper(1)),
    ]).filter(Boolean);
    const menu = `<ul>${entries.map((entry) => `<li><a href="/${entry}">${entry}</a></li>`).join('')}</ul>`;
    const own = this.facts
      .filter(([, fact]) => fact.standsAlone && this.chance(35))
      .map(([, fact]) => `<p>${this.maybe(20, `${fact.labels[0]}: `)}${this.other(fact)}</p>`);
    const others = this.cards(this.between(2, 5)).map(({ html }) => html.replace('Name: ', ''));
    return [
      `<div>${this.pick(`<a href="/">${site}</a>`, `<h1><a href="/">${site}</a></h1>`, `<h1>${site}</h1>`, '')}<${nav}>${menu}${nav === 'nav' ? this.maybe(30, own.filter((html) => !html.includes(':')).join('')) : ''}</${nav}></div>`,
      this.clutter(0, 0, 1, 3),
      this.pick(`<main>${main}</main>`, `<div>${main}</div>`),
      isSubject
        ? this.maybe(
            50,
            `<${aside}${this.maybe(40, ' class="related"')}>${this.maybe(70, `<h2>${this.proper(2)}</h2>`)}${others.join('')}</${aside}>`,
          )
        : '',
      `<${footer}>${menu}${own.join('')}<p>© 2024 ${site}</p></${footer}>`,
    ].join('');
  }

  subject(): { html: string; labels: Labels } {
    const [name, site] = [
      this.pick(this.proper(this.between(1, 4)), capital(this.words(this.between(2, 6)))),
      this.proper(2),
    ];
    const labels: Record<string, Spellings | []> = { name: [name] };
    const stated: Record<string, unknown> = {};
    const [above, body] = this.body(labels, stated);
    const [section, suffix] = [
      this.proper(2),
      this.pick(`(${this.proper(2)})`, `by ${this.proper(2)}`, `${this.proper(1)}, ${this.proper(1)}`),
    ];
    const heading = this.chance(75)
      ? `<h1>${name}</h1>`
      : this.pick(
          `<h2>${name}</h2>`,
          `<h2>${name}</h2>`,
          `<div class="title">${name}</div>`,
          `<p><b>${name}</b></p>`,
          `<h1>Details</h1><p>Name: ${name}</p>`,
          `<h1>${section}</h1><p>Name: ${name}</p>`,
          `<table><tr><td>Name</td><td>${name}</td></tr></table>`,
        );
    const titled = this.pick(
      `<div>${name}</div>`,
      `<h1>${section}</h1>${this.links(9)}<div class="name">${name}</div>`,
      `<h1><a href="/s">${section}</a></h1>${this.links(5)}<h1>${name}</h1>`,
      `<span class="title">${name}</span>`,
      `<h1>${section}</h1>${this.links(4)}<h2>${name}</h2>`,
      `<h2>${name} <span>${suffix}</span></h2>`,
      `<h1>${section}</h1>${this.links(6)}<h1>${name}</h1>`,
    );
    const isTitled = this.isBusy && this.chance(30);
    const crumbs = this.isBusy
      ? this.maybe(50, `<p><a href="/">Home</a> > <a href="/s">${section}</a>${this.maybe(50, ` > ${name}`)}</p>`)
      : '';
    const full = this.pick(
      `${name} ${suffix} - ${site}`,
      `${name} - ${section} - ${site}`,
      `${site} - ${section} - ${name}`,
      `${section} - ${name} ${suffix}`,
      `${name} ${suffix} - ${section} - ${site}`,
      `${name} ${suffix}: ${site}`,
    );
    const title =
      isTitled || (this.isBusy && this.chance(30))
        ? full
        : this.pick(
            '',
            '',
            `${name} | ${site}`,
            `${name} - ${site}`,
            `${site}: ${name}`,
            name,
            site,
            `Buy ${name} online | ${site}`,
            heading.includes('Name') ? `${site}: ${section}` : name,
          );
    const data = Object.keys(stated).length > 0 ? this.embedded({ name, ...stated }) : '';
    const isBare = data !== '' && this.chance(20) && body === '';
    const shared = this.isBusy
      ? this.maybe(25, `<meta property="og:title" content="${this.pick(name, name, title)}">`)
      : '';
    const html = `<html lang="en">${title && `<title>${title}</title>`}${shared}${data}${isBare ? '' : this.around(crumbs + above + (isTitled ? titled : heading) + body, site, true)}`;
    return { html, labels };
  }

  private embedded(stated: Record<string, unknown>): string {
    const { price, ...rest } = stated;
    if (price !== undefined && this.chance(30)) {
      // The address names one offer of several.
      const offers = this.shuffled([7, 8, 9]).map((id) => ({
        '@type': 'Offer',
        url: `/item?variant=${id}`,
        price: id === 7 ? price : this.between(3, 900),
      }));
      return `<script type="application/ld+json">${JSON.stringify({ '@type': this.topic.type, ...rest, offers })}</script>`;
    }
    const each = (write: (key: string, value: string) => string): string =>
      Object.entries(stated)
        .flatMap(([key, value]) => [value].flat().map((one) => write(key, String(one))))
        .join('');
    const type = this.pick(this.topic.type, this.topic.type, 'Thing');
    const script = `<script type="application/ld+json">${JSON.stringify({ '@type': type, ...stated })}</script>`;
    return this.pick(
      script,
      script,
      script,
      `<div itemscope itemtype="https://schema.org/${type}">${each((key, value) => `<meta itemprop="${key}" content="${value}">`)}</div>`,
      each((key, value) => `<meta property="og:${key === 'name' ? 'title' : key}" content="${value}">`),
      Object.values(stated).some(Array.isArray) ? script : `<script>window.state = ${JSON.stringify(stated)}</script>`,
    );
  }
}
