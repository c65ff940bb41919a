// A wrapper over many pages: from the crawl's roots to records or XML.
import type { CompiledWrapper } from '../extract/compile.js';
import { parseBrowserSteps } from '../fetch/browser/steps.js';
import { callHook, loadHooks, type Hooks } from '../fetch/hooks.js';
import type { Loader } from '../fetch/loader.js';
import { FETCH_DEFAULTS } from '../fetch/options.js';
import { mapAhead } from '../fetch/concurrency.js';
import type { Health } from '../learn/health/checkup.js';
import { untyped, type Column, type DataRecord } from '../records/record.js';
import { problemOf, UsageError, type Reporter } from '../syntax/problem.js';
import { placeAt } from '../syntax/source.js';
import { Crawl, type Root } from './crawl.js';
import { Files, hasFiles, withPathColumns } from './files.js';
import { foundOn, type Found } from './found.js';
import { Memory, type MemoryOptions } from './memory.js';
import { Inputs, type ParamOptions } from './params.js';
import { announce, openCheckup } from './spot-checks.js';
import { Tally, type Progress, type TallyOptions } from './tally.js';
import { Visitor, type Visiting, type VisitOptions } from './visitor.js';

export interface RunSettings extends VisitOptions, TallyOptions, ParamOptions, MemoryOptions {
  /** The most links between a start page and a further page. */
  readonly maxDepth?: number;
  /** A folder in which to save what the fields of type `file` point to. */
  readonly files?: string;
  /** Fails, and does not just warn, if the pages no longer fit the wrapper's fingerprint. */
  readonly strict?: boolean;
  /** Does the units of work in place of this process. `concurrency` says how many it can take on at once. */
  readonly visit?: Visiting;
}

/** Pages differ in how long they take, so several are in hand for each that can be worked on. */
const STEPS_PER_REQUEST = 4;
const STEPS_PER_THREAD = 24;

export class Run {
  readonly columns: readonly Column[];
  readonly key: readonly string[];
  /** What the spot checks showed. It is set after the last page, if the wrapper has a fingerprint. */
  health?: Health;
  private readonly tally: Tally;

  private constructor(
    private readonly wrapper: CompiledWrapper,
    private readonly inputs: Inputs,
    private readonly memory: Memory,
    private readonly options: RunSettings & { readonly hooks: Hooks },
    private readonly reporter: Reporter,
  ) {
    const { columns, key } = wrapper.extractor;
    const own = options.files === undefined ? columns : withPathColumns(columns);
    this.columns = [...inputs.columns, ...(options.raw ? untyped(own) : own)];
    this.key = key.length > 0 ? [...inputs.columns.map(({ name }) => name), ...key] : [];
    this.tally = new Tally(options, reporter);
  }

  static async open(
    wrapper: CompiledWrapper,
    pages: readonly string[],
    given: RunSettings,
    reporter: Reporter,
  ): Promise<Run> {
    if (given.files !== undefined && !hasFiles(wrapper.extractor.columns)) {
      const [at, cause] = [
        { file: wrapper.source.file },
        '--files has nothing to save, because no field is of the type file',
      ];
      throw new UsageError({ code: 'no-file-field', at, cause, remedy: 'Declare one, as in @field image file' });
    }
    checkBrowserSteps(wrapper);
    const hooks = await loadHooks(given.hooks);
    const worksOnRecords = Boolean(given.newOnly || given.files || given.paramSets || hooks.onRecord);
    const options = { ...given, hooks, xml: (given.xml && !worksOnRecords) || undefined };
    const inputs = await Inputs.open(wrapper, pages, options);
    return new Run(wrapper, inputs, new Memory(wrapper, pages, options, reporter), options, reporter);
  }

  get progress(): Progress {
    return this.tally;
  }

  /** Whether the results are `elements`. An option that works on records outranks `xml`. */
  get isXml(): boolean {
    return Boolean(this.options.xml);
  }

  records(): AsyncGenerator<DataRecord> {
    const { wrapper, inputs, memory, options, tally } = this;
    return this.crawling((crawl, roots, loader) => {
      const finding = {
        extractor: wrapper.extractor,
        crawl,
        inputs,
        tally,
        known: memory.known,
      };
      const found = this.fromEach(roots, (root) => foundOn(root, finding));
      return this.delivered(options.files === undefined ? found : this.withFiles(found, options.files, loader));
    });
  }

