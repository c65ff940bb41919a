// What two items have in common and what sets them apart, in terms that hold for any tables.
import { FeatureRow } from '../../../analysis/model.js';
import { Aligner, type Difference, type Side } from './difference.js';
import {
  compareCodes,
  compareFields,
  levelOfCodes,
  MISSING,
  TOP_LEVEL,
  type CodeFeatures,
  type FieldFeatures,
} from './fields.js';
import { PLACE, type FieldProfile, type Profiles } from './profiles.js';
import { variationOf, type Variation } from './variants.js';
import { haveOwnWords, isContinued } from './wording.js';
import type { Trait } from './words.js';

const TRAITS: readonly Trait[] = ['colour', 'tier', 'edition', 'condition', 'accessory'];
/** A name often leaves these out, so only a clash counts. */
const MINOR_TRAITS: readonly Trait[] = ['size', 'platform', 'audience', 'side'];
/** A model prepares itself for each list of feature names, so all comparers share one. */
const ROW = new FeatureRow();

/** Compares pairs of items. What it holds is that of the last pair. */
export class Comparer {
  readonly profiles: Profiles;
  readonly row = ROW;
  /** For each field, how well it agrees. For the name, how well the codes do. */
  readonly levels: Int8Array;
  names!: Difference;
  /** Whether the two state different things, rather than one saying less. */
  areVariants = false;
  private readonly aligner: Aligner;
  private items = [0, 0];

  constructor(profiles: Profiles) {
    this.profiles = profiles;
    this.aligner = new Aligner(profiles);
    this.levels = new Int8Array(profiles.fields.length);
  }

  compare(first: number, second: number): FeatureRow {
    const { row, aligner, levels } = this;
    this.items = [first, second];
    aligner.turnTo(first, second);
    this.names = aligner.differenceIn(0);
    const variation = variationOf(this.names, this.profiles.words);
    const codes = compareCodes(aligner, first, second);
    const fields = compareFields(aligner, first, second, levels);
    levels[0] = levelOfCodes(codes);
    this.areVariants = this.contradict(variation, codes, fields);

    row.clear().put('variants', Number(this.areVariants));
    this.putNames(first, second);
    this.putTraits(variation);
    this.putCodes(codes);
    for (const name in fields) row.put(name, fields[name as keyof FieldFeatures]);
    return row;
  }

  /** Whether the wording alone suggests two things, and no code, identifier or address says that they are one. */
  differInWording(): boolean {
    const { names, profiles, levels, aligner } = this;
    const hasField = (test: (field: FieldProfile, level: number, at: number) => boolean): boolean =>
      profiles.fields.some((field, at) => at > 0 && levels[at] !== MISSING && test(field, levels[at]!, at));
    if (levels[0]! >= TOP_LEVEL - 1) return false;
    if (hasField(({ role, isPlace }, level) => role === 'identifier' && !isPlace && level === TOP_LEVEL)) return false;
    if (haveOwnWords(names, profiles.words)) return true;
    const sharesNoWord = (at: number): boolean => aligner.differenceIn(at).sides.every(({ cover }) => cover < 0.01);
    if (hasField(({ isAuthor }, _, at) => isAuthor && sharesNoWord(at))) return true;
    return (
      isContinued(names, profiles, this.items) && !hasField(({ isPlace }, level) => isPlace && level >= TOP_LEVEL - 1)
    );
  }

  /**
   * These are rules, since a model would trade them against similarity, and variants are very similar. A word that
   * titles also use loosely, such as `mini` or `cable`, counts only where little else differs.
   */
  private contradict(variation: Variation, codes: CodeFeatures, fields: FieldFeatures): boolean {
    const { aligner, names } = this;
    const { replacesDesignation, replacesWord, addsTier, addsMarker, madeFor, otherWords } = variation;
    if (fields.identifierSame === 1) return replacesDesignation && otherWords === 0;
    if (fields.categoryClash || madeFor >= 0.6) return true;
    if (aligner.clash(names, 'colour') || (replacesDesignation && otherWords <= 2)) return true;
    if (variation.addsAccessory && fields.amountNear < 0.6) return true;
    if (codes.shared > 0.8) return (addsTier || addsMarker) && otherWords === 0;
    return (
      fields.detailReplaced + fields.placeClash > 0 ||
      variation.isNextModel ||
      (codes.digitsDiffer > 0.5 && codes.inside === 0) ||
      aligner.quantitiesClash(names) ||
      MINOR_TRAITS.some((trait) => aligner.clash(names, trait)) ||
      (addsTier && otherWords <= 3) ||
      (addsMarker && otherWords <= 1) ||
      (replacesWord && otherWords === 0 && fields.detailSame < 0.8)
    );
  }

