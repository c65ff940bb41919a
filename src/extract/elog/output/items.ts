// The visible part of the instance base as plain data: what records and XML are both made from.
import type { Origin, Value } from '../../../records/record.js';
import { WrapsmithError, type Problem } from '../../../syntax/problem.js';
import type { Link } from '../../extractor.js';
import type { Fact, Instance, InstanceBase } from '../instance-base.js';
import { compareRegions } from '../matching/order.js';
import type { Region } from '../matching/region.js';
import type { Pattern } from '../program/patterns.js';

export interface Item {
  readonly pattern: number;
  readonly rule: number;
  value?: Value;
  origin?: Origin;
  /** Why the value is missing or stays text, to be reported if the value is used. */
  problem?: Problem;
  /** Whether it passes the tests of its field's option `keep`. */
  passes?: boolean;
  children?: Entry[];
  /** The values of its labels, or its place in a thread. */
  implied?: Implied[];
}

export interface Implied extends Omit<Item, 'children' | 'implied'> {
  readonly name: string;
}

/** Stands for the items of a linked page. */
export interface Hole {
  readonly link: number;
}

export type Entry = Item | Hole;

export interface Content {
  readonly entries: readonly Entry[];
  readonly raw: boolean;
  readonly provenance: boolean;
}

/** The items of one pattern that still need their values, with the regions to read them from. */
export interface Unread {
  readonly items: Item[];
  readonly regions: Region[];
}

const DEEPEST_NESTING = 500;
const MOST_ITEMS = 10_000_000;

export function isHole(entry: Entry): entry is Hole {
  return 'link' in entry;
}

export function checkNesting(depth: number, file: string): void {
  if (depth <= DEEPEST_NESTING) return;
  throw new WrapsmithError({
    code: 'too-deep',
    at: { file },
    cause: `the result nests more than ${DEEPEST_NESTING} levels deep`,
    remedy: 'Flatten the recursive pattern with @hide',
  });
}

/** Whether two entries may be of one pattern. Without that, there is nothing to choose. */
function mayRepeat<T>(entries: readonly T[], patternOf: (entry: T) => number): boolean {
  let seen = 0;
  for (const entry of entries) {
    const bit = 1 << patternOf(entry);
    if (seen & bit) return true;
    seen |= bit;
  }
  return false;
}

/** Applies `fallback` and `one` to the items under one parent. */
export function applyChoices<T>(
  entries: T[],
  itemOf: (entry: T) => { pattern: Pattern; rule: number } | undefined,
): T[] {
  const firstRules = new Map<Pattern, number>();
  for (const entry of entries) {
    const item = itemOf(entry);
    if (item?.pattern.options.fallback)
      firstRules.set(item.pattern, Math.min(item.rule, firstRules.get(item.pattern) ?? Infinity));
  }
  const taken = new Set<Pattern>();
  return entries.filter((entry) => {
    const item = itemOf(entry);
    if (!item) return true;
    const { pattern, rule } = item;
    if (rule > (firstRules.get(pattern) ?? Infinity) || taken.has(pattern)) return false;
    if (pattern.options.count === 'one') taken.add(pattern);
    return true;
  });
}

function compareFacts({ instance: a }: Fact, { instance: b }: Fact): number {
  return compareRegions(a.region, b.region) || a.pattern.id - b.pattern.id;
}

function merge(left: readonly Fact[], right: readonly Fact[]): Fact[] {
  const merged = left.concat(right);
  for (let at = 0, l = 0, r = 0; l < left.length; at++)
    merged[at] = r < right.length && compareFacts(left[l]!, right[r]!) > 0 ? right[r++]! : left[l++]!;
  return merged;
}

/** The facts of each rule come in order, so merging those stretches takes half the time that `sort` does. */
function inOrder(facts: Fact[]): Fact[] {
  let stretches: Fact[][] | undefined;
  let start = 0;
  for (let index = 1; index < facts.length; index++) {
    if (compareFacts(facts[index - 1]!, facts[index]!) > 0)
      (stretches ??= []).push(facts.slice(start, (start = index)));
  }
  if (!stretches) return facts;
  stretches.push(facts.slice(start));
  for (let step = 1; step < stretches.length; step *= 2) {
    for (let at = 0; at + step < stretches.length; at += 2 * step)
      stretches[at] = merge(stretches[at]!, stretches[at + step]!);
  }
  return stretches[0]!;
}

