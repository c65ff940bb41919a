// Small pages of labelled facts, and tables of them. The corpora have few on which several values look alike.
import { chance } from './generated-redesigns.js';

export type Facts = Record<string, string>;

const SYLLABLES = 'ba ren to mi sal ko vi der lum pa nor te wi gan sho fel'.split(' ');
const FIELDS = 6;

/** A site's data and its layouts. Each follows from its seed. */
export class FactSite {
  readonly labels: readonly string[];

  constructor(private readonly seed: string) {
    this.labels = Array.from({ length: FIELDS }, (_, at) => this.words(`label ${at}`, 1));
  }

  private pick<Item>(what: string, ...items: Item[]): Item {
    return items[Math.floor(chance(this.seed, what) * items.length)]!;
  }

  private words(what: string, count: number): string {
    const word = (at: number): string =>
      [0, 1, 2].map((part) => this.pick(`${what} ${at} ${part}`, ...SYLLABLES)).join('');
    return Array.from({ length: count }, (_, at) => word(at))
      .join(' ')
      .replace(/^./, (first) => first.toUpperCase());
  }

  private shuffled(layout: string, labels: readonly string[]): string[] {
    return labels.toSorted((a, b) => chance(this.seed, layout, a) - chance(this.seed, layout, b));
  }

  /** An item's `name`, and a value for each label. */
  item(item: string): Facts {
    const facts = this.labels.map((label) => {
      const figure = 1000 + Math.floor(chance(this.seed, item, label) * 90_000);
      const forms = [figure.toLocaleString('en'), `${figure}`, `$${figure % 900}.50`, `${figure % 400} kg`];
      return [label, this.pick(`type ${label}`, ...forms, this.words(item + label, 1), this.words(item + label, 2))];
    });
    const name = `${this.pick('lead', '', '', `${this.words('lead', 2)} `)}${this.words(item, this.pick('length', 1, 2, 3))}`;
    return { name, ...(Object.fromEntries(facts) as Facts) };
  }

  private framed(layout: string, title: string, content: string): string {
    const mark = (what: string): string =>
      this.pick(`${layout} has ${what}`, '', ` class=${this.words(layout + what, 1)}`);
    const links = (what: string): string =>
      [1, 2, 3].map((at) => `<li><a href=/${at}>${this.words(what + at, 1)}</a>`).join('');
    const [box, site] = [this.pick(`${layout} box`, 'main', 'div', 'section'), this.words('site', 1)];
    const heading = `<h1${mark('h1')}>${title}</h1>`;
    return `<title>${title} ${this.pick(`${layout} sign`, '|', '-')} ${site}</title>
      ${this.pick(`${layout} top`, `<nav><ul>${links('menu')}</ul></nav>`, `<div><a href=/>${site}</a></div>`)}
      <${box}${mark('box')}>${this.pick(`${layout} hero`, heading, `<header${mark('hero')}>${heading}</header>`)}${content}</${box}>
      ${this.pick(`${layout} end`, `<footer>${this.words('foot', 4)}</footer>`, `<aside><h3>${site}</h3><ul>${links('more')}</ul></aside>`)}`;
  }

  pageOf(layout: string, { name, ...facts }: Facts): string {
    const [open, before, between, close] = this.pick(
      `${layout} rows`,
      ['<table>', '<tr><th>', '<td>', '</table>'],
      ['<dl>', '<dt>', '<dd>', '</dl>'],
      ['<div>', '<p><b>', ':</b> ', '</div>'],
      ['<ul>', '<li><span class=key>', '</span> <span>', '</ul>'],
    );
    const rows = this.shuffled(layout, Object.keys(facts)).map((label) => `${before}${label}${between}${facts[label]}`);
    return this.framed(layout, name!, `${open}${rows.join('')}${close}`);
  }

  /** A field that an item lacks leaves an empty cell. */
  tableOf(layout: string, columns: string, items: readonly Facts[]): string {
    const labels = this.shuffled(columns, ['name', ...this.labels.slice(0, 4)]);
    const rows = items.map((item) => `<tr>${labels.map((label) => `<td>${item[label] ?? ''}`).join('')}`);
    const head = `<tr>${labels.map((label) => `<th>${label}`).join('')}`;
    return this.framed(layout, this.words('list', 1), `<table><thead>${head}<tbody>${rows.join('')}</table>`);
  }
}
