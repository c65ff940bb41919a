import type { Column, DataRecord, RecordStream } from '../records/record.js';

const BATCH_SIZE = 1000;

/** A stream whose first record has been seen. Records come in batches, because awaiting each one is slow. */
export interface OpenStream {
  /** The stream's columns, then what else its first record holds, such as `_source`. */
  readonly columns: readonly Column[];
  readonly key: readonly string[];
  readonly isEmpty: boolean;
  readonly batches: AsyncIterable<readonly DataRecord[]>;
  /** How many records have been handed out so far. */
  readonly count: number;
}

export async function openStream({ columns, key = [], records }: RecordStream): Promise<OpenStream> {
  const source = batchesOf(records);
  const first = await source.next();
  const declared = new Set(columns.map(({ name }) => name));
  const extras = Object.keys(first.value?.[0] ?? {}).filter((name) => !declared.has(name));

  async function* replay(): AsyncIterable<readonly DataRecord[]> {
    try {
      for (let next = first; !next.done; next = await source.next()) {
        stream.count += next.value.length;
        yield next.value;
      }
    } finally {
      await source.return();
    }
  }

  const allColumns = [...columns, ...extras.map((name) => ({ name }))];
  const stream = { columns: allColumns, key, isEmpty: first.done === true, batches: replay(), count: 0 };
  return stream;
}

async function* batchesOf(records: RecordStream['records']): AsyncGenerator<DataRecord[], void> {
  if (Symbol.asyncIterator in records) {
    // The next record may be minutes away, so none is held back.
    for await (const record of records) yield [record];
    return;
  }
  let batch: DataRecord[] = [];
  for (const record of records) {
    if (batch.push(record) < BATCH_SIZE) continue;
    yield batch;
    batch = [];
  }
  if (batch.length > 0) yield batch;
}
