import { ElogExtractor } from '../extract/elog/compile.js';
import type { ExtractOptions, Extractor, RuleReport } from '../extract/extractor.js';
import { MonadicExtractor } from '../extract/monadic/compile.js';
import { elogToTmnf } from '../extract/monadic/from-elog.js';
import { DEFAULT_LIMITS, withTimeLimit } from '../page/limits.js';
import type { Column } from '../records/record.js';
import { UsageError } from '../syntax/problem.js';
import { loadPage, type PageOptions } from './pages.js';
import { reporterOf } from './reporter.js';
import { readWrapper } from './wrapper.js';

export interface ExplainOptions extends PageOptions, Pick<ExtractOptions, 'params'> {
  /** Reads the page as one that this pattern's link leads to. */
  readonly pattern?: string;
  /** Translates an Elog wrapper of the monadic fragment. */
  readonly tmnf?: boolean;
}

export interface Explanation {
  readonly columns: readonly Column[];
  readonly rules: readonly RuleReport[];
  /** The program in tree-marking normal form, as a .mdl file. */
  readonly tmnf?: string;
}

function tmnfOf(extractor: Extractor, isAskedFor: boolean, file: string): string | undefined {
  if (extractor instanceof MonadicExtractor)
    return extractor.tmnf.print(extractor.program.hidden.map(({ name }) => name));
  if (!isAskedFor) return undefined;
  if (extractor instanceof ElogExtractor) {
    const hidden = extractor.patterns.all.filter((pattern) => pattern.hidden).map(({ name }) => name);
    return elogToTmnf(extractor.program).print(hidden);
  }
  throw new UsageError({
    code: 'not-monadic',
    at: { file },
    cause: 'a W4F wrapper has no TMNF',
    remedy: 'Leave out --tmnf',
  });
}

/** Shows a wrapper's fields and rules, and with a page what each step of each rule found there. */
export async function explain(wrapper: string, input?: string, options: ExplainOptions = {}): Promise<Explanation> {
  const { extractor } = await readWrapper(wrapper, options);
  const tmnf = tmnfOf(extractor, options.tmnf ?? false, wrapper);
  const page = input === undefined ? undefined : await loadPage(input, options);
  for (const problem of page?.problems ?? []) reporterOf(options).warn(problem);
  const seconds = options.limits?.maxSeconds ?? DEFAULT_LIMITS.maxSeconds;
  const rules = withTimeLimit(seconds, input ?? wrapper, () => extractor.explain(page, options));
  return { columns: extractor.columns, rules, tmnf };
}
