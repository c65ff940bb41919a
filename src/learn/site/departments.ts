// The way from a start page to every page of a list: its departments, their parts, and their next pages.
import { isBoilerplate } from '../../analysis/boilerplate.js';
import { withoutAnchor } from '../../fetch/request.js';
import type { NodeId } from '../../page/tree.js';
import { resolveAddress } from '../../page/address.js';
import { groupBy, spread } from '../../values/groups.js';
import { findLists, isLikely } from '../auto/lists.js';
import { routeToAll } from '../nested/kinds.js';
import { findNextLink } from '../next-page.js';
import { applyStages, findsOf } from '../plan/apply.js';
import type { NextPagePlan, Plan, Route } from '../plan/plan.js';
import { recordsOn } from '../records/learn-list.js';
import { likeness, peersOf } from '../records/peers.js';
import { regionAt, type PageRegion, type View } from '../view.js';
import { leadsHome } from './front-page.js';
import { addressOfPage, folderOf, groupsOn, linksOn, withoutStrays, type GroupedLink } from './links.js';
import { viewBehind, type Site } from './site.js';
import { holding, offTiles, tileTest } from './tiles.js';

/** What the departments of a site turned out to be. */
export interface Survey {
  /** On the start page, one for each department. */
  readonly links: readonly GroupedLink[];
  /** On the pages of departments that only lead to their parts. */
  readonly sublinks: readonly GroupedLink[];
  /** The pages that hold records. */
  readonly lists: readonly View[];
}

const MOST_DEPARTMENTS_READ = 24;
const LEAST_FILLED = 0.6;
const MOST_PARTS_READ = 4;
const MOST_NEXT_PAGES = 3;
const DEEPEST_PART = 3;
const LEVELS_TO_THE_MENU = 3;

/** Gives a page's records that are like the model. With little markup, the rule for a record may fit a menu's entry too. */
export function recordFinder(
  model: PageRegion,
  { records, fields }: Pick<Plan, 'records' | 'fields'>,
): (view: View) => PageRegion[] {
  const filledIn = (record: PageRegion): number => fields.filter((field) => findsOf(field, record).length > 0).length;
  const isTile = tileTest(records, model);
  const isAlike = (record: PageRegion): boolean =>
    !isTile(record) &&
    filledIn(record) > LEAST_FILLED * filledIn(model) &&
    (fields.length > 1 || likeness(model, record) >= LEAST_FILLED) &&
    (!isBoilerplate(record.view.tree, record.first) || isBoilerplate(model.view.tree, model.first));
  return (view) => {
    const found = recordsOn(view, records).filter(isAlike);
    return found.length > 0 || model.isRun ? found : peersOf(model, view).filter(isAlike);
  };
}

/** Narrows the routes to records, by something that each has inside, until they find no tile and nothing on menus. */
export function offMenus(
  { records, fields }: Pick<Plan, 'records' | 'fields'>,
  model: PageRegion,
  { lists, sublinks }: Survey,
  site: Site,
): Route[] {
  const menus = [...new Set(sublinks.map(({ view }) => view))];
  const countOn = (views: readonly View[], route: Route): number =>
    views.flatMap((view) => recordsOn(view, [route])).length;
  const parts = fields
    .flatMap(({ routes }) => routes)
    .flatMap(({ stages: [stage] }) => (stage?.kind === 'select' && stage.css) || []);
  return offTiles(records, model, [...lists, ...menus], (problem) => site.warn(problem)).map((route) => {
    const narrower = parts.map((css) => holding(route, css));
    return (
      [route, ...narrower].find((one) => countOn(menus, one) === 0 && countOn(lists, one) === countOn(lists, route)) ??
      route
    );
  });
}

/** A link's group, and the links in the same menu whose addresses are built otherwise. */
export function fellowsOf(link: GroupedLink): GroupedLink[] {
  const { view, node } = link;
  const peers = new Set(peersOf(regionAt(view, node)).map(({ first }) => first));
  const menu =
    link.group.length > 1 ? view.tree.parent[link.item]! : (view.ancestors(node)[LEVELS_TO_THE_MENU - 1] ?? 0);
  const all = linksOn(view).filter(
    (other) => other.group === link.group || (peers.has(other.node) && view.holds(menu, other.node)),
  );
  return [...groupBy(all, ({ address }) => address).values()].map(([first]) => first!);
}

