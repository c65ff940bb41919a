import { ArrowRight, Columns3 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ColumnPair, TableSummary } from '../shell/api.js';
import { Select } from '../ui/controls.js';
import { Empty } from '../ui/states.js';

interface PairsProps {
  readonly tables: readonly TableSummary[];
  /** By table. */
  readonly pairs: Readonly<Record<string, readonly ColumnPair[] | undefined>>;
  /** Gives columns of a table their fields. Null is a field of its own. */
  onPair(table: string, fields: Record<string, string | null>): void;
}

const GROUNDS = { name: 'same name', likeness: 'proposed', choice: 'your choice' };

export const fieldsOf = (tables: readonly TableSummary[], pairs: PairsProps['pairs']): string[] => [
  ...new Set(tables.flatMap(({ id }) => (pairs[id] ?? []).map(({ field }) => field))),
];

/** For each column of the later tables, the field of the earlier ones that it joins. */
export function Pairs({ tables, pairs, onPair }: PairsProps): ReactNode {
  if (tables.length < 2) {
    return (
      <Empty icon={Columns3} title="No columns to pair">
        With one table, Fuse merges its duplicates.
      </Empty>
    );
  }
  const tableOf = ({ id, name }: TableSummary, place: number): ReactNode => {
    const own = pairs[id] ?? [];
    const earlier = fieldsOf(tables.slice(0, place + 1), pairs);
    const pair = (column: string, field: string): void => {
      const displaced = own.filter((other) => other.ground === 'choice' && other.field === field);
      onPair(id, { ...Object.fromEntries(displaced.map((other) => [other.column, null])), [column]: field || null });
    };
    return [
      <h3 key={id} className="heading">
        Columns of {name}
      </h3>,
      ...own.map(({ column, field, ground }) => (
        <div key={`${id} ${column}`} className="pair">
          <span className="clipped" title={column}>
            {column}
          </span>
          <ArrowRight />
          <Select
            aria-label={`Field for ${column} of ${name}`}
            value={ground ? field : ''}
            choices={[['', 'A field of its own'], ...earlier]}
            onChange={(chosen) => pair(column, chosen)}
          />
          {ground && <span className={`badge ${ground === 'likeness' ? 'warning' : ''}`}>{GROUNDS[ground]}</span>}
        </div>
      )),
    ];
  };
  return <div className="scroll padded stack pairs">{tables.slice(1).flatMap(tableOf)}</div>;
}
