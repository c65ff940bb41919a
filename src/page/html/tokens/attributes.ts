import { NONE, type Attribute } from '../../tree.js';
import { References, type HtmlSource } from '../source.js';
import { Byte, lowerCase } from './bytes.js';

/** The cells of an attribute's row, which say where it stands in the source. */
export enum AttributeCell {
  NameStart,
  NameEnd,
  ValueStart,
  ValueEnd,
  Width,
}

/** An ASCII letter's place in the alphabet, in either case. All that is not ASCII gives 0, as a byte or a character. */
const letterOf = (code: number): number => code & 0x1f & ((code - Byte.FirstNonAscii) >> 31);

/**
 * One of 32 bits, by the first and last letters of an attribute's name. A tag's bits show at once that it lacks most
 * attributes. The factor keeps `hidden`, `style`, `role`, `id` and `class` apart from the other common names.
 */
export const nameBit = (first: number, last: number): number => 1 << (12 * letterOf(first) + letterOf(last));

/** Whether the stretch from `start` to `end` spells a name, in any case. */
function spells(source: HtmlSource, start: number, end: number, name: string): boolean {
  const { bytes } = source;
  if (end - start < name.length) return false;
  for (let index = 0; index < name.length; index++) {
    const code = name.charCodeAt(index);
    if (code >= Byte.FirstNonAscii) return source.name(start, end) === name;
    const byte = bytes[start + index]!;
    if (byte !== code && lowerCase(byte) !== lowerCase(code)) return false;
  }
  return end - start === name.length;
}

export function valueAt(source: HtmlSource, cells: Int32Array, row: number): string {
  return source.decode(
    cells[row + AttributeCell.ValueStart]!,
    cells[row + AttributeCell.ValueEnd]!,
    References.InAttribute,
  );
}

/** Whether a value's bytes do not hold a text of printable ASCII, nor any reference that might spell a part of it. */
export function valueLacks({ bytes, latin1 }: HtmlSource, cells: Int32Array, row: number, text: string): boolean {
  const first = text.charCodeAt(0);
  const end = cells[row + AttributeCell.ValueEnd]!;
  const start = cells[row + AttributeCell.ValueStart]!;
  if (end - start < text.length) return true;
  for (let at = start; at < end; at++) {
    const byte = bytes[at];
    if (byte === Byte.Ampersand || (byte === first && latin1.hasAt(at, text))) return false;
  }
  return true;
}

/** The row of an attribute among those from `first` up to `end`, or `NONE`. */
export function findAttributeRow(
  source: HtmlSource,
  cells: Int32Array,
  first: number,
  end: number,
  name: string,
): number {
  for (let row = first; row < end; row += AttributeCell.Width) {
    if (spells(source, cells[row + AttributeCell.NameStart]!, cells[row + AttributeCell.NameEnd]!, name)) return row;
  }
  return NONE;
}

/** Decodes the rows from `first` up to `end`. Of two attributes with one name, the first counts. */
export function listAttributes(source: HtmlSource, cells: Int32Array, first: number, end: number): Attribute[] {
  if (first === end) return [];
  const values = new Map<string, string>();
  for (let row = first; row < end; row += AttributeCell.Width) {
    const name = source.name(cells[row + AttributeCell.NameStart]!, cells[row + AttributeCell.NameEnd]!);
    if (!values.has(name)) values.set(name, valueAt(source, cells, row));
  }
  return [...values];
}
