import { X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { ConceptOutline } from '../../shell/api.js';
import { Field, IconButton, Select } from '../../ui/controls.js';
import { Dialog } from '../../ui/Dialog.js';
import { ProblemNote } from '../../ui/states.js';
import { useAction } from '../../ui/useAction.js';
import { edit, useBuilder } from '../store.js';
import { quoted, unquoted } from './slots.js';

const KINDS = {
  words: { title: 'A list of words', label: 'Words, one a line', placeholder: 'red\ngreen\nblue' },
  regex: { title: 'A regular expression', label: 'Expression', placeholder: '[A-Z]{2}-\\d{4}' },
  ontology: {
    title: 'A class of an ontology',
    label: 'The file, and on a second line the class',
    placeholder: 'cars.ttl\nMake',
  },
};
type Kind = keyof typeof KINDS;

interface Definition {
  readonly name: string;
  readonly kind: Kind;
  readonly lines: string;
}

function write({ kind, lines }: Definition): string {
  const parts = lines
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  if (kind === 'ontology') return `from ${quoted(parts[0] ?? '')} ${parts[1] ?? ''}`;
  return kind === 'regex' ? quoted(parts.join('')) : `[${parts.map(quoted).join(', ')}]`;
}

function read({ name, definition = '' }: ConceptOutline): Definition {
  const kind = definition.startsWith('[') ? 'words' : definition.startsWith('from') ? 'ontology' : 'regex';
  const parts = definition.match(/"(?:[^"\\]|\\.)*"|[\p{L}\d_]+$/gu) ?? [];
  return { name, kind, lines: parts.map((part) => unquoted(part) ?? part).join('\n') };
}

export function ConceptDialog({ onClose }: { onClose(): void }): ReactNode {
  const { concepts = [] } = useBuilder(({ preview }) => preview.outline) ?? {};
  const [concept, setConcept] = useState<Definition>({ name: '', kind: 'words', lines: '' });
  const removing = useAction();
  const { name, kind, lines } = concept;
  const builtIn = concepts.filter(({ definition }) => !definition).map((each) => each.name);
  return (
    <Dialog
      title="Concepts"
      action="Define"
      onSubmit={() => edit({ kind: 'set-concept', name, definition: write(concept) })}
      onClose={onClose}
    >
      <p className="muted">A concept is a kind of text that a condition can ask for. Built in: {builtIn.join(', ')}.</p>
      {concepts
        .filter(({ definition }) => definition)
        .map((each) => (
          <div key={each.name} className="row card filter-line">
            <button type="button" className="spacer" title="Change this concept" onClick={() => setConcept(read(each))}>
              <code>
                {each.name} {each.definition}
              </code>
            </button>
            <IconButton
              icon={X}
              label={`Remove ${each.name}`}
              onClick={() => removing.run(() => edit({ kind: 'set-concept', name: each.name }))}
            />
          </div>
        ))}
      {removing.problem && <ProblemNote problem={removing.problem} />}
      <div className="fields">
        <Field label="Name">
          <input
            className="code"
            required
            placeholder="isColour"
            value={name}
            onChange={({ target }) => setConcept({ ...concept, name: target.value })}
          />
        </Field>
        <Field label="Defined by">
          <Select
            value={kind}
            choices={Object.entries(KINDS).map(([key, { title }]) => [key as Kind, title])}
            onChange={(kind) => setConcept({ ...concept, kind })}
          />
        </Field>
      </div>
      <Field label={KINDS[kind].label}>
        <textarea
          className="code"
          required
          rows={4}
          placeholder={KINDS[kind].placeholder}
          value={lines}
          onChange={({ target }) => setConcept({ ...concept, lines: target.value })}
        />
      </Field>
    </Dialog>
  );
}
