import type { PageTable } from '../extract/tables/records.js';
import { tableOfRecords } from '../formats/readers/column-types.js';
import { formatOf, type Target } from '../formats/target.js';
import { writeRecords, writeTables } from '../formats/write.js';
import { plainOf, type RecordStream, type Verdict } from '../records/record.js';
import { UsageError } from '../syntax/problem.js';
import { reporterOf, type ReportOptions } from '../syntax/reporter.js';

export interface SaveOptions extends ReportOptions, Pick<Target, 'format' | 'table' | 'upsert' | 'bom'> {}

/** A program's own interface has no index signature, and so is no `DataRecord` to the compiler. */
type AnyRecords = Omit<RecordStream, 'records'> & { readonly records: Iterable<object> | AsyncIterable<object> };

/**
 * Writes a result, a list of records or what `tables` gave, as `-o` does, and gives the number of records.
 * With none, the old file stays. So it does if the result's `verdict` says that its run was incomplete.
 */
export async function save(
  result: AnyRecords | readonly object[],
  output: string,
  options: SaveOptions = {},
): Promise<number> {
  const { table, upsert, bom } = options;
  const { verdict } = (result ?? {}) as { readonly verdict?: Verdict };
  const target = { output, format: options.format, table, upsert, bom, verdict, newOnly: verdict?.isOnlyCopy };
  const format = formatOf(target);
  if (areTables(result) && format !== 'json' && format !== 'jsonl') {
    const { streamsOf } = await import('./tables.js');
    return writeTables(streamsOf(result, [], { format, table }), target, reporterOf(options));
  }
  return writeRecords(streamOf(result), target, reporterOf(options));
}

function areTables(result: unknown): result is PageTable[] {
  const isTable = (each: PageTable): boolean => Array.isArray(each.columns) && Array.isArray(each.rows);
  return Array.isArray(result) && result.length > 0 && result.every(isTable);
}

function streamOf(result: AnyRecords | readonly object[]): RecordStream {
  if (Array.isArray(result)) return tableOfRecords(result.map(plainOf));
  const stream = result as RecordStream | undefined;
  if (Array.isArray(stream?.records)) return { ...stream, records: stream.records.map(plainOf) };
  if (stream?.records) return stream;
  throw new UsageError({
    code: 'not-records',
    cause: 'save takes a list of records or { columns, records }, and this is neither',
    // What `wrapper.run` gives has no verdict, so a partial run would replace the file.
    remedy: 'Give await run(wrapper, pages), or what another call gave once it is awaited',
  });
}
