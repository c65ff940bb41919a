// Any monadic Datalog program to TMNF.
import { errorAt, placeAt } from '../../syntax/source.js';
import { suggest } from '../../syntax/suggest.js';
import { Body, builtInRelation, Partition } from './body.js';
import { translateXPath } from './core-xpath.js';
import type { Atom, Program, Rule } from './syntax.js';
import { BINARY_BUILT_INS, BUILT_INS, isUnaryBuiltIn, Tmnf, type Predicate } from './tmnf.js';

type Edge = readonly [name: 'firstchild' | 'nextsibling' | 'child', from: string, to: string];

function check({ source, rules, hidden }: Program): void {
  const defined = new Set(rules.map(({ head }) => head.name));
  const refuse = ({ start }: Pick<Atom, 'start'>, code: string, cause: string, remedy: string): never => {
    throw errorAt(source, start, code, cause, remedy);
  };
  const unknown = (atom: Pick<Atom, 'name' | 'start'>, known: readonly string[]): never =>
    refuse(atom, 'unknown-name', `no rule defines "${atom.name}"`, suggest(atom.name, [...defined, ...known]));

  for (const predicate of hidden) if (!defined.has(predicate.name)) unknown(predicate, []);
  for (const { head, body } of rules) {
    if (isUnaryBuiltIn(head.name) || BUILT_INS.includes(head.name)) {
      refuse(head, 'bad-head', `"${head.name}" is built in`, 'Choose another name');
    }
    if (!body.some(({ variables }) => variables.includes(head.variables[0]!))) {
      refuse(head, 'unbound-variable', "the head's variable is not in the body", 'Use it in an atom of the body');
    }
    for (const atom of body) {
      const { name, variables, negated, query } = atom;
      const isBinary = BINARY_BUILT_INS.includes(name);
      if (!isBinary && !query && !isUnaryBuiltIn(name) && !defined.has(name))
        unknown(atom, [...BUILT_INS, 'label_TAG']);
      if (variables.length !== (isBinary ? 2 : 1)) {
        refuse(
          atom,
          'wrong-arity',
          `"${name}" takes ${isBinary ? 'two variables' : 'one variable'}`,
          `Write ${name}(${isBinary ? 'y, x' : 'x'})`,
        );
      }
      if (negated && !isUnaryBuiltIn(name)) {
        refuse(
          atom,
          'bad-negation',
          'only built-in tests of one variable can be negated',
          'Say it with xpath("//*[not(…)]", x)',
        );
      }
    }
  }
}

/** Joins the variables that must be one node, since a node has one parent, first child and sibling on each side. */
function forcedEqual(edges: readonly Edge[]): Partition {
  const [same, siblings] = [new Partition(), new Partition()];
  for (const [name, from, to] of edges) if (name === 'nextsibling') siblings.join(from, to);
  for (let changed = true; changed;) {
    changed = false;
    const functions = new Map<string, string>();
    const assign = (key: string, value: string): void => {
      const earlier = functions.get(key) ?? value;
      functions.set(key, value);
      siblings.join(earlier, value);
      changed = same.join(earlier, value) || changed;
    };
    for (const [name, from, to] of edges) {
      if (name !== 'child') assign(`${name} of ${same.find(from)}`, to);
      assign(name === 'nextsibling' ? `before ${same.find(to)}` : `parent of ${siblings.find(to)}`, from);
    }
  }
  return same;
}

/** Leaves one edge into each variable, and one from a parent to each chain of siblings. Nothing, if no tree fits. */
function spanningEdges(edges: readonly Edge[]): Edge[] | undefined {
  const chains = new Partition();
  const kept = new Map<string, Edge>();
  for (const edge of edges) {
    if (edge[0] !== 'nextsibling') continue;
    chains.join(edge[1], edge[2]);
    kept.set(`before ${edge[2]}`, edge);
  }
  for (const edge of edges) {
    const [name, , to] = edge;
    if (name === 'firstchild' && kept.has(`before ${to}`)) return undefined;
    const key = `parent of ${chains.find(to)}`;
    if (name === 'firstchild' || (name === 'child' && !kept.has(key))) kept.set(key, edge);
  }
  return [...kept.values()];
}

function rewriteRule(tmnf: Tmnf, { source }: Program, { head, body: atoms }: Rule): Predicate {
  const written = atoms
    .filter(({ variables }) => variables.length === 2)
    .map(({ name, variables }) => [name, ...variables] as unknown as Edge);
  const same = forcedEqual(written);
  const edges = spanningEdges(written.map(([name, from, to]) => [name, same.find(from), same.find(to)]));
  const body = new Body(tmnf);
  for (const { name, variables, negated, query, start } of atoms) {
    if (variables.length === 2) continue;
    const variable = same.find(variables[0]!);
    if (query)
      body.test(
        variable,
        translateXPath(tmnf, query, () => placeAt(source, start)),
      );
    else body.test(variable, isUnaryBuiltIn(name) ? tmnf.builtIn(name, negated) : tmnf.named(name));
  }
  // A cycle that is left would put a node above or before itself.
  const isSatisfiable = edges?.every(([name, from, to]) => body.relate(from, to, builtInRelation(tmnf, name)));
  return isSatisfiable ? body.solve(same.find(head.variables[0]!)) : tmnf.nowhere();
}

export function toTmnf(program: Program): Tmnf {
  check(program);
  const tmnf = new Tmnf();
  for (const { head } of program.rules) tmnf.named(head.name);
  for (const rule of program.rules) tmnf.define(tmnf.named(rule.head.name), rewriteRule(tmnf, program, rule));
  return tmnf;
}
