// One server with 1,000 pipes on one-minute schedules must keep to time, in under 500 MB.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SHOP_WRAPPER, shopPage } from './pages.mjs';
import { startService, startSlowSite } from './services.mjs';
import { report, scratchFolder } from './support.mjs';

const PIPES = 1000;
const MINUTES = Number(process.env.MINUTES ?? 3);
const LATENCY = 200;
/** A pipe's page changes one price with every so many visits. */
const VISITS_PER_CHANGE = 10;

const pages = Array.from({ length: 20 }, (_, number) => shopPage(number));
const visits = Array(PIPES).fill(0);
const counts = { changes: 0, alerts: 0 };
const site = await startSlowSite(LATENCY, (path) => {
  if (path === '/alert') return String(counts.alerts++);
  const pipe = Number(path.slice(1));
  const step = pipe + visits[pipe]++;
  if (visits[pipe] > 1 && step % VISITS_PER_CHANGE === 0) counts.changes++;
  return pages[pipe % pages.length].replace(
    /(class="price[^>]*>\D*)\d+/,
    `$1${1 + Math.floor(step / VISITS_PER_CHANGE)}`,
  );
});

const folder = scratchFolder();
writeFileSync(join(folder, 'shop.elog'), `@field name one\n@field price money one\n@field stock one\n${SHOP_WRAPPER}`);
for (let pipe = 0; pipe < PIPES; pipe++) {
  const text = `every: 1m
sources:
  shop: { wrapper: shop.elog, pages: '${site}/${pipe}', key: name }
deliver:
  chat: { webhook: '${site}/alert' }
`;
  writeFileSync(join(folder, `shop-${pipe}.pipe.yaml`), text);
}

const start = Date.now();
const { log, stop } = await startService(['serve', folder, '--port', '0']);
const runs = () => log.filter(({ msg }) => msg === 'run');
// New pipes are all due at once. Their schedules count from when that rush is over.
while (runs().filter(({ nodes }) => nodes[0].outcome === 'baseline' || nodes[0].problem).length < PIPES)
  await sleep(200);
const settled = Date.now();
await sleep(MINUTES * 60_000);
const ended = Date.now();
await sleep(2000);
const usage = await stop();

const dueAt = ({ startedAt, secondsLate }) => Date.parse(startedAt) - secondsLate * 1000;
const timed = runs().filter((run) => dueAt(run) >= settled && dueAt(run) < ended);
const lateness = timed.map(({ secondsLate }) => secondsLate).sort((a, b) => a - b);
const late = (share) => `${lateness[Math.ceil(share * lateness.length) - 1].toFixed(2)} s`;
const cores = (usage.userCPUTime + usage.systemCPUTime) / 1000 / (Date.now() - start);
const failed = runs().filter(({ ok }) => !ok).length;
report(
  `start and baselines, pages of ${Math.round(pages[0].length / 1000)} kB`,
  `${((settled - start) / 1000).toFixed(0)} s`,
);
report(`runs in ${MINUTES} minutes`, `${timed.length}, of which ${failed} failed`, `${PIPES * MINUTES}`);
report('started late by', `median ${late(0.5)}, 99th percentile ${late(0.99)}, most ${late(1)}`);
report('alerts', `${counts.alerts} for ${counts.changes} changes`);
report('processor', `${(cores * 100).toFixed(0)}% of one core`);
report('peak memory', `${(usage.maxRSS / 1024).toFixed(0)} MB`, 'under 500');
