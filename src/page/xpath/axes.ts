import { localPart } from '../markup.js';
import { NONE, perTree, type NodeId, type Tree } from '../tree.js';
import type { Axis, NodeTest } from './parser.js';
import { attributeItem, isAttribute, nameOf, ownerOf, parentOf, type Item } from './values.js';

/** Returns false to end the walk. */
type Visit = (item: Item) => boolean;
type Walk = (tree: Tree, item: Item, visit: Visit) => void;

function along(links: Int32Array, first: NodeId, visit: Visit): void {
  for (let node = first; node !== NONE && visit(node);) node = links[node]!;
}

function between(from: NodeId, to: NodeId, visit: Visit): void {
  for (let node = from; node < to && visit(node);) node++;
}

const unlessAttribute =
  (walk: Walk): Walk =>
  (tree, item, visit) => {
    if (!isAttribute(item)) walk(tree, item, visit);
  };

const andSelf =
  (walk: Walk): Walk =>
  (tree, item, visit) => {
    if (visit(item)) walk(tree, item, visit);
  };

const ancestor: Walk = (tree, item, visit) => along(tree.parent, parentOf(tree, item), visit);
const descendant = unlessAttribute((tree, node, visit) => between(node + 1, tree.end[node]!, visit));

/** Each axis, walked from the nearest node to the farthest. */
const WALKS: Record<Axis, Walk> = {
  self: (_tree, item, visit) => visit(item),
  parent: (tree, item, visit) => item !== 0 && visit(parentOf(tree, item)),
  ancestor,
  'ancestor-or-self': andSelf(ancestor),
  child: unlessAttribute((tree, node, visit) => along(tree.nextSibling, tree.firstChild[node]!, visit)),
  descendant,
  'descendant-or-self': andSelf(descendant),
  'following-sibling': unlessAttribute((tree, node, visit) => along(tree.nextSibling, tree.nextSibling[node]!, visit)),
  'preceding-sibling': unlessAttribute((tree, node, visit) =>
    along(tree.previousSibling, tree.previousSibling[node]!, visit),
  ),
  following: (tree, item, visit) => between(followingStart(tree, item), tree.size, visit),
  preceding: (tree, item, visit) => {
    const start = ownerOf(item);
    for (let node = start - 1; node > 0 && (tree.end[node]! > start || visit(node));) node--;
  },
  attribute: unlessAttribute((tree, node, visit) =>
    tree.attributes(node).every(([name]) => visit(attributeItem(tree, node, name))),
  ),
  // The tree has no namespace nodes.
  namespace: () => undefined,
};

function followingStart(tree: Tree, item: Item): NodeId {
  return isAttribute(item) ? ownerOf(item) + 1 : tree.end[item]!;
}

export function walkOf(axis: Axis, test: NodeTest): Walk {
  if (axis !== 'attribute' || test.kind !== 'name' || test.name.endsWith('*')) return WALKS[axis];
  // Asking for one attribute spares decoding the others.
  return unlessAttribute(
    (tree, node, visit) => tree.attribute(node, test.name) !== undefined && visit(attributeItem(tree, node, test.name)),
  );
}

/** Visits what an axis reaches from any of `items`, which are in document order, in time linear in the tree. */
export function walkFromAll(axis: Axis, walk: Walk, tree: Tree, items: readonly Item[], visit: Visit): void {
  if (items.length === 0) return;
  if (items.length === 1 || axis === 'preceding') return walk(tree, items.at(-1)!, visit);
  if (axis === 'following') {
    return walk(
      tree,
      items.reduce((a, b) => (followingStart(tree, b) < followingStart(tree, a) ? b : a)),
      visit,
    );
  }
  // On these axes, a walk that meets an earlier one would only repeat it from there on.
  const seen = /ancestor|sibling|parent/.test(axis) ? new Set<Item>() : undefined;
  const isDownward = axis.startsWith('descendant');
  let goesOn = true;
  let coveredEnd = 0;
  const visitOnce: Visit = (item) => {
    if (seen?.has(item)) return false;
    seen?.add(item);
    return (goesOn = visit(item));
  };
  for (const item of items) {
    if (isDownward && !isAttribute(item)) {
      if (item < coveredEnd) continue;
      coveredEnd = tree.end[item]!;
    }
    walk(tree, item, visitOnce);
    if (!goesOn) return;
  }
}

/** The tags of the elements that an XML tree has, by name, and by local name where no element has just that name. */
const xmlTagsOf = perTree((tree) => {
  const firstOfTag = new Map<number, NodeId>();
  for (let node = tree.size - 1; node > 0; node--) if (tree.isElement(node)) firstOfTag.set(tree.tag[node]!, node);
  const tags = new Map<string, number[]>();
  for (const [tag, node] of firstOfTag) {
    const local = localPart(tree.name(node));
    tags.set(local, [...(tags.get(local) ?? []), tag]);
  }
  for (const [tag, node] of firstOfTag) tags.set(tree.name(node), [tag]);
  return tags;
});

function tagsNamed(tree: Tree, name: string): number[] {
  if (tree.kind === 'xml') return xmlTagsOf(tree).get(name) ?? [];
  return [tree.tagId(name), tree.tagId(tree.hasHtmlNames ? name.toLowerCase() : name)];
}

export function compileNodeTest(axis: Axis, test: NodeTest): (tree: Tree) => (item: Item) => boolean {
  if (test.kind === 'node') return (tree) => (item) => item === 0 || isAttribute(item) || tree.isSelectable(item);
  if (test.kind === 'text')
    return (tree) => (item) => !isAttribute(item) && tree.isText(item) && tree.isSelectable(item);
  if (test.kind !== 'name') return () => () => false;
  const { name } = test;
  const prefix = name.endsWith('*') ? name.slice(0, -1) : undefined;
  if (axis === 'attribute') return (tree) => (item) => !prefix || nameOf(tree, item).startsWith(prefix);
  if (prefix !== undefined)
    return (tree) => (item) => !isAttribute(item) && tree.isElement(item) && tree.name(item).startsWith(prefix);
  return perTree((tree) => {
    const tags = tagsNamed(tree, name);
    return (item) => !isAttribute(item) && tags.includes(tree.tag[item]!);
  });
}
