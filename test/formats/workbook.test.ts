import { join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { readTable } from '../../src/formats/read-table.js';
import { columnLetters } from '../../src/formats/flat-columns.js';
import { folderWith, wrapsmith } from '../support/cli.js';
import { listener } from './support.js';

const relationships = (...all) =>
  `<Relationships>${all.map(([type, path], id) => `<Relationship Id="r${id}" Type="x/${type}" Target="${path}"/>`).join('')}</Relationships>`;
const text = (value) => `<c t="inlineStr"><is><t>${value}</t></is></c>`;
const rows = (...all) => all.map((cells) => `<row>${cells}</row>`).join('');

/** A chart, a hidden sheet and then `data`. Style 1 has `format`, which is a code or the id of a built-in one. */
function workbook(data, { format = 0, settings = '', strings = '' } = {}) {
  const parts = {
    '_rels/.rels': relationships(['officeDocument', '/xl/book.xml']),
    'xl/_rels/book.xml.rels': relationships(
      ['chartsheet', 'chart.xml'],
      ['worksheet', 'hidden.xml'],
      ['worksheet', 'data.xml'],
      ['styles', 'styles.xml'],
      ['sharedStrings', 'strings.xml'],
    ),
    'xl/book.xml': `<workbook>${settings}<sheets><sheet name="Chart" r:id="r0"/>
      <sheet name="Lookup" state="hidden" r:id="r1"/><sheet name="R&amp;D" r:id="r2"/></sheets></workbook>`,
    'xl/chart.xml': '<chartsheet/>',
    'xl/hidden.xml': `<worksheet>${rows(text('x') + text('y'), text('a') + text('b'))}</worksheet>`,
    'xl/data.xml': `<x:worksheet><x:sheetData>${data}</x:sheetData></x:worksheet>`,
    'xl/strings.xml': `<sst>${strings}</sst>`,
    'xl/styles.xml': `<styleSheet><numFmts><numFmt numFmtId="164" formatCode='${format}'/></numFmts>
      <cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
      <cellXfs><xf/><xf numFmtId="${typeof format === 'number' ? format : 164}"/></cellXfs></styleSheet>`,
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])), { level: 1 });
}

const saved = (bytes) => join(folderWith({ 't.xlsx': bytes }), 't.xlsx');

async function column(cells, options) {
  const reporter = listener();
  const { records } = await readTable(saved(workbook(rows(text('a'), ...cells), options)), { reporter });
  return { values: records.map(({ a }) => a), problems: reporter.problems };
}

const IN_1904 = '<workbookPr date1904="1"/>';

test.each([
  ['[h]:mm', 1.5625, '37:30:00'],
  [46, 400.5, '9612:00:00'],
  ['[mm]:ss', -0.0625, '-01:30:00'],
  ['h:mm', 1.5625, '37:30:00'],
  [20, 0, '00:00:00'],
  [22, 0.25, '06:00:00'],
  ['mm:ss.00', 0.000714, '00:01:01.690'],
  ['h:mm', 45372.5, '2024-03-21T12:00:00'],
  [14, 45372, '2024-03-21'],
  [31, 45372, '2024-03-21'],
  [14, 1, '1900-01-01'],
  [14, 61, '1900-03-01'],
  [14, 1e9, 1e9],
  ['[$-407]d. mmmm yyyy;@', 45372.999999999, '2024-03-22'],
  [20, 0.5625, '13:30:00', IN_1904],
  [14, 43910, '2024-03-21', IN_1904],
  ['00000', 501, '00501'],
  ['00000', 12345, '12345'],
  ['000\\-00', 501, '005-01'],
  ['"A-"000', 7, 'A-007'],
  ['00', 1.5, 1.5],
  [49, 12, '12'],
  ['0.00 "days"', 2.125, 2.125],
  ['#,##0', 1234, 1234],
  ['0%', 0.25, 0.25],
  ['[[[', 0.30000000000000004, 0.3],
])('the format %s makes %d into %j', async (format, number, value, settings = '') => {
  expect(await column([`<c s="1"><v>${number}</v></c>`], { format, settings })).toMatchObject({ values: [value] });
});

