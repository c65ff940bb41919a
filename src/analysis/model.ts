import { decodeForests, MOST_FEATURES, rankOf, ranks, score, type Forest } from './forest.js';

/** A file of `data/models/`, as `training/` writes it. */
export interface Weights {
  /** The names of the features that the trees test. */
  readonly features: readonly string[];
  /** For a choice among more than yes and no. The trees then take turns at the classes. */
  readonly classes?: readonly string[];
  /**
   * The nodes of all trees in preorder, as base64: one string costs next to nothing until it is used. A node is a
   * 16-bit feature or `LEAF`, the 16-bit distance to its right child, and a 32-bit float, the threshold or the score.
   */
  readonly trees: string;
}

/** What is known of a candidate. A feature that is left out counts as 0. */
export type Features = Readonly<Record<string, number | boolean | undefined>>;

/** Features in several objects. Joining a hundred features costs more than the model does. */
export type FeatureParts = readonly (Features | undefined)[];

/** Later features replace earlier ones. */
export const joined = (parts: FeatureParts): Features => Object.assign({}, ...parts) as Features;

export const featureIn = (parts: FeatureParts, name: string): Features[string] =>
  parts.findLast((part) => part !== undefined && name in part)?.[name];

/** Features without an object for each candidate. Every candidate must put the same names, in the same order. */
export class FeatureRow {
  readonly names: string[] = [];
  readonly values = new Float32Array(MOST_FEATURES);
  private size = 0;

  clear(): this {
    this.size = 0;
    return this;
  }

  /** `of` tells apart features of the same name. */
  put(name: string, value: number, of?: string): void {
    if (this.size === this.names.length) this.name(name, of);
    this.values[this.size++] = value;
  }

  private name(name: string, of: string | undefined): void {
    this.names.push(of === undefined ? name : `${of} ${name}`);
  }

  /** The values so far, to keep. */
  copy(): Float32Array {
    return this.values.slice(0, this.size);
  }
}

const sigmoid = (logit: number): number => 1 / (1 + Math.exp(-logit));

/** What a model needs at work. */
interface Decoded {
  readonly forests: readonly Forest[];
  readonly columnOf: ReadonlyMap<string, number>;
  /** For the names of a `FeatureRow`, where each of the weights' features stands in it. */
  readonly placesIn: Map<readonly string[], Int32Array>;
}

/** Boosted trees over named features. They are decoded on first use. */
export class Model {
  /** Its file is `data/models/NAME.json`. */
  readonly name: string;
  private weights: Weights;
  private decoded: Decoded | undefined = undefined;

  constructor(name: string, weights: Weights) {
    this.name = name;
    this.weights = weights;
  }

  /** Swaps in other weights, so that training can run the whole product on a fold's model. */
  use(weights: Weights): void {
    this.weights = weights;
    this.decoded = undefined;
  }

  /** The probability that a candidate is right. Its features may come in parts, which count as if `joined`. */
  probability(...parts: FeatureParts): number {
    return sigmoid(score(this.load(parts)[0]!));
  }

  /** The same at speed, for candidates that come by the hundred. */
  probabilityOfRow({ names, values }: FeatureRow): number {
    const { forests, placesIn } = this.decode();
    const places = placesIn.get(names) ?? this.locate(names);
    // What is no number exceeds no threshold.
    for (let column = 0; column < places.length; column++) {
      const value = values[places[column]!]!;
      ranks[column] = rankOf(Number.isNaN(value) ? -Infinity : value);
    }
    return sigmoid(score(forests[0]!));
  }

  /** The probability of each class, for a model that has classes. */
  classify(features: Features): Record<string, number> {
    const { classes = [] } = this.weights;
    const odds = this.load([features]).map((forest) => Math.exp(score(forest)));
    const total = odds.reduce((sum, one) => sum + one, 0);
    return Object.fromEntries(classes.map((name, index) => [name, odds[index]! / total]));
  }

  private decode(): Decoded {
    if (this.decoded) return this.decoded;
    const { features, trees, classes } = this.weights;
    if (features.length > MOST_FEATURES) throw new Error(`The model ${this.name} has over ${MOST_FEATURES} features`);
    const columnOf = new Map(features.map((name, column) => [name, column]));
    return (this.decoded = { forests: decodeForests(trees, classes?.length ?? 1), columnOf, placesIn: new Map() });
  }

  /** Puts a candidate into `ranks`, and gives the forests. */
  private load(parts: FeatureParts): readonly Forest[] {
    const { forests, columnOf } = this.decode();
    ranks.fill(0);
    for (const part of parts) {
      for (const name in part) {
        const column = columnOf.get(name);
        if (column === undefined) continue;
        const value = part[name];
        ranks[column] = rankOf(typeof value === 'number' ? value || 0 : value ? 1 : 0);
      }
    }
    return forests;
  }

  private locate(names: readonly string[]): Int32Array {
    const { features } = this.weights;
    const lacking = features.find((name) => !names.includes(name));
    if (lacking !== undefined) throw new Error(`The model ${this.name} needs the feature ${lacking}. Train it again`);
    const places = Int32Array.from(features, (name) => names.indexOf(name));
    this.decode().placesIn.set(names, places);
    return places;
  }
}
