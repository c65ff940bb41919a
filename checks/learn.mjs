// Checks the learner on real pages: it gives back the examples of every old recipe page, and auto finds the list
// where there is one, finds none in articles, and never breaks.
//   node checks/learn.mjs CORPORA
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { importSource } from '../bench/support.mjs';

const LEAST_EXACT_SHARE = 0.95;
const LEAST_FOUND_SHARE = 0.93;
const LEAST_REFUSED_SHARE = 0.7;
/** Every page would take too long. */
const PAGE_STEP = 4;

const corpora = process.argv[2];
if (!corpora) {
  console.error('Name the folder of unpacked corpora: node checks/learn.mjs CORPORA');
  process.exit(2);
}
const { auto, learn } = await importSource('commands/auto.ts', 'commands/learn.ts');

const recipes = JSON.parse(readFileSync(join(corpora, 'redesigns/cases.json'), 'utf8'));
let exact = 0;
for (const { id, before } of recipes) {
  const misfits = [];
  const warn = ({ code, cause }) => code === 'example-not-met' && misfits.push(cause);
  await learn([{ page: join(corpora, 'redesigns', before.page), record: before.record }], { reporter: { warn } });
  if (misfits.length === 0) exact++;
  else console.log(`${id}: ${misfits.join('; ')}`);
}
console.log(`${exact} of ${recipes.length} wrappers give back their example exactly`);
if (exact < LEAST_EXACT_SHARE * recipes.length) process.exitCode = 1;

/** The number of records that `auto` gives, which is 0 where it says that there is no list. Any other error fails. */
async function recordCount(page) {
  try {
    const { records } = await auto(page, { reporter: { warn() {} } });
    if (records.length > 1) return records.length;
    console.log(`${page}: the wrapper does not find the list that it was made for`);
  } catch (error) {
    if (error.problem?.code === 'no-list') return 0;
    console.log(`${page}: ${error.stack}`);
  }
  process.exitCode = 1;
  return NaN;
}

async function gate(corpus, what, leastShare, holds) {
  const cases = JSON.parse(readFileSync(join(corpora, corpus, 'cases.json'), 'utf8'));
  let passed = 0;
  for (const one of cases) {
    const { page, records } = one.pages?.[0] ?? one;
    if (holds(await recordCount(join(corpora, corpus, page)), records?.length)) passed++;
  }
  console.log(`auto ${what} on ${passed} of ${cases.length} pages of ${corpus}`);
  if (!(passed / cases.length >= leastShare)) process.exitCode = 1;
}

for (const corpus of ['lists', 'catalogs']) {
  const isNear = (found, labelled) => Math.abs(found - labelled) <= 0.1 * labelled;
  await gate(corpus, 'finds the labelled number of records', LEAST_FOUND_SHARE, isNear);
}
await gate('news', 'says that there is no list', LEAST_REFUSED_SHARE, (found) => found === 0);

const names = readdirSync(join(corpora, 'speed')).filter((name, at) => name.endsWith('.html') && at % PAGE_STEP === 0);
for (const name of names) await recordCount(join(corpora, 'speed', name));
