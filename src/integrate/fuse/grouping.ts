import type { Value } from '../../records/record.js';
import { lexicalForm } from '../../records/schema/xml.js';
import { isMoney } from './agreement.js';
import { matchItems, type Matching } from './match/match.js';
import { wordsOf } from './match/profiles.js';
import type { Row } from './rows.js';
import type { FusionOptions } from './source.js';
import { keySpellingOf } from './spelling.js';

/** The fields that tell which rows are one, by their places. */
export interface Identity {
  readonly key: readonly number[];
  readonly match: readonly number[];
}

const DEFAULT_THRESHOLD = 0.5;
const PLAIN_NUMBER = /^-?\d+(?:\.\d+)?$/;

export const valueIn = ({ candidates }: Row, field: number): Value => candidates[field]?.value ?? null;

/** Letter case and signs count in an address. */
const ADDRESS = /^(?:https?|file):\/\/[^/]*\/./;

function keyOf(row: Row, fields: readonly number[]): string | undefined {
  const texts = fields.map((field) => lexicalForm(valueIn(row, field)));
  if (texts.length === 0 || texts.includes('')) return undefined;
  return texts.map((text) => (PLAIN_NUMBER.test(text) || ADDRESS.test(text) ? text : keySpellingOf(text))).join('\n');
}

function amountOf(value: Value): number | undefined {
  return isMoney(value) ? value.amount : typeof value === 'number' ? value : undefined;
}

/** What a person would call the row. */
export function nameOf(row: Row, { key, match }: Identity): string {
  const named = (fields: readonly number[]): string =>
    lexicalForm(fields.map((field) => valueIn(row, field)).filter((value) => value !== null));
  return named(key) || named(match.slice(0, 1)) || named(match) || row.name;
}

export function groupRows(rows: readonly Row[], identity: Identity, { threshold, ontology }: FusionOptions): Matching {
  const { key, match } = identity;
  // Prices and measurements are near or far. Whole numbers, such as years and codes, are equal or not.
  const isAmount = match.map(
    (field, at) =>
      at > 0 && rows.some((row) => isMoney(valueIn(row, field)) || (amountOf(valueIn(row, field)) ?? 0) % 1 !== 0),
  );
  const items = rows.map((row) => ({
    source: row.source,
    values: match.map((field, at) => {
      const value = valueIn(row, field);
      return (isAmount[at] ? amountOf(value) : undefined) ?? wordsOf(lexicalForm(value));
    }),
  }));
  const identifying = [...key, ...match];
  const textIn = (row: number, field: number): string => lexicalForm(valueIn(rows[row]!, field));
  return matchItems(items, {
    threshold: threshold ?? DEFAULT_THRESHOLD,
    keys: rows.map((row) => keyOf(row, key)),
    areDifferent:
      ontology &&
      ((first, second) =>
        identifying.some((field) => ontology.areDifferent(textIn(first, field), textIn(second, field)))),
  });
}
