// How likely a rule that fits one page is to read the other pages of its site. training/models/learn.ts fits the models.
import confidenceWeights from '../../../data/models/learn-confidence.json' with { type: 'json' };
import ruleWeights from '../../../data/models/learn-rules.json' with { type: 'json' };
import { isBoilerplate } from '../../analysis/boilerplate.js';
import { labelNodeOf } from '../../analysis/labels.js';
import { Model, type Features } from '../../analysis/model.js';
import { NONE, type NodeId } from '../../page/tree.js';
import { spread } from '../../values/groups.js';
import { remember } from '../../values/lazy.js';
import { shareOf, sum } from '../../values/statistics.js';
import { applyStages, selectIn, textIn } from '../plan/apply.js';
import type { Selection } from '../plan/plan.js';
import { labelCost, type FieldTraits } from '../selectors/labels.js';
import { subjectWordsOf, wordsOfName } from '../selectors/marks.js';
import { lettersOf, perView, type PageRegion, type View } from '../view.js';
import { costOf, type Candidate } from './candidates.js';

/** Scores a rule against the others that fit the same examples. */
export const ruleModel = new Model('learn-rules', ruleWeights);
/** Gives the probability that the chosen one is right on another page. */
export const ruleConfidenceModel = new Model('learn-confidence', confidenceWeights);

/** Trees give many rules the same score. A share of the search's cost picks the plainest of those. */
const WEIGHT_OF_COST = 0.5;

/** In log odds, as costs are. */
export function scoreOf(features: Features): number {
  const probability = ruleModel.probability(features);
  return (
    Math.log(probability / (1 - probability)) - WEIGHT_OF_COST * (Number(features.cost) + Number(features.blemish))
  );
}

/** A rule with what it finds on an example's page. */
export interface RuleOnPage {
  readonly route: Candidate;
  readonly page: PageRegion;
  readonly finds: readonly PageRegion[];
  /** What the examples hold against it, such as a second match. */
  readonly blemish: number;
}

const MOST_OTHER_VALUES = 12;
const SHORTEST_OTHER_VALUE = 4;

const countOf = (pattern: RegExp, text: string): number => text.match(pattern)?.length ?? 0;

