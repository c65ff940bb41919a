// Values in running text: the typed values and names in a sentence that speaks of a field.
import type { Features } from '../../../analysis/model.js';
import type { Span } from '../../../analysis/text-index.js';
import { findValues } from '../../../values/find.js';
import { fold } from '../../../values/fold.js';
import { propose, type PageContext, type Proposal } from '../candidate.js';
import type { CueMatch } from '../request/cues.js';
import type { Target } from '../request/targets.js';
import { isFunctionWord, stemOf } from '../request/words.js';
import { affirmedInstancesIn } from './denied.js';
import { PROPER_NAME } from './near-subject.js';
import {
  isInOtherStatement,
  isOfOtherSubject,
  meantPhrases,
  statementsOf,
  type Phrase,
  type Sentence,
  type Word,
} from './sentence-sense.js';

const LEAST_WORDS = 3;
const LONGEST_SENTENCE = 500;
const MOST_SENTENCES = 200;
const FAR = 30;
const SENTENCE = /(?:[^.!?;。]|[.!?](?!\s+[\p{Lu}"“¿¡])|(?<=\b(?:\p{Lu}|Mrs?|Ms|Dr|St|Prof))\.)+/gu;
const CLAUSE_WORD = /^(?:and|but|while|whereas|although|plus|with|or|und|aber|et|mais|y|pero)$/;
const COPULA = /^:? (?:is|are|was|were|will be|includes?|ist|sind|est|sont|es|son) (?:(?:an?|the) )?/;
const LEADS_TO_NAME = /^\S+(?: \p{Ll}+)* (?:in|at|by|of|is|was|are|von|bei|par|à|en|por)(?: the)? $/u;
const PREDICATE =
  /^(?:(?! (?:and|but|which|that|so|with|because|while) )[^,.;:()!?]|[.,](?=\d)){1,60}(?=$|[ ,.;:()!?])/;
const ENUMERATION = /^[^.;:()!?]{1,160}(?=$|[.;(!?])/;
const PERIOD = /^(?: ?(?:[-–]|to) ?\p{Sc}?\d[\d.,]*\d[k]?)?(?: (?:an?|per) \p{L}+| ?\/ ?\p{L}+| pcm\b)?/u;
const UNIT = /^ ?(?:%|°[CF]?|\p{L}+[²³]?)/u;
const DAY_WITHOUT_YEAR = new RegExp(
  /\b(?:\d\d?(?:st|nd|rd|th)? (?:of )?(?:MONTH)|(?:MONTH) \d\d?(?:st|nd|rd|th)?)\b(?!,? \d{4})/.source.replaceAll(
    'MONTH',
    'January|February|March|April|May|June|July|August|September|October|November|December',
  ),
);
const NUMBER_WORDS = 'one two three four five six seven eight nine ten eleven twelve'.split(' ');

function wordsOf(text: string): Word[] {
  const words: Word[] = [];
  let clause = 0;
  for (const { 0: written, index: start } of text.matchAll(/[\p{L}\p{M}]+|\d(?:[\d.,]*\d)?/gu)) {
    const folded = fold(written);
    if (CLAUSE_WORD.test(folded) || /[,(–—] ?\p{Sc}?$/u.test(text.slice(words.at(-1)?.end, start))) clause++;
    words.push({ start, end: start + written.length, folded, stem: stemOf(folded), clause });
  }
  return words;
}

const matchesOf = (pattern: RegExp, text: string, form: Phrase['form']): Phrase[] =>
  text.search(pattern) < 0
    ? []
    : [...text.matchAll(new RegExp(pattern, `${pattern.flags.replace('g', '')}g`))].map(({ 0: found, index }) => ({
        start: index,
        end: index + found.length,
        form,
      }));

const overlap = (a: Phrase, b: Phrase): boolean => a.start < b.end && b.start < a.end;

/** The dates, amounts, durations and other numbers of a sentence. No two overlap, but for a duration and its number. */
function typedPhrases({ hints, amountsIn }: PageContext, { text, words }: Sentence): Phrase[] {
  const phrases: Phrase[] = [];
  const add = (found: readonly Omit<Phrase, 'form'>[], form: Phrase['form']): void => {
    for (const { start, end, text: value } of found) {
      const phrase = { start, end, form, text: value };
      if (!phrases.some((other) => other.form !== 'duration' && overlap(other, phrase))) phrases.push(phrase);
    }
  };
  if (/\d/.test(text)) {
    add(amountsIn(text), 'amount');
    add(
      findValues('date', text, hints).filter(({ start, end }) => !/^\d{4}$/.test(text.slice(start, end))),
      'date',
    );
    add(matchesOf(DAY_WITHOUT_YEAR, text, 'date'), 'date');
    add(findValues('duration', text, hints), 'duration');
    add(matchesOf(/(?<![\d.,])(?:1[5-9]|20)\d\d(?![.,]?\d)/, text, 'year'), 'year');
    add(findValues('number', text, hints), 'number');
  }
  const spelled = words.filter(({ folded }) => NUMBER_WORDS.includes(folded));
  add(
    spelled.map(({ start, end, folded }) => ({ start, end, text: String(NUMBER_WORDS.indexOf(folded) + 1) })),
    'number',
  );
  return phrases;
}

/** As text, an amount keeps its range and period, and a number its unit. */
function withUnit(phrase: Phrase, { text, cues, words }: Sentence): Phrase {
  const suffix = phrase.form === 'amount' ? PERIOD : phrase.form === 'number' && !phrase.text ? UNIT : undefined;
  const unit = suffix?.exec(text.slice(phrase.end))?.[0] ?? '';
  const isCue = cues.some(({ from }) => words[from]!.start === phrase.end + 1);
  return isCue || isFunctionWord(fold(unit)) ? phrase : { ...phrase, end: phrase.end + unit.length };
}

/** Names, instances, and what the sentence says that the field is. */
function wordedPhrases({ text, words, cues }: Sentence, target: Target): Phrase[] {
  const own = cues.filter((cue) => cue.target === target && cue.origin !== 'lookalike');
  const { term, field } = target;
  const instances = (term ? affirmedInstancesIn(text, term) : []).flatMap((label): Phrase[] => {
    const word = words.find(({ folded }) => folded === fold(label).split(' ')[0]);
    return word ? [{ start: word.start, end: word.end, form: 'instance', text: label }] : [];
  });
  const predicates = own.flatMap(({ to }): Phrase[] => {
    const copula = COPULA.exec(text.slice(words[to - 1]!.end))?.[0];
    const start = words[to - 1]!.end + (copula?.length ?? 0);
    const predicate = copula && (field.many ? ENUMERATION : PREDICATE).exec(text.slice(start))?.[0];
    return predicate ? [{ start, end: start + predicate.length, form: 'predicate' }] : [];
  });
  const names = matchesOf(PROPER_NAME, text, 'name').filter(({ start }) =>
    own.some(
      ({ from, to }) =>
        LEADS_TO_NAME.test(text.slice(words[from]!.start, start)) &&
        words[to - 1]!.end < start &&
        start <= (words[to + 2]?.start ?? Infinity),
    ),
  );
  return [...instances, ...names, ...predicates];
}

function phrasesFor(sentence: Sentence, typed: readonly Phrase[], target: Target): Phrase[] {
  const { kind, patterns, field } = target;
  const ofForms = (...forms: Phrase['form'][]): Phrase[] => typed.filter(({ form }) => forms.includes(form));
  if (kind === 'money') return ofForms('amount');
  if (kind === 'duration') return ofForms('duration');
  if (kind === 'date') return ofForms('date', 'year');
  if (kind === 'number')
    return field.xsdType === 'gYear' ? ofForms('date', 'year') : ofForms('amount', 'number', 'year');
  const narrowing = patterns.filter(({ narrows }) => narrows);
  if (narrowing.length > 0) return narrowing.flatMap(({ regex }) => matchesOf(regex, sentence.text, 'pattern'));
  const isOpen = kind === 'text' && patterns.length === 0 && !target.term?.instances.length && !field.many;
  const values = isOpen ? typed.map((phrase) => withUnit(phrase, sentence)) : [];
  const isTyped = (phrase: Phrase): boolean =>
    (phrase.form === 'name' ? typed : values).some((other) => overlap(other, phrase));
  return [...values, ...wordedPhrases(sentence, target).filter((phrase) => !isTyped(phrase))];
}

function phraseFeatures(
  context: PageContext,
  { words, cues }: Sentence,
  phrases: readonly Phrase[],
  phrase: Phrase,
  target: Target,
): Features | undefined {
  const first = words.findIndex(({ end }) => end > phrase.start);
  const last = words.findLastIndex(({ start }) => start < phrase.end);
  if (first < 0 || last < first) return undefined;
  const { clause } = words[first]!;
  const distanceOf = ({ from, to }: CueMatch): number => Math.max(0, first - to, from - last - 1);
  const isInClause = ({ from, to }: CueMatch): boolean =>
    words[from]!.clause === clause || words[to - 1]!.clause === clause;
  const nearestOf = (some: readonly CueMatch[]): number =>
    Math.min(FAR, ...some.map((cue) => distanceOf(cue) + (isInClause(cue) ? 0 : FAR / 3)));
  const own = cues.filter((cue) => cue.target === target && cue.origin !== 'lookalike');
  const rivals = cues.filter(
    (cue) => cue.target !== target && cue.origin !== 'lookalike' && !own.some(({ from }) => from === cue.from),
  );
  const nearest = own.find((cue) => nearestOf([cue]) === nearestOf(own))!;
  const [from, to] =
    nearest.from > last ? [phrase.end, words[nearest.from]!.start] : [words[nearest.to - 1]!.end, phrase.start];
  const lookalikes = cues.filter((cue) => cue.target === target && cue.origin === 'lookalike');
  // In "Parking costs £5" the first word says that the sentence is about something else.
  const isStrange = ({ folded, stem, clause: its }: Word, at: number): boolean =>
    its === clause &&
    !isFunctionWord(folded) &&
    !context.request.cues.isSubject(stem) &&
    !holds(own, at) &&
    !context.foldedTitle.includes(folded);
  if (
    isOfOtherSubject({ words, cues }, nearest, isStrange) ||
    isInOtherStatement({ words, cues }, first, target, isStrange)
  )
    return undefined;
  return {
    [`is ${phrase.form}`]: true,
    cueDistance: nearestOf(own),
    synonymDistance: nearestOf(own.filter(({ origin }) => origin === 'synonym')),
    wordDistance: nearestOf(own.filter(({ origin }) => origin !== 'hint')),
    lookalikeDistance: nearestOf(lookalikes),
    rivalCueLead: nearestOf(own) - nearestOf(rivals),
    cuesInClause: own.filter(isInClause).length,
    cueFollows: nearest.from > last,
    valuesBetween: phrases.filter((other) => !overlap(other, phrase) && other.start >= from && other.end <= to).length,
    strangeWordsBefore: words.slice(0, first).filter(isStrange).length,
    strangeWordFollows: last + 1 < words.length && isStrange(words[last + 1]!, last + 1),
    isDenied: words.slice(0, first).some((word) => word.clause === clause && /^(?:not?|never|t)$/.test(word.folded)),
  };
}

const holds = (cues: readonly CueMatch[], word: number): boolean =>
  cues.some(({ from, to }) => from <= word && word < to);

function proposeIn(context: PageContext, line: Span, text: string): Proposal[] {
  const words = wordsOf(text);
  const cues = words.length < LEAST_WORDS ? [] : context.request.cues.in(words.map(({ stem }) => stem));
  const targets = new Set(cues.filter(({ origin }) => origin !== 'lookalike').map(({ target }) => target));
  const sentence = { text, words, cues };
  const typed = targets.size > 0 ? typedPhrases(context, sentence) : [];
  return [...targets].flatMap((target) => {
    const phrases = meantPhrases(sentence, phrasesFor(sentence, typed, target), target);
    return phrases.flatMap((phrase) => {
      const features = phraseFeatures(context, sentence, phrases, phrase, target);
      const mention = context.mentionAt(line, phrase.text ?? text.slice(phrase.start, phrase.end));
      return features ? propose(mention, { target, rule: 'sentence', source: 'sentence', features }) : [];
    });
  });
}

export function proposeFromSentences(context: PageContext): Proposal[] {
  const { index, request } = context;
  const hasCue = (text: string): boolean => request.cues.pattern.test(/[À-ɏ]/.test(text) ? fold(text) : text);
  const proposals: Proposal[] = [];
  let count = 0;
  for (const line of index.lines) {
    const text = index.textOf(line);
    // Labels and menus have neither a full stop nor the small words of a sentence.
    if (!/\S \S+ \S/.test(text) || !/[.!]$| \p{Ll}{1,3} /u.test(text) || !hasCue(text)) continue;
    for (const [found] of text.matchAll(SENTENCE)) {
      const sentence = found.trim().replace(/[.!?]+$/, '');
      if (sentence.length > LONGEST_SENTENCE || !hasCue(sentence)) continue;
      proposals.push(...statementsOf(sentence).flatMap((statement) => proposeIn(context, line, statement)));
      if (++count === MOST_SENTENCES) return proposals;
    }
  }
  return proposals;
}
