// On a crawl that is bound by latency, four workers must reach 3.2 times the speed of one.
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { warcResponse } from '../test/support/warc.mjs';
import { startService, startSlowSite } from './services.mjs';
import { bin, importSource, report, scratchFolder } from './support.mjs';

const PAGES = 640;
const QUEUED_PAGES = 20_000;
const LATENCY = 500;
const CONCURRENCY = 8;
const WRAPPER = `@hide link, details
item(S,X) <- document(_,S), subelem(S,css("p"),X).
link(S,X) <- item(_,S), subelem(S,.a,X).
details(S,X) <- link(_,S), getDocument(S,X).
name(S,X) <- details(_,S), subelem(S,css("h1"),X).
`;

const site = await startSlowSite(LATENCY, (path) => {
  const [, count] = /^\/list\/(\d+)/.exec(path) ?? [];
  if (!count) return `<h1>${path}</h1>`;
  return Array.from({ length: count }, (_, item) => `<p><a href="/item/${item}">More</a>`).join('');
});
const { startPostgres } = await importSource('../test/support/postgres.ts');
const postgres = await startPostgres();

async function pagesPerSecond(size) {
  const [folder, database] = [scratchFolder(), await postgres.newDatabase()];
  writeFileSync(join(folder, 'crawl.elog'), WRAPPER);
  const words = ['worker', folder, '--database', database, '--concurrency', String(CONCURRENCY)];
  const workers = await Promise.all(Array.from({ length: size }, () => startService(words)));
  async function crawl(pages) {
    // A limit for the host, however high, makes every request take its turn through the database.
    const source = { wrapper: 'crawl.elog', pages: `${site}/list/${pages}`, perHost: 1000, every: '52w' };
    writeFileSync(join(folder, `of-${pages}.pipe.yaml`), JSON.stringify({ sources: { source } }));
    for (;;) {
      const run = workers.flatMap(({ log }) => log).find(({ msg, pipe }) => msg === 'run' && pipe === `of-${pages}`);
      if (run?.nodes[0].records === pages) return run.seconds;
      if (run) throw new Error(`The crawl failed: ${JSON.stringify(run)}`);
      await sleep(100);
    }
  }
  await crawl(2 * size * CONCURRENCY); // Warms every worker up.
  const seconds = await crawl(PAGES);
  await Promise.all(workers.map(({ stop }) => stop()));
  report(
    `${size} × ${CONCURRENCY} requests, ${PAGES} pages of ${LATENCY} ms`,
    `${(PAGES / seconds).toFixed(1)} pages/s`,
  );
  return PAGES / seconds;
}

/** With pages that cost nothing to read, what is left is the queue and the process that keeps the order. */
async function queueLimit() {
  const [folder, database] = [scratchFolder(), await postgres.newDatabase()];
  const records = Array.from({ length: QUEUED_PAGES }, (_, n) =>
    warcResponse(`https://example.org/${n}`, `<h1>Page ${n} of many</h1>`),
  );
  writeFileSync(join(folder, 'small.warc'), Buffer.concat(records));
  const flags = ['--database', database, '--concurrency', '256'];
  const workers = await Promise.all([1, 2, 3, 4].map(() => startService(['worker', folder, ...flags])));
  const start = performance.now();
  await promisify(execFile)(process.execPath, [bin, 'select', 'h1', 'small.warc', '-o', 'out.jsonl', ...flags], {
    cwd: folder,
  });
  const seconds = (performance.now() - start) / 1000;
  await Promise.all(workers.map(({ stop }) => stop()));
  report('an archive of tiny pages through the queue', `${(QUEUED_PAGES / seconds).toFixed(0)} pages/s`);
}

try {
  await queueLimit();
  const one = await pagesPerSecond(1);
  report('four workers', `${((await pagesPerSecond(4)) / one).toFixed(2)} times one`, 'at least 3.2');
  report('eight workers', `${((await pagesPerSecond(8)) / one).toFixed(2)} times one`);
} finally {
  await postgres.stop();
}
