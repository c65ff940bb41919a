import type { Finding } from '../fingerprint/parts.js';
import type { Route } from '../plan/plan.js';

/** New rules for one part of a wrapper. */
export interface Mending {
  readonly routes: readonly Route[];
  /** Whether only the first route that finds something counts. */
  readonly isOne: boolean;
  readonly confidence: number;
  /** Whether the rules, when the engine runs them, find what they were learned from. */
  isMetBy(findings: readonly Finding[]): boolean;
}

/** Why a part is not mended. The message continues "… because". */
export class Doubt extends Error {
  constructor(
    reason: string,
    /** The likeliest value, for the user to confirm. */
    readonly guess?: string,
  ) {
    super(reason);
  }
}
