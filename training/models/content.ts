import { kindFeatures, kindModel, kindOf, PAGE_KINDS, type PageKind } from '../../src/analysis/kind.js';
import type { Weights } from '../../src/analysis/model.js';
import { casesOf, loadPage } from '../corpora.js';
import { crossValidate, fit, save } from '../fit.js';
import { printCalibration, printScores } from '../report.js';

const cases = casesOf<{ id: string; url: string; page: string }>('content').map(({ id, url, page }) => {
  const kind = id.split('/')[0] as PageKind;
  return { url, page, kind, features: kindFeatures(loadPage('content', page).tree), label: PAGE_KINDS.indexOf(kind) };
});
const weightsFor = (some: typeof cases): Weights =>
  fit(some, { classes: PAGE_KINDS, parameters: { num_iterations: 40, learning_rate: 0.12, num_leaves: 8 } });
const guesses = await crossValidate(
  cases,
  ({ url }) => url,
  (some) => kindModel.use(weightsFor(some)),
  ({ page, kind }) => {
    const guess = kindOf(loadPage('content', page));
    const isRight = guess.kind === kind;
    return { group: kind, score: Number(isRight), isRight, probability: guess.probabilities[guess.kind] };
  },
);
printScores('kind', guesses);
printCalibration('kind', guesses);
save(kindModel, weightsFor(cases));
