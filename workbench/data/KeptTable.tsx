import { Columns3, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Dataset, TableSummary } from '../shell/api.js';
import { report } from '../shell/Notices.js';
import { goTo, hashOf } from '../shell/route.js';
import { IconButton, Setting } from '../ui/controls.js';
import { Dialog } from '../ui/Dialog.js';
import { Remedies } from '../ui/Remedies.js';
import { Awaiting } from '../ui/states.js';
import { useAnswer } from '../ui/useAnswer.js';
import { removeTable, renameTable } from './tables.js';
import { TableView } from './TableView.js';

export function KeptTable({ id, name, digest, isAsWritten }: TableSummary): ReactNode {
  const { answer: table, problem } = useAnswer<Dataset>(`workbench/tables/${id}?version=${digest}`);
  const [isRemoving, setRemoving] = useState(false);
  if (!table) return <Awaiting problem={problem} />;
  // A wrapper's values can be read in another way only by the wrapper.
  const retype = (): ReactNode => (
    <a className="button" href={isAsWritten ? hashOf('data', id, 'columns') : hashOf('builder')}>
      {isAsWritten ? 'Choose its type and locale' : 'Choose its type and locale in the builder'}
    </a>
  );
  const actions = (
    <>
      <IconButton icon={Columns3} label="Change the columns" onClick={() => goTo('data', id, 'columns')} />
      <IconButton icon={Trash2} label="Remove this table" onClick={() => setRemoving(true)} />
    </>
  );
  return (
    <Remedies controls={{ '--locale': retype, '--raw': retype, 'mixed-column': retype, 'numbers-as-text': retype }}>
      <TableView name={name} table={table} actions={actions}>
        <h2 className="file-name clipped">
          <Setting
            aria-label="Name of the table"
            value={name}
            onCommit={(wish) => renameTable(id, wish).catch(report)}
          />
        </h2>
      </TableView>
      {isRemoving && (
        <Dialog
          title={`Remove ${name}?`}
          action="Remove"
          onSubmit={() => removeTable(id)}
          onClose={() => setRemoving(false)}
        >
          <p>The table goes, with the copies of its pages. Your files stay as they are.</p>
        </Dialog>
      )}
    </Remedies>
  );
}
