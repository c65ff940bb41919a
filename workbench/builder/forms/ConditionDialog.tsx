import type { ReactNode } from 'react';
import type { Filter } from '../../shell/api.js';
import { Dialog } from '../../ui/Dialog.js';
import { edit } from '../store.js';
import { useAtomFields } from './AtomFields.js';
import { CONDITIONS } from './atoms.js';

export function ConditionDialog({
  filter,
  index,
  onClose,
}: {
  filter: Filter;
  index?: number;
  onClose(): void;
}): ReactNode {
  const old = filter.conditions[index ?? -1];
  const { text, fields } = useAtomFields('Keep a match if it', CONDITIONS, filter.variables, old);
  const submit = (): Promise<unknown> => edit({ kind: 'set-condition', rule: filter.rule, index, condition: text });
  return (
    <Dialog
      title={old ? 'Change the condition' : 'Add a condition'}
      action={old ? 'Change' : 'Add'}
      onSubmit={submit}
      onClose={onClose}
    >
      {fields}
    </Dialog>
  );
}
