import { getField, isFields, setField, type DataRecord, type Value } from '../../records/record.js';
import { groupBy } from '../../values/groups.js';
import { fieldAt, showValue, type Dataset } from './dataset.js';
import { calmValue, isAdvert } from './noise.js';

export type Change = {
  kind: 'added' | 'removed' | 'changed';
  /** The record's key, as text. */
  key: string;
  /** The record as it is now, or as it last was. */
  record: DataRecord;
  /** For a changed record: what it was, and which fields differ. */
  old?: DataRecord;
  fields?: string[];
};

/** A dataset with the time at which it was read, against which a clock on the page is recognised. */
export interface DatedDataset extends Dataset {
  readonly readAt: number;
}

export interface Matching {
  /** Each record of the later dataset, in order, with the earlier record that it continues. */
  readonly pairs: readonly { record: DataRecord; old?: DataRecord; fields: string[] }[];
  /** The earlier records that nothing continues. */
  readonly gone: readonly DataRecord[];
}

interface Entry {
  readonly record: DataRecord;
  readonly key: string;
  /** The compared fields, each as JSON. */
  readonly values: readonly string[];
  partner?: Entry;
}

/** Records without a key are the same record if at least this share of their fields agree. */
const LEAST_LIKENESS = 0.5;
/** Pairing by likeness is quadratic, so a larger group is paired in order or not at all. */
const MOST_PAIRS_TRIED = 1_000_000;

/** A record's key as history and messages name it. Without a key, its first field stands in. */
export function keyOf(record: DataRecord, { key, columns }: Dataset): string {
  if (key.length > 0) return key.map((path) => showValue(fieldAt(record, path))).join(' / ');
  return columns.length > 1 ? showValue(getField(record, columns[0]!.name)) : '';
}

export function duplicateKeys(dataset: Dataset): string[] {
  if (dataset.key.length === 0) return [];
  const groups = groupBy(dataset.records, (record) => keyOf(record, dataset));
  return [...groups].flatMap(([key, records]) => (records.length > 1 ? [key] : []));
}

/** Matches records by the later dataset's key, on the fields that both have. Order never matters. */
export function matchRecords(before: DatedDataset, after: DatedDataset): Matching {
  const earlierNames = new Set(before.columns.map(({ name }) => name));
  const names = after.columns.map(({ name }) => name).filter((name) => earlierNames.has(name));
  const fields = names.filter((name) => !after.ignore.includes(name));
  const formOf = (value: Value, path: string, now: number): string => {
    const kept = withoutIgnored(value, path, after.ignore);
    return JSON.stringify(after.exact ? kept : calmValue(kept, path, now));
  };
  const entryOf = (record: DataRecord, now: number): Entry => ({
    record,
    key: after.key.map((path) => formOf(fieldAt(record, path), path, now)).join(),
    values: fields.map((name) => formOf(getField(record, name), name, now)),
  });
  const textOf = (record: DataRecord, paths: readonly string[]): string =>
    JSON.stringify(paths.map((path) => fieldAt(record, path)));

  // Most records are as they were, and need no search for noise.
  const telling = after.key.includes('_source') ? [...names, '_source'] : names;
  const untouched = groupBy(before.records, (record) => textOf(record, telling));
  const twins = after.records.map((record) => untouched.get(textOf(record, telling))?.pop());
  const earlier = [...untouched.values()].flat().map((record) => entryOf(record, before.readAt));
  const later = after.records.map((record, index) => (twins[index] ? undefined : entryOf(record, after.readAt)));

  const earlierByKey = groupBy(earlier, ({ key }) => key);
  const isIdentified = after.key.length > 0 || (before.records.length === 1 && after.records.length === 1);
  for (const [key, group] of groupBy(
    later.filter((entry) => entry !== undefined),
    (entry) => entry.key,
  )) {
    pairEntries(earlierByKey.get(key) ?? [], group, isIdentified ? 0 : LEAST_LIKENESS);
  }
  return {
    pairs: after.records.map((record, index) => {
      const { values = [], partner } = later[index] ?? {};
      if (!partner) return { record, old: twins[index], fields: [] };
      const differs = (name: string, column: number): boolean =>
        values[column] !== partner.values[column] && textOf(record, [name]) !== textOf(partner.record, [name]);
      return { record, old: partner.record, fields: fields.filter(differs) };
    }),
    gone: earlier.filter(({ partner }) => !partner).map(({ record }) => record),
  };
}

export function changesBetween(before: DatedDataset, after: DatedDataset): Change[] {
  const { pairs, gone } = matchRecords(before, after);
  const changes = [
    ...pairs.flatMap(({ record, old, fields }): Change[] => {
      if (!old) return [{ kind: 'added', key: keyOf(record, after), record }];
      return fields.length > 0 ? [{ kind: 'changed', key: keyOf(record, after), record, old, fields }] : [];
    }),
    ...gone.map((record): Change => ({ kind: 'removed', key: keyOf(record, after), record })),
  ];
  return after.exact ? changes : changes.filter(({ record, old = record }) => !(isAdvert(record) && isAdvert(old)));
}

/** Pairs records that share a key: first those that are equal, then each with its nearest. */
function pairEntries(earlier: readonly Entry[], later: readonly Entry[], leastLikeness: number): void {
  const join = (old: Entry | undefined, entry: Entry): void => {
    if (old) [old.partner, entry.partner] = [entry, old];
  };
  const equals = groupBy(earlier, ({ values }) => values.join());
  for (const entry of later) join(equals.get(entry.values.join())?.pop(), entry);
  const [olds, news] = [earlier, later].map((side) => side.filter(({ partner }) => !partner)) as [Entry[], Entry[]];
  if (olds.length * news.length > MOST_PAIRS_TRIED) {
    if (leastLikeness === 0) news.forEach((entry, index) => join(olds[index], entry));
    return;
  }
  const candidates = news.flatMap((entry) =>
    olds
      .map((old) => ({ old, entry, likeness: likenessOf(old, entry) }))
      .filter(({ likeness }) => likeness >= leastLikeness),
  );
  for (const { old, entry } of candidates.sort((a, b) => b.likeness - a.likeness)) {
    if (!old.partner && !entry.partner) join(old, entry);
  }
}

function likenessOf(a: Entry, b: Entry): number {
  return a.values.filter((value, index) => value === b.values[index]).length / a.values.length;
}

/** Leaves out ignored parts of a nested value, such as `seller.rating`. */
function withoutIgnored(value: Value, path: string, ignore: readonly string[]): Value {
  if (!ignore.some((ignored) => ignored.startsWith(`${path}.`))) return value;
  if (Array.isArray(value)) return value.map((item) => withoutIgnored(item, path, ignore));
  if (!isFields(value)) return value;
  const kept = {};
  for (const [name, inner] of Object.entries(value)) {
    if (!ignore.includes(`${path}.${name}`)) setField(kept, name, withoutIgnored(inner, `${path}.${name}`, ignore));
  }
  return kept;
}
