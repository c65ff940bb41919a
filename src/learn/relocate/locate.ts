// Finds a field again, and says how sure that is.
import { logistic } from '../../values/statistics.js';
import type { Find, Finding } from '../fingerprint/parts.js';
import { lettersOf, regionHolds, type PageRegion } from '../view.js';
import { candidatesIn, kindOf, type Candidate, type Sought } from './candidates.js';
import { weigh, type Weighed } from './resemblance.js';
import { shortlist } from './shortlist.js';
import { wordingBeside } from './wordings.js';

export interface Located extends Weighed {
  /** From 0 to 1. It is high only if the candidate both fits well and has no close rival. */
  readonly confidence: number;
  /** Whether the best fit was passed over for another wording of it. */
  readonly isRewording?: boolean;
  /** All candidates, the best first. */
  readonly ranked: readonly Weighed[];
}

/** The score at which a candidate is as likely right as wrong. */
export const EVEN_SCORE = 4;
/** Below this confidence, a find is not acted on. */
export const SURE = 0.6;
/** A rival that is only a wider or narrower cut of the same place counts this many times less. */
const VARIANT_LENIENCE = 2;
const FEWEST_IN_A_LIST = 3;
const WHOLE_LIST_BONUS = 2;
const LEVELS_BUILT_ALIKE = 1;
/** Candidates whose values agree this far give the same result. */
const AGREEMENT = 0.9;

const findsOf = (candidate: Candidate): Find[] => candidate.flatMap(({ finds }) => finds);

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

function rankIn(holders: readonly PageRegion[], sought: Sought): Weighed[] {
  return shortlist(sought, candidatesIn(holders, sought))
    .map((candidate) => weigh(sought, candidate))
    .sort((a, b) => b.score - a.score);
}

/** From 0 to 1, for a score and its lead over the nearest rival. */
export function confidenceOf(score: number, margin: number): number {
  return logistic(score - EVEN_SCORE) * logistic(2 * margin);
}

/** Whether `whole` has all the finds of `part`, and only others that are built like them. */
function completes(whole: Candidate, part: Candidate): boolean {
  const [all, some] = [findsOf(whole), findsOf(part)];
  const buildOf = ({ view, first }: Find): string =>
    [first, ...view.ancestors(first).slice(0, LEVELS_BUILT_ALIKE)].map((node) => kindOf(view, node)).join();
  const nodes = new Set(all.map(({ first }) => first));
  if (all.length <= some.length || !some.every(({ first }) => nodes.has(first))) return false;
  const builds = new Set(some.map(buildOf));
  return all.every((find) => builds.has(buildOf(find)));
}

/** A list that is set in sections may look best in one of them, but is wanted whole. */
function widened(top: Weighed, ranked: readonly Weighed[]): Weighed {
  const wholes = ranked.filter(
    ({ candidate, score }) => score >= top.score - WHOLE_LIST_BONUS && completes(candidate, top.candidate),
  );
  const [widest] = wholes.sort((a, b) => b.now.count - a.now.count);
  return widest ? { ...widest, score: top.score } : top;
}

function bestOf({ print }: Sought, ranked: readonly Weighed[]): Located {
  const best = print.count >= FEWEST_IN_A_LIST ? widened(ranked[0]!, ranked) : ranked[0]!;
  let margin = Infinity;
  for (const other of ranked) {
    if (agree(best.candidate, other.candidate) || completes(best.candidate, other.candidate)) continue;
    const isVariant = overlap(best.candidate, other.candidate);
    margin = Math.min(margin, (best.score - other.score) * (isVariant ? VARIANT_LENIENCE : 1));
    if (!isVariant) break;
  }
  return { ...best, ranked, confidence: confidenceOf(best.score, margin) };
}

/** A field whose place is known. */
export interface Claim {
  readonly sought: Sought;
  readonly candidate: Candidate;
}

/** Two fields may be read from one place only if they were before. */
function isFreeOf({ sought, candidate }: Claim, other: Sought, wanted: Candidate): boolean {
  const wereTwins = sought.print.samples.some((sample) => other.print.samples.includes(sample));
  return wereTwins || !agree(candidate, wanted);
}

/** Of two wordings of a page's subject, the one beside the other fields is theirs, unless the user chose another. */
function withNearestWordings(located: Map<Sought, Located>, known: readonly Claim[]): Map<Sought, Located> {
  for (const [sought, best] of located) {
    const [{ holder, finds }] = best.candidate as [Finding];
    if (sought.many || sought.print.place!.echo === 'reworded' || !best.now.place!.echo) continue;
    const others = [...known, ...located.values()].filter((other) => other !== best);
    const find = wordingBeside(
      finds[0]!,
      others.flatMap(({ candidate }) => findsOf(candidate)),
    );
    if (find)
      located.set(sought, {
        ...best,
        ...weigh(sought, [{ holder, finds: [find] }]),
        score: best.score,
        isRewording: true,
      });
  }
  return located;
}

/** Finds several fields of the same holders. The surest chooses first, and its place is then no rival for the others. */
export function locateFields(
  holders: readonly PageRegion[],
  fields: readonly Sought[],
  known: readonly Claim[] = [],
): Map<Sought, Located> {
  const waiting = new Map(fields.map((sought) => [sought, rankIn(holders, sought)]));
  const take = (claim: Claim): void => {
    for (const [sought, ranked] of waiting)
      waiting.set(
        sought,
        ranked.filter(({ candidate }) => isFreeOf(claim, sought, candidate)),
      );
  };
  known.forEach(take);
  const located = new Map<Sought, Located>();
  for (;;) {
    const [surest] = [...waiting]
      .flatMap(([sought, ranked]) => (ranked.length > 0 ? { sought, best: bestOf(sought, ranked) } : []))
      .sort((a, b) => b.best.confidence - a.best.confidence);
    if (!surest) return withNearestWordings(located, known);
    const { sought, best } = surest;
    located.set(sought, best);
    waiting.delete(sought);
    if (best.confidence >= SURE) take({ sought, candidate: best.candidate });
  }
}
