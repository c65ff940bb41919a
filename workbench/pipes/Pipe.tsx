import { Play, Save, Trash2, Wrench } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { create } from 'zustand';
import type { PipeRun } from '../../src/pipes/state/history.js';
import type { Repair } from '../../src/pipes/state/repairs.js';
import { CodeEditor } from '../code/CodeEditor.js';
import { ask, type Problem } from '../shell/api.js';
import { inform } from '../shell/Notices.js';
import { Button, IconButton, Tabs } from '../ui/controls.js';
import { Dialog } from '../ui/Dialog.js';
import { Awaiting, ProblemNote } from '../ui/states.js';
import { useAction } from '../ui/useAction.js';
import { useAnswer } from '../ui/useAnswer.js';
import { counted } from '../ui/wording.js';
import { Chart } from './Chart.js';
import { Designer } from './Designer.js';
import { Health } from './Health.js';
import { Alerts, Changes, Runs } from './logs.js';
import type { PipeDetails } from './model.js';
import { Badge, LIVE, pathOf, statusOf } from './wording.js';

const VIEWS = ['Graph', 'Runs', 'Changes', 'Chart', 'Alerts', 'Health', 'YAML'] as const;

/** Changes that are not saved, by pipe. They stay while the user looks at other screens. */
const useDrafts = create<Record<string, string | undefined>>(() => ({}));

export function Pipe({ name, onGone }: { name: string; onGone(): void }): ReactNode {
  const { answer: pipe, problem, refresh } = useAnswer<PipeDetails>(pathOf(name), LIVE);
  const { answer: repairs = [], refresh: refreshRepairs } = useAnswer<Repair[]>(
    `repairs?${new URLSearchParams({ pipe: name })}`,
    LIVE,
  );
  const draft = useDrafts((drafts) => drafts[name]);
  const text = draft ?? pipe?.text;
  const { answer: verdict } = useAnswer<{ problem?: Problem }>(text === undefined ? undefined : 'validate-pipe', {
    body: { text },
    delay: 200,
  });
  const [view, setView] = useState<(typeof VIEWS)[number]>('Graph');
  const [isDeleting, setDeleting] = useState(false);
  const action = useAction();
  if (!pipe || text === undefined) return <Awaiting problem={problem} />;

  const isChanged = text !== pipe.text;
  const proposals = repairs.filter(({ state }) => state === 'proposed').length;
  const setText = (changed?: string): void => useDrafts.setState({ [name]: changed });
  const save = async (): Promise<void> => {
    await ask('PUT', pathOf(name), { text });
    refresh();
    inform(`Saved ${pipe.file}`);
  };
  const run = async (): Promise<void> => {
    const { ok, messages } = await ask<PipeRun & { messages: unknown[] }>('POST', pathOf(name, '/run'), {});
    refresh();
    refreshRepairs();
    if (ok) inform(`Ran, with ${counted(messages.length, 'message')} to send`);
    else setView('Health');
  };
  const fault = action.problem ?? verdict?.problem;
  const views = {
    Graph: <Designer pipe={pipe} text={text} onChange={setText} />,
    Runs: <Runs pipe={pipe} />,
    Changes: <Changes pipe={pipe} />,
    Chart: <Chart pipe={pipe} />,
    Alerts: <Alerts pipe={pipe} />,
    Health: <Health pipe={pipe} repairs={repairs} onSettled={refreshRepairs} />,
    YAML: (
      <CodeEditor label="The pipe's text" language="yaml" text={text} error={verdict?.problem} onChange={setText} />
    ),
  };
  return (
    <section className="pane" aria-label={pipe.title}>
      <div className="bar top">
        <h2>{pipe.title}</h2>
        <Badge>{statusOf(pipe)}</Badge>
        <code className="muted spacer clipped">{pipe.file}</code>
        <IconButton icon={Trash2} label="Delete this pipe" onClick={() => setDeleting(true)} />
        {isChanged && <Button onClick={() => setText(undefined)}>Discard</Button>}
        {isChanged ? (
          <Button look="primary" icon={Save} isBusy={action.isBusy} onClick={() => action.run(save)}>
            Save
          </Button>
        ) : (
          <Button
            look="primary"
            icon={Play}
            isBusy={action.isBusy}
            disabled={action.isBusy}
            onClick={() => action.run(run)}
          >
            Run now
          </Button>
        )}
      </div>
      <div className="bar pipe-tabs">
        <Tabs
          label="Views of the pipe"
          names={VIEWS}
          counts={{ Health: proposals, Alerts: pipe.outbox.failed }}
          current={view}
          onChange={setView}
        />
        <span className="spacer" />
        {proposals > 0 && view !== 'Health' && (
          <Button icon={Wrench} onClick={() => setView('Health')}>
            Review the repair
          </Button>
        )}
      </div>
      {views[view]}
      {fault && <ProblemNote problem={{ ...fault, at: undefined }} />}
      {isDeleting && (
        <Dialog
          title={`Delete ${pipe.file}?`}
          action="Delete"
          onSubmit={() => ask('DELETE', pathOf(name)).then(onGone)}
          onClose={() => setDeleting(false)}
        >
          <p>The pipe stops, and its file is removed. Its wrappers stay.</p>
        </Dialog>
      )}
    </section>
  );
}
