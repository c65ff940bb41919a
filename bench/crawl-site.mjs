// A shop of real-sized pages: /LISTS/page-1.html starts a chain of that many lists, each with 40 product pages.
import { createServer } from 'node:http';
import { shopPage } from './pages.mjs';

// Made beforehand, so that the site takes little of the processor from the crawler.
const productPages = Array.from({ length: 97 }, (_, number) => Buffer.from(shopPage(number)));

function pageAt(path) {
  const [, product] = /^\/products\/(\d+)/.exec(path) ?? [];
  if (product) return productPages[product % productPages.length];
  const [, lists, number] = /^\/(\d+)\/page-(\d+)/.exec(path) ?? [];
  if (!number) return undefined;
  const page = shopPage(Number(number));
  return number === lists ? page.replace('rel="next"', '') : page;
}

const server = createServer(({ url }, response) => {
  const page = pageAt(url);
  response.statusCode = page ? 200 : 404;
  response.setHeader('content-type', 'text/html; charset=utf-8').end(page);
});
server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`));
