// How a wrapper gets its pages: by the link to the next one, by those of a menu, by that of a record, and in a browser.
import { lineOf, replacing, spliced, withParagraph } from '../../../extract/elog/edit/splices.js';
import { directivesOf, DOCUMENT } from '../../../extract/elog/syntax/ast.js';
import { findNextLink, routeToLink } from '../../../learn/next-page.js';
import { printField, printRoutes } from '../../../learn/plan/print.js';
import { linksOn } from '../../../learn/site/links.js';
import { viewOf } from '../../../learn/view.js';
import { addressOf } from '../../../page/address.js';
import type { Page } from '../../../page/page.js';
import type { NodeId } from '../../../page/tree.js';
import { WrapsmithError, type Problem } from '../../../syntax/problem.js';
import type { OpenPages } from '../pages/open-pages.js';
import { linkAt } from '../pages/picks.js';
import type { EditResult } from '../protocol.js';
import type { EditOf } from '../requests.js';
import type { Draft, DraftPage } from '../wrappers/draft.js';
import { followFellows } from './departments.js';
import { isUnread, mayTakeList } from './levels.js';
import { learnFromPicks, naturalParent, noRule, patternsAround } from './teaching.js';

function requireLink({ page }: DraftPage, node: NodeId): NodeId {
  const link = linkAt(page.tree, node);
  if (link !== undefined) return link;
  throw new WrapsmithError({ code: 'not-a-link', cause: 'there is no link here', remedy: 'Click the link itself' });
}

/** The address of the next page, where the wrapper does not turn such pages yet. */
function unreadNextPage(draft: Draft, open: DraftPage): string | undefined {
  const { page, pattern } = open;
  if (!draft.extractor || draft.patterns.all.some((other) => draft.pageTurnedBy(other) === pattern)) return undefined;
  // On the page of one product, "next" is another product.
  if (pattern !== DOCUMENT && mayTakeList(draft, open)) return undefined;
  return findNextLink(viewOf(page), [])?.address;
}

/** Whether a click can only mean the next page. */
export function isNextLink(draft: Draft, open: DraftPage, node: NodeId): boolean {
  const link = linkAt(open.page.tree, node);
  const next = link === undefined || link > node ? undefined : unreadNextPage(draft, open);
  return next !== undefined && next === addressOf(open.page, link!);
}

/** Warns of each live list that goes on where the wrapper stops. */
export function unreadPages(draft: Draft): Problem[] {
  const isList = draft.records.length > 0 && draft.browser === undefined;
  return draft.pages.flatMap((open) => {
    const next = isList && open.referrer ? unreadNextPage(draft, open) : undefined;
    if (!next || draft.pages.some(({ page }) => page.url === next)) return [];
    const links = draft.extractor!.evaluate(open.page, { pattern: open.pattern }).links;
    if (links.some(({ pattern }) => pattern === open.pattern)) return [];
    const cause = 'this list has a next page, which was not read';
    const remedy = 'To read on, click the link to it in the builder';
    return { code: 'more-records', at: { file: open.page.source }, cause, remedy };
  });
}

export function markNextPage(draft: Draft, { pick }: Pick<EditOf<'next-page'>, 'pick'>): EditResult {
  const open = draft.pageOf(pick);
  const { route } = routeToLink(viewOf(open.page), requireLink(open, pick.node));
  const names = draft.freeNames();
  const pattern = names.claim('next_page');
  const lines = [
    ...(open.pattern === DOCUMENT ? [] : [`@hide ${pattern}`]),
    ...printRoutes(pattern, open.pattern, [route], names),
    `${open.pattern}(S, X) <- ${pattern}(_, S), getDocument(S, X).`,
  ];
  return { text: withParagraph(draft.text, lines), pattern };
}

/** The pattern of the page that the wrapper already loads from a link. */
function pagePatternAt(draft: Draft, open: DraftPage, link: NodeId): string | undefined {
  const address = addressOf(open.page, link);
  const links = draft.extractor?.evaluate(open.page, { pattern: open.pattern }).links ?? [];
  return links.find(({ request }) => request.url === address)?.pattern;
}

function followOne(draft: Draft, open: DraftPage, parent: string, node: NodeId): EditResult {
  const field = learnFromPicks(draft, parent, [{ page: open.id, node, take: 'link' }], { name: 'link', many: false });
  if (!field) throw noRule('no rule finds this link');
  const names = draft.freeNames();
  const [name, pattern] = [names.claim('link'), names.claim('details')];
  const lines = [
    `@hide ${name}, ${pattern}`,
    ...printField({ ...field, name }, name, parent, names, draft.startAt(open)),
    `${pattern}(S, X) <- ${name}(_, S), getDocument(S, X).`,
  ];
  return { text: withParagraph(draft.begunText, lines), pattern };
}

async function ruleForLink(
  draft: Draft,
  { pick, isList }: EditOf<'follow'>,
  linked: Page,
  pages: OpenPages,
): Promise<EditResult> {
  const open = draft.pageOf(pick);
  const node = requireLink(open, pick.node);
  const known = draft.live(() => pagePatternAt(draft, open, node));
  if (known) return { text: draft.text, pattern: known };
  const parent = draft.live(() => naturalParent(draft, patternsAround(draft, open, node)));
  // A page with fields of its own is about one thing, and the links beside this one are its other tabs.
  const standsForAll = parent === open.pattern && (isList ?? isUnread(draft, open)) && mayTakeList(draft, open);
  const link = standsForAll ? linksOn(viewOf(open.page)).find((other) => other.node === node) : undefined;
  const all = link && (await followFellows(draft, open, link, linked, pages));
  return all ?? draft.live(() => followOne(draft, open, parent, node));
}

export async function followLink(draft: Draft, edit: EditOf<'follow'>, pages: OpenPages): Promise<EditResult> {
  const open = draft.pageOf(edit.pick);
  const url = addressOf(open.page, requireLink(open, edit.pick.node))!;
  const linked = await pages.follow(open, { url }, draft.loading);
  return { ...(await ruleForLink(draft, edit, linked.page, pages)), page: await pages.show(linked) };
}

export function setBrowser(draft: Draft, { isUsed }: EditOf<'set-browser'>): EditResult {
  const [directive] = directivesOf(draft.program, 'browser');
  const text = draft.begunText;
  if (directive) return { text: isUsed ? text : spliced(text, [replacing(lineOf(text, directive), '')]) };
  return { text: isUsed ? text.replace(/^(?:%.*\n)*(?:@version.*\n)?/, '$&@browser []\n') : text };
}
