import type { WorkbenchContext } from '../context.js';
import type { EditResult } from '../protocol.js';
import type { Edit, EditOf } from '../requests.js';
import type { Draft } from '../wrappers/draft.js';
import { markedBy } from '../wrappers/preview.js';
import { correct } from './corrections.js';
import { addFilter, removeFilter, setConcept, setCondition, setFilter, setRange } from './filters.js';
import { followLink, markNextPage, setBrowser } from './links.js';
import { changeSettings, removePattern, renamePattern } from './patterns.js';
import { takeOffer } from './take.js';
import { addClick } from './trail.js';

type Editor<Kind extends Edit['kind']> = (draft: Draft, edit: EditOf<Kind>) => EditResult;

const EDITORS: { readonly [Kind in Exclude<Edit['kind'], 'follow' | 'take'>]: Editor<Kind> } = {
  'add-field': addClick,
  include: correct,
  exclude: correct,
  'next-page': markNextPage,
  'set-browser': setBrowser,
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
export async function applyEdit(draft: Draft, edit: Edit, context: WorkbenchContext): Promise<EditResult> {
  const result = await resultOf(draft, edit, context);
  // A concept from an ontology compiles only with its file, which the next preview reads.
  if (edit.kind === 'set-concept' && edit.definition?.startsWith('from')) return result;
  return { ...result, marked: markedBy(draft.with(result.text)) };
}

function resultOf(draft: Draft, edit: Edit, context: WorkbenchContext): EditResult | Promise<EditResult> {
  if (edit.kind === 'follow') return followLink(draft, edit, context.pages);
  if (edit.kind === 'take') return takeOffer(draft, edit, context);
  return draft.live(() => (EDITORS[edit.kind] as Editor<Edit['kind']>)(draft, edit));
}
