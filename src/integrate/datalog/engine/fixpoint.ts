import { isAggregate } from '../program/ast.js';
import { readsRow, type Definition, type Rule } from '../program/rule.js';
import { aggregate } from './aggregate.js';
import type { Binding, Context } from './context.js';
import { Join, type RowRange } from './join.js';
import type { Relation } from './relation.js';

/** A recursive relation's rows at the start of a round: those before the last round, those of it, and both. */
interface Generations {
  readonly relation: Relation;
  readonly old: RowRange;
  readonly recent: RowRange;
  readonly all: RowRange;
}

/**
 * Evaluates relations that depend on one another, semi-naively: after the rules without recursion, each round
 * joins only what involves a row of the round before. It ends with the first round that adds none.
 */
export function evaluateStratum(stratum: readonly Definition[], context: Context): void {
  const none = (): RowRange => ({ from: 0, to: 0 });
  const generations = new Map<string, Generations>(
    stratum.map(({ name }) => [
      name,
      { relation: context.relations.get(name)!, old: none(), recent: none(), all: none() },
    ]),
  );
  const steps = stratum.flatMap(({ rules }) => rules).flatMap((rule) => start(rule, generations, context));
  const members = [...generations.values()];
  while (members.some(({ relation, all }) => relation.size > all.to)) {
    for (const { relation, old, recent, all } of members) {
      old.to = recent.from = all.to;
      all.to = recent.to = relation.size;
    }
    for (const step of steps) step();
  }
}

/** Runs a rule that is not recursive. For one that is, gives what to run in each round: a join for each such atom. */
function start(rule: Rule, generations: ReadonlyMap<string, Generations>, context: Context): (() => void)[] {
  const { relation } = generations.get(rule.head.name)!;
  const derivations = context.derivations?.get(rule.head.name);
  const isGrouped = rule.head.args.some(isAggregate);
  const derive = (row: Int32Array, { variables }: Join, bindings: () => Binding[]): void => {
    const next = relation.size;
    if (relation.add(row) < next) return;
    if (!isGrouped) context.countRow(rule);
    if (derivations) derivations[next] = { rule, variables, bindings: bindings() };
  };
  if (isGrouped) {
    aggregate(rule, context, derive);
    return [];
  }

  const join = new Join(rule, context);
  const head = join.tupleOf(rule.head.args);
  const bindings = (): Binding[] => [join.binding()];
  const found = (): void => derive(head(), join, bindings);
  const recursive = rule.body.flatMap((literal, position) =>
    readsRow(literal) && generations.has(literal.name) ? { position, ...generations.get(literal.name)! } : [],
  );
  if (recursive.length === 0) join.compile(found, new Map())();
  return recursive.map(({ position: first }) => {
    const ranges = recursive.map(({ position, old, recent, all }): [number, RowRange] => [
      position,
      position < first ? old : position === first ? recent : all,
    ]);
    return join.compile(found, new Map(ranges), first);
  });
}
