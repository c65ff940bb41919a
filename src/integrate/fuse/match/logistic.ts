import { logistic } from '../../../values/statistics.js';

export interface Example {
  readonly signs: readonly number[];
  readonly isMatch: boolean;
  readonly weight: number;
}

/** How strongly weights are held to their priors. With few examples they hardly move. */
const STIFFNESS = 2;
const STEPS = 8;
/** Newton's method overshoots where the examples are nearly separable. */
const LONGEST_STEP = 2;

export function weightedSum(weights: readonly number[], signs: readonly number[]): number {
  let sum = 0;
  for (let at = 0; at < weights.length; at++) sum += weights[at]! * signs[at]!;
  return sum;
}

/** Logistic regression by Newton's method, with a Gaussian prior around `prior`. */
export function fitWeights(examples: readonly Example[], prior: readonly number[]): readonly number[] {
  let weights = prior;
  for (let round = 0; round < STEPS; round++) {
    const gradient = weights.map((weight, at) => STIFFNESS * (prior[at]! - weight));
    const curvature = weights.map((_, row) =>
      Float64Array.from(weights, (_, column) => (row === column ? STIFFNESS : 0)),
    );
    for (const { signs, isMatch, weight } of examples) {
      const chance = logistic(weightedSum(weights, signs));
      signs.forEach((sign, row) => {
        gradient[row]! += weight * (Number(isMatch) - chance) * sign;
        const scale = weight * chance * (1 - chance) * sign;
        for (let column = 0; column < signs.length; column++) curvature[row]![column]! += scale * signs[column]!;
      });
    }
    const step = solve(curvature, gradient);
    const shortening = Math.max(1, Math.hypot(...step) / LONGEST_STEP);
    weights = weights.map((weight, at) => weight + step[at]! / shortening);
  }
  return weights;
}

/** Gauss-Jordan elimination, in place. The matrix is positive definite, so it needs no pivoting. */
function solve(matrix: Float64Array[], vector: number[]): number[] {
  matrix.forEach((pivotRow, pivot) => {
    matrix.forEach((row, at) => {
      if (at === pivot) return;
      const factor = row[pivot]! / pivotRow[pivot]!;
      for (let column = pivot; column < row.length; column++) row[column]! -= factor * pivotRow[column]!;
      vector[at]! -= factor * vector[pivot]!;
    });
  });
  return vector.map((value, at) => value / matrix[at]![at]!);
}
