// The pages that a wrapper is checked or mended on: those that are given, and a few that they link to.
import type { CompiledWrapper } from '../extract/compile.js';
import { ElogExtractor } from '../extract/elog/compile.js';
import { pagesOf } from '../fetch/loader.js';
import type { Referrer } from '../fetch/target.js';
import type { Specimens } from '../learn/fingerprint/record.js';
import type { Specimen } from '../learn/health/examine.js';
import { spread } from '../learn/view.js';
import { ROOT } from '../engine/evaluate.js';
import { Inputs, type ParamOptions } from '../engine/params.js';
import { startStep, stepsFrom, type Step } from '../engine/step.js';
import { Tally } from '../engine/tally.js';
import { Visitor } from '../engine/visitor.js';
import { problemOf, UsageError, WrapsmithError } from '../syntax/problem.js';
import { pagesFrom, type PageOptions } from './pages.js';
import { reporterOf } from './reporter.js';
import { readWrapper } from './wrapper.js';

export interface SpecimenOptions extends PageOptions, Pick<ParamOptions, 'params'> {}

export interface ElogWrapper extends CompiledWrapper {
  readonly extractor: ElogExtractor;
}

export interface Taken extends Specimen {
  readonly step: Step;
  readonly referrer?: Referrer;
}

const MOST_LINKS_FOLLOWED = 3;
/** More pages of a kind add little to a fingerprint or a repair, and all are held in memory. */
export const MOST_PAGES_HELD = 12;

export async function elogWrapperOf(given: string | CompiledWrapper, options: PageOptions): Promise<ElogWrapper> {
  const { source, extractor } = typeof given === 'string' ? await readWrapper(given, options) : given;
  if (extractor instanceof ElogExtractor) return { source, extractor };
  throw new UsageError({
    code: 'not-elog',
    at: { file: source.file },
    cause: 'only Elog wrappers can be checked and repaired',
    remedy: 'Compare its output with saved records, with wrapsmith test',
  });
}

/** Pages that are all read as one pattern. */
export function specimensOf(taken: readonly Taken[]): Specimens {
  return { pattern: taken[0]!.pattern, params: taken[0]!.params, pages: taken.map(({ page }) => page) };
}

export class Collector {
  private readonly tally: Tally;
  private readonly visitor: Visitor;
  private readonly patternsSeen = new Set([ROOT]);

  constructor(
    private readonly wrapper: CompiledWrapper,
    private readonly options: SpecimenOptions,
  ) {
    this.tally = new Tally(options, reporterOf(options));
    this.visitor = new Visitor(wrapper, { ...options, jobs: 1, signal: this.tally.signal });
  }

  /** With no pages, the wrapper's own start address. Throws if none can be read. */
  async *given(pages: string | readonly string[]): AsyncGenerator<Taken> {
    const { wrapper, options, tally } = this;
    const inputs = await Inputs.open(wrapper, [pages].flat(), options);
    const loaded = pagesFrom((context) => inputs.starts(context), this.visitor.loader, tally, options);
    for await (const { page, start, referrer } of loaded) {
      const step = startStep({ start, digests: new Set(), isOver: false }, false);
      yield { page, pattern: ROOT, params: start.params, step, referrer };
    }
    if (tally.pages === 0) throw new WrapsmithError({ code: 'no-pages', cause: 'no page could be read' });
  }

  /** A few pages of each further kind that these link to, as `extractor` finds the links. */
  async linkedFrom(taken: readonly Taken[], extractor: ElogExtractor): Promise<Taken[][]> {
    const steps = taken.flatMap(({ page, pattern, params, step, referrer }) => {
      const extractions = [this.visitor.withoutSecrets(extractor.evaluate(page, { pattern, params }), step.target)];
      return [...stepsFrom(step, { extractions, referrer }, this.options).values()].filter(({ barred }) => !barred);
    });
    const kinds: Taken[][] = [];
    for (const { pattern } of steps) {
      if (this.patternsSeen.has(pattern)) continue;
      this.patternsSeen.add(pattern);
      const distinct = new Map(steps.filter((step) => step.pattern === pattern).map((step) => [step.key, step]));
      const loads = spread([...distinct.values()], MOST_LINKS_FOLLOWED).map((step) => this.load(step));
      kinds.push((await Promise.all(loads)).flat());
    }
    return kinds.filter(({ length }) => length > 0);
  }

  async close(): Promise<void> {
    await this.visitor.close();
    await this.tally.close();
  }

  private async load(step: Step): Promise<Taken[]> {
    const { target, pattern } = step;
    try {
      const download = await this.visitor.loader.load(target);
      const pages = await pagesOf(download, target.source, this.options);
      await this.visitor.loader.keep(download);
      this.tally.pages += pages.length;
      return pages.map((page) => ({ page, pattern, params: target.params, step, referrer: download.referrer }));
    } catch (error) {
      if (error instanceof UsageError) throw error;
      this.tally.warn(problemOf(error, target.source));
      return [];
    }
  }
}

/** The first of the given pages. */
export async function held(pages: AsyncIterable<Taken>): Promise<Taken[]> {
  const taken: Taken[] = [];
  for await (const each of pages) if (taken.push(each) === MOST_PAGES_HELD) break;
  return taken;
}
