import { describe, expect, test } from 'vitest';
import { harvested, jsonLd, repeat, turtle } from './support.js';

const LAMP = '<title>Brass lamp | Shop</title><h1>Brass lamp</h1>';
const card = (name, price) => `<div><a href="/${name}">${name} shelf</a> <span class="price">$${price}</span></div>`;
const offer = (offers) => jsonLd({ '@type': 'Product', name: 'Brass lamp', offers });
const CARDS = repeat(['Ash', 'Elm', 'Oak', 'Yew'], (name, index) => card(name, 70 + index));

test.each([
  ['a paragraph', '<p>Colour: deep red</p>', 'paragraph'],
  ['a bold label', '<p><b>Colour:</b> deep red<br><b>Size:</b> M', 'label'],
  ['a colon outside the label', '<p><b>Colour</b>: deep red', 'label'],
  ['labels that share a line', '<p>Size: M | Colour: deep red | Fit: slim', 'paragraph'],
  ['neighbouring cells', '<table><tr><th>COLOUR<td>deep red<tr><th>Size<td>M</table>', 'neighbouring-cell'],
  [
    'a long row of pairs',
    '<table><tr><td><b>Size</b><td>M<td><b>Colour</b><td>deep red<td><b>Fit</b><td>slim</table>',
    'label',
  ],
  ['a header column', '<table><tr><th>Size<th>Colour<tr><td>M<td>deep red</table>', 'header-column'],
  ['a definition list', '<dl><dt>Size<dd>M<dt>Colours<dd>deep red</dl>', 'definition-list'],
  ['a pair of blocks', '<div><div>Colour</div><div>deep red</div></div><p>More', 'label'],
  ['lines of plain text', '<pre>Size:    M\nColour:  deep red\nFit:     slim</pre>', 'paragraph'],
  ['a class name', '<span class="productColour">deep red</span>', 'markup-name'],
  ["a link's folder", '<a href="/colours/17">deep red</a> <a href="/colours/all">All of them</a>', 'link-address'],
  ["a link's query", '<a href="/colours/">Samples</a> <a href="/find?colour=17">deep red</a>', 'link-address'],
  ['JSON-LD', jsonLd({ '@type': 'Thing', name: 'Brass lamp', colour: 'deep red' }), 'json-ld'],
  [
    'microdata',
    '<p itemscope itemtype="https://schema.org/Thing"><i itemprop="name">Brass lamp</i><meta itemprop="colour" content="deep red">',
    'microdata',
  ],
  ['RDFa', '<p typeof="Thing"><i property="name">Brass lamp</i><i property="colour">deep red</i>', 'rdfa'],
  ['OpenGraph', '<meta property="product:colour" content="deep red">', 'opengraph'],
  ['application state', '<script>window.state = {"title":"Brass lamp","colour":"deep red"}</script>', 'state'],
])('a value is found in %s', async (_where, html, rule) => {
  const { records } = await harvested(LAMP + html, { fields: 'name,colour', provenance: true });
  expect(records).toMatchObject([{ name: 'Brass lamp', colour: 'deep red', _provenance: { colour: { rule } } }]);
});

