// Finds, with no examples, the lists of smaller records that pages or records hold, such as a product's variants.
import { isBoilerplate } from '../../analysis/boilerplate.js';
import { formOf } from '../../analysis/lists/shape.js';
import { HEADINGS, Tag, TagSet } from '../../page/tags.js';
import { addToGroup, groupBy, spread } from '../../values/groups.js';
import { shareOf } from '../../values/statistics.js';
import { snakeCase } from '../auto/markup-name.js';
import { holdsMostly } from '../auto/slot.js';
import { findsOf } from '../plan/apply.js';
import type { FieldPlan } from '../plan/plan.js';
import { isHeaderRow } from '../records/header-row.js';
import { likeness } from '../records/peers.js';
import { COST, marksOf } from '../selectors/marks.js';
import { regionAt, regionHolds, type PageRegion } from '../view.js';
import { commonPlaces, fieldsAt } from './common-fields.js';
import { kindOf, kindsDownTo, namesAround, routeToAll } from './kinds.js';
import { factBoxesIn, VARIANT_NAME } from './labelled.js';
import { routeToList } from './list-route.js';

export interface InnerList {
  readonly field: FieldPlan;
  readonly members: readonly PageRegion[];
}

const LIST_ITEMS = new TagSet('li tr');
const NEVER_RECORDS = new TagSet('p td th dt dd tbody thead tfoot ul ol dl table');
const LEAST_LIKENESS = 0.6;
const LEAST_FILLED = 0.2;
const MOST_LISTS = 3;
const MOST_MEMBERS_READ = 60;
const MOST_FIELDS = 12;
const MOST_UNNAMED = 4;
const LONGEST_NAME = 30;

const runCountOf = ({ view, first }: PageRegion): number => view.index.spanOf(first).to - view.index.spanOf(first).from;

/** For each place in the holders, its elements in each holder that has some. */
function elementsByPlace(holders: readonly PageRegion[]): PageRegion[][][] {
  const places = new Map<string, PageRegion[][]>();
  for (const holder of holders) {
    const { view } = holder;
    const { tree } = view;
    const elements: PageRegion[] = [];
    for (let node = holder.first + 1; node < tree.end[holder.last]!; node++) {
      const element = regionAt(view, node);
      if (runCountOf(element) < 2 || (holder.first === 0 && isBoilerplate(tree, node))) node = tree.end[node]! - 1;
      else if (tree.isElement(node) && !NEVER_RECORDS.has(tree.tag[node]!) && !isHeaderRow(view, node))
        elements.push(element);
    }
    // The members of a list may differ in their classes, as one that is sold out does.
    const placeOf = ({ first }: PageRegion): string =>
      `${kindsDownTo(holder, tree.parent[first]!)} ${LIST_ITEMS.has(tree.tag[first]!) ? tree.name(first) : kindOf(view, first)}`;
    for (const [place, own] of groupBy(elements, placeOf)) addToGroup(places, place, own);
  }
  return [...places.values()];
}

/** Rows of a layout are alike too, but every holder has as many of them, and they hold different things. */
function isList(families: readonly PageRegion[][]): boolean {
  const members = families.flat();
  const [{ view, first }] = members as [PageRegion];
  const areSiblings = (family: readonly PageRegion[]): boolean =>
    family.some((one, at) => at > 0 && one.view.tree.parent[one.first] === one.view.tree.parent[family[at - 1]!.first]);
  if (!families.some(areSiblings)) return false;
  const sample = spread(members, MOST_MEMBERS_READ);
  if (!holdsMostly(sample, (member) => likeness(members[0]!, member) >= LEAST_LIKENESS)) return false;
  const isWords = ({ view: own, first: node }: PageRegion): boolean =>
    own.tree.children(node).some((child) => own.tree.isText(child) && own.text(child).split(' ').length > 3);
  const texts = families.map((family) => family.map((one) => one.view.text(one.first)).join());
  const isNamed = VARIANT_NAME.test(namesAround(view, first, 2));
  if (shareOf(sample, isWords) > LEAST_FILLED || (families.length > 1 && new Set(texts).size === 1 && !isNamed))
    return false;
  const varies = new Set(families.map(({ length }) => length)).size > 1;
  return (
    isNamed || (LIST_ITEMS.has(view.tree.tag[first]!) ? varies || families.length < 3 || !isInRecord(families) : varies)
  );
}

const isInRecord = (families: readonly PageRegion[][]): boolean => families[0]![0]!.view === families[1]![0]!.view;

