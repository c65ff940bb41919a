// A rule's body is a list of goals. Each compiles to a closure that calls the rest once for each way it holds.
import type { Place } from '../../../syntax/problem.js';
import { placeAt, type Source } from '../../../syntax/source.js';
import type { Fact, Instance, InstanceBase } from '../instance-base.js';
import { agree, type Region } from '../matching/region.js';
import type { RegexEnvironment } from '../matching/text-pattern.js';
import type { Concepts } from '../program/concepts.js';
import type { Patterns } from '../program/patterns.js';
import { ANONYMOUS, type Rule, type Span, type Variable } from '../syntax/ast.js';

/** The state of one rule on one page. */
export interface Frame {
  readonly base: InstanceBase;
  /** How often each of the rule's checks has passed. */
  readonly counts: number[];
  /** What goals remember between calls, by a key of their own. */
  readonly memory: Map<object, unknown>;
  /** The value of each variable. */
  slots: Region[];
  parent: Instance;
  /** What the rule has found under `parent` so far. */
  found: Region[];
  /** Makes a listener that goes on with `rest` from the present bindings, when a fact that is missing now arrives. */
  later(rest: (fact: Fact) => void): (fact: Fact) => void;
}

/** The rest of a body. True if it found anything. */
export type Rest = (frame: Frame) => boolean;

/** Binds a variable, or, if it is bound already, tests that the two values agree. */
export type Bind = (frame: Frame, region: Region) => boolean;

export interface Goal {
  readonly span: Span;
  /** How to say that it never held. */
  readonly failure: string;
  /** A variable that must be bound before it can run. */
  missing(): Variable | undefined;
  /** Whether it would now have to try every instance of a pattern. */
  enumerates?(): boolean;
  /** Called when its turn has come, so what is bound is known. */
  compile(): (rest: Rest) => Rest;
}

/** A point of a rule at which candidates can drop out. */
export interface Check {
  readonly span: Span;
  readonly failure: string;
}

export interface ProgramContext {
  readonly source: Source;
  readonly patterns: Patterns;
  readonly concepts: Concepts;
  readonly parameters: ReadonlyMap<string, string | undefined>;
}

/** What the goals of one rule share while they are compiled. */
export class RuleContext implements RegexEnvironment {
  readonly program: ProgramContext;
  readonly rule: Rule;
  readonly checks: Check[] = [];
  /** The patterns that are still growing while this rule runs. */
  readonly isRecursive: (pattern: string) => boolean;
  private readonly slots: string[] = [];

  constructor(program: ProgramContext, rule: Rule, isRecursive: (pattern: string) => boolean) {
    this.program = program;
    this.rule = rule;
    this.isRecursive = isRecursive;
  }

  readonly addCheck = (span: Span, failure: string): number => this.checks.push({ span, failure }) - 1;

  placeOf({ start }: Span): Place {
    return placeAt(this.program.source, start);
  }

  conceptSource(variable: string): string | undefined {
    for (const condition of this.rule.conditions) {
      if (condition.kind !== 'predicate' || condition.negated || condition.variables[0]!.text !== variable) continue;
      const concept = condition.variables.length === 1 && this.program.concepts.find(condition.name.text);
      if (concept) return concept.source;
    }
    return undefined;
  }

  isBound({ text }: Variable): boolean {
    return this.slots.includes(text);
  }

  /** Whether the rule's result is bound. From then on, a goal's first solution that holds is enough. */
  get hasResult(): boolean {
    return this.isBound(this.rule.head.instance);
  }

  firstUnbound(...variables: readonly Variable[]): Variable | undefined {
    return variables.find((variable) => !this.isBound(variable));
  }

  reader({ text }: Variable): (frame: Frame) => Region {
    const slot = this.slots.indexOf(text);
    return (frame) => frame.slots[slot]!;
  }

  binder(variable: Variable | undefined): Bind {
    if (!variable || variable.text === ANONYMOUS) return () => true;
    if (this.isBound(variable)) {
      const read = this.reader(variable);
      return (frame, region) => agree(read(frame), region);
    }
    const slot = this.slots.push(variable.text) - 1;
    return (frame, region) => {
      frame.slots[slot] = region;
      return true;
    };
  }

  /** Binds `variable` to a region, and `captured` to its captures. */
  matchBinder(variable: Variable | undefined, captured: readonly Variable[]): Bind {
    const bind = this.binder(variable);
    if (captured.length === 0) return bind;
    const binders = captured.map((capture) => this.binder(capture));
    return (frame, region) =>
      bind(frame, region) && binders.every((bindCapture, index) => bindCapture(frame, region.captures![index]!));
  }
}

/** A goal that only tests. */
export function testGoal(context: RuleContext, span: Span, variables: readonly Variable[], compile: () => Rest): Goal {
  return {
    span,
    failure: 'never holds',
    missing: () => context.firstUnbound(...variables),
    compile: () => {
      const holds = compile();
      return (rest) => (frame) => holds(frame) && rest(frame);
    },
  };
}

/** A goal that binds `to` to each region that it finds from `from`. */
export function searchGoal(
  context: RuleContext,
  atom: Span & { readonly from: Variable; readonly to: Variable | undefined },
  captured: readonly Variable[],
  compile: () => (from: Region, frame: Frame) => readonly Region[],
): Goal {
  return {
    span: atom,
    failure: 'finds nothing',
    missing: () => context.firstUnbound(atom.from),
    compile: () => {
      const [read, find] = [context.reader(atom.from), compile()];
      const oneIsEnough = context.hasResult;
      const bind = context.matchBinder(atom.to, captured);
      return (rest) => (frame) => {
        let held = false;
        for (const region of find(read(frame), frame)) {
          if (bind(frame, region) && rest(frame)) held = true;
          if (held && oneIsEnough) break;
        }
        return held;
      };
    },
  };
}