const isPlain = ({ instance }: Fact): boolean => !instance.pattern.hidden && !instance.otherFacts;

/** The visible instances and links under an instance, each once, in document order, less those that enclose it. */
function visibleFactsUnder(parent: Instance, enclosing: readonly Instance[]): Fact[] {
  if (parent.children.every(isPlain)) return inOrder(parent.children);
  const facts: Fact[] = [];
  const holders = [parent];
  let seen: Set<Instance> | undefined;
  for (const holder of holders) {
    for (const fact of holder.children) {
      const { instance } = fact;
      // Only an instance with several parents can be met twice.
      if (instance.otherFacts) {
        if ((seen ??= new Set([parent])).has(instance)) continue;
        seen.add(instance);
      }
      if (instance.pattern.hidden && instance.region.kind !== 'link') holders.push(instance);
      else if (!instance.otherFacts || !enclosing.includes(instance)) facts.push(fact);
    }
  }
  return inOrder(facts);
}

/** Unfolds the instance base into a tree, in which no instance nests under itself. */
export class Unfolding {
  readonly entries: Entry[];
  readonly links: Link[] = [];
  /** By the id of each pattern that gives values. */
  readonly unread: (Unread | undefined)[] = [];
  private readonly enclosing: Instance[] = [];
  private readonly source: string;
  private readonly hasChoices: boolean;
  private itemCount = 0;

  constructor(
    { page, top, roots }: InstanceBase,
    patterns: readonly Pattern[],
    valued: ReadonlySet<Pattern>,
    hasChoices: boolean,
  ) {
    this.source = page.source;
    this.hasChoices = hasChoices;
    for (const pattern of patterns) this.unread.push(valued.has(pattern) ? { items: [], regions: [] } : undefined);
    this.entries = this.entriesUnder(top);
    for (const { request } of roots.sort(compareRegions))
      this.links.push({ request: request!, pattern: top.pattern.name });
  }

  private entriesUnder(parent: Instance): Entry[] {
    checkNesting(this.enclosing.push(parent), this.source);
    let facts = visibleFactsUnder(parent, this.enclosing);
    if (this.hasChoices && mayRepeat(facts, ({ instance }) => instance.pattern.id))
      facts = applyChoices(facts, ({ instance: { pattern }, rule }) => ({ pattern, rule }));
    const entries: Entry[] = [];
    let linked: Set<string> | undefined;
    for (const fact of facts) {
      const { pattern, region } = fact.instance;
      // A picture and a title often lead to one page, whose values must not come twice.
      const link = region.request && `${pattern.id} ${region.part}`;
      if (link && (linked ??= new Set()).has(link)) continue;
      if (link) linked!.add(link);
      entries.push(this.entryOf(fact));
    }
    this.enclosing.pop();
    return entries;
  }

  private entryOf({ instance, rule }: Fact): Entry {
    const { pattern, region } = instance;
    if (region.request) return { link: this.links.push({ request: region.request, pattern: pattern.name }) - 1 };
    if (++this.itemCount > MOST_ITEMS) throw tooManyItems(this.source);
    const item: Item = { pattern: pattern.id, rule, value: undefined };
    const column = this.unread[pattern.id];
    column?.items.push(item);
    column?.regions.push(region);
    if (instance.children.length > 0) item.children = this.entriesUnder(instance);
    return item;
  }
}

function tooManyItems(file: string): WrapsmithError {
  return new WrapsmithError({
    code: 'too-many-values',
    at: { file },
    cause: `the wrapper finds more than ${MOST_ITEMS.toLocaleString('en')} values on this page`,
    remedy: 'Narrow the paths that match nested elements, or flatten a recursive pattern with @hide',
  });
}
