import type { Money } from '../../../values/column.js';
import { isAggregate, type AggregateName } from '../program/ast.js';
import type { Rule } from '../program/rule.js';
import type { Binding, Context } from './context.js';
import { clash, isUnreadFigure, moneyIn, operandOf, tidyNumber, type Site } from './functions.js';
import { Join } from './join.js';
import { Relation } from './relation.js';
import { compareData, printOrder, type Datum } from './symbols.js';

/** Folds one column for all groups, which are numbered from 0. Missing values are counted, and otherwise skipped. */
interface Accumulator {
  add(group: number, datum: Datum): void;
  result(group: number): Datum;
}

function counter(): Accumulator {
  const counts: number[] = [];
  return { add: (group) => (counts[group] = (counts[group] ?? 0) + 1), result: (group) => counts[group] ?? 0 };
}

interface Total {
  sum: number;
  error: number;
  count: number;
  /** The first amount that had a currency. */
  money?: Money;
  isUnknown?: boolean;
}

/** Kahan's summation, so that a million prices add up to the cent. */
function adder(site: Site, averages: boolean): Accumulator {
  const totals: Total[] = [];
  return {
    add(group, datum) {
      const total = (totals[group] ??= { sum: 0, error: 0, count: 0 });
      const money = moneyIn(datum, site);
      const addend = (money?.amount ?? operandOf(datum, site)) - total.error;
      total.isUnknown ||= Number.isNaN(addend) ? isUnreadFigure(datum) : clash((total.money ??= money), money, site);
      if (Number.isNaN(addend)) return;
      const sum = total.sum + addend;
      total.error = sum - total.sum - addend;
      total.sum = sum;
      total.count++;
    },
    result(group) {
      const { sum = 0, count = 0, isUnknown } = totals[group] ?? {};
      return isUnknown || (averages && count === 0) ? '' : tidyNumber(averages ? sum / count : sum);
    },
  };
}

function extreme(direction: 1 | -1): Accumulator {
  const best: Datum[] = [];
  return {
    add(group, datum) {
      const old = (best[group] ??= datum);
      if (datum === '') return;
      if (old === '' || direction * (compareData(datum, old) || printOrder(datum, old)) > 0) best[group] = datum;
    },
    result: (group) => best[group] ?? '',
  };
}

const ACCUMULATORS: Readonly<Record<AggregateName, (site: Site) => Accumulator>> = {
  count: counter,
  sum: (site) => adder(site, false),
  avg: (site) => adder(site, true),
  min: () => extreme(-1),
  max: () => extreme(1),
};

/** Gives a row for each group of a rule with aggregates. Relations are sets, so a join finds no binding twice. */
export function aggregate(
  rule: Rule,
  context: Context,
  derive: (row: Int32Array, join: Join, bindings: () => Binding[]) => void,
): void {
  const join = new Join(rule, context);
  const keyTerms = rule.head.args.filter((arg) => !isAggregate(arg));
  const aggregates = rule.head.args.filter((arg) => isAggregate(arg));
  const folds = aggregates.map((call) => ({
    accumulator: ACCUMULATORS[call.name](context.siteAt(call)),
    datum: join.datumOf(call.args[0]!),
  }));
  const groups = new Relation(keyTerms.length);
  const keyOf = join.tupleOf(keyTerms);
  const members: Binding[][] = [];
  // With nothing to group by, there is a count and a sum even of no rows.
  const isTotal = keyTerms.every(({ kind }) => kind === 'constant');
  if (isTotal && aggregates.every(({ name }) => name === 'count' || name === 'sum')) groups.add(keyOf());

  join.compile(() => {
    const known = groups.size;
    const group = groups.add(keyOf());
    if (group === known) context.countRow(rule);
    for (const { accumulator, datum } of folds) accumulator.add(group, datum());
    if (context.derivations) (members[group] ??= []).push(join.binding());
  }, new Map())();

  for (let group = 0; group < groups.size; group++) {
    const key = [...groups.rowAt(group)];
    const results = folds.map(({ accumulator }) => context.symbols.idOf(accumulator.result(group)));
    const row = Int32Array.from(rule.head.args, (arg) => (isAggregate(arg) ? results : key).shift()!);
    derive(row, join, () => members[group] ?? []);
  }
}
