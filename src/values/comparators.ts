// The signs of comparison, which all the rule languages share.
import { compareTexts, orderOfTexts } from './compare.js';

/** Longer signs come first, so that a parser can try them in order. */
export const COMPARATORS = ['!=', '<=', '>=', '=', '<', '>'] as const;
export type Comparator = (typeof COMPARATORS)[number];

export const COMPARATOR = new RegExp(COMPARATORS.join('|'), 'y');

/** Whether a sign holds of an order, which is negative, zero or positive. Of NaN, only `!=` holds. */
export const HOLDS: Readonly<Record<Comparator, (order: number) => boolean>> = {
  '=': (order) => order === 0,
  '!=': (order) => order !== 0,
  '<': (order) => order < 0,
  '<=': (order) => order <= 0,
  '>': (order) => order > 0,
  '>=': (order) => order >= 0,
};

export const isOrdering = (comparator: string): boolean => /[<>]/.test(comparator);

export function textComparison(comparator: Comparator): (left: string, right: string) => boolean {
  const [holds, compare] = [HOLDS[comparator], isOrdering(comparator) ? orderOfTexts : compareTexts];
  return (left, right) => holds(compare(left, right));
}
