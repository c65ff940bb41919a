// Takes messages from the outbox, and notes what came of each attempt.
import { formatProblem, problemOf } from '../../syntax/problem.js';
import { digestOf } from '../changes/dataset.js';
import type { Pipe } from '../definition/pipe.js';
import { contextOf, type Runtime } from '../context.js';
import { withGrantRemedy } from '../grants.js';
import { claimMessage, saveProgress, settleMessage, type Outcome, type QueuedMessage } from '../state/outbox.js';
import { isRegistered } from '../state/register.js';
import { RetryLater } from './attempt.js';
import { Secrets } from './secrets.js';
import { send } from './send.js';

const DEFAULT_RETRIES = 30;
const FIRST_WAIT = 1000;
const LONGEST_WAIT = 3600_000;
/** A daily quota is the longest that a service makes its senders wait. */
const LONGEST_ASKED_WAIT = 86_400_000;
/** Errors that another attempt would only repeat. */
const FINAL_CODES = ['message-refused', 'unknown-delivery'];

/** Makes one attempt, and gives the message as it then stands. Gives nothing if another process has it. */
export async function attemptDelivery(runtime: Runtime, pipe: Pipe, id: string): Promise<QueuedMessage | undefined> {
  const { state, presence } = runtime;
  if (pipe.paused || !(await isRegistered(state, pipe))) return undefined;
  let outcome: Outcome | undefined;
  try {
    const claimed = await claimMessage(state, presence.id, id);
    if (!claimed) return undefined;
    const { queued, progress } = claimed;
    const secrets = new Secrets(runtime.access);
    // Digests, since a recipient may come from a variable.
    const done = new Set(progress.done);
    const save = (notBefore?: number): Promise<void> => saveProgress(state, queued, { done: [...done], notBefore });
    try {
      await send({
        pipe,
        queued,
        secrets,
        context: contextOf(runtime, pipe),
        isDone: (piece) => done.has(digestOf(piece)),
        markDone: (piece) => (done.add(digestOf(piece)), save()),
      });
      outcome = { state: 'sent', due_at: Date.now(), error: null };
    } catch (error) {
      const problem = withGrantRemedy(problemOf(error));
      const { retries = DEFAULT_RETRIES } = pipe.definition.deliver?.[queued.delivery] ?? {};
      const givesUp = queued.attempts > retries || FINAL_CODES.includes(problem.code);
      const asked = error instanceof RetryLater ? Math.ceil(Math.min(error.milliseconds, LONGEST_ASKED_WAIT)) : 0;
      const wait = givesUp ? 0 : Math.max(asked, Math.min(FIRST_WAIT * 2 ** (queued.attempts - 1), LONGEST_WAIT));
      const text = secrets.hide(formatProblem(problem)).replaceAll('\0', '');
      outcome = { state: givesUp ? 'failed' : 'pending', due_at: Date.now() + wait, error: text };
      if (asked > 0) await save(Date.now() + asked);
    }
    return { ...queued, state: outcome.state, error: outcome.error, dueAt: new Date(outcome.due_at).toISOString() };
  } finally {
    await presence.insist(() => settleMessage(state, presence.id, id, outcome));
  }
}
