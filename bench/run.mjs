// Runs every benchmark, or those named: npm run bench -- parse crawl
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';

const ENDING = '.bench.mjs';
const known = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(ENDING))
  .map((file) => file.slice(0, -ENDING.length));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : known;
const unknown = chosen.find((name) => !known.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Use one of: ${known.join(', ')}.`);
  process.exit(2);
}

console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node.js ${process.version}`);
for (const name of chosen) {
  console.log(`\n${name}`);
  const { status } = spawnSync(process.execPath, [join(import.meta.dirname, name + ENDING)], { stdio: 'inherit' });
  if (status !== 0) process.exitCode = 1;
}
