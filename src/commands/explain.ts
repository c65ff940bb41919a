import { ElogExtractor } from '../extract/elog/compile.js';
import type { WrapperExtractor, RuleReport } from '../extract/extractor.js';
import { MonadicExtractor } from '../extract/monadic/compile.js';
import { elogToTmnf } from '../extract/monadic/from-elog.js';
import type { PageSource } from '../fetch/held.js';
import { DEFAULT_LIMITS, withTimeLimit } from '../page/limits.js';
import type { Column } from '../records/record.js';
import { UsageError } from '../syntax/problem.js';
import type { PageOptions } from '../engine/options.js';
import { loadPage } from '../engine/samples.js';
import { readWrapper, type WrapperInput } from '../engine/load.js';

export interface ExplainOptions extends PageOptions {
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

function tmnfOf(extractor: WrapperExtractor, isAskedFor: boolean, file: string): string | undefined {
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
export async function explain(
  wrapper: WrapperInput,
  input?: PageSource,
  options: ExplainOptions = {},
): Promise<Explanation> {
  const { source, extractor } = await readWrapper(wrapper, options);
  const tmnf = tmnfOf(extractor, options.tmnf ?? false, source.file);
  const page =
    input === undefined ? undefined : await loadPage(input, { ...options, params: undefined, pageChecks: false });
  const seconds = options.limits?.maxSeconds ?? DEFAULT_LIMITS.maxSeconds;
  const rules = withTimeLimit(seconds, page?.source ?? source.file, () => extractor.explain(page, options));
  return { columns: extractor.columns, rules, tmnf };
}
