// Runs the retrieval rules of a rule file (mediator paper, section 3).
import { textOf } from '../../../page/text.js';
import type { NodeId } from '../../../page/tree.js';
import { xpathString, type XPathNode, type XPathValue } from '../../../page/xpath/compile.js';
import { lazy } from '../../../values/lazy.js';
import type { Target } from '../request/targets.js';
import type { RetrievalRule } from '../rules/rule-file.js';
import { findOf, type Find, type Search, type Sighting } from './find.js';
import { labelledFind, type FieldLabel } from './labelled.js';
import { linesIn, readLines } from './lines.js';

const nodesOf = (value: XPathValue): XPathNode[] => (Array.isArray(value) ? value : []);
const ownerOf = (node: XPathNode): NodeId => (typeof node === 'number' ? node : node.owner);

/** The first node of a rule's content that is not empty. Content that holds the label itself is what follows that. */
function contentOf(
  search: Search,
  target: Target,
  content: XPathValue,
  context: XPathNode,
  label?: FieldLabel,
): Sighting | undefined {
  const { outline, page } = search;
  if (!Array.isArray(content)) return { text: xpathString(page.tree, content).trim(), node: ownerOf(context) };
  for (const node of content) {
    if (typeof node !== 'number') {
      if (node.value.trim()) return { text: node.value.trim(), node: node.owner };
      continue;
    }
    const span = outline.spanOf(node);
    if (label && span.from <= label.label.run && label.label.run < span.to) {
      const rest = labelledFind(search, label);
      return rest?.span && rest.span.to <= span.to ? rest : undefined;
    }
    const sighting =
      span.to > span.from ? readLines(search, target, linesIn(search, span)) : { text: textOf(page.tree, node), node };
    if (sighting?.text) return sighting;
  }
  return undefined;
}

function applyRule(
  search: Search,
  rule: RetrievalRule,
  target: Target,
  synonym: string,
  labels: readonly FieldLabel[],
): Find[] {
  const { tree, runs } = search.outline;
  const labelAt = new Map(labels.map((each) => [runs[each.label.run]!.node, each]));
  const variables: Record<string, XPathValue> = { synonym, field: target.name, labels: [...labelAt.keys()] };
  // Most rules find no element, and then need few of their variables.
  for (const [name, path] of rule.variables)
    Object.defineProperty(variables, name, { get: lazy(() => path(tree, 0, variables)) });

  const finds: Find[] = [];
  for (const element of nodesOf(rule.element(tree, 0, variables))) {
    const [metacontent] = nodesOf(rule.metacontent(tree, element, variables));
    if (metacontent === undefined) continue;
    const label = labelAt.get(runs[search.outline.spanOf(ownerOf(metacontent)).from]?.node ?? 0);
    const context = rule.readsFromElement ? element : metacontent;
    const sighting = contentOf(search, target, rule.content(tree, context, variables), context, label);
    if (sighting)
      finds.push(
        findOf(sighting, {
          target,
          rule: rule.id,
          family: 'label',
          synonym,
          weight: rule.weight * (label?.strength ?? 1),
        }),
      );
  }
  return finds;
}

export function retrievedFinds(search: Search, labels: readonly FieldLabel[]): Find[] {
  const { rules, targets } = search.request;
  return targets.flatMap((target) => {
    const bySynonym = new Map(target.synonyms.map((synonym): [string, FieldLabel[]] => [synonym, []]));
    for (const each of labels) {
      if (each.target !== target || !each.isWhole || each.label.form === 'lead' || each.label.form === 'trail')
        continue;
      const others = bySynonym.get(each.phrase);
      if (others) others.push(each);
      else bySynonym.set(each.phrase, [each]);
    }
    return [...bySynonym].flatMap(([synonym, own]) =>
      rules.flatMap((rule) =>
        rule.needsLabels && own.length === 0 ? [] : applyRule(search, rule, target, synonym, own),
      ),
    );
  });
}
