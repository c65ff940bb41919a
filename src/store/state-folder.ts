// `.wrapsmith/`, the one folder in which Wrapsmith keeps things between runs. Pages may come from behind a login, so it
// is for its owner alone.
import { chmodSync, existsSync, mkdirSync, readdirSync, renameSync, rmdirSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

export const STATE_FOLDER = '.wrapsmith';
/** The defaults of `--state` and `--cache`. */
export const DEFAULT_RUNS_FOLDER = `${STATE_FOLDER}/runs`;
export const DEFAULT_CACHE_FOLDER = `${STATE_FOLDER}/cache`;
export const PRIVATE_FILE = 0o600;
const PRIVATE_FOLDER = 0o700;

/** The folders of the first release, and where each is now. */
const OLD_FOLDERS = new Map([
  ['.wrapsmith-state', DEFAULT_RUNS_FOLDER],
  ['.wrapsmith-cache', DEFAULT_CACHE_FOLDER],
]);

/**
 * The folder to use for `folder`. Old default folders beside `.wrapsmith/` are moved into it first, and whoever names
 * one gets its new place. Any other folder is the user's own, and is given back as it is. Where there is nothing to
 * move, nothing is made.
 */
export function findStateFolder(folder: string): string {
  const newPlace = OLD_FOLDERS.get(basename(folder));
  const current = newPlace ? join(dirname(folder), newPlace) : folder;
  const root = rootOf(current);
  if (root === undefined) return folder;
  let found = current;
  for (const [name, place] of OLD_FOLDERS) {
    const [from, to] = [join(dirname(root), name), join(dirname(root), place)];
    if (!existsSync(from)) continue;
    attempt(() => {
      makeRoot(root);
      tighten(from);
      move(from, to);
    });
    // What cannot be moved, as on a read-only disk or from a mounted volume, is used where it is.
    if (to === join(current) && existsSync(from) && !existsSync(to)) found = from;
  }
  return found;
}

/** Makes a folder for its owner alone, if it is missing. A `.wrapsmith/` that others can read is closed to them. */
export function makeStateFolder(folder: string): string {
  const root = rootOf(folder);
  if (root !== undefined) makeRoot(root);
  mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
  return folder;
}

/** Makes an empty file for its owner alone, if it is missing. SQLite gives its side files the same permissions. */
export function makeStateFile(path: string): string {
  makeStateFolder(dirname(path));
  // An existing file is not opened, since closing it would release the locks that SQLite holds in this process.
  attempt(() => writeFileSync(path, '', { flag: 'wx', mode: PRIVATE_FILE }));
  return path;
}

/** The `.wrapsmith/` that `folder` is, or stands directly in. */
function rootOf(folder: string): string | undefined {
  return [folder, dirname(folder)].find((path) => basename(path) === STATE_FOLDER);
}

function makeRoot(root: string): void {
  mkdirSync(root, { recursive: true, mode: PRIVATE_FOLDER });
  if (statSync(root).mode & 0o077) tighten(root);
  attempt(() => writeFileSync(join(root, '.gitignore'), '*\n', { flag: 'wx', mode: PRIVATE_FILE }));
}

/** The folder itself comes last, so that a kill halfway leaves the work to be done again. Links are not followed. */
function tighten(folder: string): void {
  attempt(() => {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) tighten(path);
      else if (entry.isFile()) attempt(() => chmodSync(path, PRIVATE_FILE));
    }
    chmodSync(folder, PRIVATE_FOLDER);
  });
}

/**
 * One rename moves a whole folder, so that of two processes one does it and the other finds it done, and no database
 * is parted from its log. Where both folders are in use, the new one gets what it lacks and nothing is replaced.
 */
function move(from: string, to: string): void {
  if (!existsSync(to)) return renameSync(from, to);
  const taken = new Set(readdirSync(to));
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    const [old, current] = [join(from, entry.name), join(to, entry.name)];
    if (entry.isDirectory()) attempt(() => move(old, current));
    else if (!taken.has(entry.name.replace(/-(wal|shm)$/, ''))) attempt(() => renameSync(old, current));
  }
  rmdirSync(from);
}

/** For a step that another process may have done first, or that only the folder's owner may do. */
function attempt(step: () => void): void {
  try {
    step();
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
  }
}
