import { useState, type ReactNode } from 'react';
import type { Atom } from '../../shell/api.js';
import { Check, Field, Select } from '../../ui/controls.js';
import { useBuilder } from '../store.js';
import { blankForm, choicesOf, FREE_FORM, readAtom, slotsOf, writeAtom, type AtomForm, type Names } from './atoms.js';
import type { Filling, Notation, Slot } from './slots.js';

const NOTATIONS: Readonly<Record<Notation, string>> = {
  text: 'Text',
  regex: 'Regex',
  css: 'CSS',
  xpath: 'XPath',
  elog: 'Elog',
};

interface SlotFieldProps {
  readonly slot: Slot;
  readonly filling: Filling;
  readonly names: Names;
  onChange(filling: Filling): void;
}

function SlotField({ slot, filling, names, onChange }: SlotFieldProps): ReactNode {
  const { label, notations, placeholder, absent } = slot;
  const choices = choicesOf(slot, names);
  const setValue = (value: string): void => onChange({ ...filling, value });
  return (
    <div className={`row slot ${notations.length > 1 || label === 'Elog' ? 'wide' : ''}`}>
      <Field label={label}>
        {choices ? (
          <Select value={filling.value} choices={choices} onChange={setValue} />
        ) : (
          <input
            className="code"
            required={!absent}
            placeholder={placeholder}
            spellCheck={false}
            value={filling.value}
            onChange={({ target }) => setValue(target.value)}
          />
        )}
      </Field>
      {notations.length > 1 && (
        <Select
          aria-label="Notation"
          value={filling.notation}
          choices={notations.map((notation) => [notation, NOTATIONS[notation]])}
          onChange={(notation) => onChange({ ...filling, notation })}
        />
      )}
    </div>
  );
}

/** The fields for one atom, and the Elog that they come to. */
export function useAtomFields(
  label: string,
  forms: readonly AtomForm[],
  variables: readonly [string, string],
  atom?: Atom,
): { text: string; isFilled: boolean; fields: ReactNode } {
  const { patterns = [], concepts = [] } = useBuilder(({ preview }) => preview.outline) ?? {};
  const names = { patterns: patterns.map(({ name }) => name), concepts: concepts.map(({ name }) => name) };
  const [filled, setFilled] = useState(() =>
    atom ? readAtom(atom, forms, names, variables) : blankForm(forms[0]!, names, variables),
  );
  const { form, negated, fillings } = filled;
  const all = [...forms, FREE_FORM];
  const text = writeAtom(filled, variables);
  const choose = (title: string): void => {
    const chosen = all.find((each) => each.title === title)!;
    setFilled(blankForm(chosen, names, variables, filled));
  };
  // What most users fill in comes first.
  const slots = slotsOf(form).sort((a, b) => b.notations.length - a.notations.length);
  const rare = slots.filter(({ isRare }) => isRare);
  const fieldsOf = (some: readonly Slot[]): ReactNode => (
    <div className="fields">
      {some.map((slot) => (
        <SlotField
          key={slot.label}
          slot={slot}
          filling={fillings.get(slot)!}
          names={names}
          onChange={(filling) => setFilled({ ...filled, fillings: new Map(fillings).set(slot, filling) })}
        />
      ))}
    </div>
  );
  const fields = (
    <>
      <Field label={label}>
        <Select value={form.title} choices={all.map(({ title }) => title)} onChange={choose} />
      </Field>
      {fieldsOf(slots.filter(({ isRare }) => !isRare))}
      {form.canNegate && (
        <Check
          label="Keep those for which this does not hold"
          checked={negated}
          onChange={(negated) => setFilled({ ...filled, negated })}
        />
      )}
      {rare.length > 0 && (
        <details>
          <summary className="muted">Variables</summary>
          {fieldsOf(rare)}
        </details>
      )}
      <code className="written">{text || ' '}</code>
    </>
  );
  const isFilled = slots.every((slot) => slot.absent ?? fillings.get(slot)!.value);
  return { text, isFilled, fields };
}
