import { getField, isFields, type Fields, type Value } from '../../records/record.js';
import { WrapsmithError, type Problem } from '../../syntax/problem.js';
import { placeAt } from '../../syntax/source.js';
import { sum } from '../../values/statistics.js';
import { cellText } from '../flat-columns.js';
import { uniqueNamer } from '../unique-names.js';
import { refuseSparse, type RawTable } from './grid.js';
import { tableOfGrid } from './header.js';

const DEEPEST_NESTING = 100;
const QUOTED_BEFORE_FAULT = 10;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** As the `tables` command prints it. */
type PageTable = Fields & { columns: Value[]; rows: Value[][] };

interface Items {
  readonly items: Value[];
  readonly lines: number[];
  /** The order of the fields, where the items' own keys do not give it. */
  readonly names?: string[];
}

/** Reads a list of records, of rows or of tables, an object around one such list, or a value a line. */
export function readJson(written: string, file: string, warn: (problem: Problem) => void): RawTable {
  const listed = itemsOf(written, file);
  const {
    items,
    lines,
    names: ordered,
  } = listed.items.length > 0 && listed.items.every(isPageTable) ? rowsOf(listed.items, file) : listed;
  items.forEach((item, index) => {
    if (nestsTooDeep(item, 0)) throw refusal(file, `item ${index + 1} is nested more than ${DEEPEST_NESTING} deep`);
  });
  if (items.length > 0 && items.every(Array.isArray)) return tableOfGrid({ rows: items, lines }, file, warn);
  const odd = items.findIndex((item) => !isFields(item));
  if (odd >= 0) throw refusal(file, `item ${odd + 1} is not an object`);

  const records = items as Fields[];
  const sizes = records.map((record) => Object.keys(record).length);
  // The fullest record gives the order, so that a key which the first one lacks does not shift the columns.
  const fullest = sizes.reduce((best, size, index) => (size > sizes[best]! ? index : best), 0);
  const names = new Set(ordered ?? keysInOrder(written, records[fullest]));
  for (const record of records) for (const name in record) names.add(name);
  refuseSparse(records.length, names.size, sum(sizes), file);
  return {
    names: [...names],
    values: [...names].map((name) => records.map((record) => getField(record, name))),
    lines,
  };
}

function itemsOf(written: string, file: string): Items {
  const [first = '', second = ''] = written.trimStart().split(/[\r\n]\s*/, 2);
  // JSON Lines with no record is empty, but JSON never is.
  if (!first && /\.json$/i.test(file)) throw refusal(file, 'it is empty');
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

function isPageTable(item: Value): item is PageTable {
  return isFields(item) && Array.isArray(item.columns) && Array.isArray(item.rows) && item.rows.every(Array.isArray);
}

/** The rows of tables with equal columns, as records that keep their sources and origins. */
function rowsOf(tables: readonly PageTable[], file: string): Items {
  if (new Set(tables.map(({ columns }) => JSON.stringify(columns))).size > 1) {
    const remedy = 'Save one of them, as with `wrapsmith tables --pick 1`';
    throw new WrapsmithError({
      code: 'not-a-table',
      at: { file },
      cause: 'it holds tables with different columns',
      remedy,
    });
  }
  const unique = uniqueNamer();
  const names = tables[0]!.columns.map((name, x) => unique(cellText(name) || `column ${x + 1}`));
  const items = tables.flatMap(({ rows, _source, _provenance }) =>
    rows.map((row, y): Value => {
      const byName = (valueAt: (x: number) => Value | undefined): Fields =>
        Object.fromEntries(
          names
            .map((name, x) => [name, valueAt(x)] as const)
            .filter((entry): entry is [string, Value] => entry[1] !== undefined),
        );
      return {
        ...byName((x) => row[x]),
        ...(_source && { _source }),
        ...(isFields(_provenance) && { _provenance: byName((x) => _provenance[`rows.${y}.${x}`]) }),
      };
    }),
  );
  return { items, lines: items.map((_, index) => index + 1), names };
}

function listIn(object: Fields, file: string): Value[] {
  if (isPageTable(object)) return [object];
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
    const { reason, position } = faultIn(text, (error as Error).message);
    const place = position === undefined ? { file } : placeAt({ file, text }, position);
    throw new WrapsmithError({
      code: 'bad-json',
      at: line === undefined ? place : { ...place, line },
      cause: `this is not JSON: ${reason.replace(/^./, (letter) => letter.toLowerCase())}`,
      remedy: 'JSON allows no comments, no single quotes, no NaN and no comma after the last item',
    });
  }
}

/** V8 gives the place of a fault as a position, or else by quoting the text around it. */
function faultIn(text: string, message: string): { reason: string; position?: number } {
  const [, cause, token, isCut, excerpt] = /^(Unexpected token '(.)'), (\.{3})?"(.*)"/su.exec(message) ?? [];
  if (cause)
    return { reason: cause, position: isCut ? text.indexOf(excerpt!) + QUOTED_BEFORE_FAULT : text.indexOf(token!) };
  const [, reason, position] = /^(.*?)(?: (?:in JSON )?at position (\d+).*)?$/s.exec(message)!;
  return { reason: reason!, position: position === undefined ? undefined : Number(position) };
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
