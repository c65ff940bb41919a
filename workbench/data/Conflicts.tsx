// What a fusion leaves for the user to review.
import { CircleCheck } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Conflict, FusionResult } from '../shell/api.js';
import { Button } from '../ui/controls.js';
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
  price: 'with the price',
};

function Review<Item>(props: { label: string; items: readonly Item[]; rowOf(item: Item): ReactNode }): ReactNode {
  const { label, items, rowOf } = props;
  const [count, setCount] = useState(AT_ONCE);
  if (items.length === 0) return <Empty icon={CircleCheck} title="Nothing to review" />;
  return (
    <ul className="scroll" tabIndex={0} aria-label={label}>
      {items.slice(0, count).map((item, index) => (
        <li key={index} className="conflict">
          {rowOf(item)}
        </li>
      ))}
      {items.length > count && (
        <li className="padded">
          <Button onClick={() => setCount(count + AT_ONCE)}>Show more</Button>
        </li>
      )}
    </ul>
  );
}

interface ConflictsProps {
  readonly conflicts: readonly Conflict[];
  readonly showsTimes: boolean;
  onChoose(conflict: Conflict, candidate: string): void;
}

const dateOf = (time?: string): string => (time?.endsWith('Z') ? new Date(time).toLocaleString() : (time ?? 'no date'));

export function Conflicts({ conflicts, showsTimes, onChoose }: ConflictsProps): ReactNode {
  const rowOf = (conflict: Conflict): ReactNode => {
    const { record, field, ground, chosen, candidates } = conflict;
    return (
      <>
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
          {candidates.map(({ id, row, text, time }) => (
            <button key={row} className="card" aria-pressed={row === chosen} onClick={() => onChoose(conflict, id)}>
              {text}
              <small className="muted">{showsTimes ? `${row}, ${dateOf(time)}` : row}</small>
            </button>
          ))}
        </div>
      </>
    );
  };
  return <Review label="Conflicts" items={conflicts} rowOf={rowOf} />;
}

export function DoubtfulMatches({ pairs }: { pairs: FusionResult['doubtful'] }): ReactNode {
  const rowOf = ({ rows, names, confidence, merged }: (typeof pairs)[number]): ReactNode => (
    <>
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
    </>
  );
  return <Review label="Doubtful matches" items={pairs} rowOf={rowOf} />;
}
