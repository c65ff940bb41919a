// Picks the few routes that explain a field's examples with the least doubt.
import { doubtOf, type Candidate } from './candidates.js';
import { Trial, type Verdict } from './trial.js';

export interface Choice extends Verdict {
  readonly routes: readonly Candidate[];
}

const MOST_ROUTES = 6;
/** Routes that fit come in order of their doubt, so the first few are the only rivals worth trying on other records. */
const MOST_RIVALS = 40;

export const fits = ({ missed, wrongCount }: Verdict): boolean => missed.length === 0 && wrongCount === 0;

/** The best way to add one route, if any lowers the loss. `candidates` are sorted by doubt. */
function bestExtension(trial: Trial, current: Choice, candidates: readonly Candidate[], isStrict: boolean): Choice {
  let best = current;
  let rivals = 0;
  const base = current.routes;
  for (const candidate of candidates) {
    if (Trial.doubtOf([...base, candidate]) >= best.loss || rivals >= MOST_RIVALS) break;
    const orders =
      trial.many || base.length === 0
        ? [[...base, candidate]]
        : [
            [...base, candidate],
            [candidate, ...base],
          ];
    for (const routes of orders) {
      const verdict = trial.judge(routes);
      if (verdict.loss >= best.loss || (isStrict && verdict.wrongCount > 0)) continue;
      if (base.length === 0 && verdict.missed.length === current.missed.length) continue;
      if (fits(verdict)) rivals++;
      const loss = verdict.loss + trial.unlabelledLoss(routes);
      if (loss < best.loss) best = { ...verdict, loss, routes };
    }
  }
  return best;
}

function growGreedily(trial: Trial, candidates: readonly Candidate[], isStrict: boolean): Choice {
  let choice: Choice = { ...trial.judge([]), loss: Infinity, routes: [] };
  while (choice.routes.length < MOST_ROUTES) {
    const extension = bestExtension(trial, choice, candidates, isStrict);
    if (extension === choice) break;
    choice = extension;
  }
  return choice;
}

export function chooseRoutes(trial: Trial, candidates: readonly Candidate[]): Choice {
  const sorted = candidates.toSorted((a, b) => doubtOf(a) - doubtOf(b));
  const bold = growGreedily(trial, sorted, false);
  if (fits(bold) && bold.routes.length === 1) return bold;
  // A first route that finds most values and a wrong one can be a dead end, so also try with none that errs.
  const strict = growGreedily(trial, sorted, true);
  return strict.loss < bold.loss ? strict : bold;
}
