import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeChange } from '../../src/pipes/changes/describe.js';
import { deliveryTo } from '../../src/pipes/watch/targets.js';
import { watch } from '../../src/pipes/watch/watch.js';
import { folderWith } from '../support/cli.js';
import { startSite } from '../support/site.js';
import { runOnce, setEnvironment, shopPage, startCommand, startReceiver, until } from './support.js';

const shop = (price) => shopPage(['Lamp', 'Vase', 'Rug', 'Chair'].map((name, n) => [name, `€${n ? 50 + n : price}`]));
const notice = (hours, news) => `<h1>Library</h1><p id=hours>Open ${hours}</p><p>The reading room ${news}.</p>`;

async function watching(settings) {
  const routes = {};
  const [site, folder] = [await startSite(routes), folderWith()];
  const look = async (page, more) => {
    routes['/'] = page;
    const lines = [];
    const onChanges = (changes) => lines.push(...changes.map(describeChange));
    const output = join(folder, 'page.pipe.yaml');
    await watch(site.url(), { output, once: true, onChanges, reporter: { warn() {} }, ...settings, ...more });
    return lines;
  };
  return { folder, look };
}

test('the command writes a pipe, and goes on to alert of a changed record until it is stopped', async () => {
  const routes = { '/lamps': shop(30) };
  const [site, receiver, cwd] = [await startSite(routes), await startReceiver(), folderWith()];
  const command = startCommand(['watch', site.url('/lamps'), '--every', '1s', '--notify', receiver.url], { cwd });
  await until(() => expect(command.output).toContain('The baseline of page has 4 records'));
  routes['/lamps'] = shop(25);
  await until(() => expect(receiver.received).toHaveLength(1));
  expect(receiver.received[0].json.text).toBe('~ Lamp: price 30 EUR → 25 EUR');
  expect(await command.stop('SIGINT')).toBe(0);
  expect(readFileSync(join(cwd, `127-0-0-1-${site.port}-lamps.pipe.yaml`), 'utf8')).toContain('every: 1s');
});

test('a page with no records is watched as lines of text', async () => {
  const { look } = await watching();
  expect(await look(notice('9 to 5', 'is closed'))).toEqual([]);
  expect(await look(notice('9 to 6', 'is closed'))).toEqual(['+ Open 9 to 6', '- Open 9 to 5']);
});

test('with a selector, the rest of the page goes unwatched', async () => {
  const { look } = await watching({ select: '#hours' });
  await look(notice('9 to 5', 'is closed'));
  expect(await look(notice('9 to 5', 'is open'))).toEqual([]);
  expect(await look(notice('9 to 6', 'is open'))).toHaveLength(2);
});

test.each([
  ['records', shop(30), shop(25)],
  ['lines', notice('9 to 5', '<a href="a.pdf">is closed</a>'), notice('9 to 5', '<a href="b.pdf">is closed</a>')],
])('a login in the address of %s stays out of alerts, and of files that others may read', async (_what, ...pages) => {
  const login = `Basic ${btoa('me:SECRET')}`;
  const site = await startSite(({ headers }) => (headers.authorization === login ? pages[0] : { status: 401 }));
  const [receiver, folder] = [await startReceiver(), folderWith()];
  const output = join(folder, 'page.pipe.yaml');
  const options = { output, once: true, notify: [receiver.url, join(folder, 'a.atom')], reporter: { warn() {} } };
  await watch(site.url().replace('//', '//me:SECRET@'), options);
  pages.shift();
  expect((await runOnce(output)).changes).toHaveLength(1);
  expect(receiver.received[0].body).not.toContain('SECRET');
  const files = readdirSync(folder).filter((name) => name !== '.wrapsmith');
  const holders = files.filter((name) => readFileSync(join(folder, name), 'utf8').includes('SECRET'));
  expect(holders.map((name) => [name, statSync(join(folder, name)).mode & 0o77])).toEqual([['page.private.txt', 0]]);
});

test('a list is keyed by the addresses of its items and not of their photos, and alerts name them', async () => {
  const card = (name, price, photo) =>
    `<li class=item><img src="/${photo}.svg"><h2><a href="/p/${name}">${name} of oak</a></h2><p class=price>$${price}.90</p></li>`;
  const page = (...first) =>
    `<html lang=en-US><ul>${card('Lamp', ...first)}${['Desk', 'Bed', 'Bench'].map((name) => card(name, 80, name)).join('')}</ul></html>`;
  const { look } = await watching();
  await look(page(59, 'old'));
  expect(await look(page(49, 'new'))).toEqual([
    expect.stringMatching(/^~ Lamp of oak: price 59.90 USD → 49.90 USD, image /),
  ]);
});

test('a product that gets another address is still the same', async () => {
  const card = (name, price, path) =>
    `<li class=item><h2><a href="/${path}/${name}">${name} of oak</a></h2><p class=price>$${price}</p></li>`;
  const page = (price, path) =>
    `<ul>${card('Lamp', price, path)}${['Desk', 'Bed', 'Bench'].map((name) => card(name, 80, 'p')).join('')}</ul>`;
  const { look } = await watching();
  await look(page(59, 'p'));
  expect(await look(page(49, 'sale'))).toEqual([expect.stringMatching(/^~ Lamp of oak: price 59 USD → 49 USD, url /)]);
});

test('a pipe from other settings is not overwritten', async () => {
  const { look } = await watching();
  await look(shop(30));
  await expect(look(shop(30), { every: '5m' })).rejects.toThrow('this file exists');
});

test.each([
  [{ every: 'often' }, 'is not an interval'],
  [{ notify: 'somebody' }, 'alerts cannot be sent to "somebody"'],
  [{ notify: 'me@example.org' }, 'PIPE_SMTP=smtp://user:password@'],
  [{ select: '#missing' }, 'selects nothing'],
  [{ when: 'price dropped' }, 'expected a comparison'],
  [{ when: 'prise fell' }, 'Did you mean "price"?'],
])('%j is refused, and leaves no file', async (settings, message) => {
  const { look, folder } = await watching(settings);
  await expect(look(shop(30))).rejects.toThrow(message);
  expect(readdirSync(folder)).toEqual([]);
});

test.each([
  ['${PIPE_SLACK}', { webhook: '${PIPE_SLACK}' }],
  ['mailto:me@example.org', { mail: 'me@example.org', smtp: '${PIPE_SMTP}' }],
  ['news.atom', { atom: 'news.atom' }],
])('the target %s gets a delivery in its own form', (target, delivery) => {
  setEnvironment({ PIPE_SLACK: 'https://hooks.slack.com/services/x', PIPE_SMTP: 'smtp://mail.example' });
  expect(deliveryTo(target)[1]).toMatchObject(delivery);
});
