import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startReceiver } from '../pipes/support.js';
import { startSite } from '../support/site.js';
import { checkNarrow, checkScreen, eventually, IN_CHROMIUM, withBrowser } from './support.js';

const PRODUCTS = { 'Brass lamp': 20, 'Oak desk': 90, 'Wool rug': 35, 'Glass carafe': 22, 'Linen cushion': 31 };
const listOf = (products, item) =>
  `<!doctype html><title>Shop</title><h1>Shop</h1><main>${Object.entries(products).map(item).join('')}</main>`;
const oldDesign = ([name, price]) => `<div class="product"><h3>${name}</h3><p class="price">$${price}.00</p></div>`;
const withMaker = (product, index) =>
  oldDesign(product).replace('</div>', `<i class="maker">Studio ${'ABCDE'[index]}</i></div>`);
const newDesign = ([name, price]) =>
  `<article class="tile"><h2 class="title">${name}</h2><span class="cost">$${price}.00</span></article>`;

/** The maker has moved, and has nothing in common with its old values. */
const withNewMaker = (product, index) =>
  newDesign(product).replace('>', `><ul><li>Free returns<li><b>${7001 + index}</b></ul>`);

/** The browser logs each refusal of the server, also those that the screen expects. */
function allowRefusals(faults, statuses) {
  onTestFinished(() => void faults.splice(0, Infinity, ...faults.filter((fault) => !statuses.test(fault))));
}

