// Cuts off the template's lines, such as "Posted: 3 May" or a signature, where they share an element with bare prose.
import { Tag, TagSet } from '../../page/tags.js';
import type { NodeId } from '../../page/tree.js';
import { classesOf } from '../selectors/marks.js';
import { nodesByXPath } from '../plan/apply.js';
import type { View } from '../view.js';
import { holdsMostly } from './slot.js';

/** People write these themselves, even if nearly every post has just one. */
const WRITTEN = new TagSet('blockquote ul ol pre');

/** The XPath node test for a child and its like. */
function stepOf(view: View, node: NodeId): string {
  if (view.tree.isText(node)) return 'text()[normalize-space()]';
  const name = /^\.([\w-]+)$/.exec(classesOf(view, node)[0] ?? '')?.[1];
  const tag = /^[a-z][\w-]*$/.test(view.tree.name(node)) ? view.tree.name(node) : '*';
  return name ? `${tag}[contains(concat(' ', @class, ' '), ' ${name} ')]` : tag;
}

/** The children on the lines at one end of a family that hold a field and, apart from its label, nothing else. */
function edgeOf(view: View, inward: readonly NodeId[], fields: ReadonlySet<NodeId>): NodeId[] {
  const { index } = view;
  const shown = inward.filter((node) => index.hasText(node));
  const isField = (node: NodeId): boolean => fields.has(node) && !WRITTEN.has(view.tree.tag[node]!);
  const isLabel = (node: NodeId): boolean =>
    view.tree.tag[node] !== Tag.Blockquote && /^(?:\P{L}*|[^.!?]{1,20}[:：])$/u.test(view.text(node));
  const linesOf = (node: NodeId): number[] => {
    const { from, to } = index.spanOf(node);
    return [index.runs[from]!.line, index.runs[to - 1]!.line];
  };
  const shareLine = (node: NodeId, other: NodeId): boolean =>
    linesOf(node).some((line) => linesOf(other).includes(line));
  const prose = shown.findIndex(
    (node) => !isField(node) && !(isLabel(node) && shown.some((other) => isField(other) && shareLine(node, other))),
  );
  return prose < 0 ? shown : shown.slice(0, prose).filter((node) => !shareLine(node, shown[prose]!));
}

/** The XPath of the children between the fields that open and close each family. Gives nothing if it would cut off a word of prose. */
export function xpathOfProse(
  view: View,
  families: readonly NodeId[][],
  fields: ReadonlySet<NodeId>,
): string | undefined {
  if (fields.size === 0) return undefined;
  const tests = (['preceding', 'following'] as const).flatMap((outward) => {
    const edges = families.map((family) =>
      edgeOf(view, outward === 'preceding' ? family : family.toReversed(), fields),
    );
    const inward = outward === 'preceding' ? 'following' : 'preceding';
    const outermost = (step: string): string => `${step}[not(${outward}-sibling::${step})]`;
    const isAtEdge = (step: string): boolean => {
      const found = families.map(([child]) =>
        child === undefined ? undefined : nodesByXPath(view, view.tree.parent[child]!, outermost(step))[0],
      );
      return (
        holdsMostly(found, (node) => node !== undefined) &&
        found.every((node, at) => node === undefined || edges[at]!.includes(node))
      );
    };
    const steps = new Set(edges.flat().flatMap((node) => (fields.has(node) ? stepOf(view, node) : [])));
    return [...steps].filter(isAtEdge).map((step) => `[not((. | ${inward}-sibling::node())/self::${outermost(step)})]`);
  });
  return tests.length > 0 ? `node()${tests.join('')}` : undefined;
}
