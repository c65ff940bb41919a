import { createHmac } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { readTable } from '../../src/formats/read-table.js';
import { DEFAULT_LIMITS } from '../../src/page/limits.js';
import { parsePage } from '../../src/page/page.js';
import { readPage } from '../../src/page/read-page.js';
import { textOf } from '../../src/page/text.js';
import { connectionTo } from '../../src/pipes/delivery/mail.js';
import { pipe, withPipe } from '../../src/pipes/once.js';
import { statusRows } from '../../src/pipes/reports.js';
import { wrapsmith } from '../support/cli.js';
import { startSite } from '../support/site.js';
import { delivering, pipeWith, setEnvironment, shopPage, startMailServer, startReceiver } from './support.js';

const HOSTILE = '<script>"&\'</script> {{pipe}} ${PIPE_SECRET}\r\nBcc: x@example.org é';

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

  test('does not quote a password or a key that is written in the pipe', async () => {
    const echo = ({ url, headers }) => ({
      status: 400,
      json: [url.split('/')[2], headers.authorization, headers['x-key']],
    });
    const webhook = (await startSite(echo)).url('/hooks/hunter2-key').replace('//', '//me:hunter2%21@');
    const { setPrice } = await delivering({ hook: { webhook, headers: { 'X-Key': 'hunter2' } } });
    expect((await setPrice(9)).failures[0].cause.replaceAll('\\', '')).toContain('["***","Basic ***","***"]');
  });

  test('that keeps failing shows in the status, until a message gets through', async () => {
    const receiver = await startReceiver();
    const { setPrice, file } = await delivering({ hook: { webhook: receiver.url } });
    const statuses = async () =>
      (await withPipe(file, {}, (opened, { state }) => statusRows(state, opened))).records.map(({ status }) => status);
    for (const [price, status, expected] of [
      [9, 503, ['healthy', 'failing']],
      [8, 400, ['healthy', 'failing']],
      [7, 200, ['healthy']],
    ]) {
      receiver.status = status;
      await setPrice(price);
      expect(await statuses()).toEqual(expected);
    }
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

test.each([
  [{ webhook: 'not a url' }, '"webhook" must be an address that starts with https://'],
  [{ webhook: 'hooks.example' }, '"webhook" must be an address'],
  [{ webhook: 'https://hooks.example/hunter2', retries: -1 }, '"retries" must be at least 0'],
  [{ webhook: 'https://a.example', headers: { Authorization: 'Bearer hunter2' }, on: 'x' }, '"on" must be'],
  [{ mail: 'nobody', smtp: '${PIPE_SMTP}' }, '"mail" must be a mail address'],
  [{ mail: 'a@example.org', smtp: 'mail.example:25' }, '"smtp" must be an address'],
  [{ mail: 'a@example.org', smtp: 'smtp://me:hunter2@mail.example' }, 'without a password'],
])('%j is refused, and no secret is quoted', async (out, message) => {
  const { problem } = await delivering({ out }).catch((error) => error);
  expect(problem.cause).toContain(message);
  expect(JSON.stringify(problem)).not.toContain('hunter2');
});

test("the password and the key in a source's address reach no receiver", async () => {
  let price = 10;
  const site = await startSite(() => (price ? shopPage([['Lamp', price]]) : { status: 403 }));
  const [receiver, smtp] = [await startReceiver(), await startMailServer()];
  const pages = site.url('/?api_key=hunter2').replace('//', '//me:hunter2@');
  const files = {
    feed: { atom: 'a.atom' },
    page: { html: 'a.html' },
    csv: { file: 'a.csv' },
    json: { file: 'a.json' },
  };
  const deliver = { hook: { webhook: receiver.url }, mail: { mail: 'a@example.org', smtp: smtp.url }, ...files };
  const { run, folder } = pipeWith({ title: pages, sources: { shop: { wrapper: 'shop.elog', pages } }, deliver });
  for (price of [10, 9, 0]) await run();
  expect(receiver.received.map(({ json }) => json.event)).toEqual(['changes', 'failing']);
  const written = ['atom', 'html', 'csv', 'json'].map((ending) => readFileSync(join(folder, `a.${ending}`), 'utf8'));
  expect(JSON.stringify([receiver.received, smtp.mails, written])).not.toContain('hunter2');
});

test('a condition that takes too long fails its source, and the change is kept for a corrected one', async () => {
  const receiver = await startReceiver();
  const { set, run, file, read } = await delivering({
    hook: { webhook: receiver.url, when: 'name matches "^(a+)+$"' },
  });
  const limit = vi.spyOn(DEFAULT_LIMITS, 'maxSeconds', 'get').mockReturnValue(0.2);
  const { failures } = await set([
    { name: 'Lamp', price: 10 },
    { name: `${'a'.repeat(60)}!`, price: 1 },
  ]).finally(() => limit.mockRestore());
  expect(failures).toMatchObject([{ code: 'too-slow' }]);
  writeFileSync(file, read('test.pipe.yaml').replace('^(a+)+$', '^a+'));
  await run();
  expect(receiver.received.map(({ json }) => json.event)).toEqual(['failing', 'recovered', 'changes']);
});

describe('mail', () => {
  /** `codes` has the answer for each recipient that is not accepted. */
  async function refusing(codes, mail) {
    const onRcptTo = ({ address }, _session, done) =>
      done(codes[address] && Object.assign(new Error('Not here'), { responseCode: codes[address] }));
    const { url, mails } = await startMailServer({ onRcptTo });
    return { mails, ...(await delivering({ m: { mail, smtp: url } })) };
  }

  test('after a 450, tries again for that recipient alone', async () => {
    const codes = { 'b@example.org': 450 };
    const { setPrice, run, mails, outbox } = await refusing(codes, ['Ann <a@example.org>', 'b@example.org']);
    expect((await setPrice(9)).failures[0].cause).toContain('"450 Not here" for b@example.org');
    await run();
    delete codes['b@example.org'];
    await run();
    expect(mails.map(({ to }) => to)).toEqual([['a@example.org'], ['b@example.org']]);
    expect(await outbox()).toMatchObject([{ state: 'sent', attempts: 3 }]);
    expect(mails[0].from).toMatch(/^wrapsmith@/);
  });

  test.each([[['b@example.org']], [['a@example.org', 'b@example.org']]])(
    'to %j gives up after a 550, and holds up no later mail',
    async (to) => {
      const codes = { 'b@example.org': 550 };
      const { setPrice, outbox } = await refusing(codes, to);
      await setPrice(9);
      delete codes['b@example.org'];
      await setPrice(8);
      expect(await outbox()).toMatchObject([{ state: 'sent' }, { state: 'failed', attempts: 1 }]);
    },
  );

  test('waits for a wrong password to be corrected', async () => {
    const { url } = await startMailServer({ onAuth: (_login, _session, done) => done(new Error('Wrong: hunter2!')) });
    setEnvironment({ PIPE_SMTP: url.replace('//', '//me:hunter2%21@') });
    const { setPrice, outbox } = await delivering({ m: { mail: 'a@example.org', smtp: '${PIPE_SMTP}' } });
    await setPrice(9);
    expect(await outbox()).toMatchObject([
      { state: 'pending', error: expect.stringContaining('535 Wrong: ${PIPE_SMTP}') },
    ]);
  });

  test.each([
    ['smtp://mail.example:465', { port: 465, secure: true }],
    ['smtps://mail.example', { port: 465, secure: true }],
    ['smtp://me:x@mail.example', { port: 587, secure: false, requireTLS: true }],
  ])('%s is reached with %j', (address, expected) =>
    expect(connectionTo(new URL(address), '8.8.8.8')).toMatchObject(expected),
  );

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

  test.each([{ file: 'mine.csv' }, { html: 'mine.html' }, { atom: 'mine.xml' }])(
    "%j replaces the user's file only when told to",
    async (out) => {
      const [name] = Object.values(out);
      const { first, setPrice, read, file, run } = await delivering({ out }, {}, { [name]: 'My own work' });
      expect(first.failures[0].cause).toContain(`${name} is there already`);
      expect((await setPrice(9)).failures).toHaveLength(1);
      expect(read(name)).toBe('My own work');
      writeFileSync(file, read('test.pipe.yaml').replace('"out":{', '"out":{"overwrite":true,'));
      expect((await run()).failures).toEqual([]);
      expect(read(name)).toContain('Lamp');
    },
  );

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
