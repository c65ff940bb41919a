// A wrapper as a program embeds it.
import { compileWrapper, type CompiledWrapper } from '../extract/compile.js';
import type { ExtractOptions, WrapperExtractor } from '../extract/extractor.js';
import { W4fExtractor } from '../extract/hel/compile.js';
import type { Nsl } from '../extract/hel/nsl.js';
import { secondsFor } from '../extract/time-limit.js';
import { contentOf, isParsed, isResponse, type PageInput, type Pages } from '../fetch/held.js';
import { withTimeLimit } from '../page/limits.js';
import { withPassingTrees } from '../page/memory.js';
import { parsePage, type Page, type ParseOptions } from '../page/page.js';
import type { Column, DataRecord, Provenance } from '../records/record.js';
import { UsageError, type Problem } from '../syntax/problem.js';
import { reporterOf, type ReportOptions } from '../syntax/reporter.js';
import type { RunOptions } from '../engine/options.js';
import { hold, readWrapper } from '../engine/load.js';

/** A record has `_provenance` if the option `provenance` asked for it. */
type Traced<Shape> = Shape & { _provenance?: Provenance };

export interface PageExtractOptions extends ExtractOptions, ParseOptions, ReportOptions {}

const LONE_ADDRESS = /^(?:https?:\/\/\S+|[\w./\\-]{1,260}\.html?)$/i;

/** Parses a page, does `work` on it within the time limit, and reports the problems of both. */
function onPage<T>(
  extractor: WrapperExtractor,
  input: PageInput,
  options: PageExtractOptions,
  work: (page: Page, problems: Problem[]) => T,
): T {
  if (typeof input === 'string' && LONE_ADDRESS.test(input)) {
    throw new UsageError({
      code: 'needs-fetching',
      cause: 'extract takes the markup of a page, and this is its address',
      remedy: 'Use wrapper.run(address), or load the page first with loadPage',
    });
  }
  if (isResponse(input)) {
    const cause = 'extract is synchronous, and cannot wait for the body of a Response';
    throw new UsageError({ code: 'needs-loading', cause, remedy: 'Give it await loadPage(response)' });
  }
  const { body, url = options.url, contentType = options.contentType } = contentOf(input);
  const problems: Problem[] = [];
  const result = withPassingTrees(() => {
    const page = isParsed(body) ? body : parsePage(body, { ...options, url, contentType });
    problems.push(...page.problems);
    return withTimeLimit(secondsFor(extractor, [page], options.limits), page.source, () => work(page, problems));
  });
  const reporter = reporterOf(options);
  for (const problem of problems) reporter.warn(problem);
  return result;
}

/** `Shape` is the type of its records, such as `wrapsmith schema --as ts` prints. */
export class Wrapper<Shape = DataRecord> {
  readonly #compiled: CompiledWrapper;

  /** @internal */
  constructor(compiled: CompiledWrapper) {
    this.#compiled = compiled;
    hold(compiled, this);
  }

  get columns(): readonly Column[] {
    return this.#compiled.extractor.columns;
  }

  /** The records of one page. It does not go on to the next page, and throws if a record needs a linked one. */
  extract(input: PageInput, options: PageExtractOptions = {}): Traced<Shape>[] {
    const { extractor } = this.#compiled;
    return onPage(extractor, input, options, (page, problems) => {
      const extraction = extractor.evaluate(page, options);
      const nested = extraction.links.find(({ pattern }) => pattern !== 'document');
      if (nested) {
        throw new UsageError({
          code: 'needs-fetching',
          at: { file: page.source },
          cause: `the pattern "${nested.pattern}" needs another page, and extract never fetches`,
          remedy: 'Use wrapper.run(...), which follows links',
        });
      }
      for (const problem of extraction.problems) problems.push(problem);
      const records = extractor.ownRecords(extraction, (problem) => problems.push(problem));
      if (records.length === 0) problems.push(...extractor.silentRules(extraction.outcomes));
      return records as Traced<Shape>[];
    });
  }

  /** The whole result of a W4F wrapper on one page: as `map` or else its SCHEMA shapes it, or as nested lists. */
  extractValue<Result = Nsl>(
    input: PageInput,
    options: PageExtractOptions & { map?: (nsl: Nsl) => Result } = {},
  ): Result {
    const { extractor, source } = this.#compiled;
    if (!(extractor instanceof W4fExtractor)) {
      const cause = 'only a W4F wrapper gives nested string lists';
      throw new UsageError({ code: 'not-w4f', at: { file: source.file }, cause, remedy: 'Use extract' });
    }
    if (options.map) return options.map(onPage(extractor, input, options, (page) => extractor.nsl(page)));
    return onPage(extractor, input, options, (page, problems) => extractor.value(page, options, problems) as Result);
  }

  /** Fetches pages and follows their links. With no pages, it starts at the wrapper's own address. */
  async *run(pages?: Pages, options?: RunOptions): AsyncIterable<Traced<Shape>> {
    const { run } = await import('./run.js');
    yield* (await run(this, pages, options)).records as AsyncIterable<Traced<Shape>>;
  }
}

/** Compiles a wrapper's text. `file` names it in messages, and its ending picks the language. */
export function compile<Shape = DataRecord>(text: string, { file }: { file?: string } = {}): Wrapper<Shape> {
  const source = { file: file ?? (/^\s*EXTRACTION_RULES\b/m.test(text) ? 'wrapper.w4f' : 'wrapper.elog'), text };
  return new Wrapper(compileWrapper(source));
}

export async function loadWrapper<Shape = DataRecord>(file: string | URL): Promise<Wrapper<Shape>> {
  return new Wrapper(await readWrapper(file));
}
