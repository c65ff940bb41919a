// Opening pages and wrappers, saving, and coming back after a reload.
import { ask, type CellPlace, type FolderListing, type PageInfo, type PatternOutline } from '../shell/api.js';
import { inform, report } from '../shell/Notices.js';
import { freeName, stemOf } from '../ui/wording.js';
import { patternOfColumn } from './colours.js';
import { BLANK, DOCUMENT, draftOf, inTurn, refresh, showPage, useBuilder, type BuilderState } from './store.js';

const STORED = 'wrapsmith-builder-1';
const { getState, setState } = useBuilder;

interface Fetching {
  readonly browser?: boolean;
  /** The id of a page that the server may still hold. */
  readonly known?: string;
}

const loadPage = (address: string, fetching: Fetching = {}): Promise<PageInfo> =>
  ask('POST', 'workbench/pages', { address, ...fetching });

function mayDiscard(): boolean {
  const { file, text, saved = '' } = getState();
  return text === saved || confirm(`${file} has changes that are not saved. Discard them?`);
}

export async function addPage(address: string, pattern = DOCUMENT, fetching?: Fetching): Promise<void> {
  showPage({ ...(await loadPage(address, fetching)), pattern });
  await refresh();
}

export function closePage(id: string): void {
  const pages = getState().pages.filter((page) => page.id !== id);
  setState(({ current }) => ({ pages, current: current === id ? pages.at(-1)?.id : current, picking: undefined }));
  void refresh();
}

/** Starts a new wrapper on a page. */
export async function openPageInBuilder(address: string, fetching: Fetching): Promise<void> {
  const [page, { wrappers }] = await Promise.all([
    loadPage(address, fetching),
    ask<FolderListing>('GET', 'workbench/folder'),
  ]);
  if (!mayDiscard()) return;
  const stem = freeName(address.startsWith('example-shop/') ? 'shop' : stemOf(address), (name) =>
    wrappers.includes(`${name}.elog`),
  );
  const text = fetching.browser ? '@version 1\n@browser []\n' : '';
  setState({ ...BLANK, file: `${stem}.elog`, text, pages: [{ ...page, pattern: DOCUMENT }], current: page.id }, true);
  await refresh();
}

export async function openWrapper(file: string): Promise<void> {
  const { text, start } = await ask<{ text: string; start?: string }>(
    'GET',
    `workbench/wrapper?${new URLSearchParams({ file })}`,
  );
  if (!mayDiscard()) return;
  setState({ ...BLANK, file, text, saved: text }, true);
  if (start) await addPage(start, DOCUMENT, { browser: /^@browser\b/m.test(text) }).catch(report);
  else await refresh();
}

/** An empty wrapper takes the language of its new name. */
export function rename(file: string): void {
  setState({ file: /\.(?:elog|w4f|mdl)$/i.test(file) ? file : `${file}.elog`, saved: undefined });
  void refresh();
}

export function save(overwrite = false): Promise<void> {
  return inTurn(async () => {
    const { file, text: sent, saved: seen } = getState();
    const { text } = await ask<{ text: string }>('PUT', 'workbench/wrapper', { ...draftOf(), seen, overwrite });
    setState((state) => ({ saved: text, text: state.text === sent ? text : state.text }));
    inform(`Saved ${file}`);
    await refresh();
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
  showPage({ ...page, pattern: [...way].find((pattern) => pattern?.role === 'page')?.name ?? DOCUMENT });
  setState({ revealed: { page: page.id, node }, selected: field?.name, picking: undefined });
  if (isNew) await refresh();
}

async function restore(stored: string): Promise<void> {
  const { pages, ...draft } = JSON.parse(stored) as BuilderState;
  setState(draft);
  for (const { address, id, pattern } of pages) await addPage(address, pattern, { known: id }).catch(report);
  await refresh();
}

const stored = sessionStorage.getItem(STORED);
if (stored) void inTurn(() => restore(stored));
addEventListener('pagehide', () => {
  const { file, text, saved, pages } = getState();
  sessionStorage.setItem(STORED, JSON.stringify({ file, text, saved, pages }));
});
