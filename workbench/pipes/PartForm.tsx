import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { stringify } from 'yaml';
import { Button, Check, Field, Select, Setting } from '../ui/controls.js';
import {
  settingsOf,
  takesList,
  withInputs,
  withoutPart,
  withPartNamed,
  withSetting,
  type Part,
  type Schema,
} from './model.js';

interface Editing {
  readonly text: string;
  onChange(text: string): void;
}

/** These show at once, like those that are required or set. The rest wait under "More settings". */
const USUAL = ['pages', 'key', 'when', 'match', 'limit', 'select', 'pick'];

const titleOf = (key: string): string =>
  key.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`).replace(/^./, (first) => first.toUpperCase());

/** Lists and tables are typed as in YAML, with or without their brackets. */
function valueOf(typed: string, schema: Schema): unknown {
  if (schema.type === 'string') return typed;
  const isMapping = schema.type === 'object' && !typed.startsWith('{');
  const isList = takesList(schema) && /,\s/.test(typed) && !typed.startsWith('[');
  return settingsOf(`value: ${isMapping ? `{${typed}}` : isList ? `[${typed}]` : typed}`).value ?? typed;
}

function SettingField({
  name,
  schema,
  value,
  onSet,
}: {
  name: string;
  schema: Schema;
  value: unknown;
  onSet(value: unknown): void;
}): ReactNode {
  const label = titleOf(name);
  if (schema.type === 'boolean')
    return (
      <Check
        label={label}
        title={schema.description}
        checked={value === true}
        onChange={(checked) => onSet(checked || undefined)}
      />
    );
  const written =
    typeof value === 'object'
      ? stringify(value, { collectionStyle: 'flow', lineWidth: 0 }).trim()
      : String(value ?? '');
  return (
    <Field label={label} hint={schema.description}>
      {schema.enum ? (
        <Select
          value={written}
          choices={[['', 'As usual'], ...schema.enum]}
          onChange={(choice) => onSet(choice || undefined)}
        />
      ) : (
        <Setting
          className="code"
          value={written}
          placeholder={schema.type === 'object' ? 'name: value, other: value' : undefined}
          onCommit={(typed) => onSet(typed ? valueOf(typed, schema) : undefined)}
        />
      )}
    </Field>
  );
}

export function PipeForm({ format, text, onChange }: Editing & { format: Schema }): ReactNode {
  const settings = settingsOf(text);
  return (
    <>
      <h3 className="heading">The whole pipe</h3>
      {['title', 'every', 'cron', 'timezone', 'keep'].map((key) => (
        <SettingField
          key={key}
          name={key}
          schema={format.properties![key]!}
          value={settings[key]}
          onSet={(value) => onChange(withSetting(text, [key], value))}
        />
      ))}
      <p className="muted">Select a part to change it. Drag from its right edge to another part to connect them.</p>
    </>
  );
}

export function PartForm({
  part,
  parts,
  text,
  onChange,
  onRenamed,
  children,
}: Editing & { children?: ReactNode; part: Part; parts: readonly Part[]; onRenamed(id: string): void }): ReactNode {
  const { section, name, kind, schema, settings, inputKey, inputs } = part;
  const keys = Object.keys(schema.properties!).filter((key) => key !== inputKey);
  const isUsual = (key: string): boolean =>
    key in settings || USUAL.includes(key) || Boolean(schema.required?.includes(key));
  const field = (key: string): ReactNode => (
    <SettingField
      key={key}
      name={key}
      schema={schema.properties![key]!}
      value={settings[key]}
      onSet={(value) => onChange(withSetting(text, [section, name, key], value ?? (key === kind ? '' : undefined)))}
    />
  );
  const rename = (wish: string): void => {
    if (!wish || parts.some((other) => other.name === wish)) return;
    onChange(withPartNamed(text, parts, part, wish));
    onRenamed(`${section}/${wish}`);
  };
  const connect = (input: string, isRead: boolean): void =>
    onChange(withInputs(text, part, isRead ? [...inputs, input] : inputs.filter((other) => other !== input)));
  return (
    <>
      <h3 className="heading">{kind}</h3>
      <Field label="Name">
        <Setting value={name} onCommit={rename} />
      </Field>
      {children}
      {inputKey && (
        <div className="field" role="group" aria-label="Reads">
          <span>Reads</span>
          {parts
            .filter((other) => other !== part && other.section !== 'deliver')
            .map((other) => (
              <Check
                key={other.id}
                label={other.name}
                checked={inputs.includes(other.name)}
                onChange={(isRead) => connect(other.name, isRead)}
              />
            ))}
        </div>
      )}
      {keys.filter(isUsual).map(field)}
      <details>
        <summary className="muted">More settings</summary>
        <div className="stack">{keys.filter((key) => !isUsual(key)).map(field)}</div>
      </details>
      <Button icon={Trash2} look="quiet" onClick={() => onChange(withoutPart(text, parts, part))}>
        Remove {name}
      </Button>
    </>
  );
}
