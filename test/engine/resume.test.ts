import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readTable } from '../../src/formats/read-table.js';
import { bin, folderWith, jsonLines } from '../support/cli.js';
import { crawl, LIST, LIST_WITH_DETAILS, listPage, urlsOf } from '../support/crawl.js';
import { startSite } from '../support/site.js';

const LISTS = 100;
const PAGES = LISTS * 20;

/** A site of lists with 19 detail pages each, and a way to crawl it that sends `signal` at the given request. */
async function bigCrawl(command = 'run shop.elog /?p=1') {
  let onRequest;
  const site = await startSite(({ path, query }) => {
    onRequest();
    const page = Number(query.p);
    const names = Array.from({ length: 19 }, (_, index) => `${page}-${index}`);
    if (path === '/') return listPage(names, page < LISTS && `?p=${page + 1}`);
    return `<h1>“${path}” & co</h1><p class=price>$${path.length}.50</p><p>SKU: A${path.slice(7)}</p><button>Add to cart</button>`;
  });
  const cwd = folderWith({ 'shop.elog': LIST_WITH_DETAILS });
  const words = command.split(' ').map((word) => (word.startsWith('/') ? site.url(word) : word));
  async function attempt(flags, signalAt = Infinity, signal = 'SIGKILL') {
    const child = spawn(process.execPath, [bin, ...words, ...flags], { cwd });
    let [requests, stderr] = [0, ''];
    onRequest = () => ++requests === signalAt && child.kill(signal);
    child.stderr.on('data', (text) => (stderr += text));
    const [code, killedBy] = await once(child, 'close');
    return { end: killedBy ?? code, requests, stderr };
  }
  return { cwd, attempt };
}

test.each([
  ['run shop.elog /?p=1', 'xlsx'],
  ['harvest --domain product /items/{1..2000}', 'jsonl'],
])(
  '%s over 2,000 pages, killed twice and resumed, gives the %s of an unbroken run',
  async (command, format) => {
    const { cwd, attempt } = await bigCrawl(command);
    expect(await attempt(['-o', `whole.${format}`])).toMatchObject({ end: 0, requests: PAGES });

    // The first attempt does not know that it will have to be resumed.
    const output = ['-o', `resumed.${format}`];
    const first = await attempt(output, 500);
    expect([first.end, first.stderr]).toEqual(['SIGKILL', expect.stringContaining('run it again with --resume')]);
    expect((await attempt([...output, '--resume'], 500)).end).toBe('SIGKILL');
    const last = await attempt([...output, '--resume']);
    expect(last.end, last.stderr).toBe(0);
    expect(last.requests).toBeLessThan(PAGES - 600);

    const contentOf = async (name) => JSON.stringify((await readTable(join(cwd, `${name}.${format}`))).records);
    const [whole, resumed] = [await contentOf('whole'), await contentOf('resumed')];
    expect(whole).toContain(format === 'xlsx' ? '“/items/100-18”' : '“/items/2000”');
    expect(resumed === whole).toBe(true);
    expect(readdirSync(join(cwd, '.wrapsmith/runs'))).toEqual([]);
    expect(readdirSync(cwd).sort()).toEqual(['.wrapsmith', `resumed.${format}`, 'shop.elog', `whole.${format}`]);
  },
  300_000,
);

test('Ctrl-C keeps the whole records so far, and says how to go on', async () => {
  const { cwd, attempt } = await bigCrawl();
  const { end, stderr } = await attempt(['-o', 'shop.jsonl', '--resume'], 300, 'SIGINT');
  const records = jsonLines(readFileSync(join(cwd, 'shop.jsonl'), 'utf8'));
  expect([end, records.length > 100, records.length < 1000, records.every(({ title }) => title)]).toEqual([
    130,
    true,
    true,
    true,
  ]);
  expect(stderr).toMatch(/Read \d+ pages in [\d.]+ s and found \d+ records\.\n(.*\n)*Run the same command again/);
});

async function crawlWithOutage() {
  const routes = { '/1': listPage(['a'], '/2'), '/2': { status: 503 } };
  const [site, state] = [await startSite(routes), folderWith()];
  const resume = (wrapper = LIST, options = {}) =>
    crawl(wrapper, site.url('/1'), { resume: true, state, retries: 0, ...options });
  expect((await resume()).failed).toEqual(['site-busy']);
  routes['/2'] = listPage(['b']);
  return { site, state, resume };
}

test('a crawl that lost pages to an outage fetches only those, and the next one starts afresh', async () => {
  const { site, resume } = await crawlWithOutage();
  expect([(await resume()).names, urlsOf(site)]).toEqual([
    ['a', 'b'],
    ['/1', '/2', '/2'],
  ]);
  await resume();
  expect(urlsOf(site).slice(3)).toEqual(['/1', '/2']);
});

test('a changed wrapper or flag is refused, and the progress kept', async () => {
  const { state, resume } = await crawlWithOutage();
  await expect(resume(LIST_WITH_DETAILS)).rejects.toThrow('the wrapper has changed');
  await expect(resume(LIST, { raw: true })).rejects.toThrow('a flag such as --raw');
  expect(readdirSync(state).some((name) => name.endsWith('.db'))).toBe(true);
});
