import { randomUUID } from 'node:crypto';
import { open, rm, type FileHandle } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Value } from '../../records/record.js';
import { problemOf, WrapsmithError } from '../../syntax/problem.js';

/** Where a batch of rows lies in the spool. */
export type Ticket = readonly [start: number, length: number];

/** Keeps batches of rows in a temporary file, which has no name and so vanishes with the process. */
export class Spool {
  private size = 0;

  private constructor(private readonly file: FileHandle) {}

  static async open(): Promise<Spool> {
    const path = join(tmpdir(), `wrapsmith-${randomUUID()}`);
    const file = await open(path, 'wx+', 0o600).catch(blameFolder);
    await rm(path);
    return new Spool(file);
  }

  async put(rows: readonly Value[][]): Promise<Ticket> {
    const bytes = Buffer.from(JSON.stringify(rows));
    await this.file.writeFile(bytes).catch(blameFolder);
    this.size += bytes.length;
    return [this.size - bytes.length, bytes.length];
  }

  async get([start, length]: Ticket): Promise<Value[][]> {
    const { buffer } = await this.file.read(Buffer.allocUnsafe(length), 0, length, start);
    return JSON.parse(buffer.toString()) as Value[][];
  }

  close(): Promise<void> {
    return this.file.close();
  }
}

function blameFolder(error: unknown): never {
  throw new WrapsmithError(problemOf(error, tmpdir()));
}
