import { useState, type ReactNode } from 'react';
import type { Edit, Filter } from '../../shell/api.js';
import { Check, Field, Select } from '../../ui/controls.js';
import { Dialog } from '../../ui/Dialog.js';
import { DOCUMENT, edit, useBuilder } from '../store.js';
import { useAtomFields } from './AtomFields.js';
import { EXTRACTIONS } from './atoms.js';
import { EffectNote } from './EffectNote.js';

interface FilterDialogProps {
  /** The filter to change, or else the pattern to add one to. With neither, a pattern is made. */
  readonly filter?: Filter;
  readonly pattern?: string;
  readonly parent?: string;
  onClose(): void;
}

export function FilterDialog({ filter, pattern, parent: suggested = DOCUMENT, onClose }: FilterDialogProps): ReactNode {
  const patterns = useBuilder(({ preview }) => preview.outline?.patterns);
  const [name, setName] = useState(pattern ?? '');
  const [parent, setParent] = useState(suggested);
  const [narrows, setNarrows] = useState(false);
  const { text, isFilled, fields } = useAtomFields(
    'Extract',
    EXTRACTIONS,
    filter?.variables ?? ['S', 'X'],
    filter?.extraction,
  );
  if (filter) {
    const change: Edit = { kind: 'set-filter', rule: filter.rule, extraction: text };
    return (
      <Dialog title="Change the filter" action="Change" onSubmit={() => edit(change)} onClose={onClose}>
        {fields}
        <EffectNote edit={isFilled ? change : undefined} />
      </Dialog>
    );
  }
  const extraction = narrows ? undefined : text;
  const addition: Edit = { kind: 'add-filter', pattern: name, parent, extraction, isNew: !pattern };
  return (
    <Dialog
      title={pattern ? `Add a filter to ${pattern}` : 'Add a pattern'}
      action="Add"
      onSubmit={() => edit(addition)}
      onClose={onClose}
    >
      <div className="row">
        {!pattern && (
          <Field label="Name">
            <input required value={name} onChange={({ target }) => setName(target.value)} />
          </Field>
        )}
        <Field label="Parent">
          <Select
            value={parent}
            choices={[DOCUMENT, ...(patterns ?? []).map((each) => each.name)]}
            onChange={setParent}
          />
        </Field>
      </div>
      <Check label="Extract nothing, and narrow the parent by conditions" checked={narrows} onChange={setNarrows} />
      {!narrows && fields}
      <EffectNote edit={name && (isFilled || narrows) ? addition : undefined} />
    </Dialog>
  );
}
