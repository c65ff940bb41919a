// The server keeps the work on each wrapper, so that it outlasts the tab, and all tabs show the same.
import { ask, type DraftSummary, type KeptDraft, type TextChange } from '../shell/api.js';
import { kept, type Kept } from '../shell/kept.js';
import { changeBetween } from '../code/changes.js';
import { addPages } from './loading.js';
import { BLANK, dropPreview, inTurn, useBuilder, type BuilderState, type Version } from './store.js';

/** Names the draft of this tab. */
const SHOWN = 'wrapsmith-draft';
const MOST_STEPS = 200;

const { getState, setState } = useBuilder;

let shown: { readonly entry: Kept<KeptDraft>; stop(): void } | undefined;

export const listDrafts = (): Promise<DraftSummary[]> => ask('GET', 'workbench/drafts');

export async function entryOf(file: string): Promise<Kept<KeptDraft>> {
  const entry = kept<KeptDraft>(`draft/${file}`);
  await entry.loaded;
  return entry;
}

/** The changes that lead from the text back through its versions, of which the last is the nearest. */
function changesOf(text: string, versions: readonly Version[]): TextChange[] {
  const texts = [
    text,
    ...versions
      .slice(-MOST_STEPS)
      .toReversed()
      .map((version) => version.text),
  ];
  return texts.slice(1).map((other, at) => changeBetween(texts[at]!, other));
}

function versionsOf(text: string, changes: readonly TextChange[]): Version[] {
  const texts = [text];
  for (const { from, to, insert } of changes) texts.unshift(texts[0]!.slice(0, from) + insert + texts[0]!.slice(to));
  return texts.slice(0, -1).map((other) => ({ text: other }));
}

export function workIn({ text, saved, past, future, reading }: KeptDraft): Partial<BuilderState> {
  return { text, saved, reading, past: versionsOf(text, past), future: versionsOf(text, future) };
}

function write(entry: Kept<KeptDraft>): void {
  const { text, saved, past, future, pages, missing, reading, isLoading } = getState();
  const { changedAt: _, ...before } = entry.value ?? {};
  const places = [...pages, ...missing].map(({ id, address, pattern, takenBy }) => ({ id, address, pattern, takenBy }));
  const draft = {
    ...{ text, saved, past: changesOf(text, past), future: changesOf(text, future) },
    reading: { ...reading, password: undefined },
    pages: isLoading ? (entry.value?.pages ?? []) : places,
  };
  if (JSON.stringify(draft) !== JSON.stringify(before)) entry.set({ ...draft, changedAt: Date.now() });
}

/** What another tab has done. The pages that this one shows already stay as they are. */
async function takeUp({ value }: Kept<KeptDraft>): Promise<void> {
  if (!value) return close();
  const pages = getState().pages.filter(({ id }) => value.pages.some((page) => page.id === id));
  setState({ ...workIn(value), pages, missing: [], picking: undefined, isLoading: true });
  await addPages(value.pages);
}

/** From now on, the builder's state is the draft of its file. */
export async function keepAs(file: string, state: Partial<BuilderState>): Promise<void> {
  const entry = await entryOf(file);
  shown?.stop();
  setState({ ...state, file });
  const parts = ['text', 'saved', 'past', 'pages', 'missing', 'reading', 'isLoading'] as const;
  const stops = [
    useBuilder.subscribe((now, before) => parts.some((part) => now[part] !== before[part]) && write(entry)),
    entry.subscribe((isFromElsewhere) => isFromElsewhere && void inTurn(() => takeUp(entry))),
  ];
  shown = { entry, stop: () => stops.forEach((stop) => stop()) };
  sessionStorage.setItem(SHOWN, file);
  write(entry);
}

/** Shows a wrapper in place of the last one, whose draft stays. `pages` are loaded unless the server has their id. */
export async function begin(file: string, work: Partial<BuilderState>, pages: KeptDraft['pages']): Promise<void> {
  await entryOf(file);
  close();
  await keepAs(file, { ...work, isLoading: true });
  await addPages(pages);
}

function close(): void {
  shown?.stop();
  shown = undefined;
  setState(BLANK, true);
  dropPreview();
}

export async function discard(file: string): Promise<void> {
  const entry = await entryOf(file);
  if (entry === shown?.entry) close();
  entry.set(undefined);
  await entry.save();
}

/** Unless a wrapper is shown, comes back to this tab's draft, or else to the latest. */
export async function resume(): Promise<void> {
  if (shown) return;
  const files = (await listDrafts()).map(({ file }) => file);
  const file = files.find((each) => each === sessionStorage.getItem(SHOWN)) ?? files[0];
  const draft = file === undefined ? undefined : (await entryOf(file)).value;
  if (draft) await begin(file!, workIn(draft), draft.pages);
}
