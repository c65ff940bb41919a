import { createHmac } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readTable } from '../../src/formats/read-table.js';
import { parsePage } from '../../src/page/page.js';
import { readPage } from '../../src/page/read-page.js';
import { textOf } from '../../src/page/text.js';
import { pipe } from '../../src/pipes/once.js';
import { wrapsmith } from '../support/cli.js';
import { startSite } from '../support/site.js';
import { pipeWith, setEnvironment, shopPage, startMailServer, startReceiver } from './support.js';

const HOSTILE = '<script>"&\'</script> {{pipe}} ${PIPE_SECRET}\r\nBcc: x@example.org é';

/** A pipe over a file of records, with its baseline taken. */
async function delivering(deliver, more = {}) {
  const made = pipeWith({ title: 'Shop', sources: { shop: { file: 'shop.json', key: 'name' } }, deliver, ...more });
  const set = (records, options) => {
    writeFileSync(join(made.folder, 'shop.json'), JSON.stringify(records));
    return made.run(options);
  };
  await set([{ name: 'Lamp', price: 10 }]);
  const setPrice = (price, options) => set([{ name: 'Lamp', price }], options);
  return { ...made, set, setPrice, read: (file) => readFileSync(join(made.folder, file), 'utf8') };
}

describe('a webhook', () => {
  test('gets the changes as JSON, signed, with an idempotency key', async () => {
    const receiver = await startReceiver();
    setEnvironment({ PIPE_SECRET: 'whsec_c2VjcmV0' });
    await (await delivering({ hook: { webhook: receiver.url, secret: '${PIPE_SECRET}' } })).setPrice(8);
    const [{ json, headers, body }] = receiver.received;
    const change = { kind: 'changed', key: 'Lamp', fields: ['price'], old: { price: 10 }, record: { price: 8 } };
    expect(json).toMatchObject({ event: 'changes', subject: 'Shop: 1 changed', changes: [change] });
    expect([headers['idempotency-key'], headers['webhook-id']]).toEqual([json.id, json.id]);
    const signed = createHmac('sha256', 'secret').update(`${json.id}.${headers['webhook-timestamp']}.${body}`);
    expect(headers['webhook-signature']).toBe(`v1,${signed.digest('base64')}`);
  });

  const name = '{{changes.0.key}}';
  const typed = (type, body) => ({ headers: { 'Content-Type': type }, body });
  test.each([
    ['JSON', { body: { a: [`${name}!`] } }, ({ json }) => json.a[0].slice(0, -1)],
    ['JSON as text', typed('application/json', `{"a": "${name}"}`), ({ json }) => json.a],
    [
      'a form',
      typed('application/x-www-form-urlencoded', { a: name }),
      ({ body }) => new URLSearchParams(body).get('a'),
    ],
    ['plain text', { body: name }, ({ body }) => body],
    ['its address', { path: `/?a=${name}` }, ({ url }) => new URLSearchParams(url.slice(1)).get('a')],
  ])("keeps a page's text as text in %s", async (_where, { path = '', ...settings }, read) => {
    const receiver = await startReceiver();
    setEnvironment({ PIPE_SECRET: 'hunter2' });
    const { set } = await delivering({ hook: { webhook: receiver.url + path, ...settings } });
    await set([{ name: HOSTILE, price: 1 }]);
    expect(read(receiver.received[0])).toBe(HOSTILE);
  });

  test('that is down gets every message later, in order and under the same keys', async () => {
    const receiver = await startReceiver();
    const { setPrice } = await delivering({ hook: { webhook: receiver.url } });
    receiver.status = 503;
    expect((await setPrice(9)).failures).toMatchObject([{ code: 'delivery-failed' }]);
    await setPrice(8);
    receiver.status = 200;
    expect((await setPrice(8)).failures).toEqual([]);
    expect(receiver.received.map(({ json }) => json.changes[0].record.price)).toEqual([9, 8]);
    expect(new Set(receiver.attempts.slice(0, 3).map(({ body }) => body)).size).toBe(1);
  });

  test('that gave up is shown without its secret, and can be sent again', async () => {
    const receiver = await startReceiver();
    const env = { PIPE_HOOK: `${receiver.url}/hunter2` };
    setEnvironment(env);
    const { setPrice, file } = await delivering({ hook: { webhook: '${PIPE_HOOK}', retries: 0 } });
    receiver.status = 500;
    await setPrice(9);
    const listed = await wrapsmith(['pipe', 'deliveries', file]);
    expect(JSON.parse(listed.stdout)).toMatchObject([{ state: 'failed', error: expect.stringContaining('500') }]);
    expect(listed.stdout).not.toContain('hunter2');
    receiver.status = 200;
    const [{ state, id }] = JSON.parse((await wrapsmith(['pipe', 'deliveries', file, '--retry'], { env })).stdout);
    expect([state, id, id]).toEqual(['sent', ...receiver.attempts.map(({ json }) => json.id)]);
  });

  test("does not quote a secret that the receiver's answer repeats", async () => {
    const site = await startSite(({ url, headers }) => ({ status: 400, body: `${url} ${headers.authorization}` }));
    setEnvironment({ PIPE_HOOK: site.url('/hunter2'), PIPE_KEY: 'swordfish' });
    const { setPrice } = await delivering({
      hook: { webhook: '${PIPE_HOOK}', headers: { Authorization: '${PIPE_KEY}' } },
    });
    expect((await setPrice(9)).failures[0].cause).toContain('answered 400 "${PIPE_HOOK} ${PIPE_KEY}"');
  });

  test('whose variable is missing is warned of before there is anything to send', async () => {
    const { file } = await delivering({ hook: { webhook: '${PIPE_UNSET}' } });
    const warnings = [];
    await pipe(file, { reporter: { warn: ({ cause }) => warnings.push(cause) } });
    expect(warnings).toEqual(['the environment variable PIPE_UNSET is not set']);
  });

  test('gets nothing from a dry run, which also stores nothing', async () => {
    const receiver = await startReceiver();
    const { setPrice } = await delivering({ hook: { webhook: receiver.url } });
    expect((await setPrice(9, { dryRun: true })).messages).toMatchObject([{ delivery: 'hook' }]);
    expect(receiver.attempts).toEqual([]);
    await setPrice(9);
    expect(receiver.received).toHaveLength(1);
  });
});

