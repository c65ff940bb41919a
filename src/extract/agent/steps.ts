// The knowledge base as the planner sees it: states of knowledge, and steps between them.
import { errorAt } from '../../syntax/source.js';
import type { Axiom, KnowledgeBase, Literal } from './knowledge-base.js';

/** The facts that are known, each true or false. */
export type Knowledge = ReadonlyMap<string, boolean>;

/** An action with one of its outcomes. */
export interface PlanStep {
  readonly axiom: Axiom;
  readonly effects: Knowledge;
  /** For a sensing action, both its outcomes. */
  readonly senses?: readonly Knowledge[];
}

/** The literals with all that they imply: what is of a class is of those above it, and the reverse for `not`. */
export function knowledgeOf(literals: readonly Literal[], { classes, source }: KnowledgeBase): Knowledge {
  const known = new Map<string, boolean>();
  for (const { fact, holds, start } of literals) {
    const implied = new Set([fact]);
    for (const name of implied) {
      if (known.get(name) === !holds) {
        throw errorAt(source, start, 'contradiction', `this makes ${name} both true and false`, 'Keep one of the two');
      }
      known.set(name, holds);
      for (const [narrower, wider] of classes)
        if (name === (holds ? narrower : wider)) implied.add(holds ? wider : narrower);
    }
  }
  return known;
}

/** In file order, success first. */
export function stepsOf(base: KnowledgeBase): PlanStep[] {
  return base.axioms.flatMap((axiom) => {
    const outcomes = axiom.outcomes.map((literals) => knowledgeOf(literals, base));
    return outcomes.map((effects) => ({ axiom, effects, senses: outcomes.length > 1 ? outcomes : undefined }));
  });
}

export function firstUnmet(literals: readonly Literal[], state: Knowledge): Literal | undefined {
  return literals.find(({ fact, holds }) => state.get(fact) !== holds);
}

/** Whether this is a sensing action whose outcome is known: one of the two holds already, or cannot. */
export function isSettled({ senses = [] }: PlanStep, state: Knowledge): boolean {
  return senses.some((outcome) => {
    const facts = [...outcome];
    return (
      facts.every(([fact, holds]) => state.get(fact) === holds) ||
      facts.some(([fact, holds]) => state.get(fact) === !holds)
    );
  });
}

export function canRun(step: PlanStep, state: Knowledge): boolean {
  return !firstUnmet(step.axiom.needs, state) && !isSettled(step, state);
}

export function after({ effects }: PlanStep, state: Knowledge): Knowledge {
  return new Map([...state, ...effects]);
}

export function keyOf(state: Knowledge): string {
  return [...state].sort(([a], [b]) => (a < b ? -1 : 1)).join();
}

export function gives({ effects }: PlanStep, { fact, holds }: Literal): boolean {
  return effects.get(fact) === holds;
}

/** Whether running `step` first can bar `other`, or undo what it does. */
export function disturbs(step: PlanStep, other: PlanStep): boolean {
  return (
    other.axiom.needs.some(({ fact, holds }) => step.effects.get(fact) === !holds) ||
    [...step.effects].some(
      ([fact, holds]) => other.effects.get(fact) === !holds || other.senses?.some((outcome) => outcome.has(fact)),
    )
  );
}

/** Tells which literals could come to hold if no step ever undid or barred another. It errs only towards yes. */
export function reachableFrom(state: Knowledge, steps: readonly PlanStep[]): (literal: Literal) => boolean {
  const reached = new Set([...state].map(([fact, holds]) => `${holds} ${fact}`));
  const isReached = ({ fact, holds }: Literal): boolean => reached.has(`${holds} ${fact}`);
  const waiting = new Set(steps.filter((step) => !isSettled(step, state)));
  for (let size = Infinity; waiting.size < size;) {
    size = waiting.size;
    for (const step of waiting) {
      if (!step.axiom.needs.every(isReached)) continue;
      for (const [fact, holds] of step.effects) reached.add(`${holds} ${fact}`);
      waiting.delete(step);
    }
  }
  return isReached;
}
