import { escapeXml } from '../../page/markup.js';
import type { DataRecord, Value } from '../../records/record.js';
import { WrapsmithError } from '../../syntax/problem.js';
import type { OpenTable } from '../batches.js';
import { cellText, columnLetters, flatColumns, type FlatColumn } from '../flat-columns.js';
import { FORMULA_START } from './csv.js';

export const SPREADSHEET_NAMESPACE = 'http://schemas.openxmlformats.org/spreadsheetml/2006/main';
export const RELATIONSHIPS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

const MOST_ROWS = 1_048_576;
const MOST_COLUMNS = 16_384;
export const LONGEST_CELL = 32_767;
/** At up to three bytes a character, this keeps a sheet within the 4 GB that a zip entry can hold. */
const LONGEST_SHEET = 1.3e9;
const COLUMN_WIDTH = { least: 12, most: 50 };

/** Positions in `cellXfs` below. `quoted` keeps text from turning into a formula when its cell is edited. */
const STYLE = { plain: 0, heading: 1, date: 2, dateTime: 3, quoted: 4 };
export const STYLES =
  `<styleSheet xmlns="${SPREADSHEET_NAMESPACE}"><numFmts count="2">` +
  '<numFmt numFmtId="164" formatCode="yyyy-mm-dd"/><numFmt numFmtId="165" formatCode="yyyy-mm-dd hh:mm:ss"/></numFmts>' +
  '<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>' +
  '<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>' +
  '<borders count="1"><border/></borders><cellStyleXfs count="1"><xf numFmtId="0" fontId="0"/></cellStyleXfs>' +
  '<cellXfs count="5"><xf numFmtId="0" xfId="0"/><xf numFmtId="0" xfId="0" fontId="1" applyFont="1" quotePrefix="1"/>' +
  '<xf numFmtId="164" xfId="0" applyNumberFormat="1"/><xf numFmtId="165" xfId="0" applyNumberFormat="1"/>' +
  '<xf numFmtId="0" xfId="0" quotePrefix="1"/></cellXfs>' +
  '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>';

/** A sheet has no time zones, and miscounts the days before March 1900. Other dates stay text. */
const LOCAL_DATE = /^\d{4}-\d\d-\d\d(T\d\d:\d\d(?::\d\d)?)?$/;
const FIRST_SOUND_DAY = 61;
const DAY_OF_1970 = 25_569;
const MILLISECONDS_A_DAY = 86_400_000;
/** What XML cannot carry is written as `_x0007_`, and so text of that form needs an escape itself. */
const NEEDS_ESCAPE = /(?![\t\n\x7F-\x9F])[\p{Cc}\p{Cs}\uFFFE\uFFFF]|_(?=x[\dA-Fa-f]{4}_)/gu;

/** Turns the records of one table into the XML of a sheet. After `end`, it can start the next. */
export class SheetWriter {
  private readonly columns: readonly FlatColumn[];
  private readonly letters: readonly string[];
  private rows = 0;
  private length = 0;

  constructor(
    private readonly table: OpenTable,
    private readonly file: string,
    private readonly onCut: (address: string) => void,
  ) {
    this.columns = flatColumns(table.columns);
    this.letters = this.columns.map((_, index) => columnLetters(index));
    if (this.columns.length <= MOST_COLUMNS) return;
    const cause = `the table has ${this.columns.length} columns, and a sheet holds ${MOST_COLUMNS}`;
    throw new WrapsmithError({ code: 'xlsx-column-limit', at: { file }, cause, remedy: 'Write CSV or JSON' });
  }

  get isFull(): boolean {
    return this.rows === MOST_ROWS || this.length > LONGEST_SHEET;
  }

  start(): string {
    this.rows = 1;
    this.length = 0;
    const widths = this.columns.map(({ name, read }, index) => {
      const length = Math.max(name.length, cellText(read(this.table.first ?? {})).length) + 2;
      const width = Math.min(COLUMN_WIDTH.most, Math.max(COLUMN_WIDTH.least, length));
      return `<col min="${index + 1}" max="${index + 1}" width="${width}" customWidth="1"/>`;
    });
    const heading = this.columns.map(({ name }, index) => this.textCell(name, index, STYLE.heading));
    return (
      `<worksheet xmlns="${SPREADSHEET_NAMESPACE}"><sheetViews><sheetView workbookViewId="0">` +
      '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>' +
      `${widths.length > 0 ? `<cols>${widths.join('')}</cols>` : ''}<sheetData><row r="1">${heading.join('')}</row>`
    );
  }

  row(record: DataRecord): string {
    let xml = `<row r="${++this.rows}">`;
    this.columns.forEach((column, index) => (xml += this.cell(column.read(record), index)));
    this.length += xml.length;
    return `${xml}</row>`;
  }

  end(): string {
    return '</sheetData></worksheet>';
  }

  private cell(value: Value, index: number): string {
    if (value === null) return '';
    const start = `<c r="${this.letters[index]}${this.rows}"`;
    if (typeof value === 'boolean') return `${start} t="b"><v>${Number(value)}</v></c>`;
    if (Number.isFinite(value)) return `${start}><v>${value}</v></c>`;
    const text = cellText(value);
    const date = this.columns[index]!.type === 'date' ? LOCAL_DATE.exec(text) : null;
    const day = date ? Date.parse(date[1] ? `${text}Z` : text) / MILLISECONDS_A_DAY + DAY_OF_1970 : 0;
    if (day >= FIRST_SOUND_DAY) return `${start} s="${date![1] ? STYLE.dateTime : STYLE.date}"><v>${day}</v></c>`;
    return this.textCell(text, index, FORMULA_START.test(text) ? STYLE.quoted : STYLE.plain);
  }

  private textCell(text: string, index: number, style: number): string {
    const address = `${this.letters[index]}${this.rows}`;
    if (text.length > LONGEST_CELL) {
      this.onCut(address);
      text = `${text.slice(0, LONGEST_CELL - 1).replace(/\p{Cs}$/u, '')}…`;
    }
    const escaped = text.replace(
      NEEDS_ESCAPE,
      (character) => `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`,
    );
    const space = text.trim() === text ? '' : ' xml:space="preserve"';
    return `<c r="${address}"${style ? ` s="${style}"` : ''} t="inlineStr"><is><t${space}>${escapeXml(escaped)}</t></is></c>`;
  }
}
