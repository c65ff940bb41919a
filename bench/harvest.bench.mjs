// Harvesting a page may cost at most five times its parse. A list does the work of a record for each item, and costs more.
import { shopPage } from './pages.mjs';
import { importSource, median, report } from './support.mjs';

const { parsePage, compileHarvest } = await importSource('page/page.ts', 'commands/harvest.ts');
const { extractor } = await compileHarvest({ domain: 'product' });
const ROUNDS = 15;

/** One product above four related ones. */
function productPage(number) {
  const name = `Brass lamp no. ${number}`;
  return shopPage(number, 4)
    .replace(/<title>.*<\/title>/, `<title>${name} | Shop</title>`)
    .replace(
      /<h1>.*<\/h1>/,
      `<h1>${name}</h1><p><del>$99.00</del> <b class="price">$${20 + number}.50</b><p>In stock
       <table><tr><th>Brand<td>Lumo<tr><th>Item number<td>L-${1000 + number}</table><h2>Related products</h2>`,
    );
}

function measure(what, pageOf, recordsAPage) {
  const sources = Array.from({ length: 32 }, (_, number) => Buffer.from(pageOf(number)));
  const rounds = Array.from({ length: ROUNDS }, () => {
    const start = performance.now();
    const pages = sources.map((bytes) => parsePage(bytes, { source: 'page.html' }));
    const parsed = performance.now();
    const harvested = pages.map((page) => extractor.evaluate(page, {}).content);
    if (harvested.some(({ records }) => records.length !== recordsAPage)) throw new Error(`${what} was misread`);
    return { parse: parsed - start, harvest: performance.now() - parsed };
  });
  const [parse, harvest] = ['parse', 'harvest'].map((step) => median(rounds.map((round) => round[step])));
  const times = `${(harvest / sources.length).toFixed(1)} ms, ${(harvest / parse).toFixed(1)} times its parse`;
  report(`harvesting ${what}`, times, 'at most 5');
}

measure('a product page', productPage, 1);
measure('a list of 40 products', shopPage, 40);
