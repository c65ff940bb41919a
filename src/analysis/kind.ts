import weights from '../../data/models/kind.json' with { type: 'json' };
import type { Page } from '../page/page.js';
import { Tag } from '../page/tags.js';
import { perTree, type Tree } from '../page/tree.js';
import { Model, type Features } from './model.js';

export const PAGE_KINDS = ['article', 'forum', 'product', 'collection', 'listing', 'documentation', 'service'] as const;
export type PageKind = (typeof PAGE_KINDS)[number];

export interface KindGuess {
  /** The likeliest kind. */
  readonly kind: PageKind;
  readonly probabilities: Readonly<Record<PageKind, number>>;
}

export const kindModel = new Model('kind', weights);

export function kindFeatures(tree: Tree): Features {
  const features: Record<string, number> = {};
  const count = (name: string): number => (features[name] = (features[name] ?? 0) + 1);
  for (let node = 1; node < tree.size; node++) {
    if (!tree.isElement(node)) continue;
    if (tree.tag[node]! < Tag.FirstCustom) count(`tag ${tree.name(node)}`);
    if (tree.attribute(node, 'property') === 'og:type') count(`og ${tree.attribute(node, 'content')}`);
    if (tree.attribute(node, 'type') === 'application/ld+json')
      for (const [, type] of tree.data(node + 1).matchAll(/"@type"\s*:\s*"(\w+)"/g)) count(`type ${type}`);
    for (const word of tree
      .attribute(node, 'class')
      ?.match(/product|price|post|comment|forum|topic|doc|card|filter|cart|hero|author/g) ?? [])
      count(`class ${word}`);
  }
  return features;
}

const guessOf = perTree((tree): KindGuess => {
  const probabilities = kindModel.classify(kindFeatures(tree)) as Record<PageKind, number>;
  return {
    kind: PAGE_KINDS.reduce((best, kind) => (probabilities[kind] > probabilities[best] ? kind : best)),
    probabilities,
  };
});

/** What kind of page this is. A collection is a shop's list of products, and a listing is any other list. */
export function kindOf({ tree }: Pick<Page, 'tree'>): KindGuess {
  return guessOf(tree);
}
