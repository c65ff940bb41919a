// Whether words that no list knows set two names apart, as in `Dental Practice` and `Veterinary Practice`. The models
// learned from shops that word their titles freely, and forgive such words. That is right only in tables that show it.
import type { Difference, Side } from './difference.js';
import type { Profiles } from './profiles.js';
import { commonEnds, type Word } from './words.js';

/** Legal forms, titles and linking words, which a name may leave out. Those of two letters need no listing. */
const OPTIONAL = new Set(
  `ltd inc corp plc llc llp gmbh sarl sas spa srl pty mrs miss sir herr frau
  for with from incl und mit von der die das inkl les des avec con del los las`.split(/\s+/),
);
/** Any word added to a name of so few makes another, and up to the second length one that is added at the end does. */
const SHORT_NAME = { anywhere: 2, atEnd: 4 };
/** Tables are freely worded if more than so many of their likely pairs, plus this share, have words of their own. */
const FREE_WORDING = { pairs: 20, share: 0.12 };

function isTelling({ text, kind }: Word): boolean {
  return kind === 'plain' && !OPTIONAL.has(text) && !/^[a-z]{2}$/.test(text);
}

function lacksOneLetter({ text: one }: Word, { text: other }: Word): boolean {
  const [start, end] = commonEnds(one, other);
  return Math.abs(one.length - other.length) === 1 && start + end === Math.min(one.length, other.length);
}

function ownWordsOf(side: Side, other: Side, words: readonly Word[]): Word[] {
  // Shops leave out the brand that others begin with.
  const brand = side.words[1] === other.words[0] ? side.words[0] : undefined;
  const isMistyped = (word: Word): boolean => other.lacking.some((twin) => lacksOneLetter(word, words[twin]!));
  return side.lacking.flatMap((word) => (word === brand || isMistyped(words[word]!) ? [] : words[word]!));
}

/** Whether each name has a word or a code that the other lacks. A letter counts against a word: `V Neck`, `Crew Neck`. */
export function haveOwnWords({ sides: [one, other] }: Difference, words: readonly Word[]): boolean {
  const owned = [ownWordsOf(one, other, words), ownWordsOf(other, one, words)];
  const bothHave = (test: (word: Word) => boolean): boolean => owned.every((own) => own.some(test));
  if (bothHave(({ kind }) => kind === 'code')) return true;
  return owned.flat().some(isTelling) && bothHave((word) => isTelling(word) || word.kind === 'letter');
}

/** Whether a short name of plain words goes on in the other, as a sequel's does, or as `Daniel` does in `Daniela`. */
export function isContinued({ sides, lengthened }: Difference, profiles: Profiles, items: readonly number[]): boolean {
  const { words, fields } = profiles;
  const { texts, mainTexts = texts } = fields[0]!;
  if (mainTexts[items[0]!] === mainTexts[items[1]!]) return false;
  const [short, long] = sides[0].words.length <= sides[1].words.length ? sides : [sides[1], sides[0]];
  if (short.lacking.length > 0 || short.words.some((word) => words[word]!.kind !== 'plain')) return false;
  const isAdded = (word: number): boolean => {
    const { trait, kind } = words[word]!;
    // Colours and tiers have rules of their own.
    if (!long.lacking.includes(word) || trait === 'colour' || trait === 'tier') return false;
    return isTelling(words[word]!) || kind === 'number';
  };
  if (short.words.length <= SHORT_NAME.anywhere) return lengthened > 0 || long.words.some(isAdded);
  const begins = short.words.every((word, at) => word === long.words[at]);
  return short.words.length <= SHORT_NAME.atEnd && begins && long.words.some(isAdded);
}

export function areFreelyWorded(likelyPairs: number, withOwnWords: number): boolean {
  return withOwnWords > FREE_WORDING.pairs + FREE_WORDING.share * likelyPairs;
}
