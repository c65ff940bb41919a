import { existsSync } from 'node:fs';
import { cp, mkdir, readdir, utimes } from 'node:fs/promises';
import { basename, extname, relative, resolve, sep } from 'node:path';
import type { FetchOptions } from '../../fetch/options.js';
import { isSessionFile } from '../../fetch/session-file.js';
import { writeFileAtomically } from '../../formats/atomic-file.js';
import { packageFile } from '../../formats/package-file.js';
import { localPath } from '../../pipes/context.js';
import type { FolderListing } from './protocol.js';

const WRAPPER_FILE = /^[^.].*\.(?:elog|w4f|mdl)$/i;
const TABLE_FILE = /^[^.].*\.(?:csv|tsv|jsonl?|xls[xm]|sqlite|db)$/i;
const DROPPED = 'dropped';
const SHOP = 'example-shop';

/** The served folder. All that the workbench reads and saves lies in it. */
export class Folder {
  constructor(
    readonly path: string,
    readonly fetching: FetchOptions,
  ) {}

  /** A file's path as a command would be given it, so that records name their source alike. */
  pathOf(name: string): string {
    return relative('.', localPath({ folder: this.path, access: this.fetching.access }, name)) || '.';
  }

  nameOf(path: string): string {
    return relative(this.path, resolve(path)).replaceAll(sep, '/');
  }

  async list(): Promise<FolderListing> {
    const files = (await readdir(this.path)).sort();
    return {
      folder: this.path,
      wrappers: files.filter((file) => WRAPPER_FILE.test(file)),
      tables: files.filter((file) => TABLE_FILE.test(file) && !isSessionFile(resolve(this.path, file))),
    };
  }

  /** Saves a dropped file under a free name, so that a wrapper can start from it. Its time tells a fusion how old it is. */
  async keep(fileName: string, bytes: Uint8Array, changed?: Date): Promise<string> {
    const ending = extname(fileName);
    const stem = basename(fileName, ending).replace(/^\.+|[^\p{L}\p{N} ._()-]/gu, '_');
    let name = `${DROPPED}/${stem}${ending}`;
    for (let count = 2; existsSync(this.pathOf(name)); count++) name = `${DROPPED}/${stem}-${count}${ending}`;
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
