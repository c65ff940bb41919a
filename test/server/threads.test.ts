import { expect, test } from 'vitest';
import { shopPage, startServer, until } from '../pipes/support.js';
import { startSite } from '../support/site.js';

const allowPrivate = ['127.0.0.1'];

test('a slow regular expression holds up neither requests, nor other pipes, nor the shutdown', async () => {
  const slow = { sources: { a: { file: 'a.csv' } }, stages: { some: { from: 'a', filter: 'name matches "^(a+)+$"' } } };
  const files = { 'slow.yaml': JSON.stringify(slow), 'quick.yaml': JSON.stringify({ sources: slow.sources }) };
  const { run, get, close } = await startServer({ ...files, 'a.csv': `name\n${'a'.repeat(60)}!\n` });
  let hasEnded = false;
  const ended = () => (hasEnded = true);
  run('slow').then(ended, ended);
  await until(async () => expect((await get('/api/pipes/slow')).nodes[0].status).toBe('running'));
  // One that starts just before the thread is held up must wait with it, so each try is a run of its own.
  await new Promise((resolve) => {
    const timer = setInterval(
      () => run('quick', { dryRun: true }).then(({ ok }) => ok && resolve(clearInterval(timer)), Boolean),
      1000,
    );
  });
  expect([await get('/health'), hasEnded]).toEqual([{ status: 'ok' }, false]);
  await close();
});

test('a slow wrapper that a request runs holds up no other request', async () => {
  const site = await startSite(() => `<p>${'a'.repeat(60)}!</p>`);
  const slow = 'line(S,X) <- document(_,S), subelem(S,(?.p,[(elementtext,"(a+)+",regvar)]),X).';
  const { ask, get, close } = await startServer({ 'slow.elog': slow }, { allowPrivate });
  let hasEnded = false;
  const ended = () => (hasEnded = true);
  ask(`/api/wrappers/slow/json?_page=${site.url()}`).then(ended, ended);
  await until(() => expect(site.requests).toHaveLength(1));
  await new Promise((resolve) => setTimeout(resolve, 500)); // Lets it reach the expression.
  expect([await get('/health'), hasEnded]).toEqual([{ status: 'ok' }, false]);
  await close();
});

test('pipes take their turns at a host through the main thread', async () => {
  let [underWay, most] = [0, 0];
  const site = await startSite(async () => {
    most = Math.max(most, ++underWay);
    await new Promise((resolve) => setTimeout(resolve, 50));
    underWay--;
    return shopPage([['Lamp', 1]]);
  });
  const pipe = JSON.stringify({ sources: { shop: { wrapper: 'shop.elog', pages: site.url(), perHost: 1 } } });
  const { run } = await startServer({ 'a.yaml': pipe, 'b.yaml': pipe, 'c.yaml': pipe }, { allowPrivate });
  expect(await Promise.all(['a', 'b', 'c'].map((name) => run(name)))).toMatchObject(Array(3).fill({ ok: true }));
  expect(most).toBe(1);
});
