// Comparisons in a rule. A variable that holds a field with a declared type is compared as that type.
import { quote } from '../../../syntax/problem.js';
import { errorAt } from '../../../syntax/source.js';
import { readColumn, type Reading, type ValueType } from '../../../values/column.js';
import { HOLDS, isOrdering, textComparison } from '../../../values/comparators.js';
import { compareQuantities, quantityOf, type Quantity } from '../../../values/compare.js';
import type { Region } from '../matching/region.js';
import { isValueType, readRegions } from '../output/values.js';
import type { Pattern } from '../program/patterns.js';
import type { Comparison, Term } from '../syntax/ast.js';
import { testGoal, type Frame, type Goal, type RuleContext } from './goal.js';

type Reader<T> = (frame: Frame) => T;

const EXAMPLES: Record<ValueType, string> = { number: '50', money: '50', date: '"2024-04-03"', duration: '"30 min"' };

/** The typed pattern that a variable is an instance of: the rule's parent, one that it refers to, or its head. */
function typedPatternOf({ rule, program }: RuleContext, term: Term): Pattern | undefined {
  if (!term.isVariable) return undefined;
  const references = rule.conditions.flatMap((condition) =>
    condition.kind === 'predicate' && !condition.negated
      ? { pattern: condition.name, instance: condition.variables.at(-1)! }
      : [],
  );
  return [rule.parent, ...references, rule.head]
    .filter(({ instance }) => instance.text === term.text)
    .map(({ pattern }) => program.patterns.find(pattern.text))
    .find((pattern) => isValueType(pattern?.options.type));
}

function textReader(context: RuleContext, term: Term): Reader<string> {
  if (!term.isVariable) return () => term.text;
  const read = context.reader(term);
  return (frame) => read(frame).text;
}

function quantityIn(type: ValueType, { value, problem }: Reading): Quantity | undefined {
  const isUnread = value === null || (problem !== undefined && typeof value === 'string');
  return isUnread ? undefined : quantityOf(type, value);
}

/** Reads a variable as `field` is read. A pattern that is complete is read as one column, as it is for the output. */
function variableReader(
  context: RuleContext,
  term: Term,
  type: ValueType,
  field: Pattern,
): Reader<Quantity | undefined> {
  const read = context.reader(term);
  const own = typedPatternOf(context, term);
  const options = own?.options ?? { locale: field.options.locale };
  const isComplete = own !== undefined && !context.isRecursive(own.name);
  return (frame) => {
    const { base, memory } = frame;
    const readAll = (regions: Region[]): [Region['key'], Reading][] =>
      readRegions(type, regions, options, base.page, base.locale).map((reading, row) => [regions[row]!.key, reading]);
    let readings = memory.get(term) as Map<Region['key'], Reading> | undefined;
    if (!readings) {
      const column = isComplete ? base.relations[own.id]!.instances.map(({ region }) => region) : [];
      memory.set(term, (readings = new Map(readAll(column))));
    }
    const region = read(frame);
    let reading = readings.get(region.key);
    if (!reading) readings.set(region.key, (reading = readAll([region])[0]![1]));
    const quantity = quantityIn(type, reading);
    // A value that is there and cannot be read may have passed, so its loss is reported, once.
    if (!quantity && reading.problem && reading.problem.code !== 'not-a-value') {
      base.warn(region, { ...reading.problem, cause: `in a comparison of "${field.label}", ${reading.problem.cause}` });
      readings.set(region.key, { value: null });
    }
    return quantity;
  };
}

function constantOf({ text }: Term, type: ValueType, { options }: Pattern): Quantity | undefined {
  const cell = { text, machine: /^-?[\d.]+$/.test(text) };
  // `"$5"` is whichever dollar the page has.
  const quantity = quantityIn(type, readColumn(type, [cell], { locale: options.locale })[0]!);
  return quantity && /^[$¥]/.test(text) ? { ...quantity, currency: null } : quantity;
}

function compileTyped(context: RuleContext, comparison: Comparison, field: Pattern): Reader<boolean> | undefined {
  const type = field.options.type as ValueType;
  const terms = [comparison.left, comparison.right];
  const misfit = terms.find((term) => !term.isVariable && !constantOf(term, type, field));
  // `X != "sold out"` is about the text.
  if (misfit && !isOrdering(comparison.operator)) return undefined;
  if (misfit) {
    const cause = `"${field.label}" is declared as ${type}, and ${quote(misfit.text)} cannot be read as that`;
    throw errorAt(context.program.source, misfit.start, 'bad-comparison', cause, `Write it like ${EXAMPLES[type]}`);
  }
  const [left, right] = terms.map((term): Reader<Quantity | undefined> => {
    if (term.isVariable)
      return variableReader(context, term, (typedPatternOf(context, term)?.options.type ?? type) as ValueType, field);
    const constant = constantOf(term, type, field);
    return () => constant;
  });
  const holds = HOLDS[comparison.operator];
  const [leftText, rightText] = terms.map((term) => textReader(context, term));
  return (frame) => {
    const [a, b] = [left!(frame), right!(frame)];
    if (a && b) return holds(compareQuantities(a, b));
    return holds(!isOrdering(comparison.operator) && leftText!(frame) === rightText!(frame) ? 0 : NaN);
  };
}

export function comparisonGoal(context: RuleContext, comparison: Comparison): Goal {
  const terms = [comparison.left, comparison.right];
  const variables = terms.filter(({ isVariable }) => isVariable);
  return testGoal(context, comparison, variables, () => {
    const field = terms.map((term) => typedPatternOf(context, term)).find(Boolean);
    const typed = field && compileTyped(context, comparison, field);
    if (typed) return typed;
    const [left, right] = terms.map((term) => textReader(context, term));
    const holds = textComparison(comparison.operator);
    return (frame) => holds(left!(frame), right!(frame));
  });
}
