import type { WriteStream } from 'node:tty';
import type { RecordStream } from '../records/record.js';
import type { Reporter } from '../syntax/problem.js';
import { openTable, type OpenTable } from './batches.js';
import { withNestedTables, type NestedTable, type Nesting } from './nested-tables.js';
import { closed } from './open-columns.js';
import { writeResultFile } from './result-file.js';
import { streamText } from './stream-text.js';
import { formatOf, outputOf, type Format, type Target } from './target.js';
import { csvText } from './writers/csv.js';
import { jsonLinesText, jsonText } from './writers/json.js';

type Sequence<T> = Iterable<T> | AsyncIterable<T>;

const DEFAULT_TABLE = 'records';
const WIDTH_WITHOUT_TERMINAL = 120;

/** Writes the records as they come, and gives their number. With none, a file or database stays as it was. */
export async function writeRecords(stream: RecordStream, target: Target, reporter: Reporter): Promise<number> {
  const format = formatOf(target);
  const name = format === 'table' ? '' : (target.table ?? DEFAULT_TABLE);
  const table = { name, columns: stream.columns, key: target.upsert ?? stream.key, records: stream.records };
  if (format === 'sqlite' || format === 'postgres') {
    await (await import('./writers/database.js')).checkDatabase(target.output!, name, table);
  }
  return writeTables([table], target, reporter);
}

/** As `writeRecords`. Each stream gets a sheet or a database table of its name; in text they follow one another. */
export async function writeTables(
  streams: Sequence<RecordStream>,
  target: Target,
  reporter: Reporter,
): Promise<number> {
  const format = formatOf(target);
  const output = outputOf(target);
  const nesting = nestingIn(format, target);
  let count = 0;
  async function* opened(): AsyncGenerator<OpenTable> {
    for await (const given of streams) {
      const stream = {
        ...(format === 'json' || format === 'jsonl' ? given : await closed(given)),
        key: target.upsert ?? given.key,
      };
      for await (const { isNested, ...each } of nesting ? withNestedTables(stream, nesting) : [stream as NestedTable]) {
        const table = await openTable(each, (size) => (count += isNested ? 0 : size));
        // An empty list is news too, where an empty result is not.
        if (!table.first && !isNested && output !== undefined && !target.allowEmpty) break;
        yield table;
      }
    }
  }

  const tables = await unlessEmpty(opened());
  if (!tables && output !== undefined) return 0;
  if (format === 'xlsx') {
    const { writeWorkbook } = await import('./writers/xlsx.js');
    await writeWorkbook(tables!, output!, target.verdict, reporter, target.table !== undefined);
  } else if (format === 'sqlite' || format === 'postgres') {
    const { writeDatabase } = await import('./writers/database.js');
    await writeDatabase(tables!, output!, target, reporter);
  } else {
    const text = textOf(tables ?? (async function* () {})(), format, target);
    // The table for a terminal has escape sequences of its own, and lets no others through.
    if (format === 'table' && output === undefined) await streamText(text, target.stdout ?? process.stdout);
    else await writeText(text, target, reporter);
  }
  return count;
}

function nestingIn(format: Format, { verdict }: Target): Nesting | undefined {
  if (format !== 'xlsx' && format !== 'sqlite' && format !== 'postgres') return undefined;
  const nameOf = (parent: string, list: string): string =>
    format === 'xlsx' && parent === DEFAULT_TABLE ? list : `${parent}_${list}`;
  return { nameOf, verdict, updatesRows: format !== 'xlsx' };
}

/** Writes ready-made text to the target's file, or else to its `stdout`. With no text, a file stays as it was. */
export async function writeText(pieces: Sequence<string>, target: Target, reporter: Reporter): Promise<void> {
  const output = outputOf(target);
  if (output === undefined) {
    const stdout = (target.stdout ?? process.stdout) as WriteStream;
    return streamText(stdout.isTTY ? withoutControls(pieces) : pieces, stdout);
  }
  const content = await unlessEmpty(pieces);
  if (content) await writeResultFile(output, content, () => target.verdict, reporter);
}

/** A terminal would obey the control characters of a page. */
async function* withoutControls(pieces: Sequence<string>): AsyncIterable<string> {
  for await (const piece of pieces) yield piece.replace(/(?![\t\n]|\r\n)\p{Cc}/gu, '\uFFFD');
}

/** The same items, or nothing if there are none. */
async function unlessEmpty<T>(items: Sequence<T>): Promise<AsyncIterable<T> | undefined> {
  const rest = (async function* () {
    yield* items;
  })();
  const first = await rest.next();
  if (first.done) return undefined;
  return (async function* () {
    try {
      yield first.value;
      yield* rest;
    } finally {
      await rest.return();
    }
  })();
}

async function* textOf(tables: AsyncIterable<OpenTable>, format: Format, target: Target): AsyncIterable<string> {
  if (format === 'json') return yield* jsonText(tables);
  if (format === 'jsonl') return yield* jsonLinesText(tables);
  if (format === 'xml') return yield* (await import('./writers/xml.js')).xmlText(tables);
  let isFirst = true;
  for await (const table of tables) {
    if (!isFirst) yield '\n';
    else if (target.bom) yield '\uFEFF';
    isFirst = false;
    if (format === 'table') yield* terminalTable(table, target);
    else yield* csvText(table, format === 'tsv' ? '\t' : ',');
  }
}

async function* terminalTable(table: OpenTable, target: Target): AsyncIterable<string> {
  const { tableText } = await import('./writers/table.js');
  const screen = outputOf(target) === undefined ? ((target.stdout ?? process.stdout) as WriteStream) : undefined;
  const hasColours = screen?.isTTY === true && screen.hasColors();
  yield* tableText(table, { width: screen?.columns || WIDTH_WITHOUT_TERMINAL, hasColours });
}
