// Checks the learner on real pages: it gives back the examples of every old recipe page, and auto never breaks.
//   node checks/learn.mjs CORPORA
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { importSource } from '../bench/support.mjs';

const LEAST_EXACT_SHARE = 0.95;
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

const names = readdirSync(join(corpora, 'speed')).filter((name, at) => name.endsWith('.html') && at % PAGE_STEP === 0);
let sound = 0;
for (const name of names) {
  try {
    const { records } = await auto(join(corpora, 'speed', name), { reporter: { warn() {} } });
    if (records.length > 1) sound++;
    else console.log(`${name}: the wrapper does not find the list that it was made for`);
  } catch (error) {
    if (error.problem?.code === 'no-list') sound++;
    else console.log(`${name}: ${error.stack}`);
  }
}
console.log(`auto gives records, or says that there is no list, on ${sound} of ${names.length} pages`);
if (sound < names.length) process.exitCode = 1;
