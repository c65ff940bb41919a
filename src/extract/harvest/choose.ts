// Adds up the evidence for each value of a field, and takes the best.
import type { Family } from './finders/find.js';
import type { Candidate } from './fit.js';
import { holdsWords } from './request/phrases.js';
import type { Target } from './request/targets.js';

/** A value with all the candidates that give it, the heaviest first. */
export interface Option<C extends Candidate = Candidate> {
  readonly candidates: readonly C[];
  readonly score: number;
}

export interface Choice<C extends Candidate = Candidate> extends Option<C> {
  /** From 0 to 1: the score, less what a close rival takes from it. */
  readonly confidence: number;
  readonly rivals: readonly Option<C>[];
}

const MOST_OPTIONS = 8;
/** The share of its weight that "Alien (1979)" lends to "Alien". */
const PARTIAL_SUPPORT = 0.4;
const RIVAL_COST = 0.15;
const WORDED_KINDS: readonly string[] = ['name', 'names', 'lines', 'text'];

/** The chance that at least one family is right, were they independent. */
function scoreOf(candidates: readonly Candidate[], supporters: readonly Candidate[] = []): number {
  const weights = new Map<Family, number>();
  const add = (family: Family, weight: number): void =>
    void weights.set(family, Math.max(weights.get(family) ?? 0, weight));
  for (const { family, weight } of candidates) add(family, weight);
  const { length } = candidates[0]!.key;
  for (const { family, weight, key } of supporters) {
    const likeness = Math.min(length, key.length) / Math.max(length, key.length);
    add(family, weight * Math.min(PARTIAL_SUPPORT, likeness));
  }
  let doubt = 1;
  for (const weight of weights.values()) doubt *= 1 - weight;
  return 1 - doubt;
}

function overlap(a: Candidate, b: Candidate): boolean {
  return WORDED_KINDS.includes(a.target.kind) && (holdsWords(a.key, b.key) || holdsWords(b.key, a.key));
}

function chooseAmong<C extends Candidate>(all: readonly C[]): Choice<C> {
  if (all.length === 1) return { candidates: all, score: all[0]!.weight, confidence: all[0]!.weight, rivals: [] };
  const byValue = new Map<string, C[]>();
  for (const candidate of all.toSorted((a, b) => b.weight - a.weight || a.node - b.node)) {
    const value = candidate.target.kind === 'code' ? candidate.key.replaceAll(' ', '') : candidate.key;
    const alike = byValue.get(value);
    if (alike) alike.push(candidate);
    else byValue.set(value, [candidate]);
  }
  const ranked = (options: Option<C>[]): Option<C>[] => options.sort((a, b) => b.score - a.score);
  const leading = ranked([...byValue.values()].map((candidates) => ({ candidates, score: scoreOf(candidates) }))).slice(
    0,
    MOST_OPTIONS,
  );
  const supported = ({ candidates }: Option<C>): Option<C> => {
    const supporters = leading.filter(
      (other) => other.candidates !== candidates && overlap(other.candidates[0]!, candidates[0]!),
    );
    return {
      candidates,
      score: scoreOf(
        candidates,
        supporters.flatMap((other) => other.candidates),
      ),
    };
  };
  const isWorded = WORDED_KINDS.includes(all[0]!.target.kind);
  const [best, ...others] = (isWorded ? ranked(leading.map(supported)) : leading) as [Option<C>, ...Option<C>[]];
  const rival = others.find(({ candidates }) => !overlap(candidates[0]!, best.candidates[0]!));
  const closeness = rival ? (rival.score / best.score) ** 2 : 0;
  return {
    candidates: best.candidates,
    score: best.score,
    confidence: best.score * (1 - RIVAL_COST * closeness),
    rivals: others,
  };
}

/** The best value for each field that has candidates. */
export function choose<C extends Candidate>(candidates: readonly C[]): Map<Target, Choice<C>> {
  const byTarget = new Map<Target, C[]>();
  for (const candidate of candidates) {
    const others = byTarget.get(candidate.target);
    if (others) others.push(candidate);
    else byTarget.set(candidate.target, [candidate]);
  }
  return new Map([...byTarget].map(([target, own]) => [target, chooseAmong(own)]));
}
