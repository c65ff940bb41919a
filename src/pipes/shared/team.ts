import type PgBoss from 'pg-boss';
import type { Runtime } from '../context.js';
import { nameOfRun, type DueRun } from '../state/claims.js';
import { isUnclaimed } from '../state/presence.js';
import { SharedCrawls } from './crawls.js';
import { CrawlHelper } from './helper.js';
import { SharedPoliteness } from './politeness.js';
import { openQueues, RUNS, takeJobs } from './queues.js';

/** One process's part among all that use the same PostgreSQL database. None of them leads. */
export class Team {
  readonly runtime: Runtime;
  readonly helper: CrawlHelper;
  private readonly boss: PgBoss;

  private constructor(boss: PgBoss, alone: Runtime, concurrency: number) {
    const paced = { ...alone, politeness: new SharedPoliteness(alone.state, alone.presence) };
    this.boss = boss;
    this.helper = new CrawlHelper(boss, paced, concurrency);
    this.runtime = { ...paced, workers: new SharedCrawls(boss, paced, this.helper) };
  }

  static async join(url: string, alone: Runtime, concurrency: number, onError: (error: Error) => void): Promise<Team> {
    const boss = await openQueues(url, alone.state, onError);
    return new Team(boss, alone, concurrency);
  }

  /** Offers the due pipes to all workers, and takes as many as this one has room for. */
  async shareRuns(due: readonly DueRun[], room: number): Promise<DueRun[]> {
    if (due.length === 0) return [];
    await this.boss.insert(due.map((run) => ({ name: RUNS, data: run, singletonKey: nameOfRun(run) })));
    if (room === 0) return [];
    const jobs = await takeJobs<DueRun>(this.boss, RUNS, room, this.runtime.state);
    return jobs.map(({ data }) => data);
  }

  /** Removes what dead workers have left behind. */
  async tidy(): Promise<void> {
    const { state } = this.runtime;
    await state.deleteFrom('pipe_turns').where(isUnclaimed).execute();
    await state.deleteFrom('pipe_crawls').where(isUnclaimed).execute();
    await state
      .deleteFrom('pipe_pages')
      .where('crawl', 'not in', state.selectFrom('pipe_crawls').select('id'))
      .execute();
  }

  async leave(): Promise<void> {
    await this.helper.close();
    await this.boss.stop({ graceful: false });
  }
}