test.each([
  ['a struck-out price', '<p><del>$60.00</del> $45.00'],
  ['a list price', '<p>List price: $60.00<p>Price: $45.00'],
  ['an old price', '<p class="old-price">$60.00<p class="price">$45.00'],
  ['a saving', '<p>You save $15.00<p>$45.00'],
  ['a delivery charge', '<p>Free shipping over $50.00<p>$45.00'],
  ['raised cents', '<p class="price">$45<sup>00</sup>'],
  ['a hidden price', '<p class="price" hidden>$1.00<p class="price">$45.00'],
  ['related items', `<p>$45.00<section><h2>You may also like</h2>${CARDS}</section>`],
  ['related items that nothing announces', `<p class="price">$45.00<section>${CARDS}</section>`],
  ['what a sentence says of something else', '<p>A spare shade costs $12.00. The price is $45.00.'],
  ['a list price in JSON-LD', offer({ priceSpecification: [{ price: 60, priceType: 'ListPrice' }, { price: 45 }] })],
  [
    "a members' price in JSON-LD",
    offer({ priceSpecification: [{ price: 39, validForMemberTier: { '@id': '#gold' } }, { price: 45 }] }),
  ],
  [
    'a delivery charge in JSON-LD',
    offer({ priceSpecification: [{ '@type': 'DeliveryChargeSpecification', price: 5 }, { price: 45 }] }),
  ],
  [
    'a struck-out price in microdata',
    '<p itemscope itemtype="https://schema.org/Product"><del itemprop="price">$60</del> <i itemprop="price">$45</i>',
  ],
  ['the basket', '<nav><span class="price">$12.00</span></nav><p>$45.00'],
  [
    'related items in JSON-LD',
    jsonLd({
      '@type': 'Product',
      isRelatedTo: { '@type': 'Product', name: 'Shade', offers: { price: 9 } },
      name: 'Brass lamp',
      offers: { price: '45.00' },
    }),
  ],
])('the price is told from %s', async (_what, html) => {
  const { records } = await harvested(LAMP + html, { domain: 'product' });
  expect(records).toMatchObject([{ name: 'Brass lamp', price: 45 }]);
});

test.each([
  ['recommended items', `<section><h2>You may also like</h2>${CARDS}</section>`],
  ['one recommended item', `<h2>Related products</h2>${card('Ash', 70)}`],
  ['items under any other heading', `<p>Brand: Lumo<section><h2>Complete the room</h2>${CARDS}</section>`],
  [
    "another product's embedded data",
    `<a href="/shade">Shade</a>${jsonLd({ '@type': 'Product', name: 'Shade', sku: 'S-9', offers: { price: 9 } })}`,
  ],
])('a product with no price takes none from %s', async (_what, html) => {
  const { records } = await harvested(`${LAMP}<p>Price on request<p>SKU: L-100</p>${html}`, { domain: 'product' });
  expect(records).toMatchObject([{ name: 'Brass lamp', price: null, sku: 'L-100' }]);
});

test.each([
  ['a filter', '<div class="filters"><label>Price</label> <span class="price">$10</span> to $500</div>'],
  ['an empty list', '<p>No products were found.<p>Price: $10 to $500'],
  ['an article', '<meta property="og:type" content="article"><p>The price is now $999, the maker said on Tuesday.'],
])('%s makes no product', async (_what, html) => {
  const found = await harvested(`<title>Lamps</title><h1>Lamps</h1>${html}`, { domain: 'product' });
  expect(found).toMatchObject({ records: [], warnings: [{ code: 'irrelevant-page' }] });
});

const SIZES = [1, 2, 3].map((size) => ({ sku: `L-${size}00`, url: `/lamp?size=${size}`, price: 40 + size }));

test.each([
  ['an offer', 'lamp?size=2&utm_source=mail', offer(SIZES)],
  ['an offer by its code', 'lamp/L-200', offer(SIZES)],
  [
    'a variant',
    'lamp?size=2',
    jsonLd({
      '@type': 'ProductGroup',
      name: 'Brass lamp',
      hasVariant: SIZES.map(({ sku, ...offers }) => ({ '@type': 'Product', sku, offers })),
    }),
  ],
])('the address names %s', async (_what, path, html) => {
  const { records } = await harvested(LAMP + html, { domain: 'product', baseUrl: `https://shop.example/${path}` });
  expect(records).toMatchObject([{ price: 42, sku: 'L-200' }]);
});

test.each([
  ['an empty cell', '<table><tr><td>Colour:<td><tr><td>Size:<td>M</table>'],
  ['a placeholder', '<p>Colour: N/A'],
  ['a form', '<label>Colour:</label><select><option>red</select> Add to basket'],
  ['a menu', '<nav><a href="/c">Colour</a><a href="/s">Sale</a></nav>'],
  ['a sentence', '<p>We like the colour of this lamp very much.'],
])('%s gives no value', async (_what, html) => {
  const { records } = await harvested(`${LAMP}<p>Price: $45</p>${html}`, { fields: 'name,price:money,colour' });
  expect(records).toEqual([{ name: 'Brass lamp', price: { amount: 45, currency: 'USD' }, colour: null }]);
});

