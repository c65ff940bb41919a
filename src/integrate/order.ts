import { compareTexts } from '../values/compare.js';

const NUMBER_OR_DATE = /^-?\d/;

/** The order that queries test. It is NaN between a missing value and a number or date, as neither is the smaller. */
export function compareValues(a: string, b: string): number {
  return (a === '' || b === '') && NUMBER_OR_DATE.test(a + b) ? NaN : compareTexts(a, b);
}