test.each([
  ['a number typed as text joins its column', ['<c><v>1</v></c>', text('12'), text('-')], [1, 12, null]],
  ['an ISO date has no zone', ['<c t="d"><v>2024-03-21T00:30:00.000Z</v></c>'], ['2024-03-21T00:30:00']],
  ['an ISO day', ['<c t="d"><v>2024-03-21T00:00:00</v></c>'], ['2024-03-21']],
  ['an ISO time', ['<c t="d"><v>00:00:00</v></c>'], ['00:00:00']],
  ['entities', [text('&#128512; &amp;lt;_x000D_\nb')], ['😀 &lt;\nb']],
  ['stored results', ['<c><f>1-1</f><v>0</v></c>', '<c t="str"><f>""</f><v></v></c>'], [0]],
  ['a rich text without its reading', ['<c t="s"><v>1</v></c>'], ['東京']],
])('%s', async (_, cells, values) => {
  const strings = '<si><t/></si><si><r><t>東</t></r> <r><t>京</t></r><rPh><t>トウキョウ</t></rPh></si>';
  expect(await column(cells, { strings })).toEqual({ values, problems: [] });
});

test.each([
  ['<c><f>1+1</f><v/></c>', '', 'cell B2 holds a formula with no stored result, like 1 other cell'],
  ['<c><f>1+1</f><v>0</v></c>', '<calcPr fullCalcOnLoad="1"/>', 'no stored result'],
  ['<c t="e"><f>1/0</f><v>#DIV/0!</v></c>', '', 'cell B2 holds an error (#DIV/0!)'],
])('%s is empty, with its cause', async (cell, settings, cause) => {
  const reporter = listener();
  const data = rows(text('a') + text('b'), text('x') + cell, text('y') + cell);
  const { records } = await readTable(saved(workbook(data, { settings })), { reporter });
  expect(records.map(({ b }) => b)).toEqual([null, null]);
  expect(reporter.problems).toMatchObject([{ cause: expect.stringContaining(cause) }]);
});

test('text stays text, with a word where it looks like numbers', async () => {
  expect(await column(['1.10', '1.1', '12'].map(text))).toMatchObject({
    values: ['1.10', '1.1', '12'],
    problems: [{ code: 'numbers-as-text' }],
  });
});

test('a hidden sheet is read by its name, and a chart is not', async () => {
  const file = saved(workbook(rows(text('a'), text('b'))));
  expect((await readTable(`${file}#R&D`)).records).toEqual([{ a: 'b' }]);
  expect((await readTable(`${file}#lookup`)).records).toEqual([{ x: 'a', y: 'b' }]);
  await expect(readTable(`${file}#Chart`)).rejects.toThrow('the sheet "Chart" has no cells');
});

const cellAt = (x, y) => `<row r="${y}"><c r="${columnLetters(x)}${y}"><v>7</v></c></row>`;
const flood = () => workbook('<row><c/></row>'.repeat(500_000));

/** The same zip file, claiming that its large entry is small. */
function understated(zip) {
  const bytes = Buffer.from(zip);
  bytes.writeUInt32LE(1000, bytes.lastIndexOf('xl/data.xml') - 22);
  return bytes;
}

test.each([
  ['a cell in the last corner', () => workbook(cellAt(16_383, 1_048_576)), '"column 1":7'],
  [
    'cells on a diagonal',
    () => workbook(Array.from({ length: 16_000 }, (_, at) => cellAt(at, at + 1)).join('')),
    'nearly all',
  ],
  ['a flood of rows', flood, 'unpacks to more than 100 times its size'],
  ['a flood that hides its size', () => understated(flood()), 'no readable workbook'],
  ['an endless text', () => workbook(' '.repeat(2_000_000)), 'longer than any cell'],
])(
  'a small workbook with %s is answered in a heap of 64 MB',
  async (_, bytes, answer) => {
    const env = { NODE_OPTIONS: '--max-old-space-size=64' };
    const { stdout, stderr } = await wrapsmith(['fuse', saved(bytes())], { env });
    expect(stdout + stderr).toContain(answer);
  },
  20_000,
);
