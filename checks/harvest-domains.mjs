// The ready domains on real pages: recipes must be read, and news articles must not pass for products.
//   node checks/harvest-domains.mjs CORPORA
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { importSource } from '../bench/support.mjs';

const [corpora] = process.argv.slice(2);
if (!corpora) {
  console.error('Name the folder of unpacked corpora: node checks/harvest-domains.mjs CORPORA');
  process.exit(2);
}
const { harvest, fold } = await importSource('commands/harvest.ts', 'values/fold.ts');
const reporter = { warn() {}, inform() {}, fail: ({ cause }) => console.error(cause) };
const setOf = (texts = []) => new Set(texts.map((text) => fold(text).replaceAll(' ', '')));

function demand(what, scores, floor) {
  const mean = scores.reduce((sum, score) => sum + score, 0) / scores.length;
  console.log(`${what}: ${mean.toFixed(3)} over ${scores.length} pages (at least ${floor})`);
  if (!(mean >= floor)) process.exitCode = 1;
}

async function firstRecords(files, options) {
  const records = await harvest(files, { ...options, reporter });
  return files.map((file) => records.find(({ _source }) => _source === file));
}

function f1(wanted, found) {
  return (2 * [...wanted].filter((each) => found.has(each)).length) / (wanted.size + found.size);
}

const pairs = JSON.parse(readFileSync(join(corpora, 'redesigns/cases.json'), 'utf8'));
const recipes = new Map(
  pairs
    .flatMap(({ before, after }) => [before, after])
    .map(({ page, record }) => [join(corpora, 'redesigns', page), setOf(record.ingredients)]),
);
const found = await firstRecords([...recipes.keys()], { domain: 'recipe', raw: true });
const scores = [...recipes.values()].map((wanted, index) => f1(wanted, setOf(found[index]?.ingredients)));
demand('F1 of ingredients, without JSON-LD', scores, 0.92);

const articles = readdirSync(join(corpora, 'speed'))
  .filter((name) => name.endsWith('.html'))
  .map((name) => join(corpora, 'speed', name));
const products = await firstRecords(articles, { domain: 'product' });
demand(
  'news pages set aside as no products',
  products.map((record) => Number(!record)),
  0.73,
);
