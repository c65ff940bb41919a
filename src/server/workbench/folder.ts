import { existsSync, type Dirent } from 'node:fs';
import { cp, mkdir, readdir, readFile, utimes } from 'node:fs/promises';
import { basename, extname, posix, relative, resolve, sep } from 'node:path';
import type { FetchOptions } from '../../fetch/options.js';
import { isSessionFile } from '../../fetch/session-file.js';
import { writeFileAtomically } from '../../formats/atomic-file.js';
import { packageFile } from '../../formats/package-file.js';
import { localPath } from '../../pipes/context.js';
import type { FolderListing } from './protocol.js';

const WRAPPER_FILE = /^[^.].*\.(?:elog|w4f|mdl)$/i;
const TABLE_FILE = /^[^.].*\.(?:csv|tsv|jsonl?|xls[xm]|sqlite|db)$/i;
const UNSEARCHED = /^\.|^node_modules$/;
const MOST_FOLDERS = 100;
const DROPPED = 'dropped';
const SHOP = 'example-shop';

/** The served folder. All that the workbench reads and saves lies in it. */
export class Folder {
  readonly fetching: FetchOptions;
  /** What the user has typed for `${NAME}`. It is never written down, and no pipe sees it. */
  readonly variables = new Map<string, string>();

  constructor(
    readonly path: string,
    { access, ...fetching }: FetchOptions,
  ) {
    const environment = (name: string): string | undefined => this.variables.get(name) ?? access?.environment?.(name);
    this.fetching = { ...fetching, access: access && { ...access, environment } };
  }

  /** A file's path as a command would be given it, so that records name their source alike. */
  pathOf(name: string): string {
    return relative('.', localPath({ folder: this.path, access: this.fetching.access }, name)) || '.';
  }

  nameOf(path: string): string {
    return relative(this.path, resolve(path)).replaceAll(sep, '/');
  }

  /** This folder and the nearest of those below it. */
  async nearFolders(): Promise<string[]> {
    const folders = ['.'];
    for (const folder of folders) {
      const inner = (await this.entriesOf(folder)).filter(
        (entry) => entry.isDirectory() && !UNSEARCHED.test(entry.name),
      );
      if (folders.push(...inner.map(({ name }) => posix.join(folder, name))) >= MOST_FOLDERS) break;
    }
    return folders.slice(0, MOST_FOLDERS);
  }

  async list(): Promise<FolderListing> {
    const filesIn = async (folder: string, kind: RegExp): Promise<string[]> =>
      (await this.entriesOf(folder)).flatMap(({ name }) => (kind.test(name) ? posix.join(folder, name) : [])).sort();
    const wrappers = await Promise.all((await this.nearFolders()).map((folder) => filesIn(folder, WRAPPER_FILE)));
    const tables = (await filesIn('.', TABLE_FILE)).filter((file) => !isSessionFile(resolve(this.path, file)));
    return { folder: this.path, wrappers: wrappers.flat(), tables };
  }

  private entriesOf(folder: string): Promise<Dirent[]> {
    return readdir(resolve(this.path, folder), { withFileTypes: true }).catch(() => []);
  }

  /** Saves a dropped file once, under a free name, for a wrapper to start from. Its time tells a fusion how old it is. */
  async keep(fileName: string, bytes: Uint8Array, changed?: Date): Promise<string> {
    const ending = extname(fileName);
    const stem = basename(fileName, ending).replace(/^\.+|[^\p{L}\p{N} ._()-]/gu, '_');
    let name = `${DROPPED}/${stem}${ending}`;
    for (let count = 2; existsSync(this.pathOf(name)); count++) {
      if ((await readFile(this.pathOf(name)).catch(() => undefined))?.equals(bytes)) return name;
      name = `${DROPPED}/${stem}-${count}${ending}`;
    }
    await mkdir(this.pathOf(DROPPED), { recursive: true });
    await writeFileAtomically(this.pathOf(name), [bytes]);
    if (changed) await utimes(this.pathOf(name), changed, changed);
    return name;
  }

  /** Copies the example shop here, and gives its first page. */
  async addShop(): Promise<string> {
    await cp(packageFile('examples/shop'), this.pathOf(SHOP), { recursive: true, force: false });
    return `${SHOP}/page-1.html`;
  }
}
