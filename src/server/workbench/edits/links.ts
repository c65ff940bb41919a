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
import { WrapsmithError } from '../../../syntax/problem.js';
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

/** Whether a click can only mean the next page, where the wrapper does not turn such pages yet. */
export function isNextLink(draft: Draft, open: DraftPage, node: NodeId): boolean {
  const { page, pattern } = open;
  const link = linkAt(page.tree, node);
  if (link === undefined || link > node || !draft.extractor) return false;
  if (draft.patterns.all.some((other) => draft.pageTurnedBy(other) === pattern)) return false;
  // On the page of one product, "next" is another product.
  if (pattern !== DOCUMENT && mayTakeList(draft, open)) return false;
  return findNextLink(viewOf(page), [])?.address === addressOf(page, link);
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
