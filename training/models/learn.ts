// Which of the rules that fit an example reads the site's other pages: src/learn/fields/rule-model.ts.
import type { Features, Weights } from '../../src/analysis/model.js';
import { alternativesFor } from '../../src/learn/fields/learn-field.js';
import { ruleConfidenceModel, ruleModel, scoreOf } from '../../src/learn/fields/rule-model.js';
import { findsOf } from '../../src/learn/plan/apply.js';
import { regionAt } from '../../src/learn/view.js';
import { spread } from '../../src/values/groups.js';
import { crossValidate, fit, save } from '../fit.js';
import {
  articleSites,
  detailSites,
  f1Of,
  openPage,
  productSites,
  recipeSites,
  tasksFor,
  testValuesOn,
  type Site,
} from '../labelled-sites.js';
import { mean, printCalibration, printScores } from '../report.js';

/** The rules that could be one route of a field, each with its F1 on the site's other pages. */
interface Choice {
  readonly site: string;
  readonly group: string;
  readonly weight: number;
  /** False for a field's further routes, so that a field is scored once. */
  readonly isScored: boolean;
  readonly rules: readonly { features: Features; label: number }[];
}

/** Sites whose markup says less, on which the choice is harder. */
const VARIANTS: Record<string, (html: string) => string> = {
  'no classes': (html) => html.replace(/\s(?:class|id|itemprop|data-[\w-]+)=(?:"[^"]*"|'[^']*')/g, ''),
  'no headings': (html) => html.replace(/(<\/?)h[1-6]\b/gi, '$1div').replace(/\s(?:id|itemprop)="[^"]*"/g, ''),
};
const MOST_PAGES = 10;

/** Each of `exampleSets` lists the pages that serve as examples. The site's other pages test the rules. */
function choicesOn(
  site: Site,
  group: string,
  exampleSets: readonly number[][],
  weight = 1,
  variant?: string,
): Choice[] {
  const pages = site.pages.slice(0, MOST_PAGES).map((page) => {
    const view = openPage(page, variant ? VARIANTS[variant] : undefined);
    const wanted = Object.keys(page.labels).map((field) => [field, testValuesOn(view, field, page.labels)] as const);
    return { view, labels: page.labels, wanted: new Map(wanted) };
  });
  return exampleSets.flatMap((examples) =>
    tasksFor(
      site,
      examples.map((at) => pages[at]!),
    ).flatMap((task) => {
      const others = pages.filter(({ wanted }, at) => !examples.includes(at) && wanted.get(task.name));
      if (others.length === 0) return [];
      return alternativesFor(task).map((alternatives, index) => ({
        site: site.name,
        group: variant ? `${group}, ${variant}` : group,
        weight,
        isScored: index === 0,
        rules: alternatives.map(({ routes, features }) => {
          const scores = others.map(({ view, wanted }) => {
            const finds = findsOf({ routes, many: task.many }, regionAt(view, 0));
            return f1Of(finds, wanted.get(task.name)!);
          });
          return { features, label: mean(scores) };
        }),
      }));
    }),
  );
}

const eachOf = ({ pages }: Site, most: number): number[][] =>
  spread([...pages.slice(0, MOST_PAGES).keys()], most).map((at) => [at]);
const withSiblings = (sites: Site[]): Site[] => sites.filter(({ pages }) => pages.length > 1);

const choices = [
  ...withSiblings(recipeSites()).flatMap((site, at) => [
    ...choicesOn(site, 'siblings', [[0]]),
    ...(at % 2 === 1 ? choicesOn(site, 'siblings, backwards', [[1]]) : []),
    ...(at % 4 === 0 ? choicesOn(site, 'siblings', [[0]], 1, 'no classes') : []),
  ]),
  ...detailSites().flatMap((site) => [
    ...choicesOn(site, 'details-1', eachOf(site, MOST_PAGES), 0.5),
    ...choicesOn(
      site,
      'details',
      [
        [0, 1, 2],
        [3, 4],
      ],
      0.5,
    ),
    ...Object.keys(VARIANTS).flatMap((variant) => choicesOn(site, 'details-1', eachOf(site, 3), 1, variant)),
  ]),
  ...withSiblings(articleSites()).flatMap((site) => choicesOn(site, 'bylines', [[0]])),
  ...withSiblings(productSites()).flatMap((site) => choicesOn(site, 'products', eachOf(site, 2))),
].filter(({ rules }) => rules.length > 0);

const RAISING = 'conditionNamesField lastNamesField markNamesField hasAnnotation score';
const LOWERING = `cost extraCost vagueness brittleness blemish stages steps childSteps countedSteps marks exclusions
  markDigits markHasSubject hasPosition conditionWords conditionHasDigits conditionHasSubject nextHeadingWords labelCost
  otherMatches extraRecordShare isBoilerplate isUnseen`;
const monotone = Object.fromEntries([
  ...RAISING.split(/\s+/).map((name) => [name, 1] as const),
  ...LOWERING.split(/\s+/).map((name) => [name, -1] as const),
]);
const RULES_WEIGHED = 10;

const bestLabelOf = ({ rules }: Choice): number => Math.max(...rules.map(({ label }) => label));

/** A rule is labelled by how near it comes to the best one. Where none holds, or all do, there is nothing to learn. */
function ruleWeights(some: readonly Choice[]): Weights {
  const examples = some.flatMap((choice) => {
    const best = bestLabelOf(choice);
    if (best < 0.5 || choice.rules.every(({ label }) => label > best - 0.05)) return [];
    const weight = choice.weight * Math.min(1, RULES_WEIGHED / choice.rules.length);
    return choice.rules.map(({ features, label }) => ({ features, label: label / best, weight }));
  });
  const parameters = { num_leaves: 10, min_data_in_leaf: 150, lambda_l2: 10, feature_fraction: 0.4 };
  return fit(examples, { monotone, parameters });
}

const chosen = await crossValidate(
  choices,
  ({ site }) => site,
  (some) => ruleModel.use(ruleWeights(some)),
  (choice) => {
    const [best] = choice.rules
      .map((rule) => ({ ...rule, score: scoreOf(rule.features) }))
      .sort((a, b) => b.score - a.score);
    return { ...choice, features: { ...best!.features, score: best!.score }, label: best!.label };
  },
);
save(ruleModel, ruleWeights(choices));

const confidenceWeights = (some: typeof chosen): Weights =>
  fit(some, { monotone, parameters: { num_iterations: 60, num_leaves: 4, min_data_in_leaf: 40 } });
const guesses = await crossValidate(
  chosen,
  ({ site }) => site,
  (some) => ruleConfidenceModel.use(confidenceWeights(some)),
  ({ features, label }) => ({ probability: ruleConfidenceModel.probability(features), isRight: label }),
);
save(ruleConfidenceModel, confidenceWeights(chosen));

const fields = chosen.filter(({ isScored }) => isScored);
const scoresBy = (score: (field: (typeof fields)[number]) => number): { group: string; score: number }[] =>
  fields.map((field) => ({ group: field.group, score: score(field) }));
printScores(
  'the cheapest rule',
  scoresBy(({ rules }) => rules[0]!.label),
);
printScores(
  "the model's rule",
  scoresBy(({ label }) => label),
);
printScores('the best rule', scoresBy(bestLabelOf));
printCalibration('rules', guesses);
