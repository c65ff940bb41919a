// Lays the records of a list over one another, so that the nodes that play one part fall into one slot.
import { Tag, TagSet } from '../../page/tags.js';
import { isBlock, isHidden } from '../../page/text.js';
import type { NodeId } from '../../page/tree.js';
import { inferColumn } from '../../values/column.js';
import { groupBy } from '../../values/groups.js';
import { marksOf } from '../selectors/marks.js';
import type { PageRegion, View } from '../view.js';

/** A node, and the number of the record that it is in. */
export interface Spot {
  readonly record: number;
  readonly node: NodeId;
}

export interface Slot {
  /** In document order. A record has several where the slot is a list. */
  readonly spots: readonly Spot[];
  /** Whether it stands for the nodes' links or images, and not their text. */
  readonly isAddress?: boolean;
}

const CONTROLS = new TagSet('select textarea input svg');
const STRESS = new TagSet('b i em strong u mark sup sub wbr');
const HIGHLIGHT = /highlight|match|keyword|search-?term|hit|query/i;
const OPENING_LABEL = /^\p{L}[\p{L} .]{0,24}(?=\s?[:：](?!\/))/u;
const DEEPEST_LEVEL = 40;
/** A mark on fewer of a level's like elements than this tells of one record, and not of a part of all. */
const LEAST_MARK_COUNT = 2;
const MOST_SHARE = 0.7;

export const recordCountOf = (spots: readonly Spot[]): number => new Set(spots.map(({ record }) => record)).size;

const holdsMostly = (spots: readonly Spot[], test: (spot: Spot) => boolean): boolean =>
  spots.filter(test).length >= MOST_SHARE * spots.length;

class Aligner {
  readonly slots: Slot[] = [];

  constructor(private readonly view: View) {}

  private childrenOf({ record, node }: Spot): Spot[] {
    return this.view.tree.children(node).map((child) => ({ record, node: child }));
  }

