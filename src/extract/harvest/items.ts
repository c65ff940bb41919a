// Shares candidates out among many things: the items that a page lists, and the members of a repeated group.
import type { Entity } from '../../analysis/embedded-data.js';
import { kindOf } from '../../analysis/kind.js';
import { possibleListsOf } from '../../analysis/lists/lists.js';
import type { Span } from '../../analysis/text-index.js';
import type { SchemaField } from '../../records/schema/schema.js';
import { groupBy } from '../../values/groups.js';
import { mean, median, sum } from '../../values/statistics.js';
import { markupNamesOf, wordsOfName } from '../../analysis/markup-names.js';
import { LIKELY, type Candidate, type PageContext } from './candidate.js';
import { choose, runOf, type Choice } from './choose.js';
import { isTitled, membersOf, proposeOfMember } from './finders/embedded.js';
import { proposeItemNames } from './finders/names.js';
import { chooseAll, derived, type Finding } from './finding.js';
import { holdsWords } from './request/phrases.js';
import { namesMembers, repeatedGroupOf, type Target } from './request/targets.js';
import { singularOf } from './request/words.js';
import { fitted, type Survey } from './survey.js';

/** One thing, with what may be its values. */
export interface Item {
  readonly candidates: readonly Candidate[];
  readonly span?: Span;
  readonly entities: readonly Entity[];
}

interface Listing {
  readonly items: readonly Item[];
  /** That it is the list which the page is there to show. */
  readonly probability: number;
  /** Whether labels or embedded data give each item a value. */
  readonly isDeclared: boolean;
  /** Whether the analysis says that the page is there to show it. */
  readonly isMain: boolean;
  /** How many fields an item fills, in the mean. */
  readonly fill: number;
}

/** Two things side by side are a list only where labels or embedded data mark them. */
const LEAST_UNDECLARED_ITEMS = 3;
const MOST_LISTINGS = 4;
const SAMPLED_ITEMS = 5;
const LEAST_LIST_PROBABILITY = 0.05;
/** Several facts of its own make a page one thing, unless it is at least this likely to be a list. */
const PLAIN_LIST = 0.8;
const NAMING_LEVELS = 4;

/** A list's page has a title, a description, a picture and a currency of its own too. */
const isFact = ({ kind }: Target): boolean => !['name', 'prose', 'article', 'image', 'link', 'currency'].includes(kind);
const isDeclared = ({ source, features }: Candidate): boolean =>
  source === 'entity' || (source === 'label' && Boolean(features?.namedWholly && features.labelIsDeclared));
const holds = ({ from, to }: Span, run: number | undefined): boolean => run !== undefined && from <= run && run < to;

/** What microdata hides inside an item belongs to the place where the item starts. */
function placeOf({ index }: PageContext, { span, entity }: Candidate): number | undefined {
  return (
    span?.from ??
    (entity && entity.syntax !== 'json-ld' && entity.node > 0 ? index.spanOf(entity.node).from : undefined)
  );
}

/** Shares candidates out among spans, which are in order and apart. */
export function shareOut(context: PageContext, spans: readonly Span[], candidates: readonly Candidate[]): Item[] {
  const shares = spans.map((): Candidate[] => []);
  for (const candidate of candidates) {
    const place = placeOf(context, candidate);
    if (place === undefined) continue;
    let [low, high] = [0, spans.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (spans[middle]!.to > place) high = middle;
      else low = middle + 1;
    }
    const end = candidate.parts?.at(-1)!.span?.to ?? place;
    if (holds(spans[low]!, place) && end <= spans[low]!.to) shares[low]!.push(candidate);
  }
  return shares.map((own, at) => ({
    candidates: own,
    span: spans[at],
    entities: [...new Set(own.flatMap(({ entity }) => entity ?? []))],
  }));
}

/** An item's candidates, with those for its name in place of the page's. */
export function withItemNames(
  context: PageContext,
  name: Target | undefined,
  { candidates, span }: Item,
): readonly Candidate[] {
  if (!name || !span) return candidates;
  const own = candidates.filter(
    ({ target, source }) => target.name !== name.name || source === 'label' || source === 'entity',
  );
  return [
    ...own.map((each) => (each.target.name === name.name && !each.target.listOf ? { ...each, target: name } : each)),
    ...fitted(context, proposeItemNames(context, name, span)),
  ];
}

