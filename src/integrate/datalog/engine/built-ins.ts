import { cellText } from '../../../formats/flat-columns.js';
import type { Value } from '../../../records/record.js';
import { quote } from '../../../syntax/problem.js';
import { fold } from '../../../values/fold.js';
import type { Site } from './functions.js';
import { compareData, type Datum } from './symbols.js';

/** Gives the values of the last argument, or for a test anything at all if it holds. */
type Solver = (inputs: readonly Datum[]) => readonly Value[];

export interface BuiltInPredicate {
  readonly arity: readonly [least: number, most: number];
  /** With this many arguments or more, the last is a result. */
  readonly bindsFrom?: number;
  solverAt(site: Site): Solver;
}

const [YES, NO] = [[true], []];
const SLICE = /^\s*(\d+)\s*(?:,\s*(\d+)\s*)?$/;
const DEFAULT_SIMILARITY = 0.8;
const CODE_POINTS = 0x110000;

function matches(site: Site): Solver {
  return ([datum, regex, slice]) => {
    const text = cellText(datum!);
    const found = [...text.matchAll(site.regex(regex!))];
    if (slice === undefined) return found.map(([match]) => match.trim());
    const [, from, to = found.length] = SLICE.exec(cellText(slice)) ?? [];
    if (from === undefined) {
      const remedy = 'Write "0,1" for the first match, or "1" for all from the second on';
      throw site.error({ code: 'bad-slice', cause: `${quote(cellText(slice))} selects no matches`, remedy });
    }
    const selected = found.slice(Number(from), Number(to));
    const last = selected.at(-1);
    return last ? [text.slice(selected[0]!.index, last.index + last[0].length).trim()] : NO;
  };
}

/** A folded text, and its distinct pairs of characters in order. */
interface Spelling {
  readonly folded: string;
  readonly pairs: readonly number[];
}

/** A join compares each text with many, so each is taken apart only once. */
function similar(site: Site): Solver {
  const spellings = new Map<Datum, Spelling>();
  const spellingOf = (datum: Datum): Spelling => {
    let spelling = spellings.get(datum);
    if (spelling) return spelling;
    const folded = fold(cellText(datum));
    const points = Array.from(folded, (character) => character.codePointAt(0)!);
    const pairs = new Set(points.slice(1).map((point, index) => points[index]! * CODE_POINTS + point));
    spellings.set(datum, (spelling = { folded, pairs: [...pairs].sort((a, b) => a - b) }));
    return spelling;
  };
  return ([a, b, written = DEFAULT_SIMILARITY]) => {
    const threshold = Number(written);
    if (!(threshold >= 0 && threshold <= 1)) {
      const cause = `${quote(cellText(written))} is no degree of similarity`;
      throw site.error({ code: 'bad-threshold', cause, remedy: 'Give a number from 0 to 1, such as 0.8' });
    }
    const [left, right] = [spellingOf(a!), spellingOf(b!)];
    const dice = (2 * countShared(left.pairs, right.pairs)) / (left.pairs.length + right.pairs.length || 1);
    return dice >= threshold || left.folded === right.folded ? YES : NO;
  };
}

function countShared(left: readonly number[], right: readonly number[]): number {
  let shared = 0;
  for (let i = 0, j = 0; i < left.length && j < right.length;) {
    const difference = left[i]! - right[j]!;
    if (difference === 0) shared++;
    if (difference <= 0) i++;
    if (difference >= 0) j++;
  }
  return shared;
}

const distinct: Solver = ([a, b]) => (compareData(a!, b!) !== 0 ? YES : NO);
const item: Solver = ([list]) => (Array.isArray(list) ? list : list === '' ? NO : [list!]);

export const BUILT_INS: ReadonlyMap<string, BuiltInPredicate> = new Map(
  Object.entries<BuiltInPredicate>({
    distinct: { arity: [2, 2], solverAt: () => distinct },
    matches: { arity: [2, 4], bindsFrom: 3, solverAt: matches },
    similar: { arity: [2, 3], solverAt: similar },
    each: { arity: [2, 2], bindsFrom: 2, solverAt: () => item },
  }),
);
