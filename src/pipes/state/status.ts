import type { Health } from './snapshots.js';
import type { State } from './tables.js';

export interface NodeStatus extends Partial<Omit<Health, 'faults'>> {
  readonly pipe: string;
  readonly node: string;
  /** `new` has never run. `late` should have run a while ago, and has not. */
  readonly status: 'new' | 'healthy' | 'failing' | 'running' | 'late' | 'paused';
  readonly nextRunAt?: string;
}

export interface DeliveryCount {
  readonly pipe: string;
  readonly state: 'pending' | 'sent' | 'failed';
  readonly count: number;
}

/** Stands in place of the schedule of a paused pipe's nodes. */
export const PAUSED = '"paused"';
const LATE_AFTER = 120_000;

/** The nodes of one pipe, or of all. */
export async function nodeStatuses(state: State, pipe?: string): Promise<NodeStatus[]> {
  const rows = await state
    .selectFrom('pipe_nodes')
    .leftJoin('pipe_workers', 'pipe_workers.id', 'pipe_nodes.owner')
    .select(['pipe', 'node', 'schedule', 'due_at', 'health', 'pipe_workers.id as runner'])
    .where((row) => row.and({ pipe }))
    .execute();
  return rows.map(({ due_at: dueAt, health: stored, schedule, runner, ...names }) => {
    const health = stored === null ? undefined : (JSON.parse(stored) as Health);
    const isLate = dueAt !== null && Date.now() - dueAt > LATE_AFTER;
    const usual = health?.problem ? 'failing' : runner ? 'running' : isLate ? 'late' : health ? 'healthy' : 'new';
    const status = schedule === PAUSED ? 'paused' : usual;
    const { faults: _faults, ...shown }: Partial<Health> = health ?? {};
    return { ...names, status, ...shown, nextRunAt: dueAt === null ? undefined : new Date(dueAt).toISOString() };
  });
}

export function deliveryCounts(state: State): Promise<DeliveryCount[]> {
  return state
    .selectFrom('pipe_outbox')
    .select(({ fn }) => ['pipe', 'state', fn.countAll<number>().as('count')])
    .groupBy(['pipe', 'state'])
    .execute();
}
