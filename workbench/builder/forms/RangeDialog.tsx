import { useState, type ReactNode } from 'react';
import type { Edit, Filter } from '../../shell/api.js';
import { Field } from '../../ui/controls.js';
import { Dialog } from '../../ui/Dialog.js';
import { edit } from '../store.js';
import { EffectNote } from './EffectNote.js';

export function RangeDialog({ filter: { rule, range }, onClose }: { filter: Filter; onClose(): void }): ReactNode {
  const [ends, setEnds] = useState((range ?? [1, 1]).map(String));
  const change: Edit = { kind: 'set-range', rule, range: [Number(ends[0]), Number(ends[1])] };
  return (
    <Dialog title="Keep a range of the matches" action="Keep" onSubmit={() => edit(change)} onClose={onClose}>
      <div className="fields">
        {['From', 'To'].map((label, end) => (
          <Field key={label} label={label}>
            <input
              type="number"
              required
              value={ends[end]}
              onChange={({ target }) => setEnds(ends.with(end, target.value))}
            />
          </Field>
        ))}
      </div>
      <p className="muted">Matches count from 1 within each parent, and -1 is the last.</p>
      <EffectNote edit={ends.every(Boolean) ? change : undefined} />
    </Dialog>
  );
}
