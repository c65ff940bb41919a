// What layout analysis adds to pdf.js's own reading, and whether memory stays flat as a PDF grows.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { reportOf } from './pdfs.mjs';
import { bin, importSource, measureNode, median, report, scratchFolder } from './support.mjs';

const { openDocument, readPdf } = await importSource('page/pdf/document.ts', 'page/pdf/read-pdf.ts');
const ROUNDS = 5;

async function readAlone(bytes, read) {
  const document = await openDocument(bytes);
  for (let number = 1; number <= document.numPages; number++) {
    const page = await document.getPage(number);
    await read(page);
    page.cleanup();
  }
  await document.destroy();
}

const bytes = reportOf(100);
const readers = [
  () => readPdf(bytes),
  () => readAlone(bytes, (page) => page.getOperatorList()),
  () => readAlone(bytes, (page) => Promise.all([page.getOperatorList(), page.getTextContent()])),
];
const times = readers.map(() => []);
for (let round = 0; round <= ROUNDS; round++) {
  for (const [index, read] of readers.entries()) {
    const start = process.cpuUsage();
    await read();
    const { user, system } = process.cpuUsage(start);
    if (round > 0) times[index].push((user + system) / 1000);
  }
}
const [whole, operators, textAndOperators] = times.map(median);
const change = (base) => `${whole > base ? '+' : ''}${((whole / base - 1) * 100).toFixed(0)}%`;
report('100 pages to a tree', `${whole.toFixed(0)} ms of processor time`);
report('against pdf.js reading their text and lines', change(textAndOperators), 'at most +30%');
report('against pdf.js only listing their drawing operators', change(operators));

const cwd = scratchFolder();
for (const count of [50, 500]) {
  writeFileSync(join(cwd, 'report.pdf'), reportOf(count));
  const { seconds, megabytes } = measureNode([bin, 'tables', 'report.pdf', '-o', 'tables.jsonl'], { cwd });
  report(`the tables of ${count} pages`, `${seconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB`, 'flat memory');
}
