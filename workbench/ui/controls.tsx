import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, KeyboardEvent, ReactNode } from 'react';

interface ButtonProps extends ComponentProps<'button'> {
  readonly icon?: LucideIcon;
  readonly look?: 'primary' | 'quiet';
  readonly isBusy?: boolean;
}

export function Button({ icon: Icon, look, isBusy, children, ...rest }: ButtonProps): ReactNode {
  return (
    <button type="button" className={`button ${look ?? ''}`} {...rest}>
      {isBusy ? <span className="spinner" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { readonly label: string }): ReactNode {
  return <Button className="button quiet icon" aria-label={label} title={label} {...rest} />;
}

export function Field({ label, hint, children }: { label: string; hint?: string; children: ReactNode }): ReactNode {
  return (
    <label className="field">
      <span>{label}</span>
      {children}
      {hint && <small>{hint}</small>}
    </label>
  );
}

interface CheckProps {
  readonly label: string;
  readonly title?: string;
  readonly checked: boolean | undefined;
  onChange(checked: boolean): void;
}

export function Check({ label, title, checked = false, onChange }: CheckProps): ReactNode {
  return (
    <label className="check" title={title}>
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.target.checked)} />
      {label}
    </label>
  );
}

export type Choices<Value extends string> = readonly (Value | readonly [value: Value, label: string])[];

interface SelectProps<Value extends string> extends Omit<ComponentProps<'select'>, 'onChange'> {
  readonly value: Value;
  readonly choices: Choices<Value>;
  onChange(value: Value): void;
}

export function Select<Value extends string>({ choices, onChange, ...rest }: SelectProps<Value>): ReactNode {
  return (
    <select {...rest} onChange={(event) => onChange(event.target.value as Value)}>
      {choices.map((choice) => {
        const [value, label] = typeof choice === 'string' ? [choice, choice] : choice;
        return (
          <option key={value} value={value}>
            {label}
          </option>
        );
      })}
    </select>
  );
}

interface SettingProps extends Omit<ComponentProps<'input'>, 'value'> {
  readonly value: string;
  onCommit(value: string): void;
}

/** A text that takes effect when it is left, or at Enter or Ctrl-S. */
export function Setting({ value, onCommit, ...rest }: SettingProps): ReactNode {
  return (
    <input
      key={value}
      defaultValue={value}
      spellCheck={false}
      onBlur={({ target }) => target.value !== value && onCommit(target.value)}
      onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) =>
        (key === 'Enter' || (key === 's' && (ctrlKey || metaKey))) && currentTarget.blur()
      }
      {...rest}
    />
  );
}

interface TabsProps<Name extends string> {
  readonly label: string;
  readonly names: readonly Name[];
  readonly counts?: Partial<Record<Name, number>>;
  readonly current: Name;
  onChange(name: NoInfer<Name>): void;
}

export function Tabs<Name extends string>({ label, names, counts, current, onChange }: TabsProps<Name>): ReactNode {
  const moveOn = ({ key, currentTarget }: KeyboardEvent): void => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!step) return;
    const index = (names.indexOf(current) + step + names.length) % names.length;
    onChange(names[index]!);
    (currentTarget.children[index] as HTMLElement).focus();
  };
  return (
    <div className="tabs" role="tablist" aria-label={label} onKeyDown={moveOn}>
      {names.map((name) => (
        <button
          key={name}
          role="tab"
          aria-selected={name === current}
          tabIndex={name === current ? 0 : -1}
          onClick={() => onChange(name)}
        >
          {name}
          {Boolean(counts?.[name]) && <span className="badge">{counts![name]!.toLocaleString('en')}</span>}
        </button>
      ))}
    </div>
  );
}
