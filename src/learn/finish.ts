// What everything that makes a wrapper shares, and needs no file for.
import { compileElog, type ElogExtractor } from '../extract/elog/compile.js';
import { DOCUMENT } from '../extract/elog/syntax/ast.js';
import { isWebAddress, shownAddress } from '../fetch/request.js';
import { DEFAULT_LIMITS, withTimeLimit, type Limits } from '../page/limits.js';
import type { Page } from '../page/page.js';
import { WrapsmithError } from '../syntax/problem.js';
import { fingerprintOf, withFingerprint } from './fingerprint/fingerprint.js';
import { recordFingerprint } from './fingerprint/record.js';

export interface FinishedWrapper {
  /** The text to save. */
  readonly text: string;
  readonly extractor: ElogExtractor;
}

/** Learning from pages has the time that extracting from them would. */
export function withinLearningTime<T>(
  pages: readonly Page[],
  { limits }: { limits?: Partial<Limits> },
  work: () => T,
): T {
  const seconds = (limits?.maxSeconds ?? DEFAULT_LIMITS.maxSeconds) * pages.length;
  try {
    return withTimeLimit(seconds, pages[0]!.source, work);
  } catch (error) {
    if (!(error instanceof WrapsmithError) || error.problem.code !== 'too-slow') throw error;
    const cause = `learning took longer than the limit of ${seconds} s`;
    throw new WrapsmithError({ ...error.problem, cause, remedy: 'Use a smaller page, or raise --max-seconds' });
  }
}

/** The page as a wrapper's start address, if it is on the web. */
export function webStartOf({ source }: Page): string | undefined {
  return isWebAddress(source) ? shownAddress(source).replace(/[{}]/g, encodeURIComponent) : undefined;
}

export const isOnTheWeb = (address: string, from: Page): boolean => isWebAddress(from.source) && isWebAddress(address);

/** Gives the Elog that was made from `pages` their fingerprint, and compiles it, so that no faulty wrapper is saved. */
export function finishWrapper(elog: string, pages: readonly Page[], file = 'wrapper.elog'): FinishedWrapper {
  const draft = compileElog({ file, text: elog });
  const text = withFingerprint(draft, recordFingerprint(draft, [{ pattern: DOCUMENT, pages }], fingerprintOf(draft)));
  return { text, extractor: compileElog({ file, text }) };
}
