// Lays the records of a list over one another, so that the nodes that play one part fall into one slot.
import { isUnread } from '../../analysis/text-index.js';
import { Tag, TagSet } from '../../page/tags.js';
import { isBlock } from '../../page/text.js';
import type { NodeId } from '../../page/tree.js';
import { inferColumn } from '../../values/column.js';
import type { PageRegion, View } from '../view.js';
import { matchChildren } from './match.js';
import { xpathOfProse } from './prose-edges.js';
import { proseIn } from './prose.js';
import { holdsMostly, recordCountOf, type Slot, type Spot } from './slot.js';

const STRESS = new TagSet('b i em strong u mark sup sub wbr');
const HIGHLIGHT = /highlight|match|keyword|search-?term|hit|query/i;
const ONE_PRICE = /^(?:\p{Sc} ?\d[\d., ]*|\d[\d., ]*\p{Sc})$/u;
const LONGEST_BADGE = 20;
const DEEPEST_LEVEL = 40;
const LONGEST_SPELLED_VALUE = 40;

class Aligner {
  readonly slots: Slot[] = [];

  /** `starts` are the records' first nodes. A reply inside a comment is no part of that comment. */
  constructor(
    private readonly view: View,
    private readonly starts: ReadonlySet<NodeId>,
  ) {}

  /** Whether a node is a record, or begins with one. */
  private holdsReplies(node: NodeId): boolean {
    const { index, tree } = this.view;
    if (!index.hasText(node)) return this.starts.has(node);
    for (let inner = index.runs[index.spanOf(node).from]!.node; inner >= node; inner = tree.parent[inner]!)
      if (this.starts.has(inner)) return true;
    return false;
  }

  private childrenOf({ record, node }: Spot): Spot[] {
    const { tree } = this.view;
    return tree
      .children(node)
      .filter((child) => !this.holdsReplies(child) && !(tree.isElement(child) && isUnread(tree, child)))
      .map((child) => ({ record, node: child }));
  }

  /** Whether a node shows words, a link or a picture. An empty cell keeps the others in their columns. */
  private isContent(node: NodeId): boolean {
    const { tree } = this.view;
    if (this.view.length(node) > 0 || tree.tag[node] === Tag.Td) return true;
    const tags = tree.tag.subarray(node, tree.end[node]);
    return tree.hasHtmlNames && (tags.includes(Tag.A) || tags.includes(Tag.Img));
  }

  /** Whether a node is running text: words, or a stress or a search hit among them. */
  private isWords(node: NodeId): boolean {
    const { tree } = this.view;
    if (tree.isText(node)) return true;
    const names = tree.attribute(node, 'class');
    return (
      tree.hasHtmlNames &&
      (names === undefined ? STRESS.has(tree.tag[node]!) : HIGHLIGHT.test(names) && !isBlock(tree, node))
    );
  }

  /** Whether the children of these elements spell one value between them, as a currency sign and an amount do. */
  private spellsOneValue(spots: readonly Spot[], families: readonly Spot[][]): boolean {
    const { view } = this;
    const isSplit = (family: Spot[]): boolean => family.filter(({ node }) => view.text(node)).length > 1;
    if (!holdsMostly(spots, ({ node }) => view.length(node) < LONGEST_SPELLED_VALUE) || !holdsMostly(families, isSplit))
      return false;
    if (holdsMostly(spots, ({ node }) => ONE_PRICE.test(view.text(node)))) return true;
    const { type } = inferColumn(spots.map(({ node }) => view.text(node)));
    return type === 'money' || type === 'date';
  }

  /** Whether these nodes are badges such as "New", which some records have before or after their words. */
  private areBadges(spots: readonly Spot[], recordCount: number): boolean {
    const { view } = this;
    const isShort = ({ node }: Spot): boolean =>
      view.length(node) <= LONGEST_BADGE && view.tree.tag[node] !== Tag.A && /\p{L}/u.test(view.text(node));
    const kinds = new Set(spots.map(({ node }) => view.text(node))).size;
    return recordCountOf(spots) < recordCount && kinds <= Math.max(2, spots.length / 2) && spots.every(isShort);
  }

