// Trains the lexicon, the two models of content and the model of a page's kind, which each build on those before.
import { contentModel } from '../../src/analysis/block-scores.js';
import { blockModel } from '../../src/analysis/estimate.js';
import { contentText } from '../../src/analysis/content.js';
import { kindModel, kindOf } from '../../src/analysis/kind.js';
import { lexicon } from '../../src/analysis/lexicon.js';
import { wordScore, wordsOf } from '../content/labels.js';
import { allCases } from '../content/pages.js';
import { fitStages, sampleOf } from '../content/stages.js';
import { crossValidate, save } from '../fit.js';
import { printCalibration, printScores } from '../report.js';

const samples = allCases().map(sampleOf);
const results = await crossValidate(
  samples,
  ({ site }) => site,
  (some) => void fitStages(some),
  ({ set, kind, text, load }) => {
    const page = load();
    const score = text === undefined ? NaN : wordScore(wordsOf(text), wordsOf(contentText(page)));
    return { set, kind, score, guess: kindOf(page) };
  },
);
const from = (...sets: string[]): typeof results => results.filter(({ set }) => sets.includes(set));

printScores(
  'content',
  from('content').map(({ kind, score }) => ({ group: kind, score })),
);
printScores('news', from('news'));
printScores('with hashed classes', from('hashed'));
printScores('small generated pages', from('small'));
printScores(
  'kind',
  from('content').map(({ kind, guess }) => ({ group: kind, score: Number(guess.kind === kind) })),
);
printCalibration(
  'kind',
  from('content').map(({ kind, guess }) => ({
    probability: guess.probabilities[guess.kind],
    isRight: guess.kind === kind,
  })),
);
printScores(
  'taken for a product',
  from('content', 'news', 'products').map(({ kind, guess }) => ({
    group: kind,
    score: Number(guess.kind === 'product'),
  })),
);

const { words, first, second, kind } = fitStages(samples);
save(lexicon, words);
save(blockModel, first);
save(contentModel, second);
save(kindModel, kind);