/** The names in a selector, less its tags and the words of CSS itself. */
const marksIn = (css: string): string => (css.match(/[.#][\w-]+|'[^']*'/g) ?? []).join(' ');

function selectorFeatures(view: View, selections: readonly Selection[], { words }: FieldTraits): Features {
  const whole = selections.map(({ css }) => css).join(' ');
  const css = whole.replace(/:(?:not|has)\((?:[^()]|\([^()]*\))*\)/g, '');
  const steps = css.replace(/'[^']*'/g, (value) => value.replace(/[ >]/g, '_')).match(/[^\s>]+/g) ?? [];
  const last = steps.at(-1) ?? '';
  const namesField = (part: string): boolean => words.some((word) => marksIn(part).toLowerCase().includes(word));
  return {
    steps: steps.length,
    childSteps: countOf(/>/g, css),
    countedSteps: countOf(/-of-type/g, css),
    exclusions: countOf(/:not\(/g, whole),
    marks: countOf(/[.#[]/g, css.replace(/'[^']*'/g, '')),
    hasId: /#|\[id/.test(css),
    hasAnnotation: /\[(?:itemprop|property|data-)/.test(css),
    lastIsMarked: marksIn(last) !== '',
    firstIsMarked: marksIn(steps[0] ?? '') !== '',
    lastNamesField: namesField(last),
    markNamesField: namesField(css),
    lastMarkWords: wordsOfName(marksIn(last)).length,
    markDigits: countOf(/\d/g, marksIn(css)),
    markHasSubject: shareOf(wordsOfName(marksIn(css)), (word) => subjectWordsOf(view).has(word)),
  };
}

function conditionFeatures(
  { route, page }: RuleOnPage,
  selections: readonly Selection[],
  field: FieldTraits,
): Features {
  const { view } = page;
  const has = (key: keyof Selection): boolean => selections.some((selection) => selection[key] !== undefined);
  const written = selections
    .map(({ label, since, text, section }) => label ?? since ?? section?.[0].text ?? text ?? '')
    .join(' ');
  const words = wordsOfName(written.replace(/s\?|\\./g, ' '));
  const [labelled] = selections[0]?.label === undefined ? [] : applyStages(page, route.stages.slice(0, 1));
  const label = labelled && labelNodeOf(view.tree, labelled.first);
  return {
    hasLabel: has('label'),
    hasText: has('text'),
    hasUnit: has('followedBy'),
    isBetweenLabels: has('since'),
    hasSection: has('section'),
    nextHeadingWords: sum(selections.map(({ section }) => wordsOfName(section?.[1].text ?? '').length)),
    hasPosition: has('position'),
    takesTextNode: has('content'),
    conditionWords: words.length,
    conditionHasDigits: /\d|\\d/.test(written),
    conditionNamesField: shareOf(words, (word) => field.words.includes(word)),
    conditionHasSubject: shareOf(words, (word) => subjectWordsOf(view).has(word)),
    labelCost: label === undefined ? 0 : labelCost(view, label, labelled!.first),
  };
}

/** Where the page shows the values of the other fields. */
const otherValuesOn = perView((view, { data, own }: FieldTraits): string[] =>
  spread(
    [...data].filter(
      (value) => value.length >= SHORTEST_OTHER_VALUE && !own.has(value) && view.letters.includes(value),
    ),
    MOST_OTHER_VALUES,
  ),
);

/** The share of the page's text in the smallest block that holds a node and most of the record's other values. */
function recordShareOf(view: View, node: NodeId, field: FieldTraits): number {
  const others = otherValuesOn(view, field);
  const block = view.ancestors(node).find((ancestor) => {
    const letters = view.letters.slice(view.start(ancestor), view.end(ancestor));
    return shareOf(others, (value) => letters.includes(value)) >= 0.5;
  });
  return block === undefined ? 1 : view.length(block) / (view.length(0) || 1);
}

const placeFeatures = (view: View, node: NodeId, field: FieldTraits): Features => {
  const { tree, index } = view;
  const run = index.runs[index.spanOf(node).from];
  const isShown = index.hasText(node);
  return {
    isUnseen: view.isUnseen(node),
    isBoilerplate: isBoilerplate(tree, node),
    headingRank: isShown && run!.heading !== NONE ? Number(tree.name(run!.heading)[1]) : 0,
    isInLink: isShown && run!.link !== NONE,
    innerElements: Math.min(3, view.elementChildren(node).length),
    onlyWraps: view.elementChildren(node).some((child) => view.length(child) === view.length(node)),
    fillsParent: view.length(node) === view.length(tree.parent[node]!),
    recordShare: recordShareOf(view, node, field),
  };
};

/** How much the rule would find if it asked for less, which tells how much rests on its conditions. */
function reachFeatures({ route, page, finds }: RuleOnPage, selections: readonly Selection[]): Features {
  const { view } = page;
  const [first] = selections;
  const outer = first ? applyStages(page, route.stages.slice(0, 1)) : [];
  const nodes = finds.map((found) => found.first);
  const own = view.commonAncestor(nodes);
  // The element that the rule starts from: its box, or else what the first step of its selector matches.
  const firstStep = /^[^\s>'(]+(?= |$)/.exec(first?.css ?? '')?.[0];
  const starts = selections.length > 1 || !firstStep ? outer.map(({ first }) => first) : selectIn(page, firstStep);
  const start = starts.findLast((node) => view.holds(node, own));
  return {
    matches: finds.length,
    otherMatches: new Set(finds.map((found) => lettersOf(textIn(found)))).size - 1,
    unconditioned: first ? selectIn(page, first.css).length / (outer.length || 1) : 1,
    starts: starts.length,
    levelsAbove: start === undefined ? -1 : view.ancestors(own, start).length + Number(start !== own),
    startRoom: start === undefined ? 0 : view.length(start) / (view.length(own) || 1),
    parents: new Set(nodes.map((node) => view.tree.parent[node])).size,
  };
}

function ownFeatures(rule: RuleOnPage, field: FieldTraits, places: Map<NodeId, Features>): Features {
  const { route, page, finds, blemish } = rule;
  const selections = route.stages.filter((stage) => stage.kind === 'select');
  const has = (kind: string): boolean => route.stages.some((stage) => stage.kind === kind);
  const isInPage = !has('json');
  const reach = isInPage ? reachFeatures(rule, selections) : {};
  return {
    many: field.many,
    cost: costOf(route),
    vagueness: route.vagueness,
    brittleness: route.brittleness,
    blemish,
    stages: route.stages.length,
    isCut: has('cut'),
    isRun: has('run'),
    isAttribute: has('attribute'),
    isEmbedded: !isInPage,
    ...selectorFeatures(page.view, selections, field),
    ...conditionFeatures(rule, selections, field),
    ...(isInPage && remember(places, finds[0]!.first, () => placeFeatures(page.view, finds[0]!.first, field))),
    ...reach,
    // A list is meant to have many matches.
    ...(field.many && { matches: 0, otherMatches: 0 }),
  };
}

/** The features of rules that do equally well on the examples, each also set against the others. */
export function ruleFeatures(rules: readonly RuleOnPage[], field: FieldTraits): Features[] {
  const places = new Map<NodeId, Features>();
  const all = rules.map((rule) => ownFeatures(rule, field, places));
  const leastOf = (name: string): number => Math.min(...all.map((features) => Number(features[name] ?? 1)));
  const [cost, recordShare] = [leastOf('cost'), leastOf('recordShare')];
  return all.map((features) => ({
    ...features,
    extraCost: Number(features.cost) - cost,
    extraRecordShare: Number(features.recordShare ?? 1) / (recordShare || 1),
  }));
}
