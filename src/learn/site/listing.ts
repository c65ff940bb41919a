// Tells, with no examples, a page that lists records from one that lists departments and from one about a single thing.
import { isBoilerplate } from '../../analysis/boilerplate.js';
import { factsOf } from '../../analysis/facts.js';
import { formOf } from '../../analysis/lists/shape.js';
import { nextPagesOf } from '../../analysis/paging/next-page.js';
import { HEADINGS, Tag, TagSet } from '../../page/tags.js';
import type { NodeId } from '../../page/tree.js';
import { groupBy, spread } from '../../values/groups.js';
import { mean, shareOf, sum } from '../../values/statistics.js';
import { findLists, isLikely, type FoundList } from '../auto/lists.js';
import { namesAround } from '../nested/kinds.js';
import { perView, regionAt, regionHolds, type PageRegion, type View } from '../view.js';
import { isFrontPage, leadsHome } from './front-page.js';
import { addressOfPage, folderOf, groupsOn, linksOn, shapeOf, type GroupedLink } from './links.js';
import { viewBehind, type Site } from './site.js';

/** A list, and the link on the start page that leads towards it, if it is not there itself. */
export interface Listing {
  readonly list: FoundList;
  readonly seed?: GroupedLink;
}

const FRAME = new TagSet('h1 header footer nav');
const PERSON = /author|user|profile|member|avatar|byline/i;
const LEAST_LINKED = 0.5;
/** A page is there for its list if that has this share of its text. */
const LEAST_TEXT_SHARE = { linked: 0.4, unlinked: 0.6, setAside: 2 };
/** The letters of a count beside a department's link, such as "12 products". */
const LONGEST_COUNT = 12;
const GROUPS_TRIED = 3;
const LINKS_TRIED = 3;
const DEEPEST = 3;

/** The link of each record that leads to its own page: rather its title's than its author's, its shop's or its tag's. */
export function ownLinksOf(records: readonly PageRegion[]): GroupedLink[] {
  const { view } = records[0]!;
  const { tree } = view;
  let at = 0;
  const placed = linksOn(view).flatMap((link) => {
    while (records[at + 1] && records[at + 1]!.first <= link.node) at++;
    return regionHolds(records[at]!, link.node) && link.address !== addressOfPage(view) ? { link, record: at } : [];
  });
  const kindOf = ({ link: { node, address }, record }: (typeof placed)[number]): string => {
    const inside = [node, ...view.ancestors(node)].filter((one) => regionHolds(records[record]!, one));
    const earlier = view.elementChildren(tree.parent[node]!).filter((one) => one < node && tree.tag[one] === Tag.A);
    return [shapeOf(address), inside.length > 1 ? earlier.length : 0, ...inside.map((one) => tree.tag[one])].join();
  };
  const weightOf = ({ node, address }: GroupedLink): number => {
    const inside = [...tree.tag.subarray(node, tree.end[node])];
    const isTitle = [
      ...inside,
      ...view
        .ancestors(node)
        .slice(0, 2)
        .map((one) => tree.tag[one]!),
    ].some((tag) => HEADINGS.has(tag));
    if (PERSON.test(`${namesAround(view, node, 1)} ${folderOf(address).split('/').at(-2)}`) && !isTitle) return 0;
    return 1 + Number(isTitle) + Number(inside.includes(Tag.Img)) / 2 + Math.min(view.length(node), 40) / 100;
  };
  const rivals = [...groupBy(placed, kindOf).values()].map((group) => {
    const links = [...groupBy(group, ({ record }) => record).values()].map(([first]) => first!.link);
    const share = new Set(links.map(({ address }) => address)).size / records.length;
    return { links, score: share >= LEAST_LINKED ? share * share * mean(links.map(weightOf)) : 0 };
  });
  return rivals.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score)[0]?.links ?? [];
}

/** A list that the markup seems to set aside is still the main one where the page has next to nothing else. */
const mainListOn = perView((view): FoundList | undefined =>
  findLists(view.page).find(
    ({ model, records }) =>
      !isBoilerplate(view.tree, model.first) || textShareOf(view, records) > LEAST_TEXT_SHARE.setAside,
  ),
);

/** The size of some regions against that of all the page's own text, which its heading, header and footer are not. */
function textShareOf(view: View, regions: readonly PageRegion[]): number {
  const { tree } = view;
  const isFrame = (node: NodeId): boolean =>
    FRAME.has(tree.tag[node]!) && !regions.some((region) => regionHolds(region, node));
  const own = view.index.runs.filter(({ node }) => !isBoilerplate(tree, node) && !view.ancestors(node).some(isFrame));
  const size = sum(regions.map(({ first, last }) => view.end(last) - view.start(first)));
  return size / Math.max(1, sum(own.map(({ node }) => view.length(node))));
}

export const hasPrices = (regions: readonly PageRegion[]): boolean =>
  shareOf(regions, ({ view, first, last }) =>
    view.index.runs
      .slice(view.index.spanOf(first).from, view.index.spanOf(last).to)
      .some(({ text }) => formOf(text) === 'price' && !/^(?:from|ab)\b/i.test(text)),
  ) >= LEAST_LINKED;

