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

const MOST_FEATURES = 256;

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

export const LEAF = -1;
export const NODE_BYTES = 8;

/** A leaf leads to itself, so that several trees can be walked in step. */
interface Forest {
  readonly roots: Int32Array;
  readonly depths: Int32Array;
  readonly feature: Int32Array;
  /** For each node, its left and its right child. */
  readonly children: Int32Array;
  readonly value: Float32Array;
}

/** `columns` gives the place in a row of each of the weights' features. */
function decode({ trees }: Weights, columns: readonly number[]): Forest {
  const text = atob(trees);
  const bytes = new DataView(new ArrayBuffer(text.length));
  for (let index = 0; index < text.length; index++) bytes.setUint8(index, text.charCodeAt(index));
  const size = text.length / NODE_BYTES;
  const [feature, children, value] = [new Int32Array(size), new Int32Array(2 * size), new Float32Array(size)];
  const [roots, depths, depthOf] = [[] as number[], [] as number[], new Int32Array(size)];
  for (let node = 0; node < size; node++) {
    const depth = depthOf[node]!;
    if (depth === 0) roots.push(node);
    depths[roots.length - 1] = Math.max(depth, depths[roots.length - 1] ?? 0);
    value[node] = bytes.getFloat32(node * NODE_BYTES + 4, true);
    const tested = bytes.getInt16(node * NODE_BYTES, true);
    const left = (children[2 * node] = tested === LEAF ? node : node + 1);
    const right = (children[2 * node + 1] = node + bytes.getUint16(node * NODE_BYTES + 2, true));
    if (tested === LEAF) continue;
    feature[node] = columns[tested]!;
    depthOf[left] = depthOf[right] = depth + 1;
  }
  return { roots: Int32Array.from(roots), depths: Int32Array.from(depths), feature, children, value };
}

/**
 * The sum of every `step`th tree from `first`. A processor cannot foresee which way a test goes, so the walk has no
 * branches, and takes four trees at once to fill the time that each step waits for memory.
 */
function score({ roots, depths, feature, children, value }: Forest, row: Float32Array, first = 0, step = 1): number {
  let sum = 0;
  let tree = first;
  for (; tree + 3 * step < roots.length; tree += 4 * step) {
    let a = roots[tree]!;
    let b = roots[tree + step]!;
    let c = roots[tree + 2 * step]!;
    let d = roots[tree + 3 * step]!;
    let depth = Math.max(depths[tree]!, depths[tree + step]!, depths[tree + 2 * step]!, depths[tree + 3 * step]!);
    for (; depth > 0; depth--) {
      a = children[2 * a + +(row[feature[a]!]! > value[a]!)]!;
      b = children[2 * b + +(row[feature[b]!]! > value[b]!)]!;
      c = children[2 * c + +(row[feature[c]!]! > value[c]!)]!;
      d = children[2 * d + +(row[feature[d]!]! > value[d]!)]!;
    }
    sum += value[a]! + value[b]! + value[c]! + value[d]!;
  }
  for (; tree < roots.length; tree += step) {
    let node = roots[tree]!;
    for (let depth = depths[tree]!; depth > 0; depth--)
      node = children[2 * node + +(row[feature[node]!]! > value[node]!)]!;
    sum += value[node]!;
  }
  return sum;
}

const sigmoid = (logit: number): number => 1 / (1 + Math.exp(-logit));

/** Boosted trees over named features. They are decoded on first use. */
export class Model {
  /** Its file is `data/models/NAME.json`. */
  readonly name: string;
  private weights: Weights;
  private readonly forests = new Map<readonly string[], Forest>();

  constructor(name: string, weights: Weights) {
    this.name = name;
    this.weights = weights;
  }

  /** Swaps in other weights, so that training can run the whole product on a fold's model. */
  use(weights: Weights): void {
    this.weights = weights;
    this.forests.clear();
  }

  /** The probability that a candidate is right. */
  probability(features: Features): number {
    return sigmoid(score(this.forestFor(this.weights.features), this.rowOf(features)));
  }

  /** The same at speed, for candidates that come by the hundred. */
  probabilityOfRow({ names, values }: FeatureRow): number {
    return sigmoid(score(this.forestFor(names), values));
  }

  /** The probability of each class, for a model that has classes. */
  classify(features: Features): Record<string, number> {
    const { classes = [] } = this.weights;
    const [forest, row] = [this.forestFor(this.weights.features), this.rowOf(features)];
    const odds = classes.map((_, index) => Math.exp(score(forest, row, index, classes.length)));
    const total = odds.reduce((sum, one) => sum + one, 0);
    return Object.fromEntries(classes.map((name, index) => [name, odds[index]! / total]));
  }

  private rowOf(features: Features): Float32Array {
    const names = this.weights.features;
    const row = new Float32Array(names.length);
    for (let column = 0; column < names.length; column++) row[column] = Number(features[names[column]!]) || 0;
    return row;
  }

  private forestFor(names: readonly string[]): Forest {
    let forest = this.forests.get(names);
    if (forest === undefined) {
      const lacking = this.weights.features.find((name) => !names.includes(name));
      if (lacking !== undefined) throw new Error(`The model ${this.name} needs the feature ${lacking}. Train it again`);
      const columns = this.weights.features.map((name) => names.indexOf(name));
      this.forests.set(names, (forest = decode(this.weights, columns)));
    }
    return forest;
  }
}