  private isContent({ node }: Spot): boolean {
    const { tree } = this.view;
    if (tree.isText(node)) return this.view.length(node) > 0;
    return !isHidden(tree, node) && !(tree.hasHtmlNames && CONTROLS.has(tree.tag[node]!));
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

  private parentGroups(spots: readonly Spot[]): Spot[][] {
    return [...groupBy(spots, ({ record, node }) => `${record} ${this.view.tree.parent[node]}`).values()];
  }

  /** Splits siblings with one tag by their marks, if the marks tell siblings apart and not just records. */
  private byMarks(spots: readonly Spot[]): Spot[][] {
    const marksAt = ({ node }: Spot): string[] =>
      marksOf(this.view, node).flatMap(({ css }) => (css.startsWith('[href') ? [] : css));
    const counts = new Map<string, number>();
    for (const mark of spots.flatMap(marksAt)) counts.set(mark, (counts.get(mark) ?? 0) + 1);
    const tellingMark = (spot: Spot): string | undefined =>
      marksAt(spot)
        .filter(
          (mark) =>
            counts.get(mark)! < spots.length &&
            counts.get(mark)! >= Math.min(LEAST_MARK_COUNT, recordCountOf(spots) - 1),
        )
        .sort((a, b) => counts.get(b)! - counts.get(a)!)[0];
    const groups = [...groupBy(spots, tellingMark).values()];
    return groups.length === 1
      ? groups
      : groups.flatMap((group) => (this.isSingle(group) ? [group] : this.byMarks(group)));
  }

  private isSingle(spots: readonly Spot[]): boolean {
    return this.parentGroups(spots).length === spots.length;
  }

  /** Splits like siblings by their labels or their places, unless they are the values of a list. */
  private byPlace(spots: readonly Spot[]): Spot[][] {
    const { view } = this;
    const families = this.parentGroups(spots);
    if (families.length === spots.length) return [[...spots]];
    const labelOf = ({ node }: Spot): string | undefined => {
      const label = OPENING_LABEL.exec(view.text(node))?.[0];
      const previous = view.tree.children(view.tree.parent[node]!).findLast((sibling) => sibling < node);
      const isLabel =
        previous !== undefined && (view.tree.name(previous) === 'dt' || /^.{1,25}:$/.test(view.text(previous)));
      return label ?? (isLabel ? `after ${view.text(previous)}` : undefined);
    };
    const labelled = groupBy(spots, labelOf);
    const isLabelled = ([label, group]: [string | undefined, Spot[]]): boolean =>
      label !== undefined && recordCountOf(group) > 1;
    const named = [...labelled].filter(isLabelled).map(([, group]) => group);
    if (named.length > 0 && labelled.size > 1) {
      const rest = spots.filter((spot) => !named.some((group) => group.includes(spot)));
      return [...named, ...(rest.length > 0 ? this.byPlace(rest) : [])];
    }
    const sizes = families.map(({ length }) => length).sort((a, b) => a - b);
    const isFixed = sizes.filter((size) => size === sizes[sizes.length >> 1]).length >= MOST_SHARE * sizes.length;
    const { node } = spots[0]!;
    const isItem = ['li', 'a', 'span'].includes(view.tree.name(node)) || !view.tree.hasHtmlNames;
    if (isItem && (!isFixed || sizes.at(-1)! > sizes[0]! + 1)) return [[...spots]];
    const places = new Map(families.flatMap((family) => family.map((spot, place) => [spot, place] as const)));
    return [...groupBy(spots, (spot) => places.get(spot)).values()];
  }

  /** Sorts the children of one slot's nodes into slots, and goes on below each. */
  alignSiblings(siblings: readonly Spot[], level: number): void {
    const content = siblings.filter((spot) => this.isContent(spot));
    for (const sameTag of groupBy(content, ({ node }) => this.view.tree.tag[node]).values()) {
      const isCell = this.view.tree.tag[sameTag[0]!.node] === Tag.Td;
      const kinds = isCell ? [sameTag] : this.byMarks(sameTag);
      for (const spots of kinds.flatMap((kind) => this.byPlace(kind))) this.alignSlot(spots, level);
    }
  }

  /** Whether the children of these elements spell one value between them, as a currency sign and an amount do. */
  private spellsOneValue(spots: readonly Spot[]): boolean {
    const { type } = inferColumn(spots.map(({ node }) => this.view.text(node)));
    const isSplit = (spot: Spot): boolean =>
      this.childrenOf(spot).filter(({ node }) => this.view.text(node)).length > 1;
    return (type === 'money' || type === 'date') && holdsMostly(spots, isSplit);
  }

  alignSlot(spots: readonly Spot[], level: number): void {
    const { view } = this;
    const { tree } = view;
    const { node: model } = spots[0]!;
    if (tree.isText(model)) return void this.slots.push({ spots });
    const isLink = tree.tag[model] === Tag.A && spots.some(({ node }) => tree.attribute(node, 'href'));
    if (tree.hasHtmlNames && (isLink || tree.tag[model] === Tag.Img)) this.slots.push({ spots, isAddress: true });
    if (level === DEEPEST_LEVEL) return;

    const children = spots.flatMap((spot) => this.childrenOf(spot)).filter((spot) => this.isContent(spot));
    const shown = children.filter(({ node }) => view.length(node) > 0);
    const hasWords = shown.some(({ node }) => this.isWords(node));
    const breaks = children.filter(
      ({ node }) => isBlock(tree, node) && (view.length(node) > 0 || tree.tag[node] === Tag.Br),
    );
    const isBroken = recordCountOf(breaks) > recordCountOf(spots) / 2;
    const isWhole = (hasWords && !isBroken) || this.spellsOneValue(spots);
    if (isWhole) this.slots.push({ spots: spots.filter(({ node }) => view.text(node)) });
    this.alignSiblings(isWhole ? children.filter(({ node }) => hasWords && !this.isWords(node)) : children, level + 1);
  }
}

/** The slots of a list's records, each of which may become a column. */
export function slotsOf(records: readonly PageRegion[]): Slot[] {
  const { view, isRun } = records[0]!;
  const aligner = new Aligner(view);
  const membersOf = ({ first, last }: PageRegion): NodeId[] =>
    view.tree.children(view.tree.parent[first]!).filter((node) => first <= node && node <= last);
  if (isRun)
    aligner.alignSiblings(
      records.flatMap((run, record) => membersOf(run).map((node) => ({ record, node }))),
      0,
    );
  else
    aligner.alignSlot(
      records.map(({ first }, record) => ({ record, node: first })),
      0,
    );
  return aligner.slots.filter(({ spots }) => spots.length > 0);
}
