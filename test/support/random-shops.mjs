// Seeded shops that differ in markup, addresses, paging and depth, and what a wrapper must read from each.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { isDeepStrictEqual } from 'node:util';

const MATERIALS = 'Hemp Jute Brass Oak Linen Copper Slate Wool Cedar Amber Ivory Maple Pewter Coral Birch Onyx'.split(
  ' ',
);
const THINGS = 'rope lamp chart flag oar cleat bell kettle hook mast anchor bucket compass fender'.split(' ');
const DEPARTMENTS = ['Deck', 'Galley', 'Rigging', 'Navigation', 'Safety gear', 'Cabin', 'Engine room', 'Clothing'];
const COUNTRIES = ['Chile', 'Norway', 'Japan', 'New Zealand', 'Portugal', 'Kenya'];
const SIZES = ['S', 'M', 'L', 'XL', 'XXL'];
const PHRASES = [
  'made to last in salt air',
  'finished by hand',
  'easy to stow',
  'tested in heavy weather',
  'light and strong',
];

function randomOf(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  const between = (least, most) => least + Math.floor(next() * (most - least + 1));
  const shuffled = (items) =>
    items
      .map((item) => [next(), item])
      .sort(([a], [b]) => a - b)
      .map(([, item]) => item);
  return { between, shuffled, chance: (share) => next() < share, pick: (items) => items[between(0, items.length - 1)] };
}

const slug = (text) => text.toLowerCase().replace(/\W+/g, '-');
const each = (items, write) => items.map(write).join('\n');
const link = (href, text, more = '') => `<a href="${href.replaceAll('&', '&amp;')}"${more}>${text}</a>`;

const ADDRESSES = {
  folders: {
    department: ({ name }) => `/c/${slug(name)}`,
    product: ({ name }) => `/p/${slug(name)}`,
    page: (url, n) => `${url}?page=${n}`,
  },
  flat: {
    department: ({ name }) => `/${slug(name)}.html`,
    product: ({ name }) => `/${slug(name)}.html`,
    page: (url, n) => url.replace('.html', `-page-${n}.html`),
  },
  queries: {
    department: ({ id }) => `/shop.php?cat=${id}`,
    product: ({ id }) => `/item.php?id=${id}`,
    page: (url, n) => `${url}&p=${n}`,
  },
  nested: {
    department: ({ name }) => `/shop/${slug(name)}/`,
    product: ({ id, department }) => `/shop/${slug(department)}/item-${id}`,
    page: (url, n) => `${url}page/${n}/`,
  },
};

/** Each takes the class attribute for a word, and the products. */
const LISTS = {
  cards: (c, products) =>
    `<ul${c('grid')}>${each(products, (p) => `<li${c('card')}>${link(p.url, `<img src="/i/${p.id}.jpg" alt="">`)}<h2>${link(p.url, p.name)}</h2>${p.was}<span${c('price')}>${p.price}</span> ${p.buy}</li>`)}</ul>`,
  tiles: (c, products) =>
    `<div${c('products')}>${each(products, (p) => `<div${c('col')}><article${c('tile')}>${link(p.url, `<h3>${p.name}</h3><p${c('price')}>${p.price}</p>`)}${p.buy}</article></div>`)}</div>`,
  links: (c, products) =>
    `<section${c('results')}>${each(products, (p) => link(p.url, `<img src="/i/${p.id}.jpg" alt=""><strong>${p.name}</strong> <em>${p.price}</em>`, c('result')))}</section>`,
  rows: (c, products) =>
    `<table${c('listing')}><thead><tr><th>Product<th>Price<th></thead><tbody>${each(products, (p, at) => `<tr class="${at % 2 ? 'even' : 'odd'}"><td>${link(p.url, p.name)}<td>${p.price}<td>${p.buy}</tr>`)}</table>`,
  more: (c, products) =>
    `<div${c('items')}>${each(products, (p) => `<div${c('item')}><h4${c('name')}>${p.name}</h4><div${c('cost')}>${p.was}<b>${p.price}</b></div><p>${p.buy} ${link(p.url, 'View details')}</p></div>`)}</div>`,
  runs: (c, products) =>
    `<div${c('stock')}>${each(products, (p) => `<h3>${link(p.url, p.name)}</h3><p${c('price')}>${p.price}</p><p>${p.blurb}</p>`)}</div>`,
};

