// Elog's growth with the size of a list, and its memory on one very large page.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compile } from '../dist/index.js';
import { bin, measureNode, report, scratchFolder, timeOf } from './support.mjs';

// The conditions are judged within the whole page, where each cell has every other row to be compared with.
const WRAPPER = `
@field price many
price(S,X) <- document(_,S), subelem(S,?.td,X), before(S,X,(.th,[(elementtext,Price,exact)]),0,0), after(S,X,"EUR",0,0).`;

const row = (index) => `<tr><td>Item ${index}<th>Price<td>${index}.50<td>EUR</tr>\n`;
const list = (rows) => `<table>${Array.from({ length: rows }, (_, index) => row(index)).join('')}</table>`;

async function timeFor(rows) {
  const [wrapper, html] = [compile(WRAPPER), list(rows)];
  return timeOf(() => {
    if (wrapper.extract(html)[0].price.length !== rows) throw new Error('A price is missing');
  }, 3);
}

const [short, long] = [await timeFor(10_000), await timeFor(100_000)];
report('before and after on 10,000 and 100,000 rows', `${short.toFixed(0)} ms and ${long.toFixed(0)} ms`);
report('growth', `${(long / short).toFixed(1)} times`, 'about 10');

const folder = scratchFolder();
const article = (index) =>
  `<li><h2>Item ${index}</h2><p>${'Words about it. '.repeat(20)}</p><b>$${index}.50</b></li>\n`;
const articles = Math.ceil(50e6 / article(50_000).length);
writeFileSync(join(folder, 'large.html'), Array.from({ length: articles }, (_, index) => article(index)).join(''));
writeFileSync(
  join(folder, 'large.elog'),
  `@field price money one
  item(S,X) <- document(_,S), subelem(S,?.li,X).
  name(S,X) <- item(_,S), subelem(S,.h2,X).
  about(S,X) <- item(_,S), subelem(S,.p,X).
  price(S,X) <- item(_,S), subelem(S,.b,X).`,
);
const { seconds, megabytes } = measureNode([bin, 'run', 'large.elog', 'large.html', '-o', 'large.csv'], {
  cwd: folder,
});
const page = `a 50 MB page with ${articles.toLocaleString('en')} records`;
report(page, `${seconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB`, 'under 1 GB');
