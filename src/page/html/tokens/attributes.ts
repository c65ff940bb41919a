import type { Attribute } from '../../tree.js';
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

function spells(bytes: Buffer, start: number, name: string): boolean {
  for (let index = 0; index < name.length; index++) {
    if (lowerCase(bytes[start + index]!) !== lowerCase(name.charCodeAt(index))) return false;
  }
  return true;
}

function isAscii(name: string): boolean {
  for (let index = 0; index < name.length; index++) if (name.charCodeAt(index) >= Byte.FirstNonAscii) return false;
  return true;
}

function valueAt(source: HtmlSource, cells: Int32Array, row: number): string {
  return source.decode(
    cells[row + AttributeCell.ValueStart]!,
    cells[row + AttributeCell.ValueEnd]!,
    References.InAttribute,
  );
}

/** The value of an attribute among the rows from `first` up to `end`. The case of its name does not matter. */
export function findAttribute(
  source: HtmlSource,
  cells: Int32Array,
  first: number,
  end: number,
  name: string,
): string | undefined {
  if (first === end) return undefined;
  for (let row = first; row < end; row += AttributeCell.Width) {
    const start = cells[row + AttributeCell.NameStart]!;
    const length = cells[row + AttributeCell.NameEnd]! - start;
    if (length === name.length && spells(source.bytes, start, name)) return valueAt(source, cells, row);
  }
  return isAscii(name) ? undefined : listAttributes(source, cells, first, end).find((pair) => pair[0] === name)?.[1];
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
