// A crawl's progress: the result of each page, with its links. The links that have no result yet are the frontier.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import type { Loader } from '../fetch/loader.js';
import { isWebAddress } from '../fetch/request.js';
import { digestOf } from '../fetch/target.js';
import { inTransaction, type Database, type Migration } from '../store/database.js';
import { counted } from '../syntax/counted.js';
import { problemOf, UsageError, type Reporter } from '../syntax/problem.js';
import { openState, stateFailure } from './state-file.js';
import type { Params } from './params.js';
import { pageNameOf } from './step.js';
import type { Unit, Visit, Visiting } from './visitor.js';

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

export interface JournalOptions {
  /** Digests of all that decides what a page gives. */
  readonly crawl: Tables['crawl'];
  /** Whether to answer from what an earlier run kept. */
  readonly resume?: boolean;
  /** Where the site remembers each row's search, a row of `--params` is resumed whole or read again from its start. */
  readonly takesRowsInTurn: boolean;
}

/** Nothing can be said after a kill, so a crawl that gets this far says how it would go on. */
const PAGES_BEFORE_HINT = 100;

const keyOf = ({ target, pattern, isCompared }: Unit): string =>
  digestOf([pageNameOf(target), pattern, Boolean(isCompared)]);
const rowKeyOf = (params: Params | undefined): string => `row ${digestOf(params)}`;

export class Journal {
  private database?: Promise<Database<Tables> | undefined>;
  /** What is yet to be written, with null for what is to go. */
  private readonly pending = new Map<string, string | null>();
  private writing: Promise<void> = Promise.resolve();
  private hasEarlierPages = false;
  private webPages = 0;
  private isClosed = false;

  constructor(
    private readonly path: string,
    private readonly options: JournalOptions,
    private readonly reporter: Reporter,
  ) {}

  /** Whether there is a file to go on from. */
  async isKept(): Promise<boolean> {
    return (await this.database) !== undefined;
  }

  /** Unless a crawl is resumed, the file is made only at its second page from the web. */
  async open(): Promise<void> {
    if (this.options.resume || existsSync(this.path)) await this.connect();
  }

  /** Answers from the journal where it can. A failure is not kept, so the page is tried again. */
  around(visit: Visiting, loader: Loader): Visiting {
    return async (unit) => {
      const earlier = this.hasEarlierPages && (await this.earlierVisit(unit));
      if (earlier) {
        if (earlier.cookies) await loader.recall(unit.target, earlier.cookies);
        return earlier;
      }
      const isOnWeb = isWebAddress(unit.target.request.url);
      if (isOnWeb && ++this.webPages > 1) await this.connect();
      const fresh = await visit(unit);
      if (isOnWeb || this.database) this.put(keyOf(unit), fresh.problem ? null : JSON.stringify(fresh));
      return fresh;
    };
  }

  forget(unit: Unit): void {
    this.put(keyOf(unit), null);
  }

  /** Notes that all pages of a row of `--params` were read. */
  endRow(params: Params | undefined): void {
    this.put(rowKeyOf(params), '{}');
  }

  async close(): Promise<void> {
    if (this.isClosed) return;
    this.isClosed = true;
    const database = await this.database?.catch(() => undefined);
    await this.writing.finally(() => database?.destroy());
  }

  async remove(): Promise<void> {
    if (this.database) for (const ending of ['', '-wal', '-shm']) await rm(this.path + ending, { force: true });
  }

  private async connect(): Promise<void> {
    if (this.isClosed) return;
    if (this.webPages === PAGES_BEFORE_HINT && !this.options.resume && (await this.isKept()))
      this.reporter.inform('Progress is kept. If this run is stopped, run it again with --resume.');
    if (this.database) return void (await this.database);
    this.database = this.prepare().catch((error: unknown) => {
      if (this.options.resume) throw error;
      // Nobody asked for the journal, so a folder that cannot be written must not cost the run.
      return void this.reporter.inform(`Progress is not kept, because ${problemOf(error).cause}.`);
    });
    await this.database;
    this.scheduleWrite();
  }

  private async prepare(): Promise<Database<Tables>> {
    const { crawl, resume } = this.options;
    const database = await openState<Tables>(this.path, 'crawl', MIGRATIONS);
    const pages = database.selectFrom('visits').where('unit', 'not like', 'row %');
    const { size } = await pages.select(({ fn }) => fn.countAll<number>().as('size')).executeTakeFirstOrThrow();
    const begun = await database.selectFrom('crawl').selectAll().executeTakeFirst();
    const isSame = begun?.wrapper === crawl.wrapper && begun.settings === crawl.settings;
    if (size > 0 && begun && !isSame && resume) {
      await database.destroy();
      throw changedCrawl(this.path, begun.wrapper !== crawl.wrapper);
    }
    if (size === 0 || !isSame) {
      for (const table of ['crawl', 'visits'] as const) await database.deleteFrom(table).execute();
      await database.insertInto('crawl').values(crawl).execute();
    } else if (resume) {
      this.hasEarlierPages = true;
      this.reporter.inform(`Resuming after ${counted(size, 'page')}.`);
    } else {
      // The old pages stay until they are read anew, for a user who only forgot the flag.
      await database.deleteFrom('visits').where('unit', 'like', 'row %').execute();
      const hint = 'To go on from there, stop this one and add --resume';
      this.reporter.inform(`Starting afresh, though an unfinished run kept ${counted(size, 'page')}. ${hint}.`);
    }
    return database;
  }

  private async earlierVisit(unit: Unit): Promise<Visit | undefined> {
    const database = (await this.database)!;
    const read = async (key: string): Promise<string | undefined> => {
      const query = database.selectFrom('visits').select('visit').where('unit', '=', key);
      return (await query.executeTakeFirst().catch(stateFailure(database)))?.visit;
    };
    if (this.options.takesRowsInTurn && !(await read(rowKeyOf(unit.target.params)))) return undefined;
    const kept = await read(keyOf(unit));
    return kept === undefined ? undefined : (JSON.parse(kept) as Visit);
  }

  private put(key: string, visit: string | null): void {
    if (this.pending.set(key, visit).size === 1) this.scheduleWrite();
  }

  /** The pages that arrive in one turn of the event loop share a transaction. */
  private scheduleWrite(): void {
    if (!this.database || this.isClosed) return;
    this.writing = this.writing.then(() => new Promise(setImmediate)).then(() => this.write());
    this.writing.catch(() => undefined); // It is thrown on closing.
  }

  private async write(): Promise<void> {
    const database = await this.database;
    const entries = [...this.pending];
    this.pending.clear();
    if (!database || entries.length === 0) return;
    await inTransaction(database, async (transaction) => {
      for (const [unit, visit] of entries) {
        if (visit === null) await transaction.deleteFrom('visits').where('unit', '=', unit).execute();
        else await transaction.insertInto('visits').orReplace().values({ unit, visit }).execute();
      }
    }).catch(this.options.resume ? stateFailure(database) : () => undefined);
  }
}

function changedCrawl(file: string, isWrapper: boolean): UsageError {
  const changed = isWrapper ? 'the wrapper' : 'a flag such as --raw, --provenance, --locale or --format xml';
  const cause = `the crawl cannot be resumed, because ${changed} has changed since it began`;
  const remedy = 'Undo the change, or leave out --resume to start afresh';
  return new UsageError({ code: 'changed-crawl', at: { file }, cause, remedy });
}