const FACTS = {
  headers: (c, facts) =>
    `<table${c('specs')}>${each(facts, ([label, value]) => `<tr><th>${label}<td>${value}`)}</table>`,
  cells: (c, facts) =>
    `<h2>Specifications</h2><table${c('data')}>${each(facts, ([label, value]) => `<tr><td>${label}<td>${value}`)}</table>`,
  terms: (c, facts) =>
    `<dl${c('attributes')}>${each(facts, ([label, value]) => `<dt>${label}</dt><dd>${value}</dd>`)}</dl>`,
  colons: (c, facts) =>
    `<ul${c('details')}>${each(facts, ([label, value]) => `<li><strong>${label}:</strong> ${value}</li>`)}</ul>`,
  lines: (c, facts) => `<div${c('info')}>${each(facts, ([label, value]) => `<p>${label}: ${value}</p>`)}</div>`,
  pairs: (c, facts) =>
    `<div${c('sheet')}>${each(facts, ([label, value]) => `<div${c('spec')}><span${c('label')}>${label}</span> <span${c('value')}>${value}</span></div>`)}</div>`,
};

const VARIANTS = {
  none: () => '',
  list: (c, variants) =>
    `<ul${c('sizes')}>${each(variants, ({ size, sku }) => `<li><b>${size}</b> <i>${sku}</i></li>`)}</ul>`,
  table: (c, variants) =>
    `<h2>Sizes</h2><table${c('variants')}><tr><th>Size<th>SKU<th>Stock${each(variants, ({ size, sku, stock }) => `<tr><td>${size}<td>${sku}<td>${stock}`)}</table>`,
  boxes: (c, variants) =>
    `<div${c('options')}>${each(variants, ({ size, sku }) => `<div${c('option')}><span${c('size')}>${size}</span><span${c('sku')}>${sku}</span></div>`)}</div>`,
};

/** Each takes the address of a page, the current number and the last. */
const numbers = (last) => Array.from({ length: last }, (_, index) => index + 1);
const PAGERS = {
  none: () => '',
  rel: (url, at, last) =>
    `<nav>${at > 1 ? link(url(at - 1), 'Previous', ' rel="prev"') : ''} ${at < last ? link(url(at + 1), 'Next', ' rel="next"') : ''}</nav>`,
  words: (url, at, last) =>
    `<p>${at > 1 ? link(url(at - 1), '« Previous page') : ''} Page ${at} of ${last} ${at < last ? link(url(at + 1), 'Next page »') : ''}</p>`,
  numbers: (url, at, last) =>
    `<div class="pagination">${each(numbers(last), (n) => (n === at ? `<span class="current">${n}</span>` : link(url(n), n)))}</div>`,
  arrows: (url, at, last) =>
    `<ul class="pager">${each(numbers(last), (n) => `<li${n === at ? ' class="active"' : ''}>${link(url(n), n)}</li>`)}<li>${at < last ? link(url(at + 1), '›', ' aria-label="Next"') : '<span>›</span>'}</li></ul>`,
};

const MENUS = {
  list: (c, departments) =>
    `<ul${c('departments')}>${each(departments, (d) => `<li>${link(d.url, d.name)}</li>`)}</ul>`,
  tiles: (c, departments) =>
    `<div${c('categories')}>${each(departments, (d) => `<div${c('category')}>${link(d.url, `<img src="/i/d${d.id}.jpg" alt="">`)}<h3>${link(d.url, d.name)}</h3><p>${d.products.length} products</p></div>`)}</div>`,
  plain: (c, departments) => `<p>${departments.map((d) => link(d.url, d.name)).join(' | ')}</p>`,
};

