// Conditional planning with sensing actions, after De Giacomo, Iocchi, Nardi and Rosati. It never looks at a page.
import { UsageError } from '../../syntax/problem.js';
import { errorAt } from '../../syntax/source.js';
import { closestName } from '../../syntax/suggest.js';
import { spellingOf, type KnowledgeBase, type Literal } from './knowledge-base.js';
import {
  after,
  canRun,
  disturbs,
  firstUnmet,
  gives,
  isSettled,
  keyOf,
  knowledgeOf,
  reachableFrom,
  stepsOf,
  type Knowledge,
  type PlanStep,
} from './steps.js';

export type AgentPlan =
  | { readonly kind: 'done' }
  | { readonly kind: 'fail' }
  | { readonly kind: 'act'; readonly action: string; readonly next: AgentPlan }
  | { readonly kind: 'sense'; readonly action: string; readonly found: AgentPlan; readonly notFound: AgentPlan };

/** A plan is a tree, so independent alternatives multiply. A state costs one for each step and fact. */
const MOST_EFFORT = 2_000_000;
const LONGEST_ROUTE = 1000;

export function planFor(base: KnowledgeBase): AgentPlan {
  const steps = stepsOf(base);
  const start = knowledgeOf(base.init, base);
  knowledgeOf(base.goal, base); // Refuses a goal that contradicts itself.
  const plan = new Planner(base, steps).planFrom(start);
  if (plan.kind === 'fail') throw unreachableGoal(base, steps, start);
  return plan;
}

class Planner {
  private readonly base: KnowledgeBase;
  private readonly steps: readonly PlanStep[];
  private readonly ordinarySteps: readonly PlanStep[];
  /** The states on the way from the start to the one in hand. Never returning to one makes plans finite. */
  private readonly path = new Set<string>();
  private effort = 0;

  constructor(base: KnowledgeBase, steps: readonly PlanStep[]) {
    this.base = base;
    this.steps = steps;
    this.ordinarySteps = steps.filter(({ senses }) => !senses);
  }

  planFrom(state: Knowledge): AgentPlan {
    if (!firstUnmet(this.base.goal, state)) return { kind: 'done' };
    this.spendOn(state);
    const key = keyOf(state);
    this.path.add(key);
    const step = this.firstStep(state, this.ordinarySteps) ?? this.firstStep(state, this.steps);
    const plan: AgentPlan = step ? this.planThrough(step, state) : { kind: 'fail' };
    this.path.delete(key);
    return plan;
  }

  private planThrough({ axiom }: PlanStep, state: Knowledge): AgentPlan {
    const action = axiom.action.value;
    const [next, notFound] = this.steps
      .filter((step) => step.axiom === axiom)
      .map((step) => this.planFrom(after(step, state)));
    return notFound ? { kind: 'sense', action, found: next!, notFound } : { kind: 'act', action, next: next! };
  }

  /** The first of the steps that begins a route to the goal from which nothing can be left out. */
  private firstStep(state: Knowledge, steps: readonly PlanStep[]): PlanStep | undefined {
    if (!this.base.goal.every(reachableFrom(state, steps))) return undefined;
    const useful = this.usefulSteps(state, steps);
    return useful.find((step) => canRun(step, state) && this.extendsToGoal([step], state, after(step, state), useful));
  }

  /** The steps that give the goal, or what such a step needs, unless that holds already and for good. */
  private usefulSteps(state: Knowledge, steps: readonly PlanStep[]): PlanStep[] {
    const wanted = new Set(this.base.goal);
    const useful = new Set<PlanStep>();
    for (const literal of wanted) {
      const { fact, holds } = literal;
      const isUndone = (step: PlanStep): boolean => !step.senses && step.effects.get(fact) === !holds;
      if (state.get(fact) === holds && !steps.some(isUndone)) continue;
      for (const step of steps.filter((other) => gives(other, literal))) {
        useful.add(step);
        for (const need of step.axiom.needs) wanted.add(need);
      }
    }
    return steps.filter((step) => useful.has(step));
  }

