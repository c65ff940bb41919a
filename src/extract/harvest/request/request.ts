import type { Ontology } from '../../../records/ontology/ontology.js';
import type { Schema } from '../../../records/schema/schema.js';
import { fold } from '../../../values/fold.js';
import { wordsOfName } from '../../../analysis/markup-names.js';
import { statePattern } from '../evidence/state.js';
import type { RetrievalRule, RuleSet } from '../rules/rule-file.js';
import { holdsWords, Phrases, type PhraseMatch } from './phrases.js';
import { targetsOf, type Target } from './targets.js';

interface Meaning {
  readonly target: Target;
  readonly strength: number;
}

/** How surely some words name a field. Strength 0 says that they name a lookalike of it. */
export interface Naming extends Meaning {
  readonly phrase: string;
  readonly isWhole: boolean;
}

const HINT_STRENGTH = 0.7;
const ALIAS_STRENGTH = 0.85;
/** "Base price" is a price more often than "price alert" is. */
const STRENGTH_BY_PLACE = { whole: 1, end: 0.8, inside: 0.55 };

/** For each field, the best of the phrases that name it. A phrase inside a longer one of another field is not its own. */
function namingsOf(words: string, matches: readonly PhraseMatch<Meaning>[]): Naming[] {
  const namings: Naming[] = [];
  if (matches.length === 0) return namings;
  for (const { phrase, meaning, place } of matches) {
    const { target } = meaning;
    const isWhole = place === 'whole';
    if (
      matches.some(
        (other) =>
          other.meaning.target !== target &&
          other.meaning.strength >= meaning.strength &&
          other.phrase !== phrase &&
          holdsWords(other.phrase, phrase),
      )
    )
      continue;
    const isUnlike = !isWhole && target.unlike.some((word) => holdsWords(words, word) && !holdsWords(phrase, word));
    if (!isWhole && !isUnlike && meaning.strength <= HINT_STRENGTH) continue;
    namings.push({ target, phrase, isWhole, strength: isUnlike ? 0 : meaning.strength * STRENGTH_BY_PLACE[place] });
  }
  namings.sort((a, b) => b.strength - a.strength);
  return namings.filter(({ target }, index) => namings.findIndex((other) => other.target === target) === index);
}

/** A request made ready for many pages. */
export class HarvestRequest {
  readonly targets: readonly Target[];
  /** The field that names the record. */
  readonly name?: Target;
  readonly rules: readonly RetrievalRule[];
  /** The types of schema.org that describe a record. */
  readonly types: readonly string[];
  /** Folded words for a record, such as "job". */
  readonly subjects: readonly string[];
  readonly instances = new Phrases<Target>();
  readonly statePattern?: RegExp;
  private readonly labels = new Phrases<Meaning>();
  private readonly markupNames = new Phrases<Meaning>();
  private readonly wholeLabels = new Set<string>();

  constructor(
    readonly schema: Schema,
    { rules, properties }: RuleSet,
    ontology?: Ontology,
  ) {
    const record = ontology?.term(schema.element);
    this.targets = targetsOf(schema, properties, ontology);
    this.name = this.targets.find(({ kind }) => kind === 'name');
    this.rules = rules;
    this.types = record?.schemaOrg ?? [];
    this.subjects = [schema.element, ...(record?.synonyms ?? []), ...this.types].map(wordsOfName);
    for (const target of this.targets) this.index(target);
    const stated = this.targets.filter(({ kind }) => !['name', 'link', 'image', 'prose', 'article'].includes(kind));
    this.statePattern = statePattern(stated.flatMap(({ synonyms, aliases }) => [synonyms[0]!, ...aliases]));
  }

  private index(target: Target): void {
    const addLabel = (label: string, strength: number): void => {
      // Also as in "Authors", "Author(s)" and "ISBN13".
      for (const spelling of new Set([label, `${label}s`, `${label} s`, label.replaceAll(' ', '')])) {
        this.labels.add(spelling, { target, strength });
        this.wholeLabels.add(spelling);
      }
    };
    for (const synonym of target.synonyms) addLabel(synonym, 1);
    for (const label of target.labels) addLabel(label, HINT_STRENGTH);
    for (const name of new Set([...target.synonyms, ...target.aliases].filter(({ length }) => length > 2))) {
      const strength = name === target.synonyms[0] || name === target.aliases[0] ? 1 : ALIAS_STRENGTH;
      for (const spelling of new Set([name, `${name}s`, name.replaceAll(' ', '')]))
        this.markupNames.add(spelling, { target, strength });
    }
    for (const { label, variants } of target.term?.instances ?? []) {
      for (const name of [label, ...variants]) this.instances.add(fold(name), target);
    }
  }

  readonly isLabel = (words: string): boolean => this.wholeLabels.has(words);

  /** The fields that a label names. */
  labelledBy(words: string): Naming[] {
    return namingsOf(words, this.labels.in(words));
  }

  /** The fields that the words of a class, an id or a key name. */
  namedBy(words: string): Naming[] {
    return namingsOf(words, this.markupNames.in(words));
  }
}
