// A shop lives through 500 hourly readings, with bad days and kills. A subscriber who applies each message once must
// never be told what is untrue, and must know the whole shop whenever two readings in a row went well.
import { join } from 'node:path';
import fc from 'fast-check';
import { sql } from 'kysely';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readPipe } from '../../src/pipes/definition/pipe.js';
import { runDueSources } from '../../src/pipes/flow/run-sources.js';
import { emptyOutbox } from '../../src/pipes/once.js';
import { Presence } from '../../src/pipes/state/presence.js';
import { registerPipe } from '../../src/pipes/state/register.js';
import { openState } from '../../src/pipes/state/tables.js';
import { startSite } from '../support/site.js';
import { pipeWith, startReceiver } from './support.js';

const SEED = Number(process.env.SIMULATION_SEED ?? 1);
const READINGS = 500;
const PAGE_SIZE = 8;
const HOUR = 3600_000;

// As from `auto`: no key, and the photo before the item's own address.
const WRAPPER = `@field title one
@field price money one locale "en-US"
@field image url one
@field url url one
@field seen one
item(S,X) <- document(_,S), subelem(S,css("li"),X).
title(S,X) <- item(_,S), subelem(S,css("a"),X).
price(S,X) <- item(_,S), subelem(S,css("b"),X).
image(S,X) <- item(_,S), subelem(S,css("img"),X).
url(S,X) <- item(_,S), subelem(S,css("a"),X).
seen(S,X) <- item(_,S), subelem(S,css("i"),X).
next(S,X) <- document(_,S), subelem(S,css("a[rel=next]"),X).
document(S,X) <- next(_,S), getDocument(S,X).
`;

function pageOf(products, next) {
  const clock = new Date().toISOString().slice(0, 16).replace('T', ' ');
  const items = products.map(
    ({ id, cents, photo }) =>
      `<li><img src="/photos/${id}-${photo}.jpg"><a href="/items/${id}">Lamp ${id}</a> <i>Checked ${clock}</i> <b>$${(cents / 100).toFixed(2)}</b></li>`,
  );
  const link = next ? `<a rel=next href="/?page=${next}">Next</a>` : '';
  return `<!doctype html><html lang=en-US><body><h1>Lamps</h1><ul>${items.join('')}</ul>${link}</body></html>`;
}

const BAD_PAGES = {
  outage: () => ({ status: 503 }),
  blocked: () => '<html><title>Just a moment...</title><body><h1>Checking your browser</h1></body></html>',
  'cut in a price': (products, next) => pageOf(products, next).replace(/(.*\$\d).*/, '$1'),
  // These two look like any other page.
  empty: (_products, next) => pageOf([], next),
  'without its link': (products) => pageOf(products),
};
const KILLS = {
  'before the commit': 'before insert on pipe_runs',
  'after a message arrived': "before update on pipe_outbox when new.state = 'sent'",
};

