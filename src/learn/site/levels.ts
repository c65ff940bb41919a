// Reads the trails of the examples as levels of a site: which page lists the records, and which has which field.
import { factsOf, type Fact } from '../../analysis/facts.js';
import { spread } from '../../values/groups.js';
import { shareOf } from '../../values/statistics.js';
import type { NodeId } from '../../page/tree.js';
import { findLists, isLikely } from '../auto/lists.js';
import { leavesOf, type ExampleValue } from '../example.js';
import { peersOf } from '../records/peers.js';
import { regionAt, regionHolds, type View } from '../view.js';
import { linksOn, type GroupedLink } from './links.js';
import { isAbove, isBeside, placesOf, valuesIn } from './search.js';
import { viewsBehind, type Site } from './site.js';
import type { Found } from './trails.js';

/** Levels are counted back from the end of a trail, since departments may lie at different depths. 0 is its last page. */
export const viewAt = ({ links, end }: Found, level: number): View | undefined =>
  level === 0 ? end : links.at(-level)?.view;

export const MOST_DETAILS_READ = 8;
const MOST_NEIGHBOURS_READ = 4;

const neighboursOf = (link: GroupedLink | undefined, count: number): GroupedLink[] =>
  spread(link?.group.filter(({ address }) => address !== link.address) ?? [], count);

/** Other pages of a level: the first of its own list, which may be a later one, and those of neighbouring departments. */
async function pagesBeside({ links, start }: Found, level: number, site: Site): Promise<View[]> {
  const link = links.at(-level - 1);
  return link ? viewsBehind(site, [link, ...neighboursOf(link, MOST_NEIGHBOURS_READ)]) : [start];
}

/** The values that only the last page of a trail has. */
const ownValuesOf = ({ record, links }: Found): ExampleValue[] =>
  valuesIn(record).filter((value) => !links.some((link) => isBeside(link, value, 'whole') || isAbove(link, value)));

const elementsWith = (view: View, value: ExampleValue): NodeId[] => {
  const { whole, any } = placesOf(view, value);
  return (whole.length > 0 ? whole : any).map((node) => (view.tree.isText(node) ? view.tree.parent[node]! : node));
};

/** Whether the last page of a trail has the values in one of many records, and not as facts about its one subject. */
async function endsAtList(trail: Found, site: Site): Promise<boolean> {
  const { end, record } = trail;
  const plain = Object.values(record)
    .filter((value) => !Array.isArray(value))
    .flatMap(leavesOf);
  const values = ownValuesOf(trail).filter((value) => plain.includes(value) && placesOf(end, value).any.length > 0);
  const facts = factsOf(end.tree);
  // The first of a pair may be a label, or a name above its price.
  const isLabelled = ({ isDeclared, label }: Fact): boolean =>
    isDeclared || !valuesIn(record).some((value) => placesOf(end, value).any.includes(label));
  const isFact = (node: NodeId): boolean =>
    facts.some(
      (fact) =>
        end.holds(node, fact.node) &&
        end.length(node) === end.length(fact.node) &&
        isLabelled(fact) &&
        facts.filter(({ name }) => name === fact.name).length === 1,
    );
  const elements = values.map((value) => elementsWith(end, value).filter((node) => !end.isUnseen(node)));
  if (values.length === 0 || elements.flat().some((node) => isFact(node) || end.tree.name(node) === 'h1')) return false;
  const isListedOn = (view: View): boolean =>
    findLists(view.page).some(
      (list, rank) =>
        (rank === 0 || isLikely(list)) &&
        list.records.some(
          (one) =>
            linksOn(view).some(({ node }) => regionHolds(one, node)) ||
            (isLikely(list) && !factsOf(view.tree).some(({ label }) => regionHolds(one, label))),
        ) &&
        elements.every((nodes) =>
          nodes.some((node) =>
            peersOf(regionAt(end, node), view).some(({ first }) => list.records.some((one) => regionHolds(one, first))),
          ),
        ),
    );
  // A department may have a single record.
  return isListedOn(end) || (await pagesBeside(trail, 0, site)).some(isListedOn);
}

