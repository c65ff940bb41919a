// Several workers on one PostgreSQL database.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { select, workersAt } from '../../src/index.js';
import { loadSnapshot } from '../../src/pipes/state/snapshots.js';
import { startConfined, worker } from '../../src/pipes/worker.js';
import { folderWith, wrapsmith } from '../support/cli.js';
import { hasPostgres } from '../support/postgres.js';
import { startSite } from '../support/site.js';
import { warcResponse } from '../support/warc.mjs';
import { CRAWL_WRAPPER, listPage, SHOP_WRAPPER, shopPage, startCommand, until, withPostgres } from './support.js';

test('a worker needs PostgreSQL', () => expect(worker('.', {})).rejects.toThrow('--database postgres://'));

describe.skipIf(!hasPostgres)('workers', () => {
  const postgres = withPostgres();

  async function startTeam(size, pipes, concurrency) {
    const files = Object.entries(pipes).map(([name, source]) => [
      `${name}.pipe.yaml`,
      JSON.stringify({ sources: { shop: source } }),
    ]);
    const folder = folderWith({ ...Object.fromEntries(files), 'crawl.elog': CRAWL_WRAPPER, 'shop.elog': SHOP_WRAPPER });
    const options = { database: await postgres().newDatabase(), concurrency, allowPrivate: true, logLevel: 'silent' };
    const team = await Promise.all(Array.from({ length: size }, () => startConfined(folder, options)));
    onTestFinished(() => Promise.all(team.map((each) => each.close())));
    const [first] = team;
    const crawl = async () => {
      const { nodes } = await first.run(first.catalog.get('crawl').pipe, {});
      expect(nodes[0].problem).toBeUndefined();
      return (await loadSnapshot(first.state, 'crawl', 'shop')).records.map(({ price }) => price);
    };
    return { team, crawl, folder, database: options.database };
  }

  /** `answered` says when a product's page may go out. */
  async function startShop(count, answered) {
    const load = { now: 0, most: 0 };
    const site = await startSite({
      '/': listPage(count),
      async '/item'({ query, response }) {
        load.most = Math.max(load.most, ++load.now);
        await answered(load, response);
        load.now--;
        return `<b>${query.n}</b>`;
      },
    });
    const source = { wrapper: 'crawl.elog', pages: site.url() };
    return { site, load, source, prices: Array.from({ length: count }, (_, n) => n) };
  }

  test('share pipes, and run each once', async () => {
    let underWay = 0;
    // No worker has room for more than two, so six at once take all three.
    const site = await startSite(async () => {
      underWay++;
      await until(() => expect(underWay).toBeGreaterThanOrEqual(6));
      return shopPage([['Lamp', 1]]);
    });
    const source = (name) => ({ wrapper: 'shop.elog', pages: site.url(`/${name}`), every: '52w' });
    const { team } = await startTeam(3, Object.fromEntries([...'abcdefghi'].map((name) => [name, source(name)])), 2);
    await until(() => expect(team.reduce((sum, { counts }) => sum + counts.runs, 0)).toBe(9));
    expect(team.every(({ counts }) => counts.runs >= 2)).toBe(true);
    expect(site.requests).toHaveLength(9);
  });

  test('share the pages of a crawl, fetch each once, and keep the records in order', async () => {
    const { site, source, prices } = await startShop(40, (load) => until(() => expect(load.most).toBe(6)));
    const { crawl } = await startTeam(3, { crawl: source }, 2);
    expect(await crawl()).toEqual(prices);
    expect(site.requests).toHaveLength(41);
  });

  test('together keep to "perHost"', async () => {
    const { load, source, prices } = await startShop(24, async (load) => {
      await until(() => expect(load.most).toBeGreaterThanOrEqual(3));
      await sleep(100);
    });
    const { crawl } = await startTeam(3, { crawl: { ...source, perHost: 3 } }, 2);
    expect(await crawl()).toEqual(prices);
    expect(load.most).toBe(3);
  });

  test('together keep to "rate"', async () => {
    const { source } = await startShop(20, () => undefined);
    const { crawl } = await startTeam(3, { crawl: { ...source, rate: 10 } }, 2);
    const start = Date.now();
    await crawl();
    expect(Date.now() - start).toBeGreaterThanOrEqual(2000);
  });

  test('finish a crawl when one of them is killed with pages in hand', async () => {
    let isKilled = false;
    const { load, source, prices } = await startShop(30, () => until(() => expect(isKilled).toBe(true)));
    const { crawl, folder, database } = await startTeam(1, { crawl: source }, 2);
    const other = startCommand(['worker', folder, '--database', database, '--allow-private', '127.0.0.1']);
    const crawling = crawl();
    await until(() => expect(load.now).toBeGreaterThan(2));
    await other.stop('SIGKILL');
    isKilled = true;
    expect(await crawling).toEqual(prices);
  });

  test('four of them give the command line the records of one machine, though one is killed', async () => {
    let isKilled = false;
    const { load, site, prices } = await startShop(60, () => until(() => expect(isKilled).toBe(true)));
    const { folder, database } = await startTeam(3, {}, 2);
    const flags = ['--database', database, '--concurrency', '2'];
    const fourth = startCommand(['worker', folder, ...flags, '--allow-private', '127.0.0.1']);
    const running = wrapsmith(['run', 'crawl.elog', site.url(), ...flags], { cwd: folder });
    // Each of the five processes has room for two.
    await until(() => expect(load.now).toBe(10));
    await fourth.stop('SIGKILL');
    isKilled = true;
    const { status, stdout } = await running;
    expect([status, JSON.parse(stdout).map(({ price }) => price)]).toEqual([0, prices]);
    expect(stdout).toBe((await wrapsmith(['run', 'crawl.elog', site.url()], { cwd: folder })).stdout);
  });

  test('share the pages of archives, and leave to the caller what they may not read', async () => {
    const { folder, database } = await startTeam(2, {}, 8);
    const archiveOf = (name) =>
      Buffer.concat(
        Array.from({ length: 150 }, (_, n) => gzipSync(warcResponse(`https://${name}.example/${n}`, `<b>${n}</b>`))),
      );
    const files = [join(folder, 'a.warc.gz'), join(folderWith(), 'b.warc.gz')];
    files.forEach((file, index) => writeFileSync(file, archiveOf(`site-${index}`)));
    for (const [index, file] of files.entries()) {
      const warnings = [];
      const options = {
        workers: workersAt(database),
        concurrency: 2,
        reporter: { warn: ({ code }) => warnings.push(code) },
      };
      const records = await select('b', file, options);
      expect([records, records.verdict.isComplete]).toEqual([await select('b', file), true]);
      expect(warnings).toEqual(index === 0 ? [] : ['worker-refused']);
    }
  });

  test('a crawl says that it waits for a database that is away, and then goes on', async () => {
    let isBack = false;
    const { site, load, prices } = await startShop(12, () => until(() => expect(isBack).toBe(true)));
    const notes = [];
    const selecting = select('b', site.url('/item?n={0..11}'), {
      workers: workersAt(await postgres().newDatabase()),
      concurrency: 2,
      resume: false,
      reporter: { inform: (note) => notes.push(note) },
    });
    await until(() => expect(load.now).toBe(2));
    await postgres().restart(() => until(() => expect(notes.join()).toContain('waits until it is back')));
    isBack = true;
    expect((await selecting).map(({ text }) => Number(text))).toEqual(prices);
  });

  test('a crawl ends with no worker at all, and one with hooks is not shared', async () => {
    const { site, prices } = await startShop(12, () => undefined);
    const notes = [];
    const options = {
      workers: workersAt(await postgres().newDatabase()),
      concurrency: 2,
      resume: false,
      reporter: { inform: (note) => notes.push(note) },
    };
    for (const more of [{}, { hooks: { onRequest: (request) => request } }]) {
      const records = await select('b', site.url('/item?n={0..11}'), { ...options, ...more });
      expect(records.map(({ text }) => Number(text))).toEqual(prices);
    }
    expect(notes).toEqual([
      expect.stringMatching(/^No worker is running/),
      expect.stringMatching(/^The workers are not used/),
    ]);
  });
});
