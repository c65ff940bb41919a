import { NOT_CONTENT, walk } from '../page/markup.js';
import { Tag, TagSet } from '../page/tags.js';
import { collapse, isBlock, isHidden } from '../page/text.js';
import { TreeBuilder } from '../page/tree-builder.js';
import { perTree, type NodeId, type Tree } from '../page/tree.js';

const FURNITURE_TAGS = new TagSet('nav aside footer button dialog menu label search');
const FURNITURE_ROLE =
  /^(?:navigation|banner|complementary|contentinfo|search|dialog|alertdialog|menu|menubar|toolbar)$/;
const words = (list: string): RegExp =>
  new RegExp(`(?:^|[^a-z])(?:${list.trim().split(/\s+/).join('|')})s?(?:$|[^a-z])`);
/** Words in a class or id that mark furniture however much prose it holds. */
const DISCUSSION_WORDS = words('comment commentlist replies respond consent');
/** Words that mark furniture, but that wrappers of the whole page carry too, as in `has-sidebar`. */
const FURNITURE_WORDS = words(`
  ad advert advertisement advertising author banner bio breadcrumb byline cookie footer masthead menu meta modal nav
  navbar navigation newsletter pager pagination popular popup print promo recommended recommendation related share
  sharing sidebar signup social sponsor sponsored subscribe subscription tags teaser toolbar trending widget`);
/** Classes that only file a post under a topic, and may hold any word. */
const TOPIC_CLASS = /(?:^|\s)(?:tag|category|has|no|with)-\S*/g;
/** Blocks that are short by nature, and no sign of furniture for that. */
const SHORT_BLOCKS = new TagSet('p td th li dd dt pre blockquote caption figcaption h1 h2 h3 h4 h5 h6');

/** What a block must hold, in characters, before it counts in favour of its container. */
const BLOCK_COST = 30;
const SHORT_BLOCK_COST = 8;
/** What a character of link text, or of furniture, counts against its container. */
const LINK_COST = 0.7;
const FURNITURE_COST = 0.15;
/** An element with a furniture word is still a wrapper if it holds this share of all prose. */
const WRAPPER_SHARE = 0.5;
/** A child is preferred to its parent if it has this share of the parent's score. */
const TIGHTER_SHARE = 0.88;
/** A container with more of its text in links than this is a list of links. */
const MOST_LINK_SHARE = 0.65;
/** A character of Chinese, Japanese or Korean says about as much as this many letters. */
const IDEOGRAPH_WEIGHT = 2.5;

/** Figures for the nodes of a scope, indexed from its start. */
interface Survey {
  /** Characters outside and inside links, in each block's own text. */
  readonly ownProse: Float64Array;
  readonly ownLinks: Float64Array;
  /** The same for whole subtrees. */
  readonly prose: Float64Array;
  readonly links: Float64Array;
  /** 1 where a subtree holds an element that the page itself marks as its article. */
  readonly holdsArticle: Uint8Array;
  readonly holdsHeadline: Uint8Array;
}

function weightOf(text: string): number {
  const shown = collapse(text);
  return shown.length + (shown.match(/[\u3040-\u9fff\uac00-\ud7af]/g)?.length ?? 0) * (IDEOGRAPH_WEIGHT - 1);
}

const isUnseen = (tree: Tree, node: NodeId): boolean => isHidden(tree, node) || NOT_CONTENT.has(tree.tag[node]!);

function survey(tree: Tree, scope: NodeId): Survey {
  const size = tree.end[scope]! - scope;
  const [ownProse, ownLinks] = [new Float64Array(size), new Float64Array(size)];
  const [holdsArticle, holdsHeadline] = [new Uint8Array(size), new Uint8Array(size)];
  const blocks = [scope];
  let linkEnd = 0;
  const enter = (node: NodeId): boolean => {
    const tag = tree.tag[node];
    if (tag === Tag.Text) (node < linkEnd ? ownLinks : ownProse)[blocks.at(-1)! - scope]! += weightOf(tree.data(node));
    if (tag === Tag.Text || (node !== scope && isUnseen(tree, node))) return false;
    if (tag === Tag.A && tree.attribute(node, 'href') !== undefined) linkEnd = tree.end[node]!;
    if (tag === Tag.Main || tree.attribute(node, 'itemprop') === 'articleBody') holdsArticle[node - scope] = 1;
    if (tag === Tag.H1) holdsHeadline[node - scope] = 1;
    if (isBlock(tree, node)) blocks.push(node);
    return true;
  };
  walk(tree, scope, scope, enter, (node) => blocks.at(-1) === node && blocks.pop());

  const [prose, links] = [ownProse.slice(), ownLinks.slice()];
  for (let index = size - 1; index > 0; index--) {
    const parent = tree.parent[scope + index]! - scope;
    prose[parent]! += prose[index]!;
    links[parent]! += links[index]!;
    holdsArticle[parent]! |= holdsArticle[index]!;
    holdsHeadline[parent]! |= holdsHeadline[index]!;
  }
  return { ownProse, ownLinks, prose, links, holdsArticle, holdsHeadline };
}

