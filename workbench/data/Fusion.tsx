import { Merge, Pin } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { FusionRequest } from '../../src/server/workbench/data/fusion.js';
import type { FusionResult } from '../shell/api.js';
import { report } from '../shell/Notices.js';
import { Button, Check, Field, Select } from '../ui/controls.js';
import { Split } from '../ui/Split.js';
import { Awaiting, Empty } from '../ui/states.js';
import { useAnswer } from '../ui/useAnswer.js';
import { Conflicts } from './Conflicts.js';
import { keepTable, type NamedTable } from './tables.js';
import { TableView } from './TableView.js';

const USUAL_TRUST = 0.5;
const STRATEGIES = [
  ['trust', 'the most trusted source'],
  ['majority', 'the majority'],
  ['recency', 'the latest'],
] as const;

const toggled = (names: readonly string[], name: string): string[] =>
  names.includes(name) ? names.filter((other) => other !== name) : [...names, name];

/** Matches and merges the records of several tables, and lets the user settle where they disagree. */
export function Fusion({ tables }: { tables: readonly NamedTable[] }): ReactNode {
  const [leftOut, setLeftOut] = useState<string[]>([]);
  const [trusts, setTrusts] = useState<Record<string, number>>({});
  const [settings, setSettings] = useState<Omit<FusionRequest, 'sources'>>({
    fields: [],
    isExact: false,
    strategy: 'trust',
    choices: {},
  });
  const set = (change: Partial<FusionRequest>): void => setSettings({ ...settings, ...change });
  const taken = tables.filter(({ id }) => !leftOut.includes(id));
  const allFields = [...new Set(taken.flatMap(({ columns }) => columns.map(({ field }) => field)))];
  const fields = settings.fields.filter((field) => allFields.includes(field));
  const body = {
    ...settings,
    fields,
    sources: taken.map(({ id, name }) => ({ id, name, trust: trusts[id] ?? USUAL_TRUST })),
  };
  const { answer, problem } = useAnswer<FusionResult>(fields.length > 0 ? 'workbench/fusion' : undefined, {
    body,
    delay: 100,
  });

  const result = (): ReactNode => {
    if (fields.length === 0)
      return (
        <Empty icon={Merge} title="Choose the fields to match by">
          Records that agree in them become one, and you settle where their other fields differ.
        </Empty>
      );
    if (!answer) return <Awaiting problem={problem}>Matching</Awaiting>;
    return (
      <Split label="Height of the conflicts" share={50} isVertical>
        <Conflicts
          {...answer}
          onChoose={(conflict, row) => set({ choices: { ...settings.choices, [conflict]: row } })}
        />
        <TableView
          name="fused"
          table={answer.table}
          actions={
            <Button icon={Pin} onClick={() => keepTable('fused', answer.table).catch(report)}>
              Keep
            </Button>
          }
        >
          <h2>Fused</h2>
        </TableView>
      </Split>
    );
  };
  return (
    <Split label="Width of the settings" share={24}>
      <>
        <div className="bar top">
          <h2>Fuse</h2>
        </div>
        <div className="scroll padded stack">
          <h3 className="heading">Sources and their trust</h3>
          {tables.map(({ id, name }) => (
            <div key={id} className="row">
              <span className="spacer clipped">
                <Check label={name} checked={!leftOut.includes(id)} onChange={() => setLeftOut(toggled(leftOut, id))} />
              </span>
              <input
                type="range"
                aria-label={`Trust in ${name}`}
                min={0}
                max={1}
                step={0.1}
                value={trusts[id] ?? USUAL_TRUST}
                onChange={({ target }) => setTrusts({ ...trusts, [id]: target.valueAsNumber })}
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
              onChange={() => set({ fields: toggled(fields, field) })}
            />
          ))}
          <div className="stack fusion-settings">
            <Field label="They must be">
              <Select
                value={settings.isExact ? 'equal' : 'similar'}
                choices={['similar', 'equal']}
                onChange={(choice) => set({ isExact: choice === 'equal' })}
              />
            </Field>
            <Field label="In a conflict, follow">
              <Select value={settings.strategy} choices={STRATEGIES} onChange={(strategy) => set({ strategy })} />
            </Field>
          </div>
        </div>
      </>
      {result()}
    </Split>
  );
}
