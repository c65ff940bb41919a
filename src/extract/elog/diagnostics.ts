// Why a rule matched nothing.
import type { Problem } from '../../syntax/problem.js';
import { placeAt, type Source } from '../../syntax/source.js';
import type { RuleOutcome } from '../extractor.js';
import type { RuleRun } from './evaluate.js';
import type { CompiledRule } from './rules/rule.js';
import type { Span } from './syntax/ast.js';

const LONGEST_EXCERPT = 80;

export function excerptOf({ text }: Source, { start, end }: Span): string {
  const excerpt = text.slice(start, end).replace(/\s+/g, ' ');
  return excerpt.length > LONGEST_EXCERPT ? `${excerpt.slice(0, LONGEST_EXCERPT - 1)}…` : excerpt;
}

export function outcomeOf({ matches, tally }: RuleRun): RuleOutcome {
  const failed = tally.indexOf(0);
  return { matches, stepsPassed: failed < 0 ? tally.length : failed };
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
