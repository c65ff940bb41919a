// Picks the few routes that explain a field's examples with the least cost.
import { costOf, type Candidate } from './candidates.js';
import { Evaluator, type Verdict } from './evaluator.js';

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
