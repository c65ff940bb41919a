import { flatColumns } from '../../formats/flat-columns.js';
import { setField, type Column, type Fields, type Value } from '../../records/record.js';
import type { FusionOptions, FusionSource } from './source.js';

/** Turns a nested field into dotted columns where an option or another source names one of its parts. */
export function unnest(sources: readonly FusionSource[], options: FusionOptions): FusionSource[] {
  const { map = {}, strategies = {}, key = [], match = [], updated = '', schema } = options;
  const named = [...Object.keys(map), ...Object.keys(strategies), ...key, ...match, updated];
  // A schema says itself which fields nest.
  if (!schema) named.push(...sources.flatMap(({ columns }) => columns).map(({ name }) => name));
  const paths = named.filter((name) => name.includes('.')).map((name) => name.toLowerCase());
  const isOpened = ({ name }: Column): boolean => paths.some((path) => path.startsWith(`${name.toLowerCase()}.`));
  return sources.map((source) => {
    const { columns } = source;
    if (!columns.some(isOpened)) return source;
    const parts = flatColumns(columns.filter(isOpened));
    const withParts = <Flat extends Fields>(record: Flat): Flat => {
      const copy = { ...record };
      for (const { name, read } of parts) setField<Value>(copy, name, read(record));
      return copy;
    };
    return {
      ...source,
      columns: columns.flatMap((column): Column | Column[] =>
        isOpened(column)
          ? flatColumns([column]).map(({ name, type, many }) => ({ name, type, ...(many && { many }) }))
          : column,
      ),
      records: source.records.map(withParts),
      written: source.written?.map(withParts),
    };
  });
}