  /** Adds the slot of elements that are read as one line. `shown` are their children that have text. */
  private addLine(spots: readonly Spot[], shown: readonly Spot[]): void {
    const words = shown.filter(({ node }) => this.isWords(node));
    const marked = shown.filter(({ node }) => !this.isWords(node));
    const recordCount = recordCountOf(shown);
    const areWordsApart =
      marked.length > 0 &&
      words.length === recordCount &&
      recordCountOf(words) === recordCount &&
      words.every(({ node }) => this.view.tree.isText(node));
    if (areWordsApart && this.areBadges(marked, recordCount)) return this.addText(words);
    this.addText(spots);
    if (areWordsApart) this.addText(words, { isRemainder: true });
  }

  private addText(spots: readonly Spot[], traits?: Partial<Slot>): void {
    this.slots.push({ ...traits, spots: spots.filter(({ node }) => this.view.length(node) > 0) });
  }

  private alignFamilies(families: readonly Spot[][], level: number): void {
    const content = families.map((family) => family.filter(({ node }) => this.isContent(node)));
    const filled = content.filter(({ length }) => length > 0);
    if (filled.length > 0) for (const spots of matchChildren(this.view, filled)) this.alignSlot(spots, level + 1);
  }

  /** `spots` are the nodes that hold the families. For runs of siblings that is the same node each time. */
  alignChildren(spots: readonly Spot[], families: readonly Spot[][], level: number, isRun = false): void {
    const { view } = this;
    const { tree } = view;
    const only = (test: (node: NodeId) => boolean): Spot[][] =>
      families.map((family) => family.filter(({ node }) => test(node)));
    const nodes = families.map((family) => family.map(({ node }) => node));
    const prose = proseIn(view, nodes);
    if (prose && (!isRun || prose.paragraphs)) {
      const ownNodes = prose.paragraphs ? undefined : xpathOfProse(view, nodes, prose.fields);
      this.addText(spots, { isProse: true, paragraphs: prose.paragraphs, ownNodes });
      return this.alignFamilies(
        only((node) => prose.fields.has(node)),
        level,
      );
    }
    if (isRun) return this.alignFamilies(families, level);
    const children = families.flat();
    const shown = children.filter(({ node }) => view.length(node) > 0);
    const hasWords =
      shown.some(({ node }) => tree.isText(node)) ||
      (shown.length > 0 && shown.every(({ node }) => this.isWords(node)));
    const breaks = children.filter(
      ({ node }) => isBlock(tree, node) && (view.length(node) > 0 || tree.tag[node] === Tag.Br),
    );
    const isBroken = recordCountOf(breaks) > recordCountOf(spots) / 2;
    const isWhole = (hasWords && !isBroken) || this.spellsOneValue(spots, families);
    if (isWhole) this.addLine(spots, shown);
    this.alignFamilies(isWhole ? only((node) => hasWords && !this.isWords(node)) : families, level);
  }

  alignSlot(spots: readonly Spot[], level: number): void {
    const { tree } = this.view;
    const { node: model } = spots[0]!;
    // Each value of a list is taken whole, since lists of its parts would not stay in step.
    if (tree.isText(model) || recordCountOf(spots) < spots.length) return this.addText(spots);
    const addressed = spots.filter(
      ({ node }) => tree.tag[node] === Tag.Img || (tree.tag[node] === Tag.A && tree.attribute(node, 'href')),
    );
    if (tree.hasHtmlNames) this.slots.push({ spots: addressed, isAddress: true });
    if (level < DEEPEST_LEVEL)
      this.alignChildren(
        spots,
        spots.map((spot) => this.childrenOf(spot)),
        level,
      );
  }
}

/** The slots of some of a list's records. `starts` are the first nodes of all of them. */
export function slotsOf(records: readonly PageRegion[], starts: ReadonlySet<NodeId>): Slot[] {
  const { view, isRun } = records[0]!;
  const { tree } = view;
  const aligner = new Aligner(view, starts);
  const membersOf = ({ first, last }: PageRegion, record: number): Spot[] =>
    tree.children(tree.parent[first]!).flatMap((node) => (first <= node && node <= last ? { record, node } : []));
  const spots = records.map(({ first }, record) => ({ record, node: isRun ? tree.parent[first]! : first }));
  if (isRun) aligner.alignChildren(spots, records.map(membersOf), 0, true);
  else aligner.alignSlot(spots, 0);
  return aligner.slots.filter((slot) => slot.spots.length > 0);
}
