// A wrapper and `read` on a gzipped WARC file: their speed, and whether memory stays flat.
// PAGES names a folder of .html files to fill it with, and GIGABYTES the size of its pages together (2).
import { appendFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { warcRecord, warcResponse } from '../test/support/warc.mjs';
import { givenPages, TEXT_WRAPPER } from './pages.mjs';
import { bin, measureNode, report, scratchFolder } from './support.mjs';

const cwd = scratchFolder();
writeFileSync(join(cwd, 'text.elog'), TEXT_WRAPPER);
const pages = givenPages(500);
const bytes = pages.reduce((total, { length }) => total + length, 0);
const members = pages.flatMap((page, index) => {
  const url = `https://site-${index}.example/`;
  return [warcRecord('request', url, 'GET / HTTP/1.1\r\n\r\n'), warcResponse(url, page)].map((each) => gzipSync(each));
});
const once = Buffer.concat(members);

const most = Math.max(1, Math.round(((process.env.GIGABYTES ?? 2) * 1e9) / bytes));
for (const copies of [Math.ceil(most / 10), most]) {
  const archive = join(cwd, `${copies}.warc.gz`);
  for (let copy = 0; copy < copies; copy++) appendFileSync(archive, once);
  const [megabytes, packed] = [copies * bytes, statSync(archive).size].map((size) => size / 1e6);
  report('archive', `${copies * pages.length} pages, ${megabytes.toFixed(0)} MB, ${packed.toFixed(0)} MB gzipped`);
  for (const words of [['run', 'text.elog', '--raw'], ['read']]) {
    const line = [bin, ...words, archive, '--format', 'jsonl', '--quiet'];
    const { seconds, megabytes: memory } = measureNode(line, { cwd, mayBeIncomplete: true });
    const speed = `${((copies * pages.length) / seconds).toFixed(0)} pages/s, ${(megabytes / seconds).toFixed(0)} MB/s`;
    report(`  ${words[0]}`, `${seconds.toFixed(1)} s, ${speed}, ${memory.toFixed(0)} MB of memory`, 'flat memory');
  }
}
