import { errorAt } from '../../../syntax/source.js';
import type { Fact } from '../instance-base.js';
import { compareRegions } from '../matching/order.js';
import type { Region } from '../matching/region.js';
import { fetches, type Pattern } from '../program/patterns.js';
import { ANONYMOUS, type Condition, type Rule, type Variable } from '../syntax/ast.js';
import { conditionGoal, variablesOf } from './conditions.js';
import { extractionGoal } from './extractions.js';
import type { Check, Frame, Goal, Rest, RuleContext } from './goal.js';
import { endConditionsOf, sequenceGoal } from './sequences.js';

export interface CompiledRule {
  /** Its place in the program. */
  readonly index: number;
  readonly rule: Rule;
  readonly head: Pattern;
  readonly parent: Pattern;
  /** From "the parent has an instance" to "it is in the range". */
  readonly checks: readonly Check[];
  /** Adds what the rule finds, given one fact about its parent pattern, to `frame.found`. */
  search(frame: Frame, fact: Fact): void;
  /** What is kept of all that was found under one parent, in document order. */
  keep(frame: Frame): Region[];
}

/** Orders goals so that each finds its inputs bound, which is why the order of writing never matters. */
function plan(context: RuleContext, goals: readonly Goal[], last: () => Rest): Rest {
  const waiting = [...goals];
  const planned: { link: (rest: Rest) => Rest; check: number }[] = [];
  while (waiting.length > 0) {
    const ready = waiting.filter((goal) => !goal.missing());
    const goal = ready.find((each) => !each.enumerates?.()) ?? ready[0];
    if (!goal) throw unboundError(context, waiting.at(-1)!.missing()!);
    waiting.splice(waiting.indexOf(goal), 1);
    planned.push({ link: goal.compile(), check: context.addCheck(goal.span, goal.failure) });
  }
  return planned.reduceRight<Rest>(
    (rest, { link, check }) =>
      link((frame) => {
        frame.counts[check]!++;
        return rest(frame);
      }),
    last(),
  );
}

function unboundError({ program, rule }: RuleContext, { text, start }: Variable): Error {
  const cause =
    text === ANONYMOUS ? '_ stands for no value, and one is needed here' : `nothing binds the variable ${text}`;
  const remedy = `Use ${rule.head.parent.text} or ${rule.head.instance.text}, or bind a variable with \\var[Y], contains, before or after`;
  return errorAt(program.source, start, 'unbound-variable', cause, remedy);
}

/** The extraction comes last, so that conditions on the parent alone are tested once and not for each match. */
function goalsOf(context: RuleContext): Goal[] {
  const { rule, program } = context;
  const { extraction, conditions } = rule;
  const goalsFor = (chosen: readonly Condition[]): Goal[] =>
    chosen.map((condition) => conditionGoal(context, condition));
  if (!extraction) return goalsFor(conditions);

  const acrossPages = fetches(rule) && conditions.flatMap(variablesOf).find(({ text }) => text === extraction.to.text);
  if (acrossPages) {
    const remedy = `Test it in a rule of its own: good(S, X) <- ${rule.head.pattern.text}(S, X), contains(X, …)`;
    throw errorAt(
      program.source,
      acrossPages.start,
      'across-pages',
      'a condition cannot look into another page',
      remedy,
    );
  }
  if (extraction.kind !== 'subsq')
    return [...afterExtraction(context, conditions), extractionGoal(context, extraction)];
  const ends = endConditionsOf(rule, extraction);
  const others = conditions.filter((condition) => !ends.before.includes(condition) && !ends.after.includes(condition));
  const compileEnd = (chosen: readonly Condition[]): Rest => plan(context, goalsFor(chosen), () => () => true);
  return [...afterExtraction(context, others), sequenceGoal(context, extraction, ends, compileEnd)];
}

/** Only the extraction binds the result, so a condition that mentions it waits for that. */
function afterExtraction(context: RuleContext, conditions: readonly Condition[]): Goal[] {
  return conditions.map((condition) => {
    const goal = conditionGoal(context, condition);
    const results = variablesOf(condition).filter(({ text }) => text === context.rule.head.instance.text);
    return { ...goal, missing: () => context.firstUnbound(...results) ?? goal.missing() };
  });
}

function distinctInOrder(regions: Region[]): Region[] {
  let index = 1;
  while (index < regions.length && compareRegions(regions[index - 1]!, regions[index]!) < 0) index++;
  if (index >= regions.length) return regions;
  return [...new Map(regions.map((region) => [region.key, region])).values()].sort(compareRegions);
}

function inRange(regions: Region[], { from, to }: NonNullable<Rule['range']>): Region[] {
  const indexOf = (position: number): number => (position > 0 ? position - 1 : regions.length + position);
  return regions.slice(Math.max(0, indexOf(from)), Math.max(0, indexOf(to) + 1));
}

export function compileRule(context: RuleContext, index: number): CompiledRule {
  const { rule, program, checks } = context;
  const { patterns } = program;
  const [head, parent] = [patterns.named(rule.head.pattern), patterns.named(rule.parent.pattern)];
  const parentCheck = context.addCheck(rule.parent, 'has no instance');
  const [bindOuter, bindInner] = [context.binder(rule.parent.parent), context.binder(rule.parent.instance)];
  const body = plan(context, goalsOf(context), () => {
    const read = context.reader(rule.head.instance);
    return (frame) => frame.found.push(read(frame)) > 0;
  });
  const rangeCheck = rule.range && context.addCheck(rule.range, 'keeps none of the matches');
  return {
    index,
    rule,
    head,
    parent,
    checks,
    search(frame, fact) {
      frame.counts[parentCheck]!++;
      if (bindOuter(frame, fact.parent.region) && bindInner(frame, fact.instance.region)) body(frame);
    },
    keep({ found, counts }) {
      if (!rule.range) return distinctInOrder(found);
      const kept = inRange(distinctInOrder(found), rule.range);
      counts[rangeCheck!]! += kept.length;
      return kept;
    },
  };
}
