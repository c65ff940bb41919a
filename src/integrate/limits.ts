import { DEFAULT_LIMITS, withTimeLimit } from '../page/limits.js';
import { WrapsmithError } from '../syntax/problem.js';

export const DEFAULT_MAX_ROWS = 5_000_000;

export interface QueryLimits {
  /** The rows that rules may derive in all, which ends an endless recursion. In XML-QL, bindings or elements. */
  readonly maxRows?: number;
  /** The time for evaluation, without reading and writing. */
  readonly maxSeconds?: number;
}

/** Evaluates a query, and stops it when the time is up. */
export function withQueryTimeLimit<T>(file: string, seconds = DEFAULT_LIMITS.maxSeconds, evaluate: () => T): T {
  try {
    return withTimeLimit(seconds, file, evaluate);
  } catch (error) {
    if (!(error instanceof WrapsmithError) || error.problem.code !== 'too-slow') throw error;
    throw new WrapsmithError({
      ...error.problem,
      cause: `the query took longer than the limit of ${seconds} s`,
      remedy: 'Join large inputs by a shared variable, or raise the limit with --max-seconds',
    });
  }
}
