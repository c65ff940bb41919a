// Under 2% of real articles may pass for products.
//   node checks/harvest-articles.mjs CORPORA
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { importSource } from '../bench/support.mjs';

const [corpora] = process.argv.slice(2);
if (!corpora) {
  console.error('Name the folder of unpacked corpora: node checks/harvest-articles.mjs CORPORA');
  process.exit(2);
}
const { compileHarvest, harvestPage, parsePage } = await importSource(
  'commands/harvest.ts',
  'extract/harvest/harvester.ts',
  'page/page.ts',
);
const { extractor } = await compileHarvest({ domain: 'product' });

for (const corpus of ['news', 'content']) {
  const articles = JSON.parse(readFileSync(join(corpora, corpus, 'cases.json'), 'utf8')).filter(
    ({ id }) => corpus === 'news' || id.startsWith('article/'),
  );
  const products = articles.filter(({ page, url }) => {
    const parsed = parsePage(readFileSync(join(corpora, corpus, page)), { url });
    return harvestPage(parsed, extractor.harvestRequest).records.length > 0;
  });
  console.log(`${corpus}: ${products.length} of ${articles.length} articles pass for products`);
  if (products.length >= 0.02 * articles.length) process.exitCode = 1;
}
