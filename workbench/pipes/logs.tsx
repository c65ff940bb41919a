// What a pipe has done: its runs, the changes that they found, and the alerts that went out.
import { Bell, GitCompareArrows, History, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Change } from '../../src/pipes/changes/compare.js';
import type { HistoryEntry, NodeRun, PipeRun } from '../../src/pipes/state/history.js';
import type { QueuedMessage } from '../../src/pipes/state/outbox.js';
import type { Fields } from '../../src/records/record.js';
import { ask } from '../shell/api.js';
import { report } from '../shell/Notices.js';
import { Button } from '../ui/controls.js';
import { sentenceOf } from '../ui/messages.js';
import { Awaiting, Empty } from '../ui/states.js';
import { useAnswer } from '../ui/useAnswer.js';
import { counted } from '../ui/wording.js';
import type { PipeDetails } from './model.js';
import { Badge, LIVE, pathOf, shown, When } from './wording.js';

interface LogProps<Entry> {
  readonly path: string;
  readonly headers: readonly string[];
  readonly empty: readonly [icon: LucideIcon, title: string, text: string];
  cellsOf(entry: Entry): ReactNode[];
}

const MOST_CHANGES_SHOWN = 3;

function Log<Entry extends { id: number | string }>({
  path,
  headers,
  empty: [icon, title, text],
  cellsOf,
}: LogProps<Entry>): ReactNode {
  const { answer: entries, problem } = useAnswer<Entry[]>(path, LIVE);
  if (!entries) return <Awaiting problem={problem} />;
  if (entries.length === 0)
    return (
      <Empty icon={icon} title={title}>
        {text}
      </Empty>
    );
  return (
    <div className="scroll" tabIndex={0} role="group" aria-label="The latest entries">
      <table className="log">
        <thead>
          <tr>
            {headers.map((header) => (
              <th key={header}>{header}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {entries.map((entry) => (
            <tr key={entry.id}>
              {cellsOf(entry).map((cell, column) => (
                <td key={column}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function outcomeOf({ outcome, records, added, removed, changed, problem }: NodeRun): string {
  if (problem) return sentenceOf(problem);
  const counts = Object.entries({ added, removed, changed }).flatMap(([kind, count]) =>
    count > 0 ? `${count} ${kind}` : [],
  );
  return `${counted(records, 'record')}, ${counts.join(', ') || (outcome === 'baseline' ? 'a first reading' : outcome)}`;
}

export function Runs({ pipe }: { pipe: PipeDetails }): ReactNode {
  const cellsOf = ({ startedAt, ok, trigger, seconds, nodes }: PipeRun & { id: number }): ReactNode[] => [
    <When time={startedAt} />,
    <span className={`badge ${ok ? 'good' : 'bad'}`}>{ok ? 'ok' : 'failed'}</span>,
    trigger === 'schedule' ? 'the schedule' : 'a request',
    `${seconds.toFixed(1)} s`,
    nodes.map((node) => (
      <div key={node.node}>
        {node.node} <span className="muted">{outcomeOf(node)}</span>
      </div>
    )),
  ];
  return (
    <Log
      path={pathOf(pipe.name, '/runs')}
      headers={['Started', 'Result', 'By', 'Took', 'Found']}
      empty={[History, 'No runs yet', 'The first one starts by itself.']}
      cellsOf={cellsOf}
    />
  );
}

function Difference({
  change: { record, old, fields },
}: {
  change: Pick<Change, 'record' | 'old' | 'fields'>;
}): ReactNode {
  if (!old || !fields)
    return (
      <span className="muted">
        {shown(
          Object.entries(record as Fields).flatMap(([name, value]) =>
            name.startsWith('_') || value === null ? [] : [value],
          ),
        )}
      </span>
    );
  return fields.map((field) => (
    <span key={field} className="difference">
      <span className="muted">{field}</span> <del>{shown(old[field])}</del> <ins>{shown(record[field])}</ins>
    </span>
  ));
}

export function Changes({ pipe }: { pipe: PipeDetails }): ReactNode {
  const cellsOf = (entry: HistoryEntry): ReactNode[] => [
    <When time={entry.at} />,
    entry.node,
    <Badge>{entry.kind}</Badge>,
    entry.key,
    <Difference change={entry} />,
  ];
  const empty = [
    GitCompareArrows,
    'No changes yet',
    'The first run is the baseline. What later runs find different is listed here.',
  ] as const;
  return (
    <Log
      path={pathOf(pipe.name, '/changes')}
      headers={['When', 'In', 'Change', 'Record', 'Values']}
      empty={empty}
      cellsOf={cellsOf}
    />
  );
}

const EVENTS = {
  records: 'The current records were published.',
  failing: 'It keeps failing.',
  recovered: 'It works again.',
  repaired: 'Its wrapper was repaired.',
  redesigned: 'The site has changed.',
};

export function Alerts({ pipe }: { pipe: PipeDetails }): ReactNode {
  const cellsOf = ({
    id,
    createdAt,
    delivery,
    state,
    error,
    message: { event, node, changes, problem },
  }: QueuedMessage): ReactNode[] => [
    <When time={createdAt} />,
    delivery,
    <Badge>{state}</Badge>,
    <>
      {event !== 'changes' && (
        <div>
          {node}: {problem ? sentenceOf(problem) : EVENTS[event]}
        </div>
      )}
      {changes.slice(0, MOST_CHANGES_SHOWN).map(({ key, kind, ...change }, index) => (
        <div key={index}>
          {key} {kind !== 'changed' && <Badge>{kind}</Badge>} <Difference change={change} />
        </div>
      ))}
      {changes.length > MOST_CHANGES_SHOWN && (
        <div className="muted">and {changes.length - MOST_CHANGES_SHOWN} more</div>
      )}
      {error && (
        <div className="row">
          <span className="muted">{error}</span>
          <Button onClick={() => ask('POST', `deliveries/${id}/retry`).catch(report)}>Try again</Button>
        </div>
      )}
    </>,
  ];
  const empty = [Bell, 'No alerts yet', 'Each message that a delivery sends is listed here.'] as const;
  return (
    <Log
      path={`deliveries?${new URLSearchParams({ pipe: pipe.name })}`}
      headers={['When', 'Delivery', 'State', 'Message']}
      empty={empty}
      cellsOf={cellsOf}
    />
  );
}
