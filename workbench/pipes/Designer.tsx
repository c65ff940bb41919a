import { FileWarning, Plus } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { Button } from '../ui/controls.js';
import { Menu } from '../ui/Menu.js';
import { Split } from '../ui/Split.js';
import { Awaiting, Empty } from '../ui/states.js';
import { useAnswer } from '../ui/useAnswer.js';
import { Graph, iconOf } from './Graph.js';
import {
  isEditable,
  kindsOf,
  partsOf,
  SECTIONS,
  withInputs,
  withPart,
  type PipeDetails,
  type Schema,
  type Section,
} from './model.js';
import { PartForm, PipeForm } from './PartForm.js';
import { Published } from './Published.js';

const TITLES: Readonly<Record<Section, string>> = { sources: 'Source', stages: 'Stage', deliver: 'Delivery' };

/** The graph of a pipe beside the settings of its selected part. Kinds and forms come from the format's own schema. */
export function Designer({
  pipe,
  text,
  onChange,
  onShowText,
}: {
  pipe: PipeDetails;
  text: string;
  onChange(text: string): void;
  onShowText(): void;
}): ReactNode {
  const { answer: format, problem } = useAnswer<Schema>('pipe-schema.json');
  const [selected, setSelected] = useState<string>();
  const parts = useMemo(() => (format ? partsOf(text, format) : []), [text, format]);
  if (!format) return <Awaiting problem={problem} />;
  if (!isEditable(text)) {
    return (
      <Empty
        icon={FileWarning}
        title="The text has a fault"
        actions={<Button onClick={onShowText}>Show the text</Button>}
      >
        The graph is drawn again once the YAML is sound.
      </Empty>
    );
  }
  const part = parts.find(({ id }) => id === selected);
  const add = (section: Section, kind: string): void => {
    const added = withPart(text, format, section, kind, part?.section === 'deliver' ? undefined : part?.name);
    onChange(added.text);
    setSelected(added.id);
  };
  return (
    <Split label="Width of the graph" share={73}>
      <div className="pane designer">
        <div className="row designer-tools">
          {SECTIONS.map((section) => (
            <Menu
              key={section}
              label={TITLES[section]}
              icon={Plus}
              items={[...kindsOf(format, section).keys()].map((kind) => ({
                label: kind,
                icon: iconOf(kind),
                onChoose: () => add(section, kind),
              }))}
            />
          ))}
        </div>
        <Graph
          parts={parts}
          pipe={pipe}
          selected={selected}
          onSelect={setSelected}
          onConnect={(input, reader) => onChange(withInputs(text, reader, [...new Set([...reader.inputs, input])]))}
        />
      </div>
      <aside className="scroll padded stack sidebar" aria-label="Settings">
        {part ? (
          <PartForm key={part.id} {...{ part, parts, text, onChange }} onRenamed={setSelected}>
            {part.section === 'deliver' && <Published pipe={pipe} delivery={part.name} />}
          </PartForm>
        ) : (
          <PipeForm {...{ format, text, onChange }} />
        )}
      </aside>
    </Split>
  );
}
