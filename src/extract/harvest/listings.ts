// Tells a page that lists many things from a page about one. The lists are those of the page's analysis.
import { kindOf } from '../../analysis/kind.js';
import { possibleListsOf } from '../../analysis/lists/lists.js';
import type { Span } from '../../analysis/text-index.js';
import type { SchemaField } from '../../records/schema/schema.js';
import { groupBy } from '../../values/groups.js';
import { mean, median, sum } from '../../values/statistics.js';
import { LIKELY, type Candidate, type PageContext } from './candidate.js';
import { choose, runOf, type Choice } from './choose.js';
import { isTitled } from './finders/embedded.js';
import type { Finding } from './finding.js';
import { choicesOf, holds, placeOf, shareOut, targetsIn, withItemNames, type Item } from './items.js';
import { cardsAround, recommendationsOf } from './others.js';
import { holdsWords } from './request/phrases.js';
import { repeatedGroupOf, type Target } from './request/targets.js';
import type { Survey } from './survey.js';

export interface Listing {
  readonly items: readonly Item[];
  /** With those that show no field but perhaps their name. */
  readonly all: readonly Item[];
  /** That it is the list which the page is there to show. */
  readonly probability: number;
  /** Whether labels or embedded data give each item a value. */
  readonly isDeclared: boolean;
  /** Whether the analysis says that the page is there to show it. */
  readonly isMain: boolean;
  /** How many fields an item fills, in the mean. */
  readonly fill: number;
}

/** Two things side by side are a list only where labels or embedded data mark them, or the analysis is sure. */
const LEAST_UNDECLARED_ITEMS = 3;
const MOST_LISTINGS = 4;
const SAMPLED_ITEMS = 5;
const LEAST_LIST_PROBABILITY = 0.05;
/** Several facts of its own make a page one thing, unless it is at least this likely to be a list. */
const PLAIN_LIST = 0.8;

/** A list's page has a title, a description, a picture and a currency of its own too. */
const isFact = ({ kind }: Target): boolean => !['name', 'prose', 'article', 'image', 'link', 'currency'].includes(kind);
const isDeclared = ({ source, features }: Candidate): boolean =>
  source === 'entity' || (source === 'label' && Boolean(features?.namedWholly && features.labelIsDeclared));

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
export function listingsOf(context: PageContext, survey: Survey, within: Item, group?: SchemaField): Listing[] {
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
    const mayBePair = declared || group || probability >= PLAIN_LIST;
    if (items.length < (mayBePair ? 2 : LEAST_UNDECLARED_ITEMS) || items.length * 2 < shares.length) return [];
    if (!declared && !group && probability < LEAST_LIST_PROBABILITY) return [];
    const fill = mean(items.map((item) => new Set([key, ...item.candidates.map(({ target }) => target)]).size));
    return { items, all: shares, probability, isDeclared: declared, isMain, fill };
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
    (choice) =>
      choice.confidence >= LIKELY &&
      !choice.isCrowded &&
      choice.candidates.some(({ span }) => span) &&
      !cardsAround(context, choice, runOf(name)),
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
  const isRecommended = recommendationsOf(context, runOf(name)).some((section) =>
    holds(section, listing.items[0]!.span!.from),
  );
  if (
    !listing.isMain &&
    (seemsSingle || holdsSubject || isRecommended || (own.length > 0 && sum(own) * 3 >= listing.fill - 1))
  )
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
