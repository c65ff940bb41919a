// Tells a page that lists many things from a page about one, and shares its candidates out among the things.
import { addressOf } from '../../page/address.js';
import { NONE, type NodeId } from '../../page/tree.js';
import type { Gathering } from './candidates.js';
import { choose } from './choose.js';
import type { Span } from '../../analysis/text-index.js';
import { Region } from './evidence/regions.js';
import { isTitled } from './finders/embedded.js';
import { findOf, sightingAt, type Search } from './finders/find.js';
import { candidateFrom, candidateOf, type Candidate } from './fit.js';
import { placed, positioned } from './placement.js';
import { holdsWords } from './request/phrases.js';
import type { Target } from './request/targets.js';

type Item = Candidate[];

const LEAST_WEIGHT = 0.25;
/** Two things side by side are a list only where labels or embedded data name them. */
const LEAST_UNLABELLED_ITEMS = 3;
const LEAST_SHARE_OF_CONTENT = { short: 0.4, long: 0.25 };
const SIZE_SPREAD = 2;
const SHORT_LIST = 7;
const SHORT_LIST_SPREAD = 1.4;
const LEAST_DECLARING_WEIGHT = 0.45;
/** In runs of text. */
const LARGEST_ITEM = 80;
const OWN_FACT_CONFIDENCE = 0.5;
const NAME_WEIGHT = { heading: 0.65, link: 0.55, bold: 0.45, first: 0.35 };
const MOST_NAMES = 8;
const LONGEST_NAME = 140;
const FULL_NAME_LENGTH = 12;

const isInside = ({ span }: Candidate, { from, to }: Span): boolean =>
  span !== undefined && from <= span.from && span.from < to;
/** A list's page has a title, a description, a picture and a currency of its own too. */
const isFact = ({ kind }: Target): boolean => !['name', 'prose', 'article', 'image', 'link', 'currency'].includes(kind);
const isDeclared = ({ family, weight }: Candidate): boolean =>
  family === 'entity' || (family === 'label' && weight >= LEAST_DECLARING_WEIGHT);

/** What an item is called, where nothing says so: its heading, or else its link, or else its first words. */
function nameOfItem(search: Search, target: Target, span: Span, facts: readonly Candidate[]): Candidate[] {
  const { outline } = search;
  const linked = search.request.targets.find(({ kind }) => kind === 'link');
  const names: Candidate[] = [];
  const links: Candidate[] = [];
  for (let index = span.from; index < span.to && names.length < MOST_NAMES; index++) {
    const { heading, link, isBold, words, text, isStruck } = outline.runs[index]!;
    const holder = heading !== NONE ? heading : link;
    const own = { from: index, to: index + 1 };
    const isFact = facts.some((fact) => isInside(fact, own) && fact.text.length * 2 > text.length);
    const isProse =
      holder === NONE && (text.length > LONGEST_NAME || names.some(({ weight }) => weight > NAME_WEIGHT.bold));
    if (isFact || isStruck || isProse || !/\p{L}{2}/u.test(words)) continue;
    const whole = holder === NONE ? own : outline.spanOf(holder);
    const name = { from: index, to: Math.min(whole.to, outline.lines[outline.runs[index]!.line]!.to) };
    const rank = NAME_WEIGHT[heading !== NONE ? 'heading' : link !== NONE ? 'link' : isBold ? 'bold' : 'first'];
    const sighting = sightingAt(search, name);
    const weight = rank * 0.95 ** names.length * Math.min(1, 0.8 + (0.2 * sighting.text.length) / FULL_NAME_LENGTH);
    const candidate = candidateOf(
      findOf(sighting, { target, rule: 'item-heading', family: 'heading', weight }),
      search,
    );
    if (candidate) names.push(candidate);
    const address = candidate && link !== NONE ? addressOf(search.page, link) : undefined;
    if (address && linked)
      links.push(
        candidateFrom(
          { text: address, node: link, isMachine: true, target: linked, rule: 'item-link', family: 'heading', weight },
          { text: address, key: address, fit: 1 },
        ),
      );
    index = name.to - 1;
  }
  return [...names, ...links];
}

