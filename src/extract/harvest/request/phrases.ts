export interface PhraseMatch<T> {
  readonly phrase: string;
  readonly meaning: T;
  /** Where the phrase stands in the words. */
  readonly place: 'whole' | 'end' | 'inside';
}

const NO_MATCHES: readonly never[] = [];

const SKETCHES = 1 << 12;

/** A number for a word, from its length and its first and last letters. */
const sketchOf = (words: string, start: number, end: number): number =>
  (((end - start) << 9) ^ (words.charCodeAt(start) << 5) ^ words.charCodeAt(end - 1)) & (SKETCHES - 1);

/** Folded phrases, each with its meanings, to be found as whole words in folded texts. */
export class Phrases<T> {
  private readonly byFirstWord = new Map<string, { phrase: string; meaning: T }[]>();
  /** Marks the `sketchOf` each first word, so that most other words are never cut out and hashed. */
  private readonly sketches = new Uint8Array(SKETCHES);

  add(phrase: string, meaning: T): void {
    const first = phrase.split(' ', 1)[0]!;
    this.sketches[sketchOf(first, 0, first.length)] = 1;
    const entries = this.byFirstWord.get(first);
    if (entries) entries.push({ phrase, meaning });
    else if (phrase) this.byFirstWord.set(first, [{ phrase, meaning }]);
  }

  get isEmpty(): boolean {
    return this.byFirstWord.size === 0;
  }

  in(words: string): readonly PhraseMatch<T>[] {
    let matches: PhraseMatch<T>[] | undefined;
    for (let start = 0; start < words.length;) {
      const space = words.indexOf(' ', start);
      const next = space < 0 ? words.length : space;
      const entries = this.sketches[sketchOf(words, start, next)] && this.byFirstWord.get(words.slice(start, next));
      for (const { phrase, meaning } of entries || NO_MATCHES) {
        const end = start + phrase.length;
        if (!words.startsWith(phrase, start) || (end < words.length && words[end] !== ' ')) continue;
        (matches ??= []).push({ phrase, meaning, place: end < words.length ? 'inside' : start > 0 ? 'end' : 'whole' });
      }
      start = next + 1;
    }
    return matches ?? NO_MATCHES;
  }
}

/** Where a phrase stands as whole words in a folded text, or -1. */
export function indexOfWords(words: string, phrase: string): number {
  for (let at = phrase ? words.indexOf(phrase) : -1; at >= 0; at = words.indexOf(phrase, at + 1)) {
    const end = at + phrase.length;
    if ((at === 0 || words[at - 1] === ' ') && (end === words.length || words[end] === ' ')) return at;
  }
  return -1;
}

export function holdsWords(words: string, phrase: string): boolean {
  return indexOfWords(words, phrase) >= 0;
}