test('evidence adds up to a confidence, below which a field stays empty', async () => {
  const options = { fields: 'name,price:number', provenance: true };
  const confidence = async (html) => (await harvested(LAMP + html, options)).records[0]._provenance.price.confidence;
  expect(await confidence('<p>Price: <b class="price">$45</b>')).toBeGreaterThan(await confidence('<p>$45'));

  const { records, traces } = await harvested(`${LAMP}<p>Price: N/A<p>$45<p>$7`, { ...options, confidence: 0.9 });
  expect(records).toMatchObject([{ name: 'Brass lamp', price: null }]);
  expect(traces[0].records[0][1]).toMatchObject({
    field: 'price',
    text: '$45',
    rule: 'shape',
    rivals: [{ text: '$7' }],
    rejected: 'its confidence is too low',
  });
});

test.each([
  [
    'a role in brackets',
    'author',
    '<h1>Tides</h1><p><a href="/a">Ann Example</a> (Author) | 12 reviews',
    'Ann Example',
  ],
  ['a preposition', 'author', '<title>Tides by Ann Example | Shop</title><h1>Tides</h1>', 'Ann Example'],
  ['a byline with a date', 'author', '<h1>Tides</h1><p>Author: Ann Example on June 6, 2024 5:16 pm', 'Ann Example'],
  ['a byline with a handle', 'author', '<h1>Tides</h1><p>Author: Ann Example @ann', 'Ann Example'],
  ['a year in a name', 'publisher', '<h1>Tides</h1><p>Publisher: Studio 2000', 'Studio 2000'],
  [
    'a link that is its own label',
    'website',
    '<h1>Tides</h1><a href="https://t.example/">Visit website</a>',
    'https://t.example/',
  ],
  ['a street above its town', 'address', '<h1>Tides</h1><p>12 S Lamar<br>Elm, TX 78704', '12 S Lamar, Elm, TX 78704'],
  ['a data attribute', 'sku', '<div data-sku="T-102"><h1>Tides</h1></div><div data-sku="U-7">Dunes</div>', 'T-102'],
  ['a hidden input', 'sku', '<h1>Tides</h1><form><input type="hidden" name="sku" value="T-102"></form>', 'T-102'],
  ['the topmost heading', 'genre', '<h2>Tides</h2><p>Genre: sea', 'sea'],
  ['no possessive', 'publisher', "<h1>Tides</h1><b>Publisher's Description</b><p>Publisher: Quay Press", 'Quay Press'],
  ['a date with no year', 'posted:date', '<h1>Tides</h1><p>Posted: Nov 17', 'Nov 17'],
  ['cents with no mark', 'price', '<h1>Tides</h1><p>$22<span>99</span>', '$22.99'],
  ['HTML in JSON-LD', 'genre', jsonLd({ '@type': 'Book', name: 'Tides', genre: '<b>Sea</b> &amp; sky' }), 'Sea & sky'],
])('raw output reads %s', async (_what, field, html, value) => {
  const { records } = await harvested(`<html>${html}`, { fields: `name,${field}`, raw: true });
  expect(records.map(Object.values)).toEqual([['Tides', value]]);
});

test.each([
  ['https://shop.example.ar/p', '', '$3.499', 3499],
  ['https://shop.example.mx/p', 'es', '$3,499', 3499],
  ['https://shop.example.io/p', 'de', '3.499 €', 3499],
])('the country of %s tells how language %j writes %s', async (baseUrl, language, text, price) => {
  const { records } = await harvested(`<html lang="${language}">${LAMP}<p>${text}`, { domain: 'product', baseUrl });
  expect(records).toMatchObject([{ price }]);
});

