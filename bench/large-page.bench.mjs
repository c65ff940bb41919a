// The peak memory of `auto` and `learn` on two lists of 10 MB, from the command line.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shopPage } from './pages.mjs';
import { bin, measureNode, report, scratchFolder } from './support.mjs';

const folder = scratchFolder();

/** As many small items as make 10 MB, which is five times as many as the shop has. */
function indexPage(count) {
  const item = (_, id) =>
    `<li class="item"><a href="/p/${id}"><h2 class="name">Woven linen lamp ${id}</h2></a>` +
    `<span class="price">$${10 + (id % 900)}.${10 + (id % 89)}</span><span class="sku">S-${id}</span></li>\n`;
  return `<!doctype html><title>Shop</title><h1>All</h1><ul>${Array.from({ length: count }, item).join('')}</ul></html>`;
}

for (const [count, pageOf] of [
  [13_300, (count) => shopPage(1, count)],
  [64_000, indexPage],
]) {
  const html = pageOf(count);
  writeFileSync(join(folder, 'page.html'), html);
  const measure = (command, ...words) => {
    const { seconds, megabytes } = measureNode([bin, command, 'page.html', ...words], { cwd: folder });
    const what = `${command} on ${count.toLocaleString('en')} items in ${(html.length / 1e6).toFixed(0)} MB`;
    report(what, `${seconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB`, 'under 400 MB');
  };

  measure('auto', '-o', `${count}.jsonl`);
  const found = readFileSync(join(folder, `${count}.jsonl`), 'utf8')
    .trim()
    .split('\n').length;
  if (found !== count) throw new Error(`auto found ${found} of ${count} items`);

  const [first, second] = html.matchAll(/class="name">(?:<a[^>]*>)?([^<]*)<.*?class="price">([^<]*)/gs);
  const examples = [first, second].flatMap(([, name, price]) => [`name=${name}`, `price=${price}`]);
  measure('learn', '-o', `${count}.elog`, ...examples);
}
