// A wrapper as a program embeds it.
import type { CompiledWrapper } from '../extract/compile.js';
import { compileElog } from '../extract/elog/compile.js';
import type { ExtractOptions } from '../extract/extractor.js';
import { DEFAULT_LIMITS, withTimeLimit } from '../page/limits.js';
import { parsePage, type Page, type ParseOptions } from '../page/page.js';
import type { Column, DataRecord } from '../records/record.js';
import { UsageError } from '../syntax/problem.js';
import { reporterOf, type JobOptions } from './reporter.js';
import { readWrapper } from './wrapper.js';

export interface PageExtractOptions extends ExtractOptions, ParseOptions, JobOptions {}

/** `Shape` is the type of its records, such as `wrapsmith schema --as ts` prints. */
export class Wrapper<Shape = DataRecord> {
  readonly #compiled: CompiledWrapper;

  /** @internal */
  constructor(compiled: CompiledWrapper) {
    this.#compiled = compiled;
  }

  get columns(): readonly Column[] {
    return this.#compiled.extractor.columns;
  }

  /** The records of one page. It does not go on to the next page, and throws if a record needs a linked one. */
  extract(input: string | Uint8Array | Page, options: PageExtractOptions = {}): Shape[] {
    const { extractor } = this.#compiled;
    const { warn } = reporterOf(options);
    const page = typeof input === 'string' || input instanceof Uint8Array ? parsePage(input, options) : input;
    const seconds = options.limits?.maxSeconds ?? DEFAULT_LIMITS.maxSeconds;
    const extraction = withTimeLimit(seconds, page.source, () => extractor.evaluate(page, options));
    const nested = extraction.links.find(({ pattern }) => pattern !== 'document');
    if (nested) {
      throw new UsageError({
        code: 'needs-fetching',
        at: { file: page.source },
        cause: `the pattern "${nested.pattern}" needs another page, and extract never fetches`,
        remedy: 'Use wrapper.run(...), which follows links',
      });
    }
    for (const problem of [...page.problems, ...extraction.problems]) warn(problem);
    const records = extractor.ownRecords(extraction, warn);
    if (records.length === 0) for (const problem of extractor.silentRules(extraction.outcomes)) warn(problem);
    return records as Shape[];
  }
}

/** Compiles a wrapper's text. `file` names it in messages, and its ending picks the language, by default Elog. */
export function compile<Shape = DataRecord>(text: string, { file = 'wrapper.elog' } = {}): Wrapper<Shape> {
  const source = { file, text };
  return new Wrapper({ source, extractor: compileElog(source) });
}

export async function loadWrapper<Shape = DataRecord>(path: string): Promise<Wrapper<Shape>> {
  return new Wrapper(await readWrapper(path));
}
