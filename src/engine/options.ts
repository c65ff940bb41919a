// What a caller can ask of the engine. Members marked as internal are left out of the library's types.
import type { Extraction, ExtractOptions } from '../extract/extractor.js';
import type { ReadOptions } from '../fetch/loader.js';
import type { FetchOptions } from '../fetch/options.js';
import type { Value } from '../records/record.js';
import { UsageError } from '../syntax/problem.js';
import type { ReportOptions } from '../syntax/reporter.js';
import type { ParamOptions } from './params.js';
import type { StatsOptions } from './stats.js';
import type { Supply, VisitOptions, Workers } from './visitor.js';

/** For every call that reads pages. */
export interface PageOptions extends ReportOptions, FetchOptions, ReadOptions, StatsOptions, ParamOptions {
  /** Browser steps to take on each page, or the JSON file that holds them. They replace a wrapper's own. */
  readonly steps?: readonly Value[] | string;
  /** With `false`, a page is read even if it looks like a bot check, an error, cut off or wrongly empty. */
  readonly pageChecks?: boolean;
}

/** For every call that gives the records of pages. */
export interface CrawlOptions extends PageOptions, Omit<ExtractOptions, 'params'> {
  /** The number of threads. By default a large run gets one for each core. */
  readonly jobs?: number;
  /** Goes on from the pages that an unfinished run of the same call kept. With `false`, none are kept. */
  readonly resume?: boolean;
  /** Leaves out the records that an earlier run gave, and stops at the first page of a list with nothing new. */
  readonly newOnly?: boolean;
  /** The folder in which those two keep their files. */
  readonly state?: string;
  /** What `workersAt` gives, to share the pages with other machines. */
  readonly workers?: Workers;
  /** The most links between a start page and a further page. */
  readonly maxDepth?: number;
}

export interface RunOptions extends CrawlOptions {
  /** A folder in which to save what the fields of type `file` point to. */
  readonly files?: string;
}

export interface EngineOptions extends RunOptions {
  /** Gives a wrapper's own XML, and not records, unless another option works on records. */
  readonly xml?: boolean;
  readonly supply?: Supply;
  readonly onDownload?: VisitOptions['onDownload'];
  /** Set where `maxDepth` is the command's own choice, and so does not explain why records are missing. */
  readonly isDepthAssumed?: boolean;
  /** Hears the result of each root, in order, before its records are given. */
  readonly onResult?: (result: Extraction) => void;
}

const AT_LEAST = { concurrency: 1, perHost: 1, jobs: 1, maxPages: 1, maxDepth: 0, retries: 0, maxRedirects: 0 };

/** A program's numbers come unchecked, as from `Number(process.env.WIDTH)`, and a run with no turns would wait for ever. */
export function checkNumbers(options: CrawlOptions): void {
  const check = (name: string, value: number | undefined, isValid: (value: number) => boolean, range: string): void => {
    if (value == null || isValid(value)) return;
    const remedy = `Give a number ${range}, or leave it out`;
    throw new UsageError({ code: 'bad-option', cause: `the option "${name}" is ${value}`, remedy });
  };
  for (const [name, least] of Object.entries(AT_LEAST))
    check(name, options[name as keyof typeof AT_LEAST], (value) => value >= least, `of ${least} or more`);
  for (const [name, value] of Object.entries({ rate: options.rate, timeout: options.timeout, ...options.limits }))
    check(name, value, (value) => value > 0, 'above 0');
}
