// The transactional outbox. A message is written with the data that caused it, and sent afterwards, at least once.
import { randomUUID } from 'node:crypto';
import type { Problem } from '../../syntax/problem.js';
import type { Change } from '../changes/compare.js';
import { isUnclaimed } from './presence.js';
import type { State, Tables } from './tables.js';

export interface Message {
  /** `records` asks for the current records to be published. The last four tell of a node's health. */
  readonly event: 'changes' | 'records' | 'failing' | 'recovered' | 'repaired' | 'redesigned';
  readonly node: string;
  readonly changes: readonly Change[];
  readonly problem?: Problem;
  /** After a repair: the file that keeps the old wrapper. */
  readonly backup?: string;
}

/** One delivery's messages to one subscriber, or to `''`, form a lane, and arrive in order. */
export interface Lane {
  readonly pipe: string;
  readonly delivery: string;
  readonly subscriber: string;
}

export interface Outgoing extends Lane {
  readonly message: Message;
  /** Set for a digest, which waits until then. */
  readonly heldUntil?: number;
}

export interface QueuedMessage extends Lane {
  /** The idempotency key: the same for every attempt. */
  readonly id: string;
  readonly message: Message;
  readonly state: Tables['pipe_outbox']['state'];
  readonly attempts: number;
  readonly createdAt: string;
  /** The time of the next attempt, or of the last. */
  readonly dueAt: string;
  readonly error: string | null;
}

/** How far earlier attempts got. It is stored beside the message, in the same JSON. */
export interface Progress {
  /** The recipients, or the parts of a long message, that need no further attempt. */
  readonly done?: readonly string[];
  /** The time before which the receiver has asked not to be tried. */
  readonly notBefore?: number;
}

export type Outcome = Pick<Tables['pipe_outbox'], 'state' | 'due_at' | 'error'>;

const progressOf = (row: { message: string }): Progress =>
  (JSON.parse(row.message) as { progress?: Progress }).progress ?? {};

function queuedOf(row: Omit<Tables['pipe_outbox'], 'position'>): QueuedMessage {
  const { id, pipe, delivery, subscriber, state, attempts, error } = row;
  const times = { createdAt: new Date(row.created_at).toISOString(), dueAt: new Date(row.due_at).toISOString() };
  const { progress, ...message } = JSON.parse(row.message) as Message & { progress?: Progress };
  return { id, pipe, delivery, subscriber, state, attempts, error, ...times, message };
}

/** Adds a message. A digest or a request to publish joins its like, as long as that has never been attempted. */
export async function enqueue(transaction: State, outgoing: Outgoing, now: number): Promise<void> {
  const { message, heldUntil, ...lane } = outgoing;
  if (heldUntil !== undefined || message.event === 'records') {
    const untried = await transaction
      .selectFrom('pipe_outbox')
      .selectAll()
      .where((row) => row.and({ ...lane, state: 'pending', attempts: 0 }))
      .execute();
    const open = untried.map(queuedOf).findLast((queued) => queued.message.event === message.event);
    const joined = JSON.stringify({ ...message, changes: [...(open?.message.changes ?? []), ...message.changes] });
    // The update locks the row, so that no worker sends it before this transaction's data can be seen.
    const update = transaction.updateTable('pipe_outbox').set({ message: joined }).where('attempts', '=', 0);
    if (open && (await update.where('id', '=', open.id).returning('id').executeTakeFirst())) return;
  }
  const fresh = { id: randomUUID(), state: 'pending', attempts: 0, created_at: now, due_at: heldUntil ?? now } as const;
  await transaction
    .insertInto('pipe_outbox')
    .values({ ...lane, ...fresh, message: JSON.stringify(message) })
    .execute();
}

/** The messages that are due and first in their lanes. A digest that is still gathering holds up nothing. */
export function dueMessages(state: State): Promise<{ id: string; pipe: string }[]> {
  const now = Date.now();
  return state
    .selectFrom('pipe_outbox as own')
    .select(['id', 'pipe'])
    .where('state', '=', 'pending')
    .where('due_at', '<=', now)
    .where(isUnclaimed)
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom('pipe_outbox as earlier')
            .select('earlier.id')
            .where('earlier.state', '=', 'pending')
            .whereRef('earlier.pipe', '=', 'own.pipe')
            .whereRef('earlier.delivery', '=', 'own.delivery')
            .whereRef('earlier.subscriber', '=', 'own.subscriber')
            .whereRef('earlier.position', '<', 'own.position')
            .where((row) => row.or([row('earlier.attempts', '>', 0), row('earlier.due_at', '<=', now)])),
        ),
      ),
    )
    .orderBy('position')
    .execute();
}

