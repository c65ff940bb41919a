// PDF to tree. Pages are laid out one by one, so that only a few are in memory at a time.
import type { PDFDocumentProxy } from 'pdfjs-dist/legacy/build/pdf.mjs';
import { type Problem, problemOf, UsageError, WrapsmithError } from '../../syntax/problem.js';
import { type Page, pageOf, type ParseOptions, sourceOf } from '../page.js';
import type { Tree } from '../tree.js';
import { type Budget, withBudget } from './budget.js';
import { type Content, readContent } from './content/operators.js';
import { damage, openDocument } from './document.js';
import { layOut } from './layout.js';
import { linesOf } from './lines.js';
import { pageNumbers } from './page-range.js';
import { type LinedSheet, NEIGHBOURS, withoutRunningHeads } from './running-heads.js';
import { sheetOf } from './sheet.js';
import { TreeWriter } from './write-tree.js';

const OCR_REMEDY = 'Add a text layer with an OCR program, such as OCRmyPDF';
const MOST_PAGES_NAMED = 10;

/** What was wrong with single pages. */
interface Findings {
  readonly scans: number[];
  readonly damaged: Problem[];
  hasText: boolean;
}

export function readPdf(bytes: Uint8Array, options: ParseOptions = {}): Promise<Page> {
  return withBudget(options.limits, (budget) => readDocument(bytes, options, budget));
}

async function readDocument(bytes: Uint8Array, options: ParseOptions, budget: Budget): Promise<Page> {
  const file = sourceOf(options);
  let document: PDFDocumentProxy | undefined;
  try {
    document = await openDocument(bytes, options.password).finally(() => budget.check());
    const findings: Findings = { scans: [], damaged: [], hasText: false };
    const tree = await treeOf(document, options, findings, budget);
    return pageOf(
      tree,
      options,
      warningsOf(findings).map((problem) => ({ ...problem, at: { file } })),
    );
  } catch (error) {
    throw error instanceof UsageError ? error : new WrapsmithError(problemOf(error, file));
  } finally {
    await document?.destroy();
  }
}

async function treeOf(
  document: PDFDocumentProxy,
  options: ParseOptions,
  findings: Findings,
  budget: Budget,
): Promise<Tree> {
  const { Title, Author, Language } = (await document.getMetadata()).info as Partial<Record<string, string>>;
  const writer = new TreeWriter({ title: Title, author: Author, language: Language }, options.limits);
  const recent: LinedSheet[] = [];
  const write = (page: LinedSheet): void => {
    const { head, body, foot } = withoutRunningHeads(
      page,
      recent.filter((other) => other !== page),
    );
    writer.writePage(page.sheet, layOut(page.sheet, body, writer.tableBefore(page.sheet)));
    writer.keepMargin('header', head);
    writer.keepMargin('footer', foot);
  };
  for (const number of pageNumbers(options.pdfPages, document.numPages)) {
    budget.startPage();
    const content = await contentOf(document, number, findings);
    budget.check();
    if (!content) continue;
    budget.inTime(() => {
      const sheet = sheetOf(content, number);
      if (recent.push({ sheet, lines: linesOf(sheet.words, sheet.drawsSpaces) }) > NEIGHBOURS * 2 + 1) recent.shift();
      if (recent.length > NEIGHBOURS) write(recent.at(-1 - NEIGHBOURS)!);
    });
  }
  budget.inTime(() => recent.slice(-NEIGHBOURS).forEach(write));
  return writer.finish();
}

async function contentOf(document: PDFDocumentProxy, number: number, findings: Findings): Promise<Content | undefined> {
  const name = `page ${number} of the PDF`;
  let content;
  try {
    const page = await document.getPage(number);
    content = await readContent(page);
    page.cleanup();
  } catch (error) {
    findings.damaged.push(damage(name, (error as Error).message));
    return undefined;
  }
  if (content.breaksOff) findings.damaged.push(damage(name, 'its text breaks off'));
  if (content.words.length > 0) findings.hasText = true;
  else if (content.hasLargeImage) findings.scans.push(number);
  return content;
}

/** Throws if no page gave any text. */
function warningsOf({ scans, damaged, hasText }: Findings): Problem[] {
  if (!hasText) {
    const cause =
      scans.length > 0
        ? 'the PDF is a scan: it has pictures of pages, but no text'
        : 'the PDF has no text: its pages are blank, or their letters are drawn as shapes';
    throw new WrapsmithError(damaged[0] ?? { code: 'pdf-without-text', cause, remedy: OCR_REMEDY });
  }
  if (scans.length === 0) return damaged;
  const named = scans.slice(0, MOST_PAGES_NAMED).join(', ') + (scans.length > MOST_PAGES_NAMED ? ' and more' : '');
  const cause =
    scans.length > 1
      ? `pages ${named} are scans or pictures with no text`
      : `page ${named} is a scan or a picture with no text`;
  return [...damaged, { code: 'scanned-pages', cause, remedy: OCR_REMEDY }];
}
