// Which post of a thread answers which.
import { NONE, type NodeId, type Tree } from '../page/tree.js';

const LEVEL_ATTRIBUTES = ['aria-level', 'data-depth', 'data-level', 'data-indent'];
const LEVEL_CLASS = /(?:^|[\s_-])(?:depth|level|indent)[-_]?(\d+)(?:\s|$)/;

/** How deep a post says that it stands, where a thread is a flat list that only looks nested. */
function statedLevelOf(tree: Tree, post: NodeId): number | undefined {
  const stated = LEVEL_ATTRIBUTES.map((name) => tree.attribute(post, name)).find((text) => /^\d+$/.test(text ?? ''));
  const level = stated ?? LEVEL_CLASS.exec(tree.attribute(post, 'class') ?? '')?.[1];
  return level === undefined ? undefined : Number(level);
}

/**
 * For each post, the place of its parent among the posts, which are in document order. A reply stands inside its parent,
 * in an element that follows it, or after it with a greater stated level.
 */
export function parentsOfPosts(tree: Tree, posts: readonly NodeId[]): (number | undefined)[] {
  const places = new Map(posts.map((post, place) => [post, place]));
  const latestChild = new Map<NodeId, number>();
  const open: { place: number; level: number }[] = [];
  return posts.map((post, place) => {
    let parent: number | undefined;
    for (let above = tree.parent[post]!; above !== NONE && parent === undefined; above = tree.parent[above]!)
      parent = places.get(above) ?? latestChild.get(tree.parent[above]!);
    latestChild.set(tree.parent[post]!, place);
    const level = statedLevelOf(tree, post);
    if (level === undefined) return parent;
    while (open.length > 0 && open.at(-1)!.level >= level) open.pop();
    parent = open.at(-1)?.place ?? parent;
    open.push({ place, level });
    return parent;
  });
}
