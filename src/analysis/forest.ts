// Boosted trees, laid out to be walked quickly.
export const LEAF = -1;
export const NODE_BYTES = 8;

const FEATURE_BITS = 8;
export const MOST_FEATURES = 1 << FEATURE_BITS;
const FEATURE_MASK = MOST_FEATURES - 1;
/** How many trees are walked in step. */
const ABREAST = 4;
const NEVER_EXCEEDED = 2 ** 31 - 1;

const float = new Float32Array(1);
const floatBits = new Int32Array(float.buffer);

/** An integer that is ordered as the number is as a 32-bit float, and that is quicker to compare. */
export function rankOf(value: number): number {
  float[0] = value;
  const bits = floatBits[0]!;
  return bits ^ ((bits >> 31) & NEVER_EXCEEDED);
}

/** The ranks of the features of the candidate at hand, in the order of its model's weights. */
export const ranks = new Int32Array(MOST_FEATURES);

/**
 * The trees of one class. A node is two cells: the place of its left child with its feature in the low bits, and the
 * rank of its threshold. The right child follows the left. A leaf leads to itself, so that trees can be walked in step.
 */
export interface Forest {
  readonly nodes: Int32Array;
  /** At half a leaf's place, its score. */
  readonly scores: Float32Array;
  /** For each `ABREAST` trees, the depth of the deepest and then their roots. */
  readonly teams: Int32Array;
}

/** The forest of each of `count` classes, whose trees take turns. */
export function decodeForests(trees: string, count: number): Forest[] {
  const text = atob(trees);
  const bytes = new DataView(new ArrayBuffer(text.length));
  for (let index = 0; index < text.length; index++) bytes.setUint8(index, text.charCodeAt(index));
  const size = text.length / NODE_BYTES;
  const [nodes, scores] = [new Int32Array(2 * (size + 1)), new Float32Array(size + 1)];
  const [placeOf, depthOf, roots] = [new Int32Array(size), new Int32Array(size), [] as Root[]];
  // Place 0 is a leaf that adds nothing, to fill the last team with.
  nodes[1] = NEVER_EXCEEDED;
  for (let node = 0, free = 2; node < size; node++) {
    const depth = depthOf[node]!;
    if (depth === 0) roots.push({ place: (placeOf[node] = (free += 2) - 2), depth });
    const [place, root] = [placeOf[node]!, roots[roots.length - 1]!];
    const feature = bytes.getInt16(node * NODE_BYTES, true);
    const value = bytes.getFloat32(node * NODE_BYTES + 4, true);
    if (feature === LEAF) {
      nodes[place] = place << FEATURE_BITS;
      nodes[place + 1] = NEVER_EXCEEDED;
      scores[place >> 1] = value;
      root.depth = Math.max(root.depth, depth);
      continue;
    }
    const right = node + bytes.getUint16(node * NODE_BYTES + 2, true);
    nodes[place] = (free << FEATURE_BITS) | feature;
    nodes[place + 1] = rankOf(value || 0);
    placeOf[node + 1] = free;
    placeOf[right] = free + 2;
    depthOf[node + 1] = depthOf[right] = depth + 1;
    free += 4;
  }
  const rootsOf = (turn: number): Root[] => roots.filter((_, tree) => tree % count === turn);
  return Array.from({ length: count }, (_, turn) => ({ nodes, scores, teams: teamsOf(rootsOf(turn)) }));
}

interface Root {
  readonly place: number;
  depth: number;
}

/** Trees of like depth go together, so that few wait at a leaf. */
function teamsOf(roots: Root[]): Int32Array {
  roots.sort((a, b) => b.depth - a.depth);
  const cells = roots.flatMap(({ place, depth }, tree) => (tree % ABREAST === 0 ? [depth, place] : place));
  const teams = new Int32Array((ABREAST + 1) * Math.ceil(roots.length / ABREAST));
  teams.set(cells);
  return teams;
}

const childOf = (link: number, threshold: number): number =>
  (link >> FEATURE_BITS) + (+(ranks[link & FEATURE_MASK]! > threshold) << 1);

/**
 * The sum of the trees for `ranks`. A processor cannot foresee which way a test goes, so the walk has no branches, and
 * takes four trees at once to fill the time that each step waits for memory.
 */
export function score({ nodes, scores, teams }: Forest): number {
  let sum = 0;
  for (let team = 0; team < teams.length; team += ABREAST + 1) {
    let a = teams[team + 1]!;
    let b = teams[team + 2]!;
    let c = teams[team + 3]!;
    let d = teams[team + 4]!;
    for (let depth = teams[team]!; depth > 0; depth--) {
      a = childOf(nodes[a]!, nodes[a + 1]!);
      b = childOf(nodes[b]!, nodes[b + 1]!);
      c = childOf(nodes[c]!, nodes[c + 1]!);
      d = childOf(nodes[d]!, nodes[d + 1]!);
    }
    sum += scores[a >> 1]! + scores[b >> 1]! + scores[c >> 1]! + scores[d >> 1]!;
  }
  return sum;
}
