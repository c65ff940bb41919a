// The builder's state. The wrapper's text is the one truth: clicks, forms and the editor all change it, and all else follows from it.
import { create } from 'zustand';
import type { ShownPage } from '../page/shown-page.js';
import { ask, problemIn, Refusal } from '../shell/api.js';
import type {
  DraftRequest,
  Edit,
  EditOf,
  EditResult,
  Mark,
  NodeId,
  PageInfo,
  PagePlace,
  Pick,
  Preview,
  Problem,
  Proposal,
  Reading,
} from '../shell/api.js';
import { report } from '../shell/Notices.js';
import { afterFrame } from '../ui/after-frame.js';

export interface OpenPage extends PageInfo {
  /** What it is read as: `document`, or the pattern of a linked page. */
  readonly pattern: string;
}

export interface MissingPage extends PagePlace {
  readonly problem: Problem;
}

/** What undoing brings back. */
export interface Version {
  readonly text: string;
}

/** The last click, while it can still be named or meant otherwise. */
export interface Picking {
  readonly shown: ShownPage;
  readonly pick: Pick;
  /** The innermost node under the click, towards which the pick narrows. */
  readonly innermost?: Node;
  /** The pattern that the click made or hit. */
  readonly pattern?: string;
  /** Present where the click made it: what was asked for, and the version before. */
  readonly made?: {
    readonly edit: EditOf<'add-field'>;
    readonly before: Version;
    readonly placement: EditResult['placement'];
  };
  /** An edit that waits for the user's word on the other rows that it would change. */
  readonly proposed?: { readonly edit: Edit; readonly proposal: Proposal };
  readonly typedName?: string;
  readonly problem?: Problem;
}

export interface BuilderState extends Version {
  readonly file: string;
  /** The file's text when it was last opened or saved. */
  readonly saved?: string;
  readonly past: readonly Version[];
  readonly future: readonly Version[];
  /** Among them are those of a link that is no longer followed, which redoing brings back. See `shownPagesOf`. */
  readonly pages: readonly OpenPage[];
  /** The pages that could not be loaded. */
  readonly missing: readonly MissingPage[];
  readonly reading: Reading;
  readonly isLoading?: boolean;
  readonly current?: string;
  /** The last one that was sound, and the text that it is of. */
  readonly preview: Preview & { readonly text?: string };
  readonly error?: Problem;
  readonly selected?: string;
  readonly picking?: Picking;
  /** The node that a cell of the table came from. */
  readonly revealed?: { readonly page: string; readonly node: NodeId };
  /** The marks of an offer under the pointer. */
  readonly offered?: readonly Mark[];
}

export const DOCUMENT = 'document';
export const BLANK: BuilderState = {
  file: 'wrapper.elog',
  text: '',
  past: [],
  future: [],
  pages: [],
  missing: [],
  reading: {},
  preview: {},
};
const TYPING_PAUSE_MS = 200;
const ONE_STEP_MS = 1000;

export const useBuilder = create<BuilderState>(() => BLANK);
const { getState, setState } = useBuilder;

export function languageOf(file: string): 'elog' | 'w4f' | 'mdl' {
  return (/\.(w4f|mdl)$/i.exec(file)?.[1]!.toLowerCase() as 'w4f' | 'mdl' | undefined) ?? 'elog';
}

export function draftOf(
  state: { [Key in 'file' | 'text' | 'pages' | 'missing' | 'reading']: BuilderState[Key] } = getState(),
): DraftRequest {
  const { file, text, reading } = state;
  const pages = state.pages.map(({ id, pattern }) => ({ id, pattern }));
  const missing = state.missing.flatMap(({ address, pattern }) => (pattern === DOCUMENT ? address : []));
  return { file, text, pages, missing, reading };
}

/** The pages that the wrapper has a pattern for. */
export function shownPagesOf({ pages, preview: { outline } }: BuilderState): OpenPage[] {
  const isRead = (name: string): boolean => !outline || outline.patterns.some((pattern) => pattern.name === name);
  return pages.filter(({ pattern }) => pattern === DOCUMENT || isRead(pattern));
}

