import type { Target } from '../formats/target.js';
import { writeRecords } from '../formats/write.js';
import type { RecordStream } from '../records/record.js';
import { reporterOf, type JobOptions } from './reporter.js';

export interface SaveOptions extends JobOptions, Pick<Target, 'format' | 'table' | 'upsert'> {}

/** Writes a result as `-o` does, and gives the number of records. With none, the old file stays. */
export async function save(result: RecordStream, output: string, options: SaveOptions = {}): Promise<number> {
  const { format, table, upsert } = options;
  return writeRecords(result, { output, format, table, upsert }, reporterOf(options));
}
