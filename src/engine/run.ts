// The one engine: any extractor over any pages, from the crawl's roots to records or XML, and a verdict.
import { isWrapper, type Extraction, type WrapperExtractor } from '../extract/extractor.js';
import type { Compiled } from '../extract/registry.js';
import { parseBrowserSteps } from '../fetch/browser/steps.js';
import { mapAhead } from '../fetch/concurrency.js';
import { callHook, loadHooks, type Hooks } from '../fetch/hooks.js';
import { FETCH_DEFAULTS, sharesState } from '../fetch/options.js';
import { isWebAddress } from '../fetch/request.js';
import type { Health } from '../learn/health/health-check.js';
import {
  collect,
  plainOf,
  untyped,
  type Column,
  type DataRecord,
  type Records,
  type RecordStream,
  type Verdict,
} from '../records/record.js';
import { problemOf, UsageError, WrapsmithError } from '../syntax/problem.js';
import { reporterOf } from '../syntax/reporter.js';
import { placeAt } from '../syntax/source.js';
import { CrawlState } from './crawl-state.js';
import { Crawl, type Root } from './crawl.js';
import { Files, hasFiles, withPathColumns } from './files.js';
import { foundOn, type PendingRecord } from './found.js';
import { readSteps } from './load.js';
import { checkNumbers, type EngineOptions } from './options.js';
import { Inputs, inputsOf, type GivenPages, type Input } from './params.js';
import { layoutFailureOf, openHealthCheck } from './spot-checks.js';
import { Stats, verdictOf, type Progress } from './stats.js';
import type { CrawlStep } from './step.js';
import { Visitor, type SharedVisitor, type VisitOptions } from './visitor.js';

export interface RunStream<Shape = DataRecord> extends Omit<RecordStream, 'records'> {
  readonly records: AsyncIterable<Shape>;
  /** Stays up to date. */
  readonly progress: Progress;
  readonly verdict: Verdict;
  /** Whether the pages fit the wrapper's fingerprint, if it has one. It is known once the records are read. */
  readonly health: Health | undefined;
}

type Settings = EngineOptions & VisitOptions & { readonly hooks: Hooks; readonly takesRowsInTurn: boolean };

/** Pages differ in how long they take, so several are in hand for each that can be worked on. */
const STEPS_PER_REQUEST = 4;

export class Run {
  readonly columns: readonly Column[];
  readonly key: readonly string[];
  readonly stats: Stats;
  readonly visitor: Visitor;
  /** What the spot checks showed. It is set after the last page, if the wrapper has a fingerprint. */
  health?: Health;
  private readonly state: CrawlState;
  private crawl?: Crawl;
  private shared?: SharedVisitor;
  private stopping?: Promise<unknown>;

  private constructor(
    readonly compiled: Compiled,
    pages: readonly Input[],
    readonly inputs: Inputs,
    private readonly options: Settings,
  ) {
    const { columns, key } = compiled.extractor;
    const own = options.files === undefined ? columns : withPathColumns(columns);
    this.columns = [...inputs.columns, ...(options.raw ? untyped(own) : own)];
    this.key = key.length > 0 ? [...inputs.columns.map(({ name }) => name), ...key] : [];
    this.state = new CrawlState(compiled, pages, options, reporterOf(options));
    this.stats = new Stats(options, reporterOf(options));
    this.visitor = new Visitor(compiled, { ...options, signal: this.stats.signal });
  }

  /** Refuses what cannot work, before anything is fetched. */
  static async open(compiled: Compiled, given: GivenPages, options: EngineOptions): Promise<Run> {
    const { source, extractor } = compiled;
    checkNumbers(options);
    options = { ...options, encoding: options.encoding ?? extractor.encoding };
    if (options.files !== undefined && !hasFiles(extractor.columns)) {
      const cause = '--files has nothing to save, because no field is of the type file';
      const remedy = 'Declare one, as in @field image file';
      throw new UsageError({ code: 'no-file-field', at: { file: source.file }, cause, remedy });
    }
    if (extractor.browser !== undefined && 'text' in source)
      parseBrowserSteps(extractor.browser, placeAt(source, Math.max(0, source.text.search(/(?<=^[ \t]*)@browser\b/m))));
    const pages = inputsOf(given);
    // A page in hand cannot be sent to a thread, and no later run could tell that it is the same.
    if (pages.some((page) => typeof page !== 'string' && page.held)) options = { ...options, jobs: 1, resume: false };
    const browserSteps = options.steps === undefined ? undefined : await readSteps(options.steps, options);
    const hooks = await loadHooks(options.hooks);
    const inputs = await Inputs.open(compiled, pages, options);
    const worksOnRecords = Boolean(options.newOnly || options.files || options.paramSets || hooks.onRecord);
    const xml = (options.xml && !worksOnRecords) || undefined;
    const isOneVisitor = sharesState(options, {
      request: extractor.request,
      browser: browserSteps ?? extractor.browser,
    });
    const takesRowsInTurn = inputs.sets.length > 1 && isOneVisitor;
    return new Run(compiled, pages, inputs, { ...options, hooks, browserSteps, xml, takesRowsInTurn });
  }

