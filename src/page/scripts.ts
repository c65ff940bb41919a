import { Tag } from './tags.js';
import type { NodeId, Tree } from './tree.js';

/** The `script` elements that may have a part in building a page. JSON-LD only describes it. */
export const scriptsOf = (tree: Tree): NodeId[] =>
  tree.allWithTag(Tag.Script).filter((node) => !/ld\+json/i.test(tree.attribute(node, 'type') ?? ''));
