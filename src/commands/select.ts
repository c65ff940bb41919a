import type { CrawlOptions } from '../engine/options.js';
import { Run } from '../engine/run.js';
import { compileExtractor } from '../extract/registry.js';
import type { SelectSettings } from '../extract/select.js';
import type { Pages } from '../fetch/held.js';
import type { Records } from '../records/record.js';

export interface SelectOptions extends CrawlOptions, SelectSettings {}

/** Tries a CSS, XPath or HEL query on pages. */
export async function select(query: string, pages: Pages, options: SelectOptions = {}): Promise<Records> {
  return (await openSelect(query, pages, options)).collect();
}

export async function openSelect(query: string, pages: Pages, options: SelectOptions): Promise<Run> {
  const { as, html, paths } = options;
  return Run.open(await compileExtractor({ kind: 'select', file: 'select', query, as, html, paths }), pages, options);
}
