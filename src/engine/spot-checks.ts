// A run examines a few of its pages against the wrapper's fingerprint: the first, ever fewer later ones, and odd ones.
import { ElogExtractor } from '../extract/elog/compile.js';
import type { Extractor } from '../extract/extractor.js';
import { pagesOf, type ReadOptions } from '../fetch/loader.js';
import type { HealthCheck, Health } from '../learn/health/health-check.js';
import type { PageReport } from '../learn/health/examine.js';
import { problemOf, WrapsmithError, type Problem, type Reporter } from '../syntax/problem.js';
import type { Evaluation, Task } from './evaluate.js';

const FIRST_PAGES = 2;
const MOST_ODD_PAGES = 10;
/** Examining takes about ten times as long as reading, which is too long on a page of more nodes. */
const MOST_NODES = 100_000;

interface Seen {
  pages: number;
  oddPages: number;
  /** For each page so far, which rules found something on it. */
  readonly outcomes: Set<string>;
}

const canBeChecked = (extractor: Extractor): extractor is ElogExtractor =>
  extractor instanceof ElogExtractor && extractor.fingerprint !== undefined;

export class SpotChecks {
  private readonly seen = new Map<string, Seen>();

  constructor(
    private readonly extractor: Extractor,
    private readonly options: ReadOptions,
  ) {}

  /** Nothing, for a page that is not picked. */
  async reportsOn(
    { download, source, pattern, params }: Task,
    evaluation: Evaluation,
  ): Promise<PageReport[] | undefined> {
    const { extractor } = this;
    if (!canBeChecked(extractor)) return undefined;
    const pick = this.pick(pattern, evaluation);
    if (!pick) return undefined;
    const { reportOn } = await import('../learn/health/examine.js');
    const { fingerprintOf } = await import('../learn/fingerprint/fingerprint.js');
    const pages = (await pagesOf(download, source, this.options)).filter(({ tree }) => tree.size <= MOST_NODES);
    try {
      const fingerprint = fingerprintOf(extractor)!;
      return pages.map((page) => ({
        ...reportOn(extractor, fingerprint, { page, pattern, params }),
        isOdd: pick === 'odd',
      }));
    } catch (error) {
      // A damaged fingerprint is reported once, by `openHealthCheck`.
      if (error instanceof WrapsmithError) return undefined;
      throw error;
    }
  }

  private pick(pattern: string, { extractions: [extraction] }: Evaluation): 'typical' | 'odd' | undefined {
    if (!extraction) return undefined;
    const seen = this.seen.get(pattern) ?? { pages: 0, oddPages: 0, outcomes: new Set() };
    this.seen.set(pattern, seen);
    const outcome = extraction.outcomes.map(({ matches }) => Math.sign(matches)).join('');
    const isOdd = !seen.outcomes.has(outcome) || !outcome.includes('1');
    seen.outcomes.add(outcome);
    if (++seen.pages <= FIRST_PAGES || Number.isInteger(Math.log2(seen.pages) / 2)) return 'typical';
    return isOdd && seen.oddPages++ < MOST_ODD_PAGES ? 'odd' : undefined;
  }
}

/** Nothing, if the wrapper has no fingerprint that can be used. */
export async function openHealthCheck(
  extractor: Extractor,
  reporter: Pick<Reporter, 'warn'>,
): Promise<HealthCheck | undefined> {
  if (!canBeChecked(extractor)) return undefined;
  const { HealthCheck } = await import('../learn/health/health-check.js');
  try {
    return new HealthCheck(extractor);
  } catch (error) {
    return void reporter.warn(problemOf(error));
  }
}

/** Where pages have another layout, the wrapper's records may be wrong or missing, so the run is not whole. */
export function layoutFailureOf({ problem, cause, fields }: Health): Problem | undefined {
  if (!problem || cause !== 'layout') return undefined;
  const [evidence] = fields.find((field) => field.cause === 'layout')!.evidence;
  return { ...problem, cause: `${problem.cause}, as on ${evidence}` };
}
