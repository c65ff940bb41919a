import { isFields, type Column, type Value } from '../../records/record.js';
import type { OpenTable } from '../batches.js';

type Serialiser = (value: Value) => string;

/** A JSON array with a record on each line, so that it streams and diffs well. */
export async function* jsonText(tables: AsyncIterable<OpenTable>): AsyncIterable<string> {
  let hasStarted = false;
  for await (const { columns, batches } of tables) {
    const serialise = serialiserFor(columns);
    for await (const batch of batches) {
      yield `${hasStarted ? ',' : '['}\n  ${batch.map(serialise).join(',\n  ')}`;
      hasStarted = true;
    }
  }
  yield hasStarted ? '\n]\n' : '[]\n';
}

export async function* jsonLinesText(tables: AsyncIterable<OpenTable>): AsyncIterable<string> {
  for await (const { columns, batches } of tables) {
    const serialise = serialiserFor(columns);
    for await (const batch of batches) yield `${batch.map(serialise).join('\n')}\n`;
  }
}

/** An object lists keys such as `2024` first. Only then is it slower than `JSON.stringify` to keep the columns' order. */
function serialiserFor(columns: readonly Column[] = []): Serialiser {
  if (!hasIndexName(columns)) return (value) => JSON.stringify(value);
  const members = new Map(columns.map(({ name, children }) => [name, serialiserFor(children)]));
  const serialise: Serialiser = (value) => {
    if (Array.isArray(value)) return `[${value.map(serialise).join(',')}]`;
    if (!isFields(value)) return JSON.stringify(value);
    const names = [...new Set([...members.keys(), ...Object.keys(value)])];
    const pairs = names
      .filter((name) => Object.hasOwn(value, name) && value[name] !== undefined)
      .map((name) => `${JSON.stringify(name)}:${(members.get(name) ?? JSON.stringify)(value[name]!)}`);
    return `{${pairs.join(',')}}`;
  };
  return serialise;
}

function hasIndexName(columns: readonly Column[]): boolean {
  return columns.some(({ name, children = [] }) => /^\d+$/.test(name) || hasIndexName(children));
}
