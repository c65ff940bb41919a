import { remember } from '../../../values/lazy.js';
import { findLinks, type Link } from './links.js';
import type { Item } from './profiles.js';

export interface MatchOptions {
  /** The least confidence at which two items merge. */
  readonly threshold: number;
  /** For each item, an exact key if it has one. Equal keys always merge, and different ones never do. */
  readonly keys?: readonly (string | undefined)[];
  /** Items for which this holds never merge. */
  readonly areDifferent?: (first: number, second: number) => boolean;
}

export interface JudgedPair {
  readonly first: number;
  readonly second: number;
  readonly confidence: number;
  readonly merged: boolean;
}

export interface Matching {
  /** Every item is in one group. Groups and their members are in input order. */
  readonly groups: readonly (readonly number[])[];
  /** Pairs merged with little confidence, or kept apart in spite of some. */
  readonly doubtful: readonly JudgedPair[];
}

interface Group {
  readonly members: number[];
  /** The members that differ from each other. */
  readonly distinct: number[];
  readonly sources: Set<number>;
  key?: string;
}

const UNSURE = { from: 0.2, to: 0.8 };
/** How many things of one name are tried for a newcomer, which bounds the time where thousands share a name. */
const MOST_NAMESAKES = 20;

/** Groups the items that are one thing. With no values to match on, only keys count. */
export function matchItems(items: readonly Item[], options: MatchOptions): Matching {
  const grouping = new Grouping(items, options);
  grouping.mergeAlike((item) => options.keys?.[item]);
  const signatures = items.map(({ values }) =>
    values[0] === undefined || values[0] === '' ? undefined : values.join('\n'),
  );
  grouping.mergeAlike((item) => signatures[item]);

  const links = linksAmong(items, signatures);
  const rank = ({ standing }: Link): number => (standing === 'mutual' ? 0 : 1);
  links.sort((a, b) => rank(a) - rank(b) || b.confidence - a.confidence);
  for (const link of links) if (link.confidence >= options.threshold) grouping.follow(link);

  const doubtful = links
    .map(({ first, second, confidence }) => ({
      first,
      second,
      confidence,
      merged: grouping.areTogether(first, second),
    }))
    .filter(({ first, second, confidence, merged }) =>
      merged ? confidence < UNSURE.to && !grouping.areAlike(first, second) : confidence >= UNSURE.from,
    );
  return { groups: grouping.groups(), doubtful: doubtful.sort((a, b) => a.first - b.first || a.second - b.second) };
}

/** Repeats within a source are left out, or they would fill each other's lists of candidates. */
function linksAmong(items: readonly Item[], signatures: readonly (string | undefined)[]): Link[] {
  const seen = new Set<string>();
  const chosen = [...items.keys()].filter((item) => {
    const { source, values } = items[item]!;
    const name = `${source} ${signatures[item] ?? item}`;
    return values.some((value) => value !== '') && !seen.has(name) && seen.add(name);
  });
  const sources = new Map([...new Set(chosen.map((item) => items[item]!.source))].map((source, at) => [source, at]));
  const renumbered = chosen.map((item) => ({ values: items[item]!.values, source: sources.get(items[item]!.source)! }));
  return findLinks(renumbered, sources.size).map(({ first, second, confidence, standing }) => ({
    first: chosen[first]!,
    second: chosen[second]!,
    confidence,
    standing,
  }));
}

class Grouping {
  private readonly groupOf: Group[];
  /** The groups as they were before any link was followed: by key or by equal values. */
  private certain: readonly Group[] = [];
  private readonly areDifferent: MatchOptions['areDifferent'];

  constructor(items: readonly Item[], { keys, areDifferent }: MatchOptions) {
    this.groupOf = items.map(({ source }, item) => ({
      members: [item],
      distinct: [item],
      sources: new Set([source]),
      key: keys?.[item],
    }));
    this.areDifferent = areDifferent;
  }

  /** Merges the items that have the same name, as far as nothing keeps them apart. */
  mergeAlike(nameOf: (item: number) => string | undefined): void {
    const firstsByName = new Map<string, number[]>();
    for (const item of this.groupOf.keys()) {
      const name = nameOf(item);
      if (name === undefined) continue;
      const firsts = remember(firstsByName, name, () => []);
      if (!firsts.some((first) => this.merge(first, item, true)) && firsts.length < MOST_NAMESAKES) firsts.push(item);
    }
    this.certain = [...this.groupOf];
  }

  /** A source speaks of a thing once, unless a record on its own was found to be a duplicate. */
  follow({ first, second, standing }: Link): void {
    const [one, other] = [this.groupOf[first]!, this.groupOf[second]!];
    const overlap = [...one.sources].some((source) => other.sources.has(source));
    const lone = [one, other].filter(({ distinct, sources }) => distinct.length === 1 && sources.size === 1);
    if (!overlap || lone.length >= (standing === 'duplicate' ? 1 : 2)) this.merge(first, second, false);
  }

  areTogether(first: number, second: number): boolean {
    return this.groupOf[first] === this.groupOf[second];
  }

  areAlike(first: number, second: number): boolean {
    return this.certain[first] === this.certain[second];
  }

  groups(): number[][] {
    return [...new Set(this.groupOf)].map(({ members }) => members.sort((a, b) => a - b));
  }

  private merge(first: number, second: number, areAlike: boolean): boolean {
    const [larger, smaller] = [this.groupOf[first]!, this.groupOf[second]!].sort(
      (a, b) => b.members.length - a.members.length,
    ) as [Group, Group];
    if (larger === smaller) return true;
    if (larger.key !== undefined && smaller.key !== undefined && larger.key !== smaller.key) return false;
    const { areDifferent } = this;
    if (areDifferent && larger.distinct.some((one) => smaller.distinct.some((other) => areDifferent(one, other))))
      return false;
    larger.key ??= smaller.key;
    for (const source of smaller.sources) larger.sources.add(source);
    if (!areAlike) for (const member of smaller.distinct) larger.distinct.push(member);
    for (const member of smaller.members) {
      larger.members.push(member);
      this.groupOf[member] = larger;
    }
    return true;
  }
}
