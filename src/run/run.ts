// A wrapper over many pages: from the crawl's roots to records or XML.
import type { CompiledWrapper } from '../extract/compile.js';
import type { Extraction } from '../extract/extractor.js';
import { callHook, loadHooks } from '../fetch/hooks.js';
import { FETCH_DEFAULTS } from '../fetch/options.js';
import type { Column, DataRecord } from '../records/record.js';
import { problemOf, UsageError, type Problem, type Reporter } from '../syntax/problem.js';
import { Crawl, type Root } from './crawl.js';
import { Inputs, type ParamOptions } from './params.js';
import { Tally, type Progress, type TallyOptions } from './tally.js';
import { Visitor, type Visiting, type VisitOptions } from './visitor.js';

/** Watches a run, as a check of its health does. */
export interface Observer {
  /** Hears of each root page, with its records as the wrapper gave them. */
  page(root: Extraction, records: readonly DataRecord[]): void;
  /** Is called after the last page. */
  end?(reporter: Reporter): void;
}

export interface RunSettings extends VisitOptions, TallyOptions, ParamOptions {
  /** The most links between a start page and a further page. */
  readonly maxDepth?: number;
  readonly observer?: Observer;
  /** Does the units of work in place of this process. `concurrency` says how many it can take on at once. */
  readonly visit?: Visiting;
}

/** Pages differ in how long they take, so several are in hand for each that can be worked on. */
const STEPS_PER_REQUEST = 4;
const STEPS_PER_THREAD = 24;

export class Run {
  readonly columns: readonly Column[];
  readonly key: readonly string[];
  private readonly tally: Tally;

  private constructor(
    private readonly wrapper: CompiledWrapper,
    private readonly inputs: Inputs,
    private readonly options: RunSettings,
    private readonly reporter: Reporter,
  ) {
    const { columns, key } = wrapper.extractor;
    this.columns = [...inputs.columns, ...columns];
    this.key = key.length > 0 ? [...inputs.columns.map(({ name }) => name), ...key] : [];
    this.tally = new Tally(options, reporter);
  }

  static async open(
    wrapper: CompiledWrapper,
    pages: readonly string[],
    options: RunSettings,
    reporter: Reporter,
  ): Promise<Run> {
    const inputs = await Inputs.open(wrapper, pages, options);
    return new Run(wrapper, inputs, { ...options, hooks: await loadHooks(options.hooks) }, reporter);
  }

  get progress(): Progress {
    return this.tally;
  }

  records(): AsyncGenerator<DataRecord> {
    return this.fromRoots((root, crawl) => this.recordsOf(root, crawl));
  }

  /** The wrapper's own XML: an element for each root. The run must have been opened with `xml`. */
  elements(): AsyncGenerator<string> {
    const { extractor } = this.wrapper;
    return this.fromRoots(async function* ({ extractions }, crawl) {
      for (const extraction of extractions) yield await extractor.toXml(extraction, crawl.follow);
    });
  }

  /** Notes that the results have been delivered. */
  async commit(): Promise<void> {}

  private async *fromRoots<Item>(itemsOf: (root: Root, crawl: Crawl) => AsyncIterable<Item>): AsyncGenerator<Item> {
    const { wrapper, options, tally, reporter } = this;
    const { concurrency = FETCH_DEFAULTS.concurrency, access } = options;
    const visitor = new Visitor(wrapper, { ...options, signal: tally.signal });
    const crawl = new Crawl(options.visit ?? visitor.visit, tally, {
      ...options,
      width: Math.max(concurrency * STEPS_PER_REQUEST, visitor.threads.count * STEPS_PER_THREAD),
      paginates: wrapper.extractor.follows.roots,
      followsLinks: true,
    });
    const starts = this.inputs.starts({
      loader: visitor.loader,
      access,
      fail: (problem) => tally.fail(problem),
      expect: (count) => (tally.queued += count),
    });
    try {
      for await (const root of crawl.walk(starts)) {
        try {
          yield* itemsOf(root, crawl);
        } catch (error) {
          if (error instanceof UsageError) throw error;
          tally.fail(problemOf(error, root.extractions[0]?.source));
        }
      }
      if (tally.pages > 0 && !crawl.isCut)
        for (const problem of wrapper.extractor.silentRules(crawl.outcomes)) reporter.warn(problem);
      options.observer?.end?.(reporter);
    } finally {
      await visitor.close();
      await tally.close();
    }
  }

  private async *recordsOf({ extractions, start }: Root, crawl: Crawl): AsyncGenerator<DataRecord> {
    const { observer, hooks } = this.options;
    const { onRecord } = await loadHooks(hooks);
    const input = this.inputs.columns.length > 0 ? this.inputs.fieldsOf(start) : undefined;
    const warn = (problem: Problem): void => void (crawl.isCut || this.reporter.warn(problem));
    for (const extraction of extractions) {
      const observed: DataRecord[] = [];
      for await (const found of this.wrapper.extractor.records(extraction, crawl.follow, warn)) {
        // A record that lacks a page only because the crawl ended would pass for a whole one.
        if (crawl.isCut) return;
        if (observer) observed.push(found);
        const record = input ? { ...input, ...found } : found;
        const changed = onRecord && (await callHook(onRecord, record));
        if (changed === null) continue;
        this.tally.records++;
        yield changed ?? record;
      }
      observer?.page(extraction, observed);
    }
  }
}
