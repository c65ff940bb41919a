// Takes messages from the outbox, and notes what came of each attempt.
import { formatProblem, problemOf } from '../../syntax/problem.js';
import type { Pipe } from '../definition/pipe.js';
import { contextOf, type Runtime } from '../context.js';
import { withGrantRemedy } from '../grants.js';
import { claimParcel, settleParcel, type QueuedMessage } from '../state/outbox.js';
import { Secrets } from './secrets.js';
import { send } from './send.js';

const DEFAULT_RETRIES = 30;
const FIRST_WAIT = 1000;
const LONGEST_WAIT = 3600_000;
/** Errors that another attempt would only repeat. */
const FINAL_CODES = ['message-refused', 'unknown-delivery'];

/** Makes one attempt, and gives the message as it then stands. Gives nothing if another process has it. */
export async function attemptDelivery(runtime: Runtime, pipe: Pipe, id: string): Promise<QueuedMessage | undefined> {
  const { state, presence } = runtime;
  let outcome: Parameters<typeof settleParcel>[3];
  try {
    const parcel = await claimParcel(state, presence.id, id);
    if (!parcel) return undefined;
    const secrets = new Secrets(runtime.access);
    try {
      await send({ pipe, parcel, state, secrets, context: contextOf(runtime, pipe) });
      outcome = { state: 'sent', due_at: Date.now(), error: null };
    } catch (error) {
      const problem = withGrantRemedy(problemOf(error));
      const { retries = DEFAULT_RETRIES } = pipe.definition.deliver?.[parcel.delivery] ?? {};
      const givesUp = parcel.attempts > retries || FINAL_CODES.includes(problem.code);
      const wait = givesUp ? 0 : Math.min(FIRST_WAIT * 2 ** (parcel.attempts - 1), LONGEST_WAIT);
      const text = secrets.hide(formatProblem(problem)).replaceAll('\0', '');
      outcome = { state: givesUp ? 'failed' : 'pending', due_at: Date.now() + wait, error: text };
    }
    return { ...parcel, state: outcome.state, error: outcome.error, dueAt: new Date(outcome.due_at).toISOString() };
  } finally {
    await presence.insist(() => settleParcel(state, presence.id, id, outcome));
  }
}
