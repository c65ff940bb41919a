import type { FeatureRow, Weights } from '../../src/analysis/model.js';
import { candidatePairs } from '../../src/integrate/fuse/match/candidates.js';
import type { Comparer } from '../../src/integrate/fuse/match/features.js';
import { itemsOf, type Items } from '../../src/integrate/fuse/match/items.js';
import { inContext, LEAST_SCORE, pairModel, scoreOf } from '../../src/integrate/fuse/match/links.js';
import { comparerFor, matchItems } from '../../src/integrate/fuse/match/match.js';
import { groupBy } from '../../src/values/groups.js';
import { countsOf, sum } from '../../src/values/statistics.js';
import { fit, type Example } from '../fit.js';
import { directoryTables } from './directories.js';
import { productTables, TRADE_NAMES } from './products.js';
import { publishedTables } from './published.js';
import { Draws, type Tables } from './tables.js';

/** A false merge loses data, so it weighs this many missed ones. */
const FALSE_MERGE_COST = { usual: 1.1, inSmallTables: 1.5, inOneSource: 2 };
/** Real tables count for more than generated ones. */
const PUBLISHED_WEIGHT = 1.5;
/** Of the pairs that are plainly different, one in so many stands for the rest. */
const EASY_STRIDE = 5;

const signs = (sign: 1 | -1, names: string): [string, 1 | -1][] => names.split(/,\s+/).map((name) => [name, sign]);
/** Features may only count in their natural direction, which keeps the quirks of the training tables out. */
const MONOTONE = Object.fromEntries([
  ...signs(
    1,
    `cosine, containment, shared weight, shared words, shared rarest, inner cover, outer cover, inner cover with prose,
    outer cover with prose, shared code, code inside, amountNear, identifierSame, categorySame, detailSame, proseSame,
    score, above usual, wins, least lead, greatest lead, least free lead, greatest free lead, overlap, duplicates,
    rival is twin, field evidence`,
  ),
  ...signs(
    -1,
    `namesakes, inner lacks weight, outer lacks weight, inner lacks rarest, outer lacks rarest, inner lacks first word,
    outer lacks first word, inner lacks numbers, outer lacks numbers, inner lacks quantities, outer lacks quantities,
    replaces designation, replaces word, adds tier, adds marker, detailReplaced, placeClash, colour lacks, colour clash, tier lacks, tier clash, edition lacks, edition clash, condition lacks,
    condition clash, accessory lacks, accessory clash, minor clash, number clash, letter clash, quantity clash, lacks pack, made for,
    code digits differ, code clash, code lacking, amountGap, identifierOther, categoryOther, categoryClash,
    detailOther, detailLacks, detailClash, detailWordClash, both taken, rivals, one source, variants,
    field surprise, word surprise, worst word surprise`,
  ),
]);

export interface Case extends Tables {
  readonly items: Items;
  readonly comparer: Comparer;
  /** Every candidate, with the features that need no model. */
  readonly pairs: readonly { first: number; second: number; features: Float32Array; label: boolean }[];
  readonly isSame: (first: number, second: number) => boolean;
  readonly weight: number;
}

function generatedTables(): Tables[] {
  const sizes = (large: number, small: number): number[] => [
    ...Array.from({ length: large }, (_, at) => 200 + 300 * (at % 4)),
    ...Array.from({ length: small }, (_, at) => 2 + (at % 20)),
  ];
  return [
    ...TRADE_NAMES.flatMap((trade, at) =>
      sizes(20, 300).map((size, seed) => productTables(trade, new Draws(1000 * at + seed), size)),
    ),
    ...(['businesses', 'people'] as const).flatMap((origin, at) =>
      sizes(at === 0 ? 12 : 4, 200).map((size, seed) =>
        directoryTables(origin, new Draws(1000 * (at + 5) + seed), size),
      ),
    ),
  ];
}

function caseOf(tables: Tables, weight: number): Case {
  const { rows, fields } = tables;
  const items = itemsOf(
    rows.map(({ source }) => source),
    fields.map((name, at) => ({ name, values: rows.map(({ values }) => values[at]!) })),
  );
  const { chosen, comparer } = comparerFor(items);
  const isSame = (first: number, second: number): boolean =>
    rows[chosen[first]!]!.thing === rows[chosen[second]!]!.thing;
  const pairs = Array.from(candidatePairs(comparer.profiles), ([first, second]) => ({
    first,
    second,
    features: comparer.compare(first, second).copy(),
    label: isSame(first, second),
  }));
  return { ...tables, items, comparer, pairs, isSame, weight };
}

