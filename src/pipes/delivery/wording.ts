// Puts a message into words, and gathers what its templates may use.
import type { Fields } from '../../records/record.js';
import { formatProblem } from '../../syntax/problem.js';
import type { Change } from '../changes/compare.js';
import { countChanges, describeChange, summarise } from '../changes/describe.js';
import type { MessageDefinition } from '../definition/format.js';
import type { Pipe } from '../definition/pipe.js';
import { renderTemplate } from '../definition/template.js';
import type { Message, QueuedMessage } from '../state/outbox.js';

/** What a `line` template may use besides the record's own fields. */
export const CHANGE_NAMES = ['kind', 'key', 'record', 'old', 'fields', 'subscriber'];

const MOST_LINES = 200;

/** Without a `body`, a webhook sends this as it is. */
export type View = Fields & {
  id: string;
  pipe: string;
  event: string;
  at: string;
  subject: string;
  text: string;
  changes: (Change & { line: string })[];
};

export function headline({ event, node, changes }: Message): string {
  if (event === 'records') return `the records of ${node}`;
  if (event === 'failing') return `${node} is failing`;
  if (event === 'recovered') return `${node} works again`;
  if (event === 'repaired') return `${node} was repaired`;
  return event === 'redesigned' ? `${node} has a new layout` : summarise(countChanges(changes));
}

function preamble({ event, node, problem, backup }: Message): string[] {
  if (event === 'failing') {
    const cause = problem && formatProblem({ ...problem, at: problem.at && { ...problem.at, column: undefined } });
    return [`${node} is failing, and keeps its last good data.`, ...(cause ? [cause] : [])];
  }
  if (event === 'recovered') return [`${node} works again.`];
  if (event === 'repaired')
    return [`${node} has a new layout, and its wrapper was repaired. The old one is ${backup}.`];
  return event === 'redesigned' ? [`${node} has a new layout, which is now the baseline. These lines differ:`] : [];
}

export function viewOf(
  pipe: Pipe,
  definition: MessageDefinition,
  { id, message, subscriber: name, createdAt }: Pick<QueuedMessage, 'id' | 'message' | 'subscriber' | 'createdAt'>,
): View {
  const subscriber = pipe.subscribers.get(name);
  // The user's wording is for changes. It would hide the news that a source is broken.
  const own = message.event === 'changes' ? definition : undefined;
  const changes = message.changes.map((change) => {
    const scope = { subscriber: subscriber ?? null, ...change, ...change.record };
    return { ...change, line: own?.line ? renderTemplate(own.line, scope) : describeChange(change) };
  });
  const more = changes.length > MOST_LINES ? [`… and ${changes.length - MOST_LINES} more`] : [];
  const view: View = {
    id,
    pipe: pipe.name,
    event: message.event,
    from: message.node,
    at: createdAt,
    ...(subscriber && { subscriber }),
    subject: `${pipe.title}: ${headline(message)}`,
    text: [...preamble(message), ...changes.slice(0, MOST_LINES).map(({ line }) => line), ...more].join('\n'),
    count: changes.length,
    changes,
  };
  return own?.subject ? { ...view, subject: renderTemplate(own.subject, view) } : view;
}
