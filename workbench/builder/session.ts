// Opening pages and wrappers, renaming and saving.
import { ask, Refusal } from '../shell/api.js';
import type {
  CellPlace,
  FolderListing,
  PagePlace,
  PatternOutline,
  SavedWrapper,
  Saving,
  WrapperFile,
} from '../shell/api.js';
import { freeName, stemOf } from '../ui/wording.js';
import { patternOfColumn } from './colours.js';
import { begin, discard, entryOf, keepAs, listDrafts, resume, workIn } from './drafts.js';
import { afresh, loadPage, type Retry } from './loading.js';
import { DOCUMENT, draftOf, inTurn, refresh, showPage, useBuilder, versionOf } from './store.js';

const { getState, setState } = useBuilder;

export interface Opening extends Retry {
  /** The id of a page that the server holds. */
  readonly known?: string;
}

const readWrapper = (file: string): Promise<WrapperFile> =>
  ask('GET', `workbench/wrapper?${new URLSearchParams({ file })}`);

/** A name that no file has, and no draft in which anything was done. */
export async function newFileFor(address: string): Promise<string> {
  const [{ wrappers }, drafts] = await Promise.all([ask<FolderListing>('GET', 'workbench/folder'), listDrafts()]);
  const taken = [...wrappers, ...drafts.flatMap(({ file, onlyShows }) => (onlyShows === address ? [] : file))];
  const wish = address.startsWith('example-shop/') ? 'shop' : stemOf(address);
  return `${freeName(wish, (name) => taken.includes(`${name}.elog`))}.elog`;
}

/** Starts a new wrapper on a page. */
export async function openPageInBuilder(address: string, { browser, reading = {}, known }: Opening): Promise<void> {
  const text = browser ? '@version 1\n@browser []\n' : '';
  const page = await loadPage({ address, id: known }, { file: 'new.elog', text, pages: [], reading });
  const file = await newFileFor(page.address);
  await inTurn(() => begin(file, { text, reading }, [{ ...page, pattern: DOCUMENT }]));
}

/** Changes that are not saved come back with their pages. Otherwise the file and its pages are read afresh. */
export function openWrapper(file: string, given?: readonly PagePlace[]): Promise<void> {
  return inTurn(async () => {
    const draft = given ? undefined : (await entryOf(file)).value;
    if (draft && draft.text !== (draft.saved ?? '')) return begin(file, workIn(draft), draft.pages);
    const { text, starts } = await readWrapper(file);
    const isKnown = draft?.text === text && draft.pages.length > 0;
    const pages = isKnown ? draft.pages.map(afresh) : starts.map((address) => ({ address, pattern: DOCUMENT }));
    await begin(file, draft?.saved === undefined ? { text, saved: text } : workIn(draft), given ?? pages);
    await takeFromFile(text);
  });
}

/** What was written into the file elsewhere, such as a repair, is a step that can be undone. */
async function takeFromFile(text: string): Promise<void> {
  const state = getState();
  if (state.text !== state.saved || text === state.saved) return;
  setState({ text, saved: text, past: [...state.past, versionOf(state)], future: [], picking: undefined });
  await refresh();
}

/** Brings back the work that was left, as the builder comes into view. */
export function comeBack(): Promise<void> {
  return inTurn(async () => {
    await resume();
    const { file, saved } = getState();
    // A file that is gone is written again by the next save.
    const onDisk = saved === undefined ? undefined : await readWrapper(file).catch(() => undefined);
    if (onDisk) await takeFromFile(onDisk.text);
  });
}

/** An empty wrapper takes the language of its new name. */
export function rename(wish: string): Promise<void> {
  const file = /\.(?:elog|w4f|mdl)$/i.test(wish) ? wish : `${wish}.elog`;
  return inTurn(async () => {
    const old = getState().file;
    const { value: other } = await entryOf(file);
    if (file === old) return;
    if (other && other.text !== (other.saved ?? '')) {
      const remedy = 'Choose another name, or discard them on the start screen';
      throw new Refusal({ code: 'name-taken', cause: `${file} has changes that are not saved`, remedy });
    }
    await keepAs(file, { saved: undefined });
    await Promise.all([discard(old), refresh()]);
  });
}

export function save(choices: Pick<Saving, 'overwrite' | 'renews'> = {}): Promise<SavedWrapper> {
  return inTurn(async () => {
    const { text: sent, saved: seen } = getState();
    const saved = await ask<SavedWrapper>('PUT', 'workbench/wrapper', { ...draftOf(), seen, ...choices });
    setState((state) => ({ saved: saved.text, text: state.text === sent ? saved.text : state.text }));
    // From now on the wrapper's own line says it.
    if (/^@encoding /m.test(getState().text))
      setState(({ reading }) => ({ reading: { ...reading, encoding: undefined } }));
    await refresh();
    return saved;
  });
}

/** Shows where a cell of the live table came from. A linked page is opened for it. */
export async function reveal(row: number, column: string): Promise<void> {
  const { preview } = getState();
  const { table, outline } = preview;
  const query = new URLSearchParams({ row: String(row), column });
  const { page, node } = await ask<CellPlace>('GET', `workbench/tables/${table!.id}/place?${query}`);
  if (!page || node === undefined) return;
  const named = (name?: string): PatternOutline | undefined => outline?.patterns.find((each) => each.name === name);
  const field = named(patternOfColumn(preview, column));
  const way = new Set([field]);
  for (const pattern of way) if (pattern && pattern.role !== 'page') way.add(named(pattern.parent));
  const isNew = !getState().pages.some(({ id }) => id === page.id);
  const pattern = [...way].find((outer) => outer?.role === 'page')?.name ?? DOCUMENT;
  // Asking for it has the server keep it.
  showPage(getState().pages.find(({ id }) => id === page.id) ?? { ...(await loadPage(page, draftOf())), pattern });
  setState({ revealed: { page: page.id, node }, selected: field?.name, picking: undefined });
  if (isNew) await refresh();
}
