// Parsed pages, for those who learn from them, check a wrapper on them or show them. They come through the engine too.
import { cutOffAt } from '../analysis/cut-off.js';
import type { CompiledWrapper } from '../extract/compile.js';
import { ROOT, type Extraction, type WrapperExtractor } from '../extract/extractor.js';
import { compileExtractor } from '../extract/registry.js';
import type { PageSource } from '../fetch/held.js';
import type { Referrer } from '../fetch/target.js';
import type { Page } from '../page/page.js';
import { WrapsmithError, type Problem } from '../syntax/problem.js';
import { reporterOf } from '../syntax/reporter.js';
import { spread } from '../values/groups.js';
import type { Crawl } from './crawl.js';
import type { PageOptions } from './options.js';
import { inputsOf, nameOfInput, type GivenPages, type Params } from './params.js';
import { Run } from './run.js';
import { stepsFrom, type CrawlStep } from './step.js';

export interface SamplePage {
  readonly page: Page;
  /** The pattern that it is to be read as. */
  readonly pattern: string;
  readonly params?: Params;
  readonly step: CrawlStep;
  readonly referrer?: Referrer;
}

/** What a wrapper lends to the reading of samples: its start addresses, parameters, headers, encoding and browser steps. */
export interface Lender {
  readonly source: CompiledWrapper['source'];
  readonly extractor: Pick<WrapperExtractor, 'request' | 'also' | 'parameters' | 'encoding' | 'browser'>;
}

/** The pattern of a page that no wrapper has asked for. */
const LINKED = 'linked';
const MOST_LINKS_FOLLOWED = 3;
/** More pages of a kind add little to a fingerprint or a repair, and all are held in memory. */
export const MOST_PAGES_HELD = 12;

export class Sampler {
  private readonly patternsSeen = new Set([ROOT]);
  private crawl?: Crawl;
  private refusesCutPages = false;

  private constructor(
    private readonly run: Run,
    private readonly options: PageOptions,
  ) {}

  static async open(pages: GivenPages, options: PageOptions, wrapper?: Lender): Promise<Sampler> {
    const { source, extractor } = await compileExtractor({ kind: 'sample', file: 'sample' });
    const { request, also, parameters, encoding, browser } = wrapper?.extractor ?? {};
    const compiled = {
      source: wrapper?.source ?? source,
      extractor: { ...extractor, request, also, parameters, encoding, browser },
    };

    const settings = { ...options, resume: false, newOnly: false, files: undefined };
    return new Sampler(await Run.open(compiled, pages, settings), options);
  }

  /** For one who judges a wrapper, and so tells an obstacle from a redesign. A page that breaks off shows neither. */
  static async forJudging(pages: GivenPages, options: PageOptions, wrapper: Lender): Promise<Sampler> {
    const sampler = await Sampler.open(pages, { ...options, pageChecks: false }, wrapper);
    sampler.refusesCutPages = options.pageChecks !== false;
    return sampler;
  }

  /** The pages that were named, in order. One that fails goes to the reporter, and the rest go on. */
  async *given(): AsyncGenerator<SamplePage> {
    for await (const { extractions, step, referrer, crawl } of this.run.roots()) {
      this.crawl = crawl;
      await step.trail.start.archive?.index();
      for (const sample of samplesOf(extractions, step, referrer)) {
        const cut = this.refusesCutPages && cutOffAt(sample.page);
        if (cut) this.run.stats.fail(cut);
        else yield sample;
      }
    }
  }

  /** The first of them. Throws if none can be read. */
  async first(): Promise<SamplePage[]> {
    const samples: SamplePage[] = [];
    for await (const sample of this.given()) if (samples.push(sample) === MOST_PAGES_HELD) break;
    return this.orFail(samples);
  }

