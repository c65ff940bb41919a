// Weighs a candidate against a field's fingerprint. Each clue adds to a score that works like log odds.
import { Region } from '../../extract/harvest/evidence/regions.js';
import { mean, sum } from '../../values/statistics.js';
import type { Print } from '../fingerprint/fingerprint.js';
import type { Find } from '../fingerprint/parts.js';
import type { PlaceProfile } from '../fingerprint/place.js';
import { printOf } from '../fingerprint/record.js';
import { captionOf, headingRankOf, textsBefore } from '../fingerprint/surroundings.js';
import { portable, valueCountOf } from '../fingerprint/values.js';
import { wordsOfName } from '../selectors/marks.js';
import { lettersOf, spread } from '../view.js';
import type { Candidate, Sought } from './candidates.js';
import { lengthGap, oldValuesAmong, shapeLikeness, wordLikeness } from './looks.js';

/** What a clue is worth where it holds in full. */
export const WEIGHTS = {
  oldValues: 4,
  shape: 1.5,
  type: 1,
  rareType: 1.5,
  words: 2.5,
  lengthGap: -1.2,
  digitGap: -3,
  countGap: -0.45,
  fillGap: -2,
  sameness: -3,
  label: 3,
  otherLabel: -2,
  introduction: 2.5,
  neighbours: 2,
  fieldName: 1.5,
  marks: 2,
  tags: 1.5,
  position: 1,
  sameSteps: 1.2,
  inRecord: 1.5,
  recordLink: 1.2,
  distance: -1.5,
  headline: 5,
  linkGap: -1.5,
  fragment: -1,
  apart: -1.6,
  unseen: -1.5,
  otherWay: -1,
};

export type Clues = Record<keyof typeof WEIGHTS, number>;
type ValueClue =
  | 'oldValues'
  | 'shape'
  | 'type'
  | 'rareType'
  | 'words'
  | 'lengthGap'
  | 'digitGap'
  | 'countGap'
  | 'fillGap'
  | 'sameness';

export interface Weighed {
  readonly candidate: Candidate;
  readonly now: Print;
  readonly clues: Clues;
  readonly score: number;
}

const MOST_VALUES_COMPARED = 40;
/** With this many texts in between, a heading says half as much about a list. */
const HALVING_DISTANCE = 8;
const STEPS_WITH_TELLING_MARKS = 4;
const FEWEST_FOR_VARIETY = 3;
/** The length of one or two values says this much about the next one's. */
const ONE_LENGTH_SAYS = 0.6;
/** Tabs put all their headings before their lists, so even a heading of another section says a little. */
const OTHER_SECTION = 0.3;
const CLEAR_HEADLINE = 0.5;
/** What it says about a field that it stood out at all. */
const FAINT_HEADLINE = 0.2;
const APARTNESS = { [Region.Content]: 0, [Region.Margin]: 0.2, [Region.Furniture]: 1, [Region.Related]: 1 };

export const sameWords = (a?: string, b?: string): boolean =>
  Boolean(a && b) && lettersOf(a!).replace(/\d+|s$/g, '') === lettersOf(b!).replace(/\d+|s$/g, '') && /\p{L}/u.test(a!);

function namesField(text: string | undefined, fieldWords: readonly string[]): boolean {
  const lowered = text?.toLowerCase() ?? '';
  return fieldWords.some((word) => lowered.includes(word));
}

/** How closely the old label or heading, or the field's name, stands before a list of values. */
function introductionOf({ view, first }: Find, then: PlaceProfile, fieldWords: readonly string[]): number {
  let highestPassed = Infinity;
  for (const [distance, text] of textsBefore(view, first).entries()) {
    const [caption, rank] = [captionOf(view, text), headingRankOf(view, text)];
    const isKnown =
      sameWords(caption, then.label) || sameWords(caption, then.heading) || namesField(caption, fieldWords);
    // A heading of the same rank or higher starts another section.
    if (isKnown)
      return (highestPassed <= rank && rank < Infinity ? OTHER_SECTION : 1) / (1 + distance / HALVING_DISTANCE);
    highestPassed = Math.min(highestPassed, rank);
  }
  return 0;
}

function commonSubsequence(a: readonly string[], b: readonly string[]): number {
  let row = new Array<number>(b.length + 1).fill(0);
  for (const item of a) {
    const next = [0];
    for (const [index, other] of b.entries())
      next.push(item === other ? row[index]! + 1 : Math.max(row[index + 1]!, next[index]!));
    row = next;
  }
  return row[b.length]!;
}

const tagsOf = ({ path }: PlaceProfile): string[] => path.map((step) => step.split(' ')[0]!);

function tagLikeness(then: PlaceProfile, now: PlaceProfile): number {
  const [old, tags] = [tagsOf(then), tagsOf(now)];
  const likeness = commonSubsequence(old, tags) / Math.max(old.length, tags.length);
  return (likeness + Number(old.at(-1) === tags.at(-1))) / 2;
}

/** The words of the marks on the way down. Those nearer to the value count more. */
function markWordsOf({ path }: PlaceProfile): Map<string, number> {
  const steps = path.slice(-STEPS_WITH_TELLING_MARKS);
  return new Map(
    steps.flatMap((step, index) =>
      wordsOfName(step.replace(/^\S+/, '')).map((word): [string, number] => [word, 1 / (steps.length - index)]),
    ),
  );
}