export async function loadCases(): Promise<Case[]> {
  return [
    ...(await publishedTables()).map((tables) => caseOf(tables, PUBLISHED_WEIGHT)),
    ...generatedTables().map((tables) => caseOf(tables, 1)),
  ].filter(({ pairs }) => pairs.length > 0);
}

export function fitPairs(cases: readonly Case[]): Weights {
  const { names } = cases[0]!.comparer.row;
  const cosine = names.indexOf('cosine');
  const examples = cases.flatMap(({ pairs, weight }) =>
    pairs.flatMap(({ features, label }, at): Example[] => {
      if (label || features[cosine]! > 0.45) return [{ features, label, weight }];
      return at % EASY_STRIDE === 0 ? [{ features, label, weight: weight * EASY_STRIDE }] : [];
    }),
  );
  const parameters = {
    num_iterations: 200,
    learning_rate: 0.12,
    num_leaves: 12,
    min_data_in_leaf: 50,
    feature_fraction: 0.4,
  };
  return fit(examples, { names, monotone: MONOTONE, parameters });
}

function costOf({ profiles: { sourceCount, count } }: Comparer): number {
  return FALSE_MERGE_COST[sourceCount === 1 ? 'inOneSource' : count < 50 ? 'inSmallTables' : 'usual'];
}

/** The second model learns from the answers of the first, which must be in use. */
export function fitLinks(cases: readonly Case[], pairWeights: Weights): Weights {
  pairModel.use(pairWeights);
  const pairRow = cases[0]!.comparer.row;
  const examples: Example[] = [];
  let last: FeatureRow | undefined;
  for (const { pairs, comparer, isSame, weight } of cases) {
    const scored = pairs.flatMap(({ first, second, features }) => {
      pairRow.values.set(features);
      const score = scoreOf(pairRow);
      return score > LEAST_SCORE ? [{ first, second, score }] : [];
    });
    for (const [{ first, second }, row] of inContext(scored, comparer)) {
      const label = isSame(first, second);
      examples.push({ features: (last = row).copy(), label, weight: weight * (label ? 1 : costOf(comparer)) });
    }
  }
  const parameters = { num_iterations: 100, learning_rate: 0.12, num_leaves: 12, min_data_in_leaf: 100 };
  return fit(examples, { names: last!.names, monotone: MONOTONE, parameters });
}

export interface Tally {
  readonly wanted: number;
  readonly found: number;
  readonly right: number;
}

/** Counts the pairs of rows that share a group. Two rows of one source count only where there is no other source. */
export function tallyOf({ rows }: Tables, groups: readonly (readonly number[])[]): Tally {
  const isAlone = rows.every(({ source }) => source === rows[0]!.source);
  const pairsAmong = (count: number): number => (count * (count - 1)) / 2;
  const pairsIn = (group: readonly number[]): number =>
    pairsAmong(group.length) -
    (isAlone ? 0 : sum([...countsOf(group.map((row) => rows[row]!.source)).values()].map(pairsAmong)));
  const byThing = (group: Iterable<number>): number[][] => [...groupBy(group, (row) => rows[row]!.thing).values()];
  return {
    wanted: sum(byThing(rows.keys()).map(pairsIn)),
    found: sum(groups.map(pairsIn)),
    right: sum(groups.flatMap(byThing).map(pairsIn)),
  };
}

export const testCase = (one: Case): Tally => tallyOf(one, matchItems(one.items, { threshold: 0.5 }).groups);

export function printTallies(cases: readonly Tables[], tallies: readonly Tally[]): void {
  console.log(`${''.padEnd(36)}    F1  precision  recall`);
  for (const [name, members] of groupBy(cases.keys(), (at) => `${cases[at]!.origin}, ${cases[at]!.variant}`)) {
    const total = (part: keyof Tally): number => sum(members.map((at) => tallies[at]![part]));
    const [right, found, wanted] = [total('right'), total('found'), total('wanted')];
    const figures = [(2 * right) / (found + wanted), right / found, right / wanted];
    console.log(`${name.padEnd(36)} ${figures.map((figure) => figure.toFixed(3)).join('    ')}`);
  }
}
