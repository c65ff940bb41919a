import type { WriteStream } from 'node:tty';
import type { RecordStream } from '../records/record.js';
import type { Reporter } from '../syntax/problem.js';
import { writeFileAtomically } from './atomic-file.js';
import { openStream, type OpenStream } from './batches.js';
import { streamText } from './stream-text.js';
import { formatOf, outputOf, type Format, type Target } from './target.js';
import { csvText } from './writers/csv.js';
import { jsonLinesText, jsonText } from './writers/json.js';

export type { Format, Target };

const WIDTH_WITHOUT_TERMINAL = 120;

/** Writes the records as they come, and gives their number. With none, a file or table stays as it was. */
export async function writeRecords(records: RecordStream, target: Target, _reporter: Reporter): Promise<number> {
  const format = formatOf(target);
  const stream = await openStream(records);
  if (stream.isEmpty && outputOf(target) !== undefined) return 0;
  await writeText(textOf(stream, format, target), target);
  return stream.count;
}

/** Writes ready-made text to the target's file, or else to its `stdout`. */
export async function writeText(pieces: Iterable<string> | AsyncIterable<string>, target: Target): Promise<void> {
  const output = outputOf(target);
  await (output === undefined
    ? streamText(pieces, target.stdout ?? process.stdout)
    : writeFileAtomically(output, pieces));
}

async function* textOf(stream: OpenStream, format: Format, target: Target): AsyncIterable<string> {
  if (format === 'json') yield* jsonText(stream);
  else if (format === 'jsonl') yield* jsonLinesText(stream);
  else if (format === 'csv' || format === 'tsv') yield* csvText(stream, format === 'csv' ? ',' : '\t');
  else {
    const { tableText } = await import('./writers/table.js');
    const screen = outputOf(target) === undefined ? ((target.stdout ?? process.stdout) as WriteStream) : undefined;
    const hasColours = screen?.isTTY === true && screen.hasColors();
    yield* tableText(stream, { width: screen?.columns || WIDTH_WITHOUT_TERMINAL, hasColours });
  }
}
