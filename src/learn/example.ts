// What the learner is shown.
import type { Page } from '../page/page.js';
import type { NodeId } from '../page/tree.js';

/** A value that was pointed at. */
export interface PickedValue {
  readonly node: NodeId;
  /** The part of the node's text that is meant, as offsets in that text. */
  readonly span?: readonly [start: number, end: number];
  /** Means the node's link or image, and not its text. */
  readonly address?: boolean;
  /** Means this attribute, and not the text. */
  readonly attribute?: string;
}

/** Text as the user sees it, an address, a number in any spelling, or a node. */
export type ExampleValue = string | number | PickedValue;

/** Some of a field's values, where it may have more. */
export interface SomeValues {
  readonly some: readonly ExampleValue[];
}

/** A list holds all of the field's values, and null says that it is absent. A field left out is unknown. */
export type ExampleRecord = Readonly<Record<string, ExampleValue | readonly ExampleValue[] | SomeValues | null>>;

export interface Example {
  readonly page: Page;
  /** The page's one record, or some of its many. */
  readonly records: readonly ExampleRecord[];
  /** Whether the page has many records. Left out, it has if several are given or the page repeats the one. */
  readonly isList?: boolean;
  /** Nodes in or at which no record may be found. */
  readonly excludedRecords?: readonly NodeId[];
  /** For each field, nodes that it must not be read from. */
  readonly excludedValues?: Readonly<Record<string, readonly NodeId[]>>;
}

export function isSomeValues(given: ExampleRecord[string]): given is SomeValues {
  return typeof given === 'object' && given !== null && Object.hasOwn(given, 'some');
}

export function isMany(given: ExampleRecord[string] | undefined): boolean {
  return given !== undefined && (Array.isArray(given) || isSomeValues(given));
}

export function valuesOf(given: ExampleRecord[string]): readonly ExampleValue[] {
  if (given === null) return [];
  return isSomeValues(given) ? given.some : ([given].flat() as ExampleValue[]);
}

/** A record whose fields may also be lists of smaller records. */
export interface NestedRecord {
  readonly [field: string]: ExampleRecord[string] | readonly NestedRecord[];
}

export interface NestedExample extends Omit<Example, 'records'> {
  readonly records: readonly NestedRecord[];
}

/** The smaller records of a field, if it has any. */
export function innerRecordsOf(given: NestedRecord[string] | undefined): readonly NestedRecord[] | undefined {
  return Array.isArray(given) && given.some((one) => typeof one === 'object') ? (given as NestedRecord[]) : undefined;
}

/** All the values of a field that are not blank, however deep they lie. */
export function leavesOf(given: NestedRecord[string]): readonly ExampleValue[] {
  const inner = innerRecordsOf(given);
  if (inner) return inner.flatMap((record) => Object.values(record).flatMap(leavesOf));
  return valuesOf(given as ExampleRecord[string]).filter((value) => typeof value !== 'string' || value.trim());
}

/** A record without the fields that are lists of records, in it or in the examples beside it. */
export function flatPartOf(record: NestedRecord, lists: readonly string[]): ExampleRecord {
  return Object.fromEntries(Object.entries(record).filter(([name]) => !lists.includes(name))) as ExampleRecord;
}
