import type { ExportFormat } from '../../src/server/workbench/data/export.js';
import { send, type Dataset } from '../shell/api.js';
import { inform } from '../shell/Notices.js';
import { download } from '../ui/download.js';
import type { MenuItem } from '../ui/Menu.js';
import { counted } from '../ui/wording.js';

export type { ExportFormat };

const LABELS: Readonly<Record<ExportFormat, string>> = {
  csv: 'CSV',
  xlsx: 'Excel',
  json: 'JSON',
  jsonl: 'JSON Lines',
  tsv: 'TSV',
  xml: 'XML',
  sqlite: 'SQLite',
};

export function exportItems(onFormat: (format: ExportFormat) => void): MenuItem[] {
  const formats = Object.keys(LABELS) as ExportFormat[];
  return formats.map((format) => ({ label: LABELS[format], hint: `.${format}`, onChoose: () => onFormat(format) }));
}

/** Downloads the `rows` in their order, or else all. */
export async function exportTable(
  { id, size }: Dataset,
  name: string,
  format: ExportFormat,
  rows?: readonly number[],
): Promise<void> {
  const response = await send('POST', `workbench/tables/${id}/export`, { format, rows });
  download(`${name}.${format}`, await response.blob());
  inform(`Exported ${counted(rows?.length ?? size, 'record')} as ${name}.${format}`);
}
