// Picks the few routes that explain a field's examples, and finds the others that would do as well.
import type { Features } from '../../analysis/model.js';
import type { FieldTraits } from '../selectors/labels.js';
import { costOf, type Candidate } from './candidates.js';
import { Evaluator, type Verdict } from './evaluator.js';
import { ruleConfidenceModel, ruleFeatures, scoreOf, type RuleOnPage } from './rule-model.js';

export interface Choice extends Verdict {
  readonly routes: readonly Candidate[];
}

const MOST_ROUTES = 6;
/** Routes that fit come in order of their cost, so the first few are the only rivals worth trying on other records. */
const MOST_RIVALS = 40;

export const fits = ({ missed, wrongCount }: Verdict): boolean => missed.length === 0 && wrongCount === 0;

/** The best way to add one route, if any lowers the loss. `candidates` are sorted by cost. */
function bestExtension(
  evaluator: Evaluator,
  current: Choice,
  candidates: readonly Candidate[],
  isStrict: boolean,
): Choice {
  let best = current;
  let rivals = 0;
  const base = current.routes;
  for (const candidate of candidates) {
    if (Evaluator.costOf([...base, candidate]) >= best.loss || rivals >= MOST_RIVALS) break;
    const orders =
      evaluator.many || base.length === 0
        ? [[...base, candidate]]
        : [
            [...base, candidate],
            [candidate, ...base],
          ];
    for (const routes of orders) {
      const verdict = evaluator.judge(routes);
      if (verdict.loss >= best.loss || (isStrict && verdict.wrongCount > 0)) continue;
      if (base.length === 0 && verdict.missed.length === current.missed.length) continue;
      if (fits(verdict)) rivals++;
      const loss = verdict.loss + evaluator.unlabelledLoss(routes);
      if (loss < best.loss) best = { ...verdict, loss, routes };
    }
  }
  return best;
}

function growGreedily(evaluator: Evaluator, candidates: readonly Candidate[], isStrict: boolean): Choice {
  let choice: Choice = { ...evaluator.judge([]), loss: Infinity, routes: [] };
  while (choice.routes.length < MOST_ROUTES) {
    const extension = bestExtension(evaluator, choice, candidates, isStrict);
    if (extension === choice) break;
    choice = extension;
  }
  return choice;
}

export function chooseRoutes(evaluator: Evaluator, candidates: readonly Candidate[]): Choice {
  const sorted = candidates.toSorted((a, b) => costOf(a) - costOf(b));
  const bold = growGreedily(evaluator, sorted, false);
  if (fits(bold) && bold.routes.length === 1) return bold;
  // A first route that finds most values and a wrong one can be a dead end, so also try with none that errs.
  const strict = growGreedily(evaluator, sorted, true);
  return strict.loss < bold.loss ? strict : bold;
}

/** The routes of a choice with one of them exchanged. */
export interface Alternative {
  readonly routes: readonly Candidate[];
  /** Those of the route that was put in. */
  readonly features: Features;
}

const ALTERNATIVES = { most: 60, mostOfAKind: 5, mostTried: 600, mostExtraCost: 7 } as const;

/** Routes of one kind read the same node in the same way, and differ only in their selectors. */
function kindOf(route: Candidate): string {
  const stages = route.stages.map((stage) => [Object.keys(stage), 'css' in stage && /[.#[][^ ]*$/.test(stage.css)]);
  return `${route.target} ${stages.join()}`;
}

/** Whether a rule only adds steps above those of another, which leave out nothing. */
function onlyLengthens({ route, finds }: RuleOnPage, other: RuleOnPage): boolean {
  const [[stage, ...rest], [shorter, ...otherRest]] = [route.stages, other.route.stages];
  if (stage?.kind !== 'select' || shorter?.kind !== 'select' || finds.length !== other.finds.length) return false;
  const isOtherwiseSame =
    JSON.stringify([{ ...stage, css: shorter.css }, rest]) === JSON.stringify([shorter, otherRest]);
  return isOtherwiseSame && stage.css.endsWith(` ${shorter.css}`) && other.route.vagueness <= route.vagueness;
}

/** The cheapest routes of each kind that can stand in for the one at `index` with no more errors on the examples. */
export function alternativesTo(
  evaluator: Evaluator,
  choice: Choice,
  index: number,
  candidates: readonly Candidate[],
  field: FieldTraits,
): Alternative[] {
  const chosen = choice.routes[index]!;
  const others = candidates
    .filter((route) => !choice.routes.includes(route) && costOf(route) < costOf(chosen) + ALTERNATIVES.mostExtraCost)
    .sort((a, b) => costOf(a) - costOf(b));
  const rules: RuleOnPage[] = [];
  const counts = new Map<string, number>();
  for (const route of [chosen, ...others.slice(0, ALTERNATIVES.mostTried)]) {
    const kind = kindOf(route);
    if (counts.get(kind) === ALTERNATIVES.mostOfAKind) continue;
    const routes = choice.routes.with(index, route);
    const { loss, missed, wrongCount } = evaluator.judge(routes);
    const page = evaluator.lessons.find(({ region }) => evaluator.matches([route], region).length > 0)?.region;
    if (!page || missed.length > choice.missed.length || wrongCount > choice.wrongCount) continue;
    const rule = { route, page, finds: evaluator.matches([route], page), blemish: loss - Evaluator.costOf(routes) };
    if (rules.some((other) => onlyLengthens(rule, other))) continue;
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
    if (rules.push(rule) >= ALTERNATIVES.most) break;
  }
  // Errors that all of them make say nothing about any one.
  const shared = fits(choice) ? 0 : Math.min(...rules.map(({ blemish }) => blemish));
  const features = ruleFeatures(
    rules.map((rule) => ({ ...rule, blemish: rule.blemish - shared })),
    field,
  );
  return rules.map(({ route }, at) => ({
    routes: choice.routes.with(index, route),
    features: { ...features[at], examples: evaluator.lessons.length, routes: choice.routes.length },
  }));
}

/** Exchanges each route for the one that is most likely to read other pages, and says how likely that is. */
export function mostLasting(
  evaluator: Evaluator,
  choice: Choice,
  candidates: readonly Candidate[],
  field: FieldTraits,
): { routes: readonly Candidate[]; probability: number } {
  let { routes } = choice;
  const probabilities = choice.routes.map((_, index) => {
    const [best] = alternativesTo(evaluator, { ...choice, routes }, index, candidates, field)
      .map((other) => ({ ...other, score: scoreOf(other.features) - evaluator.unlabelledLoss(other.routes) }))
      .sort((a, b) => b.score - a.score);
    routes = best?.routes ?? routes;
    return best ? ruleConfidenceModel.probability({ ...best.features, score: scoreOf(best.features) }) : 1;
  });
  return { routes, probability: Math.min(...probabilities) };
}
