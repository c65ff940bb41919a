import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { pdfOf, reportOf, SCAN, table, text } from '../../../bench/pdfs.mjs';
import { tables } from '../../../src/commands/tables.js';
import { readPage } from '../../../src/page/read-page.js';
import { textOf } from '../../../src/page/text.js';
import { WrapsmithError } from '../../../src/syntax/problem.js';
import { tablesOf, textsOf } from './support.js';

const PORTS = [
  ['Port', 'Ships', 'Tonnes'],
  ['Bergen', '120', '4,500'],
  ['Cadiz', '85', '3,100'],
  ['Gdynia', '240', '9,900'],
];
const builtIns = [Array.prototype.push, JSON.parse, JSON.stringify];
const read = (bytes, options) => readPage(bytes, { source: 'a.pdf', ...options });
const problemOf = (bytes, options) => read(bytes, options).catch((error) => error.problem);

describe.each([true, false])('a table, ruled: %s', (ruled) => {
  test.each([0, 90, 180, 270])('on a page turned by %i degrees', async (rotate) => {
    expect(tablesOf(await read(pdfOf([table(100, PORTS, { ruled })], { rotate })))).toEqual([PORTS]);
  });

  test('drawn sideways on an upright page', async () => {
    const sideways = `0 1 -1 0 842 0 cm ${table(300, PORTS, { ruled })}`;
    expect(tablesOf(await read(pdfOf([sideways])))).toEqual([PORTS]);
  });

  test('takes its numbered title as a caption', async () => {
    const page = await read(pdfOf([text(50, 90, 'Table 2: Traffic by port') + table(100, PORTS, { ruled })]));
    expect(textsOf(page, 'table > caption')).toEqual(['Table 2: Traffic by port']);
  });
});

test('a row of dots between a label and its figure is left out', async () => {
  const rows = [PORTS[0], ...PORTS.slice(1).map(([name, ...figures]) => [`${name} ............`, ...figures])];
  expect(tablesOf(await read(pdfOf([table(100, rows)])))).toEqual([PORTS]);
});

test('text that is drawn twice to look bold is read once', async () => {
  expect(textsOf(await read(pdfOf([text(50, 200, 'Total due') + text(50.3, 200, 'Total due')])), 'p')).toEqual([
    'Total due',
  ]);
});

test('running heads are hidden from the text, and kept once', async () => {
  const page = await read(reportOf(4));
  expect(textOf(page.tree, 0)).not.toMatch(/Harbour statistics|Page \d/);
  expect(textsOf(page, 'header, footer')).toEqual(['Harbour statistics', 'Page 1']);
  expect(tablesOf(page).map((rows) => rows.length)).toEqual([21, 21, 21, 21]);
});

test('particulars that head every page stay in the text of the first', async () => {
  const sheet = text(50, 40, 'Invoice number: 77') + table(150, PORTS);
  const page = await read(pdfOf([sheet, sheet]));
  expect(textsOf(page, 'dd')).toEqual(['77']);
  expect(tablesOf(page)).toEqual([[...PORTS, ...PORTS.slice(1)]]);
});

test('reading leaves the built-ins of JavaScript as they were', async () => {
  await read(reportOf(1));
  expect([Array.prototype.push, JSON.parse, JSON.stringify]).toEqual(builtIns);
});

test.each([
  ['3', [3]],
  ['2-3', [2, 3]],
  ['5-, 1', [1, 5, 6]],
  ['4–99', [4, 5, 6]],
])('the pages %s', async (pdfPages, numbers) => {
  const page = await read(reportOf(6), { pdfPages });
  expect(textsOf(page, 'h1')).toEqual(numbers.map((number) => `District ${number}`));
});

const locked = pdfOf([table(100, PORTS)], { password: 'sesame' });

test('a password opens an encrypted file', async () => {
  expect(tablesOf(await read(locked, { password: 'sesame' }))).toEqual([PORTS]);
});

