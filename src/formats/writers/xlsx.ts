// Writes a workbook (ECMA-376) row by row. Spreadsheet libraries hold all rows in memory, or stamp the time into the file.
import { Zip, ZipDeflate } from 'fflate';
import { escapeXml } from '../../page/markup.js';
import type { Reporter } from '../../syntax/problem.js';
import type { OpenTable } from '../batches.js';
import { uniqueNamer } from '../unique-names.js';
import { SheetWriter, SPREADSHEET_NAMESPACE, STYLES } from './xlsx-sheet.js';

const LONGEST_SHEET_NAME = 31;
const DEFLATE_LENGTH = 1 << 18;
const RELATIONSHIPS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

/** A table with more rows than a sheet can hold goes on in further sheets. */
export async function* workbookBytes(
  tables: AsyncIterable<OpenTable>,
  file: string,
  reporter: Reporter,
): AsyncIterable<Uint8Array> {
  const archive = new Archive();
  const sheetNames: string[] = [];
  const unique = uniqueNamer((name, room) => name.slice(0, LONGEST_SHEET_NAME - room).replace(/[\p{Cs}']+$/u, ''));

  for await (const table of tables) {
    const sheet = new SheetWriter(table, file, reporter);
    const startSheet = (): void => {
      sheetNames.push(unique(table.name.replace(/[\\/?*[\]:\p{Cc}]|^'/gu, ' ').trim() || 'Sheet'));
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
