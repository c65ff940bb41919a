// Words as numbers, so that the analysis can look up every word of a page without making a string of it.

const enum Kind {
  Other,
  Lower,
  Upper,
  Digit,
  /** A character of a script without spaces, which counts as a word. */
  Ideograph,
}

/** By UTF-16 code: the kind of a character, and above it the code of its lower case. 0 where not yet known. */
const characters = new Int32Array(0x10000);
const KIND_BITS = 3;
const KIND_MASK = (1 << KIND_BITS) - 1;

function classify(code: number): number {
  const character = String.fromCharCode(code);
  const lower = character.toLowerCase();
  let kind = Kind.Other;
  if (/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u.test(character)) kind = Kind.Ideograph;
  else if (/[\p{L}\p{M}]/u.test(character)) kind = lower === character ? Kind.Lower : Kind.Upper;
  else if (/\p{N}/u.test(character)) kind = Kind.Digit;
  return (characters[code] = ((lower.charCodeAt(0) || 1) << KIND_BITS) | kind);
}

/** Mixes a number into a hash. The result fits V8's small integers, which maps look up fastest. */
export const mix = (hash: number, value: number): number =>
  (Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) + value) & 0x3fffffff;

/** Reads the words of a text one after another, and counts its characters on the way. */
export class WordReader {
  /** The current word: its hash, which ignores case and takes all numbers for one, and its place. */
  hash = 0;
  start = 0;
  end = 0;
  capitals = 0;
  digits = 0;
  private text = '';

  /** In an identifier, a capital after a small letter starts a word, as in `sideBar`, and digits are left out. */
  constructor(private readonly readsIdentifiers = false) {}

  read(text: string): this {
    this.text = text;
    this.end = this.capitals = this.digits = 0;
    return this;
  }

  get word(): string {
    return this.text
      .slice(this.start, this.end)
      .toLowerCase()
      .replace(/\p{N}+/gu, '0');
  }

  /** Moves on to the next word, if there is one. */
  next(): boolean {
    const { text, readsIdentifiers } = this;
    let at = this.end;
    let hash = 0;
    let last = Kind.Other;
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      const character = characters[code] || classify(code);
      const kind: Kind = character & KIND_MASK;
      if (kind === Kind.Other || (kind === Kind.Digit && readsIdentifiers)) {
        if (last === Kind.Other) continue;
        break;
      }
      if (last === Kind.Other) this.start = at;
      else if (last === Kind.Ideograph || kind === Kind.Ideograph) break;
      else if (kind === Kind.Upper && last === Kind.Lower && readsIdentifiers) break;
      if (kind === Kind.Digit) {
        this.digits++;
        if (last !== Kind.Digit) hash = mix(hash, 1);
      } else {
        if (kind === Kind.Upper) this.capitals++;
        hash = mix(hash, character >> KIND_BITS);
      }
      last = kind;
    }
    this.hash = hash;
    this.end = at;
    return last !== Kind.Other;
  }
}

export function hashOf(word: string): number {
  const reader = new WordReader().read(word);
  reader.next();
  return reader.hash;
}

/** Numbers by the hashes of words, as a table with open addressing, which is several times as fast as a `Map`. */
export class WordTable {
  private readonly mask: number;
  /** A hash plus 1, or 0 where the place is free, and then its number. */
  private readonly cells: Int32Array;

  constructor(entries: ReadonlyMap<number, number>) {
    this.mask = 2 ** Math.ceil(Math.log2(4 * entries.size + 1)) - 1;
    this.cells = new Int32Array(2 * (this.mask + 1));
    for (const [hash, value] of entries) this.cells.set([hash + 1, value], this.placeOf(hash));
  }

  private placeOf(hash: number): number {
    const { cells, mask } = this;
    let place = (hash ^ (hash >>> 13)) & mask;
    while (cells[2 * place] !== 0 && cells[2 * place] !== hash + 1) place = (place + 1) & mask;
    return 2 * place;
  }

  /** 0 for a word that it lacks. */
  get(hash: number): number {
    return this.cells[this.placeOf(hash) + 1]!;
  }
}

/** For each word of some groups, a bit for each group that it is in. */
export function bitsByWord(groups: Readonly<Record<string, string>>): WordTable {
  const bits = new Map<number, number>();
  for (const [index, words] of Object.values(groups).entries()) {
    for (const hash of words.trim().split(/\s+/).map(hashOf)) bits.set(hash, (bits.get(hash) ?? 0) | (1 << index));
  }
  return new WordTable(bits);
}
