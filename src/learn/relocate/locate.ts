// Finds a field again, and says how sure that is.
import type { Find } from '../fingerprint/parts.js';
import { lettersOf, regionHolds, type Region } from '../view.js';
import { candidatesIn, type Candidate, type Sought } from './candidates.js';
import { weigh, type Weighed } from './resemblance.js';

export interface Located extends Weighed {
  /** From 0 to 1. It is high only if the candidate both fits well and has no close rival. */
  readonly confidence: number;
  /** All candidates, the best first. */
  readonly ranked: readonly Weighed[];
}

/** The score at which a candidate is as likely right as wrong. */
const EVEN_SCORE = 4;
/** Candidates whose values agree this far give the same result. */
const AGREEMENT = 0.9;

const findsOf = (candidate: Candidate): Find[] => candidate.flatMap(({ finds }) => finds);
const logistic = (odds: number): number => 1 / (1 + Math.exp(-odds));

/** The F1 measure of two candidates' values, holder by holder. */
export function agreementOf(a: Candidate, b: Candidate): number {
  const [mine, theirs] = [a, b].map(
    (candidate) =>
      new Set(candidate.flatMap(({ finds }, index) => finds.map(({ value }) => `${index} ${lettersOf(value)}`))),
  ) as [Set<string>, Set<string>];
  return (2 * [...mine].filter((value) => theirs.has(value)).length) / (mine.size + theirs.size || 1);
}

export const agree = (a: Candidate, b: Candidate): boolean => agreementOf(a, b) >= AGREEMENT;

/** Whether most finds of one lie in or around those of the other. */
export function overlap(a: Candidate, b: Candidate): boolean {
  const [mine, theirs] = [findsOf(a), findsOf(b)].sort((one, other) => one.length - other.length) as [Find[], Find[]];
  const touches = (find: Find): boolean =>
    theirs.some(
      (other) => other.view === find.view && (regionHolds(other, find.first) || regionHolds(find, other.first)),
    );
  return 2 * mine.filter(touches).length > mine.length;
}

export function rankIn(holders: readonly Region[], sought: Sought): Weighed[] {
  return candidatesIn(holders, sought)
    .map((candidate) => weigh(sought, candidate))
    .sort((a, b) => b.score - a.score);
}

/** The best of the ranked candidates. */
export function bestOf(ranked: readonly Weighed[]): Located | undefined {
  const [best] = ranked;
  if (!best) return undefined;
  const others = ranked.values();
  let margin = Infinity;
  for (const other of others) {
    if (agree(best.candidate, other.candidate)) continue;
    const isVariant = overlap(best.candidate, other.candidate);
    margin = Math.min(margin, (best.score - other.score) * (isVariant ? 3 : 1));
    if (!isVariant) break;
  }
  return { ...best, ranked, confidence: logistic(best.score - EVEN_SCORE) * logistic(2 * margin) };
}
