import { CircleAlert, CirclePause, CirclePlay, Pencil, Play, Save, Trash2, Wrench } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { PipeRun } from '../../src/pipes/state/history.js';
import type { Repair } from '../../src/pipes/state/repairs.js';
import { CodeEditor } from '../code/CodeEditor.js';
import { ask, type Problem } from '../shell/api.js';
import { inform } from '../shell/Notices.js';
import { useSave } from '../shell/Saving.js';
import { Button, Field, IconButton, Tabs } from '../ui/controls.js';
import { Dialog } from '../ui/Dialog.js';
import { Remedies } from '../ui/Remedies.js';
import { Awaiting, ProblemNote } from '../ui/states.js';
import { useAction } from '../ui/useAction.js';
import { useAnswer } from '../ui/useAnswer.js';
import { counted } from '../ui/wording.js';
import { Chart } from './Chart.js';
import { Designer } from './Designer.js';
import { dropDraft, useEditing } from './draft.js';
import { Health } from './Health.js';
import { Alerts, Changes, Runs } from './logs.js';
import type { PipeDetails } from './model.js';
import { Badge, LIVE, pathOf, statusOf } from './wording.js';

const VIEWS = ['Graph', 'Runs', 'Changes', 'Chart', 'Alerts', 'Health', 'YAML'] as const;

/** `onGone` is given the pipe's new name, if it has one. */
export function Pipe({ name, onGone }: { name: string; onGone(renamed?: string): void }): ReactNode {
  const { answer: pipe, problem, refresh, replace } = useAnswer<PipeDetails>(pathOf(name), LIVE);
  const { answer: repairs = [], refresh: refreshRepairs } = useAnswer<Repair[]>(
    `repairs?${new URLSearchParams({ pipe: name })}`,
    LIVE,
  );
  const editing = useEditing(name, pipe, replace);
  const { text, hasDraft, isOvertaken } = editing;
  const { answer: verdict } = useAnswer<{ problem?: Problem }>(text === undefined ? undefined : 'validate-pipe', {
    body: { text },
    delay: 200,
  });
  const [view, setView] = useState<(typeof VIEWS)[number]>('Graph');
  const [dialog, setDialog] = useState<'rename' | 'delete'>();
  const action = useAction();
  const save = (version?: string | null): void =>
    action.run(async () => {
      const saved = await editing.save(version).finally(refresh);
      inform(`Saved ${saved.file}`);
    });
  useSave(() => (hasDraft ? save() : inform('There is nothing to save')));
  if (!pipe || text === undefined) {
    const restore = (): ReactNode => hasDraft && <Button onClick={() => save(null)}>Restore it from your draft</Button>;
    return (
      <Remedies controls={{ 'not-found': restore }}>
        <Awaiting problem={action.problem ?? problem} />
      </Remedies>
    );
  }

  const proposals = repairs.filter(({ state }) => state === 'proposed').length;
  const refreshAll = (): void => {
    refresh();
    refreshRepairs();
  };
  const run = async (): Promise<void> => {
    const { ok, messages } = await ask<PipeRun & { messages: unknown[] }>('POST', pathOf(name, '/run'), {});
    refreshAll();
    if (ok) inform(`Ran, with ${counted(messages.length, 'message')} to send`);
    else setView('Health');
  };
  const pauseOrResume = async (): Promise<void> =>
    replace(await ask<PipeDetails>('POST', pathOf(name, pipe.paused ? '/resume' : '/pause')));
  const overtaken = { code: 'edited-meanwhile', cause: 'the file has been changed since you began to edit it' };
  const chooseText = (): ReactNode => (
    <>
      <Button onClick={() => save(pipe.version)}>Replace it with mine</Button>
      <Button onClick={editing.discard}>Take the file’s</Button>
    </>
  );
  const failure = action.problem?.code === overtaken.code ? undefined : action.problem;
  const fault = verdict?.problem ?? failure;
  // These write to the file, which a draft would then undo.
  const onFile = { disabled: hasDraft || action.isBusy };
  const views = {
    Graph: <Designer pipe={pipe} text={text} onChange={editing.change} onShowText={() => setView('YAML')} />,
    Runs: <Runs pipe={pipe} />,
    Changes: <Changes pipe={pipe} />,
    Chart: <Chart pipe={pipe} />,
    Alerts: <Alerts pipe={pipe} />,
    Health: <Health pipe={pipe} repairs={repairs} onChanged={refreshAll} onShowAlerts={() => setView('Alerts')} />,
    YAML: (
      <CodeEditor
        label="The pipe's text"
        language="yaml"
        text={text}
        error={verdict?.problem}
        onChange={editing.change}
      />
    ),
  };
  const main = hasDraft
    ? { icon: Save, children: 'Save', onClick: () => save() }
    : pipe.paused
      ? { icon: CirclePlay, children: 'Resume', onClick: () => action.run(pauseOrResume) }
      : { icon: Play, children: 'Run now', onClick: () => action.run(run) };
  return (
    <section className="pane pipe" aria-label={pipe.title}>
      <div className="bar top">
        <h2 className="clipped">{pipe.title}</h2>
        <Badge>{statusOf(pipe)}</Badge>
        <code className="muted spacer clipped">{pipe.file}</code>
        {!pipe.paused && (
          <IconButton
            icon={CirclePause}
            label="Pause this pipe"
            {...onFile}
            onClick={() => action.run(pauseOrResume)}
          />
        )}
        <IconButton icon={Pencil} label="Rename this pipe" {...onFile} onClick={() => setDialog('rename')} />
        <IconButton icon={Trash2} label="Delete this pipe" onClick={() => setDialog('delete')} />
        {hasDraft && <Button onClick={editing.discard}>Discard</Button>}
        <Button look="primary" isBusy={action.isBusy} disabled={action.isBusy} {...main} />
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
        {proposals === 0 && view === 'Graph' && statusOf(pipe) === 'failing' && (
          <Button icon={CircleAlert} onClick={() => setView('Health')}>
            See what fails
          </Button>
        )}
      </div>
      {views[view]}
      <Remedies controls={{ [overtaken.code]: chooseText }}>
        {isOvertaken && <ProblemNote problem={overtaken} />}
        {fault && <ProblemNote problem={{ ...fault, at: undefined }} />}
      </Remedies>
      {dialog === 'rename' && <Renaming name={name} onRenamed={onGone} onClose={() => setDialog(undefined)} />}
      {dialog === 'delete' && (
        <Dialog
          title={`Delete ${pipe.file}?`}
          action="Delete"
          onSubmit={async () => {
            await ask('DELETE', pathOf(name));
            await dropDraft(name);
            onGone();
          }}
          onClose={() => setDialog(undefined)}
        >
          <p>The pipe stops, and its file is removed. Its wrappers stay.</p>
        </Dialog>
      )}
    </section>
  );
}

function Renaming({
  name,
  onRenamed,
  onClose,
}: {
  name: string;
  onRenamed(name: string): void;
  onClose(): void;
}): ReactNode {
  const [wish, setWish] = useState(name);
  const rename = async (): Promise<void> => {
    if (wish === name) return;
    await ask('POST', pathOf(name, '/rename'), { name: wish });
    await dropDraft(wish);
    onRenamed(wish);
  };
  return (
    <Dialog title="Rename this pipe" action="Rename" onSubmit={rename} onClose={onClose}>
      <Field label="New name" hint="Its history and waiting alerts follow. What it publishes gets a new address.">
        <input required value={wish} onChange={({ target }) => setWish(target.value)} />
      </Field>
    </Dialog>
  );
}