function markLikeness(then: Map<string, number>, now: Map<string, number>): number {
  const shared = sum([...then].map(([word, weight]) => Math.min(weight, now.get(word) ?? 0)));
  return shared && (2 * shared) / (sum([...then.values()]) + sum([...now.values()]));
}

function valueClues({ print, many, type }: Sought, now: Print, values: readonly string[]): Pick<Clues, ValueClue> {
  const hasOldType = now.type !== 'text' && (now.type === print.type || now.type === type);
  const canVary = Math.min(valueCountOf(print), values.length) >= FEWEST_FOR_VARIETY;
  return {
    oldValues: oldValuesAmong(print, values),
    shape: shapeLikeness(print, now),
    type: hasOldType ? 1 : -Number(print.type !== 'text'),
    rareType: Number(hasOldType && now.type !== 'number'),
    words: wordLikeness(print, values),
    lengthGap: lengthGap(print, now) * (valueCountOf(print) < FEWEST_FOR_VARIETY ? ONE_LENGTH_SAYS : 1),
    digitGap: Math.abs(print.digits - now.digits),
    countGap: many ? Math.abs(Math.log2(now.count / print.count)) : 0,
    fillGap: Math.max(0, print.fill - now.fill),
    sameness: canVary ? Math.max(0, print.variety - now.variety) : 0,
  };
}

function placeClues(
  { name, many }: Sought,
  then: PlaceProfile,
  now: PlaceProfile,
  firsts: readonly Find[],
  isInRecord: boolean,
): Omit<Clues, ValueClue> {
  const fieldWords = wordsOfName(name);
  // What stands before a headline is no label of it.
  const oldLabels = [then.headline < CLEAR_HEADLINE ? then.label : undefined, then.header, then.cut?.[0]];
  const labels = [now.label, now.header, now.cut?.[0]];
  const hasLabel = oldLabels.some((old) => [...labels, now.before].some((label) => sameWords(old, label)));
  const isOldLabelElsewhere = oldLabels.some((old) => old && firsts[0]!.view.letters.includes(lettersOf(old)));
  const oldSign = then.cut?.[0].trim();
  const hasOldSign = oldSign && now.cut?.[0].trim().endsWith(oldSign);
  const [oldMarks, marks] = [markWordsOf(then), markWordsOf(now)];
  const namedBy = [...marks].filter(([word]) => namesField(word, fieldWords)).map(([, weight]) => Math.sqrt(weight));
  const isNamedByLabel = labels.some((label) => namesField(label, fieldWords));
  return {
    label: Number(hasLabel && !many),
    otherLabel: Number(!many && !hasLabel && !isNamedByLabel && isOldLabelElsewhere && labels.some(Boolean)),
    introduction: many ? mean(firsts.map((find) => introductionOf(find, then, fieldWords))) : 0,
    neighbours: hasOldSign
      ? 1
      : mean([sameWords(then.before, now.before), sameWords(then.after, now.after)].map(Number)),
    fieldName: then.headline >= CLEAR_HEADLINE ? 0 : Math.max(Number(isNamedByLabel && !many), ...namedBy),
    marks: markLikeness(oldMarks, marks),
    tags: tagLikeness(then, now),
    position: Number(then.position === now.position && tagsOf(then).length === tagsOf(now).length),
    sameSteps: Number(then.position === now.position && tagsOf(then).join() === tagsOf(now).join()),
    // A record has far fewer places than a page, so each is likelier from the start.
    inRecord: Number(isInRecord),
    recordLink: isInRecord ? Math.min(then.link, now.link) : 0,
    distance: Math.abs(then.at - now.at),
    headline: now.headline * (then.headline > 0 ? Math.min(1, FAINT_HEADLINE + 2 * then.headline) : -0.5),
    fragment: many ? Math.max(0, then.alone - now.alone) : 0,
    linkGap: Math.abs(then.link - now.link),
    apart: now.region > then.region ? APARTNESS[now.region as Region] : 0,
    unseen: Number(Boolean(now.isUnseen && !then.isUnseen)),
    otherWay: Number(then.attribute !== now.attribute) + Number(Boolean(then.cut) !== Boolean(now.cut)),
  };
}

/** The candidate must have a find, and the fingerprint a place. */
export function weigh(sought: Sought, candidate: Candidate): Weighed {
  const now = printOf(candidate);
  const values = candidate
    .flatMap(({ finds }) => finds.map(({ value }) => portable(value)))
    .slice(0, MOST_VALUES_COMPARED);
  const firsts = spread(
    candidate.flatMap(({ finds }) => finds.slice(0, 1)),
    FEWEST_FOR_VARIETY,
  );
  const clues = {
    ...valueClues(sought, now, values),
    ...placeClues(sought, sought.print.place!, now.place!, firsts, candidate[0]!.holder.first > 0),
  };
  const score = sum(Object.entries(WEIGHTS).map(([clue, weight]) => weight * clues[clue as keyof Clues]));
  return { candidate, now, clues, score };
}
