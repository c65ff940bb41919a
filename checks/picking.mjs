// Checks picking on real pages with lists: each field of one record is clicked in Chromium, and the saved wrapper's records
// are compared with the page's labels. With SCREENSHOTS set to a folder, a picture of each page is saved there.
//   node checks/picking.mjs CORPORA [CORPUS | CORPUS:held-out | SITE]...
// A blind click falls on the longest stretch of a value's text. An aimed one falls where the frame under the pointer
// shows the whole value, which for "by Ann Lee" is beside the link.
import { createHash } from 'node:crypto';
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../bench/support.mjs';
import { openWorkbench } from '../bench/workbench.mjs';
import { loadWrapper } from '../dist/index.js';

const LEAST_MEAN_F1 = { lists: { blind: 0.8, aimed: 0.95 }, catalogs: { blind: 0.85, aimed: 0.9 } };
/** The frame around a node is a little larger than the node. */
const FRAME_PIXELS = 6;

const [corpora, ...named] = process.argv.slice(2);
if (!corpora) {
  console.error('Name the folder of unpacked corpora: node checks/picking.mjs CORPORA');
  process.exit(2);
}

/** The third of the sites that is not looked at while picking is tuned. */
const isHeldOut = ({ id, url }) =>
  createHash('sha1')
    .update(url ? new URL(url).host : id)
    .digest()[0] %
    3 ===
  0;

function sitesOf(corpus) {
  const isNamed = (site) =>
    [corpus, site.id, isHeldOut(site) && `${corpus}:held-out`].some((name) => named.includes(name));
  const cases = JSON.parse(readFileSync(join(corpora, corpus, 'cases.json'), 'utf8'));
  return named.length > 0 ? cases.filter(isNamed) : cases;
}

const folder = scratchFolder();
const { page, show, clickAt, name, close } = await openWorkbench(folder);
page.on('dialog', (discarding) => discarding.accept());

/** Runs in the workbench. Finds the values of a record, in the first element that holds them all. */
function findValues(values) {
  const { body } = document.querySelector('iframe').contentDocument;
  const signsOf = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  const visible = [...body.querySelectorAll('*')].filter((element) => element.checkVisibility());
  const texts = visible.map((element) => signsOf(element.innerText ?? ''));
  const places = values.map(signsOf).map((signs) => visible.filter((_, at) => texts[at] === signs));
  const holdsAll = (element) => places.every((found) => found.some((place) => element.contains(place)));
  const record = visible.find((element) => holdsAll(element) && ![...element.children].some(holdsAll));
  window.values = places.map((found) => found.find((place) => record?.contains(place)));
}

/** Runs in the workbench. Gives points on a value, that on the longest stretch of its text first, and the sizes of its frame. */
function pointsOfValue(index) {
  const value = window.values[index];
  if (!value) return undefined;
  const walker = value.ownerDocument.createTreeWalker(value, NodeFilter.SHOW_TEXT);
  const stretches = [];
  while (walker.nextNode()) if (walker.currentNode.parentElement.checkVisibility()) stretches.push(walker.currentNode);
  stretches.sort((a, b) => b.data.trim().length - a.data.trim().length);
  const firstLineOf = (stretch) => {
    const range = value.ownerDocument.createRange();
    range.selectNode(stretch);
    return [...range.getClientRects()].filter(({ width }) => width > 0).slice(0, 1);
  };
  // A long post is taller than the window.
  const shown = value.ownerDocument.defaultView;
  stretches[0].parentElement.scrollIntoView({ block: 'center' });
  for (const { y } of firstLineOf(stretches[0])) shown.scrollBy(0, y - shown.innerHeight / 2);
  const lines = stretches.slice(0, 6).flatMap(firstLineOf);
  const points = lines.map(({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 }));
  const { right, top, bottom } = value.getBoundingClientRect();
  const wholes = [value, ...value.querySelectorAll('*')].filter(
    ({ innerText }) => innerText?.trim() === value.innerText.trim(),
  );
  const sizes = wholes.map((whole) => whole.getBoundingClientRect()).map(({ width, height }) => ({ width, height }));
  return { points: [...points, { x: right - 3, y: Math.min(top + 8, bottom - 1) }], sizes };
}

