import type { Ontology } from '../../records/ontology/ontology.js';
import type { Column } from '../../records/record.js';
import { UsageError, type Problem } from '../../syntax/problem.js';
import { suggest } from '../../syntax/suggest.js';
import { squeezed } from '../../values/fold.js';
import type { FusionOptions, FusionSource } from './source.js';

/** Which columns of the sources feed which fields of the result. */
export interface Alignment {
  readonly fields: readonly Column[];
  /** For each source and field, the columns to try in turn. */
  readonly feeds: readonly (readonly (readonly string[])[])[];
}

/** `Unit Price`, `unit_price` and `unitPrice` are one name. */
export const plainName = (name: string): string => squeezed(name) || name;

/** The place of the field that the user named in `option`. */
export function fieldNamed(name: string, fields: readonly Column[], option: string): number {
  const exact = fields.findIndex((field) => field.name === name);
  const found = exact >= 0 ? exact : fields.findIndex((field) => plainName(field.name) === plainName(name));
  if (found >= 0) return found;
  const remedy = suggest(
    name,
    fields.map((field) => field.name),
  );
  throw new UsageError({
    code: 'unknown-field',
    cause: `${option} names "${name}", and there is no such field`,
    remedy,
  });
}

function areSynonyms(one: string, other: string, ontology?: Ontology): boolean {
  const isNamed = (name: string, synonym: string): boolean =>
    ontology?.term(name)?.synonyms.some((known) => plainName(known) === plainName(synonym)) ?? false;
  return isNamed(one, other) || isNamed(other, one);
}

/** With a schema its fields are the result's; otherwise every column is one, under the name first seen. */
export function align(
  sources: readonly FusionSource[],
  options: FusionOptions,
  warn: (problem: Problem) => void,
): Alignment {
  const { schema, ontology, map = {}, updated } = options;
  const tables = sources.map(({ columns }) => columns);
  const targets = new Map(Object.entries(map).map(([column, field]) => [plainName(column), field]));
  for (const [column, field] of Object.entries(map)) {
    fieldNamed(column, tables.flat(), '--map');
    if (schema) fieldNamed(field, schema.fields, '--map');
  }
  const fields: Column[] = [...(schema?.fields ?? [])];
  const feeds = tables.map((columns, source) => {
    const feed: string[][] = [];
    const wantedName = ({ name }: Column): string => targets.get(plainName(name)) ?? name;
    const isFree = (column: Column, at: number): boolean => !feed[at] || targets.has(plainName(column.name));
    const fits: ((column: Column, field: Column) => boolean)[] = [
      (column, field) => column.name === field.name && !targets.has(plainName(column.name)),
      (column, field) => plainName(wantedName(column)) === plainName(field.name),
      (column, field) => areSynonyms(field.name, wantedName(column), ontology),
      // Flat files hold money in two columns.
      (column, field) => field.type === 'number' && column.name === `${field.name}.amount`,
    ];
    const place = (column: Column, fit: (typeof fits)[number]): boolean => {
      const at = fields.findIndex((field, index) => isFree(column, index) && fit(column, field));
      if (at < 0) return false;
      (feed[at] ??= []).push(column.name);
      if (!schema && fields[at]!.type !== column.type) fields[at] = { name: fields[at]!.name };
      return true;
    };
    const strangers = fits.reduce((waiting, fit) => waiting.filter((column) => !place(column, fit)), columns);
    if (!schema) {
      for (const column of strangers) {
        const at = fields.findIndex(({ name }) => name === wantedName(column));
        if (at >= 0) (feed[at] ??= []).push(column.name);
        else feed[fields.push({ ...column, name: wantedName(column), required: undefined }) - 1] = [column.name];
      }
    }
    const unused = strangers.filter(({ name }) => plainName(name) !== plainName(updated ?? ''));
    if (schema && unused.length > 0) {
      warn({
        code: 'column-left-out',
        at: { file: sources[source]!.name },
        cause: `the schema has no field for ${unused.map(({ name }) => `"${name}"`).join(', ')}, so it is left out`,
        remedy: 'Give a column its field with --map COLUMN=FIELD',
      });
    }
    return feed;
  });
  return { fields, feeds: feeds.map((feed) => fields.map((_, at) => feed[at] ?? [])) };
}
