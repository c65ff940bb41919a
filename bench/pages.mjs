// Makes shop pages with the size and make-up of real ones: about 90 kB and 900 elements, with scripts, styles, menus,
// long addresses, character references and a little faulty markup. The same number always gives the same page.
import { mkdirSync, writeFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const WORDS = `oak walnut linen copper glass woven folding classic compact garden kitchen studio lamp table chair shelf
  kettle basket blanket mirror with and for the of in every room made lasts years light warm small large`.split(/\s+/);
const RARE_WORDS = ['café', '&amp;', '&mdash;', 'it&#8217;s', '“new”'];

class Dice {
  constructor(seed) {
    this.state = seed + 1;
  }

  below(limit) {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.state / 2 ** 32) * limit);
  }

  pick(list) {
    return list[this.below(list.length)];
  }

  words(count) {
    return repeat(count, () => this.pick(this.below(60) === 0 ? RARE_WORDS : WORDS), ' ');
  }

  slug(count) {
    return repeat(count, () => this.pick(WORDS), '-');
  }
}

function repeat(count, make, separator = '\n') {
  return Array.from({ length: count }, (_, index) => make(index)).join(separator);
}

function script(dice) {
  const line = (index) => `  if (slots.length < ${index}) slots.push({ id: "${dice.slug(3)}", size: [300, 250] });`;
  return `<script>\n  var slots = window.slots || [];\n${repeat(20, line)}\n</script>`;
}

function head(dice, number) {
  return `<head>
<meta charset="utf-8">
<title>Catalogue, page ${number}</title>
${repeat(14, () => `<meta name="${dice.slug(2)}" content="${dice.words(8)}">`)}
${repeat(8, () => `<link rel="stylesheet" href="https://static.shop.example/css/${dice.slug(3)}.css?v=${number}">`)}
<style>\n${repeat(60, () => `  .${dice.slug(2)} > a { margin: 0 ${dice.below(20)}px; color: #333; }`)}\n</style>
${repeat(6, () => script(dice))}
</head>`;
}

function menu(dice) {
  const entry = () =>
    `      <li class="menu-item"><a href="https://shop.example/${dice.slug(2)}/${dice.slug(3)}">${dice.words(2)}</a></li>`;
  return `  <div class="menu ${dice.slug(2)}">
    <h3>${dice.words(2)}</h3>
    <ul>\n${repeat(14, entry)}\n    </ul>
  </div>`;
}

function product(dice, id) {
  return `  <div class="product" data-sku="S${id}">
    <div class="picture"><img src="/images/${id}/${dice.slug(4)}.jpg" alt="${dice.words(4)}" width=240 height=180></div>
    <h2 class="name"><a href="/products/${id}?from=list&amp;view=full">${dice.words(4)}</a></h2>
    <p class="summary">${dice.words(20)} <b>${dice.words(2)}</b> ${dice.words(12)}
    <div class="offer">
      <span class="price">$${5 + dice.below(900)}.${10 + dice.below(90)}</span>
      <span class="stock">${dice.pick(['In stock', 'Sold out'])}</span>
      <span class="note" style="display: none">${dice.words(3)}</span>
    </div>
    <!-- end of product ${id} -->
  </div>`;
}

function footer(dice) {
  const row = () => `<tr><td>${dice.words(2)}<td align="right"><font size="2">${dice.below(100)} days</font></tr>`;
  return `<footer>
<table class="delivery">\n${repeat(10, row)}\n</table>
<form action="/search"><select name="in">${repeat(12, () => `<option>${dice.words(1)}`)}</select><input name="q"></form>
${repeat(4, () => menu(dice))}
</span></footer>`;
}

/** A page of `div.product`, each with `.name a[href]`, `.price`, `.stock`, `.summary` and `img`. */
export function shopPage(number, products = 40) {
  const dice = new Dice(number);
  return `<!DOCTYPE html>
<html lang="en">
${head(dice, number)}
<body>
<nav>\n${repeat(8, () => menu(dice))}\n</nav>
<main>
<h1>Catalogue, page ${number}</h1>
${repeat(products, (index) => product(dice, number * products + index))}
<a rel="next" href="page-${number + 1}.html">Next</a>
</main>
${footer(dice)}
${repeat(6, () => script(dice))}
</body>
</html>
`;
}

/** A wrapper for those pages, which gives a record for each product. */
export const SHOP_WRAPPER = `
product(S,X) <- document(_,S), subelem(S,css("div.product"),X).
name(S,X) <- product(_,S), subelem(S,css(".name"),X).
price(S,X) <- product(_,S), subelem(S,css(".price"),X).
stock(S,X) <- product(_,S), subelem(S,css(".stock"),X).
`;

/** Writes page-1.html and so on into a folder, and gives their paths. */
export function writeShopPages(folder, count) {
  mkdirSync(folder, { recursive: true });
  return Array.from({ length: count }, (_, index) => {
    const path = join(folder, `page-${index + 1}.html`);
    writeFileSync(path, shopPage(index + 1));
    return path;
  });
}

/** Gives a page's title, headings, paragraphs, links and images. */
export const TEXT_WRAPPER = `
@field title many
@field heading many
@field paragraph many
@field link many
@field image many
@hide anchor, picture
title(S,X) <- document(_,S), subelem(S,css("title"),X).
heading(S,X) <- document(_,S), subelem(S,css("h1, h2, h3"),X).
paragraph(S,X) <- document(_,S), subelem(S,css("p"),X).
anchor(S,X) <- document(_,S), subelem(S,css("a[href]"),X).
link(S,X) <- anchor(_,S), subatt(S,href,X).
picture(S,X) <- document(_,S), subelem(S,css("img[src]"),X).
image(S,X) <- picture(_,S), subatt(S,src,X).
`;

/** The .html files of the folder that PAGES names, or else `count` generated pages. */
export function givenPages(count) {
  const { PAGES } = process.env;
  if (!PAGES) return Array.from({ length: count }, (_, number) => Buffer.from(shopPage(number)));
  return readdirSync(PAGES).flatMap((name) => (name.endsWith('.html') ? readFileSync(join(PAGES, name)) : []));
}
