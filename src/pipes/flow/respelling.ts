// Version 0.1.0 read some values wrongly, and stored them so. That the same page now gives another value is no news.
// It kept no pages, so a difference is excused only where today's text explains it.
import { getField, isFields, type DataRecord, type Provenance, type Value } from '../../records/record.js';
import { changeOf, matchRecords, type Change } from '../changes/compare.js';
import { withDigest, type Snapshot } from '../state/snapshots.js';

/** A number in a spelling that both versions read alike, but for the meaning of its marks. */
const FIGURE = /\d+(?:[.,'\s]\d{3}(?!\d))*(?:[.,]\d+)?/g;

export const isOfFirstVersion = (stored: Snapshot | undefined): boolean => !!stored && stored.scope === undefined;

/** `stored` as it would have been read today. `origins` are those of the records of `read`, where they are known. */
export function respelled(
  original: Snapshot,
  read: Snapshot,
  origins: readonly (Provenance | undefined)[] = [],
): { snapshot: Snapshot; differences: Change[] } {
  const stored = withColumnsOf(read, original);
  // Texts come first, since the key may be one.
  const records = stored.records.map(textRespeller(read));
  const places = new Map(records.map((record, index) => [record, index]));
  const differences: Change[] = [];
  for (const [index, { record, old, fields }] of matchRecords({ ...stored, records }, read).pairs.entries()) {
    if (!old) continue;
    for (const field of fields) {
      const now = getField(record, field);
      if (isMisreading(getField(old, field), now, origins[index]?.[field]?.text)) old[field] = now;
    }
    const was = stored.records[places.get(old)!]!;
    const altered = Object.keys(old).filter((field) => old[field] !== was[field]);
    if (altered.length > 0) differences.push({ ...changeOf('changed', record, read), old: was, fields: altered });
  }
  // A new digest also makes each stage compare like with like, since stages have changed too.
  return { snapshot: withDigest({ ...stored, records }), differences };
}

const flattened = (text: string): string => text.normalize('NFKC').replaceAll('−', '-');

/** A table's heading may have raised figures too, as in `Area (m²)`. */
function withColumnsOf(read: Snapshot, stored: Snapshot): Snapshot {
  const names = new Map(read.columns.map(({ name }) => [flattened(name), name]));
  const renamed = (old: string): string =>
    read.columns.some(({ name }) => name === old) ? old : (names.get(flattened(old)) ?? old);
  const moves = new Map(stored.columns.map(({ name }) => [name, renamed(name)]));
  return {
    ...stored,
    columns: stored.columns.map((column) => ({ ...column, name: moves.get(column.name)! })),
    key: stored.key.map(renamed),
    records: stored.records.map((record) =>
      Object.fromEntries(Object.entries(record).map(([name, value]) => [moves.get(name) ?? name, value])),
    ),
  };
}

/** Gives a copy of a stored record with its figures raised where `read` has them so, as in `m²` for `m2`. */
function textRespeller(read: Snapshot): (record: DataRecord) => DataRecord {
  const texts = new Set(read.records.flatMap(Object.values).flat() as Value[]);
  const spellings = new Map(
    [...texts].flatMap((text) => (typeof text === 'string' ? [[flattened(text), text] as const] : [])),
  );
  const respell = (value: Value): Value => {
    if (Array.isArray(value)) return value.every((item) => respell(item) === item) ? value : value.map(respell);
    return typeof value === 'string' && !texts.has(value) ? (spellings.get(flattened(value)) ?? value) : value;
  };
  return (record) => Object.fromEntries(Object.entries(record).map(([name, value]) => [name, respell(value)]));
}

function amountOf(value: Value): number | undefined {
  const amount = isFields(value) ? value.amount : value;
  return typeof amount === 'number' ? Math.abs(amount) : undefined;
}

/** The same for `1.299`, `1299` and `12.990`. */
const digitsOf = (figure: number | string): string =>
  String(figure)
    .replace(/\D/g, '')
    .replace(/^0+|0+$/g, '');

function isMisreading(old: Value, now: Value, text = typeof now === 'string' ? now : undefined): boolean {
  const [was, is] = [amountOf(old), amountOf(now)];
  // A mark, raised cents or a word for millions had another meaning.
  if (was && is && digitsOf(was) === digitsOf(is) && Math.abs(Math.log10(was / is)) > 1.5) return true;
  if (text === undefined) return false;
  // It had stayed text.
  if (typeof old === 'string') return typeof now !== 'string' && flattened(old) === flattened(text);
  // A currency was unknown, or every dollar was that of the United States.
  if (isFields(old) && is !== undefined && was === is)
    return !old.currency || (old.currency === 'USD' && text.includes('$'));
  const figures = (flattened(text).match(FIGURE) ?? []).map(digitsOf);
  // Where the text spells today's amount plainly, both versions would have found that.
  if (is !== undefined && figures.includes(digitsOf(is))) return false;
  // Otherwise it is in parts, or one of several, and the first version took a part or nothing.
  return was === undefined ? old === null && is !== undefined : figures.includes(digitsOf(was));
}