  private putNames(first: number, second: number): void {
    const { row, aligner, names } = this;
    const { fields, words, rarities, frequencies, namesakes } = this.profiles;
    const { cosine, containment } = fields[0]!.vectors.compare(first, second);
    row.put('cosine', cosine);
    row.put('containment', containment);
    row.put('respelled', names.respelled);
    row.put('namesakes', Math.max(namesakes[first]!, namesakes[second]!));

    // The inner name is the one of which the other has more.
    const inner = names.sides[0].cover >= names.sides[1].cover ? 0 : 1;
    let [shared, count, least] = [0, 0, Infinity];
    for (const word of names.sides[inner].words) {
      if (names.sides[inner].lacking.includes(word)) continue;
      shared += rarities[word]!;
      count++;
      least = Math.min(least, frequencies[word]!);
    }
    row.put('shared weight', shared);
    row.put('shared words', count);
    row.put('shared rarest', 1 / Math.max(least - 1, 1));
    for (const at of [inner, 1 - inner]) {
      const side = names.sides[at]!;
      const of = at === inner ? 'inner' : 'outer';
      let [weight, rarest] = [0, 0];
      for (const word of side.lacking) {
        if (words[word]!.kind !== 'plain' || aligner.placeOf(word, at) === PLACE.prose) continue;
        weight += rarities[word]!;
        rarest = Math.max(rarest, rarities[word]!);
      }
      row.put('cover', side.cover, of);
      row.put('cover with prose', side.coverWithProse, of);
      row.put('lacks weight', weight, of);
      row.put('lacks rarest', rarest, of);
      row.put('lacks first word', Number(side.lacking.includes(side.words[0]!)), of);
      row.put('lacks numbers', aligner.lacking(side, 'number'), of);
      row.put('lacks quantities', aligner.lacking(side, 'quantity'), of);
    }
  }

  private putTraits(variation: Variation): void {
    const { row, aligner, names } = this;
    const [one, other] = names.sides;
    for (const trait of TRAITS) {
      const [here, there] = [aligner.lacking(one, trait) > 0, aligner.lacking(other, trait) > 0];
      row.put('lacks', Number(here || there), trait);
      row.put('clash', Number(here && there), trait);
    }
    row.put('minor clash', Number(MINOR_TRAITS.some((trait) => aligner.clash(names, trait))));
    row.put('number clash', Number(aligner.clash(names, 'number')));
    // A last letter on its own numbers things too, as in `Hall B`.
    const endsInLetter = ({ words: own, lacking }: Side): boolean =>
      lacking.includes(own.at(-1)!) && this.profiles.words[own.at(-1)!]!.kind === 'letter';
    row.put(
      'letter clash',
      aligner.clash(names, 'letter') ? 1 + Number(endsInLetter(one)) + Number(endsInLetter(other)) : 0,
    );
    row.put('quantity clash', Number(aligner.quantitiesClash(names)));
    const isPack = (word: number): boolean => {
      const { measure } = this.profiles.words[word]!;
      return measure?.dimension === 'pk' && measure.number > 1;
    };
    row.put('lacks pack', Number(one.lacking.some(isPack) || other.lacking.some(isPack)));
    // The fewer other words differ, the more the one difference means.
    const starkness = 1 / (1 + variation.otherWords);
    row.put('replaces designation', Number(variation.replacesDesignation) * starkness);
    row.put('replaces word', Number(variation.replacesWord) * starkness);
    row.put('adds tier', Number(variation.addsTier) * starkness);
    row.put('adds marker', Number(variation.addsMarker) * starkness);
    row.put('made for', variation.madeFor);
  }

  private putCodes({ shared, inside, lettersDiffer, digitsDiffer, lacking }: CodeFeatures): void {
    const { row } = this;
    row.put('shared code', shared);
    row.put('code inside', inside);
    row.put('code letters differ', lettersDiffer);
    row.put('code digits differ', digitsDiffer);
    row.put('code clash', Number(lacking === 2 && inside === 0 && lettersDiffer === 0));
    row.put('code lacking', Number(lacking > 0 && inside === 0));
  }
}