function traitsOf({ pick, chance, between }) {
  const one = (choices) => pick(Object.keys(choices));
  return {
    // `list` starts at one list, `menu` has its departments only in the header, and `mixed` has some with parts.
    depth: pick(['list', 'departments', 'departments', 'menu', 'mixed']),
    classes: pick(['plain', 'plain', 'blocks', 'hashed', 'none']),
    addresses: one(ADDRESSES),
    list: one(LISTS),
    facts: one(FACTS),
    variants: one(VARIANTS),
    pager: one(PAGERS),
    menu: one(MENUS),
    pageSize: between(3, 6),
    isFeatured: chance(0.4),
    isRelated: chance(0.4),
    canBuy: chance(0.6),
    hasTopPager: chance(0.25),
    hasNav: chance(0.5),
    price: pick(['$#.50', '£#.00', '#,90 €']),
  };
}

function stockOf(random, traits) {
  const { between, pick, chance, shuffled } = random;
  const names = shuffled(MATERIALS.flatMap((material) => THINGS.map((thing) => `${material} ${thing}`)));
  const addresses = ADDRESSES[traits.addresses];
  let id = 100;
  const productIn = (department) => {
    const product = { id: ++id, name: names.pop(), department, price: traits.price.replace('#', between(5, 190)) };
    const code = `HS-${between(10, 99)}${id}`;
    return {
      ...product,
      code,
      url: addresses.product(product),
      origin: chance(0.75) ? pick(COUNTRIES) : null,
      weight: `${between(1, 40)} kg`,
      blurb: `This one is ${shuffled(PHRASES).slice(0, 3).join(', ')}, and sold in packs of ${between(2, 9)} since 19${between(50, 99)}.`,
      was: chance(0.2) ? `<del>${traits.price.replace('#', between(200, 300))}</del> ` : '',
      buy: traits.canBuy
        ? link(
            chance(0.5) && traits.addresses === 'queries' ? `/?add-to-cart=${id}` : `/cart/add/${id}`,
            'Add to basket',
          )
        : '',
      variants: SIZES.slice(0, between(1, 4)).map((size) => ({ size, sku: `${code}-${size}`, stock: between(0, 60) })),
    };
  };
  const departmentOf = (name, top, least) => {
    const department = { id: ++id, name };
    const products = Array.from({ length: between(least, 10) }, () => productIn(top));
    return { ...department, url: addresses.department(department), products };
  };
  return shuffled(DEPARTMENTS)
    .slice(0, traits.depth === 'list' ? 1 : between(2, 5))
    .map((name, at) => {
      if (traits.depth !== 'mixed' || at % 2 === 0) return departmentOf(name, name, at === 0 ? 4 : 1);
      const parts = ['Small', 'Large', 'Spare']
        .slice(0, between(2, 3))
        .map((kind) => departmentOf(`${kind} ${name.toLowerCase()} goods`, name, 2));
      return { ...departmentOf(name, name, 1), parts, products: parts.flatMap(({ products }) => products) };
    });
}

