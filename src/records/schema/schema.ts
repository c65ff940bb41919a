import type { Source } from '../../syntax/source.js';
import type { Column, ColumnType } from '../record.js';

/** What a simple type demands of a value, beyond its built-in type. The names are XML Schema's. */
export interface Facets {
  readonly enumeration?: readonly string[];
  /** One expression for each step of derivation; all must match. */
  readonly patterns?: readonly string[];
  /** JSON Schema's pattern: a JavaScript expression that must match somewhere in the value. */
  readonly search?: string;
  readonly minLength?: number;
  readonly maxLength?: number;
  readonly minInclusive?: number;
  readonly maxInclusive?: number;
  readonly minExclusive?: number;
  readonly maxExclusive?: number;
}

export interface SchemaField extends Column {
  readonly type: ColumnType;
  /** The built-in type that it derives from, with no prefix: `string`, `decimal`, `gYear`. */
  readonly xsdType: string;
  readonly required: boolean;
  /** `text` is the content of an element that also has attributes. */
  readonly as: 'attribute' | 'element' | 'text';
  readonly facets?: Facets;
  readonly children?: readonly SchemaField[];
  /** What the request calls the field besides its name, and what it says that the field means. */
  readonly title?: string;
  readonly description?: string;
  /** Whether a JSON Schema allows null. */
  readonly nullable?: boolean;
  /** A format of JSON Schema that no type stands for, such as `email`. */
  readonly format?: string;
  /** Whether the name is in the schema's namespace. */
  readonly qualified?: boolean;
}

/** A request: the kind of record that is wanted. Plain data. */
export interface Schema {
  /** The element around the records, where the request has one. */
  readonly root?: string;
  readonly element: string;
  readonly fields: readonly SchemaField[];
  readonly namespace?: string;
  /** False where the record's element stands under a root and outside the namespace. */
  readonly qualified?: boolean;
  /** What XML is validated against. A request that is only a list of fields has none. */
  readonly grammar?: { readonly language: 'xsd' | 'dtd'; readonly source: Source };
}

/** The whole-number types, each with its least and greatest value. */
export const INTEGER_RANGES: ReadonlyMap<string, readonly [number, number]> = new Map([
  ['integer', [-Infinity, Infinity]],
  ['nonNegativeInteger', [0, Infinity]],
  ['positiveInteger', [1, Infinity]],
  ['nonPositiveInteger', [-Infinity, 0]],
  ['negativeInteger', [-Infinity, -1]],
  ['long', [-(2 ** 63), 2 ** 63]],
  ['int', [-(2 ** 31), 2 ** 31 - 1]],
  ['short', [-32768, 32767]],
  ['byte', [-128, 127]],
  ['unsignedLong', [0, 2 ** 64]],
  ['unsignedInt', [0, 2 ** 32 - 1]],
  ['unsignedShort', [0, 65535]],
  ['unsignedByte', [0, 255]],
]);

export function columnTypeOf(xsdType: string): ColumnType {
  if (INTEGER_RANGES.has(xsdType) || ['decimal', 'double', 'float', 'gYear'].includes(xsdType)) return 'number';
  if (xsdType === 'date' || xsdType === 'dateTime') return 'date';
  if (xsdType === 'duration' || xsdType === 'boolean') return xsdType;
  return xsdType === 'anyURI' ? 'url' : 'text';
}

/** The schema that a top element stands for. One that holds nothing but a repeated record is the list around it. */
export function schemaAround(top: SchemaField): Schema {
  const children = top.children ?? [];
  const [only, ...others] = children.filter((child) => child.as !== 'attribute' || child.required);
  if (only?.many && only.children && others.length === 0) {
    return { root: top.name, element: only.name, fields: only.children, qualified: only.qualified };
  }
  return { element: top.name, fields: children };
}

/** The required fields form the key. */
export function keyOf(schema: Schema): string[] {
  return schema.fields.filter((field) => field.required).map((field) => field.name);
}

/** Types that refer to each other can describe exponentially many fields in a few lines. */
export const MOST_FIELDS = 10_000;
