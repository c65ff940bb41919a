import { errorAt, type Source } from '../../../syntax/source.js';
import { closestName } from '../../../syntax/suggest.js';
import { isWildcard, variablesOf, type Term, type Variable } from './ast.js';
import { bindsOf, needsOf, type Assignment, type Literal, type Rule } from './rule.js';

/** Turns the equations that give a variable its only value into assignments, and refuses any unbound variable. */
export function makeSafe(rule: Rule, source: Source): Rule {
  const body = [...rule.body];
  const bound = new Set<string>();
  const isBound = ({ name }: Variable): boolean => bound.has(name);
  const waiting = new Set(body.keys());

  const assignmentOf = (literal: Literal): Assignment | undefined => {
    if (literal.kind !== 'comparison' || literal.comparator !== '=') return undefined;
    const { left, right, start, end } = literal;
    const assign = (variable: Term, value: Term): Assignment | undefined =>
      variable.kind === 'variable' && !isWildcard(variable) && variablesOf([value]).every(isBound)
        ? { kind: 'assignment', variable, value, start, end }
        : undefined;
    return assign(left, right) ?? assign(right, left);
  };

  while (waiting.size > 0) {
    let next = [...waiting].find((index) => needsOf(body[index]!).every(isBound));
    if (next === undefined) {
      next = [...waiting].find((index) => assignmentOf(body[index]!));
      if (next === undefined) break;
      body[next] = assignmentOf(body[next]!)!;
    }
    waiting.delete(next);
    for (const { name } of bindsOf(body[next]!)) bound.add(name);
  }

  const unbound = [...body.flatMap(needsOf), ...variablesOf(rule.head.args)].filter((variable) => !isBound(variable));
  // A variable that waits for another is no culprit.
  const promised = new Set(body.flatMap(promisesOf).map(({ name }) => name));
  const culprit = unbound.find(({ name }) => !promised.has(name)) ?? unbound[0];
  if (!culprit) return { ...rule, body };
  if (isWildcard(culprit)) {
    throw errorAt(source, culprit.start, 'unsafe-rule', '"_" has no value here', 'Use a variable that a table binds');
  }
  const alike = culprit.name.length > 2 ? closestName(culprit.name, bound) : undefined;
  const remedy = alike ? `Did you mean "${alike}"?` : 'Use it in a table or view of this rule that is not negated';
  throw errorAt(source, culprit.start, 'unsafe-rule', `nothing gives "${culprit.name}" a value`, remedy);
}

function promisesOf(literal: Literal): Variable[] {
  const isEquation = literal.kind === 'comparison' && literal.comparator === '=';
  return isEquation && literal.left.kind === 'variable' ? [literal.left] : bindsOf(literal);
}
