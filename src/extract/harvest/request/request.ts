import { wordsOfName } from '../../../analysis/markup-names.js';
import type { Ontology } from '../../../records/ontology/ontology.js';
import type { Schema } from '../../../records/schema/schema.js';
import { fold, squeezed } from '../../../values/fold.js';
import type { RetrievalRule, RuleSet } from '../rules/rule-file.js';
import { Cues } from './cues.js';
import { schemaOfFields } from './field-list.js';
import { holdsWords, Phrases, type PhraseMatch } from './phrases.js';
import { targetsOf, type Target } from './targets.js';

/** Where a word for a field comes from, the surest first. */
const ORIGINS = ['name', 'synonym', 'description', 'hint'] as const;
const PLACES = ['whole', 'end', 'inside'] as const;

interface Meaning {
  readonly target: Target;
  readonly origin: (typeof ORIGINS)[number];
}

/** Some words that name a field. */
export interface Naming extends Meaning {
  readonly phrase: string;
  /** Where the phrase stands in the words: "base price" is a price more often than "price alert" is. */
  readonly place: (typeof PLACES)[number];
  /** Whether the other words make it the name of a lookalike, as in "old price". */
  readonly isLookalike: boolean;
}

const isSynonym = ({ origin }: Meaning): boolean => origin === 'name' || origin === 'synonym';

export const surestFirst = (a: Naming, b: Naming): number =>
  Number(a.isLookalike) - Number(b.isLookalike) ||
  PLACES.indexOf(a.place) - PLACES.indexOf(b.place) ||
  ORIGINS.indexOf(a.origin) - ORIGINS.indexOf(b.origin);

/** For each field, the best of the phrases that name it. A phrase inside a longer one of another field is not its own. */
function namingsOf(words: string, matches: readonly PhraseMatch<Meaning>[]): Naming[] {
  const namings: Naming[] = [];
  for (const { phrase, meaning, place } of matches) {
    const { target, origin } = meaning;
    const outranks = ({ meaning: other, phrase: longer }: PhraseMatch<Meaning>): boolean =>
      other.target.name !== target.name &&
      (longer === phrase
        ? isSynonym(other) && (origin === 'description' || (origin === 'hint' && target.field.type === 'text'))
        : (isSynonym(other) || !isSynonym(meaning)) && holdsWords(longer, phrase));
    if (matches.some(outranks)) continue;
    const isLookalike =
      place !== 'whole' && target.unlike.some((word) => holdsWords(words, word) && !holdsWords(phrase, word));
    if (place === 'whole' || isLookalike || origin !== 'hint')
      namings.push({ target, origin, phrase, place, isLookalike });
  }
  if (namings.length < 2) return namings;
  return namings
    .sort(surestFirst)
    .filter(({ target }, index) => namings.findIndex((other) => other.target === target) === index);
}

/** A request made ready for many pages. */
export class HarvestRequest {
  readonly targets: readonly Target[];
  /** The field that names the record. A request without one has a stand-in, since values are sought near the name. */
  readonly subject: Target;
  readonly rules: readonly RetrievalRule[];
  /** The types of schema.org that describe a record, in lower case. */
  readonly types: readonly string[];
  /** Folded words for a record, such as "job". */
  readonly subjects: readonly string[];
  readonly instances = new Phrases<Target>();
  readonly cues: Cues;
  private readonly labels = new Phrases<Meaning>();
  private readonly markupNames = new Phrases<Meaning>();
  private readonly wholeLabels = new Set<string>();
  private longestLabel = 0;

  constructor(
    readonly schema: Schema,
    { rules, properties }: RuleSet,
    ontology?: Ontology,
  ) {
    const record = ontology?.term(schema.element);
    this.targets = targetsOf(schema, properties, ontology);
    const [standIn] = targetsOf(schemaOfFields('name'), properties);
    this.subject = this.targets.find(({ kind }) => kind === 'name') ?? { ...standIn!, name: '', kind: 'name' };
    this.rules = rules;
    this.types = (record?.schemaOrg.length ? record.schemaOrg : [schema.element]).map(squeezed);
    this.subjects = [schema.element, ...(record?.synonyms ?? []), ...(record?.schemaOrg ?? [])].map(wordsOfName);
    this.cues = new Cues(this.targets, this.subjects);
    for (const target of this.targets) this.index(target);
  }

  private index(target: Target): void {
    const addLabel = (label: string, origin: Meaning['origin']): void => {
      // Also as in "Authors", "Author(s)" and "ISBN13".
      for (const spelling of new Set([label, `${label}s`, `${label} s`, label.replaceAll(' ', '')])) {
        this.labels.add(spelling, { target, origin });
        if (origin !== 'description') this.wholeLabels.add(spelling);
        this.longestLabel = Math.max(this.longestLabel, spelling.length);
      }
    };
    for (const [index, synonym] of target.synonyms.entries()) addLabel(synonym, index === 0 ? 'name' : 'synonym');
    for (const label of target.labels) addLabel(label, 'hint');
    for (const word of target.kind === 'name' ? [] : this.cues.describing(target)) addLabel(word, 'description');
    for (const name of new Set([...target.synonyms, ...target.aliases].filter(({ length }) => length > 2))) {
      const origin = name === target.synonyms[0] || name === target.aliases[0] ? 'name' : 'synonym';
      for (const spelling of new Set([name, `${name}s`, name.replaceAll(' ', '')]))
        this.markupNames.add(spelling, { target, origin });
    }
    for (const { label, variants } of target.term?.instances ?? []) {
      for (const name of [label, ...variants]) this.instances.add(fold(name), target);
    }
  }

  readonly isLabel = (words: string): boolean => words.length <= this.longestLabel && this.wholeLabels.has(words);

  /** The fields that a label names. */
  labelledBy(words: string): Naming[] {
    return namingsOf(words, this.labels.in(words));
  }

  /** The fields that the words of a class, an id or a key name. */
  namedBy(words: string): Naming[] {
    return namingsOf(words, this.markupNames.in(words));
  }
}
