import type { ReactNode } from 'react';
import type { Edit, Filter } from '../../shell/api.js';
import { Dialog } from '../../ui/Dialog.js';
import { edit, useBuilder } from '../store.js';
import { useAtomFields } from './AtomFields.js';
import { CONDITIONS } from './atoms.js';
import { EffectNote } from './EffectNote.js';

interface ConditionDialogProps {
  readonly filter: Filter;
  /** The condition to change. Without it, one is added. */
  readonly index?: number;
  onClose(): void;
}

export function ConditionDialog({ filter, index, onClose }: ConditionDialogProps): ReactNode {
  const old = filter.conditions[index ?? -1];
  const { text, isFilled, fields } = useAtomFields('Keep a match if it', CONDITIONS, filter.variables, old);
  const isOfField = useBuilder(({ preview }) =>
    preview.outline?.patterns.some(({ role, filters }) => role === 'field' && filters.includes(filter)),
  );
  const change: Edit = { kind: 'set-condition', rule: filter.rule, index, condition: text };
  return (
    <Dialog
      title={old ? 'Change the condition' : 'Add a condition'}
      action={old ? 'Change' : 'Add'}
      onSubmit={() => edit(change)}
      onClose={onClose}
    >
      {fields}
      {isOfField && (
        <p className="muted">
          A value that fails is left out, and its record stays. To drop the record, use Keep only.
        </p>
      )}
      <EffectNote edit={isFilled ? change : undefined} />
    </Dialog>
  );
}
