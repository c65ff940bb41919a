// The controls that stand beside the problems of pages and wrappers.
import { AppWindow, RotateCw } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { EncodingChoice, LocaleChoice } from '../data/ReadingSettings.js';
import { ask, type Problem, type Settings } from '../shell/api.js';
import { report } from '../shell/Notices.js';
import { Button, Field } from '../ui/controls.js';
import type { Controls } from '../ui/Remedies.js';
import { reloadPages, type Retry } from './loading.js';
import { edit, useBuilder } from './store.js';

function Secret({ label, onGiven }: { label: string; onGiven(value: string): void }): ReactNode {
  const [value, setValue] = useState('');
  return (
    <>
      <input
        type="password"
        aria-label={label}
        autoComplete="off"
        value={value}
        onChange={({ target }) => setValue(target.value)}
        onKeyDown={({ key }) => key === 'Enter' && onGiven(value)}
      />
      <Button onClick={() => onGiven(value)}>Use it</Button>
    </>
  );
}

/** For a page that could not be read as it was. `retry` loads it again in another way. */
export function loadingControls(retry: (way: Retry) => void): Controls {
  const button = (label: string, way: Retry, icon?: typeof RotateCw): ReactNode => (
    <Button icon={icon} onClick={() => retry(way)}>
      {label}
    </Button>
  );
  const inBrowser = (): ReactNode => button('Load it in a browser', { browser: true }, AppWindow);
  const again = (): ReactNode => button('Load it again', {}, RotateCw);
  const variable = ({ cause }: Problem): ReactNode => {
    const name = /variable (\w+)/.exec(cause)![1]!;
    const give = (value: string): unknown =>
      ask('PUT', `workbench/variables/${name}`, { value }).then(() => retry({}), report);
    return <Secret label={name} onGiven={give} />;
  };
  const host = ({ remedy = '' }: Problem): ReactNode => {
    // The remedy ends in the host's name.
    const name = remedy.split(' ').at(-1)!;
    return button(`Allow ${name}`, { reading: { hosts: [name] } });
  };
  return {
    ...{ '--browser': inBrowser, 'built-by-scripts': inBrowser, '--hosts': host, 'missing-secret': variable },
    ...{ 'page-closed': again, 'page-outdated': again, '--timeout': again, '--rate': again },
    '--ignore-robots': () => button('The site is mine, or its owner agrees', { reading: { ignoreRobots: true } }),
    '--encoding': () => (
      <Field label="Encoding">
        <EncodingChoice onChange={(encoding) => retry({ reading: { encoding } })} />
      </Field>
    ),
    '--password': () => <Secret label="Password" onGiven={(password) => retry({ reading: { password } })} />,
  };
}

/** A control that changes the options of the field which a problem with a value names. */
function forField(control: (set: (options: Settings['options']) => void) => ReactNode): Controls[string] {
  return ({ cause }) => {
    const { outline } = useBuilder.getState().preview;
    const field = outline?.patterns.find(({ label }) => cause.startsWith(`in "${label}",`));
    const set = (options: Settings['options']): unknown =>
      edit({ kind: 'settings', pattern: field!.name, settings: { options: { ...field!.options, ...options } } }).catch(
        report,
      );
    return field && control(set);
  };
}

export const BUILDER_CONTROLS: Controls = {
  ...loadingControls((way) => void reloadPages(way).catch(report)),
  '--locale': forField((set) => (
    <Field label="Locale of the field">
      <LocaleChoice onChange={(locale) => set({ locale })} />
    </Field>
  )),
  '--raw': forField((set) => <Button onClick={() => set({ type: 'text', scale: undefined })}>Keep it as text</Button>),
};
