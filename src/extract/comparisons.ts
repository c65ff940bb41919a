import { compareTexts } from '../values/compare.js';

export type Operator = '=' | '!=' | '<' | '<=' | '>' | '>=';

export const OPERATOR = /!=|<=|>=|[=<>]/y;

export const COMPARISONS: Readonly<Record<Operator, (left: string, right: string) => boolean>> = {
  '=': (left, right) => compareTexts(left, right) === 0,
  '!=': (left, right) => compareTexts(left, right) !== 0,
  '<': (left, right) => compareTexts(left, right) < 0,
  '<=': (left, right) => compareTexts(left, right) <= 0,
  '>': (left, right) => compareTexts(left, right) > 0,
  '>=': (left, right) => compareTexts(left, right) >= 0,
};
