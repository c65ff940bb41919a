// A page's links, in groups of those that play one part: the titles of a list, the departments of a menu.
import { isActionLink } from '../../analysis/action-links.js';
import { Tag } from '../../page/tags.js';
import { isSameList, pagedOf } from '../../analysis/paging/addresses.js';
import { isPagerText } from '../../analysis/paging/wording.js';
import { withoutAnchor } from '../../fetch/request.js';
import { resolveAddress } from '../../page/address.js';
import type { NodeId } from '../../page/tree.js';
import { groupBy } from '../../values/groups.js';
import { kindOf } from '../nested/kinds.js';
import { applyStages } from '../plan/apply.js';
import type { Route } from '../plan/plan.js';
import { asLinkRoute } from '../plan/print.js';
import { attributeTest } from '../selectors/marks.js';
import { perView, regionAt, regionHolds, type PageRegion, type View } from '../view.js';
import type { SiteLink } from './site.js';

export interface GroupedLink extends SiteLink {
  /** The largest element around it that has no link of its group to another page. */
  readonly item: NodeId;
  /** One link for each address, in document order. */
  readonly group: readonly GroupedLink[];
}

const NO_PAGE = /\.(?:jpe?g|png|gif|webp|avif|svg|ico|css|js|zip|gz|exe|dmg|mp[34]|pdf|docx?|xlsx?|csv|rss|ics)$/i;
const LONGEST_PAGER_TEXT = 20;

export const addressOfPage = ({ page }: View): string => withoutAnchor(page.url ?? '');

/** Equal for addresses that are built alike. */
export function shapeOf(address: string): string {
  const { host, pathname, searchParams } = new URL(address);
  return `${host} ${pathname.replace(/\/$/, '').split('/').length} ${[...searchParams.keys()].slice(0, 1).join()}`;
}

/** What the addresses of one kind of page share, such as a folder. At the top of a site that says nothing. */
export function folderOf(address: string): string {
  const { pathname, searchParams } = new URL(address);
  const [key] = searchParams.keys();
  return key === undefined ? pathname.replace(/[^/]*\/?$/, '') : `${pathname}?${key}`;
}

function plainLinksOn(view: View): SiteLink[] {
  const { tree, page } = view;
  const links: SiteLink[] = [];
  for (let node = tree.tag.indexOf(Tag.A); node >= 0; node = tree.tag.indexOf(Tag.A, node + 1)) {
    const href = tree.attribute(node, 'href');
    const address = href === undefined ? '' : withoutAnchor(resolveAddress(page, href));
    const url = URL.parse(address);
    const isPage = url && /^(?:https?|file):$/.test(url.protocol) && !NO_PAGE.test(url.pathname);
    if (isPage && !href!.startsWith('#') && !isActionLink(tree, node)) links.push({ view, node, address });
  }
  return links;
}

/** For each of some links, the largest element around it that holds none of them with another address. */
function itemsOf(view: View, links: readonly SiteLink[]): NodeId[] {
  const starts = [...links.keys()].filter((at) => links[at]!.address !== links[at - 1]?.address);
  let run = -1;
  return links.map((link, at) => {
    if (at === starts[run + 1]) run++;
    const others = [starts[run]! - 1, starts[run + 1] ?? -1].flatMap((place) => links[place]?.node ?? []);
    if (others.length === 0) return link.node;
    return (
      [link.node, ...view.ancestors(link.node)].findLast((node) => !others.some((other) => view.holds(node, other))) ??
      link.node
    );
  });
}

/** A pager may be built like the list that it turns, and the address of its first page like that of a record. */
function turnsPage({ view, node, address }: SiteLink): boolean {
  if (view.length(node) === 0 || view.length(node) > LONGEST_PAGER_TEXT || !isPagerText(view.text(node))) return false;
  const own = URL.parse(addressOfPage(view));
  return own !== null && isSameList(pagedOf(own), pagedOf(new URL(address)));
}

/** The links of a page that lead to other pages and look like no action. */
export const linksOn = perView((view): GroupedLink[] => {
  const { tree } = view;
  const pathOf = (link: SiteLink): string => {
    const tags = view.ancestors(link.node).map((above) => tree.tag[above]);
    return [shapeOf(link.address), kindOf(view, link.node), turnsPage(link), ...tags].join();
  };
  const all = [...groupBy(plainLinksOn(view), pathOf).values()].flatMap((alike) => {
    const items = itemsOf(view, alike);
    // Items may differ in their classes, as odd and even rows do. What stands around them tells one list from another.
    const surroundings = (at: number): string =>
      view
        .ancestors(items[at]!)
        .map((above) => kindOf(view, above))
        .join();
    return [...groupBy(alike.keys(), surroundings).values()].flatMap((places) => {
      const group: GroupedLink[] = [];
      const links = places.map((at) => ({ ...alike[at]!, item: items[at]!, group }));
      for (const [first] of groupBy(links, ({ address }) => address).values()) group.push(first!);
      return links;
    });
  });
  return all.sort((a, b) => a.node - b.node);
});

export const groupsOn = (view: View): (readonly GroupedLink[])[] => [
  ...new Set(linksOn(view).map(({ group }) => group)),
];

/** Whether a node belongs to the same entry of a list as a link does. */
export function standsWith({ view, node: link, item, address, group }: GroupedLink, node: NodeId): boolean {
  if (group.length < 2) return false;
  if (view.holds(item, node)) return true;
  // An entry may be a run of siblings, or hold a second link that is built like the first.
  const common = view.commonAncestor([link, node]);
  if (common === node) return false;
  const [own, other] = [view.childToward(common, link), view.childToward(common, node)];
  const [from, to] = [Math.min(own, other), view.tree.end[Math.max(own, other)]!];
  const isCrossed = group.some((one) => one.address !== address && from <= one.node && one.node < to);
  return !isCrossed && (view.tree.isText(other) || kindOf(view, own) !== kindOf(view, other));
}

/** Narrows a route to links, so that it follows no action on any page, and nothing that `isStray` on these. */
export function withoutStrays(
  route: Route,
  views: readonly View[],
  isStray: (view: View, link: NodeId) => boolean,
): Route {
  const { stages } = asLinkRoute(route, false);
  const last = stages.at(-1)!;
  const found = views.flatMap((view) => applyStages(regionAt(view, 0), stages));
  const strays = found.flatMap(({ view, first }) =>
    isStray(view, first) ? (view.tree.attribute(first, 'href') ?? []) : [],
  );
  const tests = [...new Set(strays)].map((href) => `:not(${attributeTest('href', '=', href)})`);
  return last.kind === 'select'
    ? { ...route, stages: stages.with(-1, { ...last, css: last.css + tests.join('') }) }
    : route;
}

/** The links that a route has found: each element itself, or the first link in it. Actions are not among them. */
export function linksAt(finds: readonly PageRegion[]): GroupedLink[] {
  return finds.flatMap((found) => linksOn(found.view).find(({ node }) => regionHolds(found, node)) ?? []);
}
