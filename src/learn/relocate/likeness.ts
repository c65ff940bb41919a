// How much some values look like those of a fingerprint.
import { dice } from '../../values/similarity.js';
import { mean, shareOf } from '../../values/statistics.js';
import { LONGEST_SAMPLE, wordsOf, type ValueProfile } from '../fingerprint/values.js';
import { lettersOf } from '../view.js';

/** A value of this many letters does not turn up by chance, nor do this many short ones together. */
const TELLING_LENGTH = 10;
const TELLING_COUNT = 4;
const LEAST_LIKENESS = 0.7;
/** Lengths of short values vary more, so this is added to both before they are compared. */
const LENGTH_SLACK = 6;

function sharedStart(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return a === b ? 1 : length === 0 ? 0 : 0.5 + length / Math.max(a.length, b.length) / 2;
}

/** From 0 to 1. The commonest shape counts most. */
export function shapeLikeness(then: ValueProfile, now: ValueProfile): number {
  const likeness = now.shapes.map((shape) => Math.max(0, ...then.shapes.map((old) => sharedStart(shape, old))));
  return ((likeness[0] ?? 0) + mean(likeness)) / 2;
}

/** The number of doublings between the two lengths. */
export function lengthGap(then: ValueProfile, now: { readonly length: number }): number {
  return Math.abs(Math.log2((now.length + LENGTH_SLACK) / (then.length + LENGTH_SLACK)));
}

/** From 0 to 1: how many of the values' words the old ones had too, and how many values have such a word. */
export function wordLikeness({ words, samples }: ValueProfile, values: readonly string[]): number {
  const known = new Set([...words, ...samples.flatMap(wordsOf)]);
  const hits = values.map((value) => wordsOf(value).map((word) => Number(known.has(word))));
  return (mean(hits.flat()) + mean(hits.map((each) => Math.max(0, ...each)))) / 2;
}

const SPELLINGS = [/^\p{Lu}/u, /^\p{N}/u, /\p{Sc}/u, /[.!?]$/, / /, / \p{Lu}/u, / \p{Ll}/u, /,/];

/** From 0 to 1: how far two sets of values differ in capitals, digits and punctuation. */
export function spellingGap(samples: readonly string[], values: readonly string[]): number {
  const shareIn = (texts: readonly string[], spelling: RegExp): number =>
    shareOf(texts, (text) => spelling.test(text.slice(0, LONGEST_SAMPLE)));
  return mean(SPELLINGS.map((spelling) => Math.abs(shareIn(samples, spelling) - shareIn(values, spelling))));
}

/** From 0 to 1: how far the old samples are among the values, as they were or slightly edited. */
export function oldValuesAmong({ samples }: ValueProfile, values: readonly string[]): number {
  const starts = values.map((value) => value.slice(0, LONGEST_SAMPLE));
  const letters = new Set(starts.map(lettersOf));
  const areSeveral = samples.filter((sample) => letters.has(lettersOf(sample))).length >= TELLING_COUNT;
  const found = samples.map((sample) => {
    const own = lettersOf(sample);
    if (letters.has(own)) return areSeveral ? 1 : Math.min(1, own.length / TELLING_LENGTH);
    if (own.length < TELLING_LENGTH) return 0;
    const similar = starts.filter(({ length }) => length < 2 * sample.length && 2 * length > sample.length);
    const likeness = Math.max(0, ...similar.map((value) => dice(value, sample)));
    return likeness >= LEAST_LIKENESS ? LEAST_LIKENESS * likeness : 0;
  });
  const best = found.sort((a, b) => b - a).slice(0, Math.max(1, values.length));
  return mean(best);
}
