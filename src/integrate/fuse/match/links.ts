// Two models judge a pair. The first sees the two items alone. The second sees their rivals too, and how the pair
// compares with the other likely pairs of the same tables.
import linkWeights from '../../../../data/models/match-link.json' with { type: 'json' };
import pairWeights from '../../../../data/models/match-pair.json' with { type: 'json' };
import { FeatureRow, Model } from '../../../analysis/model.js';
import { addToGroup, spread } from '../../../values/groups.js';
import { logistic, median, sum } from '../../../values/statistics.js';
import { candidatePairs } from './candidates.js';
import type { Comparer } from './features.js';
import { Likelihoods } from './likelihoods.js';
import { areFreelyWorded, haveOwnWords } from './wording.js';

export const pairModel = new Model('match-pair', pairWeights);
export const linkModel = new Model('match-link', linkWeights);

export interface Link {
  readonly first: number;
  readonly second: number;
  /** The estimated chance that the two are one thing. */
  readonly confidence: number;
}

export interface ScoredPair {
  readonly first: number;
  readonly second: number;
  /** The first model's log odds. */
  readonly score: number;
}

/** A pair that scores less is neither a link nor a rival. */
export const LEAST_SCORE = -5.5;
/** A pair that is further down among the choices of both its items is no link. */
const CHOICES_KEPT = 3;
/** Variants stay under the default threshold, and only the most alike are listed as doubtful. */
const MOST_FOR_VARIANTS = 0.4;
const MOST_EXAMPLES = 5000;
/** The shares in a small table stay near a default, which counts as this many items. */
const SHARE_PRIOR = 20;
const LINK_ROW = new FeatureRow();

export function scoreOf(row: FeatureRow): number {
  const probability = pairModel.probabilityOfRow(row);
  return Math.log(probability / (1 - probability));
}

/** The pairs of items that could be one thing, each with its confidence. */
export function findLinks(comparer: Comparer): Link[] {
  const pairs: ScoredPair[] = [];
  for (const [first, second] of candidatePairs(comparer.profiles)) {
    const score = scoreOf(comparer.compare(first, second));
    if (score > LEAST_SCORE) pairs.push({ first, second, score });
  }
  const wordedApart: { confidence: number }[] = [];
  let [likely, withOwnWords] = [0, 0];
  const links = Array.from(inContext(pairs, comparer), ([{ first, second }, row]) => {
    const link = { first, second, confidence: linkModel.probabilityOfRow(row) };
    if (comparer.areVariants) link.confidence *= MOST_FOR_VARIANTS;
    else if (comparer.differInWording()) wordedApart.push(link);
    if (link.confidence >= 0.5) {
      likely++;
      if (haveOwnWords(comparer.names, comparer.profiles.words)) withOwnWords++;
    }
    return link;
  });
  if (!areFreelyWorded(likely, withOwnWords)) for (const link of wordedApart) link.confidence *= MOST_FOR_VARIANTS;
  return links;
}

/** The pairs that compete for each item, and which of them win if every item has one partner in a source. */
class Contest {
  readonly winners = new Set<ScoredPair>();
  private readonly choices = new Map<number, ScoredPair[]>();
  private readonly taken = new Map<number, ScoredPair>();
  private readonly sources: readonly number[];

  constructor(bestFirst: readonly ScoredPair[], sources: readonly number[]) {
    this.sources = sources;
    for (const pair of bestFirst) {
      const seats = [this.seatOf(pair, 0), this.seatOf(pair, 1)];
      for (const seat of seats) addToGroup(this.choices, seat, pair);
      if (seats.some((seat) => this.taken.has(seat))) continue;
      for (const seat of seats) this.taken.set(seat, pair);
      this.winners.add(pair);
    }
  }

  /** The pairs that the first (0) or second (1) item has with the other's source, best first. */
  choicesOf(pair: ScoredPair, side: number): readonly ScoredPair[] {
    return this.choices.get(this.seatOf(pair, side))!;
  }

  winnerAt(pair: ScoredPair, side: number): ScoredPair | undefined {
    return this.taken.get(this.seatOf(pair, side));
  }

  /** The best other choice of one item. With `isFree`, not one whose other item is better off elsewhere. */
  rivalOf(pair: ScoredPair, side: number, isFree = false): ScoredPair | undefined {
    const item = itemOf(pair, side);
    return this.choicesOf(pair, side).find((rival) => {
      if (rival === pair || !isFree) return rival !== pair;
      const winner = this.winnerAt(rival, rival.first === item ? 1 : 0);
      return !winner || winner.score <= rival.score;
    });
  }

