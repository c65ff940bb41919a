import { runWithin } from '../syntax/platform.js';
import { WrapsmithError } from '../syntax/problem.js';

export interface Limits {
  /** The size of a page, after decompression. */
  readonly maxPageBytes: number;
  readonly maxNodes: number;
  /** The cells of one table, with spans filled in. */
  readonly maxCells: number;
  /** The time that extraction may take on one page. */
  readonly maxSeconds: number;
}

export const DEFAULT_LIMITS: Limits = {
  maxPageBytes: 100_000_000,
  maxNodes: 5_000_000,
  maxCells: 10_000_000,
  maxSeconds: 60,
};

export function pageTooLarge(maxPageBytes: number, file?: string): WrapsmithError {
  return new WrapsmithError({
    code: 'page-too-large',
    at: file === undefined ? undefined : { file },
    cause: `the page is larger than the limit of ${maxPageBytes / 1e6} MB`,
    remedy: 'Raise it with --max-page-size',
  });
}

export function tooManyNodes(maxNodes: number): WrapsmithError {
  return new WrapsmithError({
    code: 'too-many-nodes',
    cause: `the page has more than the limit of ${maxNodes.toLocaleString('en')} nodes`,
    remedy: 'Raise it with --max-nodes',
  });
}

/** Runs synchronous `work`, and stops it when the time is up, even inside a regular expression. */
export function withTimeLimit<T>(seconds: number, file: string, work: () => T): T {
  if (seconds === Infinity) return work();
  return runWithin(
    seconds,
    work,
    () =>
      new WrapsmithError({
        code: 'too-slow',
        at: { file },
        cause: `extraction took longer than the limit of ${seconds} s`,
        remedy:
          'Look for a regular expression with nested repeats, such as (a+)+, or raise the limit with --max-seconds',
      }),
  );
}
