// What a pipe has done: its runs, the changes that they found, and the alerts that went out.
import { Bell, GitCompareArrows, History, type LucideIcon } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Change } from '../../src/pipes/changes/compare.js';
import type { NodeRun, PipeRun } from '../../src/pipes/state/history.js';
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
import { Published } from './Published.js';
import type { NamedEntry } from './series.js';
import { Badge, LIVE, pathOf, problemOfDelivery, shown, When } from './wording.js';

interface LogProps<Entry> {
  readonly path: string;
  readonly headers: readonly string[];
  readonly empty: readonly [icon: LucideIcon, title: string, text: string];
  cellsOf(entry: Entry): ReactNode[];
}

const MOST_CHANGES_SHOWN = 3;
const PAGE_LENGTH = 100;

function Log<Entry extends { id: number | string }>({
  path,
  headers,
  empty: [icon, title, text],
  cellsOf,
}: LogProps<Entry>): ReactNode {
  /** The last id of each newer page. */
  const [ends, setEnds] = useState<Entry['id'][]>([]);
  const query = new URLSearchParams({
    limit: String(PAGE_LENGTH + 1),
    ...(ends.length > 0 && { before: String(ends.at(-1)) }),
  });
  const { answer, problem } = useAnswer<Entry[]>(`${path}${path.includes('?') ? '&' : '?'}${query}`, LIVE);
  if (!answer) return <Awaiting problem={problem} />;
  const [entries, hasOlder] = [answer.slice(0, PAGE_LENGTH), answer.length > PAGE_LENGTH];
  if (entries.length === 0 && ends.length === 0)
    return (
      <Empty icon={icon} title={title}>
        {text}
      </Empty>
    );
  return (
    <>
      <div className="scroll" tabIndex={0} role="group" aria-label="Entries, the latest first">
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
      {(hasOlder || ends.length > 0) && (
        <div className="bar pages">
          <span className="muted spacer">Page {ends.length + 1}</span>
          <Button disabled={ends.length === 0} onClick={() => setEnds(ends.slice(0, -1))}>
            Newer
          </Button>
          <Button disabled={!hasOlder} onClick={() => setEnds([...ends, entries.at(-1)!.id])}>
            Older
          </Button>
        </div>
      )}
    </>
  );
}

function outcomeOf({
  outcome,
  records,
  added,
  removed,
  changed,
  ignored = 0,
  unconfirmed = 0,
  problem,
}: NodeRun): string {
  if (problem) return sentenceOf(problem);
  const counts = Object.entries({ added, removed, changed, ignored, 'missing, until confirmed': unconfirmed }).flatMap(
    ([kind, count]) => (count > 0 ? `${count} ${kind}` : []),
  );
  return `${counted(records, 'record')}, ${counts.join(', ') || (outcome === 'baseline' ? 'a first reading' : outcome)}`;
}

export function Runs({ pipe }: { pipe: PipeDetails }): ReactNode {
  const cellsOf = ({ startedAt, ok, trigger, seconds, nodes }: PipeRun & { id: number }): ReactNode[] => [
    <When time={startedAt} />,
    <span className={`badge ${ok ? 'good' : 'bad'}`}>{ok ? 'ok' : 'failed'}</span>,
    trigger === 'schedule' ? 'the schedule' : 'a request',
    `${seconds.toFixed(1)}\u00a0s`,
    nodes.map((node) => (
      <div key={node.node}>
        {node.node}: <span className="muted">{outcomeOf(node)}</span>
        {node.ignoredSamples?.map((line, index) => (
          <div key={index} className="muted">
            Ignored: {line}
          </div>
        ))}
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
  change: { record, old, fields, currencies = {} },
}: {
  change: Pick<Change, 'record' | 'old' | 'fields'> & Partial<Pick<NamedEntry, 'currencies'>>;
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
      <span className="muted">{field}</span>{' '}
      <del>{shown(old[field], old.currency === record.currency ? currencies[field] : undefined)}</del>{' '}
      <ins>{shown(record[field], currencies[field])}</ins>
    </span>
  ));
}

export function Changes({ pipe }: { pipe: PipeDetails }): ReactNode {
  const cellsOf = (entry: NamedEntry): ReactNode[] => [
    <When time={entry.at} />,
    entry.node,
    <Badge>{entry.kind}</Badge>,
    entry.name,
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
      {changes.slice(0, MOST_CHANGES_SHOWN).map(({ key, name = key, kind, ...change }, index) => (
        <div key={index}>
          {name} {kind !== 'changed' && <Badge>{kind}</Badge>} <Difference change={change} />
        </div>
      ))}
      {changes.length > MOST_CHANGES_SHOWN && (
        <div className="muted">and {changes.length - MOST_CHANGES_SHOWN} more</div>
      )}
      {error && (
        <div className="row">
          <span className="muted">{sentenceOf(problemOfDelivery(error))}</span>
          <Button onClick={() => ask('POST', `deliveries/${id}/retry`).catch(report)}>Try again</Button>
        </div>
      )}
    </>,
  ];
  const empty = [Bell, 'No alerts yet', 'Each message that a delivery sends is listed here.'] as const;
  return (
    <>
      {pipe.deliveries
        .filter(({ kind }) => kind === 'atom')
        .map(({ name }) => (
          <div key={name} className="bar feed">
            <span className="muted">Feed of {name}</span>
            <Published pipe={pipe} delivery={name} />
          </div>
        ))}
      <Log
        path={`deliveries?${new URLSearchParams({ pipe: pipe.name })}`}
        headers={['When', 'Delivery', 'State', 'Message']}
        empty={empty}
        cellsOf={cellsOf}
      />
    </>
  );
}
