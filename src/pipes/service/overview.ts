import type { Problem } from '../../syntax/problem.js';
import { DELIVERIES, kindOf, SOURCES, STAGES } from '../definition/format.js';
import { canAccept } from '../flow/source-step.js';
import { failingLanes } from '../state/outbox.js';
import { deliveryCounts, nodeStatuses, type DeliveryCount, type NodeStatus } from '../state/status.js';
import type { State } from '../state/tables.js';
import type { CatalogEntry } from './catalog.js';

/** A pipe's graph, and how each part of it fares. */
export interface Overview {
  readonly name: string;
  readonly file: string;
  readonly title: string;
  readonly paused: boolean;
  readonly problem?: Problem;
  readonly nodes: readonly (Omit<NodeStatus, 'pipe'> & {
    kind: string;
    inputs: readonly string[];
    canAccept: boolean;
  })[];
  readonly deliveries: readonly {
    name: string;
    kind: string;
    from: string;
    status: 'healthy' | 'failing';
    error?: string;
  }[];
  readonly outbox: Readonly<Record<DeliveryCount['state'], number>>;
}

export async function overviewsOf(state: State, entries: readonly CatalogEntry[]): Promise<Overview[]> {
  const rows = await nodeStatuses(state, entries.length === 1 ? entries[0]!.name : undefined);
  const statuses = new Map(rows.map(({ pipe, ...status }) => [`${pipe}/${status.node}`, status]));
  const counts = new Map((await deliveryCounts(state)).map(({ pipe, state, count }) => [`${pipe}/${state}`, count]));
  const failing = await failingLanes(state, entries.length === 1 ? entries[0]!.name : undefined);
  return entries.map(({ name, file, pipe, problem }) => {
    const { title = name, paused = false, sources = [], stages = [], deliveries = [] } = pipe ?? {};
    const nodes = [
      ...sources.map(({ name: node, definition }) => ({ node, kind: kindOf(SOURCES, definition)!, inputs: [] })),
      ...stages.map(({ name: node, definition, inputs }) => ({ node, kind: kindOf(STAGES, definition)!, inputs })),
    ];
    const count = (wanted: DeliveryCount['state']): number => counts.get(`${name}/${wanted}`) ?? 0;
    return {
      name,
      file,
      title,
      paused,
      problem,
      nodes: nodes.map((node) => {
        const status = statuses.get(`${name}/${node.node}`);
        return { ...node, status: 'new', ...status, canAccept: canAccept(status?.problem) };
      }),
      deliveries: deliveries.map(({ name: delivery, definition, from }) => {
        const error = failing.find((lane) => lane.pipe === name && lane.delivery === delivery)?.error ?? undefined;
        return {
          name: delivery,
          kind: kindOf(DELIVERIES, definition)!,
          from,
          status: error ? 'failing' : 'healthy',
          error,
        };
      }),
      outbox: { pending: count('pending'), sent: count('sent'), failed: count('failed') },
    };
  });
}