/** `changes` replace some of its traits and keep its stock, as a redesign does. */
export function randomShop(seed, changes = {}) {
  const random = randomOf(seed);
  const traits = { ...traitsOf(random), ...changes };
  const departments = random.shuffled(stockOf(random, traits));
  const products = departments.flatMap((department) => department.products);
  const c = (word) => {
    const name = {
      plain: word,
      blocks: `shop__${word}`,
      hashed: `css-${randomOf(seed + ([...word].reduce((sum, letter) => 31 * sum + letter.charCodeAt(0), 0) % 9973))
        .between(6e7, 2e9)
        .toString(36)}9`,
    }[traits.classes];
    return name ? ` class="${name}"` : '';
  };
  const inMenu = traits.depth === 'menu' || (traits.hasNav && traits.depth !== 'list') ? departments : [];
  const menu = [
    { url: '/', name: 'Home' },
    ...inMenu,
    { url: '/about.html', name: 'About us' },
    { url: '/account/logout', name: 'Log out' },
  ];
  const layout = (
    title,
    main,
  ) => `<!doctype html><html lang="en"><head><title>${title} | Harbour Stores</title></head><body>
    <header>${link('/', 'Harbour Stores')}<nav><ul>${each(menu, ({ url, name }) => `<li>${link(url, name)}</li>`)}</ul></nav></header>
    <main>${main}</main><footer><p>Phone: 0123 456 789</p>${link('/terms.html', 'Terms')} ${link('/newsletter?action=unsubscribe', 'No more mail')}</footer></body></html>`;
  const pages = new Map(
    ['about', 'terms'].map((name) => [
      `/${name}.html`,
      layout(name, `<h1>${name}</h1><p>We have served the harbour since 1921.</p>`),
    ]),
  );

  const addList = ({ name, url, products: own }) => {
    const size = traits.pager === 'none' ? own.length : traits.pageSize;
    const last = Math.ceil(own.length / size);
    const urlOf = (n) => (n === 1 ? url : ADDRESSES[traits.addresses].page(url, n));
    for (const n of numbers(last)) {
      const pager = last > 1 ? PAGERS[traits.pager](urlOf, n, last) : '';
      const list = LISTS[traits.list](c, own.slice((n - 1) * size, n * size));
      pages.set(urlOf(n), layout(name, `<h1>${name}</h1>${traits.hasTopPager ? pager : ''}${list}${pager}`));
    }
  };
  for (const department of departments) {
    const { name, url, parts } = department;
    if (parts) pages.set(url, layout(name, `<h1>${name}</h1>${MENUS[traits.menu](c, parts)}`));
    (parts ?? [department]).forEach(addList);
  }
  const showcase = (word, title, some) =>
    `<section class="${word}"><h2>${title}</h2>${LISTS[traits.list](c, some)}</section>`;
  for (const product of products) {
    const facts = random
      .shuffled([
        ['Code', product.code],
        ['Country of origin', product.origin],
        ['Weight', product.weight],
      ])
      .filter(([, value]) => value);
    const others = random.shuffled(products.filter((other) => other !== product)).slice(0, 3);
    const main = `<p>${link('/', 'Home')} › ${product.department}</p><div${c('product')}><h1>${product.name}</h1><p${c('price')}>${product.price}</p>${product.buy}
      <p${c('description')}>${product.blurb}</p>${FACTS[traits.facts](c, facts)}${VARIANTS[traits.variants](c, product.variants)}</div>`;
    pages.set(
      product.url,
      layout(product.name, main + (traits.isRelated ? showcase('related', 'You may also like', others) : '')),
    );
  }
  const featured = traits.isFeatured
    ? showcase('featured', 'Our favourites', random.shuffled(products).slice(0, 3))
    : '';
  const index =
    traits.depth === 'menu'
      ? '<p>Everything for your boat, on the quay since 1921.</p>'
      : MENUS[traits.menu](c, departments);
  pages.set('/', layout('Welcome', `<h1>Welcome</h1>${featured}${index}`));

  // An example is at most two links from the start.
  const near = departments.flatMap((department) => (department.parts ? [] : department.products));
  const examples = random.shuffled(near).slice(0, random.between(1, 2));
  return { traits, pages, products, examples, start: traits.depth === 'list' ? departments[0].url : '/' };
}

