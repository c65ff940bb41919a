// Fits harvest's models, each five times more with a fifth of the sites held out.
import { Model, type Weights } from '../../src/analysis/model.js';
import { modelNameOf, models, optionsOf } from '../../src/extract/harvest/choose.js';
import { FOLDS, foldOf } from '../corpora.js';
import { fit, type Example, type FitOptions } from '../fit.js';
import type { Case } from './cases.js';
import { questionsOf, type Question, type Row } from './rows.js';

export type ModelName = keyof typeof models;
/** The weights for each held-out fold, and last those that were fitted to all. */
export type Fits = Record<ModelName, Weights[]>;

type Weighted = Example & { readonly fold: number };

/** What is known beforehand keeps a model sensible on requests that are unlike any that it was trained on. */
const directions = (up: string, down: string): FitOptions['monotone'] =>
  Object.fromEntries([
    ...up.split(/\s+/).map((name) => [name, 1]),
    ...down.split(/\s+/).map((name) => [name, -1]),
  ]) as FitOptions['monotone'];
const APART = 'inNavigation inFooter inOverlay inRelated inComments isApart inAside isBoilerplate linksAround';
const NAMED =
  'namedWholly namedAtEnd namedByName namedBySynonym isPaired isRetrieved labelHasColon labelIsDeclared labelIsStressed isOfType isTitled isAddressed';
const MISNAMED = 'isLookalike namedByHint labelIsLink labelIsLikeValue labelIsCompound isAlias isStray isOfOtherThing';

/** Small trees on few features each: deep ones learn to tell sites apart. */
const SHALLOW = {
  learning_rate: 0.12,
  min_sum_hessian_in_leaf: 0.5,
  lambda_l2: 2,
  feature_fraction: 0.3,
  max_bin: 31,
  monotone_constraints_method: 'intermediate',
};

export const OPTIONS: Record<ModelName, FitOptions> = {
  name: {
    parameters: { ...SHALLOW, num_iterations: 260, num_leaves: 8 },
    monotone: directions(
      `${NAMED} titleShare startsTitle titlePartShare sharedTitleShare sharedTitlePartShare startsSharedTitle slugShare isBold isShown isTopHeading`,
      `${APART} ${MISNAMED} headingRank ranksBelowTop earlierPeers peers isSiteName leadsHome isCode namesField isOtherInstance endsTitle isInsideLine isBracketed isInNotice isLinkedSubject`,
    ),
  },
  value: {
    parameters: { ...SHALLOW, num_iterations: 520, num_leaves: 8 },
    monotone: directions(
      `${NAMED} isDeclared isTelling isInTitle isBesideName inNamed isInstance isInAddress besideOwnWord attributeRepeats followsStruck cuesInClause lookalikeDistance mayStandAlone`,
      `${APART} ${MISNAMED} linesBelow linesAbove plainRunsBetween headingsBetween crowd earlierInCrowd earlierValues linesToOtherFact isOtherFact
       besideLookalike underOtherLabel sharedRuns isSpelledOut earlierAmounts isSiteName otherWords patternMisfit isPartial isNoInstance laterCodes nodesFromSubject
       cueDistance synonymDistance wordDistance rivalCueLead valuesBetween strangeWordsBefore isDenied`,
    ),
  },
  list: {
    parameters: { ...SHALLOW, num_iterations: 240, num_leaves: 12 },
    monotone: directions(
      `${NAMED} isNamed shapedShare distinctShare isStated`,
      `${APART} ${MISNAMED} labelDistance plainLabelDistance otherLabelIsNearer otherLabelsInside namedOtherwise likePrecedes likeFollows wordlessShare isUnevenlyMarked`,
    ),
  },
  confidence: {
    parameters: {
      num_iterations: 80,
      learning_rate: 0.06,
      num_leaves: 6,
      min_sum_hessian_in_leaf: 3,
      feature_fraction: 0.8,
      max_bin: 127,
    },
    monotone: directions('support share best second third lead bestLead', 'rivalSupport'),
  },
};

/** Most rows are plainly wrong, and a few of them tell as much as all. */
const KEPT_WRONG_ROWS = 30;
const FAR = 30;

