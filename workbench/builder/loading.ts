// The builder's open pages: loading them, loading them in another way, and closing them.
import { ask, problemIn, type DraftRequest, type PageInfo, type PagePlace, type Reading } from '../shell/api.js';
import { applyEdit, draftOf, inTurn, refresh, showPage, useBuilder, type MissingPage, type OpenPage } from './store.js';

const { getState, setState } = useBuilder;

/** Another way to load pages, as the remedy of a problem. */
export interface Retry {
  readonly browser?: boolean;
  readonly reading?: Reading;
}

/** The server gives the page with that id, if it has it, and otherwise loads it as the draft would. */
export function loadPage({ address, id }: Omit<PagePlace, 'pattern'>, draft: DraftRequest): Promise<PageInfo> {
  return ask('POST', 'workbench/pages', { address, known: id, draft });
}

/** A page from the user's own browser cannot be had again. */
export const afresh = (place: PagePlace): PagePlace => (place.takenBy ? place : { ...place, id: undefined });

/** Makes these the open pages. One that fails stays a page of the wrapper, with its problem. */
export async function addPages(places: readonly PagePlace[]): Promise<void> {
  const { pages: before, current } = getState();
  const [pages, missing]: [OpenPage[], MissingPage[]] = [[], []];
  setState({ isLoading: true });
  for (const place of places) {
    const { address, pattern } = place;
    await loadPage(place, draftOf()).then(
      (page) => pages.push({ ...page, pattern }),
      (error) => missing.push({ address, pattern, problem: problemIn(error) }),
    );
  }
  const shown = pages.find(({ address }) => address === before.find(({ id }) => id === current)?.address);
  setState({ pages, missing, current: (shown ?? pages[0])?.id, picking: undefined, isLoading: false });
  await refresh();
}

export async function addPage(address: string, pattern: string): Promise<void> {
  showPage({ ...(await loadPage({ address }, draftOf())), pattern });
  await refresh();
}

export const withRetry = (reading: Reading, { reading: more }: Retry): Reading => ({
  ...reading,
  ...more,
  hosts: more?.hosts ? [...(reading.hosts ?? []), ...more.hosts] : reading.hosts,
});

export function reloadPages(retry: Retry = {}): Promise<void> {
  return inTurn(async () => {
    if (retry.browser !== undefined) await applyEdit({ kind: 'set-browser', isUsed: retry.browser });
    const { pages, missing, reading } = getState();
    setState({ reading: withRetry(reading, retry) });
    await addPages([...pages, ...missing].map(afresh));
  });
}

export function closePage(page: OpenPage | MissingPage): void {
  const isOther = (other: OpenPage | MissingPage): boolean => other !== page;
  const [pages, missing] = [getState().pages.filter(isOther), getState().missing.filter(isOther)];
  setState(({ current }) => ({
    ...{ pages, missing, picking: undefined },
    current: current === page.id ? pages.at(-1)?.id : current,
  }));
  void refresh();
}
