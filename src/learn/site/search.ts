// Looks for the values of examples behind a page's links, the likeliest link first.
import { isBoilerplate } from '../../analysis/boilerplate.js';
import { nextPagesOf } from '../../analysis/paging/next-page.js';
import { withoutAnchor } from '../../fetch/request.js';
import type { NodeId } from '../../page/tree.js';
import { fold } from '../../values/fold.js';
import { remember } from '../../values/lazy.js';
import { shareOf } from '../../values/statistics.js';
import { leavesOf, type ExampleValue, type NestedRecord } from '../example.js';
import { occurrencesInSource, occurrencesShown } from '../fields/occurrences.js';
import { inAnySpelling, localReadingsOf, wantedOf } from '../fields/wanted.js';
import { peersOf } from '../records/peers.js';
import { lettersOf, perView, regionAt, regionHolds, type View } from '../view.js';
import { addressOfPage, linksOn, shapeOf, standsWith, type GroupedLink } from './links.js';
import { viewBehind, type Site } from './site.js';

/** The way from the start page to a page. A next page takes the place of the one before it, and is no further link. */
export interface Trail {
  readonly links: readonly GroupedLink[];
  readonly end: View;
}

export interface SearchLimits {
  /** The pages that may still be opened. Searches share it, and a page counts once. */
  readonly budget: { left: number; readonly spentOn: Set<string> };
  /** Which links may be taken after which. */
  readonly allows?: (link: GroupedLink, trail: Trail) => boolean;
  readonly leastLinks?: number;
}

export const MOST_LINKS_DEEP = 2;

/** What speaks for and against opening a page next. */
const SCORE = {
  value: 10,
  valueInAddress: 6,
  word: 2,
  nextPage: 3.5,
  list: 1,
  laterPage: -0.7,
  triedInGroup: -0.1,
  boilerplate: -0.8,
  deeper: -2,
  housekeeping: -4,
} as const;
const HOUSEKEEPING =
  /\b(?:about|contact|privacy|terms|legal|imprint|impressum|cookies?|help|faq|careers?|press|account|shipping|returns)\b/i;
const SHORTEST_STEM = 4;

/** Where a page has a value: as the whole of an element, and in any way. */
export const placesOf = perView((view, value: ExampleValue): { whole: NodeId[]; any: NodeId[] } => {
  const [page, written] = [regionAt(view, 0), wantedOf(view, value)];
  const readings = [written, inAnySpelling(written) ?? [], localReadingsOf(written)].flat();
  const shown = readings.flatMap((wanted) => occurrencesShown(page, wanted));
  const whole = shown.filter(({ kind }) => kind !== 'part').map(({ node }) => node);
  return { whole, any: [...shown, ...occurrencesInSource(page, written)].map(({ node }) => node) };
});

/** Quicker than asking for all its places, where it stands as it was typed. */
export const isOnPage = (view: View, value: ExampleValue): boolean =>
  occurrencesShown(regionAt(view, 0), wantedOf(view, value)).length > 0 || placesOf(view, value).any.length > 0;

export const valuesIn = (record: NestedRecord): ExampleValue[] => Object.values(record).flatMap(leavesOf);

export const isBeside = (link: GroupedLink, value: ExampleValue, how: 'whole' | 'any' = 'any'): boolean =>
  placesOf(link.view, value)[how].some((node) => standsWith(link, node));

/** Whether a value holds for all the links of a group, as a heading above them does. */
export const isAbove = (link: GroupedLink, value: ExampleValue): boolean =>
  placesOf(link.view, value).whole.length > 0 && !link.group.some((other) => isBeside(other, value, 'whole'));

/** The values that a trail does not account for. */
export function missingOn({ links, end }: Trail, record: NestedRecord): ExampleValue[] {
  const isAccounted = (value: ExampleValue): boolean =>
    placesOf(end, value).any.length > 0 || links.some((link) => isBeside(link, value) || isAbove(link, value));
  return valuesIn(record).filter((value) => !isAccounted(value));
}

/** Whether a trail goes from one record's page to another's, as by "You may also like", and so is no way down. */
function goesSideways({ links, end }: Trail, record: NestedRecord): boolean {
  const [first, last] = [links.at(-2), links.at(-1)!];
  if (!first || shapeOf(first.address) !== shapeOf(last.address)) return false;
  const likeLinks = peersOf(regionAt(last.view, last.item), end);
  const elements = valuesIn(record)
    .flatMap((value) => placesOf(end, value).any)
    .map((node) => regionAt(end, end.tree.isText(node) ? end.tree.parent[node]! : node))
    .filter(
      ({ first: node }) =>
        !end.isUnseen(node) && !likeLinks.some((item) => regionHolds(item, node)) && end.tree.name(node) !== 'h1',
    );
  return likeLinks.length > 0 && shareOf(elements, (element) => peersOf(element, last.view).length > 0) > 0.5;
}

const stemsOf = (text: string): string[] =>
  fold(text)
    .split(' ')
    .filter((word) => word.length >= SHORTEST_STEM)
    .map((word) => word.slice(0, SHORTEST_STEM));