/** The fields that belong directly to a record, or to a member of a repeated group. */
const targetsIn = ({ request }: PageContext, group?: SchemaField): Target[] =>
  request.targets.filter((target) => repeatedGroupOf(target) === group);

function choicesOf(
  context: PageContext,
  survey: Survey,
  item: Item,
  group?: SchemaField,
  subject?: Choice,
): Map<Target, Choice> {
  const own = targetsIn(context, group);
  const named = group ? own.find(namesMembers) : own.find(({ kind }) => kind === 'name');
  // A member's name stands out in the member as an item's does.
  const name: Target | undefined = named && group && item.span ? { ...named, kind: 'name' } : named;
  const targets = own.map((target) => (target === named ? name! : target));
  const choices = chooseAll(context, survey, targets, withItemNames(context, name, item), item.span, subject);
  return new Map([...choices].map(([target, choice]) => [target === name ? named! : target, choice]));
}

/** Stretches that each start with the label of one field, as in "Title: A, Year: 1, Title: B, Year: 2". */
function labelledStretches({ index }: PageContext, candidates: readonly Candidate[]): Span[] {
  const labelled = candidates
    .filter((each) => each.source === 'label' && each.span && isDeclared(each))
    .sort((a, b) => a.span!.from - b.span!.from);
  const starts = [
    ...new Set(labelled.filter(({ target }) => target === labelled[0]!.target).map(({ span }) => span!.from)),
  ];
  return starts.map((from, at) => ({ from, to: starts[at + 1] ?? index.runs.length }));
}

/** The probability that a page is there to list things. */
function listShare({ page }: PageContext): number {
  const { collection, listing } = kindOf(page).probabilities;
  return collection + listing;
}

/** The lists on the page whose items fill most of the fields, the best first. */
function listingsOf(context: PageContext, survey: Survey, within: Item, group?: SchemaField): Listing[] {
  const own = targetsIn(context, group);
  const targets = new Set(context.request.targets.filter((target) => !group || target.groups.includes(group)));
  const candidates = within.candidates.filter(
    (each) => targets.has(each.target) && (each.target.kind !== 'name' || isDeclared(each)),
  );
  const placed = candidates.filter((each) => placeOf(context, each) !== undefined && own.includes(each.target));
  const isListPage = !group && listShare(context) >= LIKELY;
  if (!isListPage && new Set(placed.map(({ key }) => key)).size < 2) return [];
  const key = own.find(({ kind }) => kind === 'name') ?? own.find(({ field }) => field.required);
  const lists = [
    ...possibleListsOf(context.page).map(({ records, probability }) => ({
      spans: records.map(({ span }) => span),
      probability,
    })),
    { spans: labelledStretches(context, placed), probability: 0 },
  ];
  const rough = lists.flatMap(({ spans: all, probability }) => {
    const spans = all.filter(({ from, to }) => !within.span || (within.span.from <= from && to <= within.span.to));
    const shares = spans.length > 1 ? shareOut(context, spans, candidates) : [];
    const isMain = isListPage && probability >= LIKELY;
    const items = shares.filter(
      (item) =>
        isMain ||
        item.candidates.some(
          ({ target }) => group !== undefined || (own.includes(target) && (isFact(target) || target === key)),
        ),
    );
    const declares = (item: Item): boolean =>
      item.candidates.some((each) => isDeclared(each) && (group !== undefined || !key || each.target === key));
    const declared = items.length > 1 && items.every(declares);
    if (items.length < (declared || group ? 2 : LEAST_UNDECLARED_ITEMS) || items.length * 2 < shares.length) return [];
    if (!declared && !group && probability < LEAST_LIST_PROBABILITY) return [];
    const fill = mean(items.map((item) => new Set([key, ...item.candidates.map(({ target }) => target)]).size));
    return { items, probability, isDeclared: declared, isMain, fill };
  });
  const worthOf = ({ items, fill, probability, isDeclared: declared }: Listing): number =>
    items.length * fill ** 2 * (probability + (declared || group ? 1 : 0));
  return rough
    .sort((a, b) => worthOf(b) - worthOf(a))
    .slice(0, MOST_LISTINGS)
    .flatMap((listing) => {
      const step = Math.ceil(listing.items.length / SAMPLED_ITEMS);
      const samples = listing.items
        .filter((_, at) => at % step === 0)
        .map((item) =>
          [...choicesOf(context, survey, item, group).values()].filter(({ confidence }) => confidence >= LIKELY),
        );
      const fill = median(samples.map(({ length }) => length));
      const differ =
        new Set(
          samples.map((choices) =>
            choices
              .filter(({ candidates: [first] }) => group !== undefined || !key || first!.target === key)
              .map(({ candidates: [first] }) => first!.key)
              .join(),
          ),
        ).size > 1;
      return listing.isMain || (fill >= Math.min(2, own.length) && differ)
        ? { ...listing, fill: Math.max(1, fill) }
        : [];
    })
    .sort((a, b) => worthOf(b) - worthOf(a));
}

