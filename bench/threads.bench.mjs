// The command line beside the warm library, and each extractor on two threads beside one.
// PAGES names a folder of .html files to use in place of generated ones.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compile } from '../dist/index.js';
import { givenPages, TEXT_WRAPPER } from './pages.mjs';
import { bin, measureNode, report, scratchFolder, timeOf } from './support.mjs';

const cwd = scratchFolder();
const pages = givenPages(1000);
const megabytes = pages.reduce((total, { length }) => total + length, 0) / 1e6;
mkdirSync(join(cwd, 'pages'));
pages.forEach((page, index) => writeFileSync(join(cwd, 'pages', `${index}.html`), page));
writeFileSync(join(cwd, 'text.elog'), TEXT_WRAPPER);

const wrapper = compile(TEXT_WRAPPER);
const options = { raw: true, pageChecks: false, reporter: { warn() {} } };
const warm = (await timeOf(() => pages.forEach((page) => JSON.stringify(wrapper.extract(page, options))), 3)) / 1000;
report(`the warm library on ${pages.length} pages`, `${(megabytes / warm).toFixed(0)} MB/s`);

const RUN = ['run', 'text.elog', '--raw'];
for (const [words, passes] of [
  [RUN, 1],
  [RUN, 8],
  [['select', 'h1, h2'], 8],
  [['tables'], 8],
  [['read'], 1],
  [['harvest', '--domain', 'product'], 1],
]) {
  const line = [bin, ...words, ...Array(passes).fill('pages'), '--format', 'jsonl', '--quiet', '--jobs'];
  const [one, two] = ['1', '2'].map((jobs) => measureNode([...line, jobs], { cwd, mayBeIncomplete: true }).seconds);
  const what = `${words[0]} on ${(passes * megabytes).toFixed(0)} MB`;
  const share = words === RUN ? `, ${((passes * warm) / one).toFixed(2)} of the library` : '';
  report(`${what}, one thread`, `${((passes * megabytes) / one).toFixed(0)} MB/s${share}`, share && '0.75');
  report(`${what}, two threads`, `${(one / two).toFixed(2)} times as fast`, '1.6');
}
