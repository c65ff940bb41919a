// A wrapper as a program embeds it.
import { cutOffAt } from '../analysis/cut-off.js';
import { compileWrapper, type CompiledWrapper, type WrapperSource } from '../extract/compile.js';
import { whyAllDropped } from '../extract/dropped.js';
import { ElogExtractor } from '../extract/elog/compile.js';
import { ROOT, type Extraction, type ExtractOptions, type WrapperExtractor } from '../extract/extractor.js';
import { W4fExtractor } from '../extract/hel/compile.js';
import type { Nsl } from '../extract/hel/nsl.js';
import { secondsFor } from '../extract/time-limit.js';
import { contentOf, isParsed, isResponse, refuseAddress, type PageInput } from '../fetch/held.js';
import { withTimeLimit } from '../page/limits.js';
import { withPassingTrees } from '../page/memory.js';
import { parsePage, type Page, type ParseOptions } from '../page/page.js';
import type { Column, DataRecord, Provenance } from '../records/record.js';
import { UsageError, WrapsmithError, type Problem } from '../syntax/problem.js';
import { reporterOf, type ReportOptions } from '../syntax/reporter.js';
import { errorAt } from '../syntax/source.js';
import { lendContent, type ContentFinder } from './stand-ins/content.js';

/** The text of a wrapper. Imported beside its generated declarations, it tells the type of its records. */
export type WrapperText<Shape = DataRecord> = string & { readonly '~record'?: Shape };

/** A record has `_provenance` if the option `provenance` asked for it. */
export type Traced<Shape> = Shape & { _provenance?: Provenance };

/** Raw values are not of the declared types. */
export interface Raw {
  readonly raw: true;
}

export interface PageExtractOptions extends ExtractOptions, ParseOptions, ReportOptions {
  /** With `false`, a page is read even if it looks like a bot check, an error, cut off or wrongly empty. */
  readonly pageChecks?: boolean;
}

const HELD = Symbol.for('wrapsmith.wrapper');

interface Held {
  readonly wrapper: CompiledWrapper;
  readonly compiler: unknown;
}

/** Makes `holder` stand for the wrapper in every call. */
export function hold<Holder extends object>(wrapper: CompiledWrapper, holder: Holder): Holder {
  return Object.defineProperty(holder, HELD, { value: { wrapper, compiler: compileWrapper } satisfies Held });
}

/** The main library and `wrapsmith/core` are bundled apart, so a wrapper from the other one is compiled again. */
export function wrapperHeldBy(holder: unknown): CompiledWrapper | undefined {
  const held = (holder as { [HELD]?: Held } | undefined)?.[HELD];
  return held && (held.compiler === compileWrapper ? held.wrapper : compileWrapper(held.wrapper.source));
}

/** Parses a page, does `work` on it within the time limit, and reports the problems of both. */
function onPage<T>(
  extractor: WrapperExtractor,
  input: PageInput,
  options: PageExtractOptions,
  work: (page: Page, problems: Problem[]) => T,
): T {
  refuseAddress(input, 'Use wrapper.run(address), or load the page first');
  if (isResponse(input)) {
    const cause = 'extract is synchronous, and cannot wait for the body of a Response';
    throw new UsageError({
      code: 'needs-loading',
      cause,
      remedy: 'Give it await loadPage(response), or { html: await response.text(), url: response.url }',
    });
  }
  const { body, url = options.url, contentType = options.contentType } = contentOf(input);
  const problems: Problem[] = [];
  const result = withPassingTrees(() => {
    const encoding = options.encoding ?? extractor.encoding;
    const page = isParsed(body) ? body : parsePage(body, { ...options, url, contentType, encoding });
    problems.push(...page.problems);
    return withTimeLimit(secondsFor(extractor, [page], options.limits), page.source, () => work(page, problems));
  });
  const reporter = reporterOf(options);
  for (const problem of problems) reporter.warn(problem);
  return result;
}

