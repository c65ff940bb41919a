// Checks picking on real result pages: each field of one record is clicked in Chromium, and the saved wrapper's records are
// compared with the page's labels. With SCREENSHOTS set to a folder, a picture of each page is saved there.
//   node checks/picking.mjs CORPORA [SITE...]
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../bench/support.mjs';
import { openWorkbench } from '../bench/workbench.mjs';
import { loadWrapper } from '../dist/index.js';

const LEAST_MEAN_F1 = 0.8;

const [corpora, ...named] = process.argv.slice(2);
if (!corpora) {
  console.error('Name the folder of unpacked corpora: node checks/picking.mjs CORPORA');
  process.exit(2);
}
const cases = JSON.parse(readFileSync(join(corpora, 'lists/cases.json'), 'utf8'));
const sites = named.length > 0 ? cases.filter(({ id }) => named.includes(id)) : cases;
const folder = scratchFolder();
const { page, show, clickAt, name, close } = await openWorkbench(folder);
page.on('dialog', (discarding) => discarding.accept());

/** Runs in the workbench. Gives a point on one value of a record, in the first element that holds them all. */
function pointOfValue({ values, index }) {
  const { body } = document.querySelector('iframe').contentDocument;
  const signsOf = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  const visible = [...body.querySelectorAll('*')].filter((element) => element.checkVisibility());
  const texts = visible.map((element) => signsOf(element.innerText ?? ''));
  const places = values.map(signsOf).map((signs) => visible.filter((_, at) => texts[at] === signs));
  const holdsAll = (element) => places.every((found) => found.some((place) => element.contains(place)));
  const record = visible.find((element) => holdsAll(element) && ![...element.children].some(holdsAll));
  const value = places[index].find((place) => record?.contains(place));
  if (!value) return undefined;
  // A person clicks the longest stretch of a value's text.
  const walker = body.ownerDocument.createTreeWalker(value, NodeFilter.SHOW_TEXT);
  const stretches = [];
  while (walker.nextNode()) if (visible.includes(walker.currentNode.parentElement)) stretches.push(walker.currentNode);
  const [longest] = stretches.sort((a, b) => b.data.trim().length - a.data.trim().length);
  longest.parentElement.scrollIntoView({ block: 'center' });
  const range = body.ownerDocument.createRange();
  range.selectNode(longest);
  const [{ x, y, width, height }] = [...range.getClientRects()].filter((box) => box.width > 0);
  return { x: x + width / 2, y: y + height / 2 };
}

async function pick(record) {
  for (const [index, field] of Object.keys(record).entries()) {
    const point = await page.evaluate(pointOfValue, { values: Object.values(record), index });
    if (!point) continue;
    await clickAt(point);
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

let sum = 0;
for (const [number, { id, pages }] of sites.entries()) {
  const [{ page: source, records }] = pages;
  const stem = `site${number}`;
  copyFileSync(join(corpora, 'lists', source), join(folder, `${stem}.html`));
  await show(`${stem}.html`);
  const fields = [...new Set(records.flatMap(Object.keys))];
  await pick(records.find((record) => fields.every((field) => record[field])));
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${id}.png`) });
  const found = await savedRecords(join(folder, `${stem}.elog`), join(folder, `${stem}.html`));
  const f1 = f1Of(found, records, fields);
  console.log(`${id}: ${found.length} records for ${records.length} labelled, F1 ${f1.toFixed(2)}`);
  sum += f1;
}
await close();
console.log(`One click a field gives a mean F1 of ${(sum / sites.length).toFixed(3)} on ${sites.length} real pages`);
if (!(sum / sites.length >= LEAST_MEAN_F1)) process.exitCode = 1;
