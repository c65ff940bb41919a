// Why a rule gave nothing. Each way from a rule's start to one of its values is judged on its own.
import type { Problem } from '../../syntax/problem.js';
import { excerptOf, placeAt, type Source } from '../../syntax/source.js';
import { MOST_SAMPLES, type RuleOutcome, type RuleReport } from '../extractor.js';
import type { CompiledRule, Walk } from './evaluate.js';
import { leavesOf } from './nsl.js';
import type { Path, Rule } from './syntax.js';

/** The points on that way at which it can break. */
export type Branch = readonly { readonly start: number; readonly failure: string }[];

export function branchesOf({ path, conditions }: Rule): Branch[] {
  const placed = new Set<unknown>();
  function branchesFrom({ steps, end }: Path, before: Branch): Branch[] {
    const way = [...before];
    for (const { start, tag, index } of steps) {
      way.push({ start, failure: `this step finds no ${tag}` });
      for (const condition of conditions) {
        const last = condition.path.steps.findLast((step) => step.index.variable)?.index.variable;
        if (placed.has(condition) || (last !== undefined && last !== index.variable)) continue;
        placed.add(condition);
        const check = { start: condition.testStart, failure: 'this condition never holds' };
        if (last === undefined) way.unshift(check);
        else way.push(check);
      }
    }
    if (end.kind === 'fork') return end.branches.flatMap((branch) => branchesFrom(branch, way));
    return [[...way, { start: end.start, failure: 'this value is null on every node' }]];
  }
  return branchesFrom(path, []);
}

export function outcomeOf(branch: Branch, reached: ReadonlySet<number>): RuleOutcome {
  const failed = branch.findIndex(({ start }) => !reached.has(start));
  return failed < 0 ? { matches: 1, stepsPassed: branch.length } : { matches: 0, stepsPassed: failed };
}

export function silentBranches(
  source: Source,
  branches: readonly Branch[],
  outcomes: readonly RuleOutcome[],
): Problem[] {
  const breaks = outcomes.flatMap(({ stepsPassed }, index) => branches[index]![stepsPassed] ?? []);
  return [...new Set(breaks)].map(({ start, failure }) => ({
    code: 'no-match',
    at: placeAt(source, start),
    cause: `a rule matched nothing: ${failure}`,
    remedy: 'See the HEL path of what you want with wrapsmith select --paths',
  }));
}

export function reportOf(source: Source, { rule, evaluate }: CompiledRule, walk: Walk | undefined): RuleReport {
  const text = excerptOf(
    { ...source, text: source.text.replace(/(?<=\s)\/\/.*/g, (comment) => ' '.repeat(comment.length)) },
    rule,
    Infinity,
  );
  const line = placeAt(source, rule.start).line!;
  if (!walk) return { line, text, steps: [], samples: [] };
  const leaves = leavesOf(evaluate(walk));
  const breaks = branchesOf(rule).flatMap((branch) => branch[outcomeOf(branch, walk.reached).stepsPassed] ?? []);
  const steps = [...new Set(breaks)].map(({ start, failure }) => {
    const { line, column } = placeAt(source, start);
    return { text: `at ${line}:${column},`, count: 0, failure };
  });
  return { line, text, matches: leaves.length, steps, samples: leaves.slice(0, MOST_SAMPLES).map(({ text }) => text) };
}
