import { Plus, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { PatternOutline, Settings } from '../shell/api.js';
import { report } from '../shell/Notices.js';
import { Button, Check, Field, IconButton, Select, Setting } from '../ui/controls.js';
import { FilterCard, KeepCard } from './FilterCard.js';
import { FilterDialog } from './forms/FilterDialog.js';
import { edit } from './store.js';

type Options = PatternOutline['options'];

const TYPES = ['text', 'number', 'money', 'date', 'duration', 'url', 'file', 'markdown', 'html'] as const;
const COUNTS = [
  ['one', 'the first'],
  ['many', 'all, as a list'],
  ['', 'as found'],
] as const;

/** The settings and filters of the selected pattern. */
export function Inspector({ pattern }: { pattern: PatternOutline }): ReactNode {
  const { name, label, role, isKey, options, filters } = pattern;
  // Each label has a type of its own, which only the text can set.
  const isValue = role === 'field' && !options.labels;
  const [isAdding, setAdding] = useState(false);
  const set = (settings: Settings): void => void edit({ kind: 'settings', pattern: name, settings }).catch(report);
  const setOptions = (change: Options): void => set({ options: { ...options, ...change } });
  const textOption = (option: 'locale' | 'default' | 'join', title: string, placeholder: string): ReactNode => (
    <Field label={title}>
      <Setting
        value={options[option] ?? ''}
        placeholder={placeholder}
        onCommit={(value) => setOptions({ [option]: value || undefined })}
      />
    </Field>
  );
  return (
    <div className="scroll padded stack inspector">
      <div className="fields">
        <Field label="Name">
          <Setting
            value={name}
            onCommit={(wish) => edit({ kind: 'rename', pattern: name, name: wish }).catch(report)}
          />
        </Field>
        <Field label="Label">
          <Setting
            title="Its name in the output"
            value={label === name ? '' : label}
            placeholder={name}
            onCommit={(value) => set({ label: value })}
          />
        </Field>
        {isValue && (
          <>
            <Field label="Type">
              <Select value={options.type ?? 'text'} choices={TYPES} onChange={(type) => setOptions({ type })} />
            </Field>
            <Field label="Values">
              <Select
                value={options.count ?? ''}
                choices={COUNTS}
                onChange={(count) => setOptions({ count: count || undefined })}
              />
            </Field>
          </>
        )}
      </div>
      <div className="row checks">
        {isValue && (
          <Check
            label="Required"
            title="Drop records without it"
            checked={options.required}
            onChange={(required) => setOptions({ required })}
          />
        )}
        {isValue && (
          <Check label="Key" title="It identifies a record" checked={isKey} onChange={(isKey) => set({ isKey })} />
        )}
        {role !== 'record' && role !== 'next' && role !== 'page' && (
          <Check
            label="Auxiliary"
            title="It helps to find other patterns, and is left out of the output"
            checked={role === 'auxiliary'}
            onChange={(hidden) => set({ hidden })}
          />
        )}
      </div>
      {isValue && (
        <details>
          <summary className="muted">More settings</summary>
          <div className="fields">
            {textOption('locale', 'Locale', 'de-DE')}
            {textOption('default', 'Default', 'none')}
            {textOption('join', 'Join values with', '; ')}
            <Field label="Multiply by">
              <Setting
                type="number"
                step="any"
                value={String(options.scale ?? '')}
                placeholder="1"
                onCommit={(value) => setOptions({ scale: value ? Number(value) : undefined })}
              />
            </Field>
            <Check
              label="First filter wins"
              checked={options.fallback}
              onChange={(fallback) => setOptions({ fallback })}
            />
            <Check label="Is the record" checked={false} onChange={(isRecord) => set({ isRecord })} />
          </div>
        </details>
      )}
      {role === 'field' && <KeepCard field={pattern} />}
      <div className="row">
        <h3 className="heading spacer">Filters</h3>
        <IconButton icon={Plus} label="Add a filter" onClick={() => setAdding(true)} />
      </div>
      {filters.map((filter) => (
        <FilterCard key={filter.rule} filter={filter} />
      ))}
      <Button icon={Trash2} look="quiet" onClick={() => edit({ kind: 'remove', pattern: name }).catch(report)}>
        Remove {name}
      </Button>
      {isAdding && <FilterDialog pattern={name} parent={pattern.parent} onClose={() => setAdding(false)} />}
    </div>
  );
}
