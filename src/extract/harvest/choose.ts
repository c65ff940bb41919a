// Chooses a field's value in two steps: one model judges each candidate by itself, and the value with most support wins.
// Another model, trained on held-out sites, turns that support and its rivals' into a calibrated probability.
import confidenceWeights from '../../../data/models/harvest-confidence.json' with { type: 'json' };
import listWeights from '../../../data/models/harvest-list.json' with { type: 'json' };
import nameWeights from '../../../data/models/harvest-name.json' with { type: 'json' };
import valueWeights from '../../../data/models/harvest-value.json' with { type: 'json' };
import { featureIn, Model, type FeatureParts, type Features } from '../../analysis/model.js';
import { groupBy } from '../../values/groups.js';
import { sum } from '../../values/statistics.js';
import { LIKELY, type Candidate, type PageContext, type Source } from './candidate.js';
import { listFeatures } from './features/lists.js';
import { nameFeatures } from './features/names.js';
import type { Focus } from './features/place.js';
import { valueFeatures } from './features/values.js';
import { holdsWords } from './request/phrases.js';
import type { Kind, Target } from './request/targets.js';
import { factsAround, type Survey } from './survey.js';

export const models = {
  name: new Model('harvest-name', nameWeights),
  value: new Model('harvest-value', valueWeights),
  list: new Model('harvest-list', listWeights),
  confidence: new Model('harvest-confidence', confidenceWeights),
};

/** A value with all the candidates that give it, the likeliest first. */
export interface Option {
  readonly candidates: readonly Candidate[];
  /** The probability that it is right. For a list, the expected share of members that are. */
  readonly confidence: number;
}

export interface Choice extends Option {
  readonly rivals: readonly Option[];
  /** Whether other values stand in places like its own, as they do in a list of things. */
  readonly isCrowded?: boolean;
}

/** What the second step needs of a candidate. */
export interface Scored {
  readonly key: string;
  readonly source: Source;
  /** Only `inNamed` and `labelHasColon` are read. */
  readonly features: Features;
  readonly score: number;
}

const MOST_OPTIONS = 6;
const MOST_CANDIDATES = 400;
const WORDED_KINDS: readonly Kind[] = ['name', 'names', 'lines', 'text'];

export const modelNameOf = ({ kind, field }: Target): 'name' | 'value' | 'list' =>
  field.many ? 'list' : kind === 'name' ? 'name' : 'value';

/** A page that lists thousands of prices has none of its own far from its name. */
export function shortlisted(candidates: readonly Candidate[], { subject = 0 }: Focus): readonly Candidate[] {
  if (candidates.length <= MOST_CANDIDATES) return candidates;
  const distanceOf = ({ span }: Candidate): number => (span ? Math.abs(span.from - subject) : 0);
  const kept = new Set(candidates.toSorted((a, b) => distanceOf(a) - distanceOf(b)).slice(0, MOST_CANDIDATES));
  return candidates.filter((candidate) => kept.has(candidate));
}

/** All the candidates are for one field. */
export function featuresOf(
  context: PageContext,
  survey: Survey,
  candidates: readonly Candidate[],
  focus: Focus,
): FeatureParts[] {
  const model = modelNameOf(candidates[0]!.target);
  if (model !== 'name') return (model === 'list' ? listFeatures : valueFeatures)(context, survey, candidates, focus);
  const { from = 0, to = Infinity } = focus.item ?? {};
  const facts = factsAround(survey, focus.item)
    .map(({ run }) => run)
    .filter((run) => from <= run && run < to);
  return nameFeatures(context, candidates, focus, facts);
}

/** The best score of each source, the highest first. */
function bestBySource(scored: readonly Scored[]): number[] {
  const best = new Map<Source, number>();
  for (const { source: own, features, score } of scored) {
    // A shape's features already tell that the markup names it.
    const source = own === 'shape' && features.inNamed ? 'markup' : own;
    best.set(source, Math.max(score, best.get(source) ?? 0));
  }
  return [...best.values()].sort((a, b) => b - a);
}

