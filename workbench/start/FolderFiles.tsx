import { FileCode2, Table2, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { discard } from '../builder/drafts.js';
import { openTableFile } from '../data/tables.js';
import type { DraftSummary, FolderListing } from '../shell/api.js';
import { openAddress } from '../shell/opening.js';
import { IconButton } from '../ui/controls.js';
import { Dialog } from '../ui/Dialog.js';
import type { Action } from '../ui/useAction.js';
import { useAnswer } from '../ui/useAnswer.js';

/** The wrappers with changes that are not saved, and then the other wrappers and the tables of the folder. */
export function FolderFiles({ run }: Pick<Action, 'run'>): ReactNode {
  const { answer: listing } = useAnswer<FolderListing>('workbench/folder');
  const { answer: drafts, refresh } = useAnswer<DraftSummary[]>('workbench/drafts');
  const [discarded, setDiscarded] = useState<string>();
  if (!listing || !drafts) return null;
  const { folder, wrappers, tables } = listing;
  const unsaved = drafts.flatMap(({ file, hasChanges }) => (hasChanges ? file : []));
  const files = [...new Set([...unsaved, ...wrappers, ...tables])];
  const itemOf = (file: string): ReactNode => {
    const isTable = tables.includes(file);
    return (
      <div key={file} className="row">
        <button className="item" onClick={() => run(() => (isTable ? openTableFile(file) : openAddress(file)))}>
          {isTable ? <Table2 /> : <FileCode2 />}
          <span className="spacer clipped">{file}</span>
          {unsaved.includes(file) ? (
            <span className="badge warning">Not saved</span>
          ) : (
            <span className="muted">{isTable ? 'Table' : 'Wrapper'}</span>
          )}
        </button>
        {unsaved.includes(file) && (
          <IconButton icon={Trash2} label={`Discard the changes to ${file}`} onClick={() => setDiscarded(file)} />
        )}
      </div>
    );
  };
  return (
    <section className="stack start-files">
      <div className="row">
        <h2 className="heading">In this folder</h2>
        <code className="muted clipped">{folder}</code>
      </div>
      <div className="card">
        {files.map(itemOf)}
        {files.length === 0 && <p className="muted padded">The wrappers that you save will be listed here.</p>}
      </div>
      {discarded && (
        <Dialog
          title={`Discard the changes to ${discarded}?`}
          action="Discard"
          onSubmit={() => discard(discarded).then(refresh)}
          onClose={() => setDiscarded(undefined)}
        >
          <p>What was not saved is lost, and cannot be brought back.</p>
        </Dialog>
      )}
    </section>
  );
}
