// What a run takes over from earlier ones, and leaves for later ones.
import { resolve } from 'node:path';
import type { CompiledWrapper } from '../extract/compile.js';
import { digestOf } from '../fetch/target.js';
import { counted } from '../syntax/counted.js';
import { UsageError, type Reporter } from '../syntax/problem.js';
import { Journal, removeJournal } from './journal.js';
import { KnownKeys } from './known-keys.js';
import type { ParamOptions } from './params.js';
import { statePath } from './state.js';
import type { Tally } from './tally.js';
import { settingsOf, type VisitOptions } from './visitor.js';

export interface MemoryOptions {
  /** Keep each page's result as it comes, and go on from those that an unfinished run of the same job kept. */
  readonly resume?: boolean;
  /** Leave out records whose `@key` an earlier run gave, and stop at the first page with nothing new. */
  readonly newOnly?: boolean;
  /** The folder in which those two keep their files. */
  readonly state?: string;
}

type Options = MemoryOptions & VisitOptions & ParamOptions & { readonly maxPages?: number };

export class Memory {
  journal?: Journal;
  known?: KnownKeys;
  private readonly journalPath: string;

  constructor(
    private readonly wrapper: CompiledWrapper,
    pages: readonly string[],
    private readonly options: Options,
    private readonly reporter: Reporter,
  ) {
    const { file } = wrapper.source;
    const job = digestOf([resolve(file), pages, options.params, options.paramSets]).slice(0, 8);
    this.journalPath = statePath(file, `crawl-${job}`, options.state);
    if (!options.newOnly || wrapper.extractor.key.length > 0) return;
    const cause = '--new-only cannot tell records apart, because the wrapper has no key';
    throw new UsageError({
      code: 'no-key',
      at: { file },
      cause,
      remedy: 'Name the fields that identify one, as in @key url',
    });
  }

  async open(): Promise<void> {
    const { resume, newOnly, state } = this.options;
    const { source, extractor } = this.wrapper;
    if (newOnly) this.known = await KnownKeys.open(statePath(source.file, 'keys', state), extractor.key);
    if (!resume) return;
    const settings = digestOf({ ...settingsOf(this.options), limits: undefined, password: undefined });
    this.journal = await Journal.open(this.journalPath, {
      wrapper: digestOf([source.text, source.ontologyWords]),
      settings,
    });
    const { size } = this.journal;
    if (size > 0) this.reporter.inform(`Resuming after ${counted(size, 'page')}.`);
  }

  async close(): Promise<void> {
    await this.journal?.close();
    await this.known?.close();
  }

  /** Is called once the results are safely written. */
  async commit({ cutShort, failed, hadOutage }: Tally): Promise<void> {
    // A crawl that has come to the end that the user chose is over. Kept, it would give the next run stale pages.
    const isAtEnd = !cutShort || (cutShort === 'page-limit' && this.options.maxPages !== undefined);
    const isOver = isAtEnd && !hadOutage;
    if (this.journal && !isOver) return this.reporter.inform('Run the same command again to go on from here.');
    // If the process dies between these two, records come twice and are not lost.
    if (this.journal) await removeJournal(this.journalPath);
    await this.known?.commit(!cutShort && failed === 0);
  }
}
