// What each rule matched, and why one matched nothing.
import type { Problem } from '../../syntax/problem.js';
import { excerptOf, placeAt, type Source } from '../../syntax/source.js';
import { MOST_SAMPLES, type RuleOutcome, type RuleReport } from '../extractor.js';
import type { RuleRun } from './evaluate.js';
import type { CompiledRule } from './rules/rule.js';

export function outcomeOf({ matches, counts }: RuleRun): RuleOutcome {
  const failed = counts.indexOf(0);
  return { matches, stepsPassed: failed < 0 ? counts.length : failed };
}

export function silentRules(
  source: Source,
  rules: readonly CompiledRule[],
  outcomes: readonly RuleOutcome[],
): Problem[] {
  const hasMatched = ({ index }: CompiledRule): boolean => (outcomes[index]?.matches ?? 0) > 0;
  return rules.flatMap((rule) => {
    const { head, checks, index } = rule;
    const stepsPassed = outcomes[index]?.stepsPassed ?? 0;
    // With no parent instance, the warning about the parent says it all. And a fallback is there to be idle.
    const isCovered = head.options.fallback && rules.some((other) => other.head === head && hasMatched(other));
    if (hasMatched(rule) || stepsPassed === 0 || isCovered) return [];
    const { span, failure } = checks[Math.min(stepsPassed, checks.length - 1)]!;
    return {
      code: 'no-match',
      at: placeAt(source, span.start),
      cause: `the rule for "${head.name}" matched nothing: ${excerptOf(source, span)} ${failure}`,
      remedy: 'See what each step finds with wrapsmith explain',
    };
  });
}

const linkedHint = (pattern: string): string => `is another page: explain that one with --pattern ${pattern}`;

/** `isLinked` says that the rule's parent is a page that a link leads to. */
export function reportOf(
  source: Source,
  { rule, head, checks, index }: CompiledRule,
  isLinked: boolean,
  run?: RuleRun,
): RuleReport {
  const written = { line: placeAt(source, rule.start).line!, text: excerptOf(source, rule, Infinity) };
  if (!run) return { ...written, steps: [], samples: [] };
  const { base, counts, matches } = run;
  const failed = matches > 0 ? -1 : counts.indexOf(0);
  const steps = checks.slice(0, failed < 0 ? undefined : failed + 1).map(({ span, failure }, step) => ({
    text: excerptOf(source, span),
    count: counts[step]!,
    ...(step === failed && { failure: step === 0 && isLinked ? linkedHint(rule.parent.pattern.text) : failure }),
  }));
  const facts = base.relations[head.id]!.facts.filter((fact) => fact.rule === index);
  const found = head.id === 0 ? base.roots : facts.map(({ instance }) => instance.region);
  return {
    ...written,
    matches,
    steps,
    samples: matches > 0 ? found.slice(0, MOST_SAMPLES).map(({ text }) => text) : [],
  };
}
