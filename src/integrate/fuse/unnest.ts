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

/**
 * Makes `_source` a column where an option names it: the one that `--map` gives it, or else `source`. A table that has
 * that column already keeps its own, as a list does whose `url` is the `_source` of its detail pages.
 */
export function withSourceColumn(
  sources: readonly FusionSource[],
  options: FusionOptions,
): [readonly FusionSource[], FusionOptions] {
  const { _source: mapped, ...map } = options.map ?? {};
  if (mapped === undefined && !options.key?.includes('_source')) return [sources, options];
  const name = mapped ?? 'source';
  const withColumn = (source: FusionSource): FusionSource => {
    if (source.columns.some((column) => column.name === name)) return source;
    const copied = (rows: FusionSource['records']): FusionSource['records'] =>
      rows.map((row, at) => ({ ...row, [name]: source.records[at]!._source ?? null }));
    const written = source.written && copied(source.written);
    return { ...source, columns: [{ name }, ...source.columns], records: copied(source.records), written };
  };
  const key = options.key?.map((field) => (field === '_source' ? name : field));
  return [sources.map(withColumn), { ...options, map, key }];
}
