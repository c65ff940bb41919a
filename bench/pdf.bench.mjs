// What layout analysis adds to pdf.js's own reading, and whether memory stays flat as a PDF grows.
// PDF files given as arguments are timed in place of the generated report.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { reportOf } from './pdfs.mjs';
import { bin, importSource, measureNode, median, report, scratchFolder } from './support.mjs';

const { openDocument, readPdf } = await importSource('page/pdf/document.ts', 'page/pdf/read-pdf.ts');
const ROUNDS = 3;

async function readAlone(bytes, read) {
  const document = await openDocument(bytes);
  for (let number = 1; number <= document.numPages; number++) {
    const page = await document.getPage(number);
    await read(page);
    page.cleanup();
  }
  await document.destroy();
}

const given = process.argv.slice(2).map((file) => readFileSync(file));
const files = given.length > 0 ? given : [reportOf(100)];
const readers = [
  (bytes) => readPdf(bytes),
  (bytes) => readAlone(bytes, (page) => page.getOperatorList()),
  (bytes) => readAlone(bytes, (page) => Promise.all([page.getOperatorList(), page.getTextContent()])),
];
const times = readers.map(() => []);
for (let round = 0; round <= ROUNDS; round++) {
  for (const [index, read] of readers.entries()) {
    const start = process.cpuUsage();
    for (const bytes of files) await read(bytes);
    const { user, system } = process.cpuUsage(start);
    if (round > 0) times[index].push((user + system) / 1000);
  }
}
const [whole, operators, textAndOperators] = times.map(median);
const change = (base) => `${whole > base ? '+' : ''}${((whole / base - 1) * 100).toFixed(0)}%`;
report(
  `reading ${given.length > 0 ? `${given.length} files` : '100 pages'}`,
  `${whole.toFixed(0)} ms of processor time`,
);
report('against pdf.js reading their text and lines', change(textAndOperators), 'at most +30%');
report('against pdf.js only listing their drawing operators', change(operators));

const cwd = scratchFolder();
for (const count of [50, 500]) {
  writeFileSync(join(cwd, 'report.pdf'), reportOf(count));
  const { seconds, megabytes } = measureNode([bin, 'tables', 'report.pdf', '-o', 'tables.jsonl'], { cwd });
  report(`the tables of ${count} pages`, `${seconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB`, 'flat memory');
}
