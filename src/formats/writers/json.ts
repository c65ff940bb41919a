import { isFields, type Column, type Value } from '../../records/record.js';
import type { OpenStream } from '../batches.js';

type Serialiser = (value: Value) => string;

/** A JSON array with a record on each line, so that it streams and diffs well. */
export async function* jsonText({ columns, batches, isEmpty }: OpenStream): AsyncIterable<string> {
  const serialise = serialiserFor(columns);
  let separator = '[\n  ';
  for await (const batch of batches) {
    yield separator + batch.map(serialise).join(',\n  ');
    separator = ',\n  ';
  }
  yield isEmpty ? '[]\n' : '\n]\n';
}

export async function* jsonLinesText({ columns, batches }: OpenStream): AsyncIterable<string> {
  const serialise = serialiserFor(columns);
  for await (const batch of batches) yield `${batch.map(serialise).join('\n')}\n`;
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
