// The ways in which two names are those of a thing and its variant, or its accessory.
import type { Difference, Side } from './difference.js';
import { commonEnds, type Word } from './words.js';

/** What a word designates, if it is not just any word. */
function designationOf({ text, kind, trait, measure }: Word): string | undefined {
  // Of codes, only those of one series: a shop's own number may stand in the place of the maker's.
  if (kind === 'code') return /^\D/.test(text) ? text.replace(/\d+/g, '0') : undefined;
  return measure?.dimension ?? (kind === 'letter' ? 'size' : kind === 'plain' ? trait : kind);
}

/** The pairs of words that stand in each other's place, and on how many sides their neighbours are the same. */
function replacements([one, other]: readonly [Side, Side]): { these: number; those: number; neighbours: number }[] {
  const found = [];
  for (const these of one.lacking) {
    const here = one.words.indexOf(these);
    for (const those of other.lacking) {
      const there = other.words.indexOf(those);
      const [isAfter, isBefore] = [-1, 1].map((step) => one.words[here + step] === other.words[there + step]);
      // That both names begin or end there says little.
      const isAnchored = (isAfter && here > 0) || (isBefore && here < one.words.length - 1);
      if (isAnchored) found.push({ these, those, neighbours: Number(isAfter) + Number(isBefore) });
    }
  }
  return found;
}

/** How far one name reads as "something else for the other". */
function madeFor({ words: own, lacking }: Side, other: Side, words: readonly Word[]): number {
  const at = own.findIndex((word) => words[word]!.text === 'for');
  if (at < 0 || !lacking.includes(own[at]!)) return 0;
  const isOther = at === 0 ? lacking.length > 1 : lacking.includes(own[at - 1]!);
  return isOther
    ? other.words.filter((word) => own.includes(word, at) && own.indexOf(word) > at).length / (other.words.length || 1)
    : 0;
}

/** Whether one name holds the other, and names an accessory that it does not merely come with. */
function addsAccessory({ words: own, lacking }: Side, other: Side, words: readonly Word[]): boolean {
  const isAccessory = (word: number): boolean => words[word]!.trait === 'accessory';
  const at = own.findIndex(isAccessory);
  if (at < 0 || !lacking.includes(own[at]!) || other.lacking.length > 1 || other.words.some(isAccessory)) return false;
  // A long code at the end is that of the accessory itself, whose other name only leaves the word out.
  const last = words[own.at(-1)!]!;
  if (last.kind === 'code' && last.text.length > 5) return false;
  return !own.subarray(0, at).some((word) => /^(?:w|with|incl\w*|mit)$/.test(words[word]!.text));
}

/** Whether the only difference is a short one in a model's name: `8` and `8a`, `S24` and `A24`, `Kettle` and `Kettle 2`. */
function isNextModel([one, other]: readonly [Side, Side], words: readonly Word[]): boolean {
  if (one.lacking.length !== 1 || other.lacking.length > 1) return false;
  const { text, kind } = words[one.lacking[0]!]!;
  if (other.lacking.length === 0) {
    if (/^[2-9]$/.test(text)) return one.words.at(-1) === one.lacking[0];
    const [, stem] = (kind === 'code' && /^(\d{1,4})\D{1,2}$/.exec(text)) || [];
    return other.words.some((word) => words[word]!.text === stem);
  }
  const rival = words[other.lacking[0]!]!;
  const [start, end] = commonEnds(text, rival.text);
  // Shops add letters of their own to a long code.
  const isExtended = start > 5 && start === Math.min(text.length, rival.text.length);
  return kind === 'code' && rival.kind === 'code' && !isExtended && 2 * (start + end) >= text.length;
}

export interface Variation {
  /** A number, size, colour or the like stands where the other has another: `Phone 14` and `Phone 15`. */
  readonly replacesDesignation: boolean;
  /** Any other word does, between the same neighbours: `1 High Street` and `1 Park Street`. */
  readonly replacesWord: boolean;
  /** `Pro`, `+` or the like follows a word that both have. */
  readonly addsTier: boolean;
  /** A pack size, a condition or the name of an accessory is in one alone. */
  readonly addsMarker: boolean;
  readonly addsAccessory: boolean;
  readonly isNextModel: boolean;
  readonly madeFor: number;
  /** How many words are in one alone, besides all those. */
  readonly otherWords: number;
}

export function variationOf({ sides }: Difference, words: readonly Word[]): Variation {
  const explained = new Set<number>();
  let [replacesDesignation, replacesWord, addsTier, addsMarker] = [false, false, false, false];
  for (const { these, those, neighbours } of replacements(sides)) {
    const designation = designationOf(words[these]!);
    if (designation !== undefined && designation === designationOf(words[those]!)) replacesDesignation = true;
    else if (neighbours === 2 && words[these]!.kind === 'plain' && words[those]!.kind === 'plain') replacesWord = true;
    else continue;
    explained.add(these).add(those);
  }
  for (const { words: own, lacking } of sides) {
    for (const word of lacking) {
      const { trait, measure } = words[word]!;
      const before = own[own.indexOf(word) - 1];
      if (trait === 'tier' && before !== undefined && !lacking.includes(before)) addsTier = true;
      else if (trait === 'accessory' || trait === 'condition' || (measure?.dimension === 'pk' && measure.number > 1))
        addsMarker = true;
      else continue;
      explained.add(word);
    }
  }
  const [one, other] = sides;
  return {
    replacesDesignation,
    replacesWord,
    addsTier,
    addsMarker,
    addsAccessory: addsAccessory(one, other, words) || addsAccessory(other, one, words),
    isNextModel: isNextModel([one, other], words) || isNextModel([other, one], words),
    madeFor: Math.max(madeFor(one, other, words), madeFor(other, one, words)),
    otherWords: one.lacking.length + other.lacking.length - explained.size,
  };
}
