import { WrapsmithError } from '../../syntax/problem.js';

const STEPS_PER_NODE = 4;

/**
 * Bounds the work of repairing misnested tags, which the standard's algorithm does in quadratic time at worst.
 * Everything else takes constant time for each token.
 */
export class Budget {
  private steps: number;

  constructor(maxNodes: number) {
    this.steps = STEPS_PER_NODE * maxNodes;
  }

  spend(steps: number): void {
    this.steps -= steps;
    if (this.steps >= 0) return;
    throw new WrapsmithError({
      code: 'too-tangled',
      cause: 'the page has too many misnested tags to repair within the limit on nodes',
      remedy: 'Raise it with --max-nodes',
    });
  }
}
