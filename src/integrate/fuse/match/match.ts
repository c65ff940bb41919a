import { remember } from '../../../values/lazy.js';
import { Comparer } from './features.js';
import type { Items } from './items.js';
import { findLinks, type Link } from './links.js';
import { Profiles } from './profiles.js';

export interface MatchOptions {
  /** The least confidence at which two items merge. */
  readonly threshold: number;
  /** For each item, an exact key if it has one. Equal keys always merge, and different ones never do. */
  readonly keys?: readonly (string | undefined)[];
  /** Items for which this holds never merge. */
  readonly areDifferent?: (first: number, second: number) => boolean;
}

export interface JudgedPair extends Link {
  readonly merged: boolean;
}

export interface Matching {
  /** Every item is in one group. Groups and their members are in input order. */
  readonly groups: readonly (readonly number[])[];
  /** Pairs merged with little confidence, or kept apart in spite of some. */
  readonly doubtful: readonly JudgedPair[];
}

/** Several items that are one thing. */
interface Group {
  readonly members: number[];
  /** The members that differ from each other. */
  distinct: readonly number[];
  sources: readonly number[];
  key: string | undefined;
}

const UNSURE = { from: 0.2, to: 0.8 };
/** How many things of one name are tried for a newcomer, which bounds the time where thousands share a name. */
const MOST_NAMESAKES = 20;

/** Groups the items that are one thing. With no fields to match on, only keys count. */
export function matchItems(items: Items, options: MatchOptions): Matching {
  const grouping = new Grouping(items, options);
  grouping.mergeAlike((item) => options.keys?.[item]);
  if (items.fields.length === 0) return { groups: grouping.groups(), doubtful: [] };
  grouping.mergeAlike((item) => signatureOf(items, item));

  const { chosen, comparer } = comparerFor(items);
  const places = new Int32Array(items.sources.length).fill(-1);
  chosen.forEach((item, place) => (places[item] = place));
  const areVariants = (one: number, other: number): boolean => {
    if (places[one]! < 0 || places[other]! < 0) return false;
    comparer.compare(places[one]!, places[other]!);
    return comparer.areVariants;
  };
  const links = findLinks(comparer)
    .filter(({ confidence }) => confidence >= Math.min(UNSURE.from, options.threshold))
    .map(({ first, second, confidence }) => ({ first: chosen[first]!, second: chosen[second]!, confidence }))
    .sort((a, b) => b.confidence - a.confidence);
  for (const link of links) if (link.confidence >= options.threshold) grouping.follow(link, areVariants);

  const doubtful = links
    .filter(({ first, second, confidence }) =>
      grouping.areTogether(first, second)
        ? confidence < UNSURE.to && !grouping.areAlike(first, second)
        : confidence >= UNSURE.from,
    )
    .map((link) => ({ ...link, merged: grouping.areTogether(link.first, link.second) }));
  return { groups: grouping.groups(), doubtful: doubtful.sort((a, b) => a.first - b.first || a.second - b.second) };
}

/** Items with a name are one if all their fields are equal. */
function signatureOf({ fields }: Items, item: number): string | undefined {
  return fields[0]!.texts[item] === '' ? undefined : fields.map(({ texts }) => texts[item]).join('\n');
}

/** Compares the `chosen` items. Repeats within a source are left out, or they would fill each other's lists of candidates. */
export function comparerFor(items: Items): { chosen: number[]; comparer: Comparer } {
  const { sources, fields } = items;
  const seen = new Set<string>();
  const chosen = [...sources.keys()].filter((item) => {
    const name = `${sources[item]} ${signatureOf(items, item) ?? item}`;
    return fields.some(({ texts }) => texts[item] !== '') && !seen.has(name) && seen.add(name);
  });
  seen.clear();
  const ofChosen = <Value>(values: readonly Value[]): Value[] => chosen.map((item) => values[item]!);
  const profiles = new Profiles({
    sources: ofChosen(sources),
    fields: fields.map((field) => ({
      ...field,
      texts: ofChosen(field.texts),
      mainTexts: field.mainTexts && ofChosen(field.mainTexts),
    })),
  });
  return { chosen, comparer: new Comparer(profiles) };
}

