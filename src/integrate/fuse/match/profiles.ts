import type { Field, Items } from './items.js';
import { IntLists, rarityOf, TermVectors } from './vectors.js';
import { readWord, type Word } from './words.js';

/** Where in an item a word stands. A greater number is a more telling place. */
export const PLACE = { nowhere: 0, prose: 1, field: 2, name: 3 } as const;
export const PLACES = 4;
/** So many neighbouring words may be one word in another item, as `lcj thc w` is `lcjthcw`. */
const LONGEST_RUN = 3;
const PIECE_LENGTH = 3;

export interface FieldProfile extends Field {
  /** For each item, the numbers of its words in order. */
  readonly words: IntLists;
  /** Words and, except in prose, their pieces, which forgive typing errors and abbreviations. */
  readonly vectors: TermVectors;
}

export const splitWords = (text: string): string[] => (text === '' ? [] : text.split(' '));

function withPieces(words: readonly string[]): string[] {
  const terms: string[] = [];
  for (const word of words) {
    const padded = ` ${word} `;
    terms.push(padded);
    for (let at = 0; at < word.length; at++) terms.push(padded.slice(at, at + PIECE_LENGTH));
  }
  return terms;
}

/** What is compared of each item, worked out once. */
export class Profiles {
  readonly count: number;
  readonly sources: readonly number[];
  readonly sourceCount: number;
  readonly fields: readonly FieldProfile[];
  readonly words: Word[] = [];
  /** For each word, how many items have it, and its inverse document frequency. */
  readonly frequencies: Int32Array;
  readonly rarities: Float32Array;
  /** For each item, `word * PLACES + place` for all words that it has, also as a part of one or as a run of several. */
  readonly mentions: IntLists;
  /** For each item, pairs of such a run and one of its words. */
  readonly runs: IntLists;
  /** For each item, how many items of its source have its name. */
  readonly namesakes: Int32Array;

  constructor({ sources, fields }: Items) {
    const count = (this.count = sources.length);
    this.sources = sources;
    this.sourceCount = new Set(sources).size;
    const numbers = new Map<string, number>();
    const numberOf = (text: string): number => {
      if (!numbers.has(text)) numbers.set(text, this.words.push(readWord(text)) - 1);
      return numbers.get(text)!;
    };
    this.fields = fields.map((field) => {
      const { role, texts } = field;
      const wordsAt = (item: number): string[] => (role === 'amount' ? [] : splitWords(texts[item]!));
      const termsAt = role === 'prose' ? wordsAt : (item: number) => withPieces(wordsAt(item));
      const words = new IntLists(count, (item) => wordsAt(item).map(numberOf));
      return { ...field, words, vectors: new TermVectors(count, 256, termsAt) };
    });

    const parts = new IntLists(this.words.length, (word) => {
      const { text, kind } = this.words[word]!;
      const written = kind === 'code' || kind === 'quantity' ? text.match(/\d+(?:p\d+)?|\D{2,}/g) : null;
      return written?.flatMap((part) => numbers.get(part) ?? []) ?? [];
    });
    this.runs = new IntLists(count, (item) => this.runsIn(item, numbers));
    this.frequencies = new Int32Array(this.words.length);
    this.mentions = new IntLists(count, (item) => this.mentionsIn(item, parts));
    this.rarities = Float32Array.from(this.frequencies, (frequency) => rarityOf(frequency, count));

    const names = new Map<string, number>();
    const nameOf = (item: number): string => `${sources[item]} ${fields[0]!.texts[item]}`;
    for (let item = 0; item < count; item++) names.set(nameOf(item), (names.get(nameOf(item)) ?? 0) + 1);
    this.namesakes = Int32Array.from(sources, (_, item) => names.get(nameOf(item))!);
  }

  private runsIn(item: number, numbers: ReadonlyMap<string, number>): number[] {
    const runs: number[] = [];
    for (const { role, words } of this.fields) {
      if (role === 'prose') continue;
      const list = words.at(item);
      for (let start = 0; start < list.length; start++) {
        let text = this.words[list[start]!]!.text;
        for (let end = start + 1; end < Math.min(start + LONGEST_RUN, list.length); end++) {
          const next = this.words[list[end]!]!.text;
          // `1 2` is not `12`.
          if (/\d$/.test(text) && /^\d/.test(next) && text.length + next.length < 6) break;
          const run = numbers.get((text += next));
          for (let at = start; run !== undefined && at <= end; at++) runs.push(run, list[at]!);
        }
      }
    }
    return runs;
  }

  private mentionsIn(item: number, parts: IntLists): number[] {
    const places = new Map<number, number>();
    const mention = (word: number, place: number): void =>
      void places.set(word, Math.max(places.get(word) ?? 0, place));
    for (const { role, words } of this.fields) {
      for (const word of words.at(item)) mention(word, role === 'name' || role === 'prose' ? PLACE[role] : PLACE.field);
    }
    // Long descriptions would make every word common.
    for (const [word, place] of places) if (place > PLACE.prose) this.frequencies[word]!++;
    for (const word of this.fields[0]!.words.at(item)) for (const part of parts.at(word)) mention(part, PLACE.name);
    const runs = this.runs.at(item);
    for (let at = 0; at < runs.length; at += 2) mention(runs[at]!, places.get(runs[at + 1]!)!);
    return Array.from(places, ([word, place]) => word * PLACES + place);
  }
}
