import { withTimeLimit } from '../../../page/limits.js';
import { LIVE_SECONDS } from '../context.js';
import type { OpenPages } from '../pages/open-pages.js';
import type { EditResult } from '../protocol.js';
import type { Edit, EditOf } from '../requests.js';
import type { Draft } from '../wrappers/draft.js';
import { markedBy } from '../wrappers/preview.js';
import { correct } from './corrections.js';
import { takeList } from './fields.js';
import { addFilter, removeFilter, setConcept, setCondition, setFilter, setRange } from './filters.js';
import { followLink, markNextPage } from './links.js';
import { changeSettings, removePattern, renamePattern } from './patterns.js';
import { addClick } from './trail.js';

type Editor<Kind extends Edit['kind']> = (draft: Draft, edit: EditOf<Kind>) => EditResult;

const EDITORS: { readonly [Kind in Exclude<Edit['kind'], 'follow'>]: Editor<Kind> } = {
  'take-list': takeList,
  'add-field': addClick,
  include: correct,
  exclude: correct,
  'next-page': markNextPage,
  rename: renamePattern,
  remove: removePattern,
  settings: changeSettings,
  'add-filter': addFilter,
  'set-filter': setFilter,
  'remove-filter': removeFilter,
  'set-condition': setCondition,
  'set-range': setRange,
  'set-concept': setConcept,
};

/** Gives the wrapper's new text. An edit that would leave it faulty is refused. */
export async function applyEdit(draft: Draft, edit: Edit, pages: OpenPages): Promise<EditResult> {
  const checked = <Result extends EditResult>(work: () => Result): Result => {
    const result = withTimeLimit(LIVE_SECONDS, draft.source.file, work);
    // A concept from an ontology compiles only with its file, which the next preview reads.
    if (edit.kind === 'set-concept' && edit.definition?.startsWith('from')) return result;
    return { ...result, marked: markedBy(draft.with(result.text)) };
  };
  if (edit.kind !== 'follow') return checked(() => (EDITORS[edit.kind] as Editor<Edit['kind']>)(draft, edit));
  const { request, ...result } = checked(() => followLink(draft, edit));
  return { ...result, page: pages.infoOf(await pages.follow(draft.pageOf(edit.pick), request)) };
}
