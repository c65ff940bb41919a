import { componentsOf } from '../../../syntax/components.js';
import { errorAt } from '../../../syntax/source.js';
import type { PredicateCondition, Program, Rule } from '../syntax/ast.js';
import type { Pattern, Patterns } from './patterns.js';

/**
 * Groups of patterns that depend on one another, in the order of evaluation. `document` is left out: a page's
 * root is given, and the rules for further roots come last, since nothing on this page depends on them.
 */
export function strataOf(
  program: Program,
  patterns: Patterns,
  referencesOf: (rule: Rule) => PredicateCondition[],
): Pattern[][] {
  const dependenciesOf = ({ rules }: Pattern): Pattern[] =>
    rules
      .flatMap((rule) => [rule.parent.pattern, ...referencesOf(rule).map(({ name }) => name)])
      .map((name) => patterns.named(name))
      .filter((pattern) => pattern !== patterns.document);
  const strata = componentsOf(patterns.all.slice(1), dependenciesOf);

  for (const stratum of strata) {
    for (const rule of stratum.flatMap(({ rules }) => rules)) {
      for (const { name, negated, start } of referencesOf(rule)) {
        const obstacle = negated ? '"not"' : rule.range ? 'a range' : rule.extraction?.kind === 'subsq' && 'subsq';
        if (!obstacle || !stratum.includes(patterns.named(name))) continue;
        const cause = `"${rule.head.pattern.text}" depends on itself through "${name.text}" in a rule with ${obstacle}`;
        const remedy = `Define "${name.text}" without "${rule.head.pattern.text}", or refer to a pattern that is`;
        throw errorAt(program.source, start, 'cycle', cause, remedy);
      }
    }
  }
  return strata;
}
