// Commands that have no code of their own for PDF.
import { expect, test } from 'vitest';
import { pdfOf, text } from '../../../bench/pdfs.mjs';
import { folderWith, jsonLines, wrapsmith } from '../../support/cli.js';
import { startSite } from '../../support/site.js';

const sheetOf = (name, weight) =>
  pdfOf([
    text(50, 120, name, { size: 20, font: 'Bold' }) + text(50, 160, `Weight: ${weight}`) + text(50, 175, 'Colour: Red'),
  ]);

test('a crawl follows links into PDFs, and cites the page and the box', async () => {
  const site = await startSite({
    '/': '<a href="/sheet">Data sheet</a>',
    '/sheet': { headers: { 'content-type': 'application/pdf' }, body: sheetOf('Kettle', 12) },
  });
  const cwd = folderWith({
    'sheets.elog': `link(S, X) <- document(_, S), subelem(S, css("a"), X).
      @record sheet
      sheet(S, X) <- link(_, S), getDocument(S, X).
      @field weight number one
      weight(S, X) <- sheet(_, S), subelem(S, xpath("//dt[. = 'Weight:']/following-sibling::dd[1]"), X).`,
  });
  const { stdout, stderr } = await wrapsmith(['run', 'sheets.elog', site.url(), '--provenance', '--format', 'jsonl'], {
    cwd,
  });
  expect(jsonLines(stdout), stderr).toMatchObject([
    { weight: 12, _provenance: { weight: { page: site.url('/sheet'), pdfPage: 1, box: [86, 152, 98, 162] } } },
  ]);
});

test('harvest finds labelled values', async () => {
  const cwd = folderWith({ 'a.pdf': sheetOf('Kettle', 12) });
  const words = ['harvest', 'a.pdf', '--fields', 'weight:number,colour', '--format', 'jsonl'];
  expect(jsonLines((await wrapsmith(words, { cwd })).stdout)).toMatchObject([{ weight: 12, colour: 'Red' }]);
});
