// The pages of drafts outlast the server. A site may have changed by then, and a captured page cannot be had again.
import { parsePage } from '../../../page/page.js';
import type { Store } from '../store.js';
import { keptDrafts } from '../wrappers/kept-drafts.js';
import type { OpenPage } from './open-page.js';

interface KeptPage extends Omit<OpenPage, 'id' | 'page'> {
  readonly markup: string;
  readonly url?: string;
  readonly fetchedAt?: string;
  readonly originalEncoding?: string;
}

const PAGES = 'page/';

export class KeptPages {
  private sweeping?: Promise<void>;

  constructor(private readonly store: Store) {}

  /** Only HTML is kept. Other pages are read again by their address. */
  async put({ id, page, ...about }: OpenPage): Promise<void> {
    const { markup, url, fetchedAt, outputEncoding: originalEncoding } = page;
    if (!markup) return;
    await (this.sweeping ??= this.sweep());
    const kept: KeptPage = { ...about, markup: markup.toString(), url, fetchedAt, originalEncoding };
    await this.store.put(PAGES + id, kept, 0);
  }

  async get(id: string): Promise<OpenPage | undefined> {
    const { value } = await this.store.get<KeptPage>(PAGES + id);
    if (!value) return undefined;
    const { markup, url, fetchedAt, originalEncoding, ...about } = value;
    const options = { source: about.target.source, url, fetchedAt, originalEncoding, contentType: 'text/html' };
    return { ...about, id, page: parsePage(markup, options) };
  }

  /** Removes the pages of earlier days that no draft has open. */
  private async sweep(): Promise<void> {
    const { store } = this;
    const unused = new Set(await store.keys(PAGES));
    for (const { pages } of await keptDrafts(store)) for (const { id = '' } of pages) unused.delete(id);
    for (const id of unused) await store.put(PAGES + id, undefined);
  }
}
