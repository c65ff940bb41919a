// The process that starts a crawl keeps its order and its records. Pages that it has no room for go to the queue.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type PgBoss from 'pg-boss';
import type { Compiled } from '../../extract/registry.js';
import { loadHooks } from '../../fetch/hooks.js';
import { isWebAddress } from '../../fetch/request.js';
import { pathOf } from '../../fetch/target.js';
import { settingsOf } from '../../engine/visitor.js';
import type { SharedVisitor, Unit, Visit, Visiting, VisitOptions, Workers } from '../../engine/visitor.js';
import type { Runtime } from '../context.js';
import { withGrantRemedy } from '../grants.js';
import { isUnclaimed } from '../state/presence.js';
import { POLL_MILLISECONDS, type CrawlHelper, type CrawlPlan, type PageJob } from './helper.js';
import { PAGES } from './queues.js';
import { crawlVisitor, type CrawlVisitor } from './visitor.js';

/** A crawl looks ahead for at least this many workers, since others may join while it runs. */
const FEWEST_WORKERS_EXPECTED = 4;

/** What a worker may have been denied, or may lack. The process that asked then does the page itself. */
const REFUSALS = new Set([
  ...['private-address', 'forbidden-file', 'forbidden-browser', 'missing-secret'],
  ...['missing-file', 'changed-archive', 'stopped'],
]);

export class SharedCrawls implements Workers {
  constructor(
    private readonly boss: PgBoss,
    private readonly runtime: Runtime,
    private readonly helper: CrawlHelper,
  ) {}

  async open(compiled: Compiled, options: VisitOptions): Promise<SharedVisitor | undefined> {
    const { session, cookies, cdp, cache, offline, concurrency } = options;
    const { onRequest, onPage } = await loadHooks(options.hooks);
    // These live in one process or on one disk, and one request at a time cannot be spread.
    if (session || cookies || cdp || cache || offline || onRequest || onPage || concurrency === 1) {
      const flags = '--session, --cookies, --cdp, --cache, --offline, --concurrency 1 or a hook on requests or pages';
      return void options.reporter?.inform?.(
        `The workers are not used, because a crawl with ${flags} stays in one place.`,
      );
    }
    return new SharedCrawl(this.boss, this.runtime, this.helper, compiled, options);
  }
}

/** The options that another process needs, which are plain data. */
function plainOf(options: VisitOptions): VisitOptions {
  const { headers, userAgent, proxy, timeout, retries, maxRedirects, perHost, rate, ignoreRobots, hosts } = options;
  const { browser, browserSteps, jobs, resume } = options;
  const fetching = { headers, userAgent, proxy, timeout, retries, maxRedirects, perHost, rate, ignoreRobots, hosts };
  return { ...settingsOf(options), ...fetching, browser, browserSteps, jobs, resume };
}

/** Others can get a page from the web, or from an archive that they see under the same path. */
function canBeSent({ target: { request, held, archived } }: Unit): boolean {
  return archived ? archived.path === pathOf(request.url) : !held && isWebAddress(request.url);
}

class SharedCrawl implements SharedVisitor {
  readonly concurrency: number;
  private readonly id = randomUUID();
  private readonly plan: CrawlPlan;
  private readonly visitor: CrawlVisitor;
  private readonly unsent: { id: string; unit: Unit }[] = [];
  private readonly awaited = new Map<string, (visit: Visit) => void>();
  private underWay = 0;
  private isClosed = false;
  private wasRefused = false;
  private sharing?: Promise<void>;

  constructor(
    private readonly boss: PgBoss,
    private readonly runtime: Runtime,
    private readonly helper: CrawlHelper,
    compiled: Compiled,
    private readonly options: VisitOptions,
  ) {
    const { concurrency } = helper;
    this.plan = { source: compiled.source, options: plainOf(options) };
    this.visitor = crawlVisitor(compiled, options, runtime, concurrency);
    this.concurrency = concurrency * Math.max(runtime.presence.workers, FEWEST_WORKERS_EXPECTED);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([this.sharing, this.visitor.close()]);
  }

  readonly visit: Visiting = async (unit) => {
    const hasRoom = !this.sharing && this.underWay < this.helper.concurrency;
    // One page at a time, as in plain pagination, gains nothing from the queue.
    const isAlone = this.underWay === 0 && this.awaited.size === 0;
    if (hasRoom || isAlone || this.runtime.signal?.aborted || !canBeSent(unit)) return this.visitHere(unit);
    const id = randomUUID();
    this.unsent.push({ id, unit });
    this.sharing ??= this.share();
    const visit = await new Promise<Visit>((resolve) => this.awaited.set(id, resolve));
    if (!visit.problem || !REFUSALS.has(visit.problem.code) || this.isClosed || this.runtime.signal?.aborted)
      return visit;
    const own = await this.visitHere(unit);
    if (!own.problem && !this.wasRefused) {
      this.wasRefused = true;
      const { cause, remedy } = withGrantRemedy(visit.problem);
      const problem = { cause: `a worker could not read this page, so such pages are read here: ${cause}`, remedy };
      this.options.reporter?.warn?.({ ...problem, code: 'worker-refused', at: { file: unit.target.source } });
    }
    return own;
  };

  private visitHere(unit: Unit): Promise<Visit> {
    this.underWay++;
    return this.visitor.visit(unit).finally(() => this.underWay--);
  }

  private async share(): Promise<void> {
    const { state, presence, signal } = this.runtime;
    const row = { id: this.id, owner: presence.id, crawl: JSON.stringify(this.plan) };
    const announce = state.insertInto('pipe_crawls').values(row);
    const takeBack = this.helper.lend(this.id, this.visitor);
    try {
      await presence.insist(() => announce.onConflict((conflict) => conflict.doNothing()).execute());
      while (!this.isClosed && !signal?.aborted) {
        if (this.awaited.size > 0) await presence.insist(() => this.exchange());
        await sleep(POLL_MILLISECONDS);
      }
      await presence.insist(() => state.deleteFrom('pipe_crawls').where('id', '=', this.id).execute());
      await presence.insist(() => state.deleteFrom('pipe_pages').where('crawl', '=', this.id).execute());
    } catch {
      // `insist` gives up only as the process leaves, and the others then tidy up after it.
    }
    takeBack();
    const problem = { code: 'stopped', cause: 'the worker has stopped' };
    for (const resolve of this.awaited.values()) resolve({ extractions: [], problem });
  }

  /** Sends pages and collects results. Every step may be repeated. */
  private async exchange(): Promise<void> {
    const { state, presence } = this.runtime;
    const jobs = this.unsent.map(({ id, unit }) => ({ id, name: PAGES, data: pageJob(this.id, unit) }));
    if (jobs.length > 0) await this.boss.insert(jobs);
    this.unsent.splice(0, jobs.length);

    const orphans = state.updateTable('pipe_pages').where('crawl', '=', this.id).where(isUnclaimed);
    await orphans.set({ owner: presence.id }).execute();
    const pages = state.selectFrom('pipe_pages').select(['id', 'result']).where('crawl', '=', this.id);
    const done = await pages.where('result', 'is not', null).execute();
    for (const { id, result } of done) {
      this.awaited.get(id)?.(JSON.parse(result!) as Visit);
      this.awaited.delete(id);
    }
    const ids = done.map(({ id }) => id);
    if (ids.length > 0) await state.deleteFrom('pipe_pages').where('id', 'in', ids).execute();
  }
}

function pageJob(crawl: string, unit: Unit): PageJob {
  return { crawl, unit: JSON.stringify(unit) };
}
