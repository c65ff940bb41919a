// Links that a wrapper follows: to the next page, and to a page that nests under a record.
import { withParagraph } from '../../../extract/elog/edit/splices.js';
import { DOCUMENT } from '../../../extract/elog/syntax/ast.js';
import type { PageRequest } from '../../../fetch/request.js';
import { findNextLink, routeToLink } from '../../../learn/next-page.js';
import { printField, printRoutes } from '../../../learn/plan/print.js';
import { viewOf } from '../../../learn/view.js';
import { addressOf } from '../../../page/address.js';
import type { NodeId } from '../../../page/tree.js';
import { WrapsmithError } from '../../../syntax/problem.js';
import { linkAt } from '../pages/picks.js';
import type { EditResult } from '../protocol.js';
import type { EditOf } from '../requests.js';
import type { Draft, DraftPage } from '../wrappers/draft.js';
import { mayTakeList } from './levels.js';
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

export function followLink(draft: Draft, { pick }: EditOf<'follow'>): EditResult & { request: PageRequest } {
  const open = draft.pageOf(pick);
  const link = requireLink(open, pick.node);
  const request = { url: addressOf(open.page, link)! };
  const known = pagePatternAt(draft, open, link);
  if (known) return { text: draft.text, pattern: known, request };

  const parent = naturalParent(draft, patternsAround(draft, open, link));
  const field = learnFromPicks(draft, parent, [{ ...pick, node: link, range: undefined, take: 'link' }], {
    name: 'link',
    many: false,
  });
  if (!field) throw noRule('no rule finds this link');
  const names = draft.freeNames();
  const [name, pattern] = [names.claim('link'), names.claim('details')];
  const lines = [
    `@hide ${name}, ${pattern}`,
    ...printField({ ...field, name }, name, parent, names),
    `${pattern}(S, X) <- ${name}(_, S), getDocument(S, X).`,
  ];
  return { text: withParagraph(draft.text, lines), pattern, request };
}
