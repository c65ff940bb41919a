// Checks that ordinary pages are taken neither for obstacles nor for cut off, and that the same pages are once they
// have been cut.
//   node checks/obstacles.mjs CORPORA
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { importSource } from '../bench/support.mjs';

const corpora = process.argv[2];
if (!corpora) {
  console.error('Name the folder of unpacked corpora: node checks/obstacles.mjs CORPORA');
  process.exit(2);
}
const { parsePage, obstacleOn, cutOffAt } = await importSource(
  'page/page.ts',
  'analysis/obstacle.ts',
  'analysis/cut-off.ts',
);

const LEAST_CUTS_FOUND = 0.95;

const names = readdirSync(corpora, { recursive: true }).filter(
  (name) => /\.html?$/.test(name) && !name.startsWith('html5lib'),
);
const microseconds = { parsing: 0, checking: 0 };
function timed(part, work) {
  const start = process.cpuUsage();
  const result = work();
  const { user, system } = process.cpuUsage(start);
  microseconds[part] += user + system;
  return result;
}

let [wrong, cutsFound] = [0, 0];
for (const [index, name] of names.entries()) {
  const bytes = readFileSync(join(corpora, name));
  const options = { source: name, contentType: 'text/html' };
  const page = timed('parsing', () => parsePage(bytes, options));
  const code = timed('checking', () => obstacleOn(page) ?? cutOffAt(page))?.code;
  if (code) {
    wrong++;
    console.log(`${name}: ${code}`);
  }
  const share = 0.1 + (0.8 * (index % 17)) / 16;
  if (cutOffAt(parsePage(bytes.subarray(0, Math.floor(bytes.length * share)), options))) cutsFound++;
}

const perPage = (part) => Math.round(microseconds[part] / names.length);
console.log(`${names.length - wrong} of ${names.length} pages raise no alarm`);
console.log(`${cutsFound} of ${names.length} pages are found to be cut off once they are cut`);
console.log(`A page takes ${perPage('parsing')} µs to parse, and ${perPage('checking')} µs to check`);
if (wrong > 0 || !(cutsFound / names.length >= LEAST_CUTS_FOUND)) process.exitCode = 1;
