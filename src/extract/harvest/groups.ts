// A thing's values together with the members of its repeated groups, which may have groups of their own.
import { markupNamesOf, wordsOfName } from '../../analysis/markup-names.js';
import type { SchemaField } from '../../records/schema/schema.js';
import { LIKELY, type PageContext } from './candidate.js';
import type { Choice } from './choose.js';
import { membersOf, proposeOfMember } from './finders/embedded.js';
import { derived, type Finding } from './finding.js';
import { choicesOf, targetsIn, type Item } from './items.js';
import { listingsOf, type Listing } from './listings.js';
import { holdsWords } from './request/phrases.js';
import type { Target } from './request/targets.js';
import { singularOf } from './request/words.js';
import { fitted, type Survey } from './survey.js';

const NAMING_LEVELS = 4;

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

/** The best list's items, with those between and beside them that show only a name. */
function fullestOf(listings: readonly Listing[]): readonly Item[] | undefined {
  const idOf = ({ items }: Listing): string => items.map(({ span }) => `${span!.from}-${span!.to}`).join();
  return listings
    .filter((listing) => idOf(listing) === idOf(listings[0]!))
    .sort((a, b) => b.all.length - a.all.length)[0]?.all;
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
  const called = listings.filter((listing) => isCalled(context, listing, group));
  const listed = fullestOf(called) ?? listings.find(({ isDeclared: declared }) => declared)?.items ?? [];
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
