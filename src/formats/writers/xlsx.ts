// Writes a workbook (ECMA-376) row by row. Spreadsheet libraries hold all rows in memory, or stamp the time into the file.
import { statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { Zip, ZipDeflate } from 'fflate';
import { escapeXml } from '../../page/markup.js';
import type { Verdict } from '../../records/record.js';
import { counted } from '../../syntax/counted.js';
import { WrapsmithError, type Reporter } from '../../syntax/problem.js';
import type { OpenTable } from '../batches.js';
import { writeResultFile } from '../result-file.js';
import { uniqueNamer } from '../unique-names.js';
import { mergeWorkbooks } from './xlsx-merge.js';
import { LONGEST_CELL, RELATIONSHIPS, SheetWriter, SPREADSHEET_NAMESPACE, STYLES } from './xlsx-sheet.js';

const LONGEST_SHEET_NAME = 31;
const DEFLATE_LENGTH = 1 << 18;

/** A workbook with a cut cell is an incomplete result: it is written as one, and then the call fails. */
export async function writeWorkbook(
  tables: AsyncIterable<OpenTable>,
  file: string,
  verdict: Pick<Verdict, 'isComplete' | 'isOnlyCopy'> | undefined,
  reporter: Reporter,
  keepsOtherSheets = false,
): Promise<void> {
  const cuts: string[] = [];
  const fresh = workbookBytes(tables, file, reporter, (cell) => cuts.push(cell));
  const bytes = keepsOtherSheets ? withOtherSheets(fresh, file) : fresh;
  await writeResultFile(
    file,
    bytes,
    () => (cuts.length > 0 ? { isComplete: false, isOnlyCopy: verdict?.isOnlyCopy } : verdict),
    reporter,
  );
  if (cuts.length === 0) return;
  const others = cuts.length > 1 ? `, like ${counted(cuts.length - 1, 'other cell')}` : '';
  throw new WrapsmithError({
    code: 'xlsx-cell-limit',
    at: { file },
    cause: `cell ${cuts[0]} was cut to the ${LONGEST_CELL} characters that a cell holds${others}`,
    remedy: 'Write CSV, JSON or SQLite to keep all of it',
  });
}

/** The old workbook is read last, since a crawl may take hours in which the user edits it. */
async function* withOtherSheets(fresh: AsyncIterable<Uint8Array>, file: string): AsyncIterable<Uint8Array> {
  const bytes = await buffer(fresh);
  const old = statSync(file, { throwIfNoEntry: false });
  yield old?.isFile() && old.size > 0 ? mergeWorkbooks(await readFile(file), bytes, file) : bytes;
}

/** A table with more rows than a sheet can hold goes on in further sheets. */
async function* workbookBytes(
  tables: AsyncIterable<OpenTable>,
  file: string,
  reporter: Reporter,
  onCut: (cell: string) => void,
): AsyncIterable<Uint8Array> {
  const archive = new Archive();
  const sheetNames: string[] = [];
  const unique = uniqueNamer((name, room) => name.slice(0, LONGEST_SHEET_NAME - room).replace(/[\p{Cs}']+$/u, ''));
  unique('History'); // Excel keeps this name for itself.

  for await (const table of tables) {
    const sheet = new SheetWriter(table, file, (address) => onCut(`${address} of "${sheetNames.at(-1)}"`));
    const startSheet = (): void => {
      sheetNames.push(
        unique(
          table.name.replace(/[\\/?*[\]:\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, ' ').replace(/^[\s']+|[\s']+$/g, '') || 'Sheet',
        ),
      );
      archive.open(`xl/worksheets/sheet${sheetNames.length}.xml`, sheet.start());
    };
    startSheet();
    for await (const batch of table.batches) {
      for (const record of batch) {
        if (sheet.isFull) {
          archive.close(sheet.end());
          startSheet();
          const cause = `a sheet cannot hold all the rows, so they go on in the sheet "${sheetNames.at(-1)}"`;
          reporter.warn({
            code: 'xlsx-row-limit',
            at: { file },
            cause,
            remedy: 'Write CSV or SQLite to keep one table',
          });
        }
        archive.write(sheet.row(record));
      }
      yield* archive.takeBytes();
    }
    archive.close(sheet.end());
  }

  for (const [name, xml] of Object.entries(packageParts(sheetNames))) {
    archive.open(name, xml);
    archive.close('');
  }
  archive.end();
  yield* archive.takeBytes();
}

/** A zip file of XML parts, one open at a time. */
class Archive {
  private readonly bytes: Uint8Array[] = [];
  private readonly zip = new Zip((error, chunk) => {
    if (error) throw error;
    this.bytes.push(chunk);
  });
  private part?: ZipDeflate;
  private text = '';

  open(name: string, xml: string): void {
    this.part = new ZipDeflate(name, { level: 3 });
    this.part.mtime = new Date(2000, 0, 1);
    this.zip.add(this.part);
    this.write(`<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n${xml}`);
  }

  write(xml: string): void {
    this.text += xml;
    if (this.text.length >= DEFLATE_LENGTH) this.deflate(false);
  }

  close(xml: string): void {
    this.text += xml;
    this.deflate(true);
  }

  end(): void {
    this.zip.end();
  }

  takeBytes(): Uint8Array[] {
    return this.bytes.splice(0);
  }

  private deflate(isLast: boolean): void {
    this.part!.push(new TextEncoder().encode(this.text), isLast);
    this.text = '';
  }
}

/** Everything in a workbook but its sheets. */
function packageParts(sheetNames: readonly string[]): Record<string, string> {
  const sheets = sheetNames.map((_, index) => ['worksheet', `worksheets/sheet${index + 1}.xml`] as const);
  const parts = [...sheets, ['styles', 'styles.xml'] as const];
  const contentTypes = [['sheet.main', 'workbook.xml'], ...parts].map(
    ([type, path]) =>
      `<Override PartName="/xl/${path}" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`,
  );
  const sheetList = sheetNames.map(
    (name, index) => `<sheet name="${escapeXml(name)}" sheetId="${index + 1}" r:id="rId${index + 1}"/>`,
  );
  return {
    '[Content_Types].xml':
      '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">' +
      '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>' +
      `<Default Extension="xml" ContentType="application/xml"/>${contentTypes.join('')}</Types>`,
    '_rels/.rels': relationships([['officeDocument', 'xl/workbook.xml']]),
    'xl/_rels/workbook.xml.rels': relationships(parts),
    'xl/workbook.xml': `<workbook xmlns="${SPREADSHEET_NAMESPACE}" xmlns:r="${RELATIONSHIPS}"><sheets>${sheetList.join('')}</sheets></workbook>`,
    'xl/styles.xml': STYLES,
  };
}

function relationships(targets: readonly (readonly [type: string, path: string])[]): string {
  const list = targets.map(
    ([type, path], index) => `<Relationship Id="rId${index + 1}" Type="${RELATIONSHIPS}/${type}" Target="${path}"/>`,
  );
  return `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${list.join('')}</Relationships>`;
}
