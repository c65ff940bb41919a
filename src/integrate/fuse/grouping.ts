import type { Column, Value } from '../../records/record.js';
import { lexicalForm } from '../../records/schema/xml.js';
import { keysOf } from './keys.js';
import { itemsOf } from './match/items.js';
import { matchItems, type Matching } from './match/match.js';
import type { Row } from './rows.js';
import type { FusionOptions } from './source.js';

/** The fields that tell which rows are one, by their places. */
export interface Identity {
  readonly key: readonly number[];
  readonly match: readonly number[];
}

const DEFAULT_THRESHOLD = 0.5;

export const valueIn = ({ candidates }: Row, field: number): Value => candidates[field]?.value ?? null;

/** What a person would call the row. */
export function nameOf(row: Row, { key, match }: Identity): string {
  const named = (fields: readonly number[]): string =>
    lexicalForm(fields.map((field) => valueIn(row, field)).filter((value) => value !== null));
  return named(key) || named(match.slice(0, 1)) || named(match) || row.name;
}

export function groupRows(
  rows: readonly Row[],
  fields: readonly Column[],
  { key, match }: Identity,
  { threshold, ontology }: FusionOptions,
): Matching & { readonly keys: readonly (string | undefined)[] } {
  const valuesIn = (field: number): Value[] => rows.map((row) => valueIn(row, field));
  const keys = keysOf(key.map((field) => valuesIn(field).map(lexicalForm)));
  const items = itemsOf(
    rows.map(({ source }) => source),
    match.map((field) => ({ name: fields[field]!.name, values: valuesIn(field) })),
  );
  const identifying = [...key, ...match];
  const textIn = (row: number, field: number): string => lexicalForm(valueIn(rows[row]!, field));
  const matching = matchItems(items, {
    threshold: threshold ?? DEFAULT_THRESHOLD,
    keys,
    areDifferent:
      ontology &&
      ((first, second) =>
        identifying.some((field) => ontology.areDifferent(textIn(first, field), textIn(second, field)))),
  });
  return { ...matching, keys };
}
