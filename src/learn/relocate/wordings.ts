// A page may name its subject twice in slightly other words: in its headline, and again above the details.
import type { NodeId } from '../../page/tree.js';
import type { Find } from '../fingerprint/parts.js';
import { headingsLike } from '../fingerprint/surroundings.js';
import type { PageRegion } from '../view.js';

/** The wording that stands in the smallest block with the record's other values, if that is not the find itself. */
export function wordingBeside(find: Find, others: readonly PageRegion[]): Find | undefined {
  const { view } = find;
  if (others.length === 0) return undefined;
  const block = view.commonAncestor(others.map(({ first }) => first));
  const blockOf = (node: NodeId): NodeId => view.commonAncestor([block, node]);
  const nearer = headingsLike(view, find.first)
    .filter(({ node }) => blockOf(node) > blockOf(find.first))
    .sort((a, b) => blockOf(b.node) - blockOf(a.node) || b.likeness - a.likeness);
  // The headings within those values' own block, and after it, name sections.
  const nearest = nearer.find((heading) => heading.node < block);
  if (!nearest || nearest.likeness === 1) return undefined;
  const { node } = nearest;
  return { view, first: node, last: node, value: view.text(node) };
}
