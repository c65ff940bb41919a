// What a page holds that the user can take with one click, and that the wrapper does not read yet.
import { kindOf } from '../../../analysis/kind.js';
import { DOCUMENT } from '../../../extract/elog/syntax/ast.js';
import { findTables } from '../../../extract/tables/find.js';
import { linkTarget } from '../../../fetch/target.js';
import { findLists, isLikely, type FoundList } from '../../../learn/auto/lists.js';
import { nestedPlanOfList } from '../../../learn/nested/auto.js';
import { innerListsIn, type InnerList } from '../../../learn/nested/inner-lists.js';
import { factBoxesIn } from '../../../learn/nested/labelled.js';
import type { Plan } from '../../../learn/plan/plan.js';
import { canFollow } from '../../../learn/save.js';
import { areOtherPages } from '../../../learn/site/follow.js';
import { linksOn } from '../../../learn/site/links.js';
import { regionAt, viewOf, type PageRegion } from '../../../learn/view.js';
import type { Page } from '../../../page/page.js';
import { isUnread, mainListOf, mayTakeList } from '../edits/levels.js';
import { patternsAround } from '../edits/teaching.js';
import type { OpenPages } from '../pages/open-pages.js';
import type { Mark, Offer } from '../protocol.js';
import type { Draft, DraftPage } from './draft.js';

const MOST_LISTS = 3;
const MOST_PEERS = 6;
const FEWEST_FACTS = 2;

export const wholeOf = (page: Page): PageRegion => regionAt(viewOf(page), 0);
const marksOf = (regions: readonly PageRegion[]): Mark[] => regions.map(({ first, last }) => [first, last]);
const namesOf = (named: readonly { readonly name: string }[] = []): string[] => named.map(({ name }) => name);

/** Behind a link, only the list that the page is there for. Its others are related products and the like. */
export function listPlansOf(draft: Draft, open: DraftPage): { list: FoundList; plan: Plan }[] {
  const lists = open.pattern === DOCUMENT ? findLists(open.page) : [mainListOf(draft, open) ?? []].flat();
  return lists
    .slice(0, MOST_LISTS)
    .map((list) => ({ list, plan: nestedPlanOfList(list, { canFollow }) }))
    .filter(({ plan }) => plan.fields.length > 0);
}

/** The page, and others of its kind that have been read. They show what the kind has in common, and how it spells values. */
export function withPeers(draft: Draft, open: DraftPage, pages: OpenPages): Page[] {
  const linked = (open.pattern === DOCUMENT ? [] : draft.pages).flatMap((from) =>
    (draft.extractor?.evaluate(from.page, { pattern: from.pattern }).links ?? [])
      .filter(({ pattern }) => pattern === open.pattern)
      .slice(0, MOST_PEERS)
      .flatMap(({ request }) => pages.known(linkTarget(request, from.target, from.referrer), draft.loading) ?? []),
  );
  const peers = [...draft.pages.filter(({ pattern }) => pattern === open.pattern), ...linked].map(({ page }) => page);
  const isNew = ({ url, tree }: Page, at: number): boolean =>
    tree.kind === 'html' && url !== open.page.url && peers.findIndex((other) => other.url === url) === at;
  return [open.page, ...peers.filter(isNew).slice(0, MOST_PEERS)];
}

/** The lists of smaller records in these pages, each with its members on the first. */
export function nestedListsOn(pages: readonly Page[]): InnerList[] {
  return innerListsIn(pages.map(wholeOf), (members) => !areOtherPages(members))
    .map(({ field, members }) => ({ field, members: members.filter(({ view }) => view.page === pages[0]) }))
    .filter(({ members }) => members.length > 0);
}

function listOffers(draft: Draft, open: DraftPage): Offer[] {
  return listPlansOf(draft, open).map(({ list, plan }, index) => ({
    kind: 'list',
    index,
    caption: list.sample,
    count: list.count,
    columns: namesOf(plan.fields),
    marks: marksOf(list.records),
  }));
}

function tableOffers(page: Page): Offer[] {
  return findTables(page).map(({ node, caption, heading, rows, columns }, index) => ({
    kind: 'table',
    index,
    caption: caption ?? heading,
    count: rows.length,
    columns,
    marks: node === undefined ? [] : [[node, node]],
  }));
}

function factOffers(draft: Draft, { page, pattern }: DraftPage): Offer[] {
  const isTaken = [...draft.pattern(pattern).children].some(({ options }) => options.labels);
  const boxes = isTaken ? [] : factBoxesIn([wholeOf(page)]).flat();
  const columns = [...new Set(namesOf(boxes.flatMap(({ facts }) => facts)))];
  const offer = { kind: 'facts', index: 0, count: columns.length, columns, marks: marksOf(boxes) } as const;
  return columns.length >= FEWEST_FACTS ? [offer] : [];
}

function nestedOffers(draft: Draft, open: DraftPage, pages: OpenPages): Offer[] {
  return nestedListsOn(withPeers(draft, open, pages)).flatMap(({ field, members }): Offer[] => {
    const index = members[0]!.first;
    if (patternsAround(draft, open, index).length > 1) return [];
    const { name: caption, fields } = field;
    return [
      { kind: 'nested', index, caption, count: members.length, columns: namesOf(fields), marks: marksOf(members) },
    ];
  });
}

function isArticle(page: Page): boolean {
  const { article, documentation } = kindOf(page).probabilities;
  return article + documentation > 0.5;
}

/** The likeliest come first. */
export function offersOf(draft: Draft, open: DraftPage, pages: OpenPages): Offer[] {
  const { page, pattern, takenBy } = open;
  if (!mayTakeList(draft, open)) return [];
  const isBlank = draft.program.rules.length === 0;
  const [main, ...lists] = isUnread(draft, open) ? listOffers(draft, open) : [];
  const isForList = main && (pattern !== DOCUMENT || findLists(page).some(isLikely));
  const isBesideList = ({ marks }: Offer): boolean =>
    !isForList ||
    marks.some(([node]) => !main.marks.some(([first, last]) => first <= node && node < page.tree.end[last]!));
  const isHtml = page.tree.kind === 'html';
  const facts = isHtml ? factOffers(draft, open).filter(isBesideList) : [];
  const nested =
    isHtml && (!isForList || facts.length > 0) ? nestedOffers(draft, open, pages).filter(isBesideList) : [];
  const whole = (kind: Offer['kind'], isOffered: boolean): Offer[] =>
    isOffered ? [{ kind, index: 0, count: 1, columns: [], marks: [] }] : [];
  const leadsOn = isBlank && !takenBy && linksOn(viewOf(page)).some(({ address }) => canFollow(address, page));
  const article = whole('article', isBlank && isArticle(page));
  const site = whole('site', leadsOn && article.length === 0);
  // A table is a surer find than any list but the best.
  const tables = isBlank ? tableOffers(page) : [];
  if (isForList) return [main, ...site, ...article, ...tables, ...facts, ...nested, ...lists];
  return [...article, ...facts, ...nested, ...tables, ...site, ...(main ? [main] : []), ...lists];
}
