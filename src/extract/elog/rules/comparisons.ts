// Comparisons in a rule. A variable that holds a field with a declared type is compared as that type.
import type { Page } from '../../../page/page.js';
import { quote } from '../../../syntax/problem.js';
import { errorAt, type Source } from '../../../syntax/source.js';
import { readColumn, type Reading, type ValueType } from '../../../values/column.js';
import { HOLDS, isOrdering, textComparison } from '../../../values/comparators.js';
import { compareQuantities, quantityOf, type Quantity } from '../../../values/compare.js';
import type { Region } from '../matching/region.js';
import { isValueType, readRegions, rawValueOf } from '../output/values.js';
import type { Pattern } from '../program/patterns.js';
import { directivesOf, type Comparison, type Program, type Term } from '../syntax/ast.js';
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

function constantOf({ text }: Pick<Term, 'text'>, type: ValueType, { options }: Pattern): Quantity | undefined {
  const cell = { text, machine: /^-?[\d.]+$/.test(text) };
  // `"$5"` is whichever dollar the page has.
  const quantity = quantityIn(type, readColumn(type, [cell], { locale: options.locale })[0]!);
  return quantity && /^[$¥]/.test(text) ? { ...quantity, currency: null } : quantity;
}

function misfitError(source: Source, { text, start }: Pick<Term, 'text' | 'start'>, field: Pattern): Error {
  const type = field.options.type as ValueType;
  const cause = `"${field.label}" is declared as ${type}, and ${quote(text)} cannot be read as that`;
  return errorAt(source, start, 'bad-comparison', cause, `Write it like ${EXAMPLES[type]}`);
}

function compileTyped(context: RuleContext, comparison: Comparison, field: Pattern): Reader<boolean> | undefined {
  const type = field.options.type as ValueType;
  const terms = [comparison.left, comparison.right];
  const misfit = terms.find((term) => !term.isVariable && !constantOf(term, type, field));
  // `X != "sold out"` is about the text.
  if (misfit && !isOrdering(comparison.operator)) return undefined;
  if (misfit) throw misfitError(context.program.source, misfit, field);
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

/** Tells for each of a field's matches on a page whether it passes the tests of the option `keep`. */
export type KeepTest = (regions: readonly Region[], page: Page, locale?: string) => boolean[];

function keepTestOf(source: Source, start: number, field: Pattern): KeepTest {
  const { options } = field;
  const type = isValueType(options.type) ? options.type : undefined;
  const tests = options.keep!.map(({ operator, value: text }) => {
    const constant = type && constantOf({ text }, type, field);
    if (type && !constant && isOrdering(operator)) throw misfitError(source, { text, start }, field);
    const holdsOfText = textComparison(operator);
    return (region: Region, quantity: Quantity | undefined): boolean =>
      constant
        ? HOLDS[operator](quantity ? compareQuantities(quantity, constant) : NaN)
        : holdsOfText(rawValueOf(region, options) ?? '', text);
  });
  return (regions, page, locale) => {
    const readings = type && regions.length > 0 ? readRegions(type, regions, options, page, locale) : [];
    return regions.map((region, row) => tests.every((test) => test(region, type && quantityIn(type, readings[row]!))));
  };
}

/** `valued` are the patterns that give a value. */
export function keepTestsOf(
  program: Program,
  all: readonly Pattern[],
  valued: ReadonlySet<Pattern>,
): Map<Pattern, KeepTest> {
  const tests = new Map<Pattern, KeepTest>();
  for (const { name, label, start } of directivesOf(program, 'field').filter(({ options }) => options.keep)) {
    const named = all.filter((pattern) => pattern.name === name.text);
    for (const field of named.length > 0 ? named : all.filter((pattern) => pattern.label === name.text)) {
      if (label || field.options.labels || !valued.has(field)) {
        const cause = `"${field.label}" puts no value of its own into the record, so "keep" has nothing to compare`;
        throw errorAt(program.source, start, 'bad-comparison', cause, 'Put "keep" on a plain field that is not hidden');
      }
      tests.set(field, keepTestOf(program.source, start, field));
    }
  }
  return tests;
}
