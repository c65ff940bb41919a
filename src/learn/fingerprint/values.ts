// What a field's values look like, apart from where they stand.
import { inferColumn } from '../../values/column.js';
import { spread } from '../../values/groups.js';
import { commonest, mean, median, rounded } from '../../values/statistics.js';
import { lettersOf } from '../view.js';

export interface ValueProfile {
  /** The number of records or pages that were looked at, and the share of them that have the field. */
  readonly of: number;
  readonly fill: number;
  /** The mean number of values in those that have it. */
  readonly count: number;
  readonly type: string;
  /** The commonest outlines of a value's start, with `a` for words and `9` for digits. */
  readonly shapes: readonly string[];
  /** The median number of characters, and the share of digits among letters and digits. */
  readonly length: number;
  readonly digits: number;
  /** The share of values that differ from all earlier ones. */
  readonly variety: number;
  /** Words that several values have, such as units. */
  readonly words: readonly string[];
  readonly samples: readonly string[];
}

const MOST_VALUES_READ = 60;
const MOST_SHAPES = 4;
const MOST_WORDS = 10;
const MOST_SAMPLES = 6;
const LONGEST_SHAPE = 5;
export const LONGEST_SAMPLE = 80;
/** With fewer digits than this, values are not worth trying as numbers or dates. */
const LEAST_DIGITS_OF_A_TYPE = 0.15;

export const valueCountOf = ({ of, fill, count }: ValueProfile): number => Math.round(of * fill * count);

/** A saved page's link without the folders that it lies in on this machine. */
export const portable = (value: string): string => value.replace(/^file:.*\//, '');

export function shapeOf(value: string): string {
  return value
    .slice(0, LONGEST_SAMPLE)
    .replace(/\p{L}[\p{L}\p{M}\s'’]*/gu, 'a')
    .replace(/\p{N}+(?:[.,/⁄ ]\p{N}+)*/gu, '9')
    .replace(/[\s\p{So}]/gu, '')
    .slice(0, LONGEST_SHAPE);
}

export function wordsOf(value: string): string[] {
  return (
    value
      .slice(0, LONGEST_SAMPLE)
      .toLowerCase()
      .match(/\p{L}+/gu) ?? []
  ).map((word) => word.replace(/(?<=...)s$/, ''));
}

/** Takes the values of each record or page. */
export function valueProfileOf(holders: readonly (readonly string[])[]): ValueProfile {
  const filled = holders.filter((values) => values.length > 0);
  const values = spread(filled.flat(), MOST_VALUES_READ).map(portable);
  const starts = values.map((value) => value.slice(0, LONGEST_SAMPLE));
  const letters = lettersOf(starts.join(''));
  const digits = letters.replace(/\D/g, '').length / (letters.length || 1);
  const distinct = [...new Set(starts)];
  return {
    of: holders.length,
    fill: rounded(filled.length / (holders.length || 1)),
    count: rounded(mean(filled.map(({ length }) => length))),
    type: digits < LEAST_DIGITS_OF_A_TYPE ? 'text' : inferColumn(spread(values, MOST_SAMPLES)).type,
    shapes: commonest(starts.map(shapeOf)).slice(0, MOST_SHAPES),
    length: median(values.map(({ length }) => length)),
    digits: rounded(digits),
    variety: rounded(new Set(values).size / (values.length || 1)),
    words: commonest(
      distinct.flatMap((value) => [...new Set(wordsOf(value))]),
      2,
    ).slice(0, MOST_WORDS),
    samples: spread(distinct, MOST_SAMPLES),
  };
}
