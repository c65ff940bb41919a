// Where a field or a list stands after a redesign, and how likely that is to be right: src/learn/relocate.
// Each model learns from what the one before it says of sites that it has not seen.
import { FeatureRow, type Features, type Model, type Weights } from '../../src/analysis/model.js';
import { fingerprintOf } from '../../src/learn/fingerprint/fingerprint.js';
import { finishWrapper } from '../../src/learn/finish.js';
import { learnPlan } from '../../src/learn/learn.js';
import { printPlan } from '../../src/learn/plan/print.js';
import { confidenceFeatures, confidenceModel, placeModel, REPAIR_THRESHOLD } from '../../src/learn/relocate/locate.js';
import { listFeatures, recordsModel } from '../../src/learn/relocate/records.js';
import { repairOn } from '../../src/learn/repair/repair.js';
import { lettersOf } from '../../src/learn/view.js';
import { setLikeness } from '../../src/values/similarity.js';
import { casesOf, loadPage } from '../corpora.js';
import { crossValidate, fit, save, type Example } from '../fit.js';
import { unlessRefused } from '../labelled-sites.js';
import {
  allChanges,
  columns,
  RIGHT_F1,
  siteOfRedesign,
  type Change,
  type Redesign,
  type Search,
} from '../repair-examples.js';
import { printCalibration } from '../report.js';

const RAISING = `oldValues shape type words label labelLikeness labelNamesField introduction sameHeading sameBefore
  sameAfter markNamesField marks sameMarks tags position sameSteps density score fit worstField lead leadElsewhere oldValuesLead exactOldValues samePath headline titleLikeness
  shareOfLongest`;
const LOWERING = `lengthGap digitGap spellingGap countGap fillGap sameness isLabel linkGap unseen otherAttribute distance
  headlineGap fragment apart struck isPartOfItsKind goesOn overlapsField rival behind listRank`;
/** The place model learns from all the candidates at the top of a shortlist, and from one in three of the others. */
const TOP_OF_A_SHORTLIST = 12;
const WEIGHT_OF_REAL_REDESIGNS = 2;

const changes = allChanges();
const names = [...columns.keys()];
const monotone = Object.fromEntries([
  ...RAISING.split(/\s+/).map((name) => [name, 1] as const),
  ...[...LOWERING.split(/\s+/), ...names.filter((name) => name.endsWith('Behind'))].map((name) => [name, -1] as const),
]);
const weightOf = ({ group }: Change): number => (group === 'redesigns' ? WEIGHT_OF_REAL_REDESIGNS : 1);
const SMALL = { num_iterations: 80, num_leaves: 5, min_data_in_leaf: 30, feature_fraction: 1 };

const weightsByFold = new Map<Model, Weights[]>();

/** Gives each case's result from weights that never saw its site, and then saves those that saw all. */
async function train<Case extends { readonly change: Change }, Result>(
  model: Model,
  cases: readonly Case[],
  weightsFor: (cases: readonly Case[]) => Weights,
  test: (one: Case) => Result,
): Promise<Result[]> {
  const folds: Weights[] = [];
  const use = (some: Case[], fold: number): void => model.use((folds[fold] = weightsFor(some)));
  const results = await crossValidate(cases, ({ change }) => change.site, use, test);
  weightsByFold.set(model, folds);
  save(model, weightsFor(cases));
  return results;
}

const searches = changes.flatMap((change) =>
  change.lists.flatMap(({ searches, isRight }) =>
    searches
      .filter(({ candidates }) => candidates.length > 0)
      .map((search) => ({ change, search, isInRightList: isRight })),
  ),
);

function placeExamples({ change, search, isInRightList }: (typeof searches)[number]): Example[] {
  return search.candidates.flatMap(({ row, isRight }, at) => {
    const isKept = isRight || at < TOP_OF_A_SHORTLIST;
    if (isInRightList ? !isKept && at % 3 > 0 : at > 2) return [];
    return { features: row.subarray(0, names.length), label: isRight, weight: weightOf(change) * (isKept ? 1 : 3) };
  });
}

const row = new FeatureRow();
for (const name of names) row.put(name, 0);

function scoreOf(values: Float32Array): number {
  row.values.set(values);
  return placeModel.probabilityOfRow(row);
}

const featuresOf = (values: Float32Array): Features => Object.fromEntries(names.map((name, at) => [name, values[at]]));

