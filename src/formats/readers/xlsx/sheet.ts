// The cells of a worksheet (ECMA-376, part 1, 18.3), and the texts that they share (18.4).
import type { Value } from '../../../records/record.js';
import { counted } from '../../../syntax/counted.js';
import type { Problem } from '../../../syntax/problem.js';
import { withoutNoise } from '../../../values/numbers/digits.js';
import { columnLetters } from '../../flat-columns.js';
import { refuseSparse, type Grid } from '../grid.js';
import { withoutZeros, type NumberReader } from './number-formats.js';
import type { Package, XmlListener } from './package.js';

/** What all sheets of a workbook refer to. */
export interface Workbook {
  readonly file: string;
  readonly parts: Package;
  readonly strings: readonly (string | null)[];
  /** For each cell style. */
  readonly numberReaders: readonly NumberReader[];
  /** Its writer cannot calculate, and asks the spreadsheet to. Such writers store 0 for each formula. */
  readonly awaitsCalculation: boolean;
}

export interface Sheet extends Grid {
  readonly problems: readonly Problem[];
}

/** Gathers the text of a value or a rich string, without its phonetic readings. */
class TextCollector {
  private text: string | undefined;
  private isInText = false;
  private isPhonetic = false;

  enter(name: string, isOpen: boolean): void {
    if (name === 'rPh') this.isPhonetic = isOpen;
    else if (name === 'v' || name === 't') this.isInText = isOpen && !this.isPhonetic;
  }

  add(text: string): void {
    if (this.isInText) this.text = (this.text ?? '') + text;
  }

  take(): string | undefined {
    const { text } = this;
    this.text = undefined;
    return text;
  }
}

/** What XML cannot carry is written as `_x0007_`. */
function stringOf(text = ''): string | null {
  const plain = text.replace(/_x([\da-f]{4})_/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
  return plain.replace(/\r\n?/g, '\n').trim().normalize() || null;
}

export async function readStrings(parts: Package, path: string): Promise<(string | null)[]> {
  const strings: (string | null)[] = [];
  const collector = new TextCollector();
  await parts.parse(path, {
    open: (name) => collector.enter(name, true),
    text: (text) => collector.add(text),
    close: (name) => (name === 'si' ? strings.push(stringOf(collector.take())) : collector.enter(name, false)),
  });
  return strings;
}

export async function readCells(workbook: Workbook, path: string): Promise<Sheet> {
  const reader = new CellReader(workbook);
  await workbook.parts.parse(path, reader);
  return reader.finish();
}

/** Keeps only the cells that hold something, so that a far cell costs no more than a near one. */
class CellReader implements XmlListener {
  private readonly collector = new TextCollector();
  private readonly values: Value[] = [];
  private readonly columns: number[] = [];
  private readonly rows: number[] = [];
  /** Positions in `values`. */
  private readonly uncalculated: number[] = [];
  private readonly zeroFormulas: number[] = [];
  private readonly errors: number[] = [];
  private hasResults = false;
  private row = 0;
  private column = 0;
  private cell: Record<string, string | undefined> = {};
  private isFormula = false;

  constructor(private readonly workbook: Workbook) {}

  open(name: string, attributes: () => Record<string, string | undefined>): void {
    if (name === 'c') {
      this.cell = attributes();
      this.column = this.cell.r === undefined ? this.column + 1 : columnOf(this.cell.r);
      this.isFormula = false;
    } else if (name === 'row') {
      this.row = Number(attributes().r) || this.row + 1;
      this.column = 0;
    } else if (name === 'f') this.isFormula = true;
    else this.collector.enter(name, true);
  }

  text(text: string): void {
    this.collector.add(text);
  }

  close(name: string): void {
    if (name !== 'c') return this.collector.enter(name, false);
    const text = this.collector.take();
    const position = this.values.length;
    const value = text === undefined ? null : this.valueOf(text);
    if (this.cell.t === 'e' && text !== undefined) this.errors.push(position);
    else if (this.isFormula && text === undefined && this.cell.t !== 'str') this.uncalculated.push(position);
    else if (value === null) return;
    else if (this.isFormula && text === '0') this.zeroFormulas.push(position);
    else this.hasResults ||= this.isFormula;
    this.values.push(value);
    this.columns.push(this.column);
    this.rows.push(this.row);
  }

  finish(): Sheet {
    const arePlaceholders = this.workbook.awaitsCalculation && !this.hasResults;
    const uncalculated = arePlaceholders ? [...this.uncalculated, ...this.zeroFormulas] : this.uncalculated;
    const calculate = 'Open the workbook in a spreadsheet, recalculate all formulas, and save it';
    const problems = [
      ...this.withhold(uncalculated, 'uncalculated-formula', 'a formula with no stored result', calculate),
      ...this.withhold(this.errors, 'cell-error', 'an error', 'Correct the formula'),
    ];
    return { ...this.grid(), problems };
  }

  private valueOf(text: string): Value {
    const { t: type = 'n', s: style = 0 } = this.cell;
    if (type === 's') return this.workbook.strings[Number(text)] ?? null;
    if (type === 'b') return text === '1' || text === 'true';
    if (type === 'd') return withoutZeros(text).replace(/^(?:1899-12-3[01])?T/, '');
    // A number cannot hold an identifier of 16 digits.
    if (type !== 'n' || /^\s*$|^\d{16,}$/.test(text) || !Number.isFinite(Number(text))) return stringOf(text);
    return (this.workbook.numberReaders[Number(style)] ?? withoutNoise)(Number(text));
  }

  /** Empties cells whose value is not known, and says so. */
  private withhold(positions: readonly number[], code: string, content: string, remedy: string): Problem[] {
    const [first] = positions;
    if (first === undefined) return [];
    const shown = code === 'cell-error' ? ` (${this.values[first] as string})` : '';
    for (const position of positions) this.values[position] = null;
    const others = positions.length > 1 ? `, like ${counted(positions.length - 1, 'other cell')}` : '';
    const address = `${columnLetters(this.columns[first]! - 1)}${this.rows[first]}`;
    const cause = `cell ${address} holds ${content}${shown}${others}, and is read as empty`;
    return [{ code, at: { file: this.workbook.file, line: this.rows[first] }, cause, remedy }];
  }

  /** Without the rows and columns that are empty. */
  private grid(): Grid {
    const filled = [...this.values.keys()].filter((position) => this.values[position] !== null);
    const used = (numbers: readonly number[]): Map<number, number> => {
      const distinct = new Set<number>();
      for (const position of filled) distinct.add(numbers[position]!);
      return new Map([...distinct].sort((a, b) => a - b).map((number, index) => [number, index]));
    };
    const [ys, xs] = [used(this.rows), used(this.columns)];
    refuseSparse(ys.size, xs.size, filled.length, this.workbook.file);
    const rows = Array.from(ys, () => new Array<Value>(xs.size).fill(null));
    for (const at of filled) rows[ys.get(this.rows[at]!)!]![xs.get(this.columns[at]!)!] = this.values[at]!;
    return { rows, lines: [...ys.keys()] };
  }
}

/** 1 for `A7`. */
function columnOf(address: string): number {
  let column = 0;
  for (let at = 0; address.charCodeAt(at) > 64; at++) column = column * 26 + (address.charCodeAt(at) & 31);
  return column;
}