/** Serves `site.pages`, which may be replaced, and notes each address that is asked for. */
export async function serveShop(pages) {
  const site = { pages, requests: [] };
  const server = createServer(({ url }, response) => {
    if (url !== '/robots.txt') site.requests.push(url);
    response.writeHead(site.pages.has(url) ? 200 : 404, { 'content-type': 'text/html; charset=utf-8' });
    response.end(site.pages.get(url) ?? 'Not found');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  return Object.assign(site, { origin: `http://127.0.0.1:${server.address().port}`, close });
}

/** The values that a user would give for a product, which are also what must come back. */
export function valuesOf({ traits }, { name, price, code, origin, variants }) {
  const sizes = traits.variants === 'none' ? {} : { sizes: variants.map(({ size, sku }) => ({ size, sku })) };
  return { name, price, code, ...sizes, origin };
}

const byCode = (records) => records.toSorted((a, b) => String(a.code).localeCompare(b.code));

function faultOfLearned(shop, records) {
  const fields = Object.keys(valuesOf(shop, shop.examples[0])).filter(
    (name) => name !== 'origin' || shop.examples.some(({ origin }) => origin),
  );
  const only = (record) => Object.fromEntries(fields.map((name) => [name, record[name]]));
  const [wanted, found] = [shop.products.map((product) => valuesOf(shop, product)), records].map((all) =>
    byCode(all).map(only),
  );
  const at = wanted.findIndex((record, index) => !isDeepStrictEqual(record, found[index]));
  return at < 0 ? undefined : `wanted ${JSON.stringify(wanted[at])}, got ${JSON.stringify(found[at])}`;
}

/** Labelled facts must have their labels' names. Any column may hold the rest, if it does so in every record. */
function faultOfFound({ traits, products }, records) {
  const [wanted, found] = [byCode(products), byCode(records)];
  const has = (columns, read, isSame = isDeepStrictEqual) =>
    columns.some((name) => wanted.every((product, at) => isSame(found[at][name], read(product))));
  const all = Object.keys(found[0]);
  const holds = (part) => (list, variants) =>
    Array.isArray(list) &&
    Object.keys(list[0] ?? {}).some((key) =>
      isDeepStrictEqual(
        list.map((one) => one[key]),
        variants.map((one) => one[part]),
      ),
    );
  const checks = {
    code: has(['code'], ({ code }) => code),
    origin: has(
      ['country_of_origin'],
      ({ origin }) => origin,
      (a, b) => (a ?? null) === b,
    ),
    weight: has(['weight'], ({ weight }) => weight),
    name: has(all, ({ name }) => name),
    price: has(all, ({ price }) => price),
    variants:
      traits.variants === 'none' || ['size', 'sku'].every((part) => has(all, ({ variants }) => variants, holds(part))),
    'only its own lists':
      all.filter((name) => found.some((record) => Array.isArray(record[name]))).length ===
      Number(traits.variants !== 'none'),
  };
  const failed = Object.keys(checks).filter((name) => !checks[name]);
  return failed.length > 0 ? `${failed.join(', ')}: ${JSON.stringify(found[0])}` : undefined;
}

/**
 * Reads a shop with `learn` and `run`, or with `auto --follow`. It is `right` if each product comes once with all its values,
 * in a complete run that asked for no action. It is `wrong` if such a run gives anything else, and otherwise `refused`.
 */
export async function tryShop(seed, way, { learn, auto, compile, run }) {
  const shop = randomShop(seed);
  const site = await serveShop(shop.pages);
  const options = { raw: true, resume: false, jobs: 1, reporter: { warn() {}, inform() {}, fail() {} } };
  const outcome = (kind, why, elog) => ({ kind, why, elog, traits: shop.traits, requests: site.requests.length });
  try {
    const page = site.origin + shop.start;
    const given = shop.examples.map((product) => valuesOf(shop, product));
    if (given.every(({ origin }) => !origin)) for (const record of given) delete record.origin;
    const example = given.length > 1 ? { page, records: given } : { page, values: given[0] };
    const result = way === 'auto' ? await auto(page, { ...options, follow: true }) : await learn([example], options);
    const { records: stream, verdict } = way === 'auto' ? result : await run(compile(result.elog), [], options);
    const records = [];
    for await (const record of stream) records.push(record);
    const stray = site.requests.find((url) => !shop.pages.has(url));
    if (stray) return outcome('wrong', `asked for ${stray}`, result.elog);
    if (!verdict.isComplete) return outcome('refused', verdict.failures[0].cause, result.elog);
    const fault =
      records.length === shop.products.length
        ? (way === 'auto' ? faultOfFound : faultOfLearned)(shop, records)
        : `${records.length} records of ${shop.products.length}`;
    return outcome(fault ? 'wrong' : 'right', fault, result.elog);
  } catch (error) {
    if (!error.problem) throw error;
    return outcome('refused', error.message);
  } finally {
    site.close();
  }
}