const isIllPlaced = ({ features }: Row): boolean =>
  Boolean(features.isApart || features.isBoilerplate || features.isLookalike || features.inUnseen) ||
  Number(features.otherWords) > FAR ||
  (!features.isDeclared && Number(features.linesBelow) + Number(features.linesAbove) > FAR);

function examplesOf({ from, target, rows: all }: Question): Weighted[] {
  // A right value that a menu or a footer merely repeats says nothing for menus and footers.
  const isShown =
    modelNameOf(target) === 'value' && all.some((row) => row.label > 0 && row.features.isVisible && !isIllPlaced(row));
  const rows = isShown ? all.filter((row) => row.label === 0 || row.features.isDeclared || !isIllPlaced(row)) : all;
  const step = Math.ceil(rows.filter(({ label }) => label === 0).length / KEPT_WRONG_ROWS);
  const fold = foldOf(from.site);
  const isKept = (at: number): boolean => at < KEPT_WRONG_ROWS / 2 || step <= 1;
  return rows.flatMap(({ features, label }, at) => {
    if (label > 0 || isKept(at)) return { features, label, fold, weight: from.weight };
    return at % step === 0 ? { features, label, fold, weight: from.weight * step } : [];
  });
}

function fitFolds(name: ModelName, examples: readonly Weighted[]): Weights[] {
  const names = [...new Set(examples.flatMap(({ features }) => Object.keys(features)))].sort();
  const rows = examples.map((example) => ({
    ...example,
    features: Float32Array.from(
      names,
      (feature) => Number((example.features as Record<string, unknown>)[feature]) || 0,
    ),
  }));
  return Array.from({ length: FOLDS + 1 }, (_, held) =>
    fit(
      rows.filter(({ fold }) => fold !== held),
      { ...OPTIONS[name], names },
    ),
  );
}

const fitCandidates = (name: ModelName, questions: readonly Question[]): Weights[] =>
  fitFolds(name, questions.filter(({ target }) => modelNameOf(target) === name).flatMap(examplesOf));

/** The second step learns from scores that the first gave on sites which it had not seen. */
function fitConfidence(questions: readonly Question[], fits: Omit<Fits, 'confidence'>): Weights[] {
  const held = Object.fromEntries(
    Object.entries(fits).map(([name, all]) => [name, all.map((weights) => new Model(name, weights))]),
  );
  const examples = questions.flatMap(({ from, target, rows }) => {
    const fold = foldOf(from.site);
    const model = held[modelNameOf(target)]![fold]!;
    const scored = rows.map((row) => ({ ...row, score: model.probability(row.features) }));
    const weight = from.group === 'generated' ? from.weight / 3 : from.weight;
    return optionsOf(target, scored)
      .slice(0, 1)
      .map(({ scored: [first], features }) => ({ features, label: first!.label, fold, weight }));
  });
  return fitFolds('confidence', examples);
}

/** Runs `work` on each case with the models that never saw its site. */
export function heldOut<Result>(cases: readonly Case[], fits: Partial<Fits>, work: (one: Case) => Result): Result[] {
  const results = new Array<Result>(cases.length);
  const folds = cases.map(({ site }) => foldOf(site));
  for (let fold = 0; fold < FOLDS; fold++) {
    for (const [name, all] of Object.entries(fits)) models[name as ModelName].use(all[fold]!);
    for (const [index, one] of cases.entries()) if (folds[index] === fold) results[index] = work(one);
  }
  return results;
}

export function train(cases: readonly Case[]): Fits {
  const names = cases.flatMap((one) => questionsOf(one, 'names'));
  const name = fitCandidates('name', names);
  // Until all the first steps are fitted, the subject's name is chosen by a second step that knows only names.
  const confidence = fitConfidence(names, { name, value: [], list: [] });
  const others = heldOut(cases, { name, confidence }, (one) => questionsOf(one, 'others')).flat();
  const fits = { name, value: fitCandidates('value', others), list: fitCandidates('list', others) };
  return { ...fits, confidence: fitConfidence([...names, ...others], fits) };
}
