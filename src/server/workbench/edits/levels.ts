// Which level of a site holds the records. A list behind a link takes them over from the list that leads to it.
import { unmentioning } from '../../../extract/elog/edit/removal.js';
import { spliced, withParagraph } from '../../../extract/elog/edit/splices.js';
import { visibleChildrenOf } from '../../../extract/elog/program/patterns.js';
import { DOCUMENT } from '../../../extract/elog/syntax/ast.js';
import { addressOfPage, linksOn } from '../../../learn/site/links.js';
import { listBehindLink } from '../../../learn/site/listing.js';
import { offTiles } from '../../../learn/site/tiles.js';
import type { Route } from '../../../learn/plan/plan.js';
import { recordsOn } from '../../../learn/records/learn-list.js';
import type { FoundList } from '../../../learn/auto/lists.js';
import { regionHolds, viewOf } from '../../../learn/view.js';
import type { NodeId } from '../../../page/tree.js';
import type { Draft, DraftPage } from '../wrappers/draft.js';

/** Whether the records lie neither on this kind of page nor behind its links. */
export function mayTakeList(draft: Draft, { pattern }: DraftPage): boolean {
  return !draft.extractor?.shape.ancestors.has(draft.pattern(pattern));
}

/** Whether no value is taken from this kind of page yet, or from behind its links. */
export function isUnread(draft: Draft, { pattern }: DraftPage): boolean {
  return visibleChildrenOf([draft.pattern(pattern)]).length === 0;
}

/** The list that a page is there for, as a department's is and a product's is not. */
export function mainListOf(draft: Draft, { page }: DraftPage): FoundList | undefined {
  const view = viewOf(page);
  const links = draft.pages.flatMap((other) => (other.page === page ? [] : linksOn(viewOf(other.page))));
  return listBehindLink(
    view,
    links.find(({ address }) => address === addressOfPage(view)),
  );
}

export function liesInMainList(draft: Draft, open: DraftPage, node: NodeId): boolean {
  return mainListOf(draft, open)?.records.some((record) => regionHolds(record, node)) ?? false;
}

/** Whether a click is the first on its kind of page, and may well stand for a list. */
export function expectsList(draft: Draft, open: DraftPage, node: NodeId): boolean {
  return isUnread(draft, open) && (open.pattern === DOCUMENT || liesInMainList(draft, open, node));
}

/** A list behind a link is also read on the pages behind its fellows, which may show tiles where this one has none. */
export function acrossDepartments(draft: Draft, open: DraftPage, routes: readonly Route[]): readonly Route[] {
  const [model] = open.pattern === DOCUMENT ? [] : recordsOn(viewOf(open.page), routes);
  const onSite = draft.seen.filter(({ referrer }) => referrer?.site === open.referrer?.site);
  const views = model ? onSite.filter(({ page }) => page.tree.kind === 'html').map(({ page }) => viewOf(page)) : [];
  return model ? offTiles(routes, model, views) : routes;
}

/** Adds the rules of a pattern to `text`, which begins with the draft's own, and makes its instances the records. */
export function withRecord(draft: Draft, text: string, pattern: string, rules: readonly string[]): string {
  const names = draft.patterns.all.map(({ name }) => name);
  const earlier = unmentioning(draft.program, names, ({ kind }) => kind === 'record');
  return withParagraph(spliced(text, earlier), [`@record ${pattern}`, ...rules]);
}