/** Whether the markup or a heading calls a list by the name of a group. */
function isCalled({ index, tree }: PageContext, { items }: Listing, group: SchemaField): boolean {
  const word = singularOf(wordsOfName(group.name));
  const says = (words: string): boolean => holdsWords(words, word) || holdsWords(words, wordsOfName(group.name));
  const { from } = items[0]!.span!;
  for (
    let node = index.nodeOf(items[0]!.span!), level = 0;
    node > 0 && level < NAMING_LEVELS;
    node = tree.parent[node]!, level++
  )
    if (markupNamesOf(tree).of(node).some(says)) return true;
  return says(index.runs.slice(0, from).findLast(({ heading }) => heading > 0)?.words ?? '');
}

/** The members of a repeated group: from embedded data, from a list on the page, or from the names under a label. */
function groupMembers(
  context: PageContext,
  survey: Survey,
  within: Item,
  group: SchemaField,
  choices: ReadonlyMap<Target, Choice>,
): Finding[] {
  const targets = targetsIn(context, group);
  const entities = within.entities.map((entity) => membersOf(entity, group)).find(({ length }) => length > 0) ?? [];
  const stated = entities
    .map((entity) => ({ entities: [entity], candidates: fitted(context, proposeOfMember(context, entity, targets)) }))
    .filter(({ candidates }) => candidates.length > 0);
  const listings = listingsOf(context, survey, within, group);
  const listed =
    (
      listings.find((listing) => isCalled(context, listing, group)) ??
      listings.find(({ isDeclared: declared }) => declared)
    )?.items ?? [];
  const items = stated.length >= listed.length ? stated : listed;
  if (items.length > 0) return items.map((item) => findingOf(context, survey, item, group));
  const [standIn, names] = [...choices].find(([{ listOf }]) => listOf && targets.includes(listOf)) ?? [];
  const parts = names && names.confidence >= LIKELY ? names.candidates[0]!.parts! : [];
  if (parts.length < 2) return [findingOf(context, survey, { ...within, span: undefined }, group)];
  return parts.map((part) => ({
    choices: new Map([[standIn!.listOf!, derived(names!, { ...part, parts: undefined, target: standIn!.listOf! })]]),
    members: new Map(),
  }));
}

/** The values of a thing, and the members of its repeated groups. */
export function findingOf(
  context: PageContext,
  survey: Survey,
  item: Item,
  group?: SchemaField,
  subject?: Choice,
): Finding {
  const choices = choicesOf(context, survey, item, group, subject);
  const inner = context.request.targets.flatMap(({ groups }) => {
    const repeated = groups.filter(({ many }) => many);
    return !group || repeated.includes(group) ? (repeated[group ? repeated.indexOf(group) + 1 : 0] ?? []) : [];
  });
  const members = new Map(
    [...new Set(inner)].map((each) => [each, groupMembers(context, survey, item, each, choices)]),
  );
  return { choices: new Map([...choices].filter(([{ listOf }]) => !listOf)), members };
}

