import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Visit } from './visitor.js';

const CHARACTERS_IN_MEMORY = 2 ** 20;
const OWNER_ONLY = 0o600;

/** The results of nested pages, which any later page may link to again. All but the first few lie on disk. */
export class SpillCache {
  /** The JSON itself, or its number in the file. */
  private readonly entries = new Map<string, string | number>();
  private readonly offsets = [0];
  private characters = 0;
  private file?: number;

  has(key: string): boolean {
    return this.entries.has(key);
  }

  /** Gives a fresh copy. */
  get(key: string): Visit | undefined {
    const entry = this.entries.get(key);
    if (entry === undefined) return undefined;
    if (typeof entry === 'string') return JSON.parse(entry) as Visit;
    const bytes = Buffer.allocUnsafe(this.offsets[entry + 1]! - this.offsets[entry]!);
    readSync(this.file!, bytes, 0, bytes.length, this.offsets[entry]!);
    return JSON.parse(bytes.toString()) as Visit;
  }

  put(key: string, visit: Visit): void {
    const json = JSON.stringify(visit);
    this.characters += json.length;
    if (this.characters <= CHARACTERS_IN_MEMORY) return void this.entries.set(key, json);
    writeFileSync((this.file ??= openNamelessFile()), json);
    this.entries.set(key, this.offsets.length - 1);
    this.offsets.push(this.offsets.at(-1)! + Buffer.byteLength(json));
  }

  close(): void {
    if (this.file !== undefined) closeSync(this.file);
    this.file = undefined;
  }
}

/** With no name, it is gone when the process is, however that ends. */
function openNamelessFile(): number {
  const path = join(tmpdir(), `wrapsmith-${randomUUID()}`);
  const file = openSync(path, 'wx+', OWNER_ONLY);
  rmSync(path);
  return file;
}
