// One page as the record that `read` gives.
import { contentMarkdown, contentText } from '../../analysis/content.js';
import { kindOf, type PageKind } from '../../analysis/kind.js';
import { authorsOf } from '../../analysis/metadata/authors.js';
import { languageOfPage } from '../../analysis/metadata/language.js';
import { publishedOf } from '../../analysis/metadata/published.js';
import { titlesOf } from '../../analysis/metadata/title.js';
import { emptinessOf, paywallOn } from '../../analysis/no-content.js';
import { nextPagesOf } from '../../analysis/paging/next-page.js';
import type { Page } from '../../page/page.js';
import { textOf } from '../../page/text.js';
import type { NodeId } from '../../page/tree.js';
import { originOf } from '../../records/origin.js';
import type { Column, Provenance } from '../../records/record.js';
import { quote, type Problem } from '../../syntax/problem.js';

export type PageRecord = {
  title: string | null;
  authors: string[];
  /** An ISO 8601 day, with the time if the page declares it. */
  published: string | null;
  /** A BCP 47 tag, such as `de` or `pt-BR`. */
  language: string | null;
  kind: PageKind;
  text: string;
  markdown: string;
  /** The address of the next page. Where pages were joined, it is that of the last one's. */
  next: string | null;
  _source: string;
  _provenance?: Provenance;
};

export const PAGE_COLUMNS: readonly Column[] = [
  { name: 'title', type: 'text', many: false },
  { name: 'authors', type: 'text', many: true },
  { name: 'published', type: 'date', many: false },
  { name: 'language', type: 'text', many: false },
  { name: 'kind', type: 'text', many: false },
  { name: 'text', type: 'text', many: false },
  { name: 'markdown', type: 'markdown', many: false },
  { name: 'next', type: 'url', many: false },
];

/** Above a paywall, a text up to this length is only the teaser. */
const LONGEST_TEASER = 600;

export function recordOf(page: Page, withProvenance = false): PageRecord {
  const [title, authors, published] = [titlesOf(page)[0], authorsOf(page), publishedOf(page)];
  const next = nextPagesOf(page)[0];
  const record: PageRecord = {
    title: title?.text ?? null,
    authors: authors.map(({ name }) => name),
    published: published?.date ?? null,
    language: languageOfPage(page) ?? null,
    kind: kindOf(page).kind,
    text: contentText(page),
    markdown: contentMarkdown(page),
    next: next?.address ?? null,
    _source: page.source,
  };
  if (!withProvenance) return record;
  const origins: Provenance = {};
  const trace = (path: string, node: NodeId, text: string): void => void (origins[path] = originOf(page, node, text));
  if (title) trace('title', title.node, title.text);
  for (const [place, { node, name }] of authors.entries()) trace(`authors.${place}`, node, name);
  if (published) trace('published', published.node, published.date);
  if (next) trace('next', next.links[0]!, textOf(page.tree, next.links[0]!));
  return { ...record, _provenance: origins };
}

export function paywallProblem(file: string, line: string): Problem {
  const remedy = 'If you have an account, log in with wrapsmith login URL, and add --session session.json';
  return { code: 'paywall', at: { file }, cause: `the text ends at a paywall, which says ${quote(line)}`, remedy };
}

/** Why a record's text is not the page's content, if it is not. */
export function lackOfContent(page: Page, { text, markdown }: PageRecord): Problem | undefined {
  const at = { file: page.source };
  const paywall = text.length <= LONGEST_TEASER ? paywallOn(page.tree) : undefined;
  if (paywall) return paywallProblem(page.source, paywall);
  const emptiness = emptinessOf(page.tree, text, markdown);
  if (emptiness === 'scripts') {
    const remedy = 'Use --browser, with a "wait" step if they are slow';
    return { code: 'built-by-scripts', at, cause: 'the page has no content until its scripts have run', remedy };
  }
  if (!emptiness) return undefined;
  const remedy =
    page.tree.kind === 'pdf'
      ? 'If it is a scan, put it through text recognition first'
      : 'To take its menus or forms too, use select';
  return { code: 'no-content', at, cause: 'the page has no content to read', remedy };
}
