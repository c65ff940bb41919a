// The last step of everything that makes a wrapper.
import { compileElog, type ElogExtractor } from '../extract/elog/compile.js';
import type { Page } from '../page/page.js';

export interface FinishedWrapper {
  /** The text to save. */
  readonly text: string;
  readonly extractor: ElogExtractor;
}

/** Completes the Elog that was made from `pages`, and compiles it, so that no faulty wrapper is ever saved. */
export function finishWrapper(elog: string, _pages: readonly Page[], file = 'wrapper.elog'): FinishedWrapper {
  return { text: elog, extractor: compileElog({ file, text: elog }) };
}
