// Real processes are killed while they read, commit and deliver. Each page's number rises with every request, so the
// changes that arrive must form one unbroken chain for each pipe.
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { folderWith } from '../support/cli.js';
import { hasPostgres } from '../support/postgres.js';
import { startSite } from '../support/site.js';
import { SHOP_WRAPPER, shopPage, startCommand, startReceiver, until, withPostgres } from './support.js';

const KILLS = 4;
const PIPES = Array.from({ length: 6 }, (_, index) => `p${index}`);
const PATIENCE = 900_000;
const pauses = (longest) => fc.sample(fc.noBias(fc.nat(longest)), { numRuns: KILLS, seed: 1 });

async function startScene() {
  const numbers = Object.fromEntries(PIPES.map((name) => [name, 0]));
  let phase = 'baseline';
  const site = await startSite(({ query: { pipe } }) =>
    shopPage([['Counter', phase === 'rising' ? ++numbers[pipe] : numbers[pipe]]]),
  );
  const receiver = await startReceiver();
  // A slow answer leaves time to die between a message's arrival and the note that it has arrived.
  receiver.beforeAnswer = () => sleep(150);
  const pipeOf = (name) => ({
    every: '1s',
    sources: { shop: { wrapper: 'shop.elog', pages: site.url(`/?pipe=${name}`) } },
    deliver: { hook: { webhook: receiver.url } },
  });
  const files = PIPES.map((name) => [`${name}.pipe.yaml`, JSON.stringify(pipeOf(name))]);
  const folder = folderWith({ ...Object.fromEntries(files), 'shop.elog': SHOP_WRAPPER });
  const messages = () => [...new Map(receiver.received.map(({ json }) => [json.id, json])).values()];
  const chainOf = (name) => messages().flatMap(({ pipe, changes }) => (pipe === name ? changes : []));

  return {
    receiver,
    start: (command, ...flags) => startCommand([command, folder, '--allow-private', '127.0.0.1', ...flags]),
    /** Lets the numbers rise, once every pipe has its baseline at 0. */
    async begin(...processes) {
      const baselines = () => processes.flatMap(({ output }) => output.match(/"baseline"/g) ?? []);
      await until(() => expect(baselines()).toHaveLength(PIPES.length));
      phase = 'rising';
    },
    async nextMessage() {
      const count = receiver.attempts.length;
      await until(() => expect(receiver.attempts.length).toBeGreaterThan(count));
    },
    /** Holds back the answer to a message until `strike` is done, so that the message has to be repeated. */
    async whileDelivering(strike) {
      const usual = receiver.beforeAnswer;
      await new Promise((resolve) => {
        let struck;
        receiver.beforeAnswer = () => (struck ??= strike().then(resolve));
      });
      receiver.beforeAnswer = usual;
    },
    async expectNothingLost() {
      await until(() => expect(Object.values(numbers)).not.toContain(0));
      phase = 'settled';
      await until(() => {
        for (const name of PIPES) expect(chainOf(name).at(-1)?.record.price).toBe(numbers[name]);
      });
      // A gap would be a lost change, and an overlap a repeat under another key.
      for (const chain of PIPES.map(chainOf)) {
        expect(chain.map(({ old }) => old.price)).toEqual([0, ...chain.slice(0, -1).map(({ record }) => record.price)]);
      }
      expect(messages().filter(({ event }) => event !== 'changes')).toEqual([]);
      const bodies = new Map();
      for (const { headers, body } of receiver.attempts) {
        expect(body).toBe(bodies.get(headers['idempotency-key']) ?? body);
        bodies.set(headers['idempotency-key'], body);
      }
      expect(receiver.attempts.length, 'some message was repeated').toBeGreaterThan(bodies.size);
    },
  };
}

const isUp = (process) => until(() => expect(process.output).toMatch(/"(listening|working)"/));

test(`a server that is killed ${KILLS} times loses no change`, { timeout: PATIENCE }, async () => {
  const scene = await startScene();
  let server = scene.start('serve', '--port', '0');
  await scene.begin(server);
  for (const [round, pause] of pauses(400).entries()) {
    const kill = () => server.stop('SIGKILL');
    await (round === 0 ? scene.whileDelivering(kill) : sleep(pause).then(kill));
    server = scene.start('serve', '--port', '0');
    // Some die as they start.
    if (round !== 2) await isUp(server);
  }
  await scene.expectNothingLost();
});

describe.skipIf(!hasPostgres)('three workers lose no change', { timeout: PATIENCE }, () => {
  const postgres = withPostgres();

  async function startWorkers() {
    const [scene, database] = [await startScene(), await postgres().newDatabase()];
    const start = () => scene.start('worker', '--database', database);
    const workers = [start(), start(), start()];
    await scene.begin(...workers);
    return { scene, workers, start };
  }

  test(`when one of them is killed, ${KILLS} times, and then all`, async () => {
    const { scene, workers, start } = await startWorkers();
    for (const [round, pause] of pauses(300).entries()) {
      const victim = round % workers.length;
      await isUp(workers[victim]);
      await sleep(pause);
      await workers[victim].stop('SIGKILL');
      workers[victim] = start();
    }
    await scene.whileDelivering(() => Promise.all(workers.map((each) => each.stop('SIGKILL'))));
    start();
    await scene.expectNothingLost();
  });

  test('across restarts of PostgreSQL, and while the receiver is down', async () => {
    const { scene, workers } = await startWorkers();
    for (const downFor of [0, 1500, 300]) {
      await scene.nextMessage();
      await postgres().restart(() => sleep(downFor));
    }
    await scene.nextMessage();
    scene.receiver.status = 503;
    await scene.nextMessage();
    await sleep(2000);
    scene.receiver.status = 200;
    await scene.expectNothingLost();
    expect(await Promise.all(workers.map((each) => each.stop('SIGTERM')))).toEqual([0, 0, 0]);
  });
});
