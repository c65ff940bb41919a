import { isFields, setField, type DataRecord, type Value } from '../../records/record.js';
import { groupBy } from '../../values/groups.js';
import { lazy } from '../../values/lazy.js';
import { countsOf } from '../../values/statistics.js';
import { currenciesOf, fieldAt, type Dataset } from './dataset.js';
import { isAddress, keyOf, nameOf, namerOf } from './keys.js';
import { calmValue, isDrift, isTimePassing, type Dated } from './noise.js';

export type Change = {
  kind: 'added' | 'removed' | 'changed';
  /** The record's key, as text. */
  key: string;
  /** What a person calls the record. Messages and history of version 0.1.0 have none. */
  name?: string;
  /** The record as it is now, or as it last was. */
  record: DataRecord;
  /** For a changed record: what it was, and which fields differ. */
  old?: DataRecord;
  fields?: string[];
};

/** A dataset with the time at which it was read, against which a clock on the page is recognised. */
export interface DatedDataset extends Dataset {
  readonly readAt: number;
  /** Where some records stem from other readings: the times of those. */
  readonly alsoReadAt?: readonly number[];
}

/** A record with the earlier one that it continues, and the fields that differ: as news, and as noise. */
interface Pair {
  readonly record: DataRecord;
  readonly old?: DataRecord;
  readonly fields: string[];
  readonly noise: string[];
}

export interface Matching {
  /** One for each record of the later dataset, in order. */
  readonly pairs: readonly Pair[];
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

export function timesOf({ readAt, alsoReadAt = [] }: DatedDataset): number[] {
  return [readAt, ...alsoReadAt];
}

export function changeOf(kind: Change['kind'], record: DataRecord, dataset: Dataset): Change {
  return { kind, key: keyOf(record, dataset), record };
}

/** The later key, unless the earlier records do not have its fields. */
function sharedKey(before: Dataset, after: Dataset): readonly string[] {
  const has = ({ records }: Dataset, path: string): boolean => records.some((record) => fieldAt(record, path) !== null);
  if (after.key.every((path) => has(before, path))) return after.key;
  return before.key.every((path) => has(after, path)) ? before.key : after.key;
}

/** Matches records by their key, on the fields that both datasets have. Order never matters. */
export function matchRecords(before: DatedDataset, after: DatedDataset): Matching {
  const key = sharedKey(before, after);
  const earlierNames = new Set(before.columns.map(({ name }) => name));
  const names = after.columns.map(({ name }) => name).filter((name) => earlierNames.has(name));
  const fields = names.filter((name) => !after.ignore.includes(name));
  const [timesBefore, timesAfter] = [timesOf(before), timesOf(after)];
  const dated = (record: DataRecord, path: string, times: readonly number[]): Dated => ({
    value: withoutIgnored(fieldAt(record, path), path, after.ignore),
    times,
  });
  const entryOf = (record: DataRecord, times: readonly number[]): Entry => {
    const formOf = (path: string): string => {
      const kept = dated(record, path, times);
      return JSON.stringify(after.exact ? kept.value : calmValue(kept, path));
    };
    return { record, key: key.map(formOf).join(), values: fields.map(formOf) };
  };
  const textOf = (record: DataRecord, paths: readonly string[]): string =>
    JSON.stringify(paths.map((path) => fieldAt(record, path)));

  // Most records are as they were, and need no search for noise.
  const telling = key.includes('_source') ? [...names, '_source'] : names;
  const untouched = groupBy(before.records, (record) => textOf(record, telling));
  const twins = after.records.map((record) => untouched.get(textOf(record, telling))?.pop());
  const earlier = [...untouched.values()].flat().map((record) => entryOf(record, timesBefore));
  const later = after.records.map((record, index) => (twins[index] ? undefined : entryOf(record, timesAfter)));

  const earlierByKey = groupBy(earlier, (entry) => entry.key);
  const laterByKey = groupBy(
    later.filter((entry) => entry !== undefined),
    (entry) => entry.key,
  );
  const isIdentified = key.length > 0 || (before.records.length === 1 && after.records.length === 1);
  for (const [text, group] of laterByKey) {
    pairEntries(earlierByKey.get(text) ?? [], group, isIdentified ? 0 : LEAST_LIKENESS);
  }
  if (after.isKeyGuessed) pairMoved(earlier, [...laterByKey.values()].flat(), after);

  const rough = new Set<Value>(after.exact ? [] : [before, after].flatMap(({ roughDates = [] }) => roughDates));
  const pairOf = ({ record, values, key: text }: Entry, partner: Entry): Pair => {
    const old = partner.record;
    // Of several lines that differ only in their ages, nobody can tell which was which.
    const isSure = earlierByKey.get(text)?.length === 1 && laterByKey.get(text)!.length === 1;
    const isNews = (name: string): boolean => {
      const column = fields.indexOf(name);
      const dates = [fieldAt(old, name), fieldAt(record, name)];
      if (dates.some((date) => rough.has(date)) && isDrift(dates, before.readAt, after.readAt)) return false;
      if (column < 0 || values[column] !== partner.values[column]) return column >= 0;
      return (
        isSure && !after.exact && !isTimePassing(dated(old, name, timesBefore), dated(record, name, timesAfter), name)
      );
    };
    const differing = names.filter((name) => textOf(record, [name]) !== textOf(old, [name]));
    const news = differing.filter(isNews);
    return { record, old, fields: news, noise: differing.filter((name) => !news.includes(name)) };
  };
  return {
    pairs: after.records.map((record, index) => {
      const entry = later[index];
      return entry?.partner ? pairOf(entry, entry.partner) : { record, old: twins[index], fields: [], noise: [] };
    }),
    gone: earlier.filter(({ partner }) => !partner).map(({ record }) => record),
  };
}

/** The changes from one dataset to the next, and the differences that count as none. */
export function compare(before: DatedDataset, after: DatedDataset): { changes: Change[]; ignored: Change[] } {
  const { pairs, gone } = matchRecords(before, after);
  const differences = (which: 'fields' | 'noise', { record, old, [which]: fields }: Pair): Change[] =>
    old && fields.length > 0 ? [{ ...changeOf('changed', record, after), old, fields }] : [];
  const changes = [
    ...pairs.flatMap((pair) => (pair.old ? differences('fields', pair) : [changeOf('added', pair.record, after)])),
    ...gone.map((record) => changeOf('removed', record, after)),
  ];
  const namer = lazy(() => namerOf(after));
  return {
    changes: changes.map((change) => ({ ...change, name: namer()(change.record, change.key) })),
    ignored: pairs.flatMap((pair) => differences('noise', pair)),
  };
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

/** A product keeps its name when a shop gives it another address, and a fall in its price must not pass as a new product. */
function pairMoved(earlier: readonly Entry[], later: readonly Entry[], dataset: Dataset): void {
  const [olds, news] = [earlier, later].map((side) =>
    groupBy(
      side.filter(({ partner, record }) => !partner && isAddress(keyOf(record, dataset)) && hasPrice(record)),
      ({ record }) => nameOf(record, keyOf(record, dataset)),
    ),
  );
  if (olds!.size === 0 || news!.size === 0) return;
  const counts = countsOf(dataset.records.map((record) => nameOf(record, keyOf(record, dataset))));
  for (const [name, [entry]] of news!) {
    const [old, rival] = olds!.get(name) ?? [];
    if (old && !rival && counts.get(name) === 1) [old.partner, entry!.partner] = [entry, old];
  }
}

const hasPrice = (record: DataRecord): boolean => Object.keys(currenciesOf(record)).length > 0;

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
