import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { mkdir, open, realpath, rename, rm, stat, type FileHandle } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { problemOf, WrapsmithError } from '../syntax/problem.js';

type Piece = string | Uint8Array;
type Content = Piece | Iterable<Piece> | AsyncIterable<Piece>;

/** Small pieces of text are gathered up to this length, to save system calls. */
const WRITE_LENGTH = 1 << 16;
const drafts = new Set<string>();

/**
 * Writes a draft beside `path` and renames it, so that a reader sees the old file or the whole new one.
 * Missing folders are made. A link is followed, and the old file's permissions are kept unless `mode` is given.
 */
export async function writeFileAtomically(path: string, content: Content, mode?: number): Promise<void> {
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
  const draft = join(dirname(target), `.wrapsmith-${randomUUID()}.tmp`);
  const permissions = mode ?? old?.mode;
  await mkdir(dirname(target), { recursive: true }).catch(() => undefined); // `open` gives the clearer error.
  if (drafts.size === 0) process.on('exit', removeDrafts);
  drafts.add(draft);
  try {
    const file = await open(draft, 'wx', permissions).catch(blameFile);
    try {
      await fill(file);
      await file.sync().catch(blameFile);
    } finally {
      await file.close().catch(blameFile);
    }
    await rename(draft, target).catch(blameFile);
  } finally {
    await rm(draft, { force: true }).catch(() => undefined);
    drafts.delete(draft);
    if (drafts.size === 0) process.off('exit', removeDrafts);
  }
}

function removeDrafts(): void {
  for (const draft of drafts) rmSync(draft, { force: true });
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
