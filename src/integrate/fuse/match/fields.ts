// How two items agree beyond the words of their names: in model numbers, and in their further fields.
import { isInside, type Aligner, type Difference, type Side } from './difference.js';
import { PLACE } from './profiles.js';
import { variationOf } from './variants.js';
import { commonEnds, type Word } from './words.js';

/** The relative differences of two amounts at which their level of agreement falls. */
const AMOUNT_STEPS = [0.02, 0.12, 0.3, 0.6];
/** A field agrees at a level from 0 to this. */
export const TOP_LEVEL = AMOUNT_STEPS.length;
export const MISSING = -1;
/** A code of this length is not shared by chance. */
const TELLING_CODE = 7;
/** Codes that share less of their length are unrelated. */
const LEAST_LIKENESS = 0.3;
/** Where these clash in a further field, it names another house, year or variant. */
const DESIGNATIONS = ['number', 'code', 'colour', 'size', 'side'] as const;

export interface CodeFeatures {
  /** From 0 to 1, which is a long code that no third item has. */
  shared: number;
  /** How much of one code another makes up. */
  inside: number;
  /** How alike two codes are that differ in this way. */
  digitsDiffer: number;
  lettersDiffer: number;
  /** How many of the two items have a code to themselves. */
  lacking: number;
}

/** Model numbers count wherever in its name or identifiers an item has them. */
export function compareCodes(aligner: Aligner, first: number, second: number): CodeFeatures {
  const { fields, words, frequencies } = aligner.profiles;
  const found = { shared: 0, inside: 0, digitsDiffer: 0, lettersDiffer: 0, lacking: 0 };
  const codesOf = (item: number, side: number): { text: string; isLacking: boolean }[] => {
    const codes = [];
    for (const { role, words: lists } of fields) {
      if (role !== 'name' && role !== 'identifier') continue;
      for (const word of lists.at(item)) {
        const { kind, text } = words[word]!;
        if (kind !== 'code' && role === 'name') continue;
        const isLacking = aligner.placeOf(word, side) === PLACE.nowhere;
        codes.push({ text, isLacking });
        const weight = Math.min(text.length / TELLING_CODE, 1) / Math.max(frequencies[word]! - 1, 1);
        if (!isLacking) found.shared = Math.max(found.shared, weight);
      }
    }
    if (codes.some(({ isLacking }) => isLacking)) found.lacking++;
    return codes;
  };
  const [these, those] = [codesOf(first, 0), codesOf(second, 1)];
  for (const { text: one, isLacking } of these) {
    for (const { text: other, isLacking: isOtherLacking } of those) {
      const longer = Math.max(one.length, other.length);
      if (isInside(one, other) || isInside(other, one)) {
        if (isLacking || isOtherLacking)
          found.inside = Math.max(found.inside, Math.min(one.length, other.length) / longer);
      } else if (isLacking && isOtherLacking) {
        const [start, end] = commonEnds(one, other);
        const differs = (code: string): boolean => /\d/.test(code.slice(start, code.length - end));
        const way = differs(one) && differs(other) ? 'digitsDiffer' : 'lettersDiffer';
        if (start + end >= LEAST_LIKENESS * longer) found[way] = Math.max(found[way], (start + end) / longer);
      }
    }
  }
  return found;
}

export function levelOfCodes({ shared, inside, lettersDiffer, digitsDiffer, lacking }: CodeFeatures): number {
  const steps = [shared > 0.3, inside > 0, lettersDiffer > 0.5, digitsDiffer === 0, true].indexOf(true);
  return steps <= 1 || lacking === 2 ? TOP_LEVEL - steps : MISSING;
}

/** Agreement and disagreement are features of their own, so that a missing value is neither. */
const NO_FIELDS = {
  amountNear: 0,
  amountGap: 0,
  identifierSame: 0,
  identifierOther: 0,
  categorySame: 0,
  categoryOther: 0,
  categoryClash: 0,
  detailSame: 0,
  detailOther: 0,
  detailLacks: 0,
  detailClash: 0,
  detailWordClash: 0,
  /** A number or a word stands in the place of another, and little else differs. */
  detailReplaced: 0,
  placeClash: 0,
  proseSame: 0,
};
export type FieldFeatures = typeof NO_FIELDS;

/** Whether two addresses differ in their first number or in much else, rather than one saying more. */
function areOtherPlaces({ sides }: Difference, words: readonly Word[]): boolean {
  const lacksNumber = ({ words: own, lacking }: Side): boolean =>
    lacking.includes(own.find((word) => /\d/.test(words[word]!.text))!);
  return sides.every(lacksNumber) || sides.every(({ cover }) => cover < 0.75);
}

/** The features of the fields after the name. Each field's level of agreement is written to `levels`. */
export function compareFields(aligner: Aligner, first: number, second: number, levels: Int8Array): FieldFeatures {
  const { fields, words } = aligner.profiles;
  const found = { ...NO_FIELDS };
  const note = (name: keyof FieldFeatures, value: number | boolean): void =>
    void (found[name] = Math.max(found[name], Number(value)));
  for (let field = 1; field < fields.length; field++) {
    const { role, isPlace, texts, vectors } = fields[field]!;
    const [one, other] = [texts[first]!, texts[second]!];
    levels[field] = MISSING;
    if (one === '' || other === '') continue;
    if (role === 'amount') {
      const gap = Math.abs(Number(one) - Number(other)) / Math.max(Math.abs(Number(one)), Math.abs(Number(other)));
      note('amountNear', 1 - gap);
      note('amountGap', gap);
      levels[field] = AMOUNT_STEPS.filter((step) => gap < step).length;
      continue;
    }
    const { cosine } = vectors.compare(first, second);
    let agreement: number;
    if (role === 'prose') note('proseSame', (agreement = Math.sqrt(cosine)));
    else if (role === 'identifier') {
      agreement = one === other ? 1 : isInside(one, other) || isInside(other, one) ? 0.7 : cosine / 2;
      if (agreement > 0.5) note('identifierSame', agreement);
      else note('identifierOther', 1);
      note('placeClash', isPlace && agreement <= 0.5);
    } else {
      const difference = aligner.differenceIn(field);
      const covers = difference.sides.map(({ cover }) => cover);
      const isClash =
        aligner.quantitiesClash(difference) || DESIGNATIONS.some((kind) => aligner.clash(difference, kind));
      agreement = (Math.max(...covers) + cosine) / 2;
      note(role === 'detail' ? 'detailSame' : 'categorySame', agreement);
      note(role === 'detail' ? 'detailOther' : 'categoryOther', 1 - Math.max(...covers));
      note(role === 'detail' ? 'detailClash' : 'categoryClash', isClash);
      note('placeClash', isPlace && areOtherPlaces(difference, words));
      if (role === 'detail') {
        const { replacesDesignation, replacesWord, otherWords } = variationOf(difference, words);
        note('detailLacks', 1 - Math.min(...covers));
        note('detailWordClash', aligner.clash(difference, 'plain'));
        note('detailReplaced', (replacesDesignation || isClash || (replacesWord && /\d/.test(one))) && otherWords <= 2);
      }
    }
    levels[field] = Math.round(agreement * TOP_LEVEL);
  }
  return found;
}
