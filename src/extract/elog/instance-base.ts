import type { Page } from '../../page/page.js';
import { NONE, type Tree } from '../../page/tree.js';
import type { Problem } from '../../syntax/problem.js';
import { Region, type Scope } from './matching/region.js';
import type { Pattern } from './program/patterns.js';

/** A pattern at a place. It exists once however many parents find it, which is why recursion ends. */
export interface Instance {
  readonly pattern: Pattern;
  readonly region: Region;
  children: Fact[];
  /** The first fact about it, and any further ones by parent. */
  fact: Fact | undefined;
  otherFacts: Map<Instance, Fact> | undefined;
}

/** `pattern(parent, instance)`, and the index of the rule that found it. */
export interface Fact {
  readonly parent: Instance;
  readonly instance: Instance;
  readonly rule: number;
}

type Listener = (fact: Fact) => void;

/** Shared by all instances that have no children yet. */
const NO_FACTS: Fact[] = [];

function instanceOf(pattern: Pattern, region: Region): Instance {
  return { pattern, region, children: NO_FACTS, fact: undefined, otherFacts: undefined };
}

/** What is known of one pattern. */
class Relation {
  readonly facts: Fact[] = [];
  readonly instances: Instance[] = [];
  /** Who waits for a fact about a region, or, under `undefined`, for any fact. */
  readonly listeners = new Map<Region['key'] | undefined, Listener[]>();

  /** The first `byKey.size` instances. Most patterns are found in document order and never looked up. */
  private readonly byKey = new Map<Region['key'], Instance>();
  /** The last node that any instance starts at. */
  private furthest = NONE;

  /** The instance at a region, which is new, and has no fact yet, if there was none. */
  instanceAt(pattern: Pattern, region: Region): Instance {
    let instance = this.find(region);
    if (!instance) {
      this.instances.push((instance = instanceOf(pattern, region)));
      this.furthest = Math.max(this.furthest, region.first);
    }
    return instance;
  }

  factsAbout(region: Region): Fact[] {
    const instance = this.find(region);
    return instance ? [instance.fact!, ...(instance.otherFacts?.values() ?? [])] : [];
  }

  listen(region: Region | undefined, listener: Listener): void {
    const listeners = this.listeners.get(region?.key);
    if (listeners) listeners.push(listener);
    else this.listeners.set(region?.key, [listener]);
  }

  private find(region: Region): Instance | undefined {
    if (region.first > this.furthest) return undefined;
    const { byKey, instances } = this;
    while (byKey.size < instances.length) byKey.set(instances[byKey.size]!.region.key, instances[byKey.size]!);
    return byKey.get(region.key);
  }
}

/** The pattern instance base of one page. */
export class InstanceBase {
  readonly page: Page;
  readonly parameters: (name: string) => string | undefined;
  /** The locale that the run was given. */
  readonly locale: string | undefined;
  readonly relations: readonly Relation[];
  /** The parent of the page's own instance. On a root page that is the instance itself. */
  readonly top: Instance;
  /** Links to further roots. */
  readonly roots: Region[] = [];
  readonly problems: Problem[] = [];
  /** Work that new facts have made possible. */
  readonly agenda: (() => void)[] = [];
  private readonly derived = new Map<string, Region[]>();
  private scopeCount = 1;

  constructor(
    page: Page,
    patterns: readonly Pattern[],
    start: Pattern,
    parameters: (name: string) => string | undefined,
    locale: string | undefined,
  ) {
    this.page = page;
    this.locale = locale;
    this.parameters = parameters;
    this.relations = Array.from(patterns, () => new Relation());
    const region = new Region('node', { id: 0, page }, 0);
    const document = patterns[0]!;
    this.top = start === document ? this.relations[0]!.instanceAt(document, region) : instanceOf(document, region);
    if (start === document) {
      this.top.fact = { parent: this.top, instance: this.top, rule: -1 };
      this.relations[0]!.facts.push(this.top.fact);
    } else this.add(start, this.top, region, -1);
  }

  add(pattern: Pattern, parent: Instance, region: Region, rule: number): void {
    const relation = this.relations[pattern.id]!;
    const { facts, listeners } = relation;
    const instance = relation.instanceAt(pattern, region);
    if (instance.fact?.parent === parent || instance.otherFacts?.has(parent)) return;

    const fact = { parent, instance, rule };
    if (instance.fact) (instance.otherFacts ??= new Map()).set(parent, fact);
    else instance.fact = fact;
    facts.push(fact);
    // Most parents have one child, and `push` makes room for seventeen.
    if (parent.children.length === 0) parent.children = [fact];
    else parent.children.push(fact);
    if (listeners.size === 0) return;
    for (const listener of [...(listeners.get(region.key) ?? []), ...(listeners.get(undefined) ?? [])]) {
      this.agenda.push(() => listener(fact));
    }
  }

  /** The roots of the trees that `make` builds from a region. They are built once for each `purpose`. */
  treesFrom(host: Region, purpose: string, make: () => readonly Tree[]): Region[] {
    const key = `${host.key} ${purpose}`;
    let roots = this.derived.get(key);
    if (!roots) {
      roots = make().map((tree) => {
        const scope: Scope = { id: this.scopeCount++, page: { ...this.page, tree }, host };
        return new Region('node', scope, 0);
      });
      this.derived.set(key, roots);
    }
    return roots;
  }

  warn(region: Region, problem: Problem): void {
    this.problems.push({ ...problem, at: placeOnPage(region) });
  }
}

/** The node of the page's own tree that a region lies in. */
export function hostOf(region: Region): Region {
  let host = region;
  while (host.scope.host) host = host.scope.host;
  return host;
}

export function placeOnPage(region: Region): Problem['at'] {
  const { scope, first } = hostOf(region);
  return { file: scope.page.source, line: scope.page.tree.line(first) };
}
