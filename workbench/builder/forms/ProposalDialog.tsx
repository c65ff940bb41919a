import type { ReactNode } from 'react';
import type { Proposal } from '../../shell/api.js';
import { Dialog } from '../../ui/Dialog.js';
import { counted } from '../../ui/wording.js';
import { dropProposal, settleProposal } from '../picking.js';
import './proposal.css';

function Change({ isAdded, before, after }: Proposal['rows'][number]): ReactNode {
  if (isAdded !== undefined)
    return <span className={`badge ${isAdded ? 'good' : 'warning'}`}>{isAdded ? 'added' : 'dropped'}</span>;
  return (
    <>
      {before && <del className="clipped">{before}</del>}
      {after && <ins className="clipped">{after}</ins>}
    </>
  );
}

/** Shows what Exclude or Add to would do to other rows, before it is done. */
export function ProposalDialog({ proposal }: { proposal: Proposal }): ReactNode {
  const { count, rows, reason, canBeAlone } = proposal;
  return (
    <Dialog
      title={`This would also change ${counted(count, 'row')}`}
      action={count === 1 ? 'Change it too' : 'Change them too'}
      other={canBeAlone ? { action: 'Only this one', onSubmit: () => settleProposal('one') } : undefined}
      onSubmit={() => settleProposal('all')}
      onClose={dropProposal}
    >
      {reason && <p className="muted">{reason}</p>}
      <ul className="proposal" tabIndex={0} aria-label="The rows that would change">
        {rows.map((change, index) => (
          <li key={index}>
            <span className="clipped">{change.row}</span>
            <span className="proposal-change">
              <Change {...change} />
            </span>
          </li>
        ))}
        {count > rows.length && <li className="muted">and {counted(count - rows.length, 'more row')}</li>}
      </ul>
      {!canBeAlone && <p className="muted">No rule tells the one that you picked from these.</p>}
    </Dialog>
  );
}
