import { WrapsmithError } from '../../syntax/problem.js';
import type { Pipe } from '../definition/pipe.js';
import { nextTime } from '../definition/schedule.js';
import { releaseSources, type Claim } from '../state/claims.js';
import { addRun, addSightings, rekeyHistory, type PipeRun } from '../state/history.js';
import { enqueue } from '../state/outbox.js';
import { checkRegistered } from '../state/register.js';
import { noteRepairsTold } from '../state/repairs.js';
import { saveSnapshot } from '../state/snapshots.js';
import { transact, type State } from '../state/tables.js';
import type { Plan } from './plan.js';

export interface Commit {
  readonly pipe: Pipe;
  readonly plan: Plan;
  readonly run: PipeRun;
  /** The revision that the plan builds on. */
  readonly revision: number;
  readonly owner: string;
  readonly claims: readonly Claim[];
}

/**
 * Writes a run's data, history, messages and next times in one transaction, so that a crash loses all or nothing.
 * Gives false if another run of the pipe came first, and the plan must be made again.
 */
export function commitRun(state: State, { pipe, plan, run, revision, owner, claims }: Commit): Promise<boolean> {
  return transact(state, async (transaction) => {
    await checkRegistered(transaction, pipe);
    const advanced = await transaction
      .updateTable('pipe_revisions')
      .set({ revision: revision + 1, published: JSON.stringify(plan.published) })
      .where((row) => row.and({ pipe: pipe.name, revision }))
      .returning('revision')
      .executeTakeFirst();
    if (!advanced) return false;
    const claimed = claims.map(({ node }) => node);
    if ((await releaseSources(transaction, owner, pipe.name, claimed)) < claims.length) {
      const cause = `this run of ${pipe.name} was called off, or another process has taken it over`;
      throw new WrapsmithError({ code: 'claim-lost', cause });
    }

    const now = Date.now();
    for (const { run: own, health, snapshot, hasNewKey, sightings } of plan.nodes) {
      const { node, backup } = own;
      const schedule = pipe.sources.find(({ name }) => name === node)?.schedule;
      await transaction
        .updateTable('pipe_nodes')
        .set({ health: JSON.stringify(health), due_at: (schedule && nextTime(schedule, now)) ?? null })
        .where((row) => row.and({ pipe: pipe.name, node }))
        .execute();
      if (snapshot) await saveSnapshot(transaction, pipe.name, node, snapshot);
      if (snapshot && hasNewKey) await rekeyHistory(transaction, pipe.name, node, snapshot);
      if (backup) await noteRepairsTold(transaction, pipe.name, node);
      await addSightings(transaction, { pipe: pipe.name, node, at: now }, sightings);
    }
    await addRun(transaction, run);
    for (const outgoing of plan.outgoing) await enqueue(transaction, outgoing, now);
    return true;
  });
}
