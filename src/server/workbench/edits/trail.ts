// From one click, the list is a guess: an author stands among authors, and in an article among articles.
// While a wrapper is made of clicks alone, a click outside its records has the guess made anew from all of them.
import { DOCUMENT } from '../../../extract/elog/syntax/ast.js';
import { WrapsmithError } from '../../../syntax/problem.js';
import { pickedValueOf } from '../pages/picks.js';
import type { EditResult } from '../protocol.js';
import type { EditOf, Trail } from '../requests.js';
import type { Draft, DraftPage } from '../wrappers/draft.js';
import { addField, listAround, withList } from './fields.js';
import { naturalParent, patternsAround } from './teaching.js';

type Click = Trail['clicks'][number];

function replayed(draft: Draft, text: string, clicks: readonly Click[]): EditResult | undefined {
  try {
    return clicks.reduce<EditResult>(
      (result, click) => addField(draft.with(result.text), { ...click, isList: false }),
      { text },
    );
  } catch (error) {
    if (error instanceof WrapsmithError) return undefined;
    throw error;
  }
}

/** Where most clicks lie outside a list that the user did not ask for, the page is about one thing. */
function isListUnlikely(draft: Draft, open: DraftPage, clicks: readonly Click[]): boolean {
  if (draft.records.length === 0 || clicks.some(({ isList }) => isList)) return false;
  const outside = clicks.filter(
    ({ pick }) => naturalParent(draft, patternsAround(draft, open, pick.node)) === DOCUMENT,
  );
  return outside.length > clicks.length / 2;
}

/** The wrapper for a list that holds all of the clicks in one item, or for no list, if either fits better. */
function regrouped(draft: Draft, { text, clicks }: Trail): EditResult | undefined {
  const open = draft.pageOf(clicks.at(-1)!.pick);
  const isSettled = clicks.some(({ pick, parent, isList }) => pick.page !== open.id || parent || isList === false);
  if (isSettled) return undefined;
  const blank = draft.with(text);
  const values = Object.fromEntries(clicks.map(({ pick }, index) => [`value${index}`, pickedValueOf(open.page, pick)]));
  const list = listAround(blank, open, values);
  if (list) return replayed(draft, withList(blank, open, list, blank.freeNames()).text, clicks);
  return isListUnlikely(draft, open, clicks) ? replayed(draft, text, clicks) : undefined;
}

export function addClick(draft: Draft, { trail: given, ...click }: EditOf<'add-field'>): EditResult {
  const result = addField(draft, click);
  const earlier = draft.program.rules.length === 0 ? { text: draft.text, clicks: [] } : given;
  if (!earlier || !result.placement) return result;
  const trail = { text: earlier.text, clicks: [...earlier.clicks, click] };
  const isOutside = earlier.clicks.length > 0 && result.placement.parent === DOCUMENT && !result.placement.madeList;
  const better = isOutside ? regrouped(draft, trail) : undefined;
  return { ...(better ?? result), trail };
}
