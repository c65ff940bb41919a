// What the model is told of a candidate: how its values and its place compare with a field's fingerprint.
import { openingLabelOf } from '../../analysis/labels.js';
import type { Features } from '../../analysis/model.js';
import { spread } from '../../values/groups.js';
import { dice } from '../../values/similarity.js';
import { mean, shareOf, sum } from '../../values/statistics.js';
import {
  captionOf,
  headingRankOf,
  isInHeading,
  textNodeAfter,
  textsBefore,
  titleLikenessOf,
} from '../fingerprint/context.js';
import type { Print } from '../fingerprint/fingerprint.js';
import { findsOf, type Find } from '../fingerprint/parts.js';
import { BOILERPLATE, wasHeadline, type PlaceProfile } from '../fingerprint/place.js';
import { printOf } from '../fingerprint/record.js';
import { LONGEST_SAMPLE, portable, valueCountOf } from '../fingerprint/values.js';
import { wordsOfName } from '../selectors/marks.js';
import { lettersOf } from '../view.js';
import { isSubheading, kindOf, type Candidate, type Sought } from './candidates.js';
import { lengthGap, oldValuesAmong, shapeLikeness, spellingGap, wordLikeness } from './likeness.js';

// Health checks read some of the features by name.
type ValueFeatures = Features & Record<'oldValues' | 'shape' | 'type' | 'lengthGap' | 'countGap' | 'fillGap', number>;
type MarkupFeatures = Features & Record<'marks' | 'linkGap', number>;

/** A candidate, with the print that it would have and its own features. */
export interface Described {
  readonly candidate: Candidate;
  readonly now: Print;
  readonly features: ValueFeatures & MarkupFeatures;
}

const MOST_VALUES_COMPARED = 40;
const MOST_FINDS_READ = 3;
/** With this many texts in between, a heading says half as much about a list. */
const HALVING_DISTANCE = 8;
const STEPS_WITH_TELLING_MARKS = 4;
const FEWEST_FOR_VARIETY = 3;
/** Tabs put all their headings before their lists, so even a heading of another section says a little. */
const OTHER_SECTION = 0.3;
const NO_HEADING = 7;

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

function valueFeatures({ print, many, type }: Sought, now: Print, finds: readonly Find[]): ValueFeatures {
  const values = finds.slice(0, MOST_VALUES_COMPARED).map(({ value }) => portable(value));
  const hasOldType = now.type !== 'text' && (now.type === print.type || now.type === type);
  const canVary = Math.min(valueCountOf(print), values.length) >= FEWEST_FOR_VARIETY;
  return {
    many,
    oldValues: oldValuesAmong(print, values),
    exactOldValues: shareOf(print.samples, (sample) =>
      values.some((value) => value.slice(0, LONGEST_SAMPLE) === sample),
    ),
    oldValueCount: Math.min(print.samples.length, FEWEST_FOR_VARIETY),
    oldSubheadings: print.samples.some((sample) => sample.endsWith(':')),
    oldLength: Math.round(Math.log2(print.length + 1)),
    oldDigits: print.digits,
    shape: shapeLikeness(print, now),
    type: hasOldType ? 1 : -Number(print.type !== 'text'),
    rareType: hasOldType && now.type !== 'number',
    words: wordLikeness(print, values),
    lengthGap: lengthGap(print, now),
    isLonger: now.length > print.length,
    digitGap: Math.abs(print.digits - now.digits),
    spellingGap: spellingGap(print.samples, values),
    countGap: many ? Math.abs(Math.log2(now.count / print.count)) : 0,
    isFewer: many && now.count < print.count,
    fillGap: Math.max(0, print.fill - now.fill),
    fillGain: Math.max(0, now.fill - print.fill),
    sameness: canVary ? Math.max(0, print.variety - now.variety) : 0,
  };
}

function labelFeatures({ name, many }: Sought, then: PlaceProfile, now: PlaceProfile, firsts: Find[]): Features {
  const fieldWords = wordsOfName(name);
  const { view, value } = firsts[0]!;
  const isGiven = (label: string | undefined): label is string => /\p{L}/u.test(label ?? '');
  // What stands before a headline is no label of it.
  const oldLabels = [wasHeadline(then) ? '' : then.label, then.header, then.cut?.[0]].filter(isGiven);
  const labels = [now.label, now.header, now.cut?.[0]].filter(isGiven);
  const nearby = [...labels, now.before].filter(isGiven);
  const oldSign = then.cut?.[0].trim();
  return {
    label: oldLabels.some((old) => nearby.some((label) => sameWords(old, label))),
    labelLikeness: Math.max(0, ...oldLabels.flatMap((old) => nearby.map((label) => dice(old, label)))),
    hadLabel: oldLabels.length > 0,
    hasLabel: labels.length > 0,
    oldLabelOnPage: oldLabels.some((old) => view.letters.includes(lettersOf(old))),
    labelNamesField: nearby.some((label) => namesField(label, fieldWords)),
    isLabel: value.endsWith(':') || [...oldLabels, name].some((old) => sameWords(old, value)),
    holdsLabel: openingLabelOf(value) !== undefined,
    introduction: many ? mean(firsts.map((find) => introductionOf(find, then, fieldWords))) : 0,
    sameHeading: sameWords(then.heading, now.heading),
    sameBefore: oldSign ? now.cut?.[0].trim().endsWith(oldSign) : sameWords(then.before, now.before),
    sameAfter: sameWords(then.after, now.after),
  };
}

