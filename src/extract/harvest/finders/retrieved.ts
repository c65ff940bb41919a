// Runs the retrieval rules of a rule file (mediator paper, section 3).
import { textOf } from '../../../page/text.js';
import type { NodeId } from '../../../page/tree.js';
import { xpathString, type XPathNode, type XPathValue } from '../../../page/xpath/compile.js';
import { addToGroup } from '../../../values/groups.js';
import { lazy } from '../../../values/lazy.js';
import { listOf, propose, type Mention, type PageContext, type Proposal } from '../candidate.js';
import type { Target } from '../request/targets.js';
import type { RetrievalRule } from '../rules/rule-file.js';
import { labelFeatures, MOST_LINES, proposeLabelled, readLines, type FieldLabel } from './labelled.js';
import { MOST_MEMBERS } from './members.js';

const nodesOf = (value: XPathValue): XPathNode[] => (Array.isArray(value) ? value : []);
const ownerOf = (node: XPathNode): NodeId => (typeof node === 'number' ? node : node.owner);

/** The first node of a rule's content that is not empty. Content that holds the label itself is what follows that. */
function contentOf(
  context: PageContext,
  target: Target,
  content: XPathValue,
  start: XPathNode,
  label?: FieldLabel,
): Mention | undefined {
  const { index, tree } = context;
  if (!Array.isArray(content)) return { text: xpathString(tree, content).trim(), node: ownerOf(start) };
  for (const node of content) {
    if (typeof node !== 'number') {
      if (node.value.trim()) return { text: node.value.trim(), node: node.owner };
      continue;
    }
    const span = index.spanOf(node);
    if (label && span.from <= label.label.run && label.label.run < span.to) {
      const rest = proposeLabelled(context, label);
      return rest?.span && rest.span.to <= span.to ? rest : undefined;
    }
    const lines = context.linesIn(span, target.field.many ? MOST_MEMBERS : MOST_LINES.prose);
    if (target.field.many && lines.length > 1) return listOf(lines.map((line) => context.mentionAt(line)));
    const mention = lines.length > 0 ? readLines(context, target, lines) : { text: textOf(tree, node), node };
    if (mention?.text) return mention;
  }
  return undefined;
}

function applyRule(
  context: PageContext,
  rule: RetrievalRule,
  target: Target,
  synonym: string,
  labels: readonly FieldLabel[],
): Proposal[] {
  const { tree, index } = context;
  const labelAt = new Map(labels.map((each) => [index.runs[each.label.run]!.node, each]));
  const variables: Record<string, XPathValue> = { synonym, field: target.name, labels: [...labelAt.keys()] };
  // Most rules find no element, and then need few of their variables.
  for (const [name, path] of rule.variables)
    Object.defineProperty(variables, name, { get: lazy(() => path(tree, 0, variables)) });

  return nodesOf(rule.element(tree, 0, variables)).flatMap((element) => {
    const [metacontent] = nodesOf(rule.metacontent(tree, element, variables));
    if (metacontent === undefined) return [];
    const label = labelAt.get(index.runs[index.spanOf(ownerOf(metacontent)).from]?.node ?? 0);
    const start = rule.readsFromElement ? element : metacontent;
    const mention = contentOf(context, target, rule.content(tree, start, variables), start, label);
    if (!mention) return [];
    const named = label
      ? labelFeatures(context, label, mention.span)
      : { namedWholly: true, namedAtEnd: true, namedBySynonym: true, labelIsDeclared: true };
    const features = { ...named, isPaired: true, isRetrieved: true };
    return propose(mention, { target, rule: rule.id, source: 'label', synonym, features, probability: rule.weight });
  });
}

export function proposeRetrieved(context: PageContext, labels: readonly FieldLabel[]): Proposal[] {
  const { rules, targets } = context.request;
  return targets.flatMap((target) => {
    const bySynonym = new Map(target.synonyms.map((synonym): [string, FieldLabel[]] => [synonym, []]));
    for (const each of labels) {
      const { form } = each.label;
      if (each.target === target && each.place === 'whole' && form !== 'lead' && form !== 'trail')
        addToGroup(bySynonym, each.phrase, each);
    }
    return [...bySynonym].flatMap(([synonym, own]) =>
      rules.flatMap((rule) =>
        rule.needsLabels && own.length === 0 ? [] : applyRule(context, rule, target, synonym, own),
      ),
    );
  });
}
