import { componentsOf } from '../../../syntax/components.js';
import { errorAt, type Source } from '../../../syntax/source.js';
import { isAggregate } from './ast.js';
import type { Definitions } from './resolve.js';
import { atomsOf, type Definition } from './rule.js';

/**
 * What `goal` depends on, as groups of relations that depend on one another, in the order of evaluation.
 * A cycle through a negation or an aggregate is refused anywhere in the program.
 */
export function strataOf(goal: Definition, definitions: Definitions, source: Source): Definition[][] {
  const dependenciesOf = ({ rules }: Definition): Definition[] =>
    rules.flatMap(atomsOf).map(({ name }) => definitions.get(name)!);
  for (const stratum of componentsOf(definitions.values(), dependenciesOf)) {
    const names = new Set(stratum.map(({ name }) => name));
    for (const rule of stratum.flatMap(({ rules }) => rules)) {
      const aggregates = rule.head.args.some(isAggregate);
      const atom = atomsOf(rule).find(({ name, negated }) => (negated || aggregates) && names.has(name));
      if (!atom) continue;
      const way = atom.negated ? 'the negation of' : 'an aggregate over';
      const cause = `"${rule.head.name}" depends on itself through ${way} "${atom.name}"`;
      const remedy = `Use a view here that is defined without "${rule.head.name}"`;
      throw errorAt(source, atom.start, 'unstratifiable', cause, remedy);
    }
  }
  return componentsOf([goal], dependenciesOf);
}
