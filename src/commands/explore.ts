// Lets `learn` and `auto` choose which links to follow, while the engine fetches, paces and guards.
import type { PageOptions } from '../engine/options.js';
import { inputsOf, nameOfInput, type GivenPages } from '../engine/params.js';
import { Sampler, type SamplePage } from '../engine/samples.js';
import type { CrawlStep } from '../engine/step.js';
import { isWebAddress } from '../fetch/request.js';
import { siteOf } from '../fetch/web/scope.js';
import { withinLearningTime } from '../learn/finish.js';
import type { Site } from '../learn/site/site.js';
import type { Page } from '../page/page.js';
import { WrapsmithError, type Problem } from '../syntax/problem.js';
import { reporterOf } from '../syntax/reporter.js';

export class Exploration implements Site {
  /** Why linked pages could not be read. Most are wrong guesses, so the caller decides whether to tell. */
  readonly failures: Problem[] = [];
  readonly starts: SamplePage[] = [];
  private readonly samples = new Map<Page, SamplePage>();
  private readonly visits = new Map<string, Promise<SamplePage | undefined>>();
  private readonly arrived = new Map<string, SamplePage>();
  private sampler!: Sampler;

  private constructor(private readonly options: PageOptions) {}

  /** Reads the first `count` of the pages, and throws if one fails. */
  static async open(pages: GivenPages, count: number, options: PageOptions): Promise<Exploration> {
    const site = new Exploration(options);
    const fail = (problem: Problem): never => {
      throw new WrapsmithError(problem);
    };
    const reporter = { ...reporterOf(options), warn: (problem: Problem) => site.failures.push(problem), fail };
    site.sampler = await Sampler.open(pages, { ...options, failed: undefined, reporter });
    try {
      for await (const sample of site.sampler.given()) {
        site.keep(sample);
        if (site.starts.push(sample) === count) break;
      }
      if (site.starts.length === 0)
        fail({ code: 'no-pages', at: { file: inputsOf(pages).map(nameOfInput).join() }, cause: 'this gave no page' });
    } catch (error) {
      await site.close();
      throw error;
    }
    site.failures.length = 0;
    return site;
  }

  reaches(from: Page, address: string): boolean {
    // The engine would refuse another site too, but only once the link had had its turn.
    const isOffSite =
      isWebAddress(address) &&
      !this.options.hosts?.length &&
      siteOf(new URL(address)) !== siteOf(new URL(from.url ?? address));
    return !isOffSite && this.stepTo(from, address) !== undefined;
  }

  async open(from: Page, address: string): Promise<Page | undefined> {
    this.options.signal?.throwIfAborted();
    const step = this.reaches(from, address) ? this.stepTo(from, address) : undefined;
    if (!step || this.arrived.has(step.page)) return this.held(from, address);
    if (!this.visits.has(step.page))
      this.visits.set(
        step.page,
        this.sampler.visit(step).then(([sample]) => sample && this.keep(sample)),
      );
    return (await this.visits.get(step.page))?.page;
  }

  held(from: Page, address: string): Page | undefined {
    return this.sampleOf(this.stepTo(from, address)?.page ?? '')?.page;
  }

  /** The page that was read under this name, as `pageNameOf` gives it. */
  sampleOf(name: string): SamplePage | undefined {
    return this.arrived.get(name);
  }

  timed<T>(pages: readonly Page[], work: () => T): T {
    return withinLearningTime(pages, this.options, work);
  }

  warn(problem: Problem): void {
    reporterOf(this.options).warn(problem);
  }

  close(): Promise<void> {
    return this.sampler.close();
  }

  private stepTo(from: Page, address: string): CrawlStep | undefined {
    return URL.canParse(address) ? this.sampler.stepTo(this.samples.get(from)!, address) : undefined;
  }

  private keep(sample: SamplePage): SamplePage {
    this.samples.set(sample.page, sample);
    this.arrived.set(sample.step.page, sample);
    return sample;
  }
}