describe('the pipes screen', IN_CHROMIUM, () => {
  const open = withBrowser();

  /** Takes the offered list of a shop, and makes a pipe of it with the mouse. */
  async function watchedShop(design = oldDesign) {
    const routes = { '/': listOf(PRODUCTS, design) };
    const workbench = await open({}, (await startSite(routes)).url());
    const { page, button } = workbench;
    await page.getByText('A list of 5 items').click();
    await button('Watch').click();
    await page.getByRole('dialog').waitFor();
    const create = async () => {
      await button('Create').click();
      await page.getByText('wrapper · 5 records').waitFor();
      await page.locator('[data-id^=sources]').getByRole('img', { name: 'healthy' }).waitFor();
    };
    return { ...workbench, routes, create };
  }

  test('a pipe is made, extended in its graph, and alerts', async () => {
    const { page, folder, button, tab, routes, create } = await watchedShop();
    await checkScreen(page, 'new-pipe');
    await create();
    routes['/'] = listOf({ ...PRODUCTS, 'Oak desk': 70 }, oldDesign);
    await button('Run now').click();
    await tab('Alerts');
    await page.getByRole('row', { name: /sent Oak desk price 90.00 USD 70.00 USD/ }).waitFor();
    await checkScreen(page, 'alerts');
    await checkNarrow(page, 'alerts');
    const feed = await page.getByLabel('Address of alerts', { exact: true }).inputValue();
    expect(await (await fetch(feed)).text()).toContain('Oak desk');
    await tab('Changes');
    await page.getByRole('row', { name: /changed Oak desk/ }).waitFor();
    await tab('Runs');
    await page.getByText('5 records, 1 changed').waitFor();
    await checkScreen(page, 'runs');
    await tab('Chart');
    await page.getByRole('img', { name: 'price over time' }).waitFor();
    routes['/'] = listOf({ ...PRODUCTS, 'Oak desk': 65 }, oldDesign);
    await button('Run now').click();
    await page.getByText('Oak desk 65.00 USD').waitFor();
    await checkScreen(page, 'chart');

    await tab('Graph');
    await button('Stage').click();
    await page.getByRole('menuitem', { name: 'filter' }).click();
    await page.getByRole('textbox', { name: /^Filter/ }).fill('price < 30');
    await page.keyboard.press('Enter');
    const handle = (id, side) => page.locator(`[data-id="${id}"] .react-flow__handle-${side}`);
    await handle('stages/filter', 'right').dragTo(handle('deliver/alerts', 'left'), { steps: 4 });
    await checkScreen(page, 'graph');
    const size = page.viewportSize();
    await page.setViewportSize({ width: 800, height: 700 });
    await eventually(async () => (await page.locator('[data-id^=deliver]').boundingBox()).x).toBeLessThan(550);
    await checkNarrow(page, 'graph');
    await page.setViewportSize(size);
    await button('Save').click();
    await eventually(() => readFileSync(join(folder, 'records.pipe.yaml'), 'utf8')).toMatch(
      /filter: "price < 30"[^]*alerts:\n.*\n +from: filter/,
    );
    await button('Run now').click();
    await page.getByText('filter · 2 records').waitFor();
  });

  test('a repair is rejected, brought back, given a field that it lost, and accepted', async () => {
    const { page, folder, button, routes, create, readShown } = await watchedShop(withMaker);
    await create();
    routes['/'] = listOf(PRODUCTS, withNewMaker);
    await button('Run now').click();
    await button('Reject').click();
    await button('Undo').click();
    await button('Accept, and drop maker').waitFor();
    expect(await button('Accept this reading').count()).toBe(0);
    const card = page.getByRole('region', { name: 'Repair of' });
    expect(await card.evaluate(({ scrollHeight, clientHeight }) => scrollHeight - clientHeight)).toBe(0);
    await checkScreen(page, 'repair');
    await checkNarrow(page, 'repair');
    await button('Point at maker').click();
    await readShown('b', () => true);
    await page.locator('iframe').contentFrame().getByText('7002').click();
    await eventually(() => page.getByLabel('Value', { exact: true }).inputValue()).toBe('7002');
    await checkScreen(page, 'pointing');
    await button('Use this value').click();
    await page.getByRole('cell', { name: '7001' }).waitFor();
    await button('Accept').click();
    await page.getByText('The old wrapper is kept as').waitFor();
    await page.getByRole('heading', { name: 'wrapper healthy' }).waitFor();
    expect(readFileSync(join(folder, 'records.elog'), 'utf8')).toMatch(/\.cost[^]*^maker\(|^maker\([^]*\.cost/m);
  });

  test('edits outlast a reload, never replace those on disk unasked, and end with their pipe', async () => {
    const text = 'sources:\n  shop: { text: a.html }\n';
    const files = { 'a.pipe.yaml': text, 'a.html': '<p>Open daily</p></html>' };
    const { page, folder, faults, button, tab, saved } = await open(files);
    allowRefusals(faults, /status of 40[49]/);
    const file = join(folder, 'a.pipe.yaml');
    const type = async (more) => {
      await tab('YAML');
      await page.getByRole('textbox', { name: "The pipe's text" }).click();
      await page.keyboard.press('Control+End');
      await page.keyboard.insertText(more);
    };
    await page.getByRole('link', { name: 'Pipes' }).click();
    await type('title: "Mine');
    await saved();
    await page.reload();
    await page.getByText('The text has a fault').waitFor();
    expect(await button('Stage').count()).toBe(0);
    await type('"');

    appendFileSync(file, 'keep: 7d\n');
    await page.keyboard.press('Control+s');
    await button('Replace it with mine').waitFor();
    await checkScreen(page, 'overtaken');
    await checkNarrow(page, 'overtaken');
    expect(readFileSync(file, 'utf8')).toBe(`${text}keep: 7d\n`);
    await button('Replace it with mine').click();
    await eventually(() => readFileSync(file, 'utf8')).toBe(`${text}title: "Mine"`);
    await type('\nkeep: 8d');
    await page.keyboard.press('Control+s');
    await eventually(() => readFileSync(file, 'utf8')).toContain('8d');

    await type('\n# Left over');
    await button('Delete this pipe').click();
    await button('Delete').click();
    await button('New pipe').click();
    await page.getByRole('textbox', { name: 'Page' }).fill('a.html');
    await button('Create').click();
    await button('Run now').waitFor();
    expect(readFileSync(file, 'utf8')).toContain('every: 1h');
    await tab('YAML');
    expect(await page.getByRole('textbox', { name: "The pipe's text" }).textContent()).not.toContain('Left over');
  });

  test('a pipe is paged through, takes a reading, shows its failing delivery, and is paused and renamed', async () => {
    const receiver = await startReceiver();
    const csv = (count, price) =>
      `name,price\n${Array.from({ length: count }, (_, n) => `Item ${n},${price}\n`).join('')}`;
    const definition = {
      every: '1h',
      sources: { shop: { file: 'shop.csv', key: 'name' } },
      stages: { cheap: { from: 'shop', filter: 'price < 0' } },
      deliver: { hook: { from: 'shop', webhook: receiver.url, retries: 0 }, out: { from: 'cheap', file: 'out.csv' } },
    };
    const { page, folder, faults, button, tab } = await open({
      'a.pipe.yaml': JSON.stringify(definition),
      'shop.csv': csv(130, 1),
    });
    allowRefusals(faults, /status of 404/);
    const listed = (name) => page.getByRole('complementary', { name: 'Pipes' }).getByRole('link', { name }).waitFor();
    const show = (text) => (writeFileSync(join(folder, 'shop.csv'), text), button('Run now').click());
    await page.getByRole('link', { name: 'Pipes' }).click();
    await page.getByText('file · 130 records').waitFor();
    receiver.status = 500;
    await show(csv(130, 2));
    await listed(/a failing/);
    await checkScreen(page, 'failing-delivery');
    await tab('Changes');
    await button('Older').click();
    await eventually(() => page.getByRole('row').count()).toBe(31);
    await checkNarrow(page, 'changes');
    await button('Newer').click();
    await eventually(() => page.getByRole('row').count()).toBe(101);

    await show(csv(3, 2));
    await button('Accept this reading').waitFor();
    await checkScreen(page, 'health');
    await checkNarrow(page, 'health');
    receiver.status = 200;
    await button('Accept this reading').click();
    await listed(/a healthy/);

    await button('Pause this pipe').click();
    await listed(/a paused/);
    await button('Rename this pipe').click();
    await page.getByLabel('New name').fill('lamps');
    await button('Rename').click();
    await listed(/lamps paused/);
    await button('Resume').click();
    await page.getByText('file · 3 records').waitFor();
    await listed(/lamps healthy/);
  });
});
