import { useState, type ReactNode } from 'react';
import type { Edit, PatternOutline } from '../../shell/api.js';
import { Field, Select } from '../../ui/controls.js';
import { Dialog } from '../../ui/Dialog.js';
import { edit } from '../store.js';
import { EffectNote } from './EffectNote.js';

type Test = NonNullable<PatternOutline['options']['keep']>[number];
type Wording = readonly (readonly [Test['operator'], string])[];

const EQUALITY: Wording = [
  ['=', 'is'],
  ['!=', 'is not'],
];
const OF_AMOUNTS: Wording = [
  ['<', 'is under'],
  ['<=', 'is at most'],
  ['>', 'is over'],
  ['>=', 'is at least'],
  ...EQUALITY,
];
const OF_DATES: Wording = [
  ['>=', 'is on or after'],
  ['>', 'is after'],
  ['<=', 'is on or before'],
  ['<', 'is before'],
  ...EQUALITY,
];
const OF_TEXTS: Wording = [...EQUALITY, ...OF_AMOUNTS.slice(0, -EQUALITY.length)];
const PLACEHOLDERS: Readonly<Record<string, string>> = {
  number: '50',
  money: '50',
  date: '2024-04-03',
  duration: '30 min',
};

function wordingOf({ options: { type = 'text' } }: PatternOutline): Wording {
  return type === 'date' ? OF_DATES : type in PLACEHOLDERS ? OF_AMOUNTS : OF_TEXTS;
}

/** Such as "price is under 50". */
export function describeTest(field: PatternOutline, { operator, value }: Test): string {
  return `${field.label} ${new Map(wordingOf(field)).get(operator)} ${value}`;
}

export function keeping({ name, options }: PatternOutline, keep: readonly Test[]): Edit {
  return { kind: 'settings', pattern: name, settings: { options: { ...options, keep } } };
}

/** Keeps the records whose value of a field passes a test, and drops the others. */
export function KeepDialog({ field, onClose }: { field: PatternOutline; onClose(): void }): ReactNode {
  const { label, options } = field;
  const [operator, setOperator] = useState(wordingOf(field)[0]![0]);
  const [value, setValue] = useState('');
  const change = keeping(field, [...(options.keep ?? []), { operator, value: value.trim() }]);
  return (
    <Dialog title="Keep only some records" action="Keep" onSubmit={() => edit(change)} onClose={onClose}>
      <div className="fields">
        <Field label={`Those whose ${label}`}>
          <Select<Test['operator']> value={operator} choices={wordingOf(field)} onChange={setOperator} />
        </Field>
        <Field label="Value">
          <input
            required
            // The dialog gives the focus to what has this attribute, which React's `autoFocus` does not set.
            ref={(input) => input?.setAttribute('autofocus', '')}
            value={value}
            placeholder={PLACEHOLDERS[options.type ?? '']}
            onChange={({ target }) => setValue(target.value)}
          />
        </Field>
      </div>
      {operator !== '!=' && <p className="muted">A record with no {label} is dropped too.</p>}
      <EffectNote edit={value.trim() ? change : undefined} />
    </Dialog>
  );
}
