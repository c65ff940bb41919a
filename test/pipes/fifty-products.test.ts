// A whole job on the command line: watch 50 products in three shops, and get one mail when a price falls.
import { expect, test } from 'vitest';
import { folderWith, wrapsmith } from '../support/cli.js';
import { startSite } from '../support/site.js';
import { startMailServer } from './support.js';

const PIPE = (north, south, east) => `every: 1h
sources:
  north: { wrapper: north.elog, pages: ${north} }
  south: { wrapper: south.elog, pages: ${south} }
  east: { tables: ${east} }
stages:
  offers: { union: [north, south, east], label: shop, key: [shop, name] }
deliver:
  me:
    mail: me@example.org
    smtp: \${PIPE_SMTP}
    when: price fell
    line: '{{name}} at {{shop}}: {{price}}, was {{old.price}}'
`;

test('50 products in three shops cause one mail when a price falls, and none otherwise', async () => {
  const kinds = ['lamp', 'vase', 'rug', 'chair', 'shelf', 'clock', 'mirror', 'bench', 'stool', 'tray'];
  const names = ['Oak', 'Brass', 'Linen', 'Glass', 'Slate'].flatMap((stuff) => kinds.map((kind) => `${stuff} ${kind}`));
  const prices = [0, 1, 2].map((shop) => names.map((_, n) => 20 + 3 * n + shop));
  let visit = 0;
  const offers = (shop) => names.map((name, n) => [name, prices[shop][n]]);
  const frame = (lang, content) => `<html lang=${lang}><aside>Offer of the hour no. ${++visit}</aside>${content}`;
  const north = await startSite(({ query: { page = 1 } }) => {
    const cards = offers(0)
      .slice(page * 20 - 20, page * 20)
      .map(([name, price]) => `<li class=card><h3>${name}</h3><span class=price>€${price}.90</span></li>`);
    const next = page < 3 ? `<a rel=next href="/?page=${Number(page) + 1}">Next</a>` : '';
    return frame('en', `<ul>${cards.join('')}</ul>${next}`);
  });
  const south = await startSite(() => {
    const tiles = offers(1).map(([name, price]) => `<article><b>${name}</b><p class=preis>${price},50 €</p></article>`);
    return frame('de', `<main>${(visit % 2 ? tiles.reverse() : tiles).join('')}</main>`);
  });
  const east = await startSite(() => {
    const rows = offers(2).map(([name, price]) => `<tr><td>${name}<td>€${price}.00`);
    return frame('en', `<table><tr><th>name<th>price${rows.join('')}</table>`);
  });
  const { url, mails } = await startMailServer();
  const cwd = folderWith({ 'prices.pipe.yaml': PIPE(north.url(), south.url(), east.url()) });
  const call = async (...words) => {
    const { status, stderr } = await wrapsmith(words, { cwd, env: { PIPE_SMTP: url } });
    expect(status, stderr).toBe(0);
    return stderr;
  };

  await call('learn', north.url(), 'name=Oak lamp', 'price=€20.90', '-o', 'north.elog');
  await call('learn', south.url(), 'name=Oak lamp', 'price=21,50 €', '-o', 'south.elog');
  expect(await call('pipe', 'run', 'prices.pipe.yaml')).toContain('The baseline of offers has 150 records');
  prices[1][7] += 5;
  await call('pipe', 'run', 'prices.pipe.yaml');
  expect(mails).toEqual([]);

  prices[0][45] -= 10;
  await call('pipe', 'run', 'prices.pipe.yaml');
  await call('pipe', 'run', 'prices.pipe.yaml');
  expect(mails).toMatchObject([{ to: ['me@example.org'], body: 'Slate clock at north: 145.90 EUR, was 155.90 EUR' }]);
});

test('so do 50 addresses of products in one line, even while one of the pages is gone', async () => {
  const layouts = [
    (name, price) => `<html lang=en><h1>${name}</h1><p class=price>€${price}.90</p><button>Add to basket</button>`,
    (name, price) => `<html lang=de><h1>${name}</h1><p class=preis>${price},50 €</p><button>In den Warenkorb</button>`,
    (name, price) => `<html lang=en><h1>${name}</h1><dl><dt>Price<dd>€${price}.00<dt>Brand<dd>Acme<dt>SKU<dd>A-1</dl>`,
  ];
  const prices = Array.from({ length: 50 }, (_, n) => 20 + n);
  // The shops sell the same products, so a name tells none apart.
  const pageOf =
    (layout) =>
    ({ query: { n } }) =>
      prices[n] && layout(`Lamp ${Math.floor(n / 3)}`, prices[n]);
  const shops = await Promise.all(layouts.map((layout) => startSite(pageOf(layout))));
  const addresses = prices.map((_, n) => shops[n % 3].url(`/product?n=${n}`));
  const { url, mails } = await startMailServer();
  const cwd = folderWith({ 'products.txt': addresses.join('\r\n') });
  const words = ['watch', '@products.txt', '--when', 'price fell', '--notify', 'me@example.org', '--once'];
  const look = () => wrapsmith(words, { cwd, env: { PIPE_SMTP: url } });

  expect((await look()).stderr).toContain('The baseline of page has 50 records');
  [prices[7], prices[9]] = [undefined, 99];
  await look();
  prices[4] = 15;
  await look();
  expect(mails).toMatchObject([
    { subject: 'products.txt: page is failing', body: expect.stringContaining(addresses[7]) },
    { body: `~ Lamp 1 / ${addresses[4]}: price 24.50 EUR → 15.50 EUR` },
  ]);
});
