// From one click, the list is a guess: an author stands among authors, and in an article among articles.
// While a wrapper is made of clicks alone, a click outside its records has the guess made anew from all of them.
import { DOCUMENT } from '../../../extract/elog/syntax/ast.js';
import { WrapsmithError } from '../../../syntax/problem.js';
import { pickedValueOf } from '../pages/picks.js';
import type { EditResult } from '../protocol.js';
import type { EditOf } from '../requests.js';
import type { Draft } from '../wrappers/draft.js';
import { addField, listAround, withList } from './fields.js';
import { memoryOf, picksOf, shortDigestOf, withMemory, withoutMemory, type Memory } from './lessons.js';
import { naturalParent, patternsAround } from './teaching.js';

type Click = EditOf<'add-field'>;
type Trail = NonNullable<Memory['trail']>;

/** The clicks that have made a wrapper, if all were on this page. */
function clicksOn(draft: Draft, page: string): Click[] | undefined {
  const { lessons } = memoryOf(draft);
  const clicks = lessons.flatMap(({ pattern, picks }): Click[] => {
    const { label, options } = draft.pattern(pattern);
    const here = picksOf(draft, picks).filter((pick) => pick.page === page);
    return here.map((pick) => ({
      kind: 'add-field',
      pick,
      name: label,
      many: options.count === 'many',
      isList: false,
    }));
  });
  return clicks.length === lessons.length ? clicks : undefined;
}

function replayed(draft: Draft, text: string, clicks: readonly Click[]): EditResult | undefined {
  try {
    return clicks.reduce<EditResult>((result, click) => addField(draft.with(result.text), click), { text });
  } catch (error) {
    if (error instanceof WrapsmithError) return undefined;
    throw error;
  }
}

/** The wrapper for a list that holds all of the clicks in one item, or for no list, if either fits better. */
function regrouped(draft: Draft, { from, isList }: Trail, last: Click): EditResult | undefined {
  const open = draft.pageOf(last.pick);
  const clicks = clicksOn(draft, open.id);
  if (!clicks) return undefined;
  const blank = draft.with(draft.text.slice(0, from));
  const values = Object.fromEntries(clicks.map(({ pick }, index) => [`value${index}`, pickedValueOf(open.page, pick)]));
  const list = listAround(blank, open, values);
  if (list) return replayed(draft, withList(blank, open, list, blank.freeNames()).text, clicks);
  // Where most clicks lie outside a list that the user did not ask for, the page is about one thing.
  const outside = clicks.filter(
    ({ pick }) => naturalParent(draft, patternsAround(draft, open, pick.node)) === DOCUMENT,
  );
  const isUnlikely = draft.records.length > 0 && !isList && outside.length > clicks.length / 2;
  return isUnlikely ? replayed(draft, blank.text, clicks) : undefined;
}

/** Nothing, once anything but a click has changed the wrapper. */
function trailOf(draft: Draft): Trail | undefined {
  const text = withoutMemory(draft.text);
  if (draft.program.rules.length === 0) return { from: text.length, digest: '' };
  const { trail } = memoryOf(draft);
  return trail?.digest === shortDigestOf(text) ? trail : undefined;
}

export function addClick(draft: Draft, click: Click): EditResult {
  const first = addField(draft, click);
  const { placement } = first;
  const earlier = click.parent || click.isList === false ? undefined : trailOf(draft);
  if (!earlier || !placement) return first;
  const trail = { ...earlier, isList: earlier.isList ?? click.isList };
  const isOutside = draft.program.rules.length > 0 && placement.parent === DOCUMENT && !placement.madeList;
  const result = (isOutside ? regrouped(draft.with(first.text), trail, click) : undefined) ?? first;
  const { lessons } = memoryOf(draft.with(result.text));
  const digest = shortDigestOf(withoutMemory(result.text));
  return { ...result, text: withMemory(result.text, { lessons, trail: { ...trail, digest } }) };
}
