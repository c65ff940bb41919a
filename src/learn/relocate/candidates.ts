// Everything in a page, or in each record of a list, that could be a field.
import { addressOf } from '../../page/address.js';
import { TagSet } from '../../page/tags.js';
import type { NodeId } from '../../page/tree.js';
import { findValues } from '../../values/find.js';
import { remember } from '../../values/lazy.js';
import { VALUE_TYPES } from '../../values/match.js';
import type { Print } from '../fingerprint/fingerprint.js';
import { findsOf, type Find, type Finding, type Part } from '../fingerprint/parts.js';
import { shapeOf } from '../fingerprint/values.js';
import { classesOf } from '../selectors/marks.js';
import { regionAt, rootOf, type PageRegion, type View } from '../view.js';

export interface Sought {
  /** The field's name, whose words may turn up in labels and classes. */
  readonly name: string;
  readonly print: Print;
  readonly many: boolean;
  readonly isAddress: boolean;
  /** The type that the wrapper declares. The old text may have had words around it. */
  readonly type?: string;
  /** What its rules find now, which is always a candidate. */
  readonly current?: Candidate;
  /** Whether it is one of several rules, of which the first to find something gives the value. */
  readonly isFallback?: boolean;
}

/** A field with no declared count has many values if it had this many on average. */
const LEAST_COUNT_OF_MANY = 1.1;

export function soughtOf({ pattern: { label, options }, isAddress }: Part, print: Print): Sought {
  return {
    name: label,
    print,
    isAddress,
    type: options.type,
    many: options.count !== 'one' && (options.count === 'many' || print.count >= LEAST_COUNT_OF_MANY),
  };
}

/** The field itself, or else one for each of its rules, if they read different places. */
export function placesOf(sought: Sought): Sought[] {
  const { many, print } = sought;
  const placeOf = (rule: Print): Sought => ({
    ...sought,
    print: rule,
    many: many && rule.count >= LEAST_COUNT_OF_MANY,
    current: undefined,
    isFallback: !many,
  });
  return print.rules?.map(placeOf) ?? [sought];
}

/** A finding for each holder. */
export type Candidate = readonly Finding[];

const NEVER_VALUES = new TagSet('html head body script style noscript template option select svg');
const IMAGES = new TagSet('img');
const LINKS_AND_IMAGES = new TagSet('a img');
/** A value may be this many times as long as the old ones, and some letters more. */
const LONGEST = { times: 5, more: 30 } as const;
const MOST_LEVELS_IN_A_LIST = 6;
const LEAST_DIGITS_OF_A_SHAPE = 0.5;

/** The part of a text that stands between the same words as before, after the old label, or is of the old type. */
function partOf(text: string, { place, type, samples }: Print): string | undefined {
  const [before = '', after = ''] = place?.cut ?? [];
  const label = [before.trim(), place?.label].find(
    (words) => words && text.toLowerCase().includes(words.toLowerCase()),
  );
  const start = label ? text.toLowerCase().indexOf(label.toLowerCase()) + label.length : 0;
  const end = after.trim() ? text.indexOf(after.trim(), start + 1) : -1;
  if (label || (end > 0 && !before)) return text.slice(start, end < 0 ? undefined : end).replace(/^[\s:]+|\s+$/g, '');
  if (!place?.cut) return undefined;
  const typed = VALUE_TYPES.find((each) => each === type);
  const [found] = typed ? findValues(typed, text) : [];
  return found ? text.slice(found.start, found.end) : samples.find((sample) => text.includes(sample));
}

function hasOldShape(text: string, { shapes, digits }: Print): boolean {
  return digits >= LEAST_DIGITS_OF_A_SHAPE && shapes.includes(shapeOf(text));
}

/** The ways in which a node can give a value, each under a name of its own. */
function readingsOf(view: View, node: NodeId, { print, isAddress, many }: Sought): [way: string, find: Find][] {
  const { tree } = view;
  const find = (value: string, attribute?: string): Find => ({ ...regionAt(view, node), value, attribute });
  if (isAddress) {
    const wasImage = print.place?.path.at(-1)?.split(' ')[0] === 'img';
    const address = (wasImage ? IMAGES : LINKS_AND_IMAGES).has(tree.tag[node]!) && addressOf(view.page, node);
    return address ? [['address', find(address)]] : [];
  }
  const readings: [string, Find][] = [];
  const { attribute } = print.place ?? {};
  const written = attribute && tree.isElement(node) && tree.attribute(node, attribute);
  if (written) readings.push(['attribute', find(written, attribute)]);
  const length = view.length(node);
  const isOnlyChild = tree.isText(node) && length === view.length(tree.parent[node]!);
  if (length === 0 || isOnlyChild || length > LONGEST.times * print.length + LONGEST.more) return readings;
  const text = view.text(node);
  const cut = partOf(text, print);
  const part = cut && !view.elementChildren(node).some((child) => view.text(child).includes(cut)) ? cut : undefined;
  return [
    ...readings,
    ['whole', find(text)],
    // Values of one shape, such as phone numbers, may stand in a list among others.
    ...(many && hasOldShape(text, print) ? [['shaped', find(text)] as [string, Find]] : []),
    ...(part && part !== text ? [['part', find(part)] as [string, Find]] : []),
  ];
}