describe('mail', () => {
  test("logs in, and lets no page's text into the headers", async () => {
    const onAuth = ({ username, password }, _session, done) => done(null, { user: `${username} ${password}` });
    const { url, mails } = await startMailServer({ onAuth });
    setEnvironment({ PIPE_SMTP: url.replace('//', '//me:p%40ss@') });
    const { set } = await delivering({
      m: { mail: 'a@example.org', smtp: '${PIPE_SMTP}', subject: '{{changes.0.key}}' },
    });
    await set([{ name: 'Vase\r\nBcc: x@example.org', price: 1 }]);
    expect(mails).toMatchObject([{ to: ['a@example.org'], user: 'me p@ss', subject: 'Vase Bcc: x@example.org' }]);
    expect(mails[0].head).not.toMatch(/^Bcc/m);
  });
});

describe('published records', () => {
  test.each(['out.csv', 'out.jsonl', 'out.xlsx', 'out.db'])('%s follows the source, removals too', async (name) => {
    const { set, folder } = await delivering({
      out: name === 'out.db' ? { database: name, table: 't' } : { file: name },
    });
    expect((await readTable(join(folder, name))).records).toMatchObject([{ name: 'Lamp', price: 10 }]);
    await set([{ name: 'Vase', price: 5 }]);
    expect((await readTable(join(folder, name))).records).toMatchObject([{ name: 'Vase', price: 5 }]);
  });

  test('a file that was deleted is written again', async () => {
    const { run, folder } = await delivering({ out: { file: 'out.csv' } });
    rmSync(join(folder, 'out.csv'));
    await run();
    expect(existsSync(join(folder, 'out.csv'))).toBe(true);
  });

  test("a page, a feed and the user's XML keep text as text", async () => {
    const { set, read } = await delivering({
      page: { html: 'a.html' },
      own: { html: 'b.html', template: '{{#records}}<a href="{{price}}">x</a>{{/records}}' },
      feed: { atom: 'a.atom' },
      shaped: { xml: 'a.xml', template: '<all>{{#records}}<one n="{{name}}">{{name}}</one>{{/records}}</all>' },
    });
    await set([{ name: HOSTILE, price: ' java\tscript:alert(1)' }]);
    const start = HOSTILE.split('\r')[0];
    expect(textOf(parsePage(read('a.html')).tree, 0)).toContain(start);
    expect(read('b.html')).toBe('<a href="#">x</a>');
    for (const source of ['a.atom', 'a.xml']) {
      const page = await readPage(Buffer.from(read(source)), { source, contentType: 'application/xml' });
      expect(textOf(page.tree, 0)).toContain(start);
    }
  });

  test('a feed keeps its earlier entries under their ids', async () => {
    const { setPrice, read } = await delivering({ feed: { atom: 'a.atom' } });
    const entries = () => read('a.atom').match(/<entry>.*?<\/entry>/gs) ?? [];
    expect(entries()).toEqual([]);
    await setPrice(9);
    const [first] = entries();
    await setPrice(8);
    expect(entries()).toEqual([expect.stringContaining('price 9 → 8'), first]);
  });
});

test("a source runs once for each subscriber's parameter, and one that fails holds up no other", async () => {
  const prices = { a: 10, b: 20 };
  const site = await startSite(({ query: { item } }) => prices[item] && shopPage([['Lamp', prices[item]]]));
  const receiver = await startReceiver();
  const { run } = pipeWith({
    sources: {
      shop: { wrapper: 'shop.elog', pages: site.url('/?item={item}'), params: { item: '{{subscriber.item}}' } },
    },
    deliver: {
      hook: { webhook: `${receiver.url}/{{subscriber.name}}`, subscribers: true, when: 'item = subscriber.item' },
    },
    subscribers: { one: { item: 'a' }, two: { item: 'b' }, three: { item: 'b' } },
  });
  await run();
  expect(site.requests.map(({ url }) => url)).toEqual(['/?item=a', '/?item=b']);
  Object.assign(prices, { a: undefined, b: 19 });
  expect(await run()).toMatchObject({ ok: false, nodes: [{ records: 2, removed: 0, changed: 1 }] });
  expect(receiver.received.map(({ url }) => url)).toEqual(['/two', '/three']);
});