  /** Whether the results are `elements`. */
  get isXml(): boolean {
    return Boolean(this.options.xml);
  }

  /** The pages whose records are due, in order. Whoever takes these by themselves must `close` the run. */
  async *roots(): AsyncGenerator<Root & { readonly crawl: Crawl }> {
    const { compiled, state, options, stats, visitor } = this;
    const { extractor } = compiled;
    const { loader, threads } = visitor;
    await state.open(stats.signal);
    const shared = extractor.isLocal
      ? undefined
      : await options.workers?.open(compiled, { ...options, signal: stats.signal });
    this.shared = shared;
    const { visit } = shared ?? visitor;
    const { concurrency = FETCH_DEFAULTS.concurrency } = shared ?? options;
    const widthAt = ({ target }: CrawlStep): number => {
      // One request at a time means in order too, for sites that remember the last one.
      if (concurrency === 1 || extractor.isLocal) return concurrency;
      const waits = shared || loader.usesBrowser || isWebAddress(target.request.url) || options.hosts?.length;
      // What waits long outlives the garbage collector's quick rounds, and keeps the results alive with it.
      return Math.max(waits ? concurrency * STEPS_PER_REQUEST : 0, threads.backlog);
    };
    const context = { loader, access: options.access, fail: stats.fail.bind(stats), warn: stats.warn.bind(stats) };
    const { site } = extractor.follows;
    const crawl = (this.crawl = new Crawl(state.journal?.around(visit, loader) ?? visit, stats, {
      ...options,
      widthAt,
      listPatterns: extractor.listPatterns,
      paginates: extractor.follows.roots,
      endsAtEmptyPage: isWrapper(extractor),
      filtersRecords: Boolean(extractor.filtersRecords),
      mayEndEarly: state.known?.hasGaps === false && !site,
      site: site && { filter: site, context },
      stepsInBrowser: parseBrowserSteps(options.browserSteps ?? extractor.browser ?? []),
      journal: state.journal,
    }));
    const starts = this.inputs.starts({
      ...context,
      expect: (count) => (stats.queued += count),
      skip: (reason) => stats.skip(reason),
    });
    for await (const root of crawl.walk(starts)) yield { ...root, crawl };
    if (isWrapper(extractor)) await this.judge(extractor, crawl);
  }

  records(): AsyncGenerator<DataRecord> {
    const { compiled, inputs, state, options, stats } = this;
    const found = this.fromEachRoot((root, crawl) => {
      if (options.onResult) root.extractions.forEach((result: Extraction) => options.onResult!(result));
      return foundOn(root, { extractor: compiled.extractor, crawl, inputs, stats, known: state.known });
    });
    return this.toTheEnd(this.delivered(options.files === undefined ? found : this.withFiles(found, options.files)));
  }

  /** A wrapper's own XML: an element for each root. */
  elements(): AsyncGenerator<string> {
    const extractor = this.compiled.extractor as WrapperExtractor;
    const elements = this.fromEachRoot(async function* ({ extractions }, crawl) {
      for (const extraction of extractions) yield await extractor.toXml(extraction, crawl.follow);
    });
    return this.toTheEnd(elements);
  }

  /** For a program, to which a record is delivered when it is taken. */
  stream(): RunStream {
    const { columns, key, stats, options } = this;
    stats.isOnlyCopy = Boolean(options.newOnly);
    const records = async function* (this: Run): AsyncGenerator<DataRecord> {
      try {
        yield* this.records();
        await this.commit();
      } finally {
        await this.close(!stats.hasEnded);
      }
      // A caller that does not listen for failures would take a site that is down for one with no records.
      const wouldMislead = stats.records + stats.known === 0 && !options.reporter?.fail;
      if (!options.strict && !wouldMislead) return;
      if (stats.failures[0]) throw new WrapsmithError(stats.failures[0]);
      if (stats.wasInterrupted) options.signal?.throwIfAborted();
    };
    const verdict = verdictOf(stats);
    const stream = { columns, key, progress: stats, verdict, records: records.call(this), health: undefined };
    return Object.defineProperty(stream, 'health', { get: () => this.health });
  }

