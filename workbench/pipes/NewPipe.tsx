import { useState, type ReactNode } from 'react';
import { stringify } from 'yaml';
import { ask, type FolderListing } from '../shell/api.js';
import { addressOf } from '../shell/opening.js';
import { Field, Select } from '../ui/controls.js';
import { Dialog } from '../ui/Dialog.js';
import { useAnswer } from '../ui/useAnswer.js';
import { freeName, stemOf } from '../ui/wording.js';
import { dropDraft } from './draft.js';
import { pathOf } from './wording.js';

interface NewPipeProps {
  readonly taken: readonly string[];
  readonly wrapper?: string;
  readonly page?: string;
  onMade(name: string): void;
  onClose(): void;
}

const READINGS = [
  ['text', 'The text of a page'],
  ['tables', 'The table of a page'],
] as const;
const INTERVALS = Object.entries({
  '5m': '5 minutes',
  '15m': '15 minutes',
  '1h': 'hour',
  '6h': '6 hours',
  '1d': 'day',
});

export function NewPipe({ taken, wrapper, page = '', onMade, onClose }: NewPipeProps): ReactNode {
  const { wrappers = [] } = useAnswer<FolderListing>('workbench/folder').answer ?? {};
  const [form, setForm] = useState({ reading: wrapper ?? 'text', page, every: '1h', webhook: '', when: '' });
  const isWrapper = !READINGS.some(([kind]) => kind === form.reading);
  const input = (key: 'page' | 'webhook' | 'when'): object => ({
    value: form[key],
    onChange: ({ target }: { target: HTMLInputElement }) => setForm({ ...form, [key]: target.value }),
  });
  const submit = async (): Promise<void> => {
    const pages = form.page ? addressOf(form.page) : undefined;
    const name = freeName(stemOf(isWrapper ? form.reading : pages!), (wish) => taken.includes(wish));
    const source = isWrapper ? { wrapper: form.reading, pages } : { [form.reading]: pages };
    const target = form.webhook ? { webhook: form.webhook } : { atom: `${name}.atom` };
    const deliver = { alerts: { ...target, when: form.when || undefined } };
    await ask('PUT', pathOf(name), {
      text: stringify({ version: 1, every: form.every, sources: { [name]: source }, deliver }),
      version: null,
    });
    await dropDraft(name);
    onMade(name);
  };
  return (
    <Dialog title="New pipe" action="Create" onSubmit={submit} onClose={onClose}>
      <div className="fields">
        <Field label="Read">
          <Select
            value={form.reading}
            choices={[...wrappers, ...READINGS]}
            onChange={(reading) => setForm({ ...form, reading })}
          />
        </Field>
        <Field label="Every">
          <Select value={form.every} choices={INTERVALS} onChange={(every) => setForm({ ...form, every })} />
        </Field>
      </div>
      <Field label="Page">
        <input
          required={!isWrapper}
          placeholder={isWrapper ? "The wrapper's own start" : 'https://example.org/prices'}
          {...input('page')}
        />
      </Field>
      <Field label="Alert when" hint="Such as: price fell by over 5%">
        <input placeholder="Anything changes" {...input('when')} />
      </Field>
      <Field
        label="Webhook"
        hint="Slack, Discord, Teams, Telegram, ntfy or your own. Without one, alerts go to a feed. Mail and more can be added in the graph."
      >
        <input placeholder="https://" {...input('webhook')} />
      </Field>
    </Dialog>
  );
}
