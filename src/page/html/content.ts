import { NONE, type Attribute, type NodeContent, type NodeId } from '../tree.js';
import { mathAttributeName, svgAttributeName } from './foreign-names.js';
import { References, type HtmlSource } from './source.js';
import { findAttributeRow, listAttributes, nameBit, valueAt, valueLacks } from './tokens/attributes.js';
import { Byte, isSpace } from './tokens/bytes.js';

/** The cells of a node's row. */
export enum Cell {
  Tag,
  Parent,
  Flags,
  /** The offset in the bytes, or `NONE` for an element that the parser implied. */
  Start,
  /** `NONE` while an element is open. */
  End,
  FirstAttribute,
  AttributesEnd,
  /** The `nameBit` of each attribute. */
  NameBits,
  /** While parsing: an element's last child, if that is text which further text would join. */
  LastText,
  Width,
}

export enum Flag {
  None = 0,
  Svg = 1,
  MathMl = 2,
  Foreign = Svg | MathMl,
  /** Text in which `&` means itself. */
  Literal = 4,
  /** The node's text or attributes are in `Patched`. */
  Patched = 8,
  /** A foreign element whose content is HTML. */
  HoldsHtml = 16,
}

/** What the parser put together from several places in the source. */
export interface Patched {
  readonly texts: Map<NodeId, string>;
  readonly attributes: Map<NodeId, Map<string, string>>;
}

/** Reads the text and attributes of nodes from the source, when they are asked for. */
export class HtmlContent implements NodeContent {
  private readonly source: HtmlSource;
  private readonly cells: Int32Array;
  private readonly attributeCells: Int32Array;
  private readonly patched: Patched;
  /** The number that each node had in the draft, if any differs. */
  private readonly drafted: Int32Array | undefined;

  constructor(
    source: HtmlSource,
    cells: Int32Array,
    attributeCells: Int32Array,
    patched: Patched,
    drafted?: Int32Array,
  ) {
    this.source = source;
    this.cells = cells;
    this.attributeCells = attributeCells;
    this.patched = patched;
    this.drafted = drafted;
  }

  attribute(node: NodeId, name: string): string | undefined {
    const row = this.rowOf(node);
    return this.mayHave(row, name) ? this.readAttribute(row, name) : undefined;
  }

  hasAttribute(node: NodeId, name: string): boolean {
    const row = this.rowOf(node);
    if (!this.mayHave(row, name)) return false;
    if (this.cells[row + Cell.Flags] === Flag.Patched) return this.patchedAttributes(row).has(name.toLowerCase());
    return this.findAttribute(row, name) !== NONE;
  }

  attributeLacks(node: NodeId, name: string, text: string): boolean {
    const row = this.rowOf(node);
    if (!this.mayHave(row, name)) return true;
    if (this.cells[row + Cell.Flags] === Flag.Patched) return false;
    const found = this.findAttribute(row, name);
    return found === NONE || valueLacks(this.source, this.attributeCells, found, text);
  }

  attributes(node: NodeId): Attribute[] {
    const { cells } = this;
    const row = this.rowOf(node);
    const flags = cells[row + Cell.Flags]!;
    if (flags === Flag.Patched) return [...this.patchedAttributes(row)];
    const first = cells[row + Cell.FirstAttribute]!;
    const attributes = listAttributes(this.source, this.attributeCells, first, cells[row + Cell.AttributesEnd]!);
    if (flags === Flag.None) return attributes;
    const respell = flags & Flag.Svg ? svgAttributeName : mathAttributeName;
    return attributes.map(([name, value]) => [respell(name), value]);
  }

  data(node: NodeId): string {
    const { cells } = this;
    const row = this.rowOf(node);
    const flags = cells[row + Cell.Flags]!;
    if (flags === Flag.Patched) return this.patched.texts.get(row / Cell.Width)!;
    return this.decode(cells[row + Cell.Start]!, cells[row + Cell.End]!, flags);
  }

  decode(start: number, end: number, flags: Flag): string {
    return this.source.decode(start, end, flags === Flag.Literal ? References.Literal : References.InText);
  }

  isBlank(node: NodeId): boolean {
    const { cells } = this;
    const { bytes } = this.source;
    const row = this.rowOf(node);
    if (cells[row + Cell.Flags] !== Flag.Patched) {
      const end = cells[row + Cell.End]!;
      let at = cells[row + Cell.Start]!;
      while (at < end && isSpace(bytes[at]!)) at++;
      if (at === end) return true;
      const byte = bytes[at]!;
      if (byte > Byte.Space && byte < Byte.FirstNonAscii && byte !== Byte.Ampersand) return false;
    }
    return !/\S/.test(this.data(node));
  }

  isNumber(): boolean {
    return false;
  }

  sourceSpan(node: NodeId): [start: number, end: number] | undefined {
    const { cells, source } = this;
    const row = this.rowOf(node);
    const start = cells[row + Cell.Start]!;
    return start === NONE ? undefined : [source.textOffset(start), source.textOffset(cells[row + Cell.End]!)];
  }

  line(node: NodeId): number | undefined {
    const start = this.cells[this.rowOf(node) + Cell.Start]!;
    return start === NONE ? undefined : this.source.lineAt(start);
  }

  private rowOf(node: NodeId): number {
    return (this.drafted === undefined ? node : this.drafted[node]!) * Cell.Width;
  }

  private mayHave(row: number, name: string): boolean {
    return (this.cells[row + Cell.NameBits]! & nameBit(name.charCodeAt(0), name.charCodeAt(name.length - 1))) !== 0;
  }

  private findAttribute(row: number, name: string): number {
    const { source, cells, attributeCells } = this;
    const first = cells[row + Cell.FirstAttribute]!;
    return findAttributeRow(source, attributeCells, first, cells[row + Cell.AttributesEnd]!, name);
  }

  private readAttribute(row: number, name: string): string | undefined {
    if (this.cells[row + Cell.Flags] === Flag.Patched) return this.patchedAttributes(row).get(name.toLowerCase());
    const found = this.findAttribute(row, name);
    return found === NONE ? undefined : valueAt(this.source, this.attributeCells, found);
  }

  private patchedAttributes(row: number): Map<string, string> {
    return this.patched.attributes.get(row / Cell.Width)!;
  }
}
