// Aligns the words of two items, and says what each has that the other lacks.
import { areSameMeasure } from '../measures.js';
import { PLACE, PLACES, type Profiles } from './profiles.js';
import { areSpelledAlike, type Trait, type Word } from './words.js';

/** One item's words in one field, as the other item has them. */
export interface Side {
  readonly words: Int32Array;
  /** Those that the other item has at most in its description. */
  readonly lacking: number[];
  /** The share of the words, by rarity, that the other has: in its short fields, and anywhere. */
  cover: number;
  coverWithProse: number;
}

export interface Difference {
  readonly sides: readonly [Side, Side];
  /** How many words are only spelled alike. */
  readonly respelled: number;
  /** How many of those are the other with one more letter at its end. */
  readonly lengthened: number;
}

/** A shorter code turns up inside others by chance. */
const SHORTEST_INNER_CODE = 5;

/** Looks words up in one item at a time. */
class Lookup {
  item = -1;
  private readonly profiles: Profiles;
  private readonly places: Uint8Array;

  constructor(profiles: Profiles) {
    this.profiles = profiles;
    this.places = new Uint8Array(profiles.words.length);
  }

  turnTo(item: number): void {
    if (item === this.item) return;
    const { starts, values } = this.profiles.mentions;
    if (this.item >= 0) {
      for (let at = starts[this.item]!; at < starts[this.item + 1]!; at++) this.places[(values[at]! / PLACES) | 0] = 0;
    }
    for (let at = starts[item]!; at < starts[item + 1]!; at++)
      this.places[(values[at]! / PLACES) | 0] = values[at]! % PLACES;
    this.item = item;
  }

  /** Where a word of `owner` stands here, alone or run together with its neighbours. */
  placeOf(word: number, owner: number): number {
    const { starts, values } = this.profiles.runs;
    let place = this.places[word]!;
    for (let at = starts[owner]!; at < starts[owner + 1]!; at += 2) {
      if (values[at + 1] === word) place = Math.max(place, this.places[values[at]!]!);
    }
    return place;
  }
}

export class Aligner {
  readonly profiles: Profiles;
  private readonly lookups: readonly [Lookup, Lookup];

  constructor(profiles: Profiles) {
    this.profiles = profiles;
    this.lookups = [new Lookup(profiles), new Lookup(profiles)];
  }

  turnTo(first: number, second: number): void {
    this.lookups[0].turnTo(first);
    this.lookups[1].turnTo(second);
  }

  /** Where the other item has a word of the first (0) or the second (1). */
  placeOf(word: number, side: number): number {
    return this.lookups[1 - side]!.placeOf(word, this.lookups[side]!.item);
  }

  differenceIn(field: number): Difference {
    const { fields, words, rarities } = this.profiles;
    const sideOf = (side: number): Side => {
      const own = fields[field]!.words.at(this.lookups[side]!.item);
      const lacking: number[] = [];
      for (const word of own) if (this.placeOf(word, side) < PLACE.field && !lacking.includes(word)) lacking.push(word);
      return { words: own, lacking, cover: 0, coverWithProse: 0 };
    };
    const sides = [sideOf(0), sideOf(1)] as const;
    const [these, those] = [sides[0].lacking, sides[1].lacking];
    let [respelled, lengthened] = [0, 0];
    for (let at = these.length - 1; at >= 0; at--) {
      const twin = those.findIndex((word) => areAlike(words[these[at]!]!, words[word]!));
      if (twin < 0) continue;
      const [one, other] = [words[these[at]!]!.text, words[those[twin]!]!.text];
      if (one === other.slice(0, -1) || other === one.slice(0, -1)) lengthened++;
      these.splice(at, 1);
      those.splice(twin, 1);
      respelled++;
    }
    sides.forEach((side, at) => {
      let [all, lacking, nowhere] = [Number.EPSILON, 0, 0];
      for (const word of side.words) {
        all += rarities[word]!;
        if (!side.lacking.includes(word)) continue;
        lacking += rarities[word]!;
        if (this.placeOf(word, at) === PLACE.nowhere) nowhere += rarities[word]!;
      }
      side.cover = side.words.length && 1 - lacking / all;
      side.coverWithProse = side.words.length && 1 - nowhere / all;
    });
    return { sides, respelled, lengthened };
  }

  /** How many words of a kind or trait a side has to itself. */
  lacking({ lacking }: Side, wanted: Word['kind'] | Trait): number {
    let count = 0;
    for (const word of lacking) {
      const { kind, trait } = this.profiles.words[word]!;
      if (kind === wanted || trait === wanted) count++;
    }
    return count;
  }

  /** Whether each side has a word of this kind or trait to itself, as `black` and `blue`. */
  clash({ sides }: Difference, wanted: Word['kind'] | Trait): boolean {
    return this.lacking(sides[0], wanted) > 0 && this.lacking(sides[1], wanted) > 0;
  }

  /** Whether they give different amounts of one dimension, as `128gb` and `256gb`. */
  quantitiesClash({ sides }: Difference): boolean {
    const { words } = this.profiles;
    return sides[0].lacking.some((word) => {
      const dimension = words[word]!.measure?.dimension;
      return (
        dimension !== undefined && sides[1].lacking.some((other) => words[other]!.measure?.dimension === dimension)
      );
    });
  }
}

export const isInside = (code: string, longer: string): boolean =>
  code.length >= SHORTEST_INNER_CODE && longer.includes(code);

function areAlike(one: Word, other: Word): boolean {
  if (one.measure && other.measure) {
    const [a, b] = [one.measure.number, other.measure.number];
    // A screen of 13.3 inches is sold as one of 13.
    const isRounded = Math.min(a, b) > 10 && (a === Math.round(b) || b === Math.round(a));
    return a === b || isRounded || areSameMeasure(one.measure, other.measure);
  }
  return areSpelledAlike(one, other);
}
