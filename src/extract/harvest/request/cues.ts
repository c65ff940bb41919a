// The words by which a sentence speaks of a field: its name and synonyms, and the words of its description.
import { addToGroup } from '../../../values/groups.js';
import type { Kind, Target } from './targets.js';
import { contentWordsOf, isFunctionWord, stemOf } from './words.js';

export interface Cue {
  readonly target: Target;
  readonly stems: readonly string[];
  /** A `synonym` names the field, a `word` is a part of its name or description, and a `hint` suits other things too. */
  readonly origin: 'synonym' | 'word' | 'hint' | 'lookalike';
}

/** A cue in a sentence, from one word up to another. */
export interface CueMatch extends Cue {
  readonly from: number;
  readonly to: number;
}

const NOT_IN_SENTENCES: readonly Kind[] = ['name', 'image', 'prose', 'article', 'currency', 'boolean'];
/** Words of a name or description that tell the type of a value, and nothing of its meaning. */
const TYPE_WORDS = new Set('date day time year number count amount value name total text list'.split(' ').map(stemOf));

export class Cues {
  private readonly byFirstStem = new Map<string, Cue[]>();
  private readonly subjects: ReadonlySet<string>;
  /** Matches a folded or plain text that may hold a cue. */
  readonly pattern: RegExp;

  constructor(
    private readonly targets: readonly Target[],
    subjects: readonly string[],
  ) {
    this.subjects = new Set(subjects.flatMap(contentWordsOf).map(stemOf));
    const starts = new Set<string>();
    for (const target of targets) {
      if (NOT_IN_SENTENCES.includes(target.kind) || target.listOf) continue;
      const nameWords = contentWordsOf(target.synonyms[0] ?? '').filter((word) => this.isTelling(word));
      const phrases = {
        synonym: target.synonyms,
        word: [...nameWords, ...this.describing(target)],
        hint: target.cues,
        lookalike: target.unlike,
      };
      const seen = new Set<string>();
      for (const origin of ['synonym', 'word', 'hint', 'lookalike'] as const) {
        for (const words of phrases[origin].map((phrase) => phrase.split(' '))) {
          const stems = words.map(stemOf);
          if (words.every(isFunctionWord) || seen.has(stems.join())) continue;
          seen.add(stems.join());
          addToGroup(this.byFirstStem, stems[0]!, { target, stems, origin });
          if (origin !== 'lookalike') starts.add(stems[words.findIndex((word) => !isFunctionWord(word))]!);
        }
      }
    }
    this.pattern = new RegExp(starts.size > 0 ? `(?<![a-z])(?:${[...starts].join('|')})` : '(?!)', 'i');
  }

  /** Whether a stem stands for the record as a whole, as "job" does. */
  isSubject(stem: string): boolean {
    return this.subjects.has(stem);
  }

  /** The words of a field's description that set it apart from the other fields. */
  describing(target: Target): string[] {
    const others = this.targets.filter(({ name }) => name !== target.name);
    return target.described.filter(
      (word) => this.isTelling(word) && !others.some(({ described }) => described.includes(word)),
    );
  }

  in(stems: readonly string[]): CueMatch[] {
    return stems.flatMap((stem, from) =>
      (this.byFirstStem.get(stem) ?? [])
        .filter((cue) => cue.stems.every((each, index) => stems[from + index] === each))
        .map((cue) => ({ ...cue, from, to: from + cue.stems.length })),
    );
  }

  private isTelling(word: string): boolean {
    return !TYPE_WORDS.has(stemOf(word)) && !this.isSubject(stemOf(word));
  }
}
