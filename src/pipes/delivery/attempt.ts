import type { PipeContext } from '../context.js';
import type { Pipe } from '../definition/pipe.js';
import type { QueuedMessage } from '../state/outbox.js';
import type { State } from '../state/tables.js';
import type { Secrets } from './secrets.js';

/** One try at sending one message. */
export interface Attempt {
  readonly pipe: Pipe;
  readonly parcel: QueuedMessage;
  readonly state: State;
  readonly secrets: Secrets;
  readonly context: PipeContext;
}
