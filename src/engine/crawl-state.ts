// What a run takes over from earlier ones, and leaves for later ones.
import { existsSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import type { Compiled } from '../extract/registry.js';
import { digestOf } from '../fetch/target.js';
import { DEFAULT_RUNS_FOLDER, findStateFolder } from '../store/state-folder.js';
import { UsageError, type Reporter } from '../syntax/problem.js';
import { Journal } from './journal.js';
import { KnownKeys, type KeyScope } from './known-keys.js';
import type { EngineOptions } from './options.js';
import type { Input } from './params.js';
import type { Stats } from './stats.js';
import { settingsOf, type VisitOptions } from './visitor.js';

type Options = EngineOptions & VisitOptions & { readonly takesRowsInTurn: boolean };

export class CrawlState {
  readonly journal?: Journal;
  known?: KnownKeys;
  private readonly keys?: KeyScope & { readonly path: string };

  constructor(
    { source, extractor }: Compiled,
    pages: readonly Input[],
    private readonly options: Options,
    private readonly reporter: Reporter,
  ) {
    const { resume, newOnly, params, paramSets, takesRowsInTurn, browserSteps } = options;
    const { file } = source;
    if (newOnly && extractor.key.length === 0 && !extractor.newPartOf) {
      const cause = '--new-only cannot tell records apart, because the wrapper has no key';
      const remedy = 'Name the fields that identify one, as in @key url';
      throw new UsageError({ code: 'no-key', at: { file }, cause, remedy });
    }
    const hasJournal = resume !== false && !extractor.isLocal;
    if (!hasJournal && !newOnly) return;
    const folder = findStateFolder(options.state ?? DEFAULT_RUNS_FOLDER);
    const pathOf = (kind: string): string => join(folder, `${basename(file)}.${kind}.db`);
    if (newOnly) {
      // A project keeps its keys when it is moved together with its state.
      const owner = existsSync(file) ? relative(folder, file) : file;
      this.keys = { path: pathOf('keys'), owner, run: digestOf([owner, pages, params, paramSets]) };
    }
    if (!hasJournal) return;
    // Another query on the same pages is another crawl, where an edited wrapper is the same one, changed.
    const name = source.kind ? { ...source, limits: undefined } : resolve(file);
    const crawl = {
      wrapper: digestOf(source.kind ? name : [source.text, source.ontologyWords]),
      settings: digestOf({ ...settingsOf(options), limits: undefined, password: undefined, browserSteps }),
    };
    const path = pathOf(`crawl-${digestOf([name, pages, params, paramSets]).slice(0, 8)}`);
    this.journal = new Journal(path, { crawl, resume, takesRowsInTurn }, reporter);
  }

  async open(signal: AbortSignal): Promise<void> {
    const onWait = (): void => this.reporter.inform('Waiting for another run with --new-only to end.');
    if (this.keys) this.known = await KnownKeys.open(this.keys.path, this.keys, { signal, onWait });
    await this.journal?.open();
  }

  /** Is called once the results are safely written. `isDelivered` is false where they were only set aside. */
  async commit(stats: Stats, isDelivered: boolean): Promise<void> {
    const { resume } = this.options;
    await this.journal?.close();
    // With --resume in a schedule, a page that is gone for good would otherwise have the rest served stale for ever.
    const goesOn = resume ? stats.wasInterrupted || stats.hadOutage : !stats.isComplete;
    if (!goesOn) await this.journal?.remove();
    else if (await this.journal?.isKept())
      this.reporter.inform(`Run the same command again${resume ? '' : ' with --resume'} to go on from here.`);
    // If the process dies before this, records come twice and are not lost.
    if (isDelivered) await this.known?.commit(stats.isComplete && !stats.cutShort);
  }

  /** `isAbandoned` means that the caller wanted no more records, so there is nothing to go on with. */
  async close(isAbandoned: boolean): Promise<void> {
    const { known, journal } = this;
    this.known = undefined;
    await known?.close();
    await journal?.close();
    if (isAbandoned && !this.options.resume) await journal?.remove();
  }
}
