import { CircleCheck } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Conflict, FusionResult } from '../shell/api.js';
import { Button, Tabs } from '../ui/controls.js';
import { Empty } from '../ui/states.js';

const AT_ONCE = 50;
const GROUNDS: Readonly<Record<Conflict['ground'], string>> = {
  choice: 'your choice',
  trust: 'by trust',
  majority: 'by majority',
  recency: 'the latest',
  order: 'a tie, so the first',
  function: 'by a function',
  unopposed: 'unopposed',
};

export function Conflicts({
  conflicts,
  doubtful,
  onChoose,
}: FusionResult & { onChoose(conflict: string, row: string): void }): ReactNode {
  const [view, setView] = useState<'Conflicts' | 'Doubtful matches'>('Conflicts');
  const [count, setCount] = useState(AT_ONCE);
  const conflictRow = ({ id, record, field, ground, chosen, candidates }: Conflict): ReactNode => (
    <li key={id} className="conflict">
      <div className="clipped">
        <strong>{record}</strong>
        <div className="muted">
          {field}{' '}
          <span className={`badge ${{ order: 'warning', choice: 'good' }[ground as string] ?? ''}`}>
            {GROUNDS[ground]}
          </span>
        </div>
      </div>
      <div className="candidates" role="group" aria-label={`${field} of ${record}`}>
        {candidates.map(({ row, text }) => (
          <button key={row} className="card" aria-pressed={row === chosen} onClick={() => onChoose(id, row)}>
            {text}
            <small className="muted">{row}</small>
          </button>
        ))}
      </div>
    </li>
  );
  const pairRow = ({ rows, names, confidence, merged }: FusionResult['doubtful'][number]): ReactNode => (
    <li key={rows.join()} className="conflict">
      <div>
        <span className={`badge ${merged ? 'good' : ''}`}>{merged ? 'merged' : 'kept apart'}</span>{' '}
        {Math.round(confidence * 100)}% sure
      </div>
      <div className="candidates">
        {names.map((name, side) => (
          <div key={side} className="card">
            {name}
            <small className="muted">{rows[side]}</small>
          </div>
        ))}
      </div>
    </li>
  );
  const total = view === 'Conflicts' ? conflicts.length : doubtful.length;
  return (
    <>
      <div className="bar top">
        <Tabs
          label="Review"
          names={['Conflicts', 'Doubtful matches']}
          counts={{ Conflicts: conflicts.length, 'Doubtful matches': doubtful.length }}
          current={view}
          onChange={setView}
        />
      </div>
      {total === 0 ? (
        <Empty icon={CircleCheck} title="Nothing to review" />
      ) : (
        <ul className="scroll" tabIndex={0} aria-label={view}>
          {view === 'Conflicts' ? conflicts.slice(0, count).map(conflictRow) : doubtful.slice(0, count).map(pairRow)}
          {total > count && (
            <li className="padded">
              <Button onClick={() => setCount(count + AT_ONCE)}>Show more</Button>
            </li>
          )}
        </ul>
      )}
    </>
  );
}
