import type { Value } from '../../records/record.js';
import { WrapsmithError } from '../../syntax/problem.js';
import type { LocaleHints } from '../../values/column.js';
import { agree, meaningOf, type Meaning } from './agreement.js';
import type { Candidate, Decision, Ground, Rival } from './trace.js';

export const STRATEGY_NAMES = ['trust', 'majority', 'recency'] as const;

/** A user's function gets the non-empty candidates in input order, and returns the value to keep. */
export type Strategy =
  (typeof STRATEGY_NAMES)[number] | ((candidates: readonly Candidate[], field: string) => Value | undefined);

/** The candidates that say the same thing. */
interface Camp {
  readonly meaning: Meaning;
  /** A source that repeats itself has one vote. */
  readonly voters: Set<string>;
  summedTrust: number;
}

type Camps = ReadonlyMap<Candidate, Camp>;

interface Criterion {
  readonly ground: Ground;
  readonly score: (candidate: Candidate, camp?: Camp) => number;
}

const TRUST: Criterion = { ground: 'trust', score: ({ trust }) => trust };
const VOTES: Criterion = { ground: 'majority', score: (_, camp) => camp?.voters.size ?? 0 };
const SUMMED_TRUST: Criterion = { ground: 'trust', score: (_, camp) => Math.fround(camp?.summedTrust ?? 0) };
const TIME: Criterion = { ground: 'recency', score: ({ time }) => (time ? Date.parse(time) : -Infinity) };
/** Each later criterion breaks the ties of those before it. */
const CRITERIA = { trust: [TRUST, VOTES], majority: [VOTES, SUMMED_TRUST], recency: [TIME, TRUST, VOTES] };

/** Beyond this many different values, a further one is compared by its spelling alone. */
const MOST_CAMPS_COMPARED = 50;

export interface SettleContext {
  readonly hints: LocaleHints;
  /** Whose vote a candidate is. */
  readonly voterOf: (candidate: Candidate) => string;
}

/** Chooses the value of one field. */
export function settle(
  field: string,
  candidates: readonly Candidate[],
  strategy: Strategy,
  context: SettleContext,
): Decision {
  const filled = candidates.filter(({ value }) => value !== null);
  const camps = campsOf(filled, context.hints, context.voterOf);
  const isOwn = typeof strategy === 'function';
  const value = isOwn && filled.length > 1 ? ask(strategy, filled, field) : undefined;
  const criteria = CRITERIA[isOwn ? 'trust' : strategy];
  const winner =
    value === undefined
      ? best(filled, criteria, camps)
      : filled.find((candidate) => JSON.stringify(candidate.value) === JSON.stringify(value));
  const agrees = (rival: Candidate): boolean =>
    winner !== undefined && rival.value !== null && camps?.get(rival) === camps?.get(winner);
  const opponent = best(
    filled.filter((candidate) => !agrees(candidate)),
    criteria,
    camps,
  );
  let ground: Ground = value === undefined ? 'unopposed' : 'function';
  if (value === undefined && opponent) ground = deciding(criteria, winner!, opponent, camps)?.ground ?? 'order';
  return {
    value: winner ? winner.value : (value ?? null),
    winner,
    strategy: isOwn ? 'function' : strategy,
    ground,
    rivals: candidates.filter((rival) => rival !== winner).map((rival) => rivalOf(rival, agrees(rival))),
    conflict: opponent !== undefined,
  };
}

/** The decision for a field that goes with the price, and so takes the value of `winner` or none. */
export function settleWithPrice(
  winner: Candidate | undefined,
  candidates: readonly Candidate[],
  { hints, voterOf }: SettleContext,
): Decision {
  const filled = candidates.filter(({ value }) => value !== null);
  const camps = campsOf(filled, hints, voterOf);
  const rivals = candidates
    .filter((rival) => rival !== winner)
    .map((rival) => rivalOf(rival, !!winner && rival.value !== null && camps?.get(rival) === camps?.get(winner)));
  const conflict = rivals.some(({ value, agrees }) => value !== null && !agrees);
  const ground = conflict ? 'price' : 'unopposed';
  return { value: winner?.value ?? null, winner, strategy: 'price', ground, rivals, conflict };
}

/** Spelled out, since a spread copy takes several times the memory. */
function rivalOf({ value, text, source, row, trust, time, steps, origin }: Candidate, agrees: boolean): Rival {
  return { value, text, source, row, trust, time, steps, origin, agrees };
}

function ask(strategy: Exclude<Strategy, string>, candidates: readonly Candidate[], field: string): Value | undefined {
  try {
    const value = strategy(candidates, field);
    if (value instanceof Promise) throw new Error('it returns a promise');
    if (Number.isNaN(value))
      throw new Error(`it returns NaN for ${JSON.stringify(candidates.map((one) => one.value))}`);
    return value;
  } catch (error) {
    throw new WrapsmithError({
      code: 'strategy-failed',
      cause: `the strategy failed on "${field}" of ${candidates[0]!.row}: ${error instanceof Error ? error.message : String(error)}`,
      remedy: 'Correct the function, which must return a value at once',
    });
  }
}

/** Nothing where all say exactly the same, which is the usual case and needs no reading. */
function campsOf(
  candidates: readonly Candidate[],
  hints: LocaleHints,
  voterOf: (candidate: Candidate) => string,
): Camps | undefined {
  if (candidates.every(({ value }) => value === candidates[0]!.value)) return undefined;
  const camps: Camp[] = [];
  const bySpelling = new Map<string, Camp>();
  return new Map(
    candidates.map((candidate) => {
      const meaning = meaningOf(candidate.value, hints);
      let camp = [bySpelling.get(meaning.spelling), ...camps].find((other) => other && agree(other.meaning, meaning));
      if (!camp) {
        bySpelling.set(meaning.spelling, (camp = { meaning, voters: new Set(), summedTrust: 0 }));
        if (camps.length < MOST_CAMPS_COMPARED) camps.push(camp);
      }
      const voter = voterOf(candidate);
      if (!camp.voters.has(voter)) camp.summedTrust += candidate.trust;
      camp.voters.add(voter);
      return [candidate, camp];
    }),
  );
}

function best(candidates: readonly Candidate[], criteria: readonly Criterion[], camps?: Camps): Candidate | undefined {
  if (candidates.length < 2) return candidates[0];
  // Only a strictly better candidate takes over, so input order settles the rest.
  return candidates.reduce((leader, rival) => {
    const score = deciding(criteria, leader, rival, camps)?.score;
    return score && score(rival, camps?.get(rival)) > score(leader, camps?.get(leader)) ? rival : leader;
  });
}

/** The first criterion that tells the two apart. */
function deciding(
  criteria: readonly Criterion[],
  one: Candidate,
  other: Candidate,
  camps?: Camps,
): Criterion | undefined {
  return criteria.find(({ score }) => score(one, camps?.get(one)) !== score(other, camps?.get(other)));
}
