// What the tables at hand show of themselves, with no labels: how their true pairs tend to differ. Pairs that are each
// other's first choice stand in for true ones, and their runners-up for near misses (after Fellegi and Sunter).
import type { Comparer } from './features.js';
import { MISSING, TOP_LEVEL } from './fields.js';

/** A pair, and how far it counts as an example. */
export interface Example {
  readonly first: number;
  readonly second: number;
  readonly weight: number;
}

const LEVELS = TOP_LEVEL + 1;
/** So many imagined pairs hold an estimate near its default, so that a small table shows little. */
const FIELD_PRIOR = 10;
const WORD_PRIOR = 2;
const DEFAULT_DROP_RATE = 0.25;

/** How often one side's words stand in a true pair, and how often its partner then lacks them. */
class DropRates {
  private readonly seen: Float32Array;
  private readonly dropped: Float32Array;
  private readonly byKind = new Map<string, { seen: number; dropped: number }>();

  constructor(wordCount: number) {
    this.seen = new Float32Array(wordCount);
    this.dropped = new Float32Array(wordCount);
  }

  count(word: number, kind: string, isDropped: boolean, weight: number): void {
    const ofKind = this.byKind.get(kind) ?? this.byKind.set(kind, { seen: 0, dropped: 0 }).get(kind)!;
    this.seen[word]! += weight;
    ofKind.seen += weight;
    if (!isDropped) return;
    this.dropped[word]! += weight;
    ofKind.dropped += weight;
  }

  /** `own` is what the pair in question added itself, which is no evidence for it. */
  rateOf(word: number, kind: string, own: number): number {
    const { seen, dropped } = this.byKind.get(kind) ?? { seen: 0, dropped: 0 };
    const usual = (Math.max(dropped - own, 0) + FIELD_PRIOR * DEFAULT_DROP_RATE) / (seen + FIELD_PRIOR);
    return (Math.max(this.dropped[word]! - own, 0) + WORD_PRIOR * usual) / (this.seen[word]! - own + WORD_PRIOR);
  }
}

export class Likelihoods {
  private readonly comparer: Comparer;
  /** For each field and level of agreement, the weight of the examples that have it. */
  private readonly matches: Float32Array[];
  private readonly misses: Float32Array[];
  private readonly dropRates: readonly DropRates[];

  constructor(comparer: Comparer, matches: readonly Example[], misses: readonly Example[]) {
    const { fields, words } = (this.comparer = comparer).profiles;
    this.dropRates = [new DropRates(words.length), new DropRates(words.length)];
    const countLevels = (examples: readonly Example[], also?: (weight: number) => void): Float32Array[] => {
      const counts = fields.map(() => new Float32Array(LEVELS));
      for (const { first, second, weight } of examples) {
        comparer.compare(first, second);
        comparer.levels.forEach((level, field) => level !== MISSING && (counts[field]![level]! += weight));
        also?.(weight);
      }
      return counts;
    };
    this.misses = countLevels(misses);
    this.matches = countLevels(matches, (weight) =>
      comparer.names.sides.forEach(({ words: own, lacking }, side) => {
        for (const word of own) this.dropRates[side]!.count(word, this.kindOf(word), lacking.includes(word), weight);
      }),
    );
  }

  /**
   * Of the pair that was compared last: the log likelihood ratio of its fields, and how unusual in a true pair its
   * worst field is, its lacking words are, and the worst of those. `own` is its weight among the examples.
   */
  judge(own: number): { fields: number; worstField: number; words: number; worstWord: number } {
    const judged = { fields: 0, worstField: 0, words: 0, worstWord: 0 };
    const sum = (counts: Float32Array, end = LEVELS): number => counts.subarray(0, end).reduce((a, b) => a + b, 0);
    this.comparer.levels.forEach((level, field) => {
      if (level === MISSING) return;
      const [matches, misses] = [this.matches[field]!, this.misses[field]!];
      const [matchCount, missCount] = [sum(matches) - own, sum(misses)];
      const pooled = (matches[level]! - own + misses[level]! + 1) / (matchCount + missCount + LEVELS);
      const share = (count: number, all: number): number => (count + FIELD_PRIOR * pooled) / (all + FIELD_PRIOR);
      judged.fields += Math.log(share(matches[level]! - own, matchCount) / share(misses[level]!, missCount));
      const asBad = (sum(matches, level + 1) - own + 1) / (matchCount + 1);
      judged.worstField = Math.max(judged.worstField, -Math.log(asBad));
    });
    this.comparer.names.sides.forEach(({ lacking }, side) => {
      for (const word of lacking) {
        const surprise = -Math.log(this.dropRates[side]!.rateOf(word, this.kindOf(word), own));
        judged.words += surprise;
        judged.worstWord = Math.max(judged.worstWord, surprise);
      }
    });
    return judged;
  }

  private kindOf(word: number): string {
    const { kind, trait } = this.comparer.profiles.words[word]!;
    return trait ?? kind;
  }
}