/** The first point at which the frame under the pointer is that of the whole value. */
async function aimAt({ points, sizes }) {
  const frame = await page.locator('iframe:visible').boundingBox();
  for (const point of points.filter(({ y }) => y > 0 && y < frame.height)) {
    await page.mouse.move(frame.x + point.x, frame.y + point.y);
    const shown = await page.evaluate(async () => {
      for (let count = 0; count < 3; count++) await new Promise(requestAnimationFrame);
      return document.querySelector('.hovered')?.getBoundingClientRect().toJSON();
    });
    const isShown = (size) => ['width', 'height'].every((side) => Math.abs(size[side] - shown[side]) <= FRAME_PIXELS);
    if (shown && sizes.some(isShown)) return point;
  }
  return points[0];
}

async function pick(record, isAimed) {
  await page.evaluate(findValues, Object.values(record));
  for (const [index, field] of Object.keys(record).entries()) {
    const place = await page.evaluate(pointsOfValue, index);
    if (!place) continue;
    await clickAt(isAimed ? await aimAt(place) : place.points[0]);
    await page.getByRole('toolbar', { name: 'The picked value' }).waitFor();
    if (await page.getByLabel('Name of the field').isVisible()) await name(field);
    else await page.getByRole('button', { name: 'Cancel' }).click();
  }
}

/** The records of the saved wrapper, as the page's text. */
async function savedRecords(wrapper, file) {
  const save = page.getByRole('button', { name: 'Save', exact: true });
  if (await save.isDisabled()) return [];
  await save.click();
  await page.getByText('Saved', { exact: true }).waitFor();
  return (await loadWrapper(wrapper)).extract(readFileSync(file), { raw: true });
}

function f1Of(found, labelled, fields) {
  const keyOf = (record) =>
    fields.map((field) => (record[field] ?? '').toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')).join();
  const left = labelled.map(keyOf);
  const right = found.map(keyOf).filter((key) => left.includes(key) && left.splice(left.indexOf(key), 1));
  return (2 * right.length) / (found.length + labelled.length);
}

let trials = 0;

async function scoreOf(corpus, { id, pages: [{ page: source, records }] }, isAimed) {
  const stem = `site${trials++}`;
  copyFileSync(join(corpora, corpus, source), join(folder, `${stem}.html`));
  await show(`${stem}.html`);
  const fields = [...new Set(records.flatMap(Object.keys))];
  await pick(
    records.find((record) => fields.every((field) => record[field])),
    isAimed,
  );
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: join(process.env.SCREENSHOTS, `${id.replace('/', '-')}.png`) });
  return f1Of(await savedRecords(join(folder, `${stem}.elog`), join(folder, `${stem}.html`)), records, fields);
}

const meanOf = (scores, way) => scores.reduce((sum, score) => sum + score[way], 0) / scores.length;
const summaryOf = (scores) =>
  `${meanOf(scores, 'blind').toFixed(3)} blind and ${meanOf(scores, 'aimed').toFixed(3)} aimed on ${scores.length} pages`;

let count = 0;
for (const [corpus, least] of Object.entries(LEAST_MEAN_F1)) {
  const scores = [];
  for (const site of sitesOf(corpus)) {
    const blind = await scoreOf(corpus, site, false);
    // Whoever has the right records already does not try again.
    const aimed = blind < 0.9 ? await scoreOf(corpus, site, true) : blind;
    console.log(`${site.id}: F1 ${blind.toFixed(2)} blind, ${aimed.toFixed(2)} aimed`);
    scores.push({ blind, aimed, isHeldOut: isHeldOut(site) });
  }
  if (scores.length === 0) continue;
  count += scores.length;
  const heldOut = scores.filter((score) => score.isHeldOut);
  console.log(`One click a field on ${corpus}: F1 ${summaryOf(scores)}`);
  if (heldOut.length > 0) console.log(`  held out: ${summaryOf(heldOut)}`);
  if (Object.keys(least).some((way) => meanOf(scores, way) < least[way])) process.exitCode = 1;
}
await close();
if (count === 0) throw new Error(`No corpus or site is named ${named.join(' or ')}`);
