// A crawl from lists to detail pages on a local site, beside Crawlee's CheerioCrawler. The site shares the processor.
import assert from 'node:assert';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bin, measureNode, report, scratchFolder } from './support.mjs';

const CONCURRENCY = '16';
const PAGES_PER_LIST = 41;
const WRAPPER = `
@hide link, details
product(S,X) <- document(_,S), subelem(S,css("div.product"),X).
name(S,X) <- product(_,S), subelem(S,css(".name"),X).
price(S,X) <- product(_,S), subelem(S,css(".price"),X).
link(S,X) <- product(_,S), subelem(S,css(".name a"),X).
details(S,X) <- link(_,S), getDocument(S,X).
title(S,X) <- details(_,S), subelem(S,css("h1"),X).
next(S,X) <- document(_,S), subelem(S,css("a[rel=next]"),X).
document(S,X) <- next(_,S), getDocument(S,X).
`;
const CRAWLERS = {
  Wrapsmith: (start, output) => [bin, 'run', 'shop.elog', start, '--concurrency', CONCURRENCY, '-o', output],
  Crawlee: (start, output) => [join(import.meta.dirname, 'peers/crawlee.mjs'), start, CONCURRENCY, output],
};

const cwd = scratchFolder();
writeFileSync(join(cwd, 'shop.elog'), WRAPPER);
const site = spawn(process.execPath, [join(import.meta.dirname, 'crawl-site.mjs')]);
process.on('exit', () => site.kill());
const origin = String(await once(site.stdout, 'data')).trim();

function crawl(name, aboutPages) {
  const lists = Math.ceil(aboutPages / PAGES_PER_LIST);
  const pages = lists * PAGES_PER_LIST;
  const { seconds, megabytes } = measureNode(CRAWLERS[name](`${origin}/${lists}/page-1.html`, 'out.jsonl'), { cwd });
  const lines = readFileSync(join(cwd, 'out.jsonl'), 'utf8').trim().split('\n');
  const values = lines.map((line) => JSON.parse(line)).map(({ name, price, title }) => [name, price, title].join());
  assert.equal(values.length, pages - lists);
  const rate = pages / seconds;
  report(`${name}, ${pages.toLocaleString('en')} pages`, `${rate.toFixed(0)} pages/s, ${megabytes.toFixed(0)} MB`);
  return { rate, megabytes, values: values.sort() };
}

const [ours, theirs] = [crawl('Wrapsmith', 5000), crawl('Crawlee', 5000)];
assert.deepEqual(ours.values, theirs.values);
report('pages a second', `${(ours.rate / theirs.rate).toFixed(1)} times Crawlee's`, 'at least 4');
report('memory', `${(ours.megabytes / theirs.megabytes).toFixed(2)} times Crawlee's`, 'under 1');
report(
  'ten times the pages take',
  `${(crawl('Wrapsmith', 50_000).megabytes / ours.megabytes).toFixed(2)} times the memory`,
  'about 1',
);
site.kill();
