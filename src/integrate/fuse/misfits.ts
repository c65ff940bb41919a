// Cells that hold something, but no value of their field. They are kept only where no row has better.
import type { Value } from '../../records/record.js';
import type { LocaleHints } from '../../values/column.js';
import { meaningOf } from './agreement.js';
import type { Candidate } from './trace.js';

/** What a spreadsheet writes where a calculation failed. */
const FAILURE = /^(?:#(?:n\/a|name\?|(?:div\/0|value|ref|num|null|spill|calc|error)!)|#{3,}|err:\d{3})$/i;
/** What a program writes there. In other letter cases these are words. */
const NO_NUMBER = /^(?:NaN|nan|-?inf|-Infinity)$/;

export const isFailure = (text: string): boolean => FAILURE.test(text);

/** Discards failed calculations beside any other value, and a price that is no plain amount beside one that is. */
export function withoutMisfits(candidates: Candidate[], isPrice: boolean, hints: LocaleHints): Candidate[] {
  if (candidates.length < 2) return candidates;
  const rankOf = (value: Value): number => {
    if (typeof value !== 'string') return value === null ? 0 : 3;
    if (isFailure(value) || NO_NUMBER.test(value)) return 1;
    return isPrice && meaningOf(value, hints).amount === undefined ? 2 : 3;
  };
  const ranks = candidates.map(({ value }) => rankOf(value));
  const best = ranks.reduce((one, other) => Math.max(one, other));
  return candidates.map((candidate, at) =>
    candidate.value === null || ranks[at] === best
      ? candidate
      : { ...candidate, value: null, steps: [...candidate.steps, { step: 'discard', result: null }] },
  );
}
