// The file of a run's result. What an incomplete run read goes beside an existing file, as NAME.partial.EXT.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { lstat, rename, rm, stat, utimes } from 'node:fs/promises';
import { dirname, extname, resolve } from 'node:path';
import type { Verdict } from '../records/record.js';
import type { Reporter } from '../syntax/problem.js';
import { writeDraft, type Content } from './atomic-file.js';

/** `judge` says whether the content was complete, once it is written. Where nobody knows, it gives nothing. */
export function writeResultFile(
  path: string,
  content: Content,
  judge: () => Pick<Verdict, 'isComplete' | 'isOnlyCopy'> | undefined,
  reporter: Reporter,
): Promise<void> {
  return writeDraft(path, content, async (draft, target) => {
    // A link's partial file lies beside the file that it leads to, since a draft cannot move to another disk.
    const partial = await partialPath(resolve(dirname(path)) === resolve(dirname(target)) ? path : target);
    const { isComplete, isOnlyCopy } = judge() ?? {};
    if (isComplete === false && existsSync(target)) {
      if (!isOnlyCopy) await stamp(draft);
      await rename(draft, partial);
      const cause = `the result is incomplete, so this file stays as it was, and what was read is in ${partial}`;
      return reporter.warn({ code: 'partial-output', at: { file: path }, cause });
    }
    await rename(draft, target);
    if (isComplete) await rm(partial, { force: true }).catch(() => undefined);
    else if (isComplete === false) {
      const cause = 'the result is incomplete, so this new file holds only what was read';
      reporter.warn({ code: 'partial-output', at: { file: path }, cause });
    }
  });
}

/** The first name that is free, or is taken by a partial result that nobody has edited. */
async function partialPath(path: string): Promise<string> {
  const ending = extname(path);
  for (let number = 1; ; number++) {
    const partial = `${path.slice(0, path.length - ending.length)}.partial${number > 1 ? `-${number}` : ''}${ending}`;
    const found = await lstat(partial, { bigint: true }).catch(() => undefined);
    if (!found || Number((found.mtimeNs / 1000n) % 1_000_000n) === checksumOf(found.size)) return partial;
  }
}

/**
 * CSV and JSON have no room for a mark, so the microseconds of the file's time hold a checksum of its size.
 * Any edit erases it. So does a file system with coarser times, where the file is then left alone.
 */
async function stamp(file: string): Promise<void> {
  const time = Math.floor(Date.now() / 1000) - 1 + (checksumOf((await stat(file)).size) + 0.5) / 1e6;
  await utimes(file, time, time).catch(() => undefined);
}

/** Never a whole number of milliseconds, which other programs set too. */
function checksumOf(size: number | bigint): number {
  return (createHash('sha256').update(String(size)).digest().readUInt32BE() % 1_000_000) | 1;
}
