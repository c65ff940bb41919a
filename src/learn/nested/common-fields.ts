// The fields of regions that are built alike but may stand on different pages, where no list lays them side by side.
import { formOf } from '../../analysis/lists/shape.js';
import { isUnread } from '../../analysis/text-index.js';
import { uniqueNamer } from '../../formats/unique-names.js';
import { Tag, TagSet } from '../../page/tags.js';
import { isStruck } from '../../page/text.js';
import type { NodeId } from '../../page/tree.js';
import { addToGroup, spread } from '../../values/groups.js';
import { commonest, shareOf } from '../../values/statistics.js';
import { columnName, givenName } from '../auto/markup-name.js';
import { withPricesTyped } from '../auto/prices.js';
import type { Spot } from '../auto/slot.js';
import { findsOf, textIn } from '../plan/apply.js';
import type { FieldPlan } from '../plan/plan.js';
import { learnFieldUnder } from '../relearn.js';
import type { PageRegion } from '../view.js';
import { kindOf } from './kinds.js';

/** The nodes that play one part in the regions. */
export interface Place {
  readonly spots: readonly Spot[];
  readonly texts: readonly string[];
  /** What the markup or the form of its texts calls it. */
  readonly name?: string;
}

const CONTROLS = new TagSet('button select label');
const PARAGRAPHS = new TagSet('p ul ol br');
const COUNT_OF_A_CONSTANT = 3;
const LEAST_RIGHT = 0.9;
const MOST_LESSONS = 12;
const DEEPEST_LEVEL = 40;
const CODE = /^(?=.*\d)(?=.*[A-Z])[A-Z\d./_-]{4,}$/;
const NAMES_BY_FORM: Readonly<Record<string, string>> = { price: 'price', date: 'date', sentence: 'description' };

/** The outermost nodes in a region that each show one text, by the way that leads to them. */
function textsIn({ view, first }: PageRegion, isLeftOut: (node: NodeId) => boolean): Map<string, NodeId> {
  const { tree } = view;
  const found = new Map<string, NodeId>();
  const isProse = (children: readonly NodeId[]): boolean =>
    children.every((child) => PARAGRAPHS.has(tree.tag[child]!) && tree.attribute(child, 'class') === undefined) &&
    children.some((child) => formOf(view.text(child)) === 'sentence');
  const visit = (parent: NodeId, way: string, level: number): void => {
    const counts = new Map<string, number>();
    for (const node of tree.children(parent)) {
      const kind = tree.isTransparent(node) ? '' : kindOf(view, node);
      if (tree.isText(node) && view.length(node) === 0) continue;
      const own = `${way} ${kind}${counts.set(kind, (counts.get(kind) ?? 0) + 1).get(kind)}`;
      if (view.length(node) === 0 || isLeftOut(node)) continue;
      if (tree.isElement(node) && (isUnread(tree, node) || CONTROLS.has(tree.tag[node]!))) continue;
      const children = tree.children(node).filter((child) => view.length(child) > 0);
      const isWhole = tree.isText(node) || children.some((child) => tree.isText(child)) || isProse(children);
      if (isWhole && !children.some(isLeftOut)) found.set(own, node);
      else if (level < DEEPEST_LEVEL) visit(node, own, level + 1);
    }
  };
  visit(first, '', 0);
  return found;
}

/** The places that at least this share of the regions fill with data, and not with the site's own words. */
export function commonPlaces(
  regions: readonly PageRegion[],
  leastShare: number,
  isLeftOut: (region: PageRegion, node: NodeId) => boolean = () => false,
): Place[] {
  const ways = new Map<string, Spot[]>();
  for (const [record, region] of regions.entries())
    for (const [way, node] of textsIn(region, (one) => isLeftOut(region, one))) addToGroup(ways, way, { record, node });
  const seen = new Set<string>();
  return [...ways.values()].flatMap((spots) => {
    const texts = spots.map(({ record, node }) => regions[record]!.view.text(node));
    if (seen.size === seen.add(texts.join()).size) return [];
    const form = commonest(texts.map(formOf))[0]!;
    const isConstant =
      new Set(texts).size === 1 && texts.length >= Math.min(COUNT_OF_A_CONSTANT, regions.length) && regions.length > 1;
    // All of a product's variants may well have one price.
    const isTemplate = isConstant && (regions[0]!.first === 0 || (form !== 'price' && !columnName(regions, { spots })));
    if (spots.length < leastShare * regions.length || isTemplate || texts.every((text) => /[:：]$/.test(text)))
      return [];
    const { tree } = regions[spots[0]!.record]!.view;
    const { node } = spots[0]!;
    if (form === 'price' && tree.isElement(node) && isStruck(tree, node)) return { spots, texts, name: 'old_price' };
    const name = tree.tag[node] === Tag.H1 ? 'title' : (givenName(regions, { spots }) ?? NAMES_BY_FORM[form]);
    return { spots, texts, name };
  });
}

/** A field for each place that some rule finds in nearly all the regions. No name is one of those `taken`. */
export function fieldsAt(
  regions: readonly PageRegion[],
  places: readonly Place[],
  locale?: string,
  taken: readonly string[] = [],
): FieldPlan[] {
  const unique = uniqueNamer();
  taken.forEach((name) => unique(name));
  return places.flatMap(({ spots, texts, name: given }, index) => {
    const nodes = new Map(spots.map(({ record, node }) => [regions[record]!, node]));
    const taught = new Set(
      [true, false].flatMap((isFilled) =>
        spread(
          regions.filter((one) => nodes.has(one) === isFilled),
          MOST_LESSONS / 2,
        ),
      ),
    );
    const parents = regions.map((region) => {
      const node = nodes.get(region);
      const value = node === undefined ? null : { node };
      return { page: region.view.page, first: region.first, value: taught.has(region) ? value : undefined };
    });
    const name = given ?? (texts.every((text) => CODE.test(text)) ? 'code' : index === 0 ? 'name' : 'value');
    const field = learnFieldUnder(parents, { name, many: false, locale });
    const isRight = (region: PageRegion): boolean =>
      findsOf(field!, region).map(textIn)[0] === (nodes.has(region) ? region.view.text(nodes.get(region)!) : undefined);
    return field && shareOf(regions, isRight) >= LEAST_RIGHT
      ? { ...withPricesTyped(field, regions, locale), name: unique(name) }
      : [];
  });
}