test(`every real change is delivered under one key, and nothing else is (seed ${SEED})`, async () => {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed: SEED, numRuns: 60 * READINGS });
  const below = (limit) => numbers.pop() % limit;
  const oneIn = (odds) => below(odds) === 0;
  const oneOf = (items) => items[below(items.length)];
  vi.useFakeTimers({ toFake: ['Date'], now: Date.parse('2031-03-01T00:07Z') });
  onTestFinished(() => vi.useRealTimers());

  let ids = 0;
  const newProduct = () => ({ id: ++ids, cents: 1000 + below(9000), photo: 0 });
  const shop = Array.from({ length: 20 }, newProduct);
  const evolve = () => {
    if (oneIn(2)) oneOf(shop).cents = 1000 + below(9000);
    if (oneIn(6)) Object.assign(oneOf(shop), { photo: ++ids }, oneIn(2) && { cents: 1000 + below(9000) });
    if (oneIn(shop.length < 18 ? 2 : 5) && shop.length < 26) shop.splice(below(shop.length + 1), 0, newProduct());
    if (oneIn(6) && shop.length > 14) shop.splice(below(shop.length), oneIn(8) ? 5 : 1);
    if (oneIn(10)) shop.push(...shop.splice(0, below(shop.length)).reverse());
  };

  let bad;
  const site = await startSite(({ query }) => {
    const page = Number(query.page ?? 1);
    const render = bad?.page === page ? BAD_PAGES[bad.kind] : pageOf;
    return render(shop.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE), page * PAGE_SIZE < shop.length && page + 1);
  });
  const truthNow = () =>
    new Map(shop.map(({ id, cents, photo }) => [site.url(`/items/${id}`), `${cents / 100} ${id}-${photo}.jpg`]));
  const factsOf = ({ price, image }) => `${price.amount} ${image.split('/').at(-1)}`;

  const receiver = await startReceiver();
  const sources = { shop: { wrapper: 'shop.elog', pages: site.url(), retries: 0 } };
  const definition = { every: '1h', sources, deliver: { hook: { webhook: receiver.url } } };
  const { folder, file } = pipeWith(definition, { 'shop.elog': WRAPPER });
  const [pipe, state] = [await readPipe(file), await openState(join(folder, 'state.db'))];
  const runtime = { state, presence: await Presence.join(state), robotsCache: new Map() };
  onTestFinished(() => runtime.presence.leave().then(() => state.destroy()));
  await registerPipe(runtime, pipe);
  const work = async () => {
    const run = await runDueSources(runtime, pipe);
    await emptyOutbox(runtime, pipe, { fail() {} });
    return run;
  };
  /** The process dies at a write, and another takes its place. */
  const dieAt = async (moment) => {
    await sql.raw(`create trigger death ${KILLS[moment]} begin select raise(abort, 'killed'); end`).execute(state);
    await work().catch((error) => expect(error.message).toBe('killed'));
    await sql`drop trigger death`.execute(state);
    await runtime.presence.leave();
    runtime.presence = await Presence.join(state);
  };

  const [truths, bodies, told] = [new Map(), new Map(), truthNow()];
  const counts = { added: 0, changed: 0, removed: 0, repeated: 0, unconfirmed: 0, failing: 0 };
  const hear = ({ body, json: { id, at, event, changes } }) => {
    if (bodies.has(id)) return (counts.repeated++, expect(body).toBe(bodies.get(id)));
    bodies.set(id, body);
    if (event === 'failing') counts.failing++;
    for (const { kind, key, name, record, old = record } of changes) {
      const change = `${kind} ${key} at ${at}`;
      expect(name).toBe(record.title);
      expect(told.get(key), change).toBe(kind === 'added' ? undefined : factsOf(old));
      expect(truths.get(at).get(key), change).toBe(kind === 'removed' ? undefined : factsOf(record));
      expect(truths.get(at).get(key), change).not.toBe(told.get(key));
      if (kind === 'removed') told.delete(key);
      else told.set(key, factsOf(record));
      counts[kind]++;
    }
  };

  await work();
  // A page that looks right and is wrong in two readings running cannot be told from the truth.
  let mayLookRight = true;
  let lastSound = -1;
  for (let reading = 0; reading < READINGS; reading++) {
    vi.setSystemTime(Date.now() + HOUR);
    const earlier = truthNow();
    evolve();
    const truth = truthNow();
    truths.set(new Date().toISOString(), truth);
    const kinds = Object.keys(BAD_PAGES).slice(0, mayLookRight ? undefined : -2);
    bad = oneIn(5) ? { kind: oneOf(kinds), page: 1 + below(Math.ceil(shop.length / PAGE_SIZE)) } : undefined;
    receiver.status = oneIn(15) ? 503 : 200;
    const run = oneIn(10) ? await dieAt(oneOf(Object.keys(KILLS))) : await work();
    receiver.received.splice(0).forEach(hear);

    const isSound = run !== undefined && !bad;
    const wasSound = lastSound === reading - 1;
    if (run?.nodes[0].unconfirmed) counts.unconfirmed++;
    if (bad || isSound) mayLookRight = isSound;
    if (isSound) lastSound = reading;
    if (!isSound || receiver.status !== 200) continue;
    expect(run.nodes[0].problem).toBeUndefined();
    // Only a removal may wait, and for one reading only.
    const mayWait = (key) => !truth.has(key) && (!wasSound || earlier.has(key));
    expect(new Map([...told].filter(([key]) => !mayWait(key))), `reading ${reading}`).toEqual(truth);
  }
  for (const [what, count] of Object.entries(counts)) expect(count, what).toBeGreaterThan(5);
});
