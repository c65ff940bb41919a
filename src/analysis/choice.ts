// A guess about a page as a choice among candidates, which a model ranks by their features.
import type { Page } from '../page/page.js';
import { perTree } from '../page/tree.js';
import { remember } from '../values/lazy.js';
import type { Features, Model } from './model.js';

export interface Candidate {
  readonly features: Features;
}

export type Ranked<T> = T & { readonly probability: number };

/** The features of a candidate while its evidence is still being gathered. */
export type DraftFeatures = Record<string, number | boolean>;

/** Adds one to a feature, and gives the sum. */
export function count(features: DraftFeatures, name: string): number {
  return (features[name] = Number(features[name] ?? 0) + 1);
}

/** Gives the candidates their probabilities, and puts the likeliest first. Equals keep their order. */
export function rank<T extends Candidate>(model: Model, candidates: readonly T[]): Ranked<T>[] {
  return candidates
    .map((candidate) => Object.assign(candidate, { probability: model.probability(candidate.features) }))
    .sort((a, b) => b.probability - a.probability);
}

/** As `perTree`, for what also depends on the page's address. */
export function perPage<T>(compute: (page: Page) => T): (page: Page) => T {
  const knownFor = perTree(() => new Map<string | undefined, T>());
  return (page) => remember(knownFor(page.tree), page.url, () => compute(page));
}
