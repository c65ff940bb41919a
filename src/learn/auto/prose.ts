// Tells free text, such as a post, from a template's fields. Its paragraphs must stay together as one value.
import { readableTextOf } from '../../analysis/deferred.js';
import { classNumbersOf, formOf } from '../../analysis/lists/shape.js';
import type { TextRun } from '../../analysis/text-index.js';
import { HEADINGS, Tag, TagSet } from '../../page/tags.js';
import { isBlock, textOfRun } from '../../page/text.js';
import type { NodeId } from '../../page/tree.js';
import { groupBy } from '../../values/groups.js';
import { countsOf, shareOf, sum } from '../../values/statistics.js';
import { classesOf, tagSelector } from '../selectors/marks.js';
import type { View } from '../view.js';
import { holdsMostly, MOST } from './slot.js';

export interface Prose {
  /** The children that are fields of their own, such as a heading above the paragraphs. */
  readonly fields: ReadonlySet<NodeId>;
  /** Selects the other children, if a selector can: it cannot select bare text. */
  readonly paragraphs?: string;
}

const FLOW_BLOCKS = new TagSet('p ul ol blockquote pre h2 h3 h4 h5 h6 br');
const SENTENCE_END = /[.!?…。！？]["'”’)]?$/;
const SENTENCE_LENGTH = { ended: 20, open: 120 };
const MOST_WITH_LINKED_HEADING = 0.25;
const LEAST_FLOW_SHARE = 0.4;

const isSentence = (line: string): boolean =>
  line.length >= SENTENCE_LENGTH[SENTENCE_END.test(line) ? 'ended' : 'open'];

/** Whether a line is part of something written, as "Hi," and "Thanks!" are too. */
const isWritten = (line: string): boolean => isSentence(line) || /[,:]$/.test(line) || SENTENCE_END.test(line);

/** Whether an editor for rich text would write this node. */
function isFlow({ tree }: View, node: NodeId): boolean {
  const isPlainBox =
    tree.tag[node] === Tag.Div &&
    !tree.hasAttribute(node, 'class') &&
    tree.children(node).every((child) => !isBlock(tree, child) || tree.tag[child] === Tag.Br);
  return !isBlock(tree, node) || FLOW_BLOCKS.has(tree.tag[node]!) || isPlainBox;
}

/** The children that the template puts there: most records have just one like it, or start or end with a figure, a link or bold type. */
function fieldsAmong(view: View, families: readonly NodeId[][]): Set<NodeId> {
  const { tree } = view;
  const isPlain = (node: NodeId): boolean =>
    tree.isText(node) || (tree.tag[node] === Tag.P && !tree.hasAttribute(node, 'class'));
  const fields = new Set<NodeId>();
  // A field is known by its first class, if others tell its state, or else by all of them.
  for (const classCount of families.length > 1 ? [1, Infinity] : []) {
    const kindOf = (node: NodeId): string =>
      `${tree.tag[node]} ${classNumbersOf(tree)(node).slice(0, classCount).join()}`;
    const kinds = families.map((family) => countsOf(family.filter((node) => view.length(node) > 0).map(kindOf)));
    for (const [kind, nodes] of groupBy(families.flat(), kindOf)) {
      const counts = kinds.map((family) => family.get(kind) ?? 0);
      const isRepeatedParagraph = tree.tag[nodes[0]!] === Tag.P && counts.some((count) => count > 1);
      if (isPlain(nodes[0]!) || isRepeatedParagraph || !holdsMostly(counts, (count) => count === 1)) continue;
      for (const node of nodes) fields.add(node);
    }
  }
  const isFieldLike = (node: NodeId): boolean => {
    const { index } = readableTextOf(tree);
    const { from, to } = index.spanOf(node);
    const isSetOff = ({ link, isBold }: TextRun): boolean => link >= node || isBold;
    return ['price', 'date', 'number'].includes(formOf(view.text(node))) || index.runs.slice(from, to).every(isSetOff);
  };
  for (const edge of families.length > 1 ? [0, 0, -1, -1] : []) {
    const nodes = families
      .flatMap((family) => family.filter((node) => !fields.has(node) && view.length(node) > 0).at(edge) ?? [])
      .filter(isFieldLike);
    if (nodes.length >= MOST * families.length) for (const node of nodes) fields.add(node);
  }
  return fields;
}

/** The texts that a reader sees as lines. */
function linesOf(view: View, nodes: readonly NodeId[]): string[] {
  const { tree } = view;
  const lines: NodeId[][] = [[]];
  for (const node of nodes) {
    if (isBlock(tree, node)) lines.push([node], []);
    else lines.at(-1)!.push(node);
  }
  return lines.flatMap((line) => (line.length > 0 && textOfRun(tree, line[0]!, line.at(-1)!)) || []);
}

function selectorOf(view: View, flow: readonly NodeId[], fields: ReadonlySet<NodeId>): string | undefined {
  if (flow.some((node) => view.tree.isText(node))) return undefined;
  const tags = [...new Set(flow.map((node) => tagSelector(view, node)))].sort();
  const twins = [...fields].filter((node) => tags.includes(tagSelector(view, node)));
  const marks = [...new Set(twins.map((node) => classesOf(view, node)[0]))];
  if (marks.includes(undefined)) return undefined;
  return (tags.length > 1 ? `:is(${tags.join(', ')})` : tags[0]!) + marks.map((css) => `:not(${css})`).join('');
}

/** Each family is the children of one record's element. Gives nothing unless they are prose of several lines. */
export function proseIn(view: View, families: readonly NodeId[][]): Prose | undefined {
  if (!view.tree.hasHtmlNames) return undefined;
  const fields = fieldsAmong(view, families);
  // People who write a post seldom make a link its heading. Teasers in several layouts do.
  const isLinkedHeading = (node: NodeId): boolean =>
    !fields.has(node) &&
    HEADINGS.has(view.tree.tag[node]!) &&
    view
      .elementChildren(node)
      .some((child) => view.tree.tag[child] === Tag.A && view.length(child) === view.length(node));
  if (shareOf(families, (family) => family.some(isLinkedHeading)) > MOST_WITH_LINKED_HEADING) return undefined;
  const flows = families.map((family) => family.filter((node) => !fields.has(node) && isFlow(view, node)));
  const lengthOf = (nodes: readonly NodeId[]): number => sum(nodes.map((node) => view.length(node)));
  const flowShares = families.map((family, index) => lengthOf(flows[index]!) / (lengthOf(family) || 1));
  if (sum(flowShares) < LEAST_FLOW_SHARE * families.length) return undefined;

  const texts = flows.map((flow) => linesOf(view, flow)).filter(({ length }) => length > 0);
  if (texts.length === 0) return undefined;
  const counts = texts.map(({ length }) => length);
  const fewest = Math.min(...counts);
  // A template writes about as many lines each time, and some line of them is a bare name or figure.
  const isBareAt = (place: number): boolean => texts.every((lines) => !isWritten(lines.at(place)!));
  const places = Array.from({ length: fewest }, (_, place) => [place, -1 - place]).flat();
  const isRegular = texts.length > 1 && fewest > 1 && Math.max(...counts) - fewest <= 1 && places.some(isBareAt);
  const isQuoting = families.some((family) =>
    family.some((node) => view.tree.name(node) === 'blockquote' && !fields.has(node)),
  );
  const areParagraphs = (lines: readonly string[]): boolean =>
    lines.some(isSentence) && (lines.length > 2 || lines.filter(isWritten).length > 1);
  const hasParagraphs = !isRegular && (isQuoting || texts.some(areParagraphs));
  // Words between a template's fields are cut in pieces by every link or stress among them.
  const isCut =
    fields.size > 0 &&
    Math.max(...counts) === 1 &&
    texts.some(([line]) => isSentence(line!)) &&
    flows.some((flow) => flow.filter((node) => view.tree.isText(node)).length > 1);
  if (
    !(hasParagraphs || isCut) ||
    !holdsMostly(texts, (lines) => lines.length === 1 || lines.some(isWritten) || isSentence(lines.join(' ')))
  )
    return undefined;
  const rest = families.flat().filter((node) => !fields.has(node) && view.length(node) > 0);
  const flow = rest.filter((node) => isFlow(view, node));
  return { fields, paragraphs: fields.size > 0 ? selectorOf(view, flow, fields) : undefined };
}
