import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pdfOf, reportOf, table } from '../../bench/pdfs.mjs';
import { readTable } from '../../src/formats/read-table.js';
import { tables } from '../../src/commands/tables.js';
import { listener } from '../formats/support.js';
import { folderWith, jsonLines, root, wrapsmith } from '../support/cli.js';

const HARBOUR = join(root, 'examples/tables/hafen.html');
const PORTS = [
  ['Port', 'Ships', 'Tonnes'],
  ['Bergen', '120', '4500'],
  ['Cadiz', '85', '3100'],
];

async function tablesOf(content, options = {}, name = 'page.html') {
  const reporter = listener();
  const found = await tables(join(folderWith({ [name]: content }), name), { reporter, ...options });
  return { found, problems: reporter.problems };
}

const column = (cells, lang = '') =>
  `<html lang="${lang}"><table><tr><th>Name<th>Value${cells.map((cell) => `<tr><td>x<td>${cell}`).join('')}</table>`;

test('merged headers and German numbers go to xlsx, a sheet for each table', async () => {
  const file = join(folderWith(), 'hafen.xlsx');
  expect((await wrapsmith(['tables', HARBOUR, '-o', file])).status).toBe(0);
  expect((await readTable(`${file}#Umschlag`, { raw: true })).records).toMatchObject([
    { Hafen: 'Nordkai', PLZ: '01067', 'Tonnen / 2023': 1204.5, 'Tonnen / 2024': 1310, Stand: '2024-12-31' },
    { Hafen: 'Südkai', PLZ: '20457', 'Tonnen / 2023': 987.25, 'Tonnen / 2024': 12040, Stand: '2025-01-03' },
  ]);
  expect((await readTable(`${file}#Schiffe`)).records).toMatchObject([{ Anzahl: 412 }, { Anzahl: 38 }]);
});

test.each(['json', 'jsonl'])('a table saved as %s reads back as its rows, with their origins', async (ending) => {
  const file = join(folderWith(), `hafen.${ending}`);
  await wrapsmith(['tables', HARBOUR, '--pick', '2', '--provenance', '-o', file]);
  expect((await readTable(file)).records).toMatchObject([
    { Art: 'Fähre', Anzahl: 412, _source: HARBOUR, _provenance: { Anzahl: { text: '412' } } },
    { Art: 'Tanker', Anzahl: 38 },
  ]);
  await wrapsmith(['tables', HARBOUR, '-o', file]);
  await expect(readTable(file)).rejects.toThrow('tables with different columns');
});

test.each([
  ['the language of the page', column(['1.234', '2.500'], 'de'), {}, [1234, 2500]],
  ['the locale', column(['1.234', '2.500'], 'de'), { locale: 'en' }, [1.234, 2.5]],
  ['another value of the column', column(['1.234', '2,5']), {}, [1234, 2.5]],
  ['an empty cell', column(['7', '']), {}, [7, null]],
  ['a power', column(['10<sup>3</sup>', '7']), {}, ['10³', '7']],
  ['a power with a sign', column(['10<sup>-3</sup>', 'm<sup>2</sup>']), {}, ['10⁻³', 'm²']],
  ['marks of notes', column(['10<sup>3)</sup>', '7<sup>*</sup>', '8<sup>(a)</sup>']), {}, [10, 7, 8]],
  ['signs set apart', column(['+ 1,5', '– 2,5'], 'de'), {}, [1.5, -2.5]],
  ['no change', column(['+ 1,5', '± 0,0'], 'de'), {}, [1.5, 0]],
  ['a margin of error', column(['1,5', '± 0,2'], 'de'), {}, ['1,5', '± 0,2']],
  ['flags', column(['1.234', '2.500 p', '7', '8 (r)'], 'de'), {}, [1234, 2500, 7, 8]],
  ['letters that are units', column(['5 p', '20 p', '1']), {}, ['5 p', '20 p', '1']],
  ['signs for no figure', column(['1.234', '.', '5', 'k. A.'], 'de'), {}, [1234, null, 5, null]],
  ['crosses that are values', column(['x', 'x', '1']), {}, ['x', 'x', '1']],
  ['decimal commas in another column', column(['1.234<td>2,5', '2.500<td>1,75']), {}, [1234, 2500]],
  ['the language before another column', column(['1.234<td>2,5', '2.500<td>1,75'], 'en'), {}, [1.234, 2.5]],
  ['raw', column(['1,5', '']), { raw: true }, ['1,5', '']],
])('values by %s', async (_, html, options, values) => {
  const { found } = await tablesOf(html, options);
  expect(found[0].rows.map((row) => row[1])).toEqual(values);
});

