import { NONE, type NodeId } from '../tree.js';
import type { Budget } from './budget.js';
import { Cell } from './content.js';
import type { Draft } from './draft.js';

export interface Formatting {
  node: NodeId;
  readonly tag: number;
  /** Equal for elements with the same tag and attributes. It is only worked out where the list is long. */
  likeness: string | undefined;
}

const MOST_ALIKE = 3;
/** A list up to this long is searched for elements of a tag before any attribute is decoded. */
const SHORT_LIST = 16;

/**
 * The list of active formatting elements (13.2.4.4): those like `<b>` that are opened again where another element
 * cut them off. Only the part after the last marker is ever looked at.
 */
export class FormattingList {
  readonly entries: Formatting[] = [];
  /** Where the part after the last marker starts. */
  first = 0;
  private readonly markers: number[] = [];
  /** How many entries there are of each likeness. */
  private readonly counts = new Map<string, number>();
  private readonly draft: Draft;
  private readonly budget: Budget;

  constructor(draft: Draft, budget: Budget) {
    this.draft = draft;
    this.budget = budget;
  }

  addMarker(): void {
    this.markers.push(this.first);
    this.first = this.entries.length;
  }

  clearToMarker(): void {
    while (this.entries.length > this.first) this.removeAt(this.entries.length - 1);
    this.first = this.markers.pop() ?? 0;
  }

  add(node: NodeId): void {
    const tag = this.draft.get(node, Cell.Tag);
    const length = this.entries.push({ node, tag, likeness: undefined }) - this.first;
    if (length > SHORT_LIST || (length > MOST_ALIKE && this.countTag(tag) > MOST_ALIKE)) this.dropSurplus();
  }

  findTag(tag: number): number {
    const { entries, first } = this;
    let index = entries.length - 1;
    while (index >= first && entries[index]!.tag !== tag) index--;
    this.budget.spend(entries.length - 1 - index);
    return index < first ? NONE : index;
  }

  /** Looks before the marker too. */
  findNode(node: NodeId): number {
    const index = this.entries.findLastIndex((entry) => entry.node === node);
    this.budget.spend(this.entries.length - 1 - index);
    return index;
  }

  removeAt(index: number): void {
    const { entries, counts } = this;
    const { likeness } = index === entries.length - 1 ? entries.pop()! : entries.splice(index, 1)[0]!;
    if (likeness !== undefined) counts.set(likeness, counts.get(likeness)! - 1);
  }

  /** Moves an entry to just after another. */
  moveAfter(entry: Formatting, bookmark: Formatting): void {
    if (entry === bookmark) return;
    this.entries.splice(this.entries.lastIndexOf(entry), 1);
    this.entries.splice(this.entries.lastIndexOf(bookmark) + 1, 0, entry);
  }

  private countTag(tag: number): number {
    let count = 0;
    for (let index = this.first; index < this.entries.length; index++) if (this.entries[index]!.tag === tag) count++;
    return count;
  }

  /** The "Noah's Ark" clause: of elements that are like the newest, the earliest goes if there are too many. */
  private dropSurplus(): void {
    const { entries, counts } = this;
    const nearStart = Math.max(this.first, entries.length - 2 * SHORT_LIST);
    for (const entry of entries.slice(nearStart)) entry.likeness ??= this.count(entry);
    const { likeness } = entries.at(-1)!;
    let index = entries.length;
    if (counts.get(likeness!)! <= MOST_ALIKE) return;
    for (let seen = 0; seen <= MOST_ALIKE;) if (entries[--index]!.likeness === likeness) seen++;
    this.budget.spend(entries.length - index);
    this.removeAt(index);
  }

  private count({ node, tag }: Formatting): string {
    const attributes = this.draft.content().attributes(node);
    const likeness = [this.markers.length, tag, ...attributes.map((pair) => pair.join('\0')).sort()].join('\0');
    this.counts.set(likeness, (this.counts.get(likeness) ?? 0) + 1);
    return likeness;
  }
}
