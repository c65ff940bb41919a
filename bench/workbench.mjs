// The workbench in Chromium, for the benchmark, the check on real pages and the README's picture.
import { importSource } from './support.mjs';

const { launchChromium, open } = await importSource('fetch/chromium.ts', 'server/open.ts');
const PATIENCE_MS = 120_000;

/** Serves a folder, and shows its start screen. */
export async function openWorkbench(folder, browserOptions = {}) {
  const server = await open(undefined, { dir: folder, port: 0, launch: false });
  const browser = await launchChromium();
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, ...browserOptions });
  page.setDefaultTimeout(PATIENCE_MS);
  // Saved pages name styles and images on the web. The server is not asked for those, so nothing leaves this machine.
  await page.route(/\/asset\?url=(?!file)/, (route) => route.fulfill({ contentType: 'text/css', body: '' }));
  await page.goto(server.url);
  return {
    page,
    frame: page.locator('iframe:visible').contentFrame(),
    /** Opens a file of the folder, and waits until it is on the screen. */
    async show(file) {
      await page.goto(`${new URL(server.url).origin}/#/open/${encodeURIComponent(file)}`);
      await page.waitForURL(/#\/(?:builder|data)/);
      await page.locator('[aria-busy=false] > iframe, [role=grid]').waitFor();
    },
    /** Clicks a point of the shown page, whatever lies over it. */
    async clickAt({ x, y }) {
      const frame = await page.locator('iframe:visible').boundingBox();
      await page.mouse.click(frame.x + x, frame.y + y);
    },
    /** Names the field that a click has made. */
    async name(text) {
      await page.getByLabel('Name of the field').fill(text);
      await page.keyboard.press('Enter');
      await page.getByText('Click a value to make a field').waitFor();
    },
    close: () => browser.close().then(server.close),
  };
}