const placeParameters = {
  num_iterations: 280,
  learning_rate: 0.075,
  num_leaves: 28,
  lambda_l2: 8,
  feature_fraction: 0.35,
};
const ranked = await train(
  placeModel,
  searches,
  (some) => fit(some.flatMap(placeExamples), { names, monotone, parameters: placeParameters }),
  (one) => {
    const scored = one.search.candidates
      .map((candidate) => ({ ...candidate, score: scoreOf(candidate.row) }))
      .sort((a, b) => b.score - a.score)
      .map((candidate) => ({
        ...candidate,
        get features() {
          return featuresOf(candidate.row);
        },
      }));
    return { ...one, features: confidenceFeatures(scored), label: scored[0]!.isRight, weight: weightOf(one.change) };
  },
);

const fields = await train(
  confidenceModel,
  ranked,
  (some) =>
    fit(
      some.filter(({ isInRightList }) => isInRightList),
      { monotone, parameters: { ...SMALL, num_iterations: 130, learning_rate: 0.06, feature_fraction: 0.5 } },
    ),
  (one) => ({ ...one, isRight: one.label, probability: confidenceModel.probability(one.features) }),
);

const probabilities = new Map<Search, number>(fields.map(({ search, probability }) => [search, probability]));
const pagesOfLists = changes.flatMap((change) => {
  if (!change.options?.length) return [];
  const found = change.lists.map((list) => list.searches.map((search) => probabilities.get(search) ?? 0));
  const lists = listFeatures(change.options, found).map((features, at) => ({
    features,
    label: change.lists[at]!.isRight,
  }));
  return { change, lists };
});
const records = await train(
  recordsModel,
  pagesOfLists,
  (some) =>
    fit(
      some.flatMap(({ lists }) => lists),
      { monotone, parameters: { ...SMALL, min_data_in_leaf: 15 } },
    ),
  ({ change, lists }) =>
    lists
      .map(({ features, label }) => ({ change, isRight: label, probability: recordsModel.probability(features) }))
      .sort((a, b) => b.probability - a.probability)[0]!,
);

function printOutcomes(
  title: string,
  guesses: readonly { change: Change; probability: number; isRight: boolean }[],
): void {
  console.log(`${title.padEnd(32)}  right  declined  wrong`);
  for (const group of [...new Set(guesses.map(({ change }) => change.group))].sort()) {
    const all = guesses.filter(({ change }) => change.group === group);
    const taken = all.filter(({ probability }) => probability >= REPAIR_THRESHOLD);
    const right = taken.filter(({ isRight }) => isRight).length;
    const counts = [right, all.length - taken.length, taken.length - right];
    console.log(`  ${group.padEnd(28)}${counts.map((count) => String(count).padStart(8)).join('')}`);
  }
  printCalibration(title, guesses);
}

printOutcomes(
  'fields',
  fields.filter(({ isInRightList }) => isInRightList),
);
printOutcomes('records', records);

/** 1 for a right repair, 0 for none, and -1 for a wrong one, with the confidence of its least sure field. */
function outcomeOf({ before, after }: Redesign): [outcome: number, confidence: number] {
  const [old, page] = [loadPage('redesigns', before.page), loadPage('redesigns', after.page)];
  const repair = unlessRefused(() => {
    const plan = learnPlan({ examples: [{ page: old, records: [before.record], isList: false }] });
    const { extractor } = finishWrapper(printPlan(plan), [old]);
    return repairOn(extractor, { pattern: 'document', pages: [page] }, { fingerprint: fingerprintOf(extractor)! });
  });
  if (!repair) return [0, 0];
  const { extractor, repaired } = repair;
  const [record = {}] = extractor.ownRecords(extractor.evaluate(page, { raw: true }), () => undefined);
  const setOf = (values: unknown): Set<string> => new Set([values ?? []].flat().map(String).map(lettersOf));
  const wanted = Object.entries(after.record);
  const isRight = wanted.every(([field, values]) => setLikeness(setOf(values), setOf(record[field])) >= RIGHT_F1);
  return [isRight ? 1 : -1, Math.min(1, ...repaired.map(({ confidence }) => confidence))];
}

const outcomes = await crossValidate(
  casesOf<Redesign>('redesigns'),
  siteOfRedesign,
  (_, fold) => weightsByFold.forEach((weights, model) => model.use(weights[fold]!)),
  outcomeOf,
);
for (const least of [0, 0.75, 0.8, 0.85, 0.9]) {
  const taken = outcomes.map(([outcome, confidence]) => (confidence >= least ? outcome : 0));
  const [right, declined, wrong] = [1, 0, -1].map((outcome) => taken.filter((other) => other === outcome).length);
  const score = ((right! - wrong!) / taken.length).toFixed(3);
  console.log(
    `redesigns${least ? `, only from ${least},` : ''} ${score}: ${right} right, ${declined} declined, ${wrong} wrong`,
  );
}
