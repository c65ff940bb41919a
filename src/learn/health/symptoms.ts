// How what a field finds now departs from its fingerprint.
import { quote } from '../../syntax/problem.js';
import type { PlaceProfile } from '../fingerprint/place.js';
import { valueCountOf, type ValueProfile } from '../fingerprint/values.js';
import { lengthGap } from '../relocate/likeness.js';
import { sameWords } from '../relocate/features.js';

const WIDEST = { digitGap: 0.5, lengthGap: 2, varietyDrop: 0.6 } as const;
const FEWEST_FOR_VARIETY = 4;
/** A fall in the fill rate with less chance than this is no accident. */
export const UNLIKELY = 0.002;

export const sampleOf = ({ samples }: ValueProfile): string => quote(samples[0] ?? '', 40);

/** How the values are of another kind than before, if they are. */
export function changeOfKind(then: ValueProfile, now: ValueProfile): string | undefined {
  const isTyped = then.type !== 'text';
  if (isTyped && now.type !== then.type && now.digits < then.digits / 2)
    return `the values were of the type ${then.type}, like ${sampleOf(then)}, and are now like ${sampleOf(now)}`;
  if (Math.abs(then.digits - now.digits) > WIDEST.digitGap || lengthGap(then, now) > WIDEST.lengthGap)
    return `the values were like ${sampleOf(then)}, and are now like ${sampleOf(now)}`;
  const canVary = Math.min(valueCountOf(then), valueCountOf(now)) >= FEWEST_FOR_VARIETY;
  if (canVary && now.samples.length === 1 && then.variety - now.variety > WIDEST.varietyDrop)
    return `the values differed, and are now all ${sampleOf(now)}`;
  return undefined;
}

/** How the value has another label or column header than before, if it has. */
export function changeOfLabel(then: PlaceProfile, now: PlaceProfile): string | undefined {
  const way = then.header ? 'header' : 'label';
  const [old, label] = [then[way], now[way]];
  if (!old || !label || old === label || sameWords(old, label)) return undefined;
  return `the ${way} was ${quote(old)}, and is now ${quote(label)}`;
}

/** The chance of at most `filled` of `of`, given the fill rate that the fingerprint saw (a beta-binomial tail). */
export function chanceOfFill(then: ValueProfile, filled: number, of: number): number {
  const [hits, misses] = [then.of * then.fill + 0.5, then.of * (1 - then.fill) + 0.5];
  let logChance = 0;
  for (let index = 0; index < of; index++) logChance += Math.log((misses + index) / (hits + misses + index));
  let total = 0;
  for (let count = 0; count <= filled; count++) {
    total += Math.exp(logChance);
    logChance += Math.log(((of - count) * (hits + count)) / ((count + 1) * (misses + of - count - 1)));
  }
  return total;
}