function markupFeatures({ name }: Sought, then: PlaceProfile, now: PlaceProfile): MarkupFeatures {
  // Every heading of a page may be called a title or a name.
  const [fieldWords, marks] = [wasHeadline(then) ? [] : wordsOfName(name), markWordsOf(now)];
  const [oldTags, tags] = [tagsOf(then), tagsOf(now)];
  return {
    markNamesField: Math.max(
      0,
      ...[...marks].flatMap(([word, weight]) => (namesField(word, fieldWords) ? weight : [])),
    ),
    marks: markLikeness(markWordsOf(then), marks),
    samePath: then.path.join() === now.path.join(),
    sameMarks: then.path.at(-1)!.includes(' ') && then.path.at(-1) === now.path.at(-1),
    tags: tagLikeness(then, now),
    position: then.position === now.position && oldTags.length === tags.length,
    sameSteps: then.position === now.position && oldTags.join() === tags.join(),
    linkGap: Math.abs(then.link - now.link),
    sharedLink: Math.min(then.link, now.link),
    unseen: Boolean(now.isUnseen && !then.isUnseen),
    otherAttribute: then.attribute !== now.attribute,
    isCut: Number(Boolean(now.cut)) - Number(Boolean(then.cut)),
  };
}

/** The rank of the heading at the end of a path. */
const rankOf = (place: PlaceProfile): number =>
  Number(/\bh([1-6])\b/.exec(tagsOf(place).slice(-FEWEST_FOR_VARIETY).join(' '))?.[1] ?? NO_HEADING);

function placeFeatures(then: PlaceProfile, now: PlaceProfile, firsts: readonly Find[], isInRecord: boolean): Features {
  const { view, first } = firsts[0]!;
  const runsOf = ({ first }: Find): (typeof view.index.runs)[number][] => {
    const { from, to } = view.index.spanOf(first);
    return view.index.runs.slice(from, to);
  };
  const sign = wasHeadline(then) ? 1 : -1;
  return {
    inRecord: isInRecord,
    distance: Math.abs(then.at - now.at),
    wasHeadline: wasHeadline(then),
    headline: sign * now.headline,
    headlineGap: Math.abs(Math.min(1, then.headline) - now.headline),
    titleLikeness: isInRecord ? 0 : sign * titleLikenessOf(view, first),
    oldRank: rankOf(then),
    rank: rankOf(now),
    wasReworded: then.echo === 'reworded',
    isReworded: isInHeading(view, first) && now.echo === 'reworded',
    isRepeated: isInHeading(view, first) && now.echo === 'same',
    fragment: Math.max(0, then.alone - now.alone),
    alone: now.alone,
    apart: Number(now.region >= BOILERPLATE) - Number(then.region >= BOILERPLATE),
    struck: shareOf(firsts, (find) => runsOf(find).some(({ isStruck }) => isStruck)),
    lines: mean(firsts.map((find) => new Set(runsOf(find).map(({ line }) => line)).size)),
  };
}

/** Whether some finds make a whole list, and nothing but that list. */
function listFeatures(finds: readonly Find[]): Features {
  const [{ view, first }, last] = [finds[0]!, finds.at(-1)!];
  const letters = sum(finds.map((find) => view.length(find.first)));
  const block = view.commonAncestor([first, last.first]);
  const next = textNodeAfter(view, last.first);
  const kind = kindOf(view, last.first);
  const buildOf = (node: number): string => `${kindOf(view, view.tree.parent[node]!)} ${kindOf(view, node)}`;
  return {
    count: Math.log2(finds.length),
    density: letters / (Math.abs(view.end(last.first) - view.start(first)) || 1),
    blockShare: letters / (view.length(block) || 1),
    parents: new Set(finds.map((find) => view.tree.parent[find.first])).size / finds.length,
    builds: new Set(finds.map((find) => buildOf(find.first))).size,
    subheadings: shareOf(finds, isSubheading),
    repeats: 1 - new Set(finds.map(({ value }) => value)).size / finds.length,
    goesOn: next !== undefined && [next, ...view.ancestors(next, block)].some((node) => kindOf(view, node) === kind),
  };
}

/** The candidate must have a find, and the fingerprint a place. */
export function describe(sought: Sought, candidate: Candidate): Described {
  const now = printOf(candidate);
  const [then, place] = [sought.print.place!, now.place!];
  const filled = candidate.filter(({ finds }) => finds.length > 0);
  const firsts = spread(filled, MOST_FINDS_READ).map(({ finds }) => finds[0]!);
  const features = {
    ...valueFeatures(sought, now, findsOf(candidate)),
    ...labelFeatures(sought, then, place, firsts),
    ...markupFeatures(sought, then, place),
    ...placeFeatures(then, place, firsts, candidate[0]!.holder.first > 0),
    ...(sought.many && listFeatures(filled[0]!.finds)),
  };
  return { candidate, now, features };
}
