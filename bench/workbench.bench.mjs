// In Chromium: from a click on a large page to its highlights, and the frames while a long table scrolls.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shopPage } from './pages.mjs';
import { median, report, scratchFolder } from './support.mjs';
import { openWorkbench } from './workbench.mjs';

const PRODUCTS = 1330;
const ROWS = 100_000;
const ROUNDS = 5;
const FIELDS = ['.name a', '.price', '.stock'];
const ON_TEXT = { position: { x: 8, y: 8 } };
/** A person takes at least this long to aim. */
const PAUSE_MS = 1000;

const folder = scratchFolder();
const { page, frame, show, name, close } = await openWorkbench(folder);
page.on('dialog', (discarding) => discarding.accept());

/** Runs in the workbench. Times the next click until the values in view are drawn as marked, and until all are. */
function timeNextClick(selector) {
  const shown = document.querySelector('iframe').contentDocument;
  const values = [...shown.querySelectorAll(`.product ${selector}`)];
  const lastInView = values.findLast((value) => value.getBoundingClientRect().top < shown.defaultView.innerHeight);
  const drawn = async (value) => {
    do await new Promise(requestAnimationFrame);
    while (!value.closest('[data-wrapsmith*=value]'));
    await new Promise((resolve) => setTimeout(resolve));
    return performance.now();
  };
  window.clickTimes = new Promise((resolve) => {
    const time = async () => {
      const start = performance.now();
      const ends = await Promise.all([lastInView, values.at(-1)].map(drawn));
      resolve(ends.map((end) => end - start));
    };
    shown.addEventListener('pointerup', time, { once: true, capture: true });
  });
}

const times = FIELDS.map(() => []);
let megabytes;
for (let round = 0; round < ROUNDS; round++) {
  const html = shopPage(round, PRODUCTS);
  megabytes = Buffer.byteLength(html) / 1e6;
  writeFileSync(join(folder, `page-${round}.html`), html);
  await show(`page-${round}.html`);
  await page.getByText('Found on this page').waitFor();
  for (const [index, selector] of FIELDS.entries()) {
    const value = frame.locator(`.product ${selector}`).first();
    await value.hover(ON_TEXT);
    await page.waitForTimeout(PAUSE_MS);
    await page.evaluate(timeNextClick, selector);
    await value.click(ON_TEXT);
    times[index].push(await page.evaluate(() => window.clickTimes));
    await name(`field${index}`);
  }
}
const spread = (some) => `${median(some).toFixed(0)} ms (slowest ${Math.max(...some).toFixed(0)})`;
const shown = (pairs) =>
  `in view ${spread(pairs.map(([inView]) => inView))}, all ${spread(pairs.map(([, all]) => all))}`;
report(`first click, which finds ${PRODUCTS} items in ${megabytes.toFixed(1)} MB`, shown(times[0]), '200 ms');
report('further clicks', shown(times.slice(1).flat()), '200 ms');

/** Runs in the workbench. Scrolls by `step` pixels in each frame, and gives the times between the frames. */
async function scroll(grid, step) {
  const stamps = [];
  for (let frame = 0; frame < 200; frame++) {
    grid.scrollTop += step;
    stamps.push(await new Promise(requestAnimationFrame));
  }
  return stamps.slice(1).map((stamp, index) => stamp - stamps[index]);
}

const rows = Array.from(
  { length: ROWS },
  (_, row) => `Item ${row},${(row % 997) + 0.5},In stock,https://shop.example/${row}`,
);
writeFileSync(join(folder, 'long.csv'), `name,price,stock,url\n${rows.join('\n')}`);
await show('long.csv');
for (const [way, step] of Object.entries({ 'by the wheel': 60, 'by the scroll bar': 14_000 })) {
  const frames = await page.getByRole('grid').evaluate(scroll, step);
  const perSecond = (1000 * frames.length) / frames.reduce((sum, time) => sum + time);
  report(`${ROWS.toLocaleString('en')} rows, scrolled ${way}`, `${perSecond.toFixed(0)} frames a second`, '60');
}
await close();
