// What the learners of whole sites need from outside. They choose the links, and the engine gets the pages.
import type { Page } from '../../page/page.js';
import type { NodeId } from '../../page/tree.js';
import type { Problem } from '../../syntax/problem.js';
import { viewOf, type View } from '../view.js';

export interface Site {
  /** Whether a link of this page may be followed at all. Asking costs no request. */
  reaches(from: Page, address: string): boolean;
  /** The page behind a link, or nothing if it cannot be read. No page is fetched twice. */
  open(from: Page, address: string): Promise<Page | undefined>;
  /** The same, if it has been opened before. */
  held(from: Page, address: string): Page | undefined;
  /** Runs a piece of learning within the time limit of these pages. */
  timed<T>(pages: readonly Page[], work: () => T): T;
  warn(problem: Problem): void;
}

export interface SiteLink {
  readonly view: View;
  readonly node: NodeId;
  /** Absolute, and without a fragment. */
  readonly address: string;
}

export async function viewBehind(site: Site, { view, address }: Omit<SiteLink, 'node'>): Promise<View | undefined> {
  const page = await site.open(view.page, address);
  return page && viewOf(page);
}

/** The distinct pages behind these links, less those that cannot be read. */
export async function viewsBehind(site: Site, links: readonly SiteLink[]): Promise<View[]> {
  const views = await Promise.all(links.map((link) => viewBehind(site, link)));
  return [...new Set(views.filter((view) => view !== undefined))];
}
