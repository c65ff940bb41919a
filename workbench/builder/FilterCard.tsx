import { Funnel, ListOrdered, Plus, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Edit, Filter, PatternOutline } from '../shell/api.js';
import { report } from '../shell/Notices.js';
import { Button, IconButton } from '../ui/controls.js';
import { ConditionDialog } from './forms/ConditionDialog.js';
import { FilterDialog } from './forms/FilterDialog.js';
import { describeTest, KeepDialog, keeping } from './forms/KeepDialog.js';
import { RangeDialog } from './forms/RangeDialog.js';
import { edit } from './store.js';

type OpenForm = 'filter' | 'range' | { readonly condition?: number };

function Line({
  text,
  kind,
  removal,
  onOpen,
}: {
  text: string;
  kind: string;
  removal: Edit;
  onOpen?(): void;
}): ReactNode {
  return (
    <div className={`row filter-line ${kind}`}>
      <button className="spacer" title={onOpen && `Change this ${kind}`} disabled={!onOpen} onClick={onOpen}>
        <code>{text}</code>
      </button>
      <IconButton icon={X} label={`Remove this ${kind}`} onClick={() => edit(removal).catch(report)} />
    </div>
  );
}

/** One rule: what it extracts, and the conditions on that. */
export function FilterCard({ filter }: { filter: Filter }): ReactNode {
  const { rule, parent, extraction, conditions, range } = filter;
  const [form, setForm] = useState<OpenForm>();
  const close = (): void => setForm(undefined);
  return (
    <div className="card filter">
      <Line
        kind="filter"
        text={extraction?.text ?? `each ${parent}`}
        removal={{ kind: 'remove-filter', rule }}
        onOpen={extraction && (() => setForm('filter'))}
      />
      {conditions.map(({ text }, index) => (
        <Line
          key={index}
          kind="condition"
          text={text}
          removal={{ kind: 'set-condition', rule, index }}
          onOpen={() => setForm({ condition: index })}
        />
      ))}
      {range && (
        <Line
          kind="range"
          text={`matches ${range[0]} to ${range[1]}`}
          removal={{ kind: 'set-range', rule }}
          onOpen={() => setForm('range')}
        />
      )}
      <div className="row filter-actions">
        <Button icon={Plus} look="quiet" onClick={() => setForm({})}>
          Condition
        </Button>
        {!range && (
          <Button icon={ListOrdered} look="quiet" onClick={() => setForm('range')}>
            Range
          </Button>
        )}
      </div>
      {form === 'filter' && <FilterDialog filter={filter} onClose={close} />}
      {form === 'range' && <RangeDialog filter={filter} onClose={close} />}
      {typeof form === 'object' && <ConditionDialog filter={filter} index={form.condition} onClose={close} />}
    </div>
  );
}

/** The tests on a field's value that decide which records stay. */
export function KeepCard({ field }: { field: PatternOutline }): ReactNode {
  const { keep = [] } = field.options;
  const [isAdding, setAdding] = useState(false);
  return (
    <div className="card filter">
      {keep.map((test, index) => (
        <Line
          key={index}
          kind="test"
          text={describeTest(field, test)}
          removal={keeping(field, keep.toSpliced(index, 1))}
        />
      ))}
      <div className="row filter-actions">
        <Button
          icon={Funnel}
          look="quiet"
          title="Keep only some records, by this field"
          onClick={() => setAdding(true)}
        >
          Keep only
        </Button>
      </div>
      {isAdding && <KeepDialog field={field} onClose={() => setAdding(false)} />}
    </div>
  );
}
