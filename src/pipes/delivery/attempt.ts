import { WrapsmithError } from '../../syntax/problem.js';
import type { PipeContext } from '../context.js';
import type { Pipe } from '../definition/pipe.js';
import type { QueuedMessage } from '../state/outbox.js';
import type { Secrets } from './secrets.js';

/** One try at sending one message. */
export interface Attempt {
  readonly pipe: Pipe;
  readonly queued: QueuedMessage;
  readonly secrets: Secrets;
  readonly context: PipeContext;
  /** Whether this or an earlier attempt has dealt with a recipient, or with one part of a long message. */
  isDone(piece: string): boolean;
  markDone(piece: string): Promise<void>;
}

/** The receiver has asked not to be tried again for a while. */
export class RetryLater extends WrapsmithError {
  constructor(
    cause: string,
    readonly milliseconds: number,
  ) {
    super({ code: 'delivery-failed', cause });
  }
}
