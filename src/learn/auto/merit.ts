// How likely a group of regions is to be what its page is about.
import { HEADINGS, Tag, TagSet } from '../../page/tags.js';
import type { NodeId } from '../../page/tree.js';
import { perView, spread, type PageRegion, type View } from '../view.js';

const FURNITURE_TAGS = new TagSet('nav footer select menu');
const SIDE_TAGS = new TagSet('aside header');
const FURNITURE_ROLE = /^(?:navigation|contentinfo|banner|menu|menubar|tablist|dialog|listbox)$/;
const FURNITURE_NAME =
  /(?:^|[^a-z])(?:(?:sub|main|top|mega|site|global)?(?:nav|navbar|navigation|menu|footer|header)|sidebar|facets?|filters?|breadcrumbs?|pagination|dropdown|related|widget|ticker|carousel|modal|cookies?)(?:$|[^a-z])/i;
const SETTING = { furniture: 0.15, side: 0.4, named: 0.4, main: 1.3, unseen: 0.1 } as const;
/** A name on an element that holds most of the page describes the layout, as in `has-sidebar`. */
const LAYOUT_SHARE = 0.6;
/** Letters past this count do not make an item more of a record. */
const FULL_LENGTH = 400;
/** By the number of kinds of content in an item: a lone text or link is a paragraph or a menu entry. */
const RICHNESS = [0, 0.2, 0.55, 0.85, 1, 1.1, 1.15];
/** Past this count, further items add less and less. */
const FULL_COUNT = 30;
const COUNT_POWER = 0.75;
const HEADING_BONUS = 1.2;
const PAIR_SHARE = 0.6;
const MOST_ITEMS_READ = 30;
const MOST_NODES_READ = 400;

const settingOfElement = perView((view, node: NodeId): number => {
  const { tree } = view;
  const [tag, role] = [tree.tag[node]!, tree.attribute(node, 'role') ?? ''];
  if (!tree.hasHtmlNames) return 1;
  if (tree.name(node) === 'main' || role === 'main') return SETTING.main;
  if (FURNITURE_TAGS.has(tag) || FURNITURE_ROLE.test(role)) return SETTING.furniture;
  if (view.length(node) > LAYOUT_SHARE * view.length(0)) return 1;
  if (SIDE_TAGS.has(tag) || role === 'complementary') return SETTING.side;
  const names = `${tree.attribute(node, 'id') ?? ''} ${tree.attribute(node, 'class') ?? ''}`;
  return FURNITURE_NAME.test(names.replace(/([a-z])([A-Z])/g, '$1 $2')) ? SETTING.named : 1;
});

/** Above 1 in the page's main part, and far below in its menus, footers and side bars. */
function settingOf({ view, first }: PageRegion): number {
  const settings = view.ancestors(first).map((node) => settingOfElement(view, node));
  const extreme = (pick: typeof Math.min): number => settings.reduce((a, b) => pick(a, b), 1);
  return extreme(Math.min) * extreme(Math.max) * (view.isUnseen(first) ? SETTING.unseen : 1);
}

export function lengthOf({ view, first, last }: PageRegion): number {
  return Math.max(view.length(first), view.end(last) - view.start(first));
}

/** Cells differ by their column, and other elements by their tag and marks. */
function kindOf(view: View, element: NodeId): string {
  const { tree } = view;
  const isCell = tree.tag[element] === Tag.Td;
  const mark = isCell ? element : (tree.attribute(element, 'itemprop') ?? tree.attribute(element, 'class'));
  return `${tree.name(tree.parent[element]!)} ${tree.name(element)} ${mark}`;
}

function weightOf(item: PageRegion): number {
  const { view, first, last } = item;
  const { tree } = view;
  const kinds = new Set<string>();
  let hasHeading = false;
  for (let node = first; node < Math.min(tree.end[last]!, first + MOST_NODES_READ); node++) {
    if (view.isUnseen(node) !== view.isUnseen(first)) continue;
    if (tree.isText(node) && view.length(node) > 0) kinds.add(kindOf(view, tree.parent[node]!));
    if (tree.hasHtmlNames && tree.tag[node] === Tag.Img) kinds.add('image');
    hasHeading ||= HEADINGS.has(tree.tag[node]!);
  }
  const richness = RICHNESS[Math.min(kinds.size, RICHNESS.length - 1)]!;
  return Math.sqrt(Math.min(lengthOf(item), FULL_LENGTH)) * richness * (hasHeading ? HEADING_BONUS : 1);
}

/** The root of an item's length counts, so that cards beat the rows that hold them, and richness beats their parts. */
export function meritOf(items: readonly PageRegion[]): number {
  const sample = spread(items, MOST_ITEMS_READ);
  const texts = sample.map(({ view, first, last }) => view.letters.slice(view.start(first), view.end(last)));
  const variety = new Set(texts).size / sample.length;
  const weight = sample.reduce((sum, item) => sum + weightOf(item) * settingOf(item), 0) / sample.length;
  const count = Math.min(items.length, FULL_COUNT * (items.length / FULL_COUNT) ** COUNT_POWER);
  return weight * variety * count * (items.length === 2 ? PAIR_SHARE : 1);
}