/** Opens the departments beside those that `seeds` lead to, and leaves out the links that lead to other things. */
export async function surveyDepartments(
  seeds: readonly GroupedLink[],
  recordsIn: (view: View) => readonly PageRegion[],
  site: Site,
): Promise<Survey> {
  const [{ view: start }] = seeds as [GroupedLink];
  const fellows = [...new Set(seeds.flatMap(fellowsOf))].filter(
    ({ address, view }) => site.reaches(view.page, address) && !leadsHome(start, address),
  );
  const known = new Set([
    addressOfPage(start),
    ...linksOn(start)
      .filter((link) => fellows.includes(link) || !isBoilerplate(start.tree, link.node))
      .map(({ address }) => address),
  ]);
  const [lists, sublinks] = [new Set<View>(), new Set<GroupedLink>()];

  /** Whether a page has records, or its main links lead to some. */
  async function leadsToRecords(view: View, depth: number): Promise<boolean> {
    if (recordsIn(view).length > 0) return Boolean(lists.add(view));
    const isOnward = ({ node, address }: GroupedLink): boolean =>
      !isBoilerplate(view.tree, node) &&
      !known.has(address) &&
      address !== addressOfPage(view) &&
      site.reaches(view.page, address);
    const [parts = []] = groupsOn(view)
      .map((group) => group.filter(isOnward))
      .sort((a, b) => b.length - a.length);
    let isFruitful = false;
    for (const [tries, part] of depth < DEEPEST_PART ? spread(parts, MOST_PARTS_READ).entries() : []) {
      if (tries > 1 && !isFruitful) break;
      known.add(part.address);
      const below = await viewBehind(site, part);
      isFruitful = (below !== undefined && (await leadsToRecords(below, depth + 1))) || isFruitful;
    }
    if (isFruitful) for (const part of parts) sublinks.add(part);
    return isFruitful;
  }

  const folders = new Set(seeds.map(({ address }) => folderOf(address)));
  folders.delete('/');
  folders.delete(new URL('.', addressOfPage(start)).pathname);
  const isUsual = ({ address }: GroupedLink): boolean => folders.has(folderOf(address));
  const unusual = spread(
    fellows.filter((link) => !isUsual(link)),
    MOST_DEPARTMENTS_READ,
  );
  const read = [
    ...unusual,
    ...spread(fellows.filter(isUsual), Math.max(MOST_PARTS_READ, MOST_DEPARTMENTS_READ - unusual.length)),
  ];
  const strays = new Set<GroupedLink>();
  const views = await Promise.all(read.map((link) => viewBehind(site, link)));
  for (const [index, link] of read.entries()) {
    const view = views[index];
    if (view ? await leadsToRecords(view, 1) : link.group.length > 1) continue;
    // A department may be empty today. A link to something else shows itself by its address too.
    if (!isUsual(link)) strays.add(link);
    else if (
      view &&
      findLists(view.page).some((list) => isLikely(list) && !isBoilerplate(view.tree, list.model.first))
    ) {
      const cause = 'this department has a list that is built unlike the others, and the wrapper does not read it';
      site.warn({ code: 'department-unread', at: { file: view.page.source }, cause, remedy: 'Add an example from it' });
    }
  }
  return { links: fellows.filter((link) => !strays.has(link)), sublinks: [...sublinks], lists: [...lists] };
}

const addressAt = (view: View, link: NodeId): string =>
  withoutAnchor(resolveAddress(view.page, view.tree.attribute(link, 'href') ?? ''));

/** The routes that lead to the pages behind these links, and to no others. */
export function routesToLinks(links: readonly GroupedLink[]): Route[] {
  const views = [...new Set(links.map(({ view }) => view))];
  const wanted = new Set(links.map(({ address }) => address));
  const routes: Route[] = [];
  const isFound = ({ view, address }: GroupedLink): boolean =>
    recordsOn(view, routes).some(({ first }) => addressAt(view, first) === address);
  for (
    let missed = links;
    missed.length > 0 && routes.length < MOST_PARTS_READ;
    missed = missed.filter((link) => !isFound(link))
  ) {
    const route = routeToAll(missed.map(({ view, node }) => regionAt(view, node)));
    routes.push(withoutStrays(route, views, (view, link) => !wanted.has(addressAt(view, link))));
  }
  return routes;
}

/** Reads on in a few of the lists, and gives the next-page rule that is right on most of the pages, with those pages. */
export async function surveyNextPages(
  lists: readonly View[],
  recordsIn: (view: View) => readonly PageRegion[],
  site: Site,
): Promise<{ nextPage?: NextPagePlan; pages: View[] }> {
  const pages = [...lists];
  const nextLinks = new Map<View, NonNullable<ReturnType<typeof findNextLink>>>();
  for (const view of pages) {
    const link = findNextLink(view, recordsIn(view));
    if (!link) continue;
    nextLinks.set(view, link);
    const isWanted = pages.length < lists.length + MOST_NEXT_PAGES && site.reaches(view.page, link.address);
    const next = isWanted ? await viewBehind(site, { view, address: link.address }) : undefined;
    if (next && !pages.includes(next)) pages.push(next);
  }
  const isRightOn = ({ stages }: Route, view: View): boolean => {
    const found = new Set(applyStages(regionAt(view, 0), stages).map(({ first }) => addressAt(view, first)));
    const address = nextLinks.get(view)?.address;
    return address === undefined ? found.size === 0 : found.size === 1 && found.has(withoutAnchor(address));
  };
  const [best] = [...nextLinks.values()]
    .map(({ route }) => ({ route, right: pages.filter((view) => isRightOn(route, view)).length }))
    .sort((a, b) => b.right - a.right);
  const follow = [...nextLinks].some(([view, { address }]) => site.reaches(view.page, address));
  return { nextPage: best && { route: best.route, follow }, pages };
}