/** What the markup or the heading above it calls a list. */
function nameOf({ view, first }: PageRegion): string {
  const { tree } = view;
  const around = view
    .ancestors(first)
    .filter((above) => !tree.isTransparent(above) && !['tbody', 'main'].includes(tree.name(above)));
  const marks = [around[0] ?? first, first]
    .flatMap((node) => marksOf(view, node))
    .filter(({ cost }) => cost <= COST.partialName);
  const marked = marks.map(({ name }) =>
    snakeCase(name.replace(/^.*__(?=.)/, '')).replace(/^product_|_(?:list|table|item|row)$/g, ''),
  );
  const above = view.index.runs[view.index.spanOf(around[0] ?? first).from - 1];
  const heading =
    above && HEADINGS.has(tree.tag[above.block]!) && tree.tag[above.block] !== Tag.H1
      ? snakeCase(above.text.replace(/\d+/g, ''))
      : '';
  return (
    [...marked, heading].find(
      (name) => name && name.length <= LONGEST_NAME && !/^(?:list|table|item|row)$/.test(name),
    ) ?? 'items'
  );
}

/** The lists in these holders, whose members must each be `wanted`. */
export function innerListsIn(
  holders: readonly PageRegion[],
  isWanted: (members: readonly PageRegion[]) => boolean,
  locale?: string,
): InnerList[] {
  const lists: InnerList[] = [];
  const taken: PageRegion[] = factBoxesIn(holders).flat();
  const isTaken = (member: PageRegion): boolean =>
    taken.some(
      (other) => other.view === member.view && (regionHolds(other, member.first) || regionHolds(member, other.first)),
    );
  for (const alike of elementsByPlace(holders)) {
    const families = alike
      .map((family) => family.filter((member) => !isTaken(member)))
      .filter(({ length }) => length > 0);
    const members = families.flat();
    if (lists.length === MOST_LISTS || members.length === 0 || !isList(families) || !isWanted(members)) continue;
    const sample = spread(members, MOST_MEMBERS_READ);
    const places = commonPlaces(sample, LEAST_FILLED).slice(0, MOST_FIELDS);
    // Many texts with no name are rather a list themselves, such as the links of a menu.
    const fields = places.filter(({ name }) => !name).length > MOST_UNNAMED ? [] : fieldsAt(sample, places, locale);
    if (fields.length < 2) continue;
    const name = nameOf(members[0]!);
    const route = (holders[0]!.first === 0 ? routeToList : routeToAll)(members, name.split('_'));
    lists.push({ field: { name, routes: [route], many: true, fields }, members });
    taken.push(...members);
  }
  return lists;
}

/** Whether a field is only the first or the second of its like. */
const isCounted = ({ routes }: FieldPlan): boolean =>
  /:(?:first|nth)-|"position"/.test(JSON.stringify(routes.map(({ stages }) => stages)));

/** A list's fields, with each list of smaller records in place of the lists of values that were read from it. */
export function withInnerLists(fields: readonly FieldPlan[], all: readonly PageRegion[], locale?: string): FieldPlan[] {
  const records = spread(all, MOST_MEMBERS_READ);
  if (records[0]!.view.tree.kind !== 'html') return [...fields];
  const finds = new Map(fields.map((field) => [field, records.flatMap((record) => findsOf(field, record))]));
  const liesIn = (members: readonly PageRegion[], field: FieldPlan): boolean =>
    holdsMostly(finds.get(field)!, ({ first }) => members.some((member) => regionHolds(member, first)));
  const isAround = (members: readonly PageRegion[], field: FieldPlan): boolean =>
    holdsMostly(members, ({ first }) =>
      finds
        .get(field)!
        .some((found) => found.view.length(found.first) > 0 && field.type !== 'url' && regionHolds(found, first)),
    );
  // Figures with their units, as in "3 beds", are a record's own facts. So is a column that has a mark of its own.
  const isFigure = ({ view, first }: PageRegion): boolean =>
    formOf(view.text(first)) === 'number' && /^\d/.test(view.text(first));
  const isWanted = (members: readonly PageRegion[]): boolean =>
    !holdsMostly(members, isFigure) &&
    fields.every((field) => field.many || (liesIn(members, field) ? isCounted(field) : !isAround(members, field)));
  const lists = innerListsIn(records, isWanted, locale);
  const kept = fields.filter((field) => !lists.some(({ members }) => liesIn(members, field)));
  return [...kept, ...lists.map(({ field }) => field)].map((field, at, named) =>
    named.findIndex(({ name }) => name === field.name) < at ? { ...field, name: `${field.name}_${at + 1}` } : field,
  );
}
