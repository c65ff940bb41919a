// The peak memory of `auto` and `learn` on a list of 10 MB, from the command line.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shopPage } from './pages.mjs';
import { bin, measureNode, report, scratchFolder } from './support.mjs';

const PRODUCTS = 13_300;
const folder = scratchFolder();
const html = shopPage(1, PRODUCTS);
writeFileSync(join(folder, 'page.html'), html);

function measure(...words) {
  const { seconds, megabytes } = measureNode([bin, ...words], { cwd: folder });
  const figure = `${seconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB`;
  report(`${words[0]} on a page of ${(html.length / 1e6).toFixed(0)} MB`, figure, 'under 400 MB');
}

measure('auto', 'page.html', '-o', 'products.jsonl');
const records = readFileSync(join(folder, 'products.jsonl'), 'utf8').trim().split('\n');
if (records.length !== PRODUCTS) throw new Error(`auto found ${records.length} of ${PRODUCTS} products`);

const [first, second] = html.matchAll(/view=full">([^<]*)<.*?class="price">([^<]*)/gs);
const examples = [first, second].flatMap(([, name, price]) => [`name=${name}`, `price=${price}`]);
measure('learn', 'page.html', '-o', 'shop.elog', ...examples);
