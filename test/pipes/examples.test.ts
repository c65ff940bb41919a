// The examples as they are shipped, with their saved pages put on a local site.
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readTable } from '../../src/formats/read-table.js';
import { folderWith, root } from '../support/cli.js';
import { startSite } from '../support/site.js';
import { runOnce, setEnvironment, startMailServer, startReceiver } from './support.js';

async function example(name) {
  const folder = folderWith();
  cpSync(join(root, 'examples', name), folder, {
    recursive: true,
    filter: (path) => !/\/(out|\.wrapsmith)$/.test(path),
  });
  const read = (file) => readFileSync(join(folder, file), 'utf8');
  const pages = Object.fromEntries(readdirSync(join(folder, 'site')).map((page) => [`/${page}`, read(`site/${page}`)]));
  const [site, receiver, { url, mails }] = [await startSite(pages), await startReceiver(), await startMailServer()];
  const file = join(folder, `${name}.pipe.yaml`);
  writeFileSync(file, read(`${name}.pipe.yaml`).replaceAll(': site/', `: ${site.url()}`));
  const hook = receiver.url;
  setEnvironment({ PIPE_SMTP: url, PIPE_WEBHOOK: hook, PIPE_SMS_GATEWAY: hook, PIPE_WEBHOOK_SECRET: 'secret' });
  const run = () => runOnce(file);
  expect(await run()).toMatchObject({ ok: true, failures: [] });
  expect([mails, receiver.attempts]).toEqual([[], []]);
  const edit = (page, from, to) => (pages[page] = pages[page].replace(from, to));
  return { folder, pages, read, run, edit, mails, hooks: receiver.received };
}

test('the price watch fuses three shops, and tells of a fall in the best price', async () => {
  const { folder, pages, read, run, edit, mails, hooks } = await example('prices');
  const { records } = await readTable(join(folder, 'out/prices.db'));
  expect(records.map((record) => [record.name, record['price.amount'] ?? record.price.amount])).toEqual([
    ['Brass desk lamp', 49.9],
    ['Paper lantern', 16.5],
    ['Arc floor lamp', 1099],
    ['Clip-on reading light', 9.95],
  ]);

  edit('/brightside.html', '€18.00', '€16.60'); // Still not the best price.
  edit('/outlet.html', '€9.95', '€9.75');
  await run();
  expect([mails, hooks]).toEqual([[], []]);

  edit('/lichthaus.html', '52,50', '44,00');
  await run();
  const news = 'Brass desk lamp is now 44 EUR (was 49.90 EUR)';
  expect(mails).toMatchObject([{ to: ['buyer@example.org'], subject: 'Best prices: 1 changed', body: news }]);
  expect(hooks).toMatchObject([
    { json: { text: news }, headers: { 'webhook-signature': expect.stringMatching(/^v1,/) } },
  ]);

  pages['/lichthaus.html'] = { status: 404 };
  await run();
  expect(hooks.slice(1)).toMatchObject([{ json: { subject: 'Best prices: lichthaus is failing' } }]);
  expect(read('out/prices.html')).toContain('<td>44 EUR</td>');
});

test('the flight alert tells each traveller of their own flight alone', async () => {
  const { pages, run, edit, mails, hooks } = await example('flights');
  edit('/departures.html', /<tr><td class="flight">XC 77.*/, '');
  edit('/departures.html', '08:02', '08:17');
  edit('/departures.html', /(XB 230.*)On time/, '$1Delayed');
  await run();
  const body = '~ XB 230: status On time → Delayed';
  const linked = expect.stringMatching(new RegExp(`^${body}\\n\\nhttp://\\S+$`));
  expect(mails).toMatchObject([{ to: ['second@example.org'], subject: 'News of flight XB 230', body: linked }]);
  expect(hooks.map((hook) => Object.fromEntries(new URLSearchParams(hook.body)))).toEqual([
    { To: '+15555550102', Body: 'XB 230 to Vienna: Delayed, gate C2' },
  ]);

  pages['/departures.html'] = '<h1>Back soon</h1>';
  for (let times = 0; times < 4; times++) await run();
  expect(mails.slice(1)).toMatchObject([{ to: ['operator@example.org'], subject: 'Departures: board is failing' }]);
  expect(hooks).toHaveLength(1);
});

test('the news digest gathers stories until seven in the morning, also on the day after clocks change', async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date('2031-03-29T12:00Z'), shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  const { read, run, edit, mails, hooks } = await example('news');
  const story = (slug, title) =>
    `<main><article><h2><a href="https://x.example/${slug}">${title}</a></h2><time>just now</time></article>`;
  edit('/courier.html', '<main>', story('a', 'Wind &amp; waves'));
  edit('/courier.html', '3 days ago', '4 days ago');
  await run();
  edit('/gazette.html', '<main>', story('b', 'Solar record'));
  edit('/gazette.html', '<main>', story('c', 'A new bakery'));
  edit('/gazette.html', /<article>.*Wind farm.*/, '');
  vi.setSystemTime(new Date('2031-03-31T04:59Z'));
  await run();
  expect(hooks.map(({ json }) => json.text)).toEqual([
    'Wind & waves https://x.example/a',
    'Solar record https://x.example/b',
  ]);
  expect(read('out/energy.atom').match(/<entry>/g)).toHaveLength(2);
  expect(read('out/energy.xml')).toContain(
    '<story paper="courier" href="https://x.example/a">Wind &amp; waves</story>',
  );
  expect(mails).toEqual([]);

  vi.setSystemTime(new Date('2031-03-31T05:00Z'));
  await run();
  const body = 'Wind & waves (courier) https://x.example/a\nSolar record (gazette) https://x.example/b';
  expect(mails).toMatchObject([{ subject: '2 new on energy', body }]);
});
