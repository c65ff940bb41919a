import type { Health } from './snapshots.js';
import type { State } from './tables.js';

export interface NodeStatus extends Partial<Health> {
  readonly pipe: string;
  readonly node: string;
  /** `new` has never run. `late` should have run a while ago, and has not. */
  readonly status: 'new' | 'healthy' | 'failing' | 'running' | 'late';
  readonly nextRunAt?: string;
}

export interface DeliveryCount {
  readonly pipe: string;
  readonly state: 'pending' | 'sent' | 'failed';
  readonly count: number;
}

const LATE_AFTER = 120_000;

/** The nodes of one pipe, or of all. */
export async function nodeStatuses(state: State, pipe?: string): Promise<NodeStatus[]> {
  const rows = await state
    .selectFrom('pipe_nodes')
    .leftJoin('pipe_workers', 'pipe_workers.id', 'pipe_nodes.owner')
    .select(['pipe', 'node', 'due_at', 'health', 'pipe_workers.id as runner'])
    .where((row) => row.and({ pipe }))
    .execute();
  return rows.map(({ due_at: dueAt, health: stored, runner, ...names }) => {
    const health = stored === null ? undefined : (JSON.parse(stored) as Health);
    const isLate = dueAt !== null && Date.now() - dueAt > LATE_AFTER;
    const status = health?.problem ? 'failing' : runner ? 'running' : isLate ? 'late' : health ? 'healthy' : 'new';
    return { ...names, status, ...health, nextRunAt: dueAt === null ? undefined : new Date(dueAt).toISOString() };
  });
}

export function deliveryCounts(state: State): Promise<DeliveryCount[]> {
  return state
    .selectFrom('pipe_outbox')
    .select(({ fn }) => ['pipe', 'state', fn.countAll<number>().as('count')])
    .groupBy(['pipe', 'state'])
    .execute();
}