let latestPreview = 0;

/** Linked pages are fetched for the table afterwards. */
export async function refresh(fetch = false): Promise<void> {
  const number = ++latestPreview;
  const draft = draftOf();
  const failed = (error: unknown): Preview => ({ error: problemIn(error) });
  const preview = await ask<Preview>('POST', 'workbench/preview', { ...draft, fetch }).catch(failed);
  if (number !== latestPreview) return;
  setState(preview.error ? { error: preview.error } : { preview: { ...preview, text: draft.text }, error: undefined });
  const shown = shownPagesOf(getState());
  if (!shown.some(({ id }) => id === getState().current)) setState({ current: shown.at(-1)?.id });
  if (preview.canFetch) void refresh(true);
}

/** An answer that is under way is of an old text. */
export const dropPreview = (): void => void latestPreview++;

let queue: Promise<unknown> = Promise.resolve();

/** Each change starts from the text that the one before it left, however fast the clicks come. */
export function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  const done = queue.then(work);
  queue = done.catch(() => undefined);
  return done;
}

export const versionOf = ({ text }: Version): Version => ({ text });

/** Asks the server for an edit. With `before`, the edit takes the place of the last step. Call it in turn. */
export async function applyEdit(edit: Edit, before?: Version): Promise<EditResult> {
  const base = before ?? versionOf(getState());
  const result = await ask<EditResult>('POST', 'workbench/edit', { ...draftOf(), text: base.text, edit });
  if (result.proposal) return result;
  const { text, pattern, marked, page } = result;
  const { past, preview, selected } = getState();
  // A new pattern may take the name of one that was undone.
  const pages = shownPagesOf(getState());
  const renamed = edit.kind === 'rename' ? edit.pattern : undefined;
  setState({
    text,
    past: before || text === base.text ? past : [...past, base],
    future: [],
    pages: renamed ? pages.map((open) => (open.pattern === renamed ? { ...open, pattern: pattern! } : open)) : pages,
    // With no pattern selected, a new page shows what it offers.
    selected: pattern === DOCUMENT ? selected : page ? undefined : pattern,
    ...(marked && { preview: { ...preview, ...marked, text }, error: undefined }),
    ...(!before && { picking: undefined }),
  });
  if (result.warnings?.[0]) report(new Refusal(result.warnings[0]));
  if (page) showPage({ ...page, pattern: pattern! });
  // The table is asked for once the highlights are drawn.
  dropPreview();
  afterFrame(refresh);
  return result;
}

export const edit = (change: Edit): Promise<EditResult> => inTurn(() => applyEdit(change));

export function showPage(page: OpenPage): void {
  const { pages } = getState();
  const at = pages.findIndex(({ id }) => id === page.id);
  setState({ pages: at < 0 ? [...pages, page] : pages.with(at, page), current: page.id });
}

let lastTyped = 0;
let typingTimer: ReturnType<typeof setTimeout> | undefined;

/** Keystrokes in quick succession are one step to undo. */
export function type(text: string): void {
  const state = getState();
  const past = Date.now() - lastTyped < ONE_STEP_MS ? state.past : [...state.past, versionOf(state)];
  lastTyped = Date.now();
  setState({ text, past, future: [], picking: undefined });
  clearTimeout(typingTimer);
  typingTimer = setTimeout(refresh, TYPING_PAUSE_MS);
}

function travel(from: 'past' | 'future', to: 'past' | 'future'): Promise<void> {
  return inTurn(async () => {
    const state = getState();
    const version = state[from].at(-1);
    if (!version) return;
    lastTyped = 0;
    setState({
      ...version,
      [from]: state[from].slice(0, -1),
      [to]: [...state[to], versionOf(state)],
      picking: undefined,
    });
    await refresh();
  });
}

export const undo = (): Promise<void> => travel('past', 'future');
export const redo = (): Promise<void> => travel('future', 'past');