  private seatOf(pair: ScoredPair, side: number): number {
    return this.sources[itemOf(pair, 1 - side)]! * this.sources.length + itemOf(pair, side);
  }
}

const itemOf = ({ first, second }: ScoredPair, side: number): number => (side === 0 ? first : second);

/** The features of each pair that is worth a second look. The row is the same object each time, and the comparer holds the pair. */
export function* inContext(pairs: ScoredPair[], comparer: Comparer): Generator<[ScoredPair, FeatureRow]> {
  const { sources, sourceCount, count } = comparer.profiles;
  const contest = new Contest(
    pairs.sort((a, b) => b.score - a.score),
    sources,
  );
  const winners = [...contest.winners];
  const examples = new Map(spread(winners, MOST_EXAMPLES).map((pair) => [pair, logistic(pair.score) ** 2]));
  const misses = [...examples].flatMap(([pair, weight]) =>
    [0, 1].flatMap((side) => contest.rivalOf(pair, side) ?? []).map((rival) => ({ ...rival, weight })),
  );
  const matches = Array.from(examples, ([pair, weight]) => ({ ...pair, weight }));
  const likelihoods = new Likelihoods(comparer, matches, misses);

  // How many items of each source have a likely partner, and how many more are likely duplicates.
  const tallies = new Map([...new Set(sources)].map((source) => [source, { items: 0, partnered: 0, duplicates: 0 }]));
  for (const source of sources) tallies.get(source)!.items++;
  for (const pair of pairs) {
    for (const side of [0, 1]) {
      const tally = tallies.get(sources[itemOf(pair, side)]!)!;
      if (contest.winners.has(pair)) tally.partnered += logistic(pair.score) / Math.max(sourceCount - 1, 1);
      else if (!contest.winnerAt(pair, side) && contest.choicesOf(pair, side)[0] === pair)
        tally.duplicates += logistic(pair.score) ** 2;
    }
  }
  const likely = winners.map(({ score }) => score).filter((score) => score > 0);
  const usualScore = median([...likely, ...new Array<number>(SHARE_PRIOR / 2).fill(2)]);

  const row = LINK_ROW;
  for (const pair of pairs) {
    const ranks = [0, 1].map((side) => contest.choicesOf(pair, side).indexOf(pair));
    if (Math.min(...ranks) >= CHOICES_KEPT) continue;
    const leadsOver = (isFree: boolean): number[] =>
      [0, 1].map((side) => pair.score - (contest.rivalOf(pair, side, isFree)?.score ?? LEAST_SCORE));
    const [leads, freeLeads] = [leadsOver(false), leadsOver(true)];
    const contested = freeLeads[0]! <= freeLeads[1]! ? 0 : 1;
    const ofSources = [0, 1].map((side) => tallies.get(sources[itemOf(pair, side)]!)!);
    const { duplicates, partnered } = ofSources[1 - contested]!;
    row.clear();
    row.put('score', pair.score);
    row.put('above usual', pair.score - usualScore);
    row.put('wins', Number(contest.winners.has(pair)));
    row.put('both taken', Number([0, 1].every((side) => (contest.winnerAt(pair, side) ?? pair) !== pair)));
    row.put('least lead', Math.min(...leads));
    row.put('greatest lead', Math.max(...leads));
    row.put('least free lead', Math.min(...freeLeads));
    row.put('greatest free lead', Math.max(...freeLeads));
    row.put('rivals', sum(contest.choicesOf(pair, contested).map(({ score }) => Number(score > pair.score - 1.5))));
    row.put('overlap', Math.max(...ofSources.map((of) => (of.partnered + SHARE_PRIOR / 3) / (of.items + SHARE_PRIOR))));
    row.put('duplicates', (duplicates + 0.05 * SHARE_PRIOR) / (partnered + SHARE_PRIOR));
    row.put('one source', Number(sourceCount === 1));
    row.put('small', Number(count < 2 * SHARE_PRIOR));

    // A rival that is the same thing again takes nothing away.
    const rival = contest.rivalOf(pair, contested, true);
    const twin = rival && rival.first + rival.second - itemOf(pair, contested);
    row.put('rival is twin', twin === undefined ? 10 : scoreOf(comparer.compare(twin, itemOf(pair, 1 - contested))));

    comparer.compare(pair.first, pair.second);
    const judged = likelihoods.judge(examples.get(pair) ?? 0);
    row.put('variants', Number(comparer.areVariants));
    row.put('field evidence', judged.fields);
    row.put('field surprise', judged.worstField);
    row.put('word surprise', judged.words);
    row.put('worst word surprise', judged.worstWord);
    yield [pair, row];
  }
}
