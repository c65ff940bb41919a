import { quote, type Problem } from '../../../syntax/problem.js';
import { placeAt } from '../../../syntax/source.js';
import { closestName } from '../../../syntax/suggest.js';
import { countsOf } from '../../../values/statistics.js';
import { variablesOf, type Program } from './ast.js';

/**
 * A warning for each rule with a variable that occurs only once. It joins and selects nothing, so if it is a typing
 * error or a word without its quotes, the rule gives too many rows. As in Prolog, a leading `_` says that it is meant.
 */
export function singletonWarnings({ source, clauses }: Program): Problem[] {
  return clauses.flatMap(({ head, body }): Problem[] => {
    const terms = body.flatMap((literal) => (literal.kind === 'atom' ? literal.args : [literal.left, literal.right]));
    const variables = variablesOf([...head.args, ...terms]).filter(({ name }) => !name.startsWith('_'));
    const counts = countsOf(variables.map(({ name }) => name));
    const singletons = variables.filter(({ name }) => counts.get(name) === 1);
    if (singletons.length === 0) return [];

    const meantBy = (name: string): string | undefined =>
      closestName(
        name,
        [...counts.keys()].filter((other) => other !== name && Math.max(name.length, other.length) > 2),
      );
    const { name, start } = singletons.findLast((variable) => meantBy(variable.name)) ?? singletons[0]!;
    const names = singletons.map((variable) => quote(variable.name)).join(', ');
    const cause =
      singletons.length === 1
        ? `the variable ${names} occurs only once in this rule, so it matches every value`
        : `the variables ${names} occur only once in this rule, so they match every value`;
    const meant = meantBy(name);
    const remedy = meant
      ? `Did you mean "${meant}" for "${name}"?`
      : 'Put text in double quotes, and write _ for a column to ignore';
    return [{ code: 'singleton-variable', at: placeAt(source, start), cause, remedy }];
  });
}
