// The crawl of crawl.bench.mjs on Crawlee: node crawlee.mjs START CONCURRENCY OUTPUT
// It is set up for speed: its queue stays in memory, it starts at full concurrency, and records go straight to a file.
import { createWriteStream } from 'node:fs';
import { CheerioCrawler, Configuration, log } from '@crawlee/cheerio';

const [start, concurrency, output] = process.argv.slice(2);
const records = createWriteStream(output);
const textOf = (element) => element.text().replace(/\s+/g, ' ').trim();

async function requestHandler({ $, request, addRequests }) {
  if (request.label === 'product') {
    const { name, price } = request.userData;
    return records.write(`${JSON.stringify({ name, price, title: textOf($('h1')) })}\n`);
  }
  const addressOf = (link) => new URL(link.attr('href'), request.url).href;
  const products = $('div.product')
    .toArray()
    .map((product) => ({
      url: addressOf($('.name a', product)),
      label: 'product',
      userData: { name: textOf($('.name', product)), price: textOf($('.price', product)) },
    }));
  const next = $('a[rel=next]');
  return addRequests(next.length > 0 ? [{ url: addressOf(next) }, ...products] : products);
}

log.setLevel(log.LEVELS.ERROR);
const crawler = new CheerioCrawler(
  { requestHandler, minConcurrency: Number(concurrency), maxConcurrency: Number(concurrency) },
  new Configuration({ persistStorage: false }),
);
await crawler.run([start]);
records.end();