/** The chance that at least one is right, were they independent. */
const eitherOf = (scores: readonly number[]): number => 1 - scores.reduce((none, score) => none * (1 - score), 1);

/** The leading values among scored candidates, the best supported first, each with the features for the second step. */
export function optionsOf<S extends Scored>(
  target: Target,
  scored: readonly S[],
): { scored: S[]; features: Features }[] {
  const isWorded = WORDED_KINDS.includes(target.kind) && !target.field.many;
  const model = modelNameOf(target);
  // A name's or a list's features already tell what else speaks for it.
  const isOfValue = model === 'value';
  const overlap = (a: string, b: string): boolean => isWorded && (holdsWords(a, b) || holdsWords(b, a));
  // A name that the page labels as such holds over any heading.
  const labelled =
    target.kind === 'name'
      ? scored.find(({ features, score }) => features.labelHasColon && score >= LIKELY)
      : undefined;
  const contenders = scored.filter(
    ({ key, source }) => !labelled || source === 'label' || source === 'entity' || overlap(key, labelled.key),
  );
  const leading = [
    ...groupBy(
      contenders.toSorted((a, b) => b.score - a.score),
      ({ key }) => key,
    ),
  ]
    .map(([key, own]) => {
      const scores = bestBySource(own);
      return { key, own, scores, support: eitherOf(isOfValue ? scores : scores.slice(0, 1)) };
    })
    .sort((a, b) => b.support - a.support)
    .slice(0, MOST_OPTIONS);
  return leading.map(({ key, own, scores, support }) => {
    const others = leading.filter((other) => other.key !== key);
    // "Alien (1979)" lends some support to "Alien", and is no real rival.
    const [akin, rivals] = [true, false].map((wanted) => others.filter((other) => overlap(key, other.key) === wanted));
    const logOdds = (chance: number): number => Math.log((chance + 1e-4) / (1 - chance + 1e-4));
    const features = {
      'for name': model === 'name',
      'for value': isOfValue,
      'for list': model === 'list',
      support,
      share: support / sum(leading.map((option) => option.support)),
      best: scores[0],
      second: scores[1],
      third: scores[2],
      akinSupport: akin![0]?.support,
      rivalSupport: rivals![0]?.support,
      lead: logOdds(support) - logOdds(others[0]?.support ?? 0),
      bestLead: scores[0]! - Math.max(0, ...others.map((other) => other.scores[0]!)),
    };
    return { scored: own, features };
  });
}

/** Chooses among the candidates of one field. */
export function choose(context: PageContext, survey: Survey, all: readonly Candidate[], focus: Focus): Choice {
  const candidates = shortlisted(all, focus);
  const { target } = candidates[0]!;
  const model = models[modelNameOf(target)];
  const scored = featuresOf(context, survey, candidates, focus).map((parts, at) => {
    const candidate = candidates[at]!;
    const { key, source, probability = 0 } = candidate;
    const features = { inNamed: featureIn(parts, 'inNamed'), labelHasColon: candidate.features?.labelHasColon };
    return { candidate, key, source, parts, features, score: Math.max(probability, model.probability(...parts)) };
  });
  const [best, ...others] = optionsOf(target, scored);
  const { scored: own, features } = best!;
  const given = own.map(({ candidate }) => candidate.probability ?? 0);
  const confidence = Math.max(given.every(Boolean) ? 0 : models.confidence.probability(features), ...given);
  // What is left over goes to the rivals, by their support.
  const rivals = others.map((other) => ({
    candidates: other.scored.map(({ candidate }) => candidate),
    confidence: Math.min(confidence, (1 - confidence) * Number(other.features.support)),
  }));
  const isCrowded = own.some(
    ({ candidate, parts }) =>
      candidate.span && ['crowd', 'laterLabels'].some((name) => Number(featureIn(parts, name)) > 1),
  );
  return { candidates: own.map(({ candidate }) => candidate), confidence, rivals, isCrowded };
}

/** The run at which a chosen name stands. */
export function runOf(choice: Pick<Option, 'candidates'> | undefined): number | undefined {
  return choice?.candidates.find(({ span }) => span)?.span!.from;
}
