import { decodeHTMLStrict } from 'entities/decode';
import { fold } from '../../../values/fold.js';
import { abbreviated } from '../spelling.js';
import { SparseVectors } from './sparse-vectors.js';

/** A record as the matcher sees it. */
export interface Item {
  readonly source: number;
  /** For each field to match on: its words, from `wordsOf`, or an amount, which is compared by size. */
  readonly values: readonly (string | number)[];
}

const PIECE_LENGTH = 3;
/** A long word is also looked up by its two ends, one of which survives a typing error. */
const END_LENGTH = 5;
/** A longer text says nothing more about what it describes. */
const MOST_CHARACTERS = 400;
/** In a small table every word is rare. Counting some unseen records keeps the shared words from losing all weight. */
const UNSEEN_RECORDS = 20;
const COMPOUND = /(?<![\p{L}\d])[\p{L}\d]+(?:[-/.'’][\p{L}\d]+)+/gu;
const DIGIT = /\d/;

/** The folded, abbreviated words of a text. A code such as `DPF-V900` is one word, as it is when written `DPFV900`. */
export function wordsOf(text: string): string {
  const joined = decodeHTMLStrict(text.slice(0, MOST_CHARACTERS)).replace(COMPOUND, (compound) =>
    compound.replace(DIGIT.test(compound) ? /[-/.'’]/g : /['’]/g, ''),
  );
  return abbreviated(fold(joined.replaceAll(' and ', ' ')));
}

/** Numbers texts in order of first sight. */
class Vocabulary extends Map<string, number> {
  numberOf(text: string): number {
    let number = this.get(text);
    if (number === undefined) this.set(text, (number = this.size));
    return number;
  }
}

/** The inverse document frequency of each term. */
function rarities(vectors: SparseVectors, termCount: number): Float32Array {
  const counts = new Float32Array(termCount);
  for (const term of vectors.terms.subarray(0, vectors.starts.at(-1))) counts[term]!++;
  return counts.map((count) => Math.log((vectors.count + UNSEEN_RECORDS) / count));
}

/** What is compared of each item, as TF-IDF vectors. Pieces of words forgive typing errors and abbreviations. */
export class Profiles {
  readonly items: readonly Item[];
  /** Words and their pieces, for each item as a whole. */
  readonly wholes = new SparseVectors();
  /** The same for each field. */
  readonly fields: readonly SparseVectors[];
  /** Words, their ends and neighbouring words run together, by which likely partners are looked up. */
  readonly keys = new SparseVectors();
  readonly keyCount: number;

  constructor(items: readonly Item[]) {
    this.items = items;
    this.fields = (items[0]?.values ?? []).map(() => new SparseVectors());
    const [terms, keys] = [new Vocabulary(), new Vocabulary()];
    const known = new Map<string, { terms: number[]; keys: number[] }>();
    const analyse = (word: string): { terms: number[]; keys: number[] } => {
      const padded = ` ${word} `;
      const pieces = Array.from({ length: word.length }, (_, at) => padded.slice(at, at + PIECE_LENGTH));
      const analysis = {
        terms: [padded, ...pieces].map((piece) => terms.numberOf(piece)),
        keys: [word, word.slice(0, END_LENGTH), word.slice(-END_LENGTH)].map((key) => keys.numberOf(key)),
      };
      known.set(word, analysis);
      return analysis;
    };
    for (const { values } of items) {
      const itemTerms: number[] = [];
      const itemKeys: number[] = [];
      values.forEach((value, field) => {
        const start = itemTerms.length;
        const words = typeof value === 'string' && value !== '' ? value.split(' ') : [];
        words.forEach((word, at) => {
          const analysis = known.get(word) ?? analyse(word);
          itemTerms.push(...analysis.terms);
          itemKeys.push(...analysis.keys);
          if (at > 0) itemKeys.push(keys.numberOf(words[at - 1] + word));
        });
        this.fields[field]!.add(itemTerms.slice(start));
      });
      this.wholes.add(itemTerms);
      this.keys.add(itemKeys);
    }
    const termWeights = rarities(this.wholes, terms.size);
    for (const vectors of [this.wholes, ...this.fields]) vectors.weigh(termWeights);
    this.keyCount = keys.size;
    this.keys.weigh(rarities(this.keys, keys.size));
  }
}
