// The last step of everything that makes a wrapper.
import { compileElog, type ElogExtractor } from '../extract/elog/compile.js';
import { DOCUMENT } from '../extract/elog/syntax/ast.js';
import type { Page } from '../page/page.js';
import { fingerprintOf, withFingerprint } from './fingerprint/fingerprint.js';
import { recordFingerprint } from './fingerprint/record.js';

export interface FinishedWrapper {
  /** The text to save. */
  readonly text: string;
  readonly extractor: ElogExtractor;
}

/** Gives the Elog that was made from `pages` their fingerprint, and compiles it, so that no faulty wrapper is saved. */
export function finishWrapper(elog: string, pages: readonly Page[], file = 'wrapper.elog'): FinishedWrapper {
  const draft = compileElog({ file, text: elog });
  const text = withFingerprint(draft, recordFingerprint(draft, [{ pattern: DOCUMENT, pages }], fingerprintOf(draft)));
  return { text, extractor: compileElog({ file, text }) };
}
