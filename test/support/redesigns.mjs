// Redesigns that keep a page's data. One seed changes all pages of a site in the same way.
import { load } from 'cheerio';

function hashOf(text) {
  let hash = 0x811c9dc5;
  for (const character of text) hash = Math.imul(hash ^ character.codePointAt(0), 0x01000193);
  return (hash ^ (hash >>> 15)) >>> 0;
}

const kindOf = ({ name, attribs }) => `${name} ${attribs.class?.split(/\s/)[0] ?? ''}`;
const TABLE_PARTS = 'table, thead, tbody, tfoot, tr, th, td, caption';
const ADVERT = '<a href="https://ads.example/win"><b>Sponsored</b> Save 20% on car insurance today</a>';

export const REDESIGNS = {
  'renamed classes'($, seed) {
    const renamed = (name) =>
      `k${[...hashOf(seed + name).toString(26)].map((digit) => String.fromCharCode(97 + parseInt(digit, 26))).join('')}`;
    for (const { attribs } of $('[class], [id]')) {
      for (const name of ['class', 'id']) if (attribs[name]) attribs[name] = attribs[name].replace(/\S+/g, renamed);
    }
  },

  'added wrappers'($, seed) {
    for (const element of $('body :is(div, ul, ol, li, td, dd, table, span, a, p, h1, h2, h3)').toArray()) {
      if (hashOf(seed + kindOf(element)) % 2 > 0) continue;
      if (['li', 'td', 'dd'].includes(element.name)) $(element).wrapInner('<div class="inner"></div>');
      else $(element).wrap(['span', 'a'].includes(element.name) ? '<span></span>' : '<div class="box"></div>');
    }
  },

  'reordered columns'($) {
    for (const row of $('body :is(tr, li, div, article)').toArray()) {
      const cells = $(row).children().toArray();
      const hasOwnText = row.children.some(({ type, data }) => type === 'text' && data.trim());
      const areColumns = row.name === 'tr' || (!hasOwnText && new Set(cells.map(kindOf)).size === cells.length);
      if (cells.length >= 3 && areColumns) $(row).append(cells.slice(0, cells.length >> 1));
    }
  },

  'tables turned into divs'($) {
    for (const element of $(TABLE_PARTS)) element.name = 'div';
  },

  'inserted adverts'($, seed) {
    for (const parent of $('body :is(div, ul, ol, tbody, section)').toArray()) {
      const children = $(parent).children('div, li, tr, article, table').toArray();
      if (children.length < 2 || hashOf(seed + kindOf(parent)) % 3 === 0) continue;
      for (const child of children.filter((_, index) => index % 4 === 0)) {
        const [tag, content] =
          child.name === 'tr' ? ['tr', `<td>${ADVERT}</td>`] : [child.name === 'table' ? 'div' : child.name, ADVERT];
        $(child).before($(`<${tag}></${tag}>`).addClass('promo').append(content));
      }
    }
  },
};

export function redesign(html, kind, seed) {
  const $ = load(html, { scriptingEnabled: false });
  REDESIGNS[kind]($, String(seed));
  return $.html();
}
