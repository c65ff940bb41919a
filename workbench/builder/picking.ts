// What a click in the page does. A new value becomes a field at once, and the pick bar can then amend that step.
import type { Pointed } from '../page/PageFrame.js';
import { problemIn, type Edit, type EditOf, type Mark, type Pick } from '../shell/api.js';
import { inform } from '../shell/Notices.js';
import { applyEdit, inTurn, languageOf, undo, useBuilder, versionOf, type Picking } from './store.js';

const { getState, setState } = useBuilder;

function update(change: Partial<Picking>): void {
  setState(({ picking }) => ({ picking: picking && { ...picking, ...change } }));
}

/** The pattern that a click has hit: a value around the node, or a group whose own element it is. */
function patternAt({ shown, node, range }: Pointed, page: string): string | undefined {
  const { outline, marks } = getState().preview;
  const clicked = shown.node(node)!;
  const textOf = (some?: Node): string | undefined => some?.textContent?.trim();
  const isHit = ([first, , part]: Mark, isGroup: boolean): boolean => {
    const marked = shown.node(first);
    if (first === node) return true;
    if (isGroup || part || !marked) return false;
    return textOf(marked) === textOf(clicked) && (marked.contains(clicked) || clicked.contains(marked));
  };
  const hit = outline?.patterns.filter(({ name, role }) => {
    const own = role === 'auxiliary' || role === 'page' ? [] : (marks?.[page]?.[name] ?? []);
    return own.some((mark) => isHit(mark, role === 'record'));
  });
  return range ? undefined : (hit?.find(({ role }) => role !== 'record') ?? hit?.[0])?.name;
}

async function addField(picking: Picking, edit: EditOf<'add-field'>): Promise<void> {
  const { shown, innermost, made } = picking;
  const before = made?.before ?? versionOf(getState());
  try {
    const { text, pattern, placement } = await applyEdit(edit, made?.before);
    // The click fell on a part of a value that the wrapper has already.
    if (text === before.text) return setState({ picking: { shown, innermost, pick: edit.pick, pattern } });
    const { typedName } = getState().picking ?? {};
    const pick = { ...edit.pick, node: placement?.node ?? edit.pick.node };
    setState({ picking: { shown, innermost, pick, pattern, typedName, made: { edit, before, placement } } });
  } catch (error) {
    setState({ picking: { ...picking, problem: problemIn(error) } });
  }
}

/** Gives the field the name that was typed, and ends the pick. */
async function finish(): Promise<void> {
  const { picking } = getState();
  const name = picking?.typedName?.trim();
  if (picking?.made?.placement && name && name !== picking.pattern)
    await addField(picking, { ...picking.made.edit, name });
  setState({ picking: undefined });
}

export const finishPick = (): Promise<void> => inTurn(finish);

export function pickAt(page: string, pointed: Pointed): Promise<void> {
  return inTurn(async () => {
    const { shown, node, range, innermost } = pointed;
    const pick: Pick = { page, node, range };
    const last = getState().picking;
    // The second click of a double click narrows the first to a word.
    if (range && last?.made && last.pick.page === page && last.made.edit.pick.node === node)
      return addField(last, { ...last.made.edit, pick });
    await finish();
    setState({ current: page, revealed: undefined });
    const isElog = languageOf(getState().file) === 'elog';
    const pattern = isElog ? patternAt(pointed, page) : undefined;
    if (isElog && !pattern) return addField({ shown, innermost, pick }, { kind: 'add-field', pick });
    return setState({ picking: { shown, innermost, pick, pattern }, selected: pattern });
  });
}

export const typeName = (typedName: string): void => update({ typedName });

/** Makes the field of the pick, or makes it anew with other choices. */
export function amend(change: Partial<EditOf<'add-field'>>): Promise<void> {
  return inTurn(async () => {
    const { picking } = getState();
    if (picking) await addField(picking, { kind: 'add-field', pick: picking.pick, ...picking.made?.edit, ...change });
  });
}

/** Takes the click to mean something else than a new field. */
export function meanInstead(editFor: (pick: Pick) => Edit): Promise<void> {
  return inTurn(async () => {
    const { picking } = getState();
    if (!picking) return;
    try {
      const edit = editFor(picking.pick);
      const { note, proposal } = await applyEdit(edit, picking.made?.before);
      if (proposal) return update({ proposed: { edit, proposal }, problem: undefined });
      setState({ picking: undefined });
      if (note && !picking.proposed) inform(note);
    } catch (error) {
      update({ problem: problemIn(error) });
    }
  });
}

export const dropProposal = (): void => update({ proposed: undefined });

/** Makes the proposed edit, for all the rows or for the picked one alone. */
export function settleProposal(scope: 'all' | 'one'): Promise<void> {
  const { edit } = getState().picking!.proposed!;
  return meanInstead(() => ({ ...edit, scope }) as Edit);
}

export async function cancelPick(): Promise<void> {
  if (getState().picking?.made) await undo();
  setState({ picking: undefined });
}
