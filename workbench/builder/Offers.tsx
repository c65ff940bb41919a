import { ListTree, List, MousePointerClick, Network, Newspaper, Table2, Tags, type LucideIcon } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { addTable } from '../data/tables.js';
import { ask, type Article, type Dataset, type Mark, type Offer } from '../shell/api.js';
import { report } from '../shell/Notices.js';
import { Awaiting, Empty } from '../ui/states.js';
import { useAnswer, type Answered } from '../ui/useAnswer.js';
import { counted } from '../ui/wording.js';
import { ArticleDialog } from './ArticleDialog.js';
import { draftOf, edit, languageOf, useBuilder } from './store.js';

const MOST_COLUMNS = 8;

const LOOKS: Record<Offer['kind'], (offer: Offer) => [icon: LucideIcon, title: string, caption?: string]> = {
  list: ({ count, caption }) => [List, `A list of ${counted(count, 'item')}`, caption],
  table: ({ count, caption }) => [Table2, `A table of ${counted(count, 'row')}`, caption],
  facts: ({ count }) => [Tags, counted(count, 'labelled fact'), 'A column for each label'],
  nested: ({ count, caption }) => [ListTree, counted(count, 'nested record'), caption],
  article: () => [Newspaper, 'An article', 'Read it as Markdown'],
  site: () => [Network, 'The whole site', 'All pages of its list, with their details'],
};

const highlight = (offered?: readonly Mark[]): void => useBuilder.setState({ offered });

/** An article is given back, to be shown. */
async function take(page: string, { kind, index, caption }: Offer): Promise<Article | undefined> {
  if (kind === 'article') return ask('GET', `workbench/pages/${page}/article`);
  if (kind !== 'table') await edit({ kind: 'take', page, offer: kind, index });
  else await addTable(caption ?? 'table', await ask<Dataset>('POST', 'workbench/tables/from-page', { page, index }));
  return undefined;
}

/** What the current page holds that the wrapper does not read yet. It is not asked for during a pick. */
export function useOffers(): Answered<Offer[]> {
  const state = useBuilder();
  const { file, preview, current, picking } = state;
  const isAsked = languageOf(file) === 'elog' && current && preview.text !== undefined && !picking;
  // Once more linked pages have come, it is asked again.
  const body = { ...draftOf({ ...state, text: preview.text ?? '' }), page: current, isEarly: preview.canFetch };
  // An answer stays while its path does, and an old one would name lists by numbers that no longer hold.
  const about = new URLSearchParams({ page: current ?? '', patterns: String(preview.outline?.patterns.length) });
  return useAnswer(isAsked ? `workbench/offers?${about}` : undefined, { body });
}

export function Offers({ page, offers: { answer, problem } }: { page: string; offers: Answered<Offer[]> }): ReactNode {
  const isFirst = useBuilder(({ preview }) => !preview.outline?.patterns.length);
  const [taking, setTaking] = useState<Offer>();
  const [article, setArticle] = useState<Article>();
  useEffect(() => () => highlight(), [answer]);
  if (!isFirst && !answer?.length)
    return <p className="padded muted inspector">Select a pattern to see its type, filters and conditions.</p>;
  if (!answer) return <Awaiting problem={problem}>Looking for lists and tables</Awaiting>;
  if (answer.length === 0) {
    return (
      <Empty icon={MousePointerClick} title="Click a value to begin">
        This page has no list or table to offer.
      </Empty>
    );
  }
  const onTake = async (offer: Offer): Promise<void> => {
    setTaking(offer);
    setArticle(await take(page, offer).catch(report));
    setTaking(undefined);
  };
  return (
    <div className={`scroll padded stack ${isFirst ? '' : 'inspector'}`}>
      <h3 className="heading">Found on this page</h3>
      {answer.map((offer) => (
        <OfferCard key={offer.kind + offer.index} offer={offer} taking={taking} onTake={() => onTake(offer)} />
      ))}
      <p className="muted">Take one as it is, or click values in the page to choose your own.</p>
      {article && <ArticleDialog article={article} onClose={() => setArticle(undefined)} />}
    </div>
  );
}

function OfferCard({ offer, taking, onTake }: { offer: Offer; taking?: Offer; onTake(): void }): ReactNode {
  const [Icon, title, caption] = LOOKS[offer.kind](offer);
  const columns = offer.columns.filter(Boolean).slice(0, MOST_COLUMNS);
  return (
    <button
      className="card offer"
      disabled={taking !== undefined}
      onClick={onTake}
      onPointerEnter={() => highlight(offer.marks)}
      onFocus={() => highlight(offer.marks)}
      onPointerLeave={() => highlight()}
      onBlur={() => highlight()}
    >
      <strong className="row">
        {taking === offer ? <span className="spinner" /> : <Icon />}
        {title}
      </strong>
      {caption && <span className="muted clipped">{caption}</span>}
      {columns.length > 0 && (
        <span className="offer-columns">
          {columns.map((name, index) => (
            <span key={index} className="badge clipped">
              {name}
            </span>
          ))}
        </span>
      )}
    </button>
  );
}
