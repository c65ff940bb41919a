// Values in an element that the markup names after a field, as in <span class="sale-price">.
import { byMarkupNames } from '../../../analysis/markup-names.js';
import type { Span } from '../../../analysis/text-index.js';
import { NONE, type NodeId } from '../../../page/tree.js';
import { namingFeatures, propose, type PageContext, type Proposal } from '../candidate.js';
import { surestFirst, type Naming } from '../request/request.js';
import { MOST_LINES, readLines } from './labelled.js';

/** For an element, the surest way in which its names speak of each field. */
export type MarkupNamings = (node: NodeId) => readonly Naming[];

/** An element with more lines is a section that is named after one thing in it. */
const MOST_LINES_OF_VALUE = 4;
const NOT_THE_VALUE = /\b(?:label|lbl|heading|header|icon|button|btn|tab|filter|tooltip)\b/;

export function markupNamingsOf({ tree, request }: PageContext): MarkupNamings {
  return byMarkupNames(tree, (names) => {
    const all = names
      .flatMap((name) => request.namedBy(name).filter(() => !NOT_THE_VALUE.test(name)))
      .sort(surestFirst);
    return all
      .filter(({ target }, index) => all.findIndex((other) => other.target === target) === index)
      .map((naming) =>
        all.some(({ target, isLookalike }) => target === naming.target && isLookalike)
          ? { ...naming, isLookalike: true }
          : naming,
      );
  });
}

function proposeAt(context: PageContext, node: NodeId, naming: Naming): Proposal | undefined {
  const { index, tree, request } = context;
  const { target, phrase } = naming;
  const span = index.spanOf(node);
  const most = target.field.many ? 1 : target.kind === 'prose' ? MOST_LINES.prose : MOST_LINES_OF_VALUE;
  if (index.runs[span.to - 1]!.line - index.runs[span.from]!.line >= most) return undefined;
  const lines = context.linesIn(span, most);
  const isLabel = ({ from, to }: Span): boolean =>
    (index.runs[from]!.heading !== NONE && lines.length > 1) || request.isLabel(index.runs[to - 1]!.words);
  const mention = readLines(
    context,
    target,
    lines.filter((line) => !isLabel(line)),
  );
  const features = { ...namingFeatures(naming), elementLines: lines.length };
  // The name of an element in XML or JSON is a label in all but looks.
  const evidence = tree.hasHtmlNames
    ? { source: 'markup' as const, features }
    : { source: 'label' as const, features: { ...features, labelIsDeclared: true, isPaired: true, isRetrieved: true } };
  return mention && propose(mention, { target, rule: 'markup-name', synonym: phrase, ...evidence });
}

export function proposeMarked(context: PageContext, namings: MarkupNamings): Proposal[] {
  const proposals: Proposal[] = [];
  for (const node of context.index.holders) {
    for (const naming of namings(node)) {
      const { kind } = naming.target;
      const isSought = kind !== 'article' && (kind !== 'name' || !context.tree.hasHtmlNames);
      const proposal = isSought ? proposeAt(context, node, naming) : undefined;
      if (proposal) proposals.push(proposal);
    }
  }
  return proposals;
}
