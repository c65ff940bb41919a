// What a page about one thing says of other things: its filters, the things that it recommends, and their embedded data.
import { propertyTexts, type Entity } from '../../analysis/embedded-data.js';
import { possibleListsOf } from '../../analysis/lists/lists.js';
import { Named, namingReader } from '../../analysis/roles.js';
import type { Span } from '../../analysis/text-index.js';
import { addressOf } from '../../page/address.js';
import { Tag } from '../../page/tags.js';
import { NONE, type NodeId } from '../../page/tree.js';
import { fold } from '../../values/fold.js';
import { remember } from '../../values/lazy.js';
import { elementsOf, LIKELY, titleParts, type Candidate, type PageContext } from './candidate.js';
import type { Choice } from './choose.js';
import { linksIn } from './features/place.js';
import { headingRank } from './finders/members.js';
import type { Finding } from './finding.js';
import { holds, type Item } from './items.js';
import { holdsWords } from './request/phrases.js';
import { repeatedGroupOf } from './request/targets.js';
import { announcesOthers } from './request/words.js';

/** The stretches under headings such as "You may also like". `subject` is the run at which the page names its own. */
export function recommendationsOf({ index, tree }: PageContext, subject: number | undefined): Span[] {
  const sections: Span[] = [];
  for (let from = (subject ?? Infinity) + 1; from < index.runs.length; from++) {
    const { heading } = index.runs[from]!;
    if (heading === NONE || index.spanOf(heading).from !== from || !announcesOthers(index.runs[from]!.words)) continue;
    const start = index.spanOf(heading).to;
    let holder = heading;
    while (holder > 0 && index.spanOf(holder).to <= start) holder = tree.parent[holder]!;
    const endsIt = (run: number): boolean =>
      index.runs[run]!.link === NONE && headingRank(index, run) <= headingRank(index, from);
    let to = start;
    while (to < index.spanOf(holder).to && !endsIt(to)) to++;
    if (linksIn(tree, { from: start, to }) > 0) sections.push({ from, to });
    from = to - 1;
  }
  return sections;
}

/** The list of links to other pages in which a price stands, if nothing else on the page states that price. */
export function cardsAround(
  { page, tree, index }: PageContext,
  { candidates }: Choice,
  subject: number | undefined,
): Span | undefined {
  const places = candidates.map(({ span }) => span?.from ?? NONE);
  if (candidates[0]!.target.kind !== 'money' || subject === undefined || places.some((run) => run <= subject))
    return undefined;
  // Seeking lists is dear, and a price with no link since the page's name is in no card.
  if (places.some((run) => linksIn(tree, { from: subject + 1, to: run + 1 }) === 0)) return undefined;
  const pageOf = ({ from, to }: Span): string | undefined => {
    const run = index.runs.slice(from, to).find(({ link }) => link !== NONE);
    return run && addressOf(page, run.link)?.split(/[?#]/)[0];
  };
  for (const { records, probability } of possibleListsOf(page)) {
    if (probability < LIKELY) return undefined;
    const extent = { from: records[0]!.span.from, to: records.at(-1)!.span.to };
    if (holds(extent, subject) || !places.every((run) => holds(extent, run))) continue;
    if (new Set(records.flatMap(({ span }) => pageOf(span) ?? [])).size > records.length / 2) return extent;
  }
  return undefined;
}

/** Whether the page does not go by an entity's name, and a link or the entity's address leads elsewhere for it. */
function isElsewhere({ tree, index, title, addresses }: PageContext, entity: Entity): boolean {
  const name = fold(propertyTexts(entity, 'name')[0] ?? '');
  const headlines = elementsOf(tree, Tag.H1).map((node) => index.textOf(index.spanOf(node)));
  const own = [...headlines, ...titleParts(title?.text ?? '').slice(0, 1)].map(fold).filter(Boolean);
  if (!name || own.length === 0 || own.some((each) => holdsWords(each, name) || holdsWords(name, each))) return false;
  const pathOf = (address: string): string => URL.parse(address, addresses[0])?.pathname.replace(/\/$/, '') ?? '';
  const [address] = propertyTexts(entity, 'url');
  if (address && addresses.length > 0) {
    const path = pathOf(address);
    return !addresses.map(pathOf).some((each) => each.includes(path) || path.includes(each));
  }
  return index.runs.some(({ link, words }) => link !== NONE && words === name);
}

/** The page less what it says of other things, or nothing if none of that was chosen. Fields with many values may ask for just that. */
export function withoutOthers(
  context: PageContext,
  page: Item,
  { choices }: Finding,
  subject: number | undefined,
): Item | undefined {
  const { tree, index } = context;
  const namingOf = namingReader(tree);
  const isInFilter = (node: NodeId): boolean => {
    for (let holder = node; holder > 0 && !holds(index.spanOf(holder), subject); holder = tree.parent[holder]!)
      if (tree.isElement(holder) && namingOf(holder).roles & Named.filter) return true;
    return false;
  };
  const sections = [
    ...recommendationsOf(context, subject),
    ...[...choices.values()].flatMap((choice) => cardsAround(context, choice, subject) ?? []),
  ];
  const known = new Map<Entity, boolean>();
  const isOtherEntity = (entity: Entity): boolean => remember(known, entity, () => isElsewhere(context, entity));
  const isOfOther = (candidate: Candidate): boolean => {
    const { target, entity, span, node, probability } = candidate;
    if (probability || repeatedGroupOf(target)) return false;
    if (entity) return isOtherEntity(entity);
    if (target.field.many || subject === undefined || !span) return false;
    return sections.some((section) => holds(section, span.from)) || isInFilter(node);
  };
  if (![...choices.values()].some(({ candidates }) => isOfOther(candidates[0]!))) return undefined;
  return {
    candidates: page.candidates.filter((candidate) => !isOfOther(candidate)),
    entities: page.entities.filter((entity) => !isOtherEntity(entity)),
  };
}
