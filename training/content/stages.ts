// Fits the lexicon, the two models of content and that of the kind. Each learns from what those before it say of sites that they never saw.
import { Layout } from '../../src/analysis/block-features.js';
import { contentModel, Neighbourhood } from '../../src/analysis/block-scores.js';
import { blockModel, Estimate, firstRowOf } from '../../src/analysis/estimate.js';
import { Blocks } from '../../src/analysis/blocks.js';
import { kindFeatures, kindModel, PAGE_KINDS } from '../../src/analysis/kind.js';
import { lexicon, type LexiconWeights } from '../../src/analysis/lexicon.js';
import type { FeatureRow, Weights } from '../../src/analysis/model.js';
import { mix } from '../../src/analysis/words.js';
import type { Tree } from '../../src/page/tree.js';
import { foldOf } from '../corpora.js';
import { fit, type Example } from '../fit.js';
import { cutOffBlocks, labelBlocks, wordsOf } from './labels.js';
import { evidenceOf, fitLexicon, type WordEvidence } from './lexicon.js';
import type { Case } from './pages.js';

const TREES = { max_depth: 6, min_data_in_leaf: 100, max_bin: 31 };
const FIRST = {
  ...TREES,
  num_iterations: 40,
  learning_rate: 0.2,
  num_leaves: 40,
  feature_fraction: 0.5,
  lambda_l2: 20,
};
const SECOND = {
  ...TREES,
  num_iterations: 160,
  learning_rate: 0.06,
  num_leaves: 40,
  feature_fraction: 0.25,
  lambda_l2: 100,
};
const KIND = {
  num_iterations: 80,
  learning_rate: 0.08,
  num_leaves: 8,
  min_data_in_leaf: 10,
  feature_fraction: 0.25,
  max_bin: 31,
};
/** About so many blocks of a page become examples, the longest first. */
const BLOCKS_OF_A_PAGE = 100;
/** A short block matters to a reader as if it had so many more words. */
const BLOCK_WORDS = 3;
const OFTEN_CUT_OFF = ['forum', 'documentation', 'listing', 'collection'];

/** How much a page of each set counts. The news stand for all languages but English. */
const IMPORTANCE = { content: 1, news: 2, hashed: 0.7, small: 0.4, products: 1, recipes: 1 };

export interface Sample extends Case {
  readonly fold: number;
  readonly tree: Tree;
  /** For each block. A page that lacks most of its wanted text has none. */
  readonly labels: Float32Array;
  /** 0 for a block that is no example. */
  readonly weights: Float32Array;
  /** Only pages as their sites wrote them add to the lexicon. */
  readonly evidence?: WordEvidence;
}

export function sampleOf(one: Case): Sample {
  const { tree } = one.load();
  const unlabelled = { ...one, fold: foldOf(one.site), tree, labels: new Float32Array(), weights: new Float32Array() };
  if (!one.text) return unlabelled;
  const [blocks, wanted] = [new Blocks(tree), wordsOf(one.text)];
  const labels = labelBlocks(blocks, wanted);
  const found = blocks.list.reduce((sum, { words }, place) => sum + words * labels[place]!, 0);
  if (found <= wanted.length * 0.6) return unlabelled;
  const isCutOff = OFTEN_CUT_OFF.includes(one.kind) ? cutOffBlocks(blocks, labels) : [];
  const sizes = blocks.list.map(({ words }, place) => (isCutOff[place] ? 0 : words + BLOCK_WORDS));
  const total = sizes.reduce((sum, size) => sum + size, 0);
  // Each page counts alike, as in the score, where a word weighs more on a page with little content.
  const scale = (IMPORTANCE[one.set] * BLOCKS_OF_A_PAGE) / (0.7 * found + 0.3 * total);
  const weights = Float32Array.from(sizes, (size, place) => {
    const chance = Math.min(1, (size * BLOCKS_OF_A_PAGE) / total);
    return (mix(mix(mix(place, total), 1), 1) % 1000) / 1000 < chance ? (size * scale) / chance : 0;
  });
  const isReal = one.set === 'content' || one.set === 'news';
  return { ...unlabelled, labels, weights, evidence: isReal ? evidenceOf(blocks, labels) : undefined };
}

interface Examples {
  readonly examples: Example[];
  readonly names?: readonly string[];
}

function examplesOf({ labels, weights }: Sample, rowOf: (place: number) => FeatureRow | undefined): Examples {
  let names: readonly string[] | undefined;
  const examples = [...weights].flatMap((weight, place) => {
    const row = weight > 0 ? rowOf(place) : undefined;
    names = row?.names ?? names;
    return row ? [{ features: row.copy(), label: labels[place]!, weight }] : [];
  });
  return { examples, names };
}

function fitAll(pages: readonly Examples[], parameters: Record<string, number>): Weights {
  return fit(
    pages.flatMap(({ examples }) => examples),
    { names: pages.find(({ names }) => names)!.names, parameters },
  );
}

export interface Stages {
  readonly words: LexiconWeights;
  readonly first: Weights;
  readonly second: Weights;
  readonly kind: Weights;
}

/** Fits all four, and has the product use them. */
export function fitStages(samples: readonly Sample[]): Stages {
  const lexiconOf = (some: readonly Sample[]): LexiconWeights =>
    fitLexicon(some.flatMap(({ site, evidence }) => (evidence ? [{ site, evidence }] : [])));
  const folds = [...new Set(samples.map(({ fold }) => fold))].sort();
  const pages = folds.flatMap((fold, index) => {
    lexicon.use(lexiconOf(samples.filter((sample) => sample.fold !== fold)));
    return samples
      .filter((sample) => sample.fold === fold)
      .map((sample) => {
        const layout = new Layout(new Blocks(sample.tree));
        return { sample, half: index % 2, layout, ...examplesOf(sample, (place) => firstRowOf(layout, place)) };
      });
  });
  const halves = [0, 1].map((half) => {
    blockModel.use(
      fitAll(
        pages.filter((page) => page.half !== half),
        FIRST,
      ),
    );
    return pages.flatMap(({ sample, layout, half: own }) => {
      if (own !== half) return [];
      const estimate = new Estimate(layout);
      return {
        sample,
        estimate,
        features: kindFeatures(estimate),
        label: PAGE_KINDS.indexOf(sample.kind),
        weight: sample.set === 'small' ? 0.5 : 1,
      };
    });
  });
  const fitKind = (examples: readonly Example[]): Weights => fit(examples, { classes: PAGE_KINDS, parameters: KIND });
  const neighbourhoods = halves.flatMap((half, index) => {
    kindModel.use(fitKind(halves[1 - index]!));
    return half.map(({ sample, estimate, features }) => {
      const neighbourhood = new Neighbourhood(estimate, kindModel.classify(features));
      return examplesOf(sample, (place) => neighbourhood.rowOf(place));
    });
  });
  const stages = {
    words: lexiconOf(samples),
    first: fitAll(pages, FIRST),
    kind: fitKind(halves.flat()),
    second: fitAll(neighbourhoods, SECOND),
  };
  lexicon.use(stages.words);
  blockModel.use(stages.first);
  kindModel.use(stages.kind);
  contentModel.use(stages.second);
  return stages;
}
