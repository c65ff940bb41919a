import { Plus } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { Menu } from '../ui/Menu.js';
import { Split } from '../ui/Split.js';
import { Awaiting } from '../ui/states.js';
import { useAnswer } from '../ui/useAnswer.js';
import { Graph, iconOf } from './Graph.js';
import {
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

const TITLES: Readonly<Record<Section, string>> = { sources: 'Source', stages: 'Stage', deliver: 'Delivery' };

/** The graph of a pipe beside the settings of its selected part. Kinds and forms come from the format's own schema. */
export function Designer({
  pipe,
  text,
  onChange,
}: {
  pipe: PipeDetails;
  text: string;
  onChange(text: string): void;
}): ReactNode {
  const { answer: format, problem } = useAnswer<Schema>('pipe-schema.json');
  const [selected, setSelected] = useState<string>();
  const parts = useMemo(() => (format ? partsOf(text, format) : []), [text, format]);
  if (!format) return <Awaiting problem={problem} />;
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
          <PartForm key={part.id} {...{ part, parts, text, onChange }} onRenamed={setSelected} />
        ) : (
          <PipeForm {...{ format, text, onChange }} />
        )}
      </aside>
    </Split>
  );
}
