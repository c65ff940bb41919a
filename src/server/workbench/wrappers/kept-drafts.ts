// The builder's work on each wrapper, as the front end keeps it in the store.
import type { DraftSummary, KeptDraft } from '../protocol.js';
import { SCREENS, type Store } from '../store.js';

const DRAFTS = `${SCREENS}draft/`;

export async function keptDrafts(store: Store): Promise<(KeptDraft & { readonly file: string })[]> {
  const drafts = (await store.keys(DRAFTS)).map(async (file) => {
    const { value } = await store.get<KeptDraft>(DRAFTS + file);
    return value ? [{ ...value, file }] : [];
  });
  return (await Promise.all(drafts)).flat();
}

/** The latest first. */
export async function draftSummaries(store: Store): Promise<DraftSummary[]> {
  return (await keptDrafts(store))
    .sort((a, b) => b.changedAt - a.changedAt)
    .map(({ file, text, saved = '', pages, past, future }) => ({
      file,
      hasChanges: text !== saved,
      onlyShows: text === '' && past.length + future.length === 0 ? pages[0]?.address : undefined,
    }));
}
