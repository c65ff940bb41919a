// The page cache: a file per request, named by a digest. Its first line is JSON, and the bodies follow.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { writeFileAtomically } from '../../formats/atomic-file.js';
import { UsageError } from '../../syntax/problem.js';
import { newerVersion } from '../../syntax/version.js';
import type { Content, SetCookie } from '../target.js';

/** The end of a request, after its redirects. Addresses are concealed, and no other header is kept. */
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

type Head = Omit<Answer, 'contents'> & { version: number; contents: (Content & { length: number })[] };

const CACHE_VERSION = 1;
/** Pages may come from behind a login. */
const OWNER_ONLY = 0o600;

export class PageCache {
  constructor(private readonly folder: string) {}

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
    const contents = head.contents.map(({ length, ...about }) => ({
      ...about,
      bytes: file.subarray(offset, (offset += length)),
    }));
    return offset === file.length ? { ...head, contents } : undefined;
  }

  async write(key: string, answer: Answer): Promise<void> {
    const contents = answer.contents.map(({ bytes, ...about }) => ({ ...about, length: bytes.length }));
    const head: Head = { version: CACHE_VERSION, ...answer, contents };
    const pieces = [`${JSON.stringify(head)}\n`, ...answer.contents.map(({ bytes }) => bytes)];
    await writeFileAtomically(this.pathOf(key), pieces, OWNER_ONLY);
  }

  private pathOf(key: string): string {
    return join(this.folder, key.slice(0, 2), key.slice(2));
  }
}

const RECENT_BYTES = 4 * 2 ** 20;
const BYTES_PER_ENTRY = 1024;

/** The latest answers, so that a page that two patterns or two sets of parameters need is fetched once. */
export class RecentAnswers {
  private readonly entries = new Map<string, { answer: Promise<FreshAnswer>; size: number }>();
  private size = 0;

  get(key: string, fetch: () => Promise<FreshAnswer>): Promise<FreshAnswer> {
    const known = this.entries.get(key);
    if (known) return known.answer;
    const entry = { answer: fetch(), size: 0 };
    this.entries.set(key, entry);
    entry.answer.then(
      ({ contents }) => {
        entry.size = contents.reduce((sum, { bytes }) => sum + bytes.length, BYTES_PER_ENTRY);
        this.size += entry.size;
        this.trim();
      },
      () => this.entries.delete(key),
    );
    return entry.answer;
  }

  private trim(): void {
    for (const [key, { size }] of this.entries) {
      if (this.size <= RECENT_BYTES) return;
      if (size > 0) this.entries.delete(key);
      this.size -= size;
    }
  }
}