export async function claimMessage(
  state: State,
  owner: string,
  id: string,
): Promise<{ queued: QueuedMessage; progress: Progress } | undefined> {
  const row = await state
    .updateTable('pipe_outbox')
    .set((old) => ({ owner, attempts: old('attempts', '+', 1) }))
    .where((own) => own.and({ id, state: 'pending' }))
    .where('due_at', '<=', Date.now())
    .where(isUnclaimed)
    .returningAll()
    .executeTakeFirst();
  return row && { queued: queuedOf(row), progress: progressOf(row) };
}

export async function saveProgress(state: State, { id, message }: QueuedMessage, progress: Progress): Promise<void> {
  const stored = JSON.stringify({ ...message, progress });
  await state.updateTable('pipe_outbox').set({ message: stored }).where('id', '=', id).execute();
}

/** Gives up the claim on a message, with what came of the attempt if one was made. */
export async function settleMessage(state: State, owner: string, id: string, outcome?: Outcome): Promise<void> {
  const claimed = state.updateTable('pipe_outbox').where((row) => row.and({ id, owner }));
  await claimed.set({ ...outcome, owner: null }).execute();
}

/** Makes the messages that wait for another attempt due now. Only one that is named overrides a `Retry-After`. */
export async function hurryMessages(state: State, which: { id: string } | { pipe: string }): Promise<number> {
  const waiting = state.selectFrom('pipe_outbox').where((row) => row.and({ ...which, state: 'pending' }));
  const rows = await waiting.where('attempts', '>', 0).select(['id', 'message']).execute();
  const free = rows.filter((row) => 'id' in which || (progressOf(row).notBefore ?? 0) <= Date.now());
  for (const { id } of free)
    await state.updateTable('pipe_outbox').set({ due_at: Date.now() }).where('id', '=', id).execute();
  return free.length;
}

/** Gives the messages that gave up a new round of attempts, under their old keys. */
export async function reviveMessages(state: State, which: { id: string } | { pipe: string }): Promise<void> {
  const failed = state.updateTable('pipe_outbox').where((row) => row.and({ ...which, state: 'failed' }));
  await failed.set({ state: 'pending', attempts: 1, due_at: Date.now() }).execute();
}

/** The latest first. */
export async function listMessages(
  state: State,
  filter: Partial<Lane & Pick<QueuedMessage, 'state'>>,
  limit: number,
  before?: string,
): Promise<QueuedMessage[]> {
  const matching = state
    .selectFrom('pipe_outbox')
    .selectAll()
    .where((row) => row.and(filter))
    .$if(before !== undefined, (query) =>
      query.where('position', '<', state.selectFrom('pipe_outbox').select('position').where('id', '=', before!)),
    );
  return (await matching.orderBy('position', 'desc').limit(limit).execute()).map(queuedOf);
}

/** For each lane whose last attempt failed, the error. */
export function failingLanes(state: State, pipe?: string): Promise<(Lane & { error: string | null })[]> {
  return state
    .selectFrom('pipe_outbox as own')
    .select(['pipe', 'delivery', 'subscriber', 'error'])
    .where('state', 'in', ['pending', 'failed'])
    .where((row) => row.and({ pipe }))
    .where('error', 'is not', null)
    .where(({ or, eb, not, exists, selectFrom }) => {
      const sentSince = selectFrom('pipe_outbox as later')
        .select('later.id')
        .where('later.state', '=', 'sent')
        .whereRef('later.pipe', '=', 'own.pipe')
        .whereRef('later.delivery', '=', 'own.delivery')
        .whereRef('later.subscriber', '=', 'own.subscriber')
        .whereRef('later.position', '>', 'own.position');
      return or([eb('state', '=', 'pending'), not(exists(sentSince))]);
    })
    .orderBy('position', 'desc')
    .execute();
}