  orFail(samples: SamplePage[]): SamplePage[] {
    if (samples.length > 0) return samples;
    const { at, cause, remedy } = this.run.stats.failures[0] ?? {};
    throw new WrapsmithError({
      code: 'no-pages',
      at,
      cause: `no page could be read${cause ? `: ${cause}` : ''}`,
      remedy,
    });
  }

  /** A few pages of each further kind that these link to, as `extractor` finds the links. */
  async linkedFrom(samples: readonly SamplePage[], extractor: WrapperExtractor): Promise<SamplePage[][]> {
    const steps = samples.flatMap(({ page, pattern, params, step, referrer }) => {
      const extractions = [this.run.visitor.withoutSecrets(extractor.evaluate(page, { pattern, params }), step.target)];
      return [...stepsFrom(step, { extractions, referrer }, this.options).values()].filter(({ barred }) => !barred);
    });
    const kinds: SamplePage[][] = [];
    for (const { pattern } of steps) {
      if (this.patternsSeen.has(pattern)) continue;
      this.patternsSeen.add(pattern);
      const distinct = new Map(steps.filter((step) => step.pattern === pattern).map((step) => [step.key, step]));
      const visits = spread([...distinct.values()], MOST_LINKS_FOLLOWED).map((step) => this.visit(step));
      kinds.push((await Promise.all(visits)).flat());
    }
    return kinds.filter(({ length }) => length > 0);
  }

  /** The step to an address that a page links to, unless a crawl would not take it. */
  stepTo({ step, referrer }: SamplePage, url: string): CrawlStep | undefined {
    const links = [{ request: { url }, pattern: LINKED }];
    const extractions = [{ source: step.target.source, content: null, links, problems: [], outcomes: [] }];
    const [next] = stepsFrom(step, { extractions, referrer }, { hosts: this.options.hosts }).values();
    return next!.barred === 'not-saved' ? undefined : next;
  }

  /** Reads a linked page out of turn. A failure goes to the reporter as a warning. */
  async visit(step: CrawlStep): Promise<SamplePage[]> {
    const { extractions, referrer } = await this.crawl!.visitAside(step);
    return samplesOf(extractions, step, referrer);
  }

  close(): Promise<void> {
    return this.run.close();
  }
}

function samplesOf(extractions: readonly Extraction[], step: CrawlStep, referrer?: Referrer): SamplePage[] {
  const about = { pattern: step.pattern, params: step.target.params, step, referrer };
  return extractions.map(({ content }) => ({ ...about, page: (content as { page: Page }).page }));
}

/** Pages that are all read as one pattern. */
export function asGroup(samples: readonly SamplePage[]): { pattern: string; params?: Params; pages: Page[] } {
  return { pattern: samples[0]!.pattern, params: samples[0]!.params, pages: samples.map(({ page }) => page) };
}

/** Reads every form of PAGE, in order. */
export async function* openPages(
  pages: GivenPages,
  options: PageOptions = {},
  wrapper?: Lender,
): AsyncGenerator<SamplePage> {
  const sampler = await Sampler.open(pages, options, wrapper);
  try {
    yield* sampler.given();
  } finally {
    await sampler.close();
  }
}

/** The first page of `input`. Throws if that fails. */
export async function firstPage(input: GivenPages, options: PageOptions = {}, wrapper?: Lender): Promise<SamplePage> {
  const fail = (problem: Problem): never => {
    throw new WrapsmithError(problem);
  };
  const alone = { concurrency: 1, failed: undefined, monitor: undefined, reporter: { ...reporterOf(options), fail } };
  for await (const sample of openPages(input, { ...options, ...alone }, wrapper)) return sample;
  options.signal?.throwIfAborted();
  return fail({
    code: 'no-pages',
    at: { file: inputsOf(input).map(nameOfInput).join() },
    cause: 'this gave no page',
  });
}

/** Reads one page, and throws if that fails. Of a folder or a list it gives the first. */
export async function loadPage(input: PageSource, options: PageOptions = {}): Promise<Page> {
  return (await firstPage(input, options)).page;
}
