import type { CrawlOptions } from '../engine/options.js';
import { Run } from '../engine/run.js';
import type { ReadSettings } from '../extract/read/extractor.js';
import type { PageRecord } from '../extract/read/record.js';
import { compileExtractor, type Compiled } from '../extract/registry.js';
import type { Pages } from '../fetch/held.js';
import type { Records } from '../records/record.js';
import { UsageError } from '../syntax/problem.js';

export interface ReadOptions extends CrawlOptions, ReadSettings {}

/** The content of each page as text and as Markdown, with its title, authors and date. */
export async function read(pages: Pages, options: ReadOptions = {}): Promise<Records<PageRecord>> {
  return (await Run.open(await compileRead(options), pages, options)).collect<PageRecord>();
}

export function compileRead({ crawl, include, exclude, baseUrl }: ReadOptions): Promise<Compiled> {
  if (!crawl && (include?.length || exclude?.length)) {
    const cause = '--include and --exclude choose among the pages of a crawl';
    throw new UsageError({ code: 'needs-crawl', cause, remedy: 'Add --crawl' });
  }
  if (crawl && baseUrl !== undefined) {
    const cause = 'with --base-url, the links of saved pages lead to the web, and --crawl cannot follow them';
    throw new UsageError({
      code: 'needs-no-crawl',
      cause,
      remedy: 'Leave out --crawl, and name the folder of the pages',
    });
  }
  return compileExtractor({ kind: 'read', file: 'read', crawl, include, exclude });
}
