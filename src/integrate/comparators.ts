import { compareTexts } from '../values/compare.js';

/** Longer signs come first, so that a parser can try them in order. */
export const COMPARATORS = ['!=', '<=', '>=', '=', '<', '>'] as const;
export type Comparator = (typeof COMPARATORS)[number];

export const HOLDS: Readonly<Record<Comparator, (order: number) => boolean>> = {
  '=': (order) => order === 0,
  '!=': (order) => order !== 0,
  '<': (order) => order < 0,
  '<=': (order) => order <= 0,
  '>': (order) => order > 0,
  '>=': (order) => order >= 0,
};

const NUMBER_OR_DATE = /^-?\d/;

/** The order that queries test. It is NaN between a missing value and a number or date, as neither is the smaller. */
export function compareValues(a: string, b: string): number {
  return (a === '' || b === '') && NUMBER_OR_DATE.test(a + b) ? NaN : compareTexts(a, b);
}
