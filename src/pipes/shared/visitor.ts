import type { Compiled } from '../../extract/registry.js';
import { FETCH_DEFAULTS } from '../../fetch/options.js';
import { Semaphore } from '../../fetch/concurrency.js';
import { Visitor, type SharedVisitor, type VisitOptions } from '../../engine/visitor.js';
import { sharedFetchOptions, type Runtime } from '../context.js';

/** One worker's part in one crawl. */
export type CrawlVisitor = Omit<SharedVisitor, 'concurrency'>;

/** A visitor's own limit is also that of a private host, which would then bind all workers together. */
const ALL_WORKERS_AT_ONCE = 10_000;

/** Pages wait for room here before they ask for a turn at their host, so that no turn lies idle. */
export function crawlVisitor(
  compiled: Compiled,
  options: VisitOptions,
  runtime: Runtime,
  concurrency: number,
): CrawlVisitor {
  const visitor = new Visitor(compiled, {
    ...options,
    ...sharedFetchOptions(runtime),
    concurrency: ALL_WORKERS_AT_ONCE,
  });
  const slots = new Semaphore();
  const room = options.browser || compiled.extractor.browser ? Math.min(concurrency, FETCH_DEFAULTS.tabs) : concurrency;
  return { visit: (unit) => slots.run(room, () => visitor.visit(unit)), close: () => visitor.close() };
}
