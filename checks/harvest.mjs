// The mediator paper's measure: harvest must find over half of the expected values on over 90% of the pages.
//   node checks/harvest.mjs CORPORA
// The schemas and ontologies are in CORPORA/domains.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { importSource } from '../bench/support.mjs';

const [corpora] = process.argv.slice(2);
if (!corpora) {
  console.error('Name the folder of unpacked corpora: node checks/harvest.mjs CORPORA');
  process.exit(2);
}
const { harvest, fold } = await importSource('commands/harvest.ts', 'values/fold.ts');
const domains = join(corpora, 'domains');
const reporter = { warn() {}, inform() {}, fail: ({ cause }) => console.error(cause) };
const squeezed = (text) => fold(text).replaceAll(' ', '');

/** A label is a whole text node, of which the value may be a part. It must be at least half of it, or hold it. */
function isFound(value, labels) {
  const found = squeezed(value ?? '');
  return labels
    .map(squeezed)
    .some((label) => found.includes(label) || (label.includes(found) && 2 * found.length >= label.length));
}

const shares = [];
for (const { domain, pages } of JSON.parse(readFileSync(join(corpora, 'details/cases.json'), 'utf8'))) {
  const files = pages.map(({ page }) => join(corpora, 'details', page));
  const request = { schema: join(domains, `${domain}.xsd`), ontology: join(domains, `${domain}.ttl`) };
  const records = await harvest(files, { ...request, raw: true, reporter });
  for (const [index, { record: labelled }] of pages.entries()) {
    const record = records.find(({ _source }) => _source === files[index]) ?? {};
    const expected = Object.entries(labelled).filter(([, labels]) => labels.length > 0);
    shares.push(expected.filter(([field, labels]) => isFound(record[field], labels)).length / expected.length);
  }
}
const good = shares.filter((share) => share > 0.5).length;
const percent = ((100 * good) / shares.length).toFixed(1);
console.log(`harvest found over half of the expected values on ${good} of ${shares.length} pages (${percent}%)`);
process.exitCode = good > 0.9 * shares.length ? 0 : 1;
