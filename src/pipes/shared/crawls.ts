// The worker that runs a source keeps the crawl's order and its records. Pages that it has no room for go to the queue.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type PgBoss from 'pg-boss';
import type { Compiled } from '../../extract/registry.js';
import { isWebAddress } from '../../fetch/target.js';
import type { Unit, Visit, VisitOptions } from '../../engine/visitor.js';
import type { OpenCrawl, Runtime } from '../context.js';
import { isUnclaimed } from '../state/presence.js';
import { POLL_MILLISECONDS, type CrawlHelper, type CrawlPlan, type PageJob } from './helper.js';
import { PAGES } from './queues.js';
import { crawlVisitor, type CrawlVisitor } from './visitor.js';

/** A crawl looks ahead for at least this many workers, since others may join while it runs. */
const FEWEST_WORKERS_EXPECTED = 4;

export class SharedCrawls {
  constructor(
    private readonly boss: PgBoss,
    private readonly runtime: Runtime,
    private readonly helper: CrawlHelper,
  ) {}

  /** A crawl with a login is not shared, because its cookies must stay in one place. */
  open(compiled: Compiled, options: VisitOptions): OpenCrawl | undefined {
    return options.session ? undefined : new SharedCrawl(this.boss, this.runtime, this.helper, compiled, options);
  }
}

class SharedCrawl implements OpenCrawl {
  readonly options: OpenCrawl['options'];
  private readonly id = randomUUID();
  private readonly plan: CrawlPlan;
  private readonly visitor: CrawlVisitor;
  private readonly unsent: { id: string; unit: Unit }[] = [];
  private readonly awaited = new Map<string, (visit: Visit) => void>();
  private underWay = 0;
  private isClosed = false;
  private sharing?: Promise<void>;

  constructor(
    private readonly boss: PgBoss,
    private readonly runtime: Runtime,
    private readonly helper: CrawlHelper,
    compiled: Compiled,
    options: VisitOptions,
  ) {
    const { concurrency } = helper;
    const { access, network, politeness, robotsCache, signal, ...plain } = options;
    this.plan = { source: compiled.source, options: plain };
    this.visitor = crawlVisitor(compiled, plain, runtime, concurrency);
    const workers = Math.max(runtime.presence.workers, FEWEST_WORKERS_EXPECTED);
    this.options = { visit: (unit) => this.visit(unit), concurrency: concurrency * workers };
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([this.sharing, this.visitor.close()]);
  }

  private visit(unit: Unit): Promise<Visit> {
    const hasRoom = !this.sharing && this.underWay < this.helper.concurrency;
    // One page at a time, as in plain pagination, gains nothing from the queue.
    const isAlone = this.underWay === 0 && this.awaited.size === 0;
    if (hasRoom || isAlone || this.runtime.signal?.aborted || !isWebAddress(unit.target.request.url)) {
      this.underWay++;
      return this.visitor.visit(unit).finally(() => this.underWay--);
    }
    const id = randomUUID();
    this.unsent.push({ id, unit });
    this.sharing ??= this.share();
    return new Promise((resolve) => this.awaited.set(id, resolve));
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
