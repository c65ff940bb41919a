import type { ReactNode } from 'react';
import type { FusionRequest } from '../../src/server/workbench/data/fusion.js';
import type { TableSummary } from '../shell/api.js';
import { Check, Field, Select } from '../ui/controls.js';

/** Tables are named by their ids. `updated` is absent until the user chooses, and empty for the tables' own times. */
export interface Settings extends Omit<FusionRequest, 'sources'> {
  readonly leftOut: readonly string[];
  readonly trusts: Readonly<Record<string, number>>;
}

interface FusionSettingsProps {
  readonly tables: readonly TableSummary[];
  readonly allFields: readonly string[];
  readonly settings: Settings;
  onChange(change: Partial<Settings>): void;
}

export const USUAL_TRUST = 0.5;
const STRATEGIES = [
  ['trust', 'the most trusted source'],
  ['majority', 'the majority'],
  ['recency', 'the latest'],
] as const;

const toggled = (names: readonly string[], name: string): string[] =>
  names.includes(name) ? names.filter((other) => other !== name) : [...names, name];

export function FusionSettings({ tables, allFields, settings, onChange }: FusionSettingsProps): ReactNode {
  const { leftOut, trusts, fields, isExact, strategy, updated = '' } = settings;
  return (
    <div className="scroll padded stack fusion-settings">
      <h3 className="heading">Sources and their trust</h3>
      {tables.map(({ id, name }) => (
        <div key={id} className="row source">
          <span className="spacer clipped">
            <Check
              label={name}
              checked={!leftOut.includes(id)}
              onChange={() => onChange({ leftOut: toggled(leftOut, id) })}
            />
          </span>
          <input
            type="range"
            aria-label={`Trust in ${name}`}
            min={0}
            max={1}
            step={0.1}
            value={trusts[id] ?? USUAL_TRUST}
            onChange={({ target }) => onChange({ trusts: { ...trusts, [id]: target.valueAsNumber } })}
          />
          <span className="badge">{(trusts[id] ?? USUAL_TRUST).toFixed(1)}</span>
        </div>
      ))}
      <h3 className="heading">Match by</h3>
      {allFields.map((field) => (
        <Check
          key={field}
          label={field}
          checked={fields.includes(field)}
          onChange={() => onChange({ fields: toggled(fields, field) })}
        />
      ))}
      <Field label="They must be">
        <Select
          value={isExact ? 'equal' : 'similar'}
          choices={['similar', 'equal']}
          onChange={(choice) => onChange({ isExact: choice === 'equal' })}
        />
      </Field>
      <Field label="In a conflict, follow">
        <Select value={strategy} choices={STRATEGIES} onChange={(chosen) => onChange({ strategy: chosen })} />
      </Field>
      {strategy === 'recency' && (
        <Field
          label="A row is dated by"
          hint={updated ? undefined : 'That is when its page was read, or its file last changed.'}
        >
          <Select
            value={updated}
            choices={[['', 'the time of its table'], ...allFields]}
            onChange={(field) => onChange({ updated: field })}
          />
        </Field>
      )}
    </div>
  );
}
