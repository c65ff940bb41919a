import { createHash, randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { mkdir, open, readdir, readlink, realpath, rename, rm, stat, type FileHandle } from 'node:fs/promises';
import { hostname } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { problemOf, WrapsmithError } from '../syntax/problem.js';

type Piece = string | Uint8Array;
export type Content = Piece | Iterable<Piece> | AsyncIterable<Piece>;

/** Small pieces of text are gathered up to this length, to save system calls. */
const WRITE_LENGTH = 1 << 16;
const OWNER_ONLY = 0o600;
/** A draft's name says which process of which machine writes it. */
const DRAFT_NAME = /^\.wrapsmith-(?:([\da-f]{8})\.(\d+)\.)?[\da-f-]{36}\.tmp$/;
/** Another machine's process cannot be asked whether it lives, so its draft must have lain untouched this long. */
const ABANDONED_MILLISECONDS = 7 * 24 * 3_600_000;

const drafts = new Set<string>();
const sweptFolders = new Set<string>();
let machine: string | undefined;

/**
 * Writes a draft beside `path` and renames it, so that a reader sees the old file or the whole new one.
 * Missing folders are made. A link is followed, and the old file's permissions are kept unless `mode` is given.
 */
export function writeFileAtomically(path: string, content: Content, mode?: number): Promise<void> {
  return writeDraft(path, content, rename, mode);
}

/** As `writeFileAtomically`, but `publish` moves the finished draft: to `target`, which is `path` without links, or elsewhere. */
export async function writeDraft(
  path: string,
  content: Content,
  publish: (draft: string, target: string) => Promise<void>,
  mode?: number,
): Promise<void> {
  const blameFile = (error: unknown): never => {
    throw new WrapsmithError(problemOf(error, path));
  };
  const fill = async (file: FileHandle): Promise<void> => {
    for await (const piece of gathered(content)) await file.writeFile(piece).catch(blameFile);
  };

  const old = await stat(path).catch(() => undefined);
  if (old && !old.isFile()) {
    // A device or a named pipe cannot be replaced, only written to.
    const device = await open(path, 'w').catch(blameFile);
    return fill(device).finally(() => device.close());
  }

  const target = old ? await realpath(path) : path;
  const folder = dirname(target);
  machine ??= await machineId();
  const draft = join(folder, `.wrapsmith-${machine}.${process.pid}.${randomUUID()}.tmp`);
  await mkdir(folder, { recursive: true }).catch(() => undefined); // `open` gives the clearer error.
  await removeStaleDrafts(resolve(folder));
  if (drafts.size === 0) process.on('exit', removeOwnDrafts);
  drafts.add(draft);
  try {
    const file = await open(draft, 'wx', mode ?? old?.mode).catch(blameFile);
    try {
      const permissions = mode ?? (old ?? (await file.stat())).mode;
      // Some file systems have no permissions.
      await file.chmod(OWNER_ONLY).catch(() => undefined);
      await fill(file);
      await file.chmod(permissions).catch(() => undefined);
      await file.sync().catch(blameFile);
    } finally {
      await file.close().catch(blameFile);
    }
    await publish(draft, target).catch(blameFile);
  } finally {
    await rm(draft, { force: true }).catch(() => undefined);
    drafts.delete(draft);
    if (drafts.size === 0) process.off('exit', removeOwnDrafts);
  }
}

function removeOwnDrafts(): void {
  for (const draft of drafts) rmSync(draft, { force: true });
}

/** Removes what killed processes left in a folder, the first time that this process writes there. */
async function removeStaleDrafts(folder: string): Promise<void> {
  if (sweptFolders.has(folder)) return;
  sweptFolders.add(folder);
  for (const name of await readdir(folder).catch(() => [])) {
    const [isDraft, writtenOn, pid] = DRAFT_NAME.exec(name) ?? [];
    if (!isDraft) continue;
    const draft = join(folder, name);
    const isAbandoned = ({ mtimeMs }: { mtimeMs: number }): boolean => Date.now() - mtimeMs > ABANDONED_MILLISECONDS;
    const isStale = writtenOn === machine ? !isAlive(Number(pid)) : await stat(draft).then(isAbandoned, () => false);
    if (isStale) await rm(draft, { force: true }).catch(() => undefined);
  }
}

/** Containers may share a host's name and a folder, and still not see each other's processes. */
async function machineId(): Promise<string> {
  const namespace = await readlink('/proc/self/ns/pid').catch(() => '');
  return createHash('sha256').update(`${hostname()} ${namespace}`).digest('hex').slice(0, 8);
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}

async function* gathered(content: Content): AsyncIterable<Piece> {
  if (typeof content === 'string' || content instanceof Uint8Array) return yield content;
  let text = '';
  for await (const piece of content) {
    if (typeof piece === 'string') text += piece;
    if (typeof piece === 'string' && text.length < WRITE_LENGTH) continue;
    if (text) yield text;
    text = '';
    if (typeof piece !== 'string') yield piece;
  }
  if (text) yield text;
}