/** How strongly a link speaks of a record. A value that many links have beside them tells little. */
function evidenceFor(link: GroupedLink, record: NestedRecord, counts: Map<string, number>): number {
  const { view, node, address, group } = link;
  const tail = address.split('/').filter(Boolean).at(-1)!;
  const stems = stemsOf(`${view.text(node)} ${tail}`);
  const scores = valuesIn(record).map((value) => {
    const [text, letters] = [String(value), lettersOf(String(value))];
    const rivals = (): number =>
      remember(counts, `${group[0]!.node} ${text}`, () => group.filter((other) => isBeside(other, value)).length);
    if (isBeside(link, value))
      return (SCORE.value * (isBeside(link, value, 'whole') ? 1 : 0.5)) / Math.max(1, rivals());
    if (letters.length >= SHORTEST_STEM && lettersOf(view.text(node)) === letters) return SCORE.value;
    if (letters.length >= SHORTEST_STEM && lettersOf(tail).includes(letters)) return SCORE.valueInAddress;
    return stemsOf(text).some((stem) => stems.includes(stem)) ? SCORE.word : 0;
  });
  return Math.max(0, ...scores);
}

interface Candidate {
  readonly from: View;
  readonly address: string;
  readonly links: readonly GroupedLink[];
  /** How many next pages lie between it and its list's first. */
  readonly turns: number;
  /** Its score for each record. */
  readonly scores: readonly number[];
}

function candidatesOn(
  trail: Trail,
  turns: number,
  records: readonly NestedRecord[],
  { allows }: SearchLimits,
): Candidate[] {
  const { end: from, links } = trail;
  const nextPages = nextPagesOf(from.page)
    .slice(0, 1)
    .map(({ address }) => withoutAnchor(address));
  const counts = new Map<string, number>();
  const onward = linksOn(from).flatMap((link): Candidate[] => {
    if (nextPages.includes(link.address)) {
      // A department that speaks of the record makes its later pages likelier too.
      const scores = records.map((record) =>
        Math.min(SCORE.word, links.at(-1) ? evidenceFor(links.at(-1)!, record, new Map()) : 0),
      );
      const own = SCORE.nextPage + turns * SCORE.laterPage + (links.length * SCORE.deeper) / 4;
      return [{ from, address: link.address, links, turns: turns + 1, scores: scores.map((score) => score + own) }];
    }
    if (
      links.length === MOST_LINKS_DEEP ||
      /^\W*\d*\W*$/.test(from.text(link.node) || 'image') ||
      allows?.(link, trail) === false
    )
      return [];
    const own =
      (link.group.length > 1 ? SCORE.list : 0) +
      (isBoilerplate(from.tree, link.node) ? SCORE.boilerplate : 0) +
      (HOUSEKEEPING.test(from.text(link.node)) ? SCORE.housekeeping : 0) +
      links.length * SCORE.deeper;
    const scores = records.map((record) => own + evidenceFor(link, record, counts));
    return [{ from, address: link.address, links: [...links, link], turns: 0, scores }];
  });
  return onward;
}

/** For each record, the trail that accounts for most of its values. It may still miss some. */
export async function searchFrom(
  start: View,
  records: readonly NestedRecord[],
  site: Site,
  limits: SearchLimits,
): Promise<Trail[]> {
  const { budget, leastLinks = 0 } = limits;
  const best = records.map(() => ({ trail: { links: [], end: start } as Trail, missing: Infinity }));
  const waiting: Candidate[] = [];
  const depths = new Map([[addressOfPage(start), 0]]);
  const tried = new Map<unknown, number>();
  const arrive = (trail: Trail, turns: number): void => {
    for (const [index, record] of trail.links.length < leastLinks ? [] : records.entries()) {
      const missing = missingOn(trail, record).length;
      if (missing === 0 && goesSideways(trail, record)) continue;
      // Where a value is nowhere, the record's own page is the one to name.
      const isOwnPage =
        trail.links.length > 0 && valuesIn(record).some((value) => isBeside(trail.links.at(-1)!, value, 'whole'));
      const isBetter =
        missing < best[index]!.missing ||
        (missing > 0 &&
          missing === best[index]!.missing &&
          isOwnPage &&
          best[index]!.trail.end === trail.links.at(-1)!.view);
      if (isBetter) best[index] = { trail, missing };
    }
    if (best.some(({ missing }) => missing > 0))
      waiting.push(
        ...candidatesOn(trail, turns, records, limits).filter(({ from, address }) => site.reaches(from.page, address)),
      );
  };
  const scoreOf = ({ scores, links, turns }: Candidate): number =>
    Math.max(...scores.filter((_, index) => best[index]!.missing > 0)) +
    (turns > 0 ? 0 : SCORE.triedInGroup * (tried.get(links.at(-1)!.group) ?? 0));

  arrive(best[0]!.trail, 0);
  while (best.some(({ missing }) => missing > 0)) {
    // A page is opened again where a link speaks for it that the first did not, since values may stand beside that one.
    const isNew = ({ address, links }: Candidate): boolean =>
      links.length < (depths.get(address) ?? Infinity) ||
      (links.length > 0 &&
        !tried.has(links.at(-1)) &&
        records.some((record) => valuesIn(record).some((value) => isBeside(links.at(-1)!, value, 'whole'))));
    const open = waiting.filter((one) => isNew(one) && (budget.left > 0 || budget.spentOn.has(one.address)));
    if (open.length === 0) break;
    const scores = open.map(scoreOf);
    const next = open[scores.indexOf(scores.reduce((a, b) => Math.max(a, b)))]!;
    const { from, address, links, turns } = next;
    waiting.splice(waiting.indexOf(next), 1);
    const isFirstVisit = links.length < (depths.get(address) ?? Infinity);
    if (isFirstVisit) depths.set(address, links.length);
    if (turns === 0) tried.set(links.at(-1), 1).set(links.at(-1)!.group, (tried.get(links.at(-1)!.group) ?? 0) + 1);
    if (!budget.spentOn.has(address)) budget.left--;
    budget.spentOn.add(address);
    const end = await viewBehind(site, { view: from, address });
    if (end && end !== start) arrive({ links, end }, turns);
  }
  return best.map(({ trail }) => trail);
}
