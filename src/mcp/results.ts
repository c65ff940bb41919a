// Records wait in temporary files, and are given in parts that fit a language model's context.
import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream, rmSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { isFields, type Fields, type Value } from '../records/record.js';
import { TemporaryFolder } from '../store/temporary-folder.js';
import { UsageError } from '../syntax/problem.js';

export interface Part {
  readonly records: Fields[];
  readonly nextCursor?: string;
}

/** Of JSON in one part, which is about 6,000 tokens. */
export const MOST_CHARACTERS = 20_000;
const MOST_RESULTS_KEPT = 32;

/** `About` is what every part of a result repeats. */
export class Results<About> {
  private readonly folder = new TemporaryFolder();
  private readonly kept = new Map<string, About>();

  /** Stores records, and gives the cursor of the first. */
  async store(records: AsyncIterable<Fields> | Iterable<Fields>, about: About): Promise<string> {
    const id = randomUUID();
    this.kept.set(id, about);
    if (this.kept.size > MOST_RESULTS_KEPT) this.forget(this.kept.keys().next().value!);
    await pipeline(linesOf(records), createWriteStream(this.folder.pathOf(id)));
    return `${id}.0`;
  }

  async partAt(cursor: string): Promise<Part & { about: About }> {
    const [, id = '', offset] = /^([\w-]+)\.(\d{1,15})$/.exec(cursor) ?? [];
    const about = this.kept.get(id);
    if (about === undefined) throw unknownCursor();
    const input = createReadStream(this.folder.pathOf(id), { start: Number(offset) });
    const records: Fields[] = [];
    let [characters, end] = [0, Number(offset)];
    try {
      for await (const line of linesIn(input)) {
        characters += line.length;
        if (records.length > 0 && characters > MOST_CHARACTERS) return { about, records, nextCursor: `${id}.${end}` };
        records.push(JSON.parse(line) as Fields);
        end += Buffer.byteLength(line) + 1;
      }
    } catch {
      throw unknownCursor();
    } finally {
      input.destroy();
    }
    if (Number(offset) === 0) this.forget(id);
    return { about, records };
  }

  private forget(id: string): void {
    this.kept.delete(id);
    rmSync(this.folder.pathOf(id), { force: true });
  }
}

function unknownCursor(): UsageError {
  const remedy = 'Call the tool again without it';
  return new UsageError({ code: 'unknown-cursor', cause: 'this cursor is not known, or no longer', remedy });
}

/** Node's own reader of lines also parts them at U+2028, which JSON leaves as it is. */
export async function* linesIn(input: Readable): AsyncGenerator<string> {
  let start = '';
  for await (const chunk of input.setEncoding('utf8') as AsyncIterable<string>) {
    const lines = chunk.split('\n');
    lines[0] = start + lines[0];
    start = lines.pop()!;
    yield* lines;
  }
}

async function* linesOf(records: AsyncIterable<Fields> | Iterable<Fields>): AsyncGenerator<string> {
  for await (const record of records)
    for (const [index, piece] of piecesOf(record).entries())
      yield `${JSON.stringify(index === 0 ? piece : { _continued: true, ...(piece as Fields) })}\n`;
}

const sizeOf = (value: unknown): number => JSON.stringify(value).length + 1;

/** Cuts a value that is too large into smaller ones of the same shape: a text by lines, and a list by items. */
function piecesOf(value: Value): Value[] {
  if (sizeOf(value) <= MOST_CHARACTERS) return [value];
  if (typeof value === 'string') {
    // JSON may spend six characters on one.
    const lines = value.match(new RegExp(`[^\n]{1,${Math.floor(MOST_CHARACTERS / 6)}}\n?|\n`, 'gu'))!;
    return packed(lines).map((group) => group.join(''));
  }
  if (Array.isArray(value)) return packed(value).flatMap((group) => (group[1] === undefined ? lone(group) : [group]));
  if (!isFields(value)) return [value];
  const isLarge = ([, field]: [string, Value]): boolean => sizeOf(field) > MOST_CHARACTERS;
  const entries = Object.entries(value);
  const small = packed(entries.filter((entry) => !isLarge(entry))).map((group) => Object.fromEntries(group));
  const large = entries.filter(isLarge).flatMap(([name, field]) => piecesOf(field).map((piece) => ({ [name]: piece })));
  // A page's title and the start of its text come together.
  return large.length > 0 && small.length === 1 && sizeOf(small[0]) < MOST_CHARACTERS / 4
    ? large.with(0, { ...small[0], ...large[0] })
    : [...small, ...large];
}

const lone = ([item]: Value[]): Value[] => piecesOf(item!).map((piece) => [piece]);

function packed<Item>(items: readonly Item[]): Item[][] {
  const groups: Item[][] = [];
  let room = 0;
  for (const item of items) {
    room -= sizeOf(item);
    if (room >= 0) groups.at(-1)!.push(item);
    else {
      groups.push([item]);
      room = MOST_CHARACTERS - sizeOf(item);
    }
  }
  return groups;
}
