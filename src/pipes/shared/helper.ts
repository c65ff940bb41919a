import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import type PgBoss from 'pg-boss';
import { compileExtractor, type ExtractorSource } from '../../extract/registry.js';
import type { Unit, Visit, VisitOptions } from '../../engine/visitor.js';
import { problemOf } from '../../syntax/problem.js';
import type { Runtime } from '../context.js';
import { isUnclaimed } from '../state/presence.js';
import { transact } from '../state/tables.js';
import { PAGES, takeJobs } from './queues.js';
import { crawlVisitor, type CrawlVisitor } from './visitor.js';

/** All that another worker needs for a crawl's pages. What it may reach is still its own operator's choice. */
export interface CrawlPlan {
  readonly source: ExtractorSource;
  readonly options: VisitOptions;
}

export interface PageJob {
  readonly crawl: string;
  /** As JSON text, since PostgreSQL's own JSON refuses some characters. */
  readonly unit: string;
}

export const POLL_MILLISECONDS = 50;
/** Pages are taken ahead, so that none of the requests that may be under way waits for the queue. */
const TAKEN_PER_REQUEST = 1.5;
const NOBODY = '';

/** Fetches and evaluates queued pages, of any worker's crawl. */
export class CrawlHelper {
  private readonly visitors = new Map<string, Promise<CrawlVisitor>>();
  private readonly lent = new Map<string, CrawlVisitor>();
  /** The pages in hand, each with its result once it has one. */
  private readonly pages = new Map<string, string | undefined>();

  constructor(
    private readonly boss: PgBoss,
    private readonly runtime: Runtime,
    readonly concurrency: number,
  ) {}

  /** Has the pages of this process's own crawl read by the visitor that it has already. */
  lend(crawl: string, visitor: CrawlVisitor): () => void {
    this.lent.set(crawl, visitor);
    return () => this.lent.delete(crawl);
  }

  /** Works until it has no page in hand. */
  async work(): Promise<void> {
    const { state, signal } = this.runtime;
    do {
      await this.handIn();
      const living = state.selectFrom('pipe_crawls').where((row) => row.not(isUnclaimed(row)));
      const crawls = new Set((await living.select('id').execute()).map(({ id }) => id));
      await this.closeAllBut(crawls);
      if (crawls.size > 0) await this.take();
    } while (this.pages.size > 0 && (await sleep(POLL_MILLISECONDS, true, { signal })));
  }

  close(): Promise<void> {
    return this.closeAllBut(new Set());
  }

  private async handIn(): Promise<void> {
    const done = [...this.pages].filter(([, result]) => result !== undefined);
    if (done.length === 0) return;
    const [ids, results] = [done.map(([id]) => id), done.map(([, result]) => result)];
    await sql`update pipe_pages set result = done.result
      from unnest(${ids}::text[], ${results}::text[]) as done (id, result)
      where pipe_pages.id = done.id`.execute(this.runtime.state);
    for (const id of ids) this.pages.delete(id);
  }

  private async take(): Promise<void> {
    const { state, presence, access } = this.runtime;
    const room = Math.ceil(this.concurrency * TAKEN_PER_REQUEST) - this.pages.size;
    if (room <= 0) return;
    await transact(state, async (transaction) => {
      const jobs = await takeJobs<PageJob>(this.boss, PAGES, room, transaction);
      if (jobs.length === 0) return;
      // A process that is not confined does no page for others. It leaves it to the crawl's own process to adopt.
      const ownerFor = (crawl: string): string => (access || this.lent.has(crawl) ? presence.id : NOBODY);
      const rows = jobs.map(({ id, data }) => ({ id, ...data, owner: ownerFor(data.crawl) }));
      await transaction
        .insertInto('pipe_pages')
        .values(rows)
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    });
    // Reading them back also finds the pages that were adopted from a dead worker, or taken in a lost commit.
    const own = await state
      .selectFrom('pipe_pages')
      .innerJoin('pipe_crawls', 'pipe_crawls.id', 'pipe_pages.crawl')
      .select(['pipe_pages.id', 'pipe_pages.crawl', 'unit'])
      .where('pipe_pages.owner', '=', presence.id)
      .where('result', 'is', null)
      .execute();
    for (const { id, ...job } of own.filter(({ id }) => !this.pages.has(id))) {
      this.pages.set(id, undefined);
      void this.visit(job).then((visit) => this.pages.set(id, JSON.stringify(visit)));
    }
  }

  private async visit({ crawl, unit }: PageJob): Promise<Visit> {
    try {
      if (!this.lent.has(crawl) && !this.visitors.has(crawl)) this.visitors.set(crawl, this.openVisitor(crawl));
      const visitor = this.lent.get(crawl) ?? (await this.visitors.get(crawl)!);
      return await visitor.visit(JSON.parse(unit) as Unit);
    } catch (error) {
      return { extractions: [], problem: problemOf(error) };
    }
  }

  private async openVisitor(id: string): Promise<CrawlVisitor> {
    const { runtime, concurrency } = this;
    const stored = runtime.state.selectFrom('pipe_crawls').select('crawl').where('id', '=', id);
    const row = await runtime.presence.insist(() => stored.executeTakeFirst());
    const { source, options } = JSON.parse(row!.crawl) as CrawlPlan;
    return crawlVisitor(await compileExtractor(source), options, runtime, concurrency);
  }

  private async closeAllBut(crawls: ReadonlySet<string>): Promise<void> {
    for (const [id, visitor] of this.visitors) {
      if (crawls.has(id)) continue;
      this.visitors.delete(id);
      await (await visitor.catch(() => undefined))?.close();
    }
  }
}
