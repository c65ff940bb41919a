// Reading a table must take time and memory in line with its size.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bin, measureNode, report, scratchFolder } from './support.mjs';

const cwd = scratchFolder();
const WRITERS = {
  'table.html': (rows) => `<table>${rows.map((row) => `<tr><td>${row.join('<td>')}`).join('\n')}</table>`,
  'table.txt': (rows) => rows.map((row) => row.map((cell) => cell.padStart(14)).join('')).join('\n'),
};

for (const [file, write] of Object.entries(WRITERS)) {
  for (const count of [20_000, 200_000]) {
    const rows = Array.from({ length: count }, (_, n) => [`Berth-${n}`, `${n % 977}`, `${n}.25`, '2024-03-15']);
    writeFileSync(join(cwd, file), write([['Berth', 'Ships', 'Tonnes', 'Day'], ...rows]));
    const { seconds, megabytes } = measureNode([bin, 'tables', file, '-o', 'table.csv'], { cwd });
    report(`${count.toLocaleString('en')} rows of ${file}`, `${seconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB`);
  }
}
