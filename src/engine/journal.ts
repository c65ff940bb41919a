// What `--resume` keeps: the result of each page, with its links. The links that have no result yet are the frontier.
import { rm } from 'node:fs/promises';
import type { Loader } from '../fetch/loader.js';
import { digestOf } from '../fetch/target.js';
import type { Database, Migration } from '../store/database.js';
import { UsageError } from '../syntax/problem.js';
import { openState, stateFailure } from './state.js';
import { pageNameOf } from './step.js';
import type { Visit, Visiting } from './visitor.js';

interface Tables {
  crawl: { wrapper: string; settings: string };
  visits: { unit: string; visit: string };
}

const MIGRATIONS: readonly Migration[] = [
  async ({ schema }) => {
    await schema.createTable('crawl').addColumn('wrapper', 'text').addColumn('settings', 'text').execute();
    await schema
      .createTable('visits')
      .addColumn('unit', 'text', (column) => column.primaryKey())
      .addColumn('visit', 'text')
      .execute();
  },
];

export class Journal {
  private constructor(
    private readonly database: Database<Tables>,
    /** The pages that earlier runs have done. */
    readonly size: number,
  ) {}

  /** `wrapper` and `settings` are digests of all that decides what a page gives. */
  static async open(path: string, crawl: Tables['crawl']): Promise<Journal> {
    const database = await openState<Tables>(path, 'crawl', MIGRATIONS);
    const counted = database.selectFrom('visits').select(({ fn }) => fn.countAll<number>().as('size'));
    const { size } = await counted.executeTakeFirstOrThrow();
    const begun = await database.selectFrom('crawl').selectAll().executeTakeFirst();
    if (size === 0 || !begun) {
      await database.deleteFrom('crawl').execute();
      await database.insertInto('crawl').values(crawl).execute();
    } else if (begun.wrapper !== crawl.wrapper || begun.settings !== crawl.settings) {
      await database.destroy();
      const changed =
        begun.wrapper === crawl.wrapper
          ? 'a flag such as --raw, --provenance, --locale or --format xml'
          : 'the wrapper';
      throw new UsageError({
        code: 'changed-crawl',
        at: { file: path },
        cause: `the crawl cannot be resumed, because ${changed} has changed since it began`,
        remedy: 'Undo the change, or delete this file to start afresh',
      });
    }
    return new Journal(database, size);
  }

  /** Answers from the journal where it can. A failure is not kept, so the page is tried again. */
  around(visit: Visiting, loader: Loader): Visiting {
    const { database } = this;
    const fail = stateFailure(database);
    return async (asked) => {
      const unit = digestOf([pageNameOf(asked.target), asked.pattern, Boolean(asked.isCompared)]);
      const query = database.selectFrom('visits').select('visit').where('unit', '=', unit);
      const kept = this.size > 0 && (await query.executeTakeFirst().catch(fail));
      if (kept) {
        const earlier = JSON.parse(kept.visit) as Visit;
        if (earlier.cookies) await loader.recall(asked.target, earlier.cookies);
        return earlier;
      }
      const fresh = await visit(asked);
      if (fresh.problem) return fresh;
      const row = { unit, visit: JSON.stringify(fresh) };
      await database.insertInto('visits').orIgnore().values(row).execute().catch(fail);
      return fresh;
    };
  }

  close(): Promise<void> {
    return this.database.destroy();
  }
}

export async function removeJournal(path: string): Promise<void> {
  for (const ending of ['', '-wal', '-shm']) await rm(path + ending, { force: true });
}
