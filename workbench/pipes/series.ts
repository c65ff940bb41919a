// From the history of records to lines that can be drawn.
import type { HistoryEntry } from '../../src/pipes/state/history.js';
import type { Value } from '../../src/records/record.js';

export type NamedEntry = HistoryEntry & {
  readonly name: string;
  readonly currencies: Readonly<Record<string, string>>;
};

export interface Series {
  readonly key: string;
  readonly name: string;
  /** Each value holds until the next. A record that was removed has none. */
  readonly points: readonly { readonly time: number; readonly value?: number; readonly currency?: string }[];
}

function numberIn(value: Value | undefined): number | undefined {
  const amount = typeof value === 'object' && value !== null && !Array.isArray(value) ? value.amount : value;
  return typeof amount === 'number' ? amount : undefined;
}

export function numericFieldsOf(history: readonly HistoryEntry[]): string[] {
  return [
    ...new Set(
      history.flatMap(({ record }) => Object.keys(record).filter((field) => numberIn(record[field]) !== undefined)),
    ),
  ];
}

/** Those that changed most often come first. */
export function seriesOf(history: readonly NamedEntry[], field: string): Series[] {
  const byKey = new Map<string, { key: string; name: string; points: Series['points'][number][] }>();
  for (const { key, name, kind, at, record, currencies } of history.toReversed()) {
    const { points = [] } = byKey.get(key) ?? {};
    const value = kind === 'removed' ? undefined : numberIn(record[field]);
    if (value !== points.at(-1)?.value) points.push({ time: Date.parse(at), value, currency: currencies[field] });
    if (points.length > 0) byKey.set(key, { key, name, points });
  }
  return [...byKey.values()].sort((a, b) => b.points.length - a.points.length);
}

/** Round values that span the range. */
export function ticksOf(low: number, high: number): number[] {
  const rough = (high - low || Math.abs(high) || 1) / 4;
  const magnitude = 10 ** Math.floor(Math.log10(rough));
  const step = magnitude * [1, 2, 5, 10].find((factor) => factor * magnitude >= rough)!;
  const [first, last] = [Math.ceil(low / step) - 1, Math.floor(high / step) + 1];
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
}
