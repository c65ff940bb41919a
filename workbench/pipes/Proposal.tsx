// A repair that waits for a decision.
import { Check, MousePointerClick, Wrench } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Repair } from '../../src/pipes/state/repairs.js';
import { PageFrame, type Pointed } from '../page/PageFrame.js';
import { ask, type NodeFacts, type PageInfo } from '../shell/api.js';
import { inform, report } from '../shell/Notices.js';
import { Button, Field, Setting } from '../ui/controls.js';
import { Dialog } from '../ui/Dialog.js';
import { Remedies } from '../ui/Remedies.js';
import { Awaiting, ProblemNote } from '../ui/states.js';
import { useAction } from '../ui/useAction.js';
import { useAnswer } from '../ui/useAnswer.js';
import type { PipeDetails } from './model.js';
import { shown } from './wording.js';

const NO_LAYERS: [] = [];

export function Proposal({
  pipe,
  repair,
  onChanged,
}: {
  pipe: PipeDetails;
  repair: Repair;
  onChanged(): void;
}): ReactNode {
  const { id, node, wrapper, diff, confidence, samples, dropped = [] } = repair;
  const { isBusy, problem, run } = useAction();
  const [sought, setSought] = useState<string>();
  const [examples, setExamples] = useState<Record<string, string>>({});
  const settle = (how: 'accept' | 'reject'): void =>
    run(async () => {
      await ask('POST', `repairs/${id}/${how}`, { drop: dropped.length > 0 });
      inform(how === 'accept' ? `Repaired ${wrapper}` : 'Rejected the repair');
      onChanged();
    });
  const proposeWith = async (field: string, value: string): Promise<void> => {
    const all = { ...examples, [field]: value };
    await ask('POST', `repairs/${id}/examples`, { examples: all });
    setExamples(all);
    onChanged();
  };
  const fields = Object.keys(samples[0] ?? {}).filter((field) => !field.startsWith('_'));
  const source = pipe.definition?.sources[node];
  return (
    <section className="card padded stack repair" aria-label={`Repair of ${wrapper}`}>
      <div className="row">
        <Wrench />
        <h3>The site has changed, and {wrapper} can be repaired</h3>
        <span className="badge">{Math.round(confidence * 100)}% sure</span>
        <span className="spacer" />
        <Button disabled={isBusy} onClick={() => settle('reject')}>
          Reject
        </Button>
        <Button look="primary" icon={Check} isBusy={isBusy} disabled={isBusy} onClick={() => settle('accept')}>
          {dropped.length > 0 ? `Accept, and drop ${dropped.join(', ')}` : 'Accept'}
        </Button>
      </div>
      {dropped.map((field) => {
        const point = (): ReactNode => (
          <Button icon={MousePointerClick} onClick={() => setSought(field)}>
            Point at {field}
          </Button>
        );
        const remedy = 'Drop it if the site no longer shows it, or point at it';
        return (
          <Remedies key={field} controls={{ dropped: point }}>
            <ProblemNote
              isWarning
              problem={{ code: 'dropped', cause: `the field “${field}” was not found again`, remedy }}
            />
          </Remedies>
        );
      })}
      {problem && <ProblemNote problem={problem} />}
      <Diff text={diff} />
      <div className="samples" tabIndex={0} role="group" aria-label="What the repaired wrapper reads">
        <table className="log">
          <caption className="heading">What the repaired wrapper reads</caption>
          <thead>
            <tr>
              {fields.map((field) => (
                <th key={field}>{field}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {samples.map((record, row) => (
              <tr key={row}>
                {fields.map((field) => (
                  <td key={field}>{shown(record[field])}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {sought !== undefined && (
        <Pointing
          field={sought}
          start={String(samples[0]?._source ?? '')}
          browser={source && 'browser' in source && source.browser}
          onSubmit={(value) => proposeWith(sought, value)}
          onClose={() => setSought(undefined)}
        />
      )}
    </section>
  );
}

/** A unified diff, without its file names, line numbers and unchanged comments or metadata. */
function Diff({ text }: { text: string }): ReactNode {
  const lines = text
    .trimEnd()
    .split('\n')
    .filter((line) => !/^ (?:%|@meta )/.test(line));
  return (
    <pre className="diff">
      {lines.slice(lines.findIndex((line) => line.startsWith('@@')) + 1).map((line, index) => {
        const Line = line.startsWith('+') ? 'ins' : line.startsWith('-') ? 'del' : 'span';
        return <Line key={index}>{line.startsWith('@@') ? '…' : line}</Line>;
      })}
    </pre>
  );
}

interface PointingProps {
  readonly field: string;
  readonly start: string;
  readonly browser?: boolean;
  onSubmit(value: string): Promise<void>;
  onClose(): void;
}

/** Takes one value of a field from the page. It can be typed too, as where the page needs a login. */
function Pointing({ field, start, browser, onSubmit, onClose }: PointingProps): ReactNode {
  const [address, setAddress] = useState(start);
  const [facts, setFacts] = useState<NodeFacts>();
  const [value, setValue] = useState('');
  const { answer: page, problem } = useAnswer<PageInfo>('workbench/pages', { body: { address, browser } });
  const pick = async ({ node }: Pointed): Promise<void> => {
    const found = await ask<NodeFacts>('GET', `workbench/pages/${page!.id}/nodes/${node}`);
    setFacts(found);
    setValue(found.text || (found.image ?? found.link ?? ''));
  };
  return (
    <Dialog
      title={`Click one value of ${field}`}
      action="Use this value"
      onSubmit={() => onSubmit(value)}
      onClose={onClose}
    >
      <div className="stack" onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}>
        <Setting aria-label="Page" value={address} onCommit={setAddress} />
      </div>
      <div className="pane card pointing">
        {page ? (
          <PageFrame
            key={page.id}
            page={page}
            layers={NO_LAYERS}
            onPick={(pointed) => void pick(pointed).catch(report)}
          />
        ) : (
          <Awaiting problem={problem} />
        )}
      </div>
      <Field label="Value">
        <input required value={value} onChange={({ target }) => setValue(target.value)} />
      </Field>
      <div className="row">
        {(['text', 'link', 'image'] as const).map(
          (kind) =>
            facts?.[kind] &&
            facts[kind] !== value && (
              <Button key={kind} onClick={() => setValue(facts[kind]!)}>
                Take its {kind}
              </Button>
            ),
        )}
      </div>
    </Dialog>
  );
}
