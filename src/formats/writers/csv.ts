import type { Value } from '../../records/record.js';
import type { OpenTable } from '../batches.js';
import { cellText, flatColumns } from '../flat-columns.js';

/** What a spreadsheet would run as a formula. */
export const FORMULA_START = /^(?:[\t\r]|\s*[=+\-@])/;
const NEGATIVE_NUMBER = /^-[$€£¥]?\d[\d.,\s]*(?:[eE][+-]?\d+)?[%$€£¥]?$/;

export async function* csvText({ columns, batches }: OpenTable, separator = ','): AsyncIterable<string> {
  const flat = flatColumns(columns);
  if (flat.length === 0) return;
  const needsQuotes = new RegExp(`["\r\n${separator}]`);
  const cell = (value: Value): string => {
    if (typeof value === 'number') return String(value);
    let text = cellText(value);
    if (FORMULA_START.test(text) && !NEGATIVE_NUMBER.test(text)) text = `'${text}`;
    return needsQuotes.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };

  yield `${flat.map(({ name }) => cell(name)).join(separator)}\n`;
  for await (const batch of batches) {
    let text = '';
    for (const record of batch) {
      let line = cell(flat[0]!.read(record));
      for (let index = 1; index < flat.length; index++) line += separator + cell(flat[index]!.read(record));
      // Readers skip an empty line, so a lone empty cell is quoted.
      text += `${line || '""'}\n`;
    }
    yield text;
  }
}
