// A slot is the nodes that play one part in the records of a list. Each may become a column.
import { formOf, type TextForm } from '../../analysis/lists/shape.js';
import { byMarkupNames } from '../../analysis/markup-names.js';
import type { TagSet } from '../../page/tags.js';
import type { NodeId } from '../../page/tree.js';
import { commonest, shareOf } from '../../values/statistics.js';
import { nodesByXPath, selectIn } from '../plan/apply.js';
import { perView, regionHolds, type PageRegion, type View } from '../view.js';

/** A node, and the number of the record that it is in. */
export interface Spot {
  readonly record: number;
  readonly node: NodeId;
}

export interface Slot {
  /** By record, and then in document order. A record has several where the slot is a list. */
  readonly spots: readonly Spot[];
  /** Whether it stands for the nodes' links or images, and not their text. */
  readonly isAddress?: boolean;
  /** Whether it is free text, whose paragraphs, quotations and links differ from record to record. */
  readonly isProse?: boolean;
  /** Where the prose shares its element with other fields: the selector of the children that it consists of. */
  readonly paragraphs?: string;
  /** Where no selector can tell those children: their XPath. */
  readonly ownNodes?: string;
  /** Whether it is the bare words of a line whose other parts are marked, as the name in "Ann · 3 May". */
  readonly isRemainder?: boolean;
  /** Set where its part is known better than the markup tells. */
  readonly name?: string;
}

/** "Most" of a slot's nodes or of a list's records. */
export const MOST = 0.7;

export const recordCountOf = (spots: readonly Spot[]): number => new Set(spots.map(({ record }) => record)).size;

export const holdsMostly = <Item>(items: readonly Item[], test: (item: Item) => unknown): boolean =>
  shareOf(items, test) >= MOST;

export const isList = ({ spots }: Slot): boolean => recordCountOf(spots) < spots.length;

export const textsOf = (view: View, { spots }: Slot): string[] => spots.map(({ node }) => view.text(node));

export const formOfSlot = (view: View, slot: Slot): TextForm => commonest(textsOf(view, slot).map(formOf))[0]!;

/** The node and the elements around it in the record that show nothing more. */
export function wrappersOf(record: PageRegion, node: NodeId): NodeId[] {
  const { view } = record;
  const wrappers = [node];
  for (let above = view.tree.parent[node]!; above > 0 && regionHolds(record, above); above = view.tree.parent[above]!) {
    if (view.length(above) !== view.length(node)) break;
    wrappers.push(above);
  }
  return wrappers;
}

/** Whether most of `inner`'s nodes lie in those of `outer`. */
export function liesIn(view: View, inner: Slot, outer: Slot): boolean {
  return holdsMostly(inner.spots, ({ record, node }) =>
    outer.spots.some((spot) => spot.record === record && view.holds(spot.node, node)),
  );
}

/** Where a slot stands in its records, from 0 to 1. */
export function placeOf(records: readonly PageRegion[], { spots, paragraphs, ownNodes }: Slot): number {
  const shares = spots.map(({ record, node }) => {
    const { view, first, last } = records[record]!;
    if (paragraphs) node = selectIn(records[record]!, paragraphs).find((inner) => inner > node) ?? node;
    if (ownNodes) node = nodesByXPath(view, node, ownNodes)[0] ?? node;
    return Math.max(0, node - first) / (view.tree.end[last]! - first);
  });
  return shares.reduce((sum, share) => sum + share) / shares.length;
}

const CONTROL_NAME =
  /\b(?:btn|button|buttons|actions?|toolbar|dropdown|menu|tooltip|popover|popup|modal|share|signature|avatar)\b/;
const UNSEEN_NAME = /^(?:sr only|visually ?hidden|screen reader(?: text| only)?|hidden|d none|hide)$/;

const controlTest = perView((view) =>
  byMarkupNames(view.tree, (names) => names.some((name) => CONTROL_NAME.test(name) || UNSEEN_NAME.test(name))),
);

/** Whether a slot is in a button, a menu or the like. An element around most of the record is none, whatever its name. */
export function isControl(records: readonly PageRegion[], { spots, isProse }: Slot): boolean {
  const { node } = spots[0]!;
  const record = records[spots[0]!.record]!;
  const { view, first, last } = record;
  const half = (view.end(last) - view.start(first)) / 2;
  return [node, ...view.ancestors(node)].some(
    (one) =>
      regionHolds(record, one) &&
      view.length(one) < (isProse ? 0 : half) &&
      (view.tree.name(one) === 'button' || controlTest(view)(one)),
  );
}

/** Whether the slot's elements, or those around them that show nothing more, have one of these tags. */
export function isWithin(records: readonly PageRegion[], { spots: [spot] }: Slot, tags: TagSet): boolean {
  const record = records[spot!.record]!;
  return (
    record.view.tree.hasHtmlNames &&
    wrappersOf(record, spot!.node).some((node) => tags.has(record.view.tree.tag[node]!))
  );
}