function namesOf(tree: Tree, node: NodeId): string {
  const names = `${tree.attribute(node, 'class') ?? ''} ${tree.attribute(node, 'id') ?? ''}`;
  return names
    .replace(TOPIC_CLASS, '')
    .replace(/([a-z])([A-Z])/g, '$1-$2')
    .toLowerCase();
}

/** Marks with 1, from the scope's start, each node that is or stands in furniture. */
function findFurniture(tree: Tree, scope: NodeId, { prose, holdsArticle, holdsHeadline }: Survey): Uint8Array {
  const furniture = new Uint8Array(prose.length);
  const markWhere = (isFurniture: (node: NodeId, index: number) => boolean): number => {
    let markedProse = 0;
    for (let node = scope + 1; node < tree.end[scope]!; node++) {
      const index = node - scope;
      if (furniture[index] || !tree.isElement(node) || tree.isTransparent(node) || holdsArticle[index]) continue;
      if (!isFurniture(node, index)) continue;
      furniture.fill(1, index, tree.end[node]! - scope);
      markedProse += prose[index]!;
    }
    return markedProse;
  };
  const discussion = markWhere((node, index) => !holdsHeadline[index] && DISCUSSION_WORDS.test(namesOf(tree, node)));
  const wrapperProse = (prose[0]! - discussion) * WRAPPER_SHARE;
  markWhere((node, index) => {
    if (prose[index]! > wrapperProse * (holdsHeadline[index] ? WRAPPER_SHARE : 1)) return false;
    const hasFurnitureRole =
      FURNITURE_TAGS.has(tree.tag[node]!) || FURNITURE_ROLE.test(tree.attribute(node, 'role') ?? '');
    return hasFurnitureRole || FURNITURE_WORDS.test(namesOf(tree, node));
  });
  return furniture;
}

/** The element whose blocks hold most prose and least else. */
function bestContainer(
  tree: Tree,
  scope: NodeId,
  { ownProse, ownLinks }: Survey,
  furniture: Uint8Array,
): NodeId | undefined {
  const scores = ownProse.map((prose, index) => {
    const links = ownLinks[index]!;
    if (furniture[index]) return -FURNITURE_COST * (prose + links);
    if (prose + links === 0) return 0;
    const cost = SHORT_BLOCKS.has(tree.tag[scope + index]!) ? SHORT_BLOCK_COST : BLOCK_COST;
    return prose - cost - (links > prose ? LINK_COST * links : 0);
  });
  let best = 0;
  for (let index = scores.length - 1; index > 0; index--)
    scores[tree.parent[scope + index]! - scope]! += scores[index]!;
  for (let index = 0; index < scores.length; index++) if (scores[index]! > scores[best]!) best = index;
  const enough = scores[best]! * TIGHTER_SHARE;
  if (enough <= 0) return undefined;
  let container = scope + best;
  for (let node = container + 1; node < tree.end[container]!; node++) {
    if (scores[node - scope]! >= enough && !SHORT_BLOCKS.has(tree.tag[node]!) && isContainer(tree, node))
      container = node;
  }
  // One long paragraph can outscore the short lines around it, which belong to the article all the same.
  return tree.tag[container] === Tag.P && container !== scope ? tree.parent[container]! : container;
}

const isContainer = (tree: Tree, node: NodeId): boolean => !/^(?:[oud]l|t(?:able|body|r))$/.test(tree.name(node));

/** A copy of the article in `scope`, without the page's furniture, or nothing if there is no prose. */
export function mainContent(tree: Tree, scope: NodeId): Tree | undefined {
  const figures = survey(tree, scope);
  const furniture = findFurniture(tree, scope, figures);
  const container = bestContainer(tree, scope, figures, furniture);
  if (container === undefined) return undefined;

  const isLinkList = (node: NodeId): boolean => {
    const [prose, links, tag] = [figures.prose[node - scope]!, figures.links[node - scope]!, tree.tag[node]!];
    const isWhole = !SHORT_BLOCKS.has(tag) && tag !== Tag.Tr && !tree.isTransparent(node);
    return isWhole && links > (prose + links) * MOST_LINK_SHARE;
  };
  const builder = new TreeBuilder(tree.kind, { maxNodes: Infinity });
  const enter = (node: NodeId): boolean => {
    builder.line = tree.line(node) ?? 0;
    if (tree.isText(node)) builder.text(tree.data(node));
    if (!tree.isElement(node)) return node === 0;
    if (node !== container && (furniture[node - scope] || isUnseen(tree, node) || isLinkList(node))) return false;
    builder.open(tree.name(node), tree.attributes(node));
    return true;
  };
  walk(tree, container, container, enter, (node) => node > 0 && builder.close());
  return builder.finish();
}

const marksOf = perTree((tree) => findFurniture(tree, 0, survey(tree, 0)));

/** Whether a node is or stands in a menu, a footer, a sidebar, an advertisement or the like. */
export function isBoilerplate(tree: Tree, node: NodeId): boolean {
  return marksOf(tree)[node] === 1;
}
