// A rule's body as a graph of variables. If it is a forest, it folds into one predicate on the head's variable.
import { along } from './axes.js';
import type { Predicate, Tmnf } from './tmnf.js';

/** A binary relation, as the image of a set under it and under its inverse. */
export interface Relation {
  forwards(from: Predicate): Predicate;
  backwards(to: Predicate): Predicate;
}

export function builtInRelation(tmnf: Tmnf, name: 'firstchild' | 'nextsibling' | 'child'): Relation {
  if (name === 'child')
    return { forwards: (from) => along(tmnf, 'child', from), backwards: (to) => along(tmnf, 'parent', to) };
  return { forwards: (from) => tmnf.moved(from, name), backwards: (to) => tmnf.moved(to, `${name}⁻¹`) };
}

interface Variable {
  readonly tests: Predicate[];
  /** Each with the way from a set of that neighbour's nodes to this variable's. */
  readonly neighbours: { readonly other: Variable; readonly image: (nodes: Predicate) => Predicate }[];
}

/** Disjoint sets of names. */
export class Partition {
  private readonly parents = new Map<string, string>();

  find(name: string): string {
    let root = name;
    while (this.parents.has(root)) root = this.parents.get(root)!;
    for (let member = name; member !== root;) {
      const next = this.parents.get(member)!;
      this.parents.set(member, root);
      member = next;
    }
    return root;
  }

  /** False if the two were together already. */
  join(a: string, b: string): boolean {
    const [rootOfA, rootOfB] = [this.find(a), this.find(b)];
    if (rootOfA !== rootOfB) this.parents.set(rootOfA, rootOfB);
    return rootOfA !== rootOfB;
  }
}

export class Body {
  private readonly tmnf: Tmnf;
  private readonly variables = new Map<string, Variable>();
  private readonly connected = new Partition();

  constructor(tmnf: Tmnf) {
    this.tmnf = tmnf;
  }

  test(name: string, predicate: Predicate): void {
    this.variable(name).tests.push(predicate);
  }

  /** Adds an edge, unless it would close a cycle. */
  relate(fromName: string, toName: string, relation: Relation): boolean {
    if (!this.connected.join(fromName, toName)) return false;
    const [from, to] = [this.variable(fromName), this.variable(toName)];
    to.neighbours.push({ other: from, image: relation.forwards });
    from.neighbours.push({ other: to, image: relation.backwards });
    return true;
  }

  /** Where the variable can stand with the whole body true. Parts not connected to it must hold somewhere. */
  solve(name: string): Predicate {
    const seen = new Set<Variable>();
    const own = this.fold(this.variable(name), seen);
    const others: Predicate[] = [];
    for (const variable of this.variables.values()) {
      if (!seen.has(variable)) others.push(this.tmnf.ifAnywhere(this.fold(variable, seen)));
    }
    return this.tmnf.and(own, ...others);
  }

  /** Passes each variable's tests to its neighbour on the way to `top`, the furthest first. */
  private fold(top: Variable, seen: Set<Variable>): Predicate {
    const order = [top];
    const passes: (() => void)[] = [];
    seen.add(top);
    for (const variable of order) {
      for (const { other, image } of variable.neighbours) {
        if (seen.has(other)) continue;
        seen.add(other);
        order.push(other);
        passes.push(() => variable.tests.push(image(this.tmnf.and(...other.tests))));
      }
    }
    for (const pass of passes.reverse()) pass();
    return this.tmnf.and(...top.tests);
  }

  private variable(name: string): Variable {
    if (!this.variables.has(name)) this.variables.set(name, { tests: [], neighbours: [] });
    return this.variables.get(name)!;
  }
}
