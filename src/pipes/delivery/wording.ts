// Puts a message into words, and gathers what its templates may use.
import { isFields, type DataRecord, type Fields, type Value } from '../../records/record.js';
import { formatProblem } from '../../syntax/problem.js';
import { redacted } from '../../syntax/redact.js';
import type { Change } from '../changes/compare.js';
import { countChanges, describeChange, summarise } from '../changes/describe.js';
import type { MessageDefinition } from '../definition/format.js';
import type { Pipe } from '../definition/pipe.js';
import { renderTemplate } from '../definition/template.js';
import type { Message, QueuedMessage } from '../state/outbox.js';

/** What a `line` template may use besides the record's own fields. */
export const CHANGE_NAMES = ['kind', 'key', 'record', 'old', 'fields', 'subscriber'];

const MOST_LINES = 200;

/** Without a `body`, a webhook sends this, less the preamble. */
export type View = Fields & {
  id: string;
  pipe: string;
  event: string;
  at: string;
  subject: string;
  text: string;
  /** The lines of the text that stand before those of the changes. */
  preamble: string[];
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

/** `escape` is for all that the pipe's own templates do not say themselves. */
export function viewOf(
  pipe: Pipe,
  definition: MessageDefinition,
  { id, message, subscriber: name, createdAt }: Pick<QueuedMessage, 'id' | 'message' | 'subscriber' | 'createdAt'>,
  escape = (text: string): string => text,
): View {
  const subscriber = pipe.subscribers.get(name);
  // The user's wording is for changes. It would hide the news that a source is broken.
  const own = message.event === 'changes' ? definition : undefined;
  const changes = message.changes.map(redactedChange).map((change) => {
    const shown = mapTexts({ ...change }, escape) as Fields & Change;
    const scope = { subscriber: subscriber ?? null, ...shown, ...shown.record };
    return { ...shown, line: own?.line ? renderTemplate(own.line, scope) : escape(describeChange(change)) };
  });
  const opening = preamble(message).map((line) => escape(redacted(line)));
  const more = changes.length > MOST_LINES ? [`… and ${changes.length - MOST_LINES} more`] : [];
  const view: View = {
    id,
    pipe: pipe.name,
    event: message.event,
    from: message.node,
    at: createdAt,
    ...(subscriber && { subscriber }),
    subject: escape(`${pipe.title}: ${headline(message)}`),
    preamble: opening,
    text: [...opening, ...changes.slice(0, MOST_LINES).map(({ line }) => line), ...more].join('\n'),
    count: changes.length,
    changes,
  };
  return own?.subject ? { ...view, subject: renderTemplate(own.subject, view) } : view;
}

/** The address of a source may hold a key, which is not for those who get its records. */
export function withRedactedSource(record: DataRecord): DataRecord {
  return typeof record._source === 'string' ? { ...record, _source: redacted(record._source) } : record;
}

function redactedChange(change: Change): Change {
  const { key, record, old } = change;
  const source = typeof record._source === 'string' ? record._source : '';
  return {
    ...change,
    key: key.replace(source, redacted),
    record: withRedactedSource(record),
    ...(old && { old: withRedactedSource(old) }),
  };
}

export function mapTexts(value: Value, change: (text: string) => Value): Value {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change));
  if (!isFields(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, mapTexts(inner, change)]));
}
