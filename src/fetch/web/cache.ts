// The page cache: a file per request, named by a digest. Its first line is JSON, and the bodies follow.
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { writeFileAtomically } from '../../formats/atomic-file.js';
import { findStateFolder, makeStateFolder, PRIVATE_FILE } from '../../store/state-folder.js';
import { UsageError } from '../../syntax/problem.js';
import { newerVersion } from '../../syntax/version.js';
import type { Content, SetCookie } from '../target.js';

/** The end of a request, after its redirects. Addresses are concealed, and only these headers are kept. */
export interface Answer {
  readonly status: number;
  readonly url: string;
  readonly isPrivate: boolean;
  readonly fetchedAt: string;
  readonly etag?: string;
  readonly lastModified?: string;
  readonly contents: readonly (Content & { readonly bytes: Uint8Array })[];
}

/** Cookies are never written to the cache. */
export interface FreshAnswer extends Answer {
  readonly cookies?: readonly SetCookie[];
}

type Head = Omit<Answer, 'contents'> & {
  version: number;
  contents: (Content & { length: number; linkLength?: number })[];
};

const CACHE_VERSION = 1;

export class PageCache {
  private readonly folder: string;
  private isMade = false;

  constructor(folder: string) {
    this.folder = findStateFolder(folder);
  }

  /** A damaged entry counts as missing. */
  async read(key: string): Promise<Answer | undefined> {
    const file = await readFile(this.pathOf(key)).catch(() => Buffer.alloc(0));
    let offset = file.indexOf('\n') + 1;
    let head: Head;
    try {
      head = JSON.parse(file.toString('utf8', 0, offset)) as Head;
    } catch {
      return undefined;
    }
    if (head.version > CACHE_VERSION) {
      throw new UsageError(newerVersion('the cache', head.version, CACHE_VERSION, { file: this.folder }));
    }
    const contents = head.contents.map(({ length, linkLength, ...about }) => ({
      ...about,
      bytes: file.subarray(offset, (offset += length)),
      linkHeader: linkLength ? file.toString('utf8', offset, (offset += linkLength)) : undefined,
    }));
    return offset === file.length ? { ...head, contents } : undefined;
  }

  async write(key: string, { cookies: _, ...answer }: FreshAnswer): Promise<void> {
    // A Link header may repeat a secret of the address, so it goes with the body and not into the head.
    const contents = answer.contents.map(({ bytes, linkHeader, ...about }) => ({
      ...about,
      length: bytes.length,
      linkLength: (linkHeader && Buffer.byteLength(linkHeader)) || undefined,
    }));
    const head: Head = { version: CACHE_VERSION, ...answer, contents };
    const pieces = [
      `${JSON.stringify(head)}\n`,
      ...answer.contents.flatMap(({ bytes, linkHeader = '' }) => [bytes, linkHeader]),
    ];
    const path = this.pathOf(key);
    if (!this.isMade) makeStateFolder(this.folder);
    this.isMade = true;
    makeStateFolder(dirname(path));
    await writeFileAtomically(path, pieces, PRIVATE_FILE);
  }

  private pathOf(key: string): string {
    return join(this.folder, key.slice(0, 2), key.slice(2));
  }
}

const RECENT_BYTES = 4 * 2 ** 20;
const BYTES_PER_ENTRY = 1024;

/** How long after its arrival an answer may still be under examination. */
const VERDICT_MS = 1000;

interface Entry {
  /** Set while it is under way, and once it is kept. */
  answer?: Promise<FreshAnswer>;
  /** Set in between. */
  verdict?: { readonly given: Promise<void>; readonly give: () => void; readonly due: number };
  size: number;
}

/** The latest good answers, so that a page that two patterns or two sets of parameters need is fetched once. */
export class RecentAnswers {
  private readonly entries = new Map<string, Entry>();
  private size = 0;

  /** An answer that has arrived is given out again only after `keep`. Whoever asks meanwhile waits a moment for that. */
  async get(key: string, fetch: () => Promise<FreshAnswer>): Promise<FreshAnswer> {
    const { verdict } = this.entries.get(key) ?? {};
    const wait = verdict ? verdict.due - performance.now() : 0;
    if (wait > 0) {
      const waiting = new AbortController();
      await Promise.race([verdict!.given, sleep(wait, undefined, waiting)]).finally(() => waiting.abort());
    }
    const known = this.entries.get(key)?.answer;
    if (known) return known;
    const entry = { answer: fetch(), size: 0 };
    this.put(key, entry);
    try {
      const answer = await entry.answer;
      let give!: () => void;
      const given = new Promise<void>((resolve) => (give = resolve));
      const due = answer.status < 300 ? performance.now() + VERDICT_MS : 0;
      if (isMissing(answer)) this.keep(key, answer);
      else this.put(key, { verdict: { given, give, due }, size: BYTES_PER_ENTRY });
      return answer;
    } catch (error) {
      this.remove(key);
      throw error;
    }
  }

  keep(key: string, answer: FreshAnswer): void {
    const size = answer.contents.reduce((sum, { bytes }) => sum + bytes.length, BYTES_PER_ENTRY);
    this.put(key, { answer: Promise.resolve(answer), size });
  }

  private put(key: string, entry: Entry): void {
    this.remove(key);
    this.entries.set(key, entry);
    this.size += entry.size;
    for (const [oldest, { size }] of this.entries) {
      if (this.size <= RECENT_BYTES) return;
      if (size > 0) this.remove(oldest);
    }
  }

  private remove(key: string): void {
    const entry = this.entries.get(key);
    entry?.verdict?.give();
    this.size -= entry?.size ?? 0;
    this.entries.delete(key);
  }
}

/** That a page is missing needs no verdict. It is remembered, since it is how a range ends. */
export function isMissing({ status }: Answer): boolean {
  return status === 404 || status === 410;
}