/** The elements that hold a fact of a field of which a sibling holds one too, grouped by their kind and depth. */
function repeatedElements({ page: { tree } }: Search, facts: readonly Candidate[]): NodeId[][] {
  const fieldsIn = new Map<NodeId, Set<Target>>();
  for (const { node, target } of facts) {
    for (let holder = node; holder > 0 && !fieldsIn.get(holder)?.has(target); holder = tree.parent[holder]!) {
      fieldsIn.set(holder, (fieldsIn.get(holder) ?? new Set()).add(target));
    }
  }
  const kinds = new Map<string, number>();
  const kindOf = new Map<NodeId, number>();
  const groups: NodeId[][] = [];
  for (const node of [...fieldsIn.keys()].sort((a, b) => a - b)) {
    const path = `${kindOf.get(tree.parent[node]!)} ${tree.tag[node]}`;
    if (!kinds.has(path)) kinds.set(path, groups.push([]) - 1);
    kindOf.set(node, kinds.get(path)!);
    groups[kinds.get(path)!]!.push(node);
  }
  const shareField = (a: NodeId, b: NodeId): boolean =>
    [...fieldsIn.get(a)!].some((target) => fieldsIn.get(b)!.has(target));
  const repeats = (node: NodeId, index: number, group: NodeId[]): boolean =>
    index > 0 && tree.parent[group[index - 1]!] === tree.parent[node] && shareField(group[index - 1]!, node);
  return groups.filter((group) => group.filter(repeats).length >= Math.max(1, (group.length - 1) / 3));
}

/** Shares candidates out among stretches, which are in order and apart. */
function shareOut(spans: readonly Span[], candidates: readonly Candidate[]): Item[] {
  const items = spans.map((): Item => []);
  let index = 0;
  for (const candidate of candidates) {
    while (index < spans.length && spans[index]!.to <= candidate.span!.from) index++;
    if (index < spans.length && isInside(candidate, spans[index]!)) items[index]!.push(candidate);
  }
  return items;
}

/** Runs that each start with the label of one field, as in "Title: A, Year: 1, Title: B, Year: 2". */
function labelledRuns({ outline }: Search, facts: readonly Candidate[]): Span[] {
  const labelled = facts.filter(({ family, rule }) => family === 'label' && rule === 'label');
  const starts = labelled.filter(({ target }) => target === labelled[0]!.target).map(({ span }) => span!.from);
  return [...new Set(starts)].map((from, index, all) => ({ from, to: all[index + 1] ?? outline.runs.length }));
}

interface Listing {
  readonly items: Item[];
  readonly spans: readonly Span[];
  readonly worth: number;
}

/** The items of a page's own list are of like size, and make up much of its content. */
function fillsPage({ regions }: Search, spans: readonly Span[]): boolean {
  const sizes = spans.map(({ from, to }) => to - from).sort((a, b) => a - b);
  const usual = sizes[sizes.length >> 1]!;
  const content = regions.reduce((count, region) => count + (region === Region.Content ? 1 : 0), 0);
  // The few sections of a page about one thing may each name a price too, but they differ more than items do.
  const areAlike =
    sizes.length < SHORT_LIST
      ? sizes.at(-1)! <= sizes[0]! * SHORT_LIST_SPREAD + 2
      : sizes[sizes.length >> 2]! * SIZE_SPREAD >= usual && sizes.at(-1)! <= usual * SIZE_SPREAD * 2;
  const share = LEAST_SHARE_OF_CONTENT[sizes.length < SHORT_LIST ? 'short' : 'long'];
  return areAlike && usual <= LARGEST_ITEM && usual * sizes.length >= content * share;
}

function listingOf(search: Search, spans: readonly Span[], visible: readonly Candidate[]): Listing {
  const { name, targets } = search.request;
  const key = name ?? targets.find(({ field }) => field.required);
  const named = shareOut(spans, visible).map((item, index) => {
    const facts = item.filter(({ target }) => target !== name);
    const isNamed = item.some((candidate) => candidate.target === name && isDeclared(candidate));
    return name && !isNamed
      ? [
          ...facts,
          ...nameOfItem(search, name, spans[index]!, facts),
          ...item.filter(({ family, target }) => target === name && family === 'markup'),
        ]
      : item;
  });
  const fieldCount = (item: Item): number =>
    new Set(item.filter(({ weight }) => weight >= LEAST_WEIGHT).map(({ target }) => target)).size;
  const items = named.filter(
    (item) => fieldCount(item) >= Math.min(2, targets.length) && (!key || item.some(({ target }) => target === key)),
  );
  const kept = new Set(items);
  const keyOf = (item: Item): string =>
    key
      ? choose(item.filter(({ target }) => target === key)).get(key)!.candidates[0]!.key
      : item.map((each) => each.key).join();
  const keys = new Set(items.map(keyOf));
  const areDeclared = items.every((item) =>
    item.some((candidate) => isDeclared(candidate) && (!key || candidate.target === key)),
  );
  const isList =
    keys.size >= Math.max(areDeclared ? 2 : LEAST_UNLABELLED_ITEMS, items.length / 2) &&
    (areDeclared ||
      fillsPage(
        search,
        spans.filter((_, index) => kept.has(named[index]!)),
      ));
  return { items, spans, worth: isList ? items.reduce((sum, item) => sum + fieldCount(item) ** 2, 0) : 0 };
}