/** Says what a site has shown in place of a page. The phrases that tell are too many for a small bundle. */
type ObstacleFinder = (page: Page, extractor: WrapperExtractor, extraction?: Extraction) => Problem | undefined;

/** `Shape` is the type of its records, as `wrapsmith types` declares it. */
export class Wrapper<Shape = DataRecord> {
  readonly #compiled: CompiledWrapper;
  readonly #findObstacle?: ObstacleFinder;

  /** @internal */
  constructor(compiled: CompiledWrapper, findObstacle?: ObstacleFinder) {
    this.#findObstacle = findObstacle;
    this.#compiled = compiled;
    hold(compiled, this);
  }

  get columns(): readonly Column[] {
    return this.#compiled.extractor.columns;
  }

  extract(input: PageInput, options: PageExtractOptions & Raw): DataRecord[];
  /** The records of one page. It does not go on to the next page, and throws if a record needs a linked one. */
  extract(input: PageInput, options?: PageExtractOptions): Traced<Shape>[];
  extract(input: PageInput, options: PageExtractOptions = {}): unknown[] {
    const { extractor } = this.#compiled;
    return onPage(extractor, input, options, (page, problems) => {
      const extraction = extractor.evaluate(page, options);
      const nested = extraction.links.find(({ pattern }) => pattern !== ROOT);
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
      const dropped = records.length > 0 ? 0 : problems.filter(({ code }) => code === 'required-missing').length;
      this.#check(page, options, extraction, dropped);
      if (records.length === 0) problems.push(...extractor.silentRules(extraction.outcomes));
      return records;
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
    const { map } = options;
    const value = onPage(extractor, input, options, (page, problems) => {
      this.#check(page, options);
      return map ? extractor.nsl(page) : extractor.value(page, options, problems);
    });
    return map ? map(value as Nsl) : (value as Result);
  }

  /** Throws if the page would fail in a run. `dropped` counts the records that `required` took, if it left none. */
  #check(page: Page, { pageChecks }: PageExtractOptions, extraction?: Extraction, dropped = 0): void {
    if (pageChecks === false) return;
    const failure =
      this.#findObstacle?.(page, this.#compiled.extractor, extraction) ??
      cutOffAt(page) ??
      (extraction && whyAllDropped([extraction], dropped, page.source));
    if (failure) throw new WrapsmithError(failure);
  }
}

export function sourceOfText(text: string, file?: string): WrapperSource {
  if (typeof text !== 'string') {
    const remedy = "Give a string, as from readFile(path, 'utf8')";
    throw new UsageError({ code: 'not-a-wrapper', cause: "compile takes a wrapper's text, and this is none", remedy });
  }
  return { file: file ?? (/^\s*EXTRACTION_RULES\b/m.test(text) ? 'wrapper.w4f' : 'wrapper.elog'), text };
}

function refuseMainContent({ extractor, source }: CompiledWrapper): void {
  const rules = extractor instanceof ElogExtractor ? extractor.program.rules : [];
  const atom = rules.find(({ extraction }) => extraction?.kind === 'maincontent')?.extraction;
  if (!atom) return;
  const remedy = 'Import mainContent from wrapsmith/core, and call compile(text, { mainContent })';
  throw errorAt(source, atom.start, 'needs-models', 'maincontent needs models that compile alone leaves out', remedy);
}

export interface CompileOptions {
  /** Names the wrapper in messages, and its ending picks the language. */
  readonly file?: string;
  /** The export of this name, for a wrapper that uses `maincontent`. */
  readonly mainContent?: ContentFinder;
}

export function compile<Shape = DataRecord>(text: WrapperText<Shape>, options: CompileOptions = {}): Wrapper<Shape> {
  const compiled = compileWrapper(sourceOfText(text, options.file));
  if (options.mainContent) lendContent(options.mainContent);
  else refuseMainContent(compiled);
  return new Wrapper(compiled);
}