/** A page about one thing has lists too: its facts, its variants, and other things like it. */
function isThereForList(view: View, { records }: FoundList, from?: GroupedLink): boolean {
  const links = ownLinksOf(records);
  const share = textShareOf(view, records);
  const facts = factsOf(view.tree).filter(({ label }) => !isBoilerplate(view.tree, label));
  if (links.length === 0) {
    if (!from) return false;
    const entry = mainListOn(from.view)?.records.find((record) => regionHolds(record, from.node))?.first ?? from.item;
    const isBareLink =
      from.view.length(entry) <= from.view.length(from.node) + LONGEST_COUNT &&
      from.view.index.spanOf(entry).to - from.view.index.spanOf(entry).from <= 2;
    const areFacts =
      new Set(facts.filter(({ isDeclared }) => isDeclared).map(({ name }) => name)).size >= records.length;
    return isBareLink && !areFacts && share >= LEAST_TEXT_SHARE.unlinked;
  }
  const isAmongItsLike = folderOf(links[0]!.address) === folderOf(addressOfPage(view));
  const hasOwnFacts =
    facts.filter(({ label, isDeclared }) => isDeclared && !records.some((record) => regionHolds(record, label)))
      .length > 1;
  if (hasOwnFacts && isAmongItsLike) return false;
  return share >= LEAST_TEXT_SHARE.linked || (!hasOwnFacts && (!isAmongItsLike || nextPagesOf(view.page).length > 0));
}

/** The list that a linked page is there for, if any. */
export function listBehindLink(view: View, from?: GroupedLink): FoundList | undefined {
  const list = mainListOn(view);
  return list && isThereForList(view, list, from) ? list : undefined;
}

/** The groups of links that may be a page's departments, the likeliest first. */
function menusOn(view: View, withBoilerplate: boolean): (readonly GroupedLink[])[] {
  const items = (group: readonly GroupedLink[]): PageRegion[] => group.map(({ item }) => regionAt(view, item));
  const isAside = ([first]: readonly GroupedLink[]): boolean =>
    isBoilerplate(view.tree, first!.node) ||
    view.ancestors(first!.item).some((above) => view.tree.tag[above] === Tag.Header);
  const isFooter = ([first]: readonly GroupedLink[]): boolean =>
    view.ancestors(first!.node).some((above) => view.tree.tag[above] === Tag.Footer);
  const rankOf = (group: readonly GroupedLink[]): number =>
    Math.log(group.length) - 2 * Number(isAside(group)) - 2 * Number(isFooter(group));
  return groupsOn(view)
    .map((group) =>
      group.filter(
        ({ address, node }) =>
          address !== addressOfPage(view) && !/^\W*\d+\W*$/.test(view.text(node)) && !leadsHome(view, address),
      ),
    )
    .filter((group) => group.length > 0 && !hasPrices(items(group)) && (withBoilerplate || !isAside(group)))
    .sort((a, b) => rankOf(b) - rankOf(a));
}

async function listBehind(menu: readonly GroupedLink[], depth: number, site: Site): Promise<Listing | undefined> {
  let best: Listing | undefined;
  for (const seed of spread(
    menu.filter(({ view, address }) => site.reaches(view.page, address)),
    depth === 1 ? 2 * LINKS_TRIED : LINKS_TRIED,
  )) {
    const view = await viewBehind(site, seed);
    const list = view && (await listOnOrBehind(view, seed, depth, site));
    // A longer list shows more of what its records may hold.
    if (list && list.count > (best?.list.count ?? 0)) best = { list, seed };
  }
  return best;
}

async function listOnOrBehind(
  view: View,
  from: GroupedLink,
  depth: number,
  site: Site,
): Promise<FoundList | undefined> {
  const own = listBehindLink(view, from);
  if (depth === DEEPEST || (own && (hasPrices(own.records) || nextPagesOf(view.page).length > 0))) return own;
  const [menu] = menusOn(view, false);
  const isMain =
    menu &&
    textShareOf(
      view,
      menu.map(({ item }) => regionAt(view, item)),
    ) >= LEAST_TEXT_SHARE.linked;
  return (isMain ? (await listBehind(menu, depth + 1, site))?.list : undefined) ?? own;
}

/** The list that a start page stands for: that of its departments if it has some, and otherwise its own. */
export async function findListing(start: View, own: FoundList | undefined, site: Site): Promise<Listing | undefined> {
  const isFront = isFrontPage(start);
  const isPaged = nextPagesOf(start.page).length > 0;
  const hasItems = own !== undefined && hasPrices(own.records);
  if (own && hasItems && isPaged) return { list: own };
  const isInMenu = own === undefined || !isLikely(own) || isBoilerplate(start.tree, own.model.first);
  const isOwn = (menu: readonly GroupedLink[]): boolean =>
    own !== undefined && own.records.some((record) => regionHolds(record, menu[0]!.node));
  const menus = menusOn(start, (isFront && !isPaged) || (isInMenu && !hasItems)).filter((menu) =>
    // Beside a list of its own, a page's other links are its departments only on a front page, or where they are its subject.
    isOwn(menu)
      ? !hasItems && menu.some((link) => ownLinksOf(own!.records).includes(link))
      : !isPaged && (isFront || isInMenu || menu.length > 1),
  );
  for (const menu of menus.slice(0, GROUPS_TRIED)) {
    const listing = await listBehind(menu, 1, site);
    if (listing) return listing;
  }
  return own && { list: own };
}