function visibleListing({ search, candidates }: Gathering): Listing | undefined {
  const { outline, regions, request } = search;
  // What microdata hides inside an item belongs to the place where the item starts.
  const visible = candidates
    .map((each) =>
      !each.span && each.entity && each.entity.syntax !== 'json-ld' && each.entity.node > 0
        ? { ...each, span: outline.spanOf(each.entity.node) }
        : each,
    )
    .filter(({ span }) => span && span.to > span.from && regions[span.from] === Region.Content)
    .sort((a, b) => a.span!.from - b.span!.from);
  const facts = visible.filter(
    (each) =>
      each.weight >= LEAST_WEIGHT && !each.target.field.many && (each.target !== request.name || isDeclared(each)),
  );
  const hasDeclared = facts.some(isDeclared);
  const groups = repeatedElements(search, facts).map((group) => group.map((node) => outline.spanOf(node)));
  // An item's wrappers, and the one element in it that holds all its facts, often cover the same text.
  const distinct = new Map(
    [...groups, labelledRuns(search, facts)].map((spans) => [
      spans.map(({ from, to }) => `${from}-${to}`).join(),
      spans,
    ]),
  );
  return [...distinct.values()]
    .filter((spans) => spans.length > 1 && (hasDeclared || spans.some(({ from, to }) => to - from > 1)))
    .map((spans) => listingOf(search, spans, visible))
    .filter(({ worth }) => worth > 0)
    .sort((a, b) => b.worth - a.worth)[0];
}

/** Whether the page states facts of its own, apart from a list, as one with a list of other offers does. */
function hasOwnFacts({ search, candidates }: Gathering, { items, spans }: Listing): boolean {
  const { name } = search.request;
  const listed = new Set(items.flat().map(({ key }) => key));
  const extent = { from: spans[0]!.from, to: spans.at(-1)!.to };
  const subject = search.subject ?? NONE;
  const holdsSubject = spans.some(({ from, to }) => from <= subject && subject < to);
  const isSubjectMarked = search.headlines.some(
    ({ kind, span, strength }) => kind === 'title-echo' && span.from === subject && strength > 0.3,
  );
  if (holdsSubject && isSubjectMarked) return true;
  const outside = candidates.filter(
    (each) => each.target !== name && !isInside(each, extent) && (each.span || !listed.has(each.key)),
  );
  const own = [...choose(positioned(search, placed(search, outside)))].filter(
    ([target, { confidence }]) => confidence >= OWN_FACT_CONFIDENCE && isFact(target),
  );
  const typical = items[items.length >> 1]!.filter(({ target, weight }) => isFact(target) && weight >= LEAST_WEIGHT);
  const usual = new Set(typical.map(({ target }) => target)).size;
  return own.length > 0 && own.length * 2 >= usual;
}

/** The entities of embedded data, each with its candidates, unless one of them is the page's subject. */
function embeddedItems({ search, candidates, entities }: Gathering): Item[] | 'single' {
  const { name } = search.request;
  const byEntity = new Map(entities.map((entity): [typeof entity, Item] => [entity, []]));
  for (const candidate of candidates) if (candidate.entity) byEntity.get(candidate.entity)?.push(candidate);
  const items = [...byEntity.values()].filter((item) => item.length > 0);
  const names = new Set(items.map((item) => item.find(({ target }) => target === name)?.key ?? item[0]!.key));
  const [first = ''] = names;
  const isOneThing = names.size > 0 && [...names].every((each) => holdsWords(each, first) || holdsWords(first, each));
  return isOneThing || entities.some((entity) => isTitled(search, entity)) ? 'single' : items;
}

/** The candidates of each thing that the page lists, or nothing if it is about one thing. */
export function itemsOf(gathering: Gathering): Item[] | undefined {
  const embedded = embeddedItems(gathering);
  if (embedded === 'single') return undefined;
  const listing = visibleListing(gathering);
  if (listing && hasOwnFacts(gathering, listing)) return undefined;
  if (!listing || listing.items.length < embedded.length) return embedded.length > 1 ? embedded : undefined;
  const { name } = gathering.search.request;
  const byName = new Map(embedded.map((item) => [item.find(({ target }) => target === name)?.key, item]));
  return listing.items.map((item) => [
    ...item,
    ...(item.map(({ target, key }) => target === name && byName.get(key)).find(Boolean) || []),
  ]);
}
