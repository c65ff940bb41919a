// The run command on saved pages: start-up, and how time and memory grow.
import { linkSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SHOP_WRAPPER, writeShopPages } from './pages.mjs';
import { bin, measureNode, median, report, scratchFolder } from './support.mjs';

const cwd = scratchFolder();
writeFileSync(join(cwd, 'shop.elog'), SHOP_WRAPPER);
const samples = writeShopPages(join(cwd, 'samples'), 250);

/** The pages are hard links to the samples, so that they take no room on the disk. */
function folderOf(count) {
  const folder = join(cwd, String(count));
  mkdirSync(folder);
  for (let index = 0; index < count; index++) linkSync(samples[index % samples.length], join(folder, `${index}.html`));
  return folder;
}

const run = (pages, ...flags) => measureNode([bin, 'run', 'shop.elog', pages, '--format', 'jsonl', ...flags], { cwd });
const described = ({ seconds, megabytes }) => `${seconds.toFixed(2)} s, ${megabytes.toFixed(0)} MB`;

const starts = Array.from({ length: 15 }, () => [measureNode(['-e', '0']), run(samples[0])]);
const [bare, onePage] = [0, 1].map((side) => median(starts.map((pair) => pair[side].seconds * 1000)));
report(
  'one page, from start to end',
  `${onePage.toFixed(0)} ms, ${(onePage / bare).toFixed(1)} times a bare Node.js`,
  'within 3, plus the parse',
);

const [few, many] = [folderOf(1000), folderOf(10_000)];
const [small, large] = [run(few), run(many)];
report('1,000 pages', described(small));
report('10,000 pages', described(large), 'under 400 MB');
report('ten times the pages take', `${(large.seconds / small.seconds).toFixed(1)} times as long`, 'at most 10');
