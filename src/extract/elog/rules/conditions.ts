import { labelOf } from '../../../analysis/labels.js';
import { compileRegex } from '../../../syntax/regex.js';
import { indexContexts, type FindNearest } from '../matching/distance.js';
import { compileContext, variablesOfContext } from '../matching/element-path.js';
import type { Region } from '../matching/region.js';
import {
  ANONYMOUS,
  type Condition,
  type ContainsCondition,
  type ContextCondition,
  type LabelCondition,
  type Variable,
} from '../syntax/ast.js';
import { comparisonGoal } from './comparisons.js';
import { searchGoal, testGoal, type Frame, type Goal, type RuleContext } from './goal.js';
import { predicateGoal } from './predicates.js';

export function conditionGoal(context: RuleContext, condition: Condition): Goal {
  switch (condition.kind) {
    case 'context':
      return contextGoal(context, condition);
    case 'contains':
      return containsGoal(context, condition);
    case 'labelled':
      return labelGoal(context, condition);
    case 'comparison':
      return comparisonGoal(context, condition);
    case 'predicate':
      return predicateGoal(context, condition);
  }
}

/** The named variables of a condition. */
export function variablesOf(condition: Condition): Variable[] {
  const variables = (): readonly (Variable | undefined)[] => {
    switch (condition.kind) {
      case 'context':
        return [
          condition.within,
          condition.target,
          condition.found,
          condition.distance,
          ...variablesOfContext(condition.context),
        ];
      case 'contains':
        return [condition.target, condition.found, ...variablesOfContext(condition.context)];
      case 'labelled':
        return [condition.target];
      case 'comparison':
        return [condition.left, condition.right].filter(({ isVariable }) => isVariable);
      case 'predicate':
        return condition.variables;
    }
  };
  return variables().filter((variable): variable is Variable => variable !== undefined && variable.text !== ANONYMOUS);
}

function contextGoal(context: RuleContext, condition: ContextCondition): Goal {
  const { side, negated, min, max } = condition;
  return testGoal(context, condition, [condition.within, condition.target], () => {
    const [readWithin, readTarget] = [context.reader(condition.within), context.reader(condition.target)];
    const find = compileContext(condition.context, context);

    function nearestContext(frame: Frame): ReturnType<FindNearest> {
      const within = readWithin(frame);
      let latest = frame.memory.get(condition) as { within: Region; findNearest: FindNearest } | undefined;
      if (latest?.within !== within) {
        latest = { within, findNearest: indexContexts(within, find(within, frame.counts), side) };
        frame.memory.set(condition, latest);
      }
      const nearest = latest.findNearest(readTarget(frame), min);
      return nearest && nearest.distance <= max ? nearest : undefined;
    }

    if (negated) return (frame) => nearestContext(frame) === undefined;
    const bind = context.matchBinder(condition.found, variablesOfContext(condition.context));
    const bindDistance = context.binder(condition.distance);
    return (frame) => {
      const nearest = nearestContext(frame);
      return (
        nearest !== undefined &&
        bind(frame, nearest.region) &&
        bindDistance(frame, nearest.region.computed(String(nearest.distance)))
      );
    };
  });
}

function containsGoal(context: RuleContext, condition: ContainsCondition): Goal {
  const { target, found, negated } = condition;
  const captured = variablesOfContext(condition.context);
  const find = compileContext(condition.context, context);
  if (!negated && (captured.length > 0 || (found && found.text !== ANONYMOUS))) {
    return searchGoal(
      context,
      { ...condition, from: target, to: found },
      captured,
      () => (from, frame) => find(from, frame.counts),
    );
  }
  return testGoal(context, condition, [target], () => {
    const read = context.reader(target);
    return (frame) => find(read(frame), frame.counts).length > 0 !== negated;
  });
}

function labelGoal(context: RuleContext, condition: LabelCondition): Goal {
  const { target, regex, negated } = condition;
  const label = compileRegex(regex.text.replace(/^(?:\(\?i\))?/, '(?i)'), {
    whole: true,
    at: () => context.placeOf(regex),
  });
  return testGoal(context, condition, [target], () => {
    const read = context.reader(target);
    return (frame) => {
      const { scope, first } = read(frame);
      return label.test(labelOf(scope.page.tree, first)) !== negated;
    };
  });
}