test('ambiguous dates stay text, with a warning that names the column', async () => {
  const { found, problems } = await tablesOf(column(['03/04/2024', '05/06/2024']));
  expect(found[0].rows[0]).toEqual(['x', '03/04/2024']);
  expect(problems).toMatchObject([{ cause: expect.stringContaining('"Value"') }]);
});

test.each([
  [['1', '2', 'x'], '"x" is read as no value'],
  [['1', '2 p'], '"2 p" is read without its flag'],
  [['1,5', '(2,5)'], '"(2,5)" may be a loss or an uncertain figure, so its column stays text'],
  [['1', '2', '3', 'about 4'], '"about 4" stands among numbers, so they all stay text'],
])('%j gets a warning', async (cells, cause) => {
  expect((await tablesOf(column(cells))).problems).toMatchObject([{ cause: `in the column "Value", ${cause}` }]);
});

test.each([
  ['de', 'Verände-<br>rung', 'Veränderung'],
  ['de', 'Ein-<br>und Ausfuhr', 'Ein- und Ausfuhr'],
  ['de', 'Bevölkerung<sup>1) 2)</sup>', 'Bevölkerung'],
  ['en', 'Year-<br>end', 'Year-end'],
])('in %s, the header %s is %s', async (language, header, name) => {
  const { found } = await tablesOf(column(['1'], language).replace('Value', header));
  expect(found[0].columns[1]).toBe(name);
});

test('a grid has every row, as text', async () => {
  const [{ rows }] = await tables(HARBOUR, { grid: true, pick: 1 });
  expect(rows.map((row) => row[2])).toEqual(['Tonnen', '2023', '1.204,5', '987,25']);
});

test.each([
  ['no-tables', '<p>Only prose', {}],
  ['no-such-table', column(['1']), { pick: 2 }],
  ['empty-selection', column(['1']), { within: 'ul' }],
  ['too-many-cells', column(['1', '2']), { limits: { maxCells: 5 } }],
])('a page fails with %s', async (code, html, options) => {
  expect(await tablesOf(html, options)).toMatchObject({ found: [], problems: [{ code }] });
});

test.each([
  ['page.html', '<table><tr><th>A<th>B\n<tr><td>x<td>120</table>', { line: 2 }],
  ['page.txt', `Ports\n\n${PORTS.map((row) => row.join('\t')).join('\n')}`, { line: 4 }],
  ['page.pdf', pdfOf(['', table(100, PORTS)]), { pdfPage: 2, box: [154, 120, 171, 130] }],
])('a cell of %s knows its place', async (name, content, place) => {
  const { found } = await tablesOf(content, { provenance: true }, name);
  expect(found[0]._provenance['rows.0.1']).toMatchObject({ text: '120', ...place });
});

test('in CSV, equal tables join, and a bad page costs only itself', async () => {
  const cwd = folderWith({ 'a.html': column(['1']), 'b.pdf': '%PDF-1.7 cut', 'c.html': column(['2']) });
  const { status, stderr } = await wrapsmith(['tables', 'a.html', 'b.pdf', 'c.html', '-o', 'all.csv'], { cwd });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/b\.pdf.*damaged/)]);
  expect(readFileSync(join(cwd, 'all.csv'), 'utf8')).toMatch(/Name,Value,_source\s+x,1,a.html\s+x,2,c.html\s+$/);
});

test('--pages and --password reach the PDF', async () => {
  const cwd = folderWith({ 'a.pdf': pdfOf([table(100, PORTS), table(100, PORTS)], { password: 'open' }) });
  const words = ['tables', 'a.pdf', '--pages', '2', '--password', 'open', '--format', 'jsonl'];
  const { stdout, stderr } = await wrapsmith(words, { cwd });
  expect([jsonLines(stdout).map(({ rows }) => rows.length), stderr]).toEqual([[2], '']);
});

test('pdf.js is loaded only for a PDF', async () => {
  const cwd = folderWith({
    'a.pdf': reportOf(1),
    'probe.cjs': `process.on('exit', () => console.error('loaded:', 'pdfjsLib' in globalThis));`,
  });
  const options = { cwd, env: { NODE_OPTIONS: '--require ./probe.cjs' } };
  expect((await wrapsmith(['tables', HARBOUR], options)).stderr).toContain('loaded: false');
  expect((await wrapsmith(['tables', 'a.pdf'], options)).stderr).toContain('loaded: true');
});
