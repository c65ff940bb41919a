// A wrapper inside a Crawlee crawler, which fetches, queues and stores: node crawlee.mjs ADDRESS
import { CheerioCrawler } from '@crawlee/cheerio';
import { loadWrapper } from 'wrapsmith';

const products = await loadWrapper(new URL('products.elog', import.meta.url));

const crawler = new CheerioCrawler({
  async requestHandler({ body, request, pushData, enqueueLinks }) {
    // On a bot check this throws, and Crawlee tries the page again.
    await pushData(products.extract({ html: body, url: request.loadedUrl }));
    await enqueueLinks({ selector: 'a[rel=next]' });
  },
});
await crawler.run([process.argv[2]]);
await crawler.exportData('products.json');