/** The entities of embedded data, each with its candidates, unless one of them is the page's subject. */
function embeddedItems(context: PageContext, { candidates, entities }: Item): Item[] | 'single' {
  const { subject } = context.request;
  const items = [
    ...groupBy(
      candidates.filter(({ entity }) => entity),
      ({ entity }) => entity!,
    ),
  ]
    .filter(([entity]) => entities.includes(entity))
    .map(([entity, own]) => ({ candidates: own, entities: [entity] }));
  const names = new Set(
    items.map((item) => (item.candidates.find(({ target }) => target === subject) ?? item.candidates[0]!).key),
  );
  const [first = ''] = names;
  const isOneThing = names.size > 0 && [...names].every((each) => holdsWords(each, first) || holdsWords(first, each));
  return isOneThing || entities.some((entity) => isTitled(context, entity)) ? 'single' : items;
}

/** How sure the facts are that the page states of its own subject, apart from a list. */
function ownFactsOf(
  context: PageContext,
  survey: Survey,
  page: Item,
  { items }: Listing,
  name: Choice | undefined,
): number[] {
  const extent = { from: items[0]!.span!.from, to: items.at(-1)!.span!.to };
  const listed = new Set(items.flatMap(({ candidates }) => candidates.map(({ key }) => key)));
  const outside = page.candidates.filter(
    (each) =>
      isFact(each.target) &&
      !repeatedGroupOf(each.target) &&
      (each.span ? !holds(extent, each.span.from) : !listed.has(each.key)),
  );
  return [...groupBy(outside, ({ target }) => target).values()].map(
    (own) => choose(context, survey, own, { subject: runOf(name) }).confidence,
  );
}

/** The things that a page lists, or nothing if it is about one thing. `name` is the best name for the page itself. */
export function listedItems(
  context: PageContext,
  survey: Survey,
  page: Item,
  { choices, members }: Finding,
  name: Choice | undefined,
): readonly Item[] | undefined {
  const embedded = embeddedItems(context, page);
  const stated = embedded === 'single' ? [] : embedded;
  const facts = [...choices].filter(([target]) => isFact(target)).map(([, choice]) => choice);
  const lone = facts.filter(
    ({ confidence, isCrowded, candidates }) =>
      confidence >= LIKELY && !isCrowded && candidates.some(({ span }) => span),
  );
  // Seeking lists is dear, and a page whose facts each stand alone needs none.
  const seemsSingle =
    embedded === 'single' ||
    (embedded.length < 2 && lone.length > 0 && lone.length >= facts.filter(({ isCrowded }) => isCrowded).length);
  const hasMembers = [...members.values()].some(({ length }) => length > 1);
  if (hasMembers && stated.length < 2 && !facts.some(({ isCrowded }) => isCrowded)) return undefined;
  // Shops describe a whole category as one product too, to have its ratings shown in search results.
  if (seemsSingle && listShare(context) < (lone.length > 1 ? PLAIN_LIST : LIKELY)) return undefined;
  const [listing] = listingsOf(context, survey, page);
  if (!listing || listing.items.length < stated.length) return stated.length > 1 ? stated : undefined;
  const own = ownFactsOf(context, survey, page, listing, name).filter((confidence) => confidence >= LIKELY);
  const holdsSubject =
    listing.items.some(({ span }) => holds(span!, runOf(name))) && name!.candidates.some(({ span }) => !span);
  if (!listing.isMain && (seemsSingle || holdsSubject || (own.length > 0 && sum(own) * 3 >= listing.fill - 1)))
    return undefined;
  const { subject } = context.request;
  const byName = new Map(stated.map((item) => [item.candidates.find(({ target }) => target === subject)?.key, item]));
  return listing.items.map((item) => {
    const names =
      byName.size > 0 ? withItemNames(context, subject, item).filter(({ target }) => target === subject) : [];
    const same = names.map(({ key }) => byName.get(key)).find(Boolean);
    return same
      ? { ...item, candidates: [...new Set([...item.candidates, ...same.candidates])], entities: same.entities }
      : item;
  });
}