test.each([
  ['encrypted-pdf', locked, {}, /--password/],
  ['wrong-password', locked, { password: 'guess' }, /password is wrong/],
  ['pdf-without-text', pdfOf([SCAN]), {}, /is a scan.*OCR/],
  ['pdf-without-text', pdfOf(['']), {}, /blank/],
  ['damaged-pdf', reportOf(1).subarray(0, 300), {}, /damaged or cut short/],
  ['no-such-page', reportOf(2), { pdfPages: '3-7' }, /only 2 pages/],
  ['bad-page-range', reportOf(2), { pdfPages: '7-3' }, /"7-3"/],
  ['too-many-nodes', reportOf(2), { limits: { maxNodes: 50 } }, /--max-nodes/],
])('refuses with %s', async (code, bytes, options, words) => {
  const problem = await problemOf(bytes, options);
  expect(problem.code).toBe(code);
  expect(`${problem.cause}. ${problem.remedy}`).toMatch(words);
});

test('a scanned page among others gets a warning', async () => {
  const page = await read(pdfOf([table(100, PORTS), SCAN]));
  expect(tablesOf(page)).toEqual([PORTS]);
  expect(page.problems).toMatchObject([{ code: 'scanned-pages', cause: expect.stringContaining('page 2') }]);
});

test('a page whose drawing breaks off gets a warning', async () => {
  const page = await read(pdfOf([table(100, PORTS), text(50, 200, 'Seen') + text(50, 300, 'Lost').slice(0, 30)]));
  expect(tablesOf(page)).toEqual([PORTS]);
  expect(page.problems).toMatchObject([{ code: 'damaged-pdf', cause: expect.stringContaining('page 2') }]);
});

test('a run over a file with such a page gives the rest, and is incomplete', async () => {
  const found = await tables(pdfOf([table(100, PORTS), text(50, 200, 'Seen') + text(50, 300, 'Lost').slice(0, 30)]), {
    reporter: { fail() {} },
  });
  expect([found.length, found.verdict.failures]).toMatchObject([1, [{ code: 'damaged-pdf' }]]);
});

test('a file damaged at random gives a page, or an error that names the file and a known cause', async () => {
  const original = pdfOf([table(100, PORTS, { ruled: true }), table(100, PORTS)]);
  const edit = fc.tuple(fc.integer({ min: 9, max: original.length - 1 }), fc.constantFrom(...'0189-. ()/e'));
  const property = fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 12 }), async (edits) => {
    const bytes = Buffer.from(original);
    for (const [at, character] of edits) bytes.write(character, at);
    await read(bytes).catch((error) => {
      expect(error).toBeInstanceOf(WrapsmithError);
      expect(error.problem).toMatchObject({ at: { file: 'a.pdf' }, code: expect.stringContaining('pdf') });
    });
  });
  await fc.assert(property, { seed: 7, numRuns: 60 });
});

test('whatever the layout, every word comes out exactly once', async () => {
  const place = fc.tuple(fc.nat(7), fc.nat(24));
  const places = fc.uniqueArray(place, { minLength: 1, maxLength: 120, size: 'max', selector: String });
  const property = fc.asyncProperty(places, fc.boolean(), fc.boolean(), async (given, isSorted, isRuled) => {
    const drawn = isSorted ? given.toSorted((a, b) => a[1] - b[1] || a[0] - b[0]) : given;
    const words = drawn.map(([x], index) => (x % 2 ? `${index}.5` : `Word${index}`));
    const grid = isRuled ? table(184, Array(6).fill(['', '', '']), { ruled: true }) : '';
    const content = drawn.map(([x, y], index) => text(54 + x * 50, 196 + y * 16, words[index], { size: 9 }));
    const { tree } = await read(pdfOf([grid + content.join('')]));
    expect(textOf(tree, 0).split(' ').sort()).toEqual(words.sort());
  });
  await fc.assert(property, { seed: 7, numRuns: 60 });
});
