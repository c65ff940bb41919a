// Writes the blocks of successive pages as one tree with HTML's names, joining tables that run over a page break.
import type { Limits } from '../limits.js';
import { TreeBuilder } from '../tree-builder.js';
import type { Tree } from '../tree.js';
import type { Pair, TextBlock } from './blocks.js';
import { type Box, boxAround, turned } from './geometry.js';
import type { Block } from './layout.js';
import { isCaption, type Line, textOfLine } from './lines.js';
import type { Sheet } from './sheet.js';
import { continues } from './tables/continuation.js';
import { type Cell, cellsByRow, joinLines, type PdfTable } from './tables/table.js';

type Place = Pick<Sheet, 'number' | 'turn'>;

const CONTINUED = /\bcont(?:inu|['’]?d\b|\.)|fortsetzung|\bsuite\b/i;
const MOST_CAPTION_LINES = 4;

export class TreeWriter {
  /** The last table, while nothing has come after it. */
  private openTable: PdfTable | undefined;
  private readonly builder: TreeBuilder;
  private openList: 'ul' | 'dl' | undefined;
  private place: Place = { number: 0, turn: 0 };
  private readonly margins = new Map<string, { name: string; text: string; box: Box; place: Place }>();

  constructor(about: { title?: string; author?: string; language?: string }, limits?: Partial<Limits>) {
    this.builder = new TreeBuilder('pdf', limits);
    this.builder.open('html', about.language ? { lang: about.language } : {});
    this.builder.open('head');
    for (const name of ['title', 'author'] as const) {
      if (!about[name]) continue;
      this.builder.open('meta', { name, content: about[name] });
      this.builder.close();
    }
    this.builder.close();
    this.builder.open('body');
  }

  /** The table that the page before this one ended with. */
  tableBefore({ number }: Place): PdfTable | undefined {
    return number === this.place.number + 1 ? this.openTable : undefined;
  }

  writePage({ number, turn }: Place, blocks: readonly Block[]): void {
    if (number !== this.place.number + 1) this.closeOpen();
    this.place = { number, turn };
    blocks.forEach((block, index) => {
      if (block.kind === 'table') this.writeTable(block, captionOf(blocks[index - 1], block), index);
      else if (!captionOf(block, blocks[index + 1])) this.writeText(block);
    });
  }

  /** Keeps the first of each running head, hidden from the text but there for a rule that asks for it. */
  keepMargin(name: 'header' | 'footer', lines: readonly Line[]): void {
    for (const line of lines) {
      const text = textOfLine(line);
      const key = text.replace(/\d+/g, '');
      if (!this.margins.has(key)) this.margins.set(key, { name, text, box: boxAround([line]), place: this.place });
    }
  }

  finish(): Tree {
    this.closeOpen();
    for (const { name, text, box, place } of this.margins.values()) {
      this.place = place;
      this.leaf(name, box, text, { hidden: '' });
    }
    return this.builder.finish();
  }

  private writeText(block: TextBlock | Pair): void {
    const list = block.kind === 'pair' ? 'dl' : block.kind === 'li' ? 'ul' : undefined;
    if (!list || list !== this.openList) {
      this.closeOpen();
      if (list) this.open(list, block);
      this.openList = list;
    }
    if (block.kind === 'pair') {
      this.leaf('dt', block.label, block.label.text);
      this.leaf('dd', boxAround(block.value), joinLines(block.value.map(({ text }) => text)));
      return;
    }
    this.open(block.kind, block);
    block.lines.forEach((line, index) => {
      if (index > 0 && !/\p{L}-$/u.test(textOfLine(block.lines[index - 1]!))) this.builder.text(' ');
      line.phrases.forEach((phrase, position) => {
        if (position > 0) this.builder.text(' ');
        this.leaf('span', phrase, phrase.text);
      });
    });
    this.builder.close();
  }

  private writeTable(table: PdfTable, caption: TextBlock | undefined, index: number): void {
    const rows = cellsByRow(table.cells, table.rowCount);
    const title = joinLines(caption?.lines.map(textOfLine) ?? []);
    const opensPage = caption ? index === 1 && CONTINUED.test(title) : index === 0;
    const repeatedRows = opensPage && this.openTable ? continues(this.openTable, table) : undefined;
    if (repeatedRows === undefined) {
      this.closeOpen();
      this.open('table', table);
      if (caption) this.leaf('caption', caption, title);
      if (table.headerRows > 0) {
        this.builder.open('thead');
        for (const row of rows.slice(0, table.headerRows)) this.writeRow(row, 'th');
        this.builder.close();
      }
      this.builder.open('tbody');
      this.openTable = table;
    }
    for (const row of rows.slice(repeatedRows ?? table.headerRows)) this.writeRow(row, 'td');
  }

  private writeRow(cells: readonly Cell[], name: 'th' | 'td'): void {
    this.open('tr', boxAround(cells.map(({ box }) => box)));
    for (const { row, rowEnd, column, columnEnd, box, text } of cells) {
      const spans: Record<string, string> = {};
      if (columnEnd - column > 1) spans.colspan = String(columnEnd - column);
      if (rowEnd - row > 1) spans.rowspan = String(rowEnd - row);
      this.leaf(name, box, text, spans);
    }
    this.builder.close();
  }

  private closeOpen(): void {
    const depth = this.openTable ? 2 : Number(this.openList !== undefined);
    for (let level = 0; level < depth; level++) this.builder.close();
    this.openTable = this.openList = undefined;
  }

  private leaf(name: string, box: Box, text: string, attributes?: Record<string, string>): void {
    this.open(name, box, attributes);
    this.builder.text(text);
    this.builder.close();
  }

  private open(name: string, box: Box, attributes?: Record<string, string>): void {
    const { left, top, right, bottom } = turned(box, -this.place.turn);
    const corners = [Math.floor(left), Math.floor(top), Math.ceil(right), Math.ceil(bottom)].join(' ');
    this.builder.open(name, { ...attributes, 'data-page': String(this.place.number), 'data-box': corners });
  }
}

/** The block, if it is the numbered title of the table after it. */
function captionOf(block: Block | undefined, next: Block | undefined): TextBlock | undefined {
  if (!block || block.kind === 'table' || block.kind === 'pair' || next?.kind !== 'table') return undefined;
  return block.lines.length <= MOST_CAPTION_LINES && isCaption(textOfLine(block.lines[0]!)) ? block : undefined;
}