  /** The wrapper's own XML: an element for each root. */
  elements(): AsyncGenerator<string> {
    const { extractor } = this.wrapper;
    return this.crawling((crawl, roots) =>
      this.fromEach(roots, async function* ({ extractions }) {
        for (const extraction of extractions) yield await extractor.toXml(extraction, crawl.follow);
      }),
    );
  }

  /** Notes that the results have been delivered. Until then, the next run gives them again. */
  commit(): Promise<void> {
    return this.memory.commit(this.tally);
  }

  private async *crawling<Item>(
    itemsOf: (crawl: Crawl, roots: AsyncIterable<Root>, loader: Loader) => AsyncIterable<Item>,
  ): AsyncGenerator<Item> {
    const { wrapper, memory, options, tally, reporter } = this;
    const { concurrency = FETCH_DEFAULTS.concurrency, access } = options;
    const visitor = new Visitor(wrapper, { ...options, signal: tally.signal });
    const { loader, threads } = visitor;
    try {
      await memory.open();
      const checkup = await openCheckup(wrapper.extractor, reporter);
      const visit = options.visit ?? visitor.visit;
      const crawl = new Crawl(memory.journal?.around(visit, loader) ?? visit, tally, {
        ...options,
        // One request at a time means in order too, for sites that remember the last one.
        width: concurrency === 1 ? 1 : Math.max(concurrency * STEPS_PER_REQUEST, threads.count * STEPS_PER_THREAD),
        paginates: wrapper.extractor.follows.roots,
        mayEndEarly: memory.known?.hasGaps === false,
      });
      const starts = this.inputs.starts({
        loader,
        access,
        fail: (problem) => tally.fail(problem),
        expect: (count) => (tally.queued += count),
      });
      yield* itemsOf(crawl, crawl.walk(starts), loader);
      // On part of the pages, a rule may be idle with good reason.
      const isWhole = tally.pages > 0 && !crawl.isCut && tally.known === 0;
      if (isWhole) for (const problem of wrapper.extractor.silentRules(crawl.outcomes)) reporter.warn(problem);
      if (checkup && crawl.reports.length > 0) {
        for (const report of crawl.reports) checkup.add(report);
        this.health = checkup.report();
        announce(this.health, reporter, options.strict);
      }
    } finally {
      await visitor.close();
      await memory.close();
      await tally.close();
    }
  }

  /** An error in one root costs only the rest of that root. */
  private async *fromEach<Item>(
    roots: AsyncIterable<Root>,
    itemsOf: (root: Root) => AsyncIterable<Item>,
  ): AsyncGenerator<Item> {
    for await (const root of roots) {
      try {
        yield* itemsOf(root);
      } catch (error) {
        if (error instanceof UsageError) throw error;
        this.tally.fail(problemOf(error, root.extractions[0]?.source));
      }
    }
  }

  private async *withFiles(found: AsyncIterable<Found>, folder: string, loader: Loader): AsyncGenerator<Found> {
    const { options, tally, wrapper } = this;
    const files = new Files(folder, loader, tally, options);
    const saved = mapAhead(found, options.concurrency ?? FETCH_DEFAULTS.concurrency, async (each) => {
      const record = await files.saveAll(each.record, wrapper.extractor.columns, each);
      return tally.signal.aborted ? undefined : { ...each, record };
    });
    for await (const each of saved) if (each) yield each;
  }

  private async *delivered(found: AsyncIterable<Found>): AsyncGenerator<DataRecord> {
    const { onRecord } = this.options.hooks;
    for await (const { record, digest, start } of found) {
      const changed =
        onRecord &&
        (await callHook(onRecord, record).catch((error: unknown) => {
          this.tally.fail(problemOf(error, String(record._source)), start.source);
          return null;
        }));
      if (changed === null) continue;
      if (digest) this.memory.known?.add(digest);
      this.tally.records++;
      yield changed ?? record;
    }
  }
}

function checkBrowserSteps({ source, extractor }: CompiledWrapper): void {
  if (extractor.browser === undefined) return;
  parseBrowserSteps(extractor.browser, placeAt(source, Math.max(0, source.text.search(/(?<=^[ \t]*)@browser\b/m))));
}
