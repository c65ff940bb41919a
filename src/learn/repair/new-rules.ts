import type { Finding } from '../fingerprint/parts.js';
import type { Route } from '../plan/plan.js';

/** New rules for one part of a wrapper. */
export interface NewRules {
  readonly routes: readonly Route[];
  /** Whether only the first route that finds something counts. */
  readonly isOne: boolean;
  readonly probability: number;
  /** Whether the rules, when the engine runs them, find what they were learned from. */
  isMetBy(findings: readonly Finding[]): boolean;
}

/** Why a part is not repaired. The message continues "… because". */
export class Declined extends Error {
  constructor(
    reason: string,
    /** The likeliest value, for the user to confirm. */
    readonly guess?: string,
  ) {
    super(reason);
  }
}
