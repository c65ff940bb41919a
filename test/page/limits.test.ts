// Small files that grow hugely when they are read.
import { brotliCompressSync, constants, deflateRawSync, deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { readPage } from '../../src/page/read-page.js';
import { textOf } from '../../src/page/text.js';
import { folderWith, wrapsmith } from '../support/cli.js';

const FLATE = '/Filter/FlateDecode';
const FORM = '/Subtype/Form/BBox[0 0 99 99]';
const HELLO = 'BT/F 9 Tf 9 9 Td(Hello)Tj ET ';
const MOST_MEGABYTES = 400;
const MOST_CPU_SECONDS = 10;

/** One page. The streams are the objects from 4 on, and each can be drawn as a form, the first by `/X4 Do`. */
function pdfOf(streams, contents = '4 0 R') {
  const forms = streams.map((_, index) => `/X${index + 4} ${index + 4} 0 R`).join('');
  const resources = `<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>/XObject<<${forms}>>>>`;
  const parts = [
    '%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n',
    `3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents ${contents}/Resources${resources}>>endobj\n`,
    ...streams.flatMap(([keys, bytes], index) => [
      `${index + 4} 0 obj<</Length ${bytes.length}${keys}>>stream\n`,
      bytes,
      '\nendstream endobj\n',
    ]),
    'trailer<</Root 1 0 R>>\n%%EOF',
  ];
  return Buffer.concat(parts.map((part) => Buffer.from(part)));
}

const spaces = (megabytes) => Buffer.alloc(megabytes * 1e6, ' ');
/** 600 MB, from one packed megabyte that is repeated. */
const block = deflateRawSync(spaces(1), { finishFlush: constants.Z_FULL_FLUSH });
const bomb = Buffer.concat([Buffer.from([0x78, 0x9c]), ...Array(600).fill(block), deflateRawSync('')]);

/** Runs `tables`, and checks the memory and the time that the process took. */
async function refusalOf(name, content) {
  const usage = "process.on('exit', () => console.log(JSON.stringify(process.resourceUsage())))";
  const cwd = folderWith({ [name]: content, 'usage.cjs': usage });
  const env = { NODE_OPTIONS: '--max-old-space-size=128 --require ./usage.cjs' };
  const { status, stdout, stderr } = await wrapsmith(['tables', name, '--format', 'jsonl'], { cwd, env });
  const { maxRSS, userCPUTime } = JSON.parse(stdout);
  expect(maxRSS / 1024).toBeLessThan(MOST_MEGABYTES);
  expect(userCPUTime / 1e6).toBeLessThan(MOST_CPU_SECONDS);
  expect(status).toBe(1);
  return stderr;
}

test.each([
  ['its page', [[FLATE, bomb]]],
  [
    'a form that is packed twice',
    [
      ['', `${HELLO}/X5 Do`],
      [`${FORM}/Filter[/FlateDecode/FlateDecode]`, deflateSync(bomb)],
    ],
  ],
])('a PDF in which %s unpacks to 600 MB is refused cheaply', async (_where, streams) => {
  expect(await refusalOf('big.pdf', pdfOf(streams))).toMatch(/big\.pdf: .* 100 MB.*--max-page-size/);
});

test('tables nested 3,000 deep are refused cheaply', async () => {
  const page = '<table><tr><th>a<th>b<tr><td>1<td>'.repeat(3000);
  expect(await refusalOf('deep.html', page)).toMatch(/deep\.html:1: .*nested more than 32 deep/);
});

const padded = Buffer.concat([Buffer.from(HELLO), spaces(2)]);
const FORMS_OF_FORMS = [...Array(12).keys()].map((level) => [level ? FORM : '', `/X${level + 5} Do `.repeat(10)]);

test.each([
  ['page-too-large', { maxPageBytes: 1e6 }, pdfOf([[FLATE, deflateSync(padded)]])],
  ['page-too-large', { maxPageBytes: 1e6 }, pdfOf([['/Filter/BrotliDecode', brotliCompressSync(padded)]])],
  ['page-too-large', { maxPageBytes: 5e6 }, pdfOf([[FLATE, deflateSync(padded)]], '[4 0 R 4 0 R 4 0 R]')],
  ['too-many-nodes', { maxNodes: 1e5 }, pdfOf([[FLATE, deflateSync(padded)]])],
  ['too-slow', { maxSeconds: 0.2 }, pdfOf([...FORMS_OF_FORMS, [FORM, HELLO]])],
])('a PDF gives %s under %j, and one read beside it is not affected', async (code, limits, pdf) => {
  const [refused, read] = await Promise.allSettled([
    readPage(pdf, { limits }),
    readPage(pdfOf([[FLATE, deflateSync(padded)]])),
  ]);
  expect(refused.reason.problem.code).toBe(code);
  expect(textOf(read.value.tree, 0)).toBe('Hello');
});
