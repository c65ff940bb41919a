import { tableOfRecords } from '../formats/readers/column-types.js';
import type { Target } from '../formats/target.js';
import { writeRecords } from '../formats/write.js';
import type { DataRecord, RecordStream, Verdict } from '../records/record.js';
import { reporterOf, type ReportOptions } from '../syntax/reporter.js';

export interface SaveOptions extends ReportOptions, Pick<Target, 'format' | 'table' | 'upsert' | 'bom'> {}

/** A generated interface has no index signature, and so is no `DataRecord` to the compiler. */
type AnyRecords = Omit<RecordStream, 'records'> & { readonly records: Iterable<object> | AsyncIterable<object> };

/**
 * Writes a result, or a list of records, as `-o` does, and gives the number of records.
 * With none, the old file stays. So it does if the result's `verdict` says that its run was incomplete.
 */
export async function save(
  result: AnyRecords | readonly object[],
  output: string,
  options: SaveOptions = {},
): Promise<number> {
  const { format, table, upsert, bom } = options;
  const stream = 'records' in result ? (result as RecordStream) : tableOfRecords(result as readonly DataRecord[]);
  const { verdict } = result as { readonly verdict?: Verdict };
  return writeRecords(
    stream,
    { output, format, table, upsert, bom, verdict, newOnly: verdict?.isOnlyCopy },
    reporterOf(options),
  );
}
