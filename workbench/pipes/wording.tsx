import type { ReactNode } from 'react';
import type { Overview } from '../../src/pipes/service/overview.js';
import type { Value } from '../../src/records/record.js';

export type Status = Overview['nodes'][number]['status'];

export const TONES: Readonly<Record<string, string>> = {
  ...{ healthy: 'good', added: 'good', sent: 'good', applied: 'good' },
  ...{ late: 'warning', changed: 'warning', pending: 'warning', proposed: 'warning' },
  ...{ failing: 'bad', failed: 'bad', removed: 'bad' },
};
const WORST_FIRST: readonly Status[] = ['failing', 'late', 'running', 'new'];
const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
  ['second', 1],
] as const;

export function statusOf({ problem, nodes }: Overview): Status {
  return problem
    ? 'failing'
    : (WORST_FIRST.find((status) => nodes.some((node) => node.status === status)) ?? 'healthy');
}

export function Badge({ children }: { children: string }): ReactNode {
  return <span className={`badge ${TONES[children] ?? ''}`}>{children}</span>;
}

export function When({ time }: { time?: string }): ReactNode {
  if (!time) return <span className="muted">never</span>;
  const seconds = (Date.parse(time) - Date.now()) / 1000;
  const [unit, length] = UNITS.find(([, size]) => Math.abs(seconds) >= size) ?? UNITS[3];
  return (
    <time dateTime={time} title={new Date(time).toLocaleString()}>
      {new Intl.RelativeTimeFormat('en', { numeric: 'auto' }).format(Math.round(seconds / length), unit)}
    </time>
  );
}

export function shown(value: Value | undefined): string {
  if (value === null || value === undefined) return '—';
  return typeof value === 'object'
    ? Object.values(value)
        .map(shown)
        .join(Array.isArray(value) ? '; ' : ' ')
    : String(value);
}

export const pathOf = (pipe: string, rest = ''): string => `pipes/${encodeURIComponent(pipe)}${rest}`;
export const LIVE = { every: 1500 };
