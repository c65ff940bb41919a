import { readExtractor } from '../extract/read/extractor.js';
import type { PageRecord } from '../extract/read/record.js';
import type { Records } from '../records/record.js';
import { heldPagesOf, recordsOn, type PageOptions, type Pages } from './pages.js';

/** The content of each page as text and as Markdown, with its title, authors and date. */
export async function read(pages: Pages, options: PageOptions = {}): Promise<Records<PageRecord>> {
  return recordsOn(heldPagesOf(pages), readExtractor({ kind: 'read', file: 'read' }), options);
}
