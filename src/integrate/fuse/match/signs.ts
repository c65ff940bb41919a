import { differByTypo, editionOf, seriesOf } from './names.js';
import type { Item, Profiles } from './profiles.js';

/** What each sign of a pair weighs, in log odds, before anything is learned from the tables at hand. */
const PRIOR = {
  bias: -6,
  similarity: 9,
  /** How much more alike the two are than their next candidates. */
  lead: 8,
  /** A long word with a digit, such as a model or telephone number, stands in both. */
  sharedCode: 2,
  /** The names differ by one letter, which costs a short name much of its similarity. */
  typo: 5,
  /** The names are the same but for their numbers. */
  series: -10,
  /** Only one has a word such as `Pro` or `Jr`. */
  edition: -5,
};
const FIELD_PRIOR = {
  similarity: 0,
  /** One text is the other with something left out. */
  containment: 1,
  /** Each has a number that the other lacks, as two sizes of one product do. */
  clash: -1.5,
  equality: 0,
};
/** The first field to match on is taken to name the thing. */
const NAME_PRIOR = { ...FIELD_PRIOR, containment: 3, clash: -3 };
const NAME_SHARE = 2;
/** The part of similarity that ignores in which field a word stands. */
const WHOLE_SHARE = 0.2;
/** What a field of a true pair typically scores. Signs are measured from there, so an empty field says nothing. */
const TYPICAL = { similarity: 0.7, containment: 0.8, equality: 0.5 };
const SHORTEST_CODE = 5;
const SHORTEST_SERIES = 2;
const CODE = /(?<!\S)[^\s\d]*\d\S*/g;

export const SIMILARITY = Object.keys(PRIOR).indexOf('similarity');
export const LEAD = Object.keys(PRIOR).indexOf('lead');

/** How much each field counts: one with few distinct values, such as a year, tells little. */
function sharesOf(items: readonly Item[], fieldCount: number): number[] {
  return Array.from({ length: fieldCount }, (_, field) => {
    const texts = items.map(({ values }) => values[field]).filter((value) => typeof value === 'string' && value !== '');
    return (field === 0 ? NAME_SHARE : 1) * Math.sqrt(new Set(texts).size / (texts.length || 1));
  });
}

/** Measures the signs that two items are one thing, as numbers in the order of `priorWeights`. */
export class Signs {
  readonly priorWeights: readonly number[];
  private readonly profiles: Profiles;
  private readonly shares: readonly number[];
  private readonly greatestShare: number;
  /** For each item and field, the words with a digit. */
  private readonly codes: readonly (readonly string[] | null)[][];
  /** For each item, all its words run together, so that a code is found however it is spaced. */
  private readonly squeezed: readonly string[];
  private readonly series: readonly string[];
  private readonly editions: readonly string[];

  constructor(profiles: Profiles) {
    const { items, fields } = (this.profiles = profiles);
    const fieldPriors = fields.map((_, field) => (field === 0 ? NAME_PRIOR : FIELD_PRIOR));
    this.priorWeights = [PRIOR, ...fieldPriors].flatMap((prior) => Object.values(prior));
    this.shares = sharesOf(items, fields.length);
    this.greatestShare = Math.max(...this.shares, Number.EPSILON);
    const texts = items.map(({ values }) => values.map((value) => (typeof value === 'string' ? value : '')));
    this.codes = texts.map((ofItem) => ofItem.map((text) => text.match(CODE)));
    this.squeezed = texts.map((ofItem) => ofItem.join('').replaceAll(' ', ''));
    this.series = texts.map(([name = '']) => seriesOf(name));
    this.editions = texts.map(([name = '']) => editionOf(name));
  }

  /** The lead is left at 0, since it depends on the other candidates. */
  of(first: number, second: number): number[] {
    const { items, fields, wholes } = this.profiles;
    const fieldSigns: number[] = [];
    let weighted = 0;
    let compared = 0;
    let sharesCode = false;
    for (let field = 0; field < fields.length; field++) {
      const one = items[first]!.values[field]!;
      const other = items[second]!.values[field]!;
      const firstCodes = this.lookUpCodes(first, field, second);
      const secondCodes = this.lookUpCodes(second, field, first);
      sharesCode ||= firstCodes.isShared || secondCodes.isShared;
      const equality = Number(one === other) - TYPICAL.equality;
      if (one === '' || other === '' || typeof one !== typeof other) fieldSigns.push(0, 0, 0, 0);
      else if (typeof one === 'number')
        fieldSigns.push(ratio(one, other as number) - TYPICAL.similarity, 0, 0, equality);
      else {
        const { cosine, containment } = fields[field]!.compare(first, second);
        const clash = Number(firstCodes.isLacking && secondCodes.isLacking);
        fieldSigns.push(cosine - TYPICAL.similarity, containment - TYPICAL.containment, clash, equality);
        weighted += this.shares[field]! * cosine;
        compared += this.shares[field]!;
      }
    }
    // Agreement in a minor field alone, with the others empty, is not full agreement.
    const byField = weighted / Math.max(compared, this.greatestShare);
    const similarity = (1 - WHOLE_SHARE) * byField + WHOLE_SHARE * wholes.compare(first, second).cosine;
    const isSeries = this.areOfOneSeries(first, second);
    const hasTypo = !isSeries && differByTypo(this.nameOf(first), this.nameOf(second));
    const isEdition = this.editions[first] !== this.editions[second];
    return [1, similarity, 0, Number(sharesCode), Number(hasTypo), Number(isSeries), Number(isEdition), ...fieldSigns];
  }

  private nameOf(item: number): string {
    return String(this.profiles.items[item]!.values[0]);
  }

  private areOfOneSeries(first: number, second: number): boolean {
    if (this.series[first] === this.series[second]) {
      const [one, other] = [first, second].map((item) => this.nameOf(item).replaceAll(' ', ''));
      return one !== other && one !== '' && other !== '';
    }
    if (!this.codes[first]![0] || !this.codes[second]![0]) return false;
    const lacking = (item: number, other: number): string[] =>
      this.codes[item]![0]!.filter((code) => !this.squeezed[other]!.includes(code)).map(seriesOf);
    const those = lacking(second, first);
    return lacking(first, second).some((series) => series.length >= SHORTEST_SERIES && those.includes(series));
  }

  private lookUpCodes(item: number, field: number, other: number): { isShared: boolean; isLacking: boolean } {
    const found = { isShared: false, isLacking: false };
    for (const code of this.codes[item]![field] ?? []) {
      if (!this.squeezed[other]!.includes(code)) found.isLacking = true;
      else if (code.length >= SHORTEST_CODE) found.isShared = true;
    }
    return found;
  }
}

function ratio(one: number, other: number): number {
  return one === other ? 1 : Math.max(0, 1 - Math.abs(one - other) / Math.max(Math.abs(one), Math.abs(other)));
}
