import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchChromium } from '../../src/fetch/chromium.js';
import { COMMAND_LINE } from '../../workbench/ui/messages.js';
import { hasChromium } from '../support/browser.js';
import { bin, folderWith } from '../support/cli.js';

const PATIENCE_MS = 40_000;

/** The options of a test or suite that needs Chromium. */
export const IN_CHROMIUM = { skip: !hasChromium, timeout: 300_000 };
if (!hasChromium) console.warn('Chromium was not found, so the tests of the workbench in a browser are skipped.');

export const eventually = (read) => expect.poll(read, { timeout: PATIENCE_MS, interval: 100 });

/** Runs `wrapsmith open` in a folder. Gives its link, the `headers` that let a request in, and the way to end it. */
export async function startServer(folder, words = []) {
  const options = { cwd: folder, stdio: ['ignore', 'pipe', 'ignore'] };
  const child = spawn(process.execPath, [bin, 'open', ...words, '--no-launch', '--port', '0'], options);
  const ended = once(child, 'exit');
  const url = String((await once(child.stdout, 'data'))[0]).trim();
  const { origin, searchParams } = new URL(url);
  const headers = { authorization: `Bearer ${searchParams.get('token')}` };
  return { url, origin, headers, stop: () => child.kill() && ended };
}

/** One browser for the tests of a file. Gives the function that opens the workbench in it. */
export function withBrowser() {
  let browser;
  beforeAll(async () => void (browser = await launchChromium()));
  afterAll(() => browser.close());
  return async (files, ...words) => {
    const folder = folderWith(files);
    const server = await startServer(folder, words);
    const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, reducedMotion: 'reduce' });
    const page = await context.newPage();
    const faults = watchFaults(page, server.origin);
    onTestFinished(async ({ task }) => {
      if (task.result.state === 'fail') await keepPicture(page, `failed-${task.name.replace(/\W+/g, '-')}`);
      await context.close();
      await server.stop();
      expect(faults).toEqual([]);
    });
    await page.goto(server.url);
    return { page, folder, faults, origin: server.origin, stop: server.stop, ...handlesOf(page) };
  };
}

/** Console errors, and requests to anywhere but the server. */
export function watchFaults(page, origin) {
  const faults = [];
  page.setDefaultTimeout(PATIENCE_MS);
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('pageerror', (error) => faults.push(error.message));
  page.on(
    'response',
    (response) => /^http/.test(response.url()) && !response.url().startsWith(origin) && faults.push(response.url()),
  );
  return faults;
}

function handlesOf(page) {
  const button = (name) => page.getByRole('button', { name, exact: true });
  const frame = page.locator('iframe:visible').first().contentFrame();
  const rows = () =>
    page
      .locator('.grid-body [role=row]')
      .evaluateAll((all) => all.map((row) => [...row.children].slice(1).map((cell) => cell.textContent)));
  return {
    button,
    frame,
    rows,
    /** Reads an element of the shown page from outside, since the frame would log a script in it as blocked. */
    async readShown(selector, read) {
      const find = (css) => document.querySelector('iframe')?.contentDocument.querySelector(css);
      return (await page.waitForFunction(find, selector)).evaluate(read);
    },
    /** Waits until the server has all that the tab keeps there. */
    saved: () => page.locator('[data-saved=true]').waitFor(),
    column: async (index) => (await rows()).map((cells) => cells[index]),
    tab: (name) => page.getByRole('tab', { name }).click(),
    /** Names the field that a click has made. */
    async name(text) {
      await page.getByLabel('Name of the field').fill(text);
      await page.keyboard.press('Enter');
      await page.getByText('Click a value to make a field').waitFor();
    },
    async downloaded(click) {
      const [download] = await Promise.all([page.waitForEvent('download'), click()]);
      return readFileSync(await download.path(), 'utf8');
    },
  };
}

/** With SCREENSHOTS set to a folder, pictures are saved there. */
async function keepPicture(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
}

/** Runs in the tab. The controls that lie beyond its right edge, with nothing to scroll them into view. */
function controlsOffScreen() {
  const scrolls = (part) =>
    part && (/auto|scroll/.test(getComputedStyle(part).overflowX) || scrolls(part.parentElement));
  return [...document.querySelectorAll('button, a, input, select')]
    .filter((control) => control.getBoundingClientRect().right > innerWidth + 1 && !scrolls(control.parentElement))
    .map((control) => control.outerHTML.slice(0, 120));
}

/** Fails where a control runs off a window that is 800 px wide. */
export async function checkNarrow(page, name) {
  const size = page.viewportSize();
  await page.setViewportSize({ width: 800, height: 700 });
  await keepPicture(page, `${name}-narrow`);
  expect.soft(await page.evaluate(controlsOffScreen), name).toEqual([]);
  await page.setViewportSize(size);
}

/** Fails on a serious finding of axe in either theme, and on a message that names a flag or a command. */
export async function checkScreen(page, name) {
  const messages = await page.locator('.note, .empty').allTextContents();
  expect.soft(messages.filter((message) => message.match(COMMAND_LINE))).toEqual([]);
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
    await keepPicture(page, `${name}-${colorScheme}`);
    const options = {
      iframes: false,
      resultTypes: ['violations'],
      ...(colorScheme === 'dark' && { runOnly: ['color-contrast'] }),
    };
    const { violations } = await page.evaluate((settings) => window.axe.run(settings), options);
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect
      .soft(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${name}, ${colorScheme}: ${id}: ${html}`)))
      .toEqual([]);
  }
  await page.emulateMedia({ colorScheme: 'light' });
}

/** Runs in the tab. Gives the points just inside the start of one text and the end of another. */
function pointsAround(texts) {
  const frame = document.querySelector('iframe');
  const shown = frame?.contentDocument ?? document;
  const origin = frame?.getBoundingClientRect() ?? { left: 0, top: 0 };
  return texts.map((text, index) => {
    const walker = shown.createTreeWalker(shown.body, NodeFilter.SHOW_TEXT);
    while (walker.nextNode() && !walker.currentNode.data.includes(text));
    const range = shown.createRange();
    range.setStart(walker.currentNode, walker.currentNode.data.indexOf(text) + index * text.length);
    const { left, top, height } = range.getBoundingClientRect();
    return { x: origin.left + left + (index ? -1 : 1), y: origin.top + top + height / 2 };
  });
}

/** Drags the mouse over a text, or from one to another, in a tab or in the page that it shows. */
export async function dragOver(page, from, to = from) {
  const [start, end] = await page.evaluate(pointsAround, [from, to]);
  // Playwright's own drag waits for a timer in each frame, and none runs in a shown page.
  const devTools = await page.context().newCDPSession(page);
  const send = (type, point) =>
    devTools.send('Input.dispatchMouseEvent', { type, ...point, button: 'left', clickCount: 1 });
  await send('mousePressed', start);
  await send('mouseMoved', start);
  await send('mouseMoved', end);
  await send('mouseReleased', end);
}
