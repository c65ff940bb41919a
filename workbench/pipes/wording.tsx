import type { ReactNode } from 'react';
import type { Overview } from '../../src/pipes/service/overview.js';
import type { Value } from '../../src/records/record.js';
import type { Problem } from '../shell/api.js';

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

export function statusOf({ problem, paused, nodes, deliveries }: Overview): Status {
  if (problem || paused) return problem ? 'failing' : 'paused';
  return WORST_FIRST.find((status) => [...nodes, ...deliveries].some((part) => part.status === status)) ?? 'healthy';
}

/** The outbox keeps an error as text: its cause, and then any remedy. */
export function problemOfDelivery(error: string): Problem {
  const [cause = '', ...remedies] = error.replace(/\.$/, '').split(/\. (?=[A-Z])/);
  return { code: 'delivery-failed', cause, remedy: remedies.join('. ') };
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

/** Money has the decimals of its currency, as in `49.90 USD`. */
export function amountText(amount: number, currency?: string): string {
  if (!currency || !/^[A-Z]{3}$/.test(currency)) return [amount.toLocaleString('en'), currency].join(' ').trim();
  const { minimumFractionDigits } = new Intl.NumberFormat('en', { style: 'currency', currency }).resolvedOptions();
  return `${amount.toLocaleString('en', { minimumFractionDigits, maximumFractionDigits: 8 })} ${currency}`;
}

export function shown(value: Value | undefined, currency?: string): string {
  const money = Object(value) as { amount?: unknown; currency?: string };
  if (typeof money.amount === 'number') return amountText(money.amount, money.currency);
  if (typeof value === 'number' && currency) return amountText(value, currency);
  if (value === null || value === undefined) return '—';
  return typeof value === 'object'
    ? Object.values(value)
        .map((inner) => shown(inner))
        .join(Array.isArray(value) ? '; ' : ' ')
    : String(value);
}

export const pathOf = (pipe: string, rest = ''): string => `pipes/${encodeURIComponent(pipe)}${rest}`;
export const LIVE = { every: 1500 };
