import type { Fields } from '../../records/record.js';
import type { State, Tables } from './tables.js';

export interface Repair {
  readonly id: string;
  readonly pipe: string;
  readonly node: string;
  readonly at: string;
  readonly state: Tables['pipe_repairs']['state'];
  /** The wrapper's file, as the pipe names it, with its old and its new text. */
  readonly wrapper: string;
  readonly before: string;
  readonly after: string;
  readonly diff: string;
  readonly confidence: number;
  /** The first records that the repaired wrapper reads. */
  readonly samples: readonly Fields[];
  /** The fields that could not be found again, and that the new text does without. */
  readonly dropped?: readonly string[];
  /** Set from before a run applies it by itself, until that run's notice is in the outbox. */
  readonly isUntold?: boolean;
  /** Once it is applied: the file that keeps the old text. */
  readonly backup?: string;
}

export async function saveRepair(state: State, repair: Repair): Promise<void> {
  const { id, pipe, node } = repair;
  const changing = { state: repair.state, at: Date.parse(repair.at), repair: JSON.stringify(repair) };
  await state
    .insertInto('pipe_repairs')
    .values({ id, pipe, node, ...changing })
    .onConflict((conflict) => conflict.column('id').doUpdateSet(changing))
    .execute();
}

/** The latest first. */
export async function listRepairs(
  state: State,
  filter: Partial<Pick<Repair, 'id' | 'pipe' | 'node' | 'state'>>,
): Promise<Repair[]> {
  const matching = state.selectFrom('pipe_repairs').where((row) => row.and(filter));
  const rows = await matching.select(['pipe', 'node', 'repair']).orderBy('at', 'desc').execute();
  return rows.map(({ repair, ...names }) => ({ ...(JSON.parse(repair) as Repair), ...names }));
}

export async function noteRepairsTold(transaction: State, pipe: string, node: string): Promise<void> {
  for (const repair of await listRepairs(transaction, { pipe, node })) {
    if (repair.isUntold) await saveRepair(transaction, { ...repair, isUntold: undefined });
  }
}

/** Forgets what was proposed or rejected, for a source that works again or has a newer proposal. */
export async function withdrawRepairs(state: State, pipe: string, node: string): Promise<void> {
  const open = state.deleteFrom('pipe_repairs').where((row) => row.and({ pipe, node }));
  await open.where('state', '!=', 'applied').execute();
}
