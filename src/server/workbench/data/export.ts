import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeRecords } from '../../../formats/write.js';
import type { RecordTable } from '../../../records/record.js';
import { reporterOf } from '../../../syntax/reporter.js';

export const EXPORT_FORMATS = ['csv', 'xlsx', 'json', 'jsonl', 'tsv', 'xml', 'sqlite'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

/** The file that `-o` would write. */
export async function exportOf(table: RecordTable, format: ExportFormat): Promise<Buffer> {
  const folder = await mkdtemp(join(tmpdir(), 'wrapsmith-'));
  try {
    const output = join(folder, `records.${format}`);
    await writeRecords(table, { output, allowEmpty: true }, reporterOf({}));
    return await readFile(output);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