  async collect<Shape = DataRecord>(): Promise<Records<Shape>> {
    const { records, verdict } = this.stream();
    return Object.defineProperty(await collect(records), 'verdict', { value: verdict }) as Records<Shape>;
  }

  /** Notes that the results are safely written. Until then, or if they are not delivered, the next run gives them again. */
  commit(isDelivered = true): Promise<void> {
    return this.state.commit(this.stats, isDelivered);
  }

  async close(isAbandoned = false): Promise<void> {
    await this.stopReading().finally(() => this.state.close(isAbandoned));
  }

  private stopReading(): Promise<unknown> {
    this.crawl?.close();
    return (this.stopping ??= Promise.all([this.visitor.close(), this.shared?.close()]).finally(() =>
      this.stats.close(),
    ));
  }

  private async *toTheEnd<Item>(items: AsyncIterable<Item>): AsyncGenerator<Item> {
    try {
      yield* items;
      this.stats.end();
    } finally {
      await this.stopReading();
    }
  }

  /** What only all the pages together say about a wrapper. */
  private async judge(extractor: WrapperExtractor, { audit, isCut, readsArchive }: Crawl): Promise<void> {
    const { outcomes, reports } = audit;
    const { stats } = this;
    // On part of the pages, a rule may be idle with good reason.
    const isWhole = stats.pages > 0 && !isCut && stats.known === 0;
    if (isWhole) for (const problem of extractor.silentRules(outcomes)) stats.warn(problem);
    const healthCheck = await openHealthCheck(extractor, stats);
    if (!healthCheck || reports.length === 0) return;
    for (const report of reports) healthCheck.add(report);
    this.health = healthCheck.report();
    const failure = this.options.pageChecks === false ? undefined : layoutFailureOf(this.health);
    const ifMixed =
      'If the archive also holds other kinds of pages, pick yours as in site.warc.gz#/category/. Otherwise fix it with wrapsmith repair';
    if (failure) stats.reject(readsArchive ? { ...failure, remedy: ifMixed } : failure);
    else if (this.health.problem) stats.warn(this.health.problem);
  }

  /** An error in one root costs only the rest of that root. */
  private async *fromEachRoot<Item>(itemsOf: (root: Root, crawl: Crawl) => AsyncIterable<Item>): AsyncGenerator<Item> {
    for await (const root of this.roots()) {
      const { crawl } = root;
      const holesBefore = crawl.holesLeft;
      try {
        yield* itemsOf(root, crawl);
      } catch (error) {
        if (error instanceof UsageError) throw error;
        // Where it came of a nested page that failed, that has been told.
        if (crawl.holesLeft === holesBefore && !crawl.isCut) this.stats.fail(problemOf(error, root.step.target.source));
      }
    }
  }

  private async *withFiles(found: AsyncIterable<PendingRecord>, folder: string): AsyncGenerator<PendingRecord> {
    const { options, stats, compiled } = this;
    const files = new Files(folder, this.visitor.loader, stats, options);
    const saved = mapAhead(found, options.concurrency ?? FETCH_DEFAULTS.concurrency, async (each) => {
      const holder = { ...each, hasGaps: false };
      const record = await files.saveAll(each.record, compiled.extractor.columns, holder);
      if (stats.signal.aborted || (holder.hasGaps && options.newOnly)) return undefined;
      return { ...each, record, hasGaps: each.hasGaps || holder.hasGaps };
    });
    for await (const each of saved) if (each) yield each;
  }

  private async *delivered(found: AsyncIterable<PendingRecord>): AsyncGenerator<DataRecord> {
    const { stats, state } = this;
    const { onRecord } = this.options.hooks;
    for await (const { record, digests = [], hasGaps, start } of found) {
      const changed =
        onRecord &&
        (await callHook(onRecord, record)
          .then((given) => given && plainOf(given))
          .catch((error: unknown) => {
            stats.fail(problemOf(error, String(record._source)), start.source);
            return null;
          }));
      if (changed === null) continue;
      for (const digest of digests) state.known?.add(digest, hasGaps);
      if (hasGaps) stats.recordsWithGaps.add(changed ?? record);
      stats.records++;
      yield changed ?? record;
    }
  }
}
