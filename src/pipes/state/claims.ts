// Which sources are due, and who is reading them. A source stays due until a run of it commits.
import { isUnclaimed } from './presence.js';
import type { State } from './tables.js';

export interface Claim {
  readonly node: string;
  readonly dueAt: number | null;
}

/** Sources of one pipe that are due. They are read in one run, so that they cause one message. */
export interface DueRun {
  readonly pipe: string;
  readonly sources: string[];
}

export function nameOfRun({ pipe, sources }: DueRun): string {
  return `${pipe}/${sources.toSorted().join()}`;
}

/** What is due and nobody is reading, the longest waiting first. */
export async function dueRuns(state: State): Promise<DueRun[]> {
  const due = state.selectFrom('pipe_nodes').where('due_at', '<=', Date.now()).where(isUnclaimed);
  const runs = new Map<string, DueRun>();
  for (const { pipe, node } of await due.select(['pipe', 'node']).orderBy('due_at').execute()) {
    if (!runs.get(pipe)?.sources.push(node)) runs.set(pipe, { pipe, sources: [node] });
  }
  return [...runs.values()];
}

/** Claims those of the named sources that are free. With `onlyDue`, they must be due as well. */
export function claimSources(
  state: State,
  owner: string,
  pipe: string,
  nodes: readonly string[],
  onlyDue: boolean,
): Promise<Claim[]> {
  return state
    .updateTable('pipe_nodes')
    .set({ owner })
    .where('pipe', '=', pipe)
    .where('node', 'in', nodes)
    .where(isUnclaimed)
    .$if(onlyDue, (query) => query.where('due_at', '<=', Date.now()))
    .returning(['node', 'due_at as dueAt'])
    .execute();
}

/** Gives up claims, and says how many of them still held. */
export async function releaseSources(
  state: State,
  owner: string,
  pipe: string,
  nodes: readonly string[],
): Promise<number> {
  const claimed = state.updateTable('pipe_nodes').where('pipe', '=', pipe).where('node', 'in', nodes);
  return (await claimed.where('owner', '=', owner).set({ owner: null }).returning('node').execute()).length;
}
