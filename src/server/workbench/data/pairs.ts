// Which columns of several tables hold the same thing. Their names and their values propose it, and the user decides.
import { plainName } from '../../../integrate/fuse/alignment.js';
import { getField } from '../../../records/record.js';
import { lexicalForm } from '../../../records/schema/xml.js';
import { fold } from '../../../values/fold.js';
import type { ColumnPair } from '../protocol.js';
import type { Table } from './table.js';

export interface PairedTable extends Table {
  readonly id: string;
  readonly name: string;
}

/** By table and column: the field that it joins, or null for a field of its own. */
export type ChosenPairs = Readonly<Record<string, Readonly<Record<string, string | null>>>>;

interface Profile {
  readonly name: string;
  readonly nameWords: readonly string[];
  /** The words and numbers in its values. */
  readonly words: Set<string>;
}

const ROWS_COMPARED = 2000;
/** Counts, ratings and ids agree by chance. */
const SMALL_NUMBER = /^\d{1,3}$/;
const LEAST_SCORE = 0.3;
const SAME_NAME = 2;
const SHARED_NAME = 0.3;

const wordsOf = (text: string): string[] => fold(text).split(' ').filter(Boolean);

function profileOf({ records }: Table, name: string): Profile {
  const words = records.slice(0, ROWS_COMPARED).flatMap((record) => wordsOf(lexicalForm(getField(record, name))));
  const nameWords = wordsOf(name.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' '));
  return { name, nameWords, words: new Set(words.filter((word) => !SMALL_NUMBER.test(word))) };
}

function scoreOf(column: Profile, field: Profile): number {
  if (plainName(column.name) === plainName(field.name)) return SAME_NAME + Number(column.name === field.name);
  const shared = [...column.words].filter((word) => field.words.has(word)).length;
  const [few, many] = [column.words.size, field.words.size].sort((a, b) => a - b) as [number, number];
  // Between containment, which would pair a city with an address, and likeness, which fails if one table is far longer.
  const overlap = shared < 2 ? 0 : shared / (few ** 0.75 * many ** 0.25);
  const isWithin = (part: Profile, whole: Profile): boolean =>
    part.nameWords.length > 0 && part.nameWords.every((word) => whole.nameWords.includes(word));
  return overlap + (isWithin(column, field) || isWithin(field, column) ? SHARED_NAME : 0);
}

/** For each table and column, its field. A field is named by the first column that feeds it, and takes one of each table. */
export function pairColumns(tables: readonly PairedTable[], chosen: ChosenPairs): ColumnPair[][] {
  const fields: Profile[] = [];
  return tables.map((table) => {
    const columns = table.columns.map(({ name }) => profileOf(table, name));
    const choices = new Map(Object.entries(chosen[table.id] ?? {}));
    const scoreFor = (column: Profile, field: Profile): number => {
      const choice = choices.get(column.name);
      const isStale = typeof choice === 'string' && !fields.some(({ name }) => name === choice);
      return choice === undefined || isStale ? scoreOf(column, field) : choice === field.name ? Infinity : 0;
    };
    const candidates = columns
      .flatMap((column) => fields.map((field) => ({ column, field, score: scoreFor(column, field) })))
      .filter(({ score }) => score >= LEAST_SCORE)
      .sort((a, b) => b.score - a.score || 0);
    const paired = new Map<Profile, (typeof candidates)[number]>();
    const taken = new Set<Profile>();
    for (const candidate of candidates) {
      if (paired.has(candidate.column) || taken.has(candidate.field)) continue;
      paired.set(candidate.column, candidate);
      taken.add(candidate.field);
    }
    return columns.map((column): ColumnPair => {
      const { field, score = 0 } = paired.get(column) ?? {};
      if (field) {
        for (const word of column.words) field.words.add(word);
        const ground = score === Infinity ? 'choice' : score >= SAME_NAME ? 'name' : 'likeness';
        return { column: column.name, field: field.name, ground };
      }
      let name = column.name;
      while (fields.some((other) => plainName(other.name) === plainName(name))) name = `${name} (${table.name})`;
      fields.push({ ...column, name });
      return { column: column.name, field: name };
    });
  });
}