describe('an ontology', () => {
  const files = {
    'wine.ttl': turtle(`
      :grape a owl:Class ; owl:equivalentClass :variety ; owl:disjointWith :region .
      :red_grape rdfs:subClassOf :grape .
      :Syrah a :red_grape ; skos:prefLabel "Syrah" ; skos:altLabel "Shiraz" .
      :Rioja a :region .`),
  };
  test.each([
    ['adds synonyms', '<p>Variety: Malbec', 'Malbec'],
    ['knows the instances of subclasses without a label', '<p>Syrah', 'Syrah'],
    ['reduces a text to its representative', '<p>Grape: mostly Shiraz', 'Syrah'],
    ['keeps out the instances of a disjoint class', '<p>Variety: Rioja', null],
  ])('%s', async (_what, html, grape) => {
    const options = { fields: 'name,year,grape', ontology: 'wine.ttl', files };
    const { records } = await harvested(`<h1>Old Vine</h1><p>Year: 2019</p>${html}`, options);
    expect(records).toEqual([{ name: 'Old Vine', year: '2019', grape }]);
  });
});

test('a page gives the same values alone and among others', async () => {
  const pages = ['Brass lamp', 'Oak desk', 'Wool rug'].map(
    (name, index) =>
      `<title>Fine Things</title><h1>Fine Things</h1><p>$5.00<h2>${name}</h2><div>$${index + 40}.00</div>`,
  );
  const options = { fields: 'name,price:number', confidence: 0 };
  const alone = await Promise.all(pages.map(async (page) => (await harvested(page, options)).records));
  expect((await harvested(pages, options)).records).toEqual(alone.flat());
  expect(alone.flat()).toHaveLength(3);
});

const ITEMS = [
  { name: 'Ash shelf', price: 70 },
  { name: 'Elm shelf', price: 71 },
  { name: 'Oak shelf', price: 72 },
  { name: 'Yew shelf', price: 73 },
];

test.each([
  ['cards', CARDS],
  [
    'linked cards',
    repeat(ITEMS, ({ name, price }) => `<div><a href="/i"><img src="i.jpg"><h3>${name}</h3></a><b>$${price}</b></div>`),
  ],
  ['rows', `<table><tr><th>Name<th>Price${repeat(ITEMS, ({ name, price }) => `<tr><td>${name}<td>$${price}`)}</table>`],
  ['runs of labels', repeat(ITEMS, ({ name, price }) => `<p>Name: ${name}<p>Price: $${price}`)],
  ['JSON-LD', jsonLd(ITEMS.map(({ name, price }) => ({ '@type': 'Product', name, offers: { price } })))],
])('a list of %s gives a record for each item', async (_what, html) => {
  const { records } = await harvested(`<title>Shelves</title><h1>Shelves</h1>${html}`, { fields: 'name,price:number' });
  expect(records).toEqual(ITEMS);
});

test.each([2, 4])('a category of %i gives each product, without its badge', async (count) => {
  const items = ITEMS.slice(0, count);
  const tile = ({ name, price }, at) =>
    `<li class="card"><a href="/p/${at}"><img src="${at}.jpg"><h3>${at === 1 ? '<span class="badge">New</span> ' : ''}${name}</h3></a>
     <span class="price">$${price}.00</span><button>Add to basket</button>`;
  const html = `<title>Shelves</title><main><h1>Shelves</h1><ul class="grid">${repeat(items, tile)}</ul></main>`;
  expect((await harvested(html, { domain: 'product' })).records).toMatchObject(items);
});

const PARTS = [
  ['2', 'eggs'],
  ['100 g', 'flour'],
  ['1 cup', 'milk'],
];
const listed = `<h3>Ingredients</h3><ul>${repeat(PARTS, (part) => `<li>${part.join(' ')}`)}</ul>`;
const links = repeat(['Crêpes', 'Waffles'], (name) => `<li><a href="/${name}">${name}</a>`);

