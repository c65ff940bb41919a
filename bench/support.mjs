import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { bundle } from '../scripts/bundle.mjs';

export const root = join(import.meta.dirname, '..');
export const bin = join(root, 'bin/wrapsmith.js');

/** A folder that is removed when the process ends. */
export function scratchFolder(parent = tmpdir()) {
  const folder = mkdtempSync(join(parent, 'wrapsmith-bench-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Imports the exports of source files that the library keeps to itself, named from src/. */
export async function importSource(...files) {
  const folder = scratchFolder(join(root, 'dist'));
  const entry = join(folder, 'entry.js');
  writeFileSync(entry, files.map((file) => `export * from '../../src/${file}';`).join('\n'));
  await bundle({ source: entry }, folder);
  return import(pathToFileURL(join(folder, 'source.js')));
}

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/** The median time of `work` in milliseconds, after one run to warm up. */
export async function timeOf(work, rounds = 5) {
  const times = [];
  for (let round = 0; round <= rounds; round++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return median(times.slice(1));
}

const REPORT_MEMORY = `data:text/javascript,import{writeSync}from"node:fs";import{isMainThread}from"node:worker_threads";
  if(isMainThread)process.on("exit",()=>writeSync(3,String(process.resourceUsage().maxRSS)))`;

/** Runs Node.js to its end, and gives its wall time and peak memory. Among real pages, some have nothing for a command. */
export function measureNode(words, { mayBeIncomplete, ...options } = {}) {
  const start = performance.now();
  const stdio = ['ignore', 'ignore', 'pipe', 'pipe'];
  const { status, output } = spawnSync(process.execPath, ['--import', REPORT_MEMORY, ...words], {
    stdio,
    maxBuffer: Infinity,
    ...options,
  });
  if (status !== 0 && !(status === 1 && mayBeIncomplete)) throw new Error(`${words.join(' ')} failed: ${output[2]}`);
  return { seconds: (performance.now() - start) / 1000, megabytes: Number(output[3]) / 1024 };
}

export function report(what, figure, target) {
  console.log(`  ${what}: ${figure}${target ? ` (target: ${target})` : ''}`);
}