/** Numbers the paths from a holder, so that nodes which play the same part get the same number in every holder. */
class Paths {
  private readonly numbers = new Map<string, number>();
  private readonly exact = new Map<NodeId, number>();
  private readonly seen = new Map<string, number>();

  numberOf(key: string): number {
    return remember(this.numbers, key, () => this.numbers.size + 1);
  }

  /** Call it for each holder, and then `enter` for its nodes in their order. */
  restart(): void {
    this.exact.clear();
    this.seen.clear();
  }

  enter(view: View, node: NodeId): void {
    const step = `${this.exactOf(view.tree.parent[node]!)} ${kindOf(view, node)}`;
    this.seen.set(step, (this.seen.get(step) ?? 0) + 1);
    this.exact.set(node, this.numberOf(`${step} ${this.seen.get(step)}`));
  }

  /** Differs for all nodes of one holder. */
  exactOf(node: NodeId): number {
    return this.exact.get(node) ?? 0;
  }

  /** For each ancestor, what the node shares with its like below that ancestor: by tags and classes, and by tags. */
  sharedBy(view: View, node: NodeId, root: NodeId): string[] {
    const keys: string[] = [];
    // Of an element's classes, only a later one may tell it from its neighbours.
    const classes = view.tree.isElement(node) ? classesOf(view, node).join('') : '';
    // The sections of a list may be wrapped in different ways.
    const atAnyDepth = this.numberOf(`${kindOf(view, view.tree.parent[node]!)} ${kindOf(view, node)}`);
    let [kinds, tags] = [0, 0];
    for (let step = node, level = 0; step > root && level < MOST_LEVELS_IN_A_LIST; level++) {
      kinds = this.numberOf(`${kindOf(view, step)}>${kinds}`);
      tags = this.numberOf(`${view.tree.name(step)}/${tags}`);
      step = view.tree.parent[step]!;
      keys.push(...[kinds, `${kinds}${classes}`, tags, atAnyDepth].map((build) => `${this.exactOf(step)} ${build}`));
    }
    return [...new Set(keys)];
  }
}

export function kindOf(view: View, node: NodeId): string {
  return view.tree.name(node) + (view.tree.isElement(node) ? (classesOf(view, node)[0] ?? '') : '');
}

/** Each candidate has one find in a holder, or for a field with many values several that are built alike. */
export function candidatesIn(holders: readonly PageRegion[], sought: Sought): Candidate[] {
  const paths = new Paths();
  const groups = new Map<string, Find[][]>();
  for (const [index, holder] of holders.entries()) {
    const { view, first, last } = holder;
    const { tree } = view;
    paths.restart();
    for (let node = Math.max(1, first); node < tree.end[last]!; node++) {
      if (!tree.isSelectable(node)) continue;
      if (node !== rootOf(holder)) paths.enter(view, node);
      if (tree.hasHtmlNames && NEVER_VALUES.has(tree.tag[node]!)) continue;
      const readings = readingsOf(view, node, sought);
      const keys =
        readings.length > 0 && sought.many ? paths.sharedBy(view, node, rootOf(holder)) : [paths.exactOf(node)];
      for (const [way, find] of readings) {
        for (const key of keys) (remember(groups, `${way} ${key}`, () => [])[index] ??= []).push(find);
      }
    }
  }
  const distinct = new Map<string, Candidate>();
  for (const [key, byHolder] of groups) {
    const nodes = byHolder.flatMap((finds, index) => finds.map(({ first }) => `${index}:${first}`));
    const candidate = (): Candidate => holders.map((holder, index) => ({ holder, finds: byHolder[index] ?? [] }));
    remember(distinct, `${key.split(' ')[0]} ${nodes.join()}`, candidate);
  }
  return [...distinct.values()];
}

/** Whether an item of a list is set like the heading of those after it. */
export function isSubheading({ view, first, value }: Find): boolean {
  const { from, to } = view.index.spanOf(first);
  return value.endsWith(':') || (to > from && view.index.runs.slice(from, to).every(({ isBold }) => isBold));
}

/** The same list without its subheadings, if it has some. */
export function withoutSubheadings(candidate: Candidate): Candidate[] {
  const items = candidate.map(({ holder, finds }) => ({ holder, finds: finds.filter((find) => !isSubheading(find)) }));
  const [kept, all] = [findsOf(items).length, findsOf(candidate).length];
  return kept < all && 2 * kept > all ? [items] : [];
}