test.each([
  ['list items', listed],
  ['typed bullets', `<p>Ingredients:${repeat(PARTS, (part) => `<p>• ${part.join(' ')}`)}<p>Whisk them well.`],
  [
    'rows of blocks',
    `<div class="ingredients">${repeat(PARTS, ([amount, name]) => `<div class="row"><p>${amount}<p>${name}</div>`)}</div>`,
  ],
  [
    'groups with headings',
    `<h2>Ingredients</h2><ul><li><b>Batter:</b><li>2 eggs<li>100 g flour<li><b>To thin</b><li>1 cup milk</ul>`,
  ],
  ['one line', '<p>Ingredients: 2 eggs, 100 g flour, 1 cup milk'],
  ['a card that follows related links', `<h2>Similar recipes</h2><ul>${links}</ul><div>${listed}</div>`],
])('the members of a field are read from %s', async (_what, html) => {
  const { records } = await harvested(`<h1>Pancakes</h1><p>Serves: 4</p>${html}`, { domain: 'recipe' });
  expect(records).toMatchObject([{ ingredients: ['2 eggs', '100 g flour', '1 cup milk'] }]);
});

const STEPS = ['Whisk the eggs, then the flour.', 'Fry it.'];

test.each([
  ['lines', STEPS.join('\n')],
  ['HTML', `<ol><li>${STEPS.join('<li>')}</ol>`],
  ['numbers', `1. ${STEPS[0]} 2. ${STEPS[1]}`],
  ['sections', STEPS.map((text) => ({ '@type': 'HowToSection', name: 'Part', itemListElement: [{ text }] }))],
])('steps that embedded data divides by %s come apart, and an ingredient stays whole', async (_what, steps) => {
  const recipe = { '@type': 'Recipe', name: 'Pancakes', recipeIngredient: '2 eggs, beaten', recipeInstructions: steps };
  const { records } = await harvested(`<h1>Pancakes</h1>${jsonLd(recipe)}`, { domain: 'recipe' });
  expect(records).toMatchObject([{ ingredients: ['2 eggs, beaten'], steps: STEPS }]);
});

test('a byline and a number in the address make no product of an article', async () => {
  const article = '<h1>Lamps grow dearer</h1><p>By Ann Example<p>Brass is scarce this year.';
  const options = { domain: 'product', baseUrl: 'https://news.example/story/2533174' };
  expect(await harvested(article, options)).toMatchObject({ records: [], warnings: [{ code: 'irrelevant-page' }] });
  expect((await harvested(`${article}<p>Price: $45`, options)).records).toMatchObject([{ sku: '2533174' }]);
  expect((await harvested(`<meta property="og:type" content="product">${article}`, options)).records).toHaveLength(1);
});

test('a newspaper that declares its subscription as a product is none', async () => {
  const paywall = jsonLd({
    '@type': 'NewsArticle',
    isPartOf: { '@type': 'Product', name: 'News', productID: 'news:1' },
  });
  const story = '<p>Brass is scarce this year, and makers of lamps say that they will have to raise their prices.';
  const { records } = await harvested(`${paywall}<h1>Lamps grow dearer</h1>${story.repeat(9)}`, { domain: 'product' });
  expect(records).toEqual([]);
});

test('an irrelevant page is set aside with its reason, and the others are read', async () => {
  const about = '<title>About us</title><h1>About us</h1><p>We started in a shed.';
  const { records, warnings } = await harvested([about, `${LAMP}<p>$45.00`], { domain: 'product' });
  expect(records).toMatchObject([{ name: 'Brass lamp' }]);
  expect(warnings).toMatchObject([
    { code: 'irrelevant-page', cause: 'set aside, because it shows only name, as any page might' },
  ]);
});

test.each([
  ['deep nesting', `${'<div class="price">'.repeat(5000)}Price: $45${'</div>'.repeat(5000)}`],
  ['a flood of labels', `<table>${'<tr><td>Price:<td>$45'.repeat(1000)}</table>`],
  [
    'a cycle in JSON-LD',
    `<p>Price: $45${jsonLd({ '@id': 'a', '@type': 'Product', offers: { '@id': 'a' }, brand: { '@id': 'a' } })}`,
  ],
])('%s is survived', async (_what, html) => {
  const { records } = await harvested(LAMP + html, { domain: 'product' });
  expect(records).toMatchObject([{ price: 45 }]);
});
