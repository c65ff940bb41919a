// The least fixpoint, semi-naively: each rule sees each fact about its parent pattern once.
import type { Fact, Instance, InstanceBase } from './instance-base.js';
import type { Region } from './matching/region.js';
import type { Frame } from './rules/goal.js';
import type { CompiledRule } from './rules/rule.js';
import { ANONYMOUS } from './syntax/ast.js';

/** One rule at work on one page. */
export class RuleRun implements Frame {
  readonly compiled: CompiledRule;
  readonly base: InstanceBase;
  readonly counts: number[];
  readonly memory = new Map<object, unknown>();
  slots: Region[];
  found: Region[] = [];
  parent: Instance;
  matches = 0;
  private factsSeen = 0;
  /** For a `fallback` pattern: the parents under which an earlier rule has found it. */
  private readonly settled: Set<Instance> | undefined;

  constructor(compiled: CompiledRule, base: InstanceBase, settled?: Set<Instance>) {
    this.compiled = compiled;
    this.base = base;
    this.counts = Array.from(compiled.checks, () => 0);
    this.slots = [base.top.region];
    this.parent = base.top;
    this.settled = settled;
  }

  /** Takes up the facts that have arrived since the last call, and says whether there were any. */
  advance(): boolean {
    const { rule, parent } = this.compiled;
    const { facts } = this.base.relations[parent.id]!;
    if (this.factsSeen === facts.length) return false;
    const [first, end] = [this.factsSeen, facts.length];
    this.factsSeen = end;

    if (rule.extraction && rule.parent.parent.text === ANONYMOUS) {
      for (let index = first; index < end; index++) {
        const fact = facts[index]!;
        if (fact.instance.fact !== fact || !this.enter(fact.instance)) continue;
        this.search(fact);
        this.addFound();
      }
      return true;
    }
    const byParent = new Map<Instance, Fact[]>();
    for (const fact of facts.slice(first)) {
      const under = rule.extraction ? fact.instance : fact.parent;
      if (byParent.has(under)) byParent.get(under)!.push(fact);
      else byParent.set(under, [fact]);
    }
    for (const [under, group] of byParent) {
      if (!this.enter(under)) continue;
      for (const fact of group) this.search(fact);
      this.addFound();
    }
    return true;
  }

  later(rest: (fact: Fact) => void): (fact: Fact) => void {
    const { parent } = this;
    const slots = [...this.slots];
    return (fact) => {
      this.parent = parent;
      this.slots = [...slots];
      rest(fact);
      this.addFound();
    };
  }

  /** Turns to a parent, and says whether anything is left to find under it. */
  private enter(parent: Instance): boolean {
    this.parent = parent;
    return !this.settled?.has(parent);
  }

  private search(fact: Fact): void {
    // A linked page is evaluated on its own, once it has been fetched.
    if (fact.instance.region.kind !== 'link') this.compiled.search(this, fact);
  }

  /** What stands in a reply is no part of the post around it. */
  private isInReply({ scope, first }: Region): boolean {
    const { pattern, region: post } = this.parent;
    if (scope !== post.scope || first >= post.end || this.compiled.head === pattern) return false;
    const posts = this.base.relations[pattern.id]!;
    for (let node = first; node > post.first; node = scope.page.tree.parent[node]!)
      if (posts.factsAbout(post.node(node)).length > 0) return true;
    return false;
  }

  private addFound(): void {
    if (this.found.length === 0) return;
    if (this.parent.pattern.isThread) this.found = this.found.filter((region) => !this.isInReply(region));
    const { head, index } = this.compiled;
    const kept = this.compiled.keep(this);
    this.matches += kept.length;
    if (kept.length > 0) this.settled?.add(this.parent);
    for (const region of kept) {
      if (head.id === 0) this.base.roots.push(region);
      else this.base.add(head, this.parent, region, index);
    }
    // Emptied so, the array keeps its room for the next parent.
    while (this.found.length > 0) this.found.pop();
  }
}

/** Rules whose patterns depend on one another, or the rules of one pattern that does not depend on itself. */
export interface Stratum {
  readonly rules: readonly CompiledRule[];
  readonly isRecursive: boolean;
}

/** Fills the instance base, and gives the run of each rule, in program order. */
export function evaluate(strata: readonly Stratum[], base: InstanceBase): RuleRun[] {
  const all: RuleRun[] = [];
  for (const { rules, isRecursive } of strata) {
    const settled = !isRecursive && rules[0]?.head.options.fallback ? new Set<Instance>() : undefined;
    const runs = rules.map((rule) => (all[rule.index] = new RuleRun(rule, base, settled)));
    for (let grew = true; grew;) {
      grew = base.agenda.length > 0;
      for (const resume of base.agenda.splice(0)) resume();
      for (const run of runs) grew = run.advance() || grew;
    }
  }
  return all;
}
