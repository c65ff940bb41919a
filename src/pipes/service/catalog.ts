import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { readTextFile } from '../../formats/text-file.js';
import { problemOf, WrapsmithError, type Problem } from '../../syntax/problem.js';
import { parsePipe, pipeNameOf, type Pipe } from '../definition/pipe.js';
import { missingSecrets } from '../delivery/secrets.js';
import type { Runtime } from '../context.js';
import { noteDeleted, registerPipe } from '../state/register.js';
import type { Log } from './log.js';

export interface CatalogEntry {
  readonly name: string;
  /** Its name in the folder. */
  readonly file: string;
  /** The last version that was sound. It goes on running while the file is faulty. */
  readonly pipe?: Pipe;
  readonly problem?: Problem;
}

const PIPE_FILE = /^[^.].*\.ya?ml$/i;

/** The pipes of a folder, kept in step with their files. */
export class Catalog {
  readonly folder: string;
  private readonly runtime: Runtime;
  private readonly log: Log;
  private readonly only?: string;
  private readonly entries = new Map<string, CatalogEntry>();
  /** For each file that has been read, what its size and time were then. */
  private readonly stamps = new Map<string, string>();
  private reloading: Promise<unknown> = Promise.resolve();

  /** With `only`, the folder's other files are passed over. */
  constructor(folder: string, runtime: Runtime, log: Log, only?: string) {
    this.folder = folder;
    this.runtime = runtime;
    this.log = log;
    this.only = only;
  }

  get(name: string): CatalogEntry | undefined {
    return this.entries.get(name);
  }

  list(): CatalogEntry[] {
    return [...this.entries.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  reload(): Promise<void> {
    const reloaded = this.reloading.then(() => this.scan());
    this.reloading = reloaded.catch(() => undefined);
    return reloaded;
  }

  private async scan(): Promise<void> {
    const files = this.only ? [this.only] : (await readdir(this.folder)).filter((file) => PIPE_FILE.test(file)).sort();
    const present = new Map<string, string>();
    for (const file of files) {
      const found = await stat(join(this.folder, file)).catch(() => undefined);
      if (found?.isFile()) present.set(file, `${found.ino} ${found.size} ${found.mtimeMs}`);
    }
    for (const { name, file, pipe } of this.entries.values()) {
      if (present.has(file)) continue;
      if (pipe) await noteDeleted(this.runtime.state, pipe);
      this.entries.delete(name);
      // Another file may have been waiting for this name.
      for (const other of this.stamps.keys()) if (pipeNameOf(other) === name) this.stamps.delete(other);
      this.log.info({ pipe: name }, 'pipe removed');
    }
    for (const [file, stamp] of present) {
      if (this.stamps.get(file) === stamp) continue;
      await this.load(file);
      this.stamps.set(file, stamp);
    }
  }

  private async load(file: string): Promise<void> {
    const name = pipeNameOf(file);
    const earlier = this.entries.get(name);
    let pipe: Pipe;
    try {
      const text = await readTextFile(join(this.folder, file));
      // Other programs keep YAML files too.
      if (!earlier && !/\.pipe\.ya?ml$/i.test(file) && !/^\W?(sources|deliver)\b|"sources"/m.test(text)) return;
      if (earlier && earlier.file !== file) {
        const cause = `${earlier.file} has the same name as a pipe`;
        throw new WrapsmithError({ code: 'name-taken', cause, remedy: 'Rename one of the files' });
      }
      pipe = parsePipe({ file, text }, this.folder);
    } catch (error) {
      const problem = problemOf(error, file);
      this.entries.set(name, { name, file, ...earlier, problem });
      this.log.error({ pipe: name, problem }, 'pipe file is faulty');
      return;
    }
    for (const problem of await registerPipe(this.runtime, pipe, { isEdit: !!earlier?.pipe }))
      this.log.warn({ pipe: name, problem }, 'messages were stopped');
    for (const problem of missingSecrets(pipe, this.runtime.access))
      this.log.warn({ pipe: name, problem }, 'variable is missing');
    this.entries.set(name, { name, file, pipe });
    if (earlier) this.log.info({ pipe: name }, 'pipe reloaded');
  }
}