  /** Searches depth first for a way to finish `route`, which leads from `start` to `state`. */
  private extendsToGoal(
    route: readonly PlanStep[],
    start: Knowledge,
    state: Knowledge,
    steps: readonly PlanStep[],
  ): boolean {
    this.spendOn(state);
    const unmet = firstUnmet(this.base.goal, state);
    if (!unmet) return route.every((_, at) => !this.leadsToGoal(route.toSpliced(at, 1), start));
    const key = keyOf(state);
    if (this.path.has(key) || !this.base.goal.every(reachableFrom(state, steps))) return false;
    this.path.add(key);
    const found = stepsToTry(unmet, state, steps).some((step) =>
      this.extendsToGoal([...route, step], start, after(step, state), steps),
    );
    this.path.delete(key);
    return found;
  }

  private spendOn(state: Knowledge): void {
    this.effort += this.steps.length + state.size;
    if (this.effort > MOST_EFFORT || this.path.size > LONGEST_ROUTE) throw tooLarge(this.base);
  }

  private leadsToGoal(route: readonly PlanStep[], start: Knowledge): boolean {
    this.effort += route.length;
    const state = new Map(start);
    for (const step of route) {
      if (!canRun(step, state)) return false;
      for (const [fact, holds] of step.effects) state.set(fact, holds);
    }
    return !firstUnmet(this.base.goal, state);
  }
}

/**
 * A stubborn set (Valmari): every route can be reordered to begin with one of these steps, so the search need
 * not try steps that have nothing to do with each other in all their orders.
 */
function stepsToTry(unmet: Literal, state: Knowledge, steps: readonly PlanStep[]): PlanStep[] {
  const chosen = new Set(steps.filter((step) => gives(step, unmet)));
  for (const step of chosen) {
    // Nothing becomes unknown again.
    if (isSettled(step, state)) continue;
    const need = firstUnmet(step.axiom.needs, state);
    for (const other of steps) {
      if (need ? gives(other, need) : disturbs(step, other) || disturbs(other, step)) chosen.add(other);
    }
  }
  return [...chosen].filter((step) => canRun(step, state));
}

function tooLarge({ source }: KnowledgeBase): UsageError {
  return new UsageError({
    code: 'plan-too-large',
    at: { file: source.file },
    cause: 'the plan has too many branches to work out',
    remedy: 'Tie alternatives to one page class, so that they do not multiply, or split the goal',
  });
}

/** Follows the goal back to the first thing that nothing provides. */
function unreachableGoal(base: KnowledgeBase, steps: readonly PlanStep[], start: Knowledge): UsageError {
  const isReachable = reachableFrom(start, steps);
  const refuse = ({ start: offset }: Literal, why: string, remedy: string): UsageError =>
    errorAt(base.source, offset, 'unreachable-goal', `no plan reaches the goal: ${why}`, remedy);
  let missing = base.goal.find((literal) => !isReachable(literal));
  if (!missing) {
    const why = `each part of ${spellingOf(base.goal)} is within reach, but they or their conditions exclude each other`;
    return refuse(base.goal[0]!, why, 'Look for actions that need or give opposite facts');
  }
  const chain = new Set<string>();
  for (;;) {
    const wanted: Literal = missing;
    const name = spellingOf([wanted]);
    const needs = chain.size > 0 ? `${[...chain, name].join(' needs ')}, and ` : '';
    if (chain.has(name))
      return refuse(wanted, `${needs}that is a circle`, `Add ${name} to init, or an axiom that gives it`);
    chain.add(name);
    missing = steps
      .filter((step) => gives(step, wanted))
      .flatMap(({ axiom }) => axiom.needs)
      .find((need) => !isReachable(need));
    if (missing) continue;
    const given = [start, ...steps.map(({ effects }) => effects)].flatMap((facts) => [...facts.keys()]);
    const alike = given.includes(wanted.fact) ? undefined : closestName(wanted.fact, given);
    return refuse(
      wanted,
      `${needs}nothing gives ${name}`,
      alike ? `Did you mean "${alike}"?` : 'Add it to init, or an axiom that gives it',
    );
  }
}

/** The plan as a program, in the notation of Iocchi and Carpineto. */
export function planText(plan: AgentPlan, indent = ''): string {
  if (plan.kind === 'done') return '';
  if (plan.kind === 'fail') return `${indent}FAIL();\n`;
  const name = plan.action.toUpperCase();
  const call = `${indent}${name}();\n`;
  if (plan.kind === 'act') return call + planText(plan.next, indent);
  const [found, notFound] = [plan.found, plan.notFound].map((branch) => planText(branch, `${indent}  `));
  return `${call}${indent}if (${name}_T) {\n${found}${indent}}\n${indent}else {\n${notFound}${indent}}\n`;
}
