import { tooManyNodes } from '../limits.js';
import { integers } from '../memory.js';
import { Tag } from '../tags.js';
import { NONE, Tree, type NodeId } from '../tree.js';
import { Cell, Flag, HtmlContent, type Patched } from './content.js';
import { documentOrder, type Move } from './reorder.js';
import { Rows } from './rows.js';
import type { Tokenizer } from './tokens/tokenizer.js';

const START_TAG_CELLS = [Cell.Start, Cell.FirstAttribute, Cell.AttributesEnd, Cell.NameBits];

function copyColumns(cells: Int32Array, tags: Int32Array, parents: Int32Array): void {
  for (let node = 0, row = 0; node < tags.length; node++, row += Cell.Width) {
    tags[node] = cells[row + Cell.Tag]!;
    parents[node] = cells[row + Cell.Parent]!;
  }
}

/**
 * The nodes of a page while it is parsed, numbered as they are made. On most pages that is document order already,
 * so the rare moves are only noted, and carried out at the end.
 */
export class Draft {
  size = 0;
  private readonly rows = new Rows();
  private readonly moves: Move[] = [];
  private readonly patched: Patched = { texts: new Map(), attributes: new Map() };
  private readonly tokenizer: Tokenizer;
  private readonly maxNodes: number;

  constructor(tokenizer: Tokenizer, maxNodes: number) {
    this.tokenizer = tokenizer;
    this.maxNodes = maxNodes;
    this.add(Tag.Document, NONE, Flag.None, 0, tokenizer.source.bytes.length);
  }

  get(node: NodeId, cell: Cell): number {
    return this.rows.cells[node * Cell.Width + cell]!;
  }

  set(node: NodeId, cell: Cell, value: number): void {
    this.rows.cells[node * Cell.Width + cell] = value;
  }

  /** Adds an element with no attributes, as the last child of `parent`. */
  add(tag: number, parent: NodeId, flags: Flag, start: number, end: number): NodeId {
    const row = this.addRow(tag, parent, flags, start, end);
    const { cells } = this.rows;
    cells[row + Cell.FirstAttribute] = 0;
    cells[row + Cell.AttributesEnd] = 0;
    cells[row + Cell.NameBits] = 0;
    cells[row + Cell.LastText] = NONE;
    return this.size++;
  }

  /** The same with the place and the attributes of the current tag. */
  addFromTag(tag: number, parent: NodeId, flags: Flag): NodeId {
    const { tokenizer } = this;
    const row = this.addRow(tag, parent, flags, tokenizer.start, tokenizer.end);
    const { cells } = this.rows;
    cells[row + Cell.FirstAttribute] = tokenizer.firstAttribute;
    cells[row + Cell.AttributesEnd] = tokenizer.attributeRows.length;
    cells[row + Cell.NameBits] = tokenizer.nameBits;
    cells[row + Cell.LastText] = NONE;
    return this.size++;
  }

  /** The cells that only elements use keep their old values. */
  addText(parent: NodeId, flags: Flag, start: number, end: number): NodeId {
    this.addRow(Tag.Text, parent, flags, start, end);
    return this.size++;
  }

  private addRow(tag: number, parent: NodeId, flags: Flag, start: number, end: number): number {
    if (this.size >= this.maxNodes) throw tooManyNodes(this.maxNodes);
    const row = this.rows.add(Cell.Width);
    const { cells } = this.rows;
    cells[row + Cell.Tag] = tag;
    cells[row + Cell.Parent] = parent;
    cells[row + Cell.Flags] = flags;
    cells[row + Cell.Start] = start;
    cells[row + Cell.End] = end;
    return row;
  }

  /** Makes a node stand for the same start tag as another. */
  copyStartTag(original: NodeId, copy: NodeId): void {
    for (const cell of START_TAG_CELLS) this.set(copy, cell, this.get(original, cell));
  }

  /** Lengthens a text node by a stretch that need not follow it in the source. */
  extendText(node: NodeId, start: number, end: number, flags: Flag): void {
    const content = this.content();
    this.patched.texts.set(node, content.data(node) + content.decode(start, end, flags));
    this.set(node, Cell.Flags, Flag.Patched);
    this.set(node, Cell.End, end);
  }

  /** Adds those attributes of the current tag that a node lacks, as a second `<body>` does. */
  mergeAttributes(node: NodeId): void {
    const merged = this.patched.attributes.get(node) ?? new Map(this.content().attributes(node));
    for (const [name, value] of this.tokenizer.attributes()) if (!merged.has(name)) merged.set(name, value);
    this.patched.attributes.set(node, merged);
    this.set(node, Cell.NameBits, this.get(node, Cell.NameBits) | this.tokenizer.nameBits);
    this.set(node, Cell.Flags, Flag.Patched);
  }

  move(node: NodeId, where: Move['where'], target: NodeId): void {
    this.moves.push({ time: this.size, node, where, target });
  }

  /** Reads the nodes as they are now. */
  content(): HtmlContent {
    return new HtmlContent(this.tokenizer.source, this.rows.cells, this.tokenizer.attributeRows.cells, this.patched);
  }

  finish(): Tree {
    const { source, attributeRows, names } = this.tokenizer;
    const cells = this.rows.finish();
    const columns = integers(2 * this.size);
    let [tags, parents] = [columns.subarray(0, this.size), columns.subarray(this.size)];
    copyColumns(cells, tags, parents);
    const order = this.moves.length > 0 ? documentOrder(parents, this.moves) : undefined;
    if (order) {
      parents = order.parents;
      tags = tags.subarray(0, parents.length);
      for (let node = 0; node < tags.length; node++) tags[node] = cells[order.drafted[node]! * Cell.Width + Cell.Tag]!;
    }
    const content = new HtmlContent(source, cells, attributeRows.finish(), this.patched, order?.drafted);
    return new Tree('html', tags, parents, names, content);
  }
}
