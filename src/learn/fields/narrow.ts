// Narrows routes that find a field's values and also something else, such as an old price beside the new one.
import type { NodeId } from '../../page/tree.js';
import { DOUBT, marksOf, tagDoubt, tagSelector } from '../selectors/marks.js';
import { spread, type Region, type View } from '../view.js';
import { doubtOf, type Candidate } from './candidates.js';
import type { Trial } from './trial.js';

const ROUTES_NARROWED = 8;
const MOST_STRAYS = 3;
const LEVELS_ABOVE = 3;
const BRITTLENESS = { own: 0.6, above: 0.9 } as const;

/** The selectors that say something about an element. */
function signsOf(view: View, node: NodeId): string[] {
  const marks = marksOf(view, node).filter(({ doubt }) => doubt <= DOUBT.styling);
  return [...marks.map(({ css }) => css), ...(tagDoubt(view, node) < DOUBT.bareTag ? [tagSelector(view, node)] : [])];
}

/** Selectors that match a stray find, each with what it costs to rely on it. */
function exclusionsOf({ view, first }: Region): [css: string, brittleness: number][] {
  const element = view.tree.isText(first) ? view.tree.parent[first]! : first;
  const above = view.ancestors(element).slice(0, LEVELS_ABOVE);
  return [
    ...signsOf(view, element).map((css): [string, number] => [css, BRITTLENESS.own]),
    ...above.flatMap((node) => signsOf(view, node)).map((css): [string, number] => [`${css} *`, BRITTLENESS.above]),
  ];
}

/** Forms of the most lasting candidates that leave out what they should not find. */
export function narrowed(trial: Trial, candidates: readonly Candidate[]): Candidate[] {
  const best = candidates.toSorted((a, b) => doubtOf(a) - doubtOf(b)).slice(0, ROUTES_NARROWED);
  return best.flatMap((candidate) => {
    const at = candidate.stages.findLastIndex(({ kind }) => kind === 'select');
    const stage = candidate.stages[at];
    if (stage?.kind !== 'select' || !stage.css || stage.css.includes(':not(') || stage.position) return [];
    const exclusions = new Map(spread(trial.straysOf(candidate), MOST_STRAYS).flatMap(exclusionsOf));
    return [...exclusions].map(([css, brittleness]) => ({
      ...candidate,
      stages: candidate.stages.with(at, { ...stage, css: `${stage.css}:not(${css})` }),
      brittleness: candidate.brittleness + brittleness,
      basis: `${candidate.basis}, but not ${css.endsWith(' *') ? `in ${css.slice(0, -2)}` : css}`,
    }));
  });
}
