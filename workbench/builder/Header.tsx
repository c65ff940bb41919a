import { Download, FileCode2, Redo2, Save, Square, Table2, Undo2, Workflow } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { addTable } from '../data/tables.js';
import { exportItems, exportTable, type ExportFormat } from '../grid/export.js';
import { problemIn, Refusal, type Problem } from '../shell/api.js';
import { inform, report } from '../shell/Notices.js';
import { goTo } from '../shell/route.js';
import { useSave } from '../shell/Saving.js';
import { Button, IconButton, Setting } from '../ui/controls.js';
import { Dialog } from '../ui/Dialog.js';
import { Menu } from '../ui/Menu.js';
import { sentenceOf } from '../ui/messages.js';
import { counted, stemOf } from '../ui/wording.js';
import { cancelPick, finishPick } from './picking.js';
import { runWrapper, stopRun, useRun } from './running.js';
import { rename, save } from './session.js';
import { DOCUMENT, redo, undo, useBuilder } from './store.js';

function useShortcuts(): void {
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      if (document.querySelector('dialog[open], :popover-open') || event.defaultPrevented) return;
      if (event.key === 'Escape') void cancelPick();
      const isInField = event.target instanceof HTMLInputElement && event.target.dataset.untouched === undefined;
      const undoing = isInField ? {} : { z: event.shiftKey ? redo : undo, y: redo };
      const action = (undoing as Record<string, () => void>)[event.key.toLowerCase()];
      if (!action || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      action();
    };
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, []);
}

export function Header(): ReactNode {
  const { file, text, saved, past, future, preview, error, pages } = useBuilder();
  const { run } = useRun();
  const [clash, setClash] = useState<Problem>();
  // A name that is refused gives way to the old one.
  const [refusals, setRefusals] = useState(0);
  const name = stemOf(file);
  const canRun = Boolean(preview.table) && !error && !run;

  const saveWith = async (choices?: Parameters<typeof save>[0]): Promise<void> => {
    const { misfits } = await save(choices);
    if (misfits.length === 0) return inform(`Saved ${useBuilder.getState().file}`);
    const cause = `the wrapper is saved, but these pages do not give what it used to find for ${misfits.join(', ')}`;
    const remedy = 'It keeps its old fingerprint, so that it can be repaired';
    const renew = (): ReactNode => (
      <Button onClick={() => saveWith({ renews: true }).catch(report)}>The values are right as they are</Button>
    );
    return report(new Refusal({ code: 'misfit', cause, remedy }), { misfit: renew });
  };
  const onSave = async (): Promise<boolean> => {
    await finishPick();
    const problem = await saveWith().catch(problemIn);
    if (problem?.code === 'file-exists') setClash(problem);
    else if (problem)
      report(new Refusal({ ...problem, cause: `it is kept only as a draft, because ${problem.cause}` }));
    return !problem;
  };
  const onExport = async (format: ExportFormat): Promise<void> => {
    const table = await runWrapper();
    if (table.size > 0) await exportTable(table, name, format);
    // What went wrong on the way is not to be missed.
    if (table.size === 0 || table.problems.length > 0) await addTable(name, table);
  };
  const onWatch = async (): Promise<void> => {
    // Several pages, or one that steps lead to, are the wrapper's own to name.
    const [start, other] = pages.filter(({ pattern }) => pattern === DOCUMENT);
    const address = start && !other && start.takenBy !== 'recording' ? start.address : '';
    if (await onSave()) goTo('pipes', '', file, address);
  };
  const onRename = (wish: string): Promise<void> =>
    rename(wish).catch((error) => {
      report(error);
      setRefusals(refusals + 1);
    });
  useShortcuts();
  useSave(onSave);

  return (
    <header className="bar top builder-bar">
      <FileCode2 className="muted" />
      <h1 className="file-name">
        <Setting key={refusals} aria-label="File name" value={file} size={file.length} onCommit={onRename} />
      </h1>
      {text !== '' && (
        <span className={`badge ${text === saved ? 'good' : ''}`}>{text === saved ? 'Saved' : 'Not saved'}</span>
      )}
      <span className="spacer" />
      {run && (
        <span className="row muted" role="status">
          <span className="spinner" />
          <span className="clipped">
            {counted(run.pages, 'page')}, {counted(run.records, 'record')}
          </span>
          <Button icon={Square} onClick={() => stopRun().catch(report)}>
            Stop
          </Button>
        </span>
      )}
      <IconButton icon={Undo2} label="Undo" disabled={past.length === 0} onClick={undo} />
      <IconButton icon={Redo2} label="Redo" disabled={future.length === 0} onClick={redo} />
      <span className="divider" />
      <Button
        icon={Table2}
        look="quiet"
        disabled={!canRun}
        title="Run it on all pages, and open the records"
        onClick={() =>
          runWrapper()
            .then((table) => addTable(name, table))
            .catch(report)
        }
      >
        Run
      </Button>
      <Button
        icon={Workflow}
        look="quiet"
        disabled={!canRun}
        title="Save it, and run it on a schedule"
        onClick={onWatch}
      >
        Watch
      </Button>
      <Button icon={Save} disabled={text === ''} onClick={onSave}>
        Save
      </Button>
      <Menu
        label="Export"
        icon={Download}
        look="primary"
        disabled={!canRun}
        items={exportItems((format) => onExport(format).catch(report))}
      />
      {clash && (
        <Dialog
          title={`Replace ${file}?`}
          action="Replace"
          onSubmit={() => saveWith({ overwrite: true })}
          onClose={() => setClash(undefined)}
        >
          <p>{sentenceOf(clash)}</p>
        </Dialog>
      )}
    </header>
  );
}
