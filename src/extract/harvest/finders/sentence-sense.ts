// Which of a sentence's values it does not give for a field: former ones, other measures, and those of other things.
import type { CueMatch } from '../request/cues.js';
import type { Target } from '../request/targets.js';
import { singularOf, stemOf } from '../request/words.js';

export interface Word {
  readonly start: number;
  readonly end: number;
  readonly folded: string;
  readonly stem: string;
  /** How many commas and conjunctions come before it. */
  readonly clause: number;
}

export interface Sentence {
  readonly text: string;
  readonly words: readonly Word[];
  readonly cues: readonly CueMatch[];
}

/** A stretch of a sentence that has the form of a value. */
export interface Phrase {
  readonly start: number;
  readonly end: number;
  readonly form: 'amount' | 'number' | 'date' | 'year' | 'duration' | 'pattern' | 'instance' | 'name' | 'predicate';
  /** Where it is not as written. */
  readonly text?: string;
}

const PAST = /\b(?:was|were|had|war|waren)\b/i;
const LEADS_TO_NEW =
  /\b(?:now|jetzt|(?:moved|postponed|rescheduled|changed|reduced|cut|raised|extended|risen|fallen) (?:to|until))\b/i;
const LEADS_TO_FORMER =
  /\b(?:(?:down|up|moved|postponed|changed|reduced|cut|raised|increased|rose|risen|fell|fallen) from|instead of|rather than|used to (?:be|cost)|formerly|previously|not|statt) $/i;
const SUBJECT = /^(?:it|they|there|we|he|she|is|are|was|were)$/;
const RESPECTIVELY = /^(.+?) (are|were|will be|cost) (.+?),? respectively$/i;
const CONJUNCTION = /,? and |, /;
const SPAN_OF_TIME = String.raw`(?:minute|hour|day|night|week|month|year)s?`;
const MEASURE = new RegExp(
  String.raw`^[ -]?(?:%|(?:square|sq|sqm|m[²2]?|[ck]m|ft|f[eo]{2}t|met(?:re|er)s?|miles?|inch(?:es)?|kg|${SPAN_OF_TIME})(?![\p{L}\d]))`,
  'iu',
);
/** As in "five weeks' rent" and "10% of the price". */
const SHARE_OF = new RegExp(
  String.raw`^(?: ${SPAN_OF_TIME}(?:['’]s?| of)|(?: ?%| per ?cent) of)(?: the)? (?=\p{L})`,
  'iu',
);

const namesField = (cue: CueMatch, target: Target): boolean => cue.target === target && cue.origin !== 'lookalike';

/** "Tickets were £35 and are now £28", or "£28, down from £35". */
function isFormer({ text, words, cues }: Sentence, phrase: Phrase, next: Phrase | undefined, target: Target): boolean {
  const before = text.slice(0, phrase.start);
  if (LEADS_TO_FORMER.test(before)) return true;
  if (next?.form !== phrase.form || !PAST.test(before) || !LEADS_TO_NEW.test(text.slice(phrase.end, next.start)))
    return false;
  const isBetween = ({ from }: CueMatch): boolean => phrase.end <= words[from]!.start && words[from]!.end <= next.start;
  return !cues.some((cue) => cue.target !== target && cue.origin === 'synonym' && isBetween(cue));
}

/** A field that counts things takes no measure of one of them, and no field takes a multiple of something else. */
function isOtherMeasure({ text, words, cues }: Sentence, phrase: Phrase, target: Target): boolean {
  if (phrase.form !== 'number' || target.kind !== 'number') return false;
  const end = text.slice(0, phrase.end).replace(/ ?%$/, '').length;
  const [share, measure] = [SHARE_OF, MEASURE].map((pattern) => pattern.exec(text.slice(end))?.[0]);
  const reach = end + (share ?? measure ?? '').length;
  const isNamed = cues.some(
    (cue) => namesField(cue, target) && end <= words[cue.from]!.start && words[cue.from]!.start <= reach,
  );
  const name = target.synonyms[0] ?? '';
  const counts = singularOf(name) !== name || /^(?:number|num) | count$/.test(name);
  return !isNamed && (share !== undefined || (counts && measure !== undefined));
}

/** "Rent and deposit are £900 and £1,200 respectively" makes two statements. It makes none where they cannot be paired. */
export function statementsOf(sentence: string): string[] {
  if (!/\brespectively\b/i.test(sentence)) return [sentence];
  const [, subjects = '', verb, values = ''] = RESPECTIVELY.exec(sentence) ?? [];
  const [left, right] = [subjects.split(CONJUNCTION), values.split(CONJUNCTION)];
  return verb && left.length === right.length ? left.map((subject, at) => `${subject} ${verb} ${right[at]}`) : [];
}

/** The phrases that a sentence may mean as a field's value. */
export function meantPhrases(sentence: Sentence, phrases: readonly Phrase[], target: Target): Phrase[] {
  const ordered = phrases.toSorted((a, b) => a.start - b.start);
  return phrases.filter(
    (phrase) =>
      !isFormer(sentence, phrase, ordered[ordered.indexOf(phrase) + 1], target) &&
      !isOtherMeasure(sentence, phrase, target),
  );
}

/** In "Built long ago, it was rewired in 2019" the year stands in a statement of its own, about something else. */
export function isInOtherStatement(
  { words, cues }: Pick<Sentence, 'words' | 'cues'>,
  value: number,
  target: Target,
  isStrange: (word: Word, at: number) => boolean,
): boolean {
  const { clause } = words[value]!;
  const inClause = cues.filter(({ from, to }) => words[from]!.clause === clause || words[to - 1]!.clause === clause);
  if (inClause.some((cue) => namesField(cue, target))) return false;
  const before = words.slice(0, value);
  const hasSubject = before.some((word) => word.clause === clause && SUBJECT.test(word.folded));
  return hasSubject && before.some(isStrange);
}

/** Many things cost something, so such a verb speaks of a field only if its subject is no other thing. */
export function isOfOtherSubject(
  { words, cues }: Pick<Sentence, 'words' | 'cues'>,
  verb: CueMatch,
  isStrange: (word: Word, at: number) => boolean,
): boolean {
  const { target, from, to } = verb;
  const isVerb = ({ origin, stems }: CueMatch): boolean =>
    origin === 'hint' || target.cues.some((cue) => stemOf(cue) === stems.join(' '));
  if (!cues.filter((cue) => namesField(cue, target)).every(isVerb)) return false;
  const isOther = (cue: CueMatch): boolean =>
    cue.target === target &&
    cue.origin === 'lookalike' &&
    cue.to <= from &&
    words[cue.from]!.clause === words[from]!.clause;
  // The model trusts a synonym, which "cost" is in "The cost is £5" but not in "Drinks cost £5".
  const isMistaken =
    verb.origin !== 'hint' && from > 0 && isStrange(words[from - 1]!, from - 1) && /^\d/.test(words[to]?.folded ?? '');
  return isMistaken || cues.some(isOther);
}
