import { List, MousePointerClick, Table2 } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { addTable } from '../data/tables.js';
import { ask, type Dataset, type Mark, type Offer } from '../shell/api.js';
import { report } from '../shell/Notices.js';
import { Awaiting, Empty } from '../ui/states.js';
import { useAnswer } from '../ui/useAnswer.js';
import { counted } from '../ui/wording.js';
import { edit, useBuilder } from './store.js';

const MOST_COLUMNS = 8;

const highlight = (offered?: readonly Mark[]): void => useBuilder.setState({ offered });

async function take(page: string, { kind, index, caption }: Offer): Promise<void> {
  if (kind === 'list') await edit({ kind: 'take-list', page, index });
  else await addTable(caption ?? 'table', await ask<Dataset>('POST', 'workbench/tables/from-page', { page, index }));
}

/** The lists and tables of a page, until the user has begun on their own. */
export function Offers({ page, isFirst }: { page: string; isFirst: boolean }): ReactNode {
  const { answer: offers, problem } = useAnswer<Offer[]>(isFirst ? `workbench/pages/${page}/offers` : undefined);
  useEffect(() => () => highlight(), [isFirst]);
  if (!isFirst)
    return <p className="padded muted inspector">Select a pattern to see its type, filters and conditions.</p>;
  if (!offers) return <Awaiting problem={problem}>Looking for lists and tables</Awaiting>;
  if (offers.length === 0) {
    return (
      <Empty icon={MousePointerClick} title="Click a value to begin">
        This page has no list or table to offer.
      </Empty>
    );
  }
  return (
    <div className="scroll padded stack">
      <h3 className="heading">Found on this page</h3>
      {offers.map((offer) => (
        <button
          key={offer.kind + offer.index}
          className="card offer"
          onClick={() => take(page, offer).catch(report)}
          onPointerEnter={() => highlight(offer.marks)}
          onFocus={() => highlight(offer.marks)}
          onPointerLeave={() => highlight()}
          onBlur={() => highlight()}
        >
          <strong className="row">
            {offer.kind === 'list' ? <List /> : <Table2 />}
            {offer.kind === 'list'
              ? `A list of ${counted(offer.count, 'item')}`
              : `A table of ${counted(offer.count, 'row')}`}
          </strong>
          {offer.caption && <span className="muted clipped">{offer.caption}</span>}
          <span className="offer-columns">
            {offer.columns
              .filter(Boolean)
              .slice(0, MOST_COLUMNS)
              .map((name, index) => (
                <span key={index} className="badge clipped">
                  {name}
                </span>
              ))}
          </span>
        </button>
      ))}
      <p className="muted">Take one as it is, or click values in the page to choose your own.</p>
    </div>
  );
}
