// Matching without training data. Pairs that are each other's first choice stand in for matches, and their
// runners-up for near misses. From these the weights of the signs are learned anew for the tables at hand.
import { addToGroup } from '../../../values/groups.js';
import { logistic } from '../../../values/statistics.js';
import { candidatePairs } from './candidates.js';
import { fitWeights, weightedSum, type Example } from './logistic.js';
import { Profiles, type Item } from './profiles.js';
import { LEAD, Signs, SIMILARITY } from './signs.js';

/**
 * `mutual`: each is the other's first choice. `leftover`: both were still free when their turn came.
 * `duplicate`: one's first choice already has a partner in its source.
 */
type Standing = 'mutual' | 'leftover' | 'duplicate';

export interface Link {
  readonly first: number;
  readonly second: number;
  /** The estimated chance that the two are one thing. */
  confidence: number;
  standing?: Standing;
}

interface Pair extends Link {
  readonly signs: number[];
  readonly ofFirst: Choices;
  readonly ofSecond: Choices;
  logOdds: number;
}

/** One item's candidates in one source, best first. */
interface Choices {
  readonly source: number;
  readonly pairs: Pair[];
  isTaken: boolean;
}

/** The share of pairs of each standing that are expected to be true, until the tables show their own. */
const EXPECTED_SHARES: Record<Standing, number> = { mutual: 0.6, leftover: 0.3, duplicate: 0.03 };
/** A source on its own has fewer duplicates than two sources have in common. */
const EXPECTED_SHARE_ALONE = 0.05;
/** That expectation counts as this many pairs. */
const EXPECTATION_STRENGTH = 10;
const GREATEST_SHARE = 0.98;
const SHARE_ROUNDS = 20;
const LEARNING_ROUNDS = 3;
const MOST_EXAMPLES = 3000;
const LEAST_EXAMPLE_CONFIDENCE = 0.7;
/** Stands for the next candidates where a table is too small to have any. */
const BACKGROUND_SIMILARITY = 0.4;
/** Candidates further down than this only served to measure the lead of those before them. */
const CHOICES_KEPT = 3;

/** The pairs of items that could be one thing, each with its confidence. Sources are numbered from 0. */
export function findLinks(items: readonly Item[], sourceCount: number): Link[] {
  const profiles = new Profiles(items);
  const signs = new Signs(profiles);
  const pairs = comparePairs(profiles, signs, sourceCount);
  let links = judge(pairs, signs.priorWeights, sourceCount);
  for (let round = 0; round < LEARNING_ROUNDS; round++) {
    links = judge(pairs, fitWeights(examplesAmong(links), signs.priorWeights), sourceCount);
  }
  return links;
}

function comparePairs(profiles: Profiles, signs: Signs, sourceCount: number): Pair[] {
  const choices = new Map<number, Choices>();
  const choicesOf = (item: number, other: number): Choices => {
    const key = item * sourceCount + profiles.items[other]!.source;
    const { source } = profiles.items[item]!;
    return choices.get(key) ?? choices.set(key, { source, pairs: [], isTaken: false }).get(key)!;
  };
  for (const [first, second] of candidatePairs(profiles, sourceCount)) {
    const [ofFirst, ofSecond] = [choicesOf(first, second), choicesOf(second, first)];
    const pair = { first, second, signs: signs.of(first, second), ofFirst, ofSecond, logOdds: 0, confidence: 0 };
    ofFirst.pairs.push(pair);
    ofSecond.pairs.push(pair);
  }
  const kept = new Set<Pair>();
  for (const { pairs } of choices.values()) {
    pairs.sort((a, b) => b.signs[SIMILARITY]! - a.signs[SIMILARITY]!);
    const similarityAt = (rank: number): number => pairs[rank]?.signs[SIMILARITY] ?? BACKGROUND_SIMILARITY;
    pairs.forEach((pair, rank) => {
      // Each of the two items gives half.
      pair.signs[LEAD]! += (similarityAt(rank) - (similarityAt(rank + 1) + similarityAt(rank + 2)) / 2) / 2;
      if (rank < CHOICES_KEPT) kept.add(pair);
    });
  }
  return [...kept];
}

/** Gives items their partners, best pairs first, and returns the pairs that have a standing. */
function judge(pairs: Pair[], weights: readonly number[], sourceCount: number): Pair[] {
  for (const pair of pairs) {
    pair.logOdds = weightedSum(weights, pair.signs);
    pair.confidence = pair.ofFirst.pairs.length = pair.ofSecond.pairs.length = 0;
    pair.ofFirst.isTaken = pair.ofSecond.isTaken = false;
  }
  const classes = new Map<string, Pair[]>();
  for (const pair of pairs.sort((a, b) => b.logOdds - a.logOdds)) {
    const { ofFirst, ofSecond } = pair;
    const choosers = [ofFirst, ofSecond].filter((choices) => choices.pairs.push(pair) === 1);
    if (!ofFirst.isTaken && !ofSecond.isTaken) {
      pair.standing = choosers.length === 2 ? 'mutual' : 'leftover';
      ofFirst.isTaken = ofSecond.isTaken = true;
    } else if (choosers.length > 0) pair.standing = 'duplicate';
    else continue;
    // One source may be full of duplicates and another free of them.
    const name = pair.standing === 'duplicate' ? `duplicate in ${choosers[0]!.source}` : pair.standing;
    addToGroup(classes, name, pair);
  }
  for (const members of classes.values()) {
    const expected = EXPECTED_SHARES[members[0]!.standing!];
    settleConfidences(members, sourceCount > 1 ? expected : Math.min(expected, EXPECTED_SHARE_ALONE));
  }
  return [...classes.values()].flat();
}

/** Expectation maximisation of the share of true pairs: the more there are, the less each has to prove. */
function settleConfidences(pairs: readonly Pair[], expected: number): void {
  let share = expected;
  for (let round = 0; round < SHARE_ROUNDS; round++) {
    const priorLogOdds = Math.log(share / (1 - share));
    let sum = expected * EXPECTATION_STRENGTH;
    for (const pair of pairs) sum += pair.confidence = logistic(pair.logOdds + priorLogOdds);
    share = Math.min(sum / (pairs.length + EXPECTATION_STRENGTH), GREATEST_SHARE);
  }
}

function examplesAmong(links: readonly Pair[]): Example[] {
  const sure = links.filter(
    ({ standing, confidence }) => standing === 'mutual' && confidence > LEAST_EXAMPLE_CONFIDENCE,
  );
  const stride = Math.ceil(sure.length / MOST_EXAMPLES);
  return sure
    .filter((_, at) => at % stride === 0)
    .flatMap((pair) => {
      const runnersUp = [pair.ofFirst, pair.ofSecond].flatMap(
        ({ pairs }) => pairs.find(({ confidence }) => confidence < 0.5) ?? [],
      );
      if (runnersUp.length === 0) return [];
      const misses = runnersUp.map(({ signs }) => ({ signs, isMatch: false, weight: 1 / runnersUp.length }));
      return [{ signs: pair.signs, isMatch: true, weight: 1 }, ...misses];
    });
}