class Grouping {
  /** For each item, the one that stands for its group. */
  private readonly heads: Int32Array;
  /** By their heads. An item on its own has no entry, which saves much memory. */
  private readonly merged = new Map<number, Group>();
  /** The heads as they were before any link was followed: by key or by equal values. */
  private certain = new Int32Array(0);
  private readonly sources: readonly number[];
  private readonly options: MatchOptions;

  constructor({ sources }: Items, options: MatchOptions) {
    this.heads = Int32Array.from(sources.keys());
    this.sources = sources;
    this.options = options;
  }

  /** Merges the items that have the same name, as far as nothing keeps them apart. */
  mergeAlike(nameOf: (item: number) => string | undefined): void {
    const firstsByName = new Map<string, number[]>();
    for (const item of this.heads.keys()) {
      const name = nameOf(item);
      if (name === undefined) continue;
      const firsts = remember(firstsByName, name, () => []);
      if (!firsts.some((first) => this.merge(first, item, true)) && firsts.length < MOST_NAMESAKES) firsts.push(item);
    }
    this.certain = this.heads.slice();
  }

  /**
   * A source speaks of a thing once, unless a record on its own was found to be a duplicate. And a vague record, which
   * fits the black phone as well as the blue one, does not join those two.
   */
  follow({ first, second }: Link, areVariants: (one: number, other: number) => boolean): void {
    if (this.areTogether(first, second)) return;
    const [one, other] = [this.groupOf(first), this.groupOf(second)];
    const isLone = ({ distinct, sources }: Group): boolean => distinct.length === 1 && sources.length === 1;
    if (one.sources.some((source) => other.sources.includes(source)) && !isLone(one) && !isLone(other)) return;
    const [these, those] = [one, other].map(({ distinct }) => distinct.slice(0, MOST_NAMESAKES));
    const isLinked = (a: number, b: number): boolean => this.areAlike(a, first) && this.areAlike(b, second);
    if (!these!.some((a) => those!.some((b) => !isLinked(a, b) && areVariants(a, b)))) this.merge(first, second, false);
  }

  areTogether(first: number, second: number): boolean {
    return this.heads[first] === this.heads[second];
  }

  areAlike(first: number, second: number): boolean {
    return this.certain[first] === this.certain[second];
  }

  groups(): number[][] {
    return Array.from(new Set(this.heads), (head) => this.groupOf(head).members.toSorted((a, b) => a - b));
  }

  private groupOf(item: number): Group {
    const group = this.merged.get(this.heads[item]!);
    return (
      group ?? { members: [item], distinct: [item], sources: [this.sources[item]!], key: this.options.keys?.[item] }
    );
  }

  private merge(first: number, second: number, areAlike: boolean): boolean {
    if (this.areTogether(first, second)) return true;
    const [larger, smaller] = [this.groupOf(first), this.groupOf(second)].sort(
      (a, b) => b.members.length - a.members.length,
    ) as [Group, Group];
    if (larger.key !== undefined && smaller.key !== undefined && larger.key !== smaller.key) return false;
    const { areDifferent } = this.options;
    if (areDifferent && larger.distinct.some((one) => smaller.distinct.some((other) => areDifferent(one, other))))
      return false;
    larger.key ??= smaller.key;
    larger.sources = [...new Set([...larger.sources, ...smaller.sources])];
    if (!areAlike) larger.distinct = larger.distinct.concat(smaller.distinct);
    const head = this.heads[larger.members[0]!]!;
    this.merged.set(head, larger).delete(this.heads[smaller.members[0]!]!);
    for (const member of smaller.members) {
      larger.members.push(member);
      this.heads[member] = head;
    }
    return true;
  }
}