/** Whether the links beside the one at this level lead to pages like its own, as those of records do and tabs do not. */
async function leadsToLikePages(trail: Found, level: number, site: Site): Promise<boolean> {
  const target = viewAt(trail, level - 1)!;
  const models =
    level === 1
      ? ownValuesOf(trail).flatMap((value) => elementsWith(target, value))
      : [trail.links.at(1 - level)!.node];
  const views = await viewsBehind(site, neighboursOf(trail.links.at(-level), MOST_NEIGHBOURS_READ));
  const isAlike = (view: View): boolean => models.some((node) => peersOf(regionAt(target, node), view).length > 0);
  return (
    views.length > 0 &&
    (shareOf(views, isAlike) >= 0.5 ||
      valuesIn(trail.record).some((value) => isBeside(trail.links.at(-level)!, value, 'whole')))
  );
}

/** The links on other pages that stand where this one does, if it is alone on its own. */
export async function listBeside(trail: Found, level: number, site: Site): Promise<readonly GroupedLink[]> {
  const { view, node } = trail.links.at(-level)!;
  for (const other of await pagesBeside(trail, level, site)) {
    const peers = new Set(peersOf(regionAt(view, node), other).map(({ first }) => first));
    const links = linksOn(other).filter((link) => peers.has(link.node));
    if (links[0] && links[0].group.length > 1) return links[0].group;
  }
  return [];
}

/** The level that lists the records. Where none does, the first page of the trail is one record. */
export async function listLevelOf(trails: readonly Found[], site: Site): Promise<{ level: number; isList: boolean }> {
  const deepest = trails.reduce((a, b) => (b.links.length > a.links.length ? b : a));
  const isShared = (level: number): boolean =>
    trails.some(
      (trail) =>
        viewAt(trail, level) &&
        trails.some(
          (other) =>
            other !== trail &&
            viewAt(other, level) === viewAt(trail, level) &&
            (level === 0 || viewAt(other, level - 1) !== viewAt(trail, level - 1)),
        ),
    );
  if (deepest.links.length === 0 || isShared(0) || (await endsAtList(deepest, site))) return { level: 0, isList: true };
  for (let level = 1; level <= deepest.links.length; level++) {
    const long = trails.filter(({ links }) => links.length >= level);
    const listed = long.find(({ links }) => links.at(-level)!.group.length > 1);
    const isList =
      isShared(level) ||
      (listed ? await leadsToLikePages(listed, level, site) : (await listBeside(deepest, level, site)).length > 0);
    if (isList) return { level, isList };
  }
  return { level: deepest.links.length, isList: false };
}

/** Where a field is read: on the page of a level, beside its link there or once for the whole page. */
export interface Source {
  readonly level: number;
  readonly isShared?: boolean;
}

/** A list may cut long titles short. */
const isClipped = ({ view, group }: GroupedLink): boolean =>
  group.some(({ node }) => /(?:…|\.\.\.)$/.test(view.text(node)));

/** The earliest page that has a field whole is preferred, since its value then survives the failure of a later one. */
export function sourceOf(name: string, trails: readonly Found[], listLevel: number): Source {
  const depth = Math.max(...trails.map(({ links }) => links.length));
  const levels = Array.from({ length: depth }, (_, index) => depth - index);
  const holds = (level: number, test: (link: GroupedLink, value: ExampleValue) => boolean): boolean =>
    trails.every(
      ({ links, record }) =>
        !links.at(-level) || leavesOf(record[name] ?? null).every((value) => test(links.at(-level)!, value)),
    );
  const isAtEnd = (how: 'whole' | 'any'): boolean =>
    trails.every(({ end, record }) =>
      leavesOf(record[name] ?? null).every((value) => placesOf(end, value)[how].length > 0),
    );
  // A link that is alone on its page has no neighbour to be told from.
  const beside = (how: 'whole' | 'any'): number[] =>
    levels.filter(
      (level) =>
        trails.some(({ links }) => (links.at(-level)?.group.length ?? 0) > 1) &&
        holds(
          level,
          (link, value) =>
            isBeside(link, value, how) || (link.group.length < 2 && placesOf(link.view, value)[how].length > 0),
        ),
    );
  const whole = beside('whole').find(
    (level) => !(isAtEnd('whole') && trails.some(({ links }) => links.at(-level) && isClipped(links.at(-level)!))),
  );
  const level = whole ?? (isAtEnd('whole') ? 0 : undefined);
  if (level !== undefined) return { level };
  const above = levels.toReversed().find((one) => holds(one, isAbove));
  if (above !== undefined) return { level: above, isShared: above >= listLevel };
  return { level: isAtEnd('any') ? 0 : (beside('any')[0] ?? 0) };
}
