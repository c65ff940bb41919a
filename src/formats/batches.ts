import type { Column, DataRecord, RecordStream } from '../records/record.js';

const BATCH_SIZE = 1000;

/** A table whose first record has been seen. Records come in batches, because awaiting each one is slow. */
export interface OpenTable {
  readonly name: string;
  /** The stream's columns, then what else its first record holds, such as `_source`. */
  readonly columns: readonly Column[];
  readonly key: readonly string[];
  readonly first: DataRecord | undefined;
  readonly batches: AsyncIterable<readonly DataRecord[]>;
}

/** `onBatch` hears the size of each batch that is handed out. */
export async function openTable(stream: RecordStream, onBatch: (size: number) => void): Promise<OpenTable> {
  const { name = '', columns, key = [] } = stream;
  const source = batchesOf(stream.records);
  const start = await source.next();
  const first = start.value?.[0];
  const declared = new Set(columns.map((column) => column.name));
  const extras = Object.keys(first ?? {}).filter((field) => !declared.has(field));

  async function* replay(): AsyncIterable<readonly DataRecord[]> {
    try {
      for (let next = start; !next.done; next = await source.next()) {
        onBatch(next.value.length);
        yield next.value;
      }
    } finally {
      await source.return();
    }
  }

  return { name, columns: [...columns, ...extras.map((field) => ({ name: field }))], key, first, batches: replay() };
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
