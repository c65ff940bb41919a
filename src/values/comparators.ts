// The signs of comparison, which all the rule languages share.
import { compareTexts } from './compare.js';

/** Longer signs come first, so that a parser can try them in order. */
export const COMPARATORS = ['!=', '<=', '>=', '=', '<', '>'] as const;
export type Comparator = (typeof COMPARATORS)[number];

export const COMPARATOR = new RegExp(COMPARATORS.join('|'), 'y');

/** Whether a sign holds of an order, which is negative, zero or positive. */
export const HOLDS: Readonly<Record<Comparator, (order: number) => boolean>> = {
  '=': (order) => order === 0,
  '!=': (order) => order !== 0,
  '<': (order) => order < 0,
  '<=': (order) => order <= 0,
  '>': (order) => order > 0,
  '>=': (order) => order >= 0,
};

export function textComparison(comparator: Comparator): (left: string, right: string) => boolean {
  const holds = HOLDS[comparator];
  return (left, right) => holds(compareTexts(left, right));
}
