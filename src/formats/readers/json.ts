import { getField, isFields, type Fields, type Value } from '../../records/record.js';
import { WrapsmithError, type Problem } from '../../syntax/problem.js';
import { placeAt } from '../../syntax/source.js';
import type { RawTable } from './grid.js';
import { tableOfGrid } from './header.js';

const DEEPEST_NESTING = 100;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** Reads a list of records or of rows, an object around one such list, or a value a line. */
export function readJson(written: string, file: string, warn: (problem: Problem) => void): RawTable {
  const { items, lines } = itemsOf(written, file);
  items.forEach((item, index) => {
    if (nestsTooDeep(item, 0)) throw refusal(file, `item ${index + 1} is nested more than ${DEEPEST_NESTING} deep`);
  });
  if (items.length > 0 && items.every(Array.isArray)) return tableOfGrid({ rows: items, lines }, file, warn);
  const odd = items.findIndex((item) => !isFields(item));
  if (odd >= 0) throw refusal(file, `item ${odd + 1} is not an object`);

  const records = items as Fields[];
  const names = new Set(keysInOrder(written, records[0]));
  for (const record of records) for (const name in record) names.add(name);
  return {
    names: [...names],
    values: [...names].map((name) => records.map((record) => getField(record, name))),
    lines,
  };
}

function itemsOf(written: string, file: string): { items: Value[]; lines: number[] } {
  const [first = '', second = ''] = written.trimStart().split(/[\r\n]\s*/, 2);
  if (!first) return { items: [], lines: [] };
  if (/^[{[].*[}\]]\s*$/s.test(first) && /^[{[]/.test(second)) {
    const filled = [...written.split(/\r\n?|\n/).entries()].filter(([, line]) => line.trim());
    return {
      items: filled.map(([index, line]) => parse(line, file, index + 1)),
      lines: filled.map(([index]) => index + 1),
    };
  }
  const whole = parse(written, file);
  const items = isFields(whole) && !/\.(?:jsonl|ndjson)$/i.test(file) ? listIn(whole, file) : [whole].flat();
  return { items, lines: items.map((_, index) => index + 1) };
}

function listIn(object: Fields, file: string): Value[] {
  const { columns, rows } = object;
  if (Array.isArray(columns) && Array.isArray(rows) && rows.every(Array.isArray)) return [columns, ...rows];
  const lists = Object.entries(object).filter(([, member]) => Array.isArray(member) && isFields(member[0]));
  if (lists.length > 1)
    throw refusal(file, `it holds several lists of records (${lists.map(([name]) => name).join(', ')})`);
  return (lists[0]?.[1] as Value[] | undefined) ?? [object];
}

function parse(text: string, file: string, line?: number): Value {
  try {
    const value = JSON.parse(text) as Value;
    if (!/\d{16}/.test(text)) return value;
    // A number cannot hold an identifier of this length, so it becomes text.
    return JSON.parse(
      text.replace(STRING_OR_NUMBER, (token) => (/^-?\d{16,}$/.test(token) ? `"${token}"` : token)),
    ) as Value;
  } catch (error) {
    const [, reason, position] = /^(.*?)(?: in JSON at position (\d+).*)?$/s.exec((error as Error).message)!;
    const place = position === undefined ? { file } : placeAt({ file, text }, Number(position));
    throw new WrapsmithError({
      code: 'bad-json',
      at: line === undefined ? place : { ...place, line },
      cause: `this is not JSON: ${reason!.replace(/^./, (letter) => letter.toLowerCase()).replace(/ is not valid JSON$/, '')}`,
      remedy: 'JSON allows no comments, no single quotes and no comma after the last item',
    });
  }
}

/** The record's keys as the file orders them. An object would put a key such as `2024` first. */
function keysInOrder(written: string, record: Fields = {}): string[] {
  const names = Object.keys(record);
  if (!/^\d+$/.test(names[0] ?? '')) return names;
  const offsets = new Map(names.map((name) => [name, written.indexOf(`${JSON.stringify(name)}:`)]));
  return names.sort((a, b) => offsets.get(a)! - offsets.get(b)!);
}

function nestsTooDeep(value: Value, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === DEEPEST_NESTING || Object.values(value).some((member) => nestsTooDeep(member, depth + 1));
}

function refusal(file: string, cause: string): WrapsmithError {
  return new WrapsmithError({
    code: 'not-a-table',
    at: { file },
    cause,
    remedy: 'Give one list of objects, one for each record',
  });
}
