// Narrows routes that find a field's values and also something else, such as an old price beside the new one.
import type { NodeId } from '../../page/tree.js';
import { spread } from '../../values/groups.js';
import { textIn } from '../plan/apply.js';
import { COST, marksOf, tagCost, tagSelector } from '../selectors/marks.js';
import type { PageRegion, View } from '../view.js';
import { costOf, type Candidate } from './candidates.js';
import type { Evaluator } from './evaluator.js';

const ROUTES_NARROWED = 8;
const MOST_STRAYS = 3;
const LEVELS_ABOVE = 3;
const BRITTLENESS = { own: 0.6, above: 0.9, content: 2 } as const;

/** The selectors that say something about an element. */
function selectorsOf(view: View, node: NodeId): string[] {
  const marks = marksOf(view, node).filter(({ cost }) => cost <= COST.styling);
  return [...marks.map(({ css }) => css), ...(tagCost(view, node) < COST.bareTag ? [tagSelector(view, node)] : [])];
}

/** A way to leave out a stray find. */
interface Exclusion {
  /** A selector that matches the stray. */
  readonly css?: string;
  /** What the text of all other finds matches. */
  readonly text?: string;
  readonly brittleness: number;
  readonly basis: string;
}

const SUBHEADING: Exclusion = { text: '.*[^:]', brittleness: BRITTLENESS.content, basis: 'what ends in a colon' };

function exclusionsOf(stray: PageRegion): Exclusion[] {
  const { view, first } = stray;
  const element = view.tree.isText(first) ? view.tree.parent[first]! : first;
  const above = view.ancestors(element).slice(0, LEVELS_ABOVE);
  // A subheading among the items of a list is often just an item in bold.
  const fillers = view.elementChildren(element).filter((child) => view.length(child) === view.length(element));
  return [
    ...selectorsOf(view, element).map((css) => ({ css, brittleness: BRITTLENESS.own, basis: css })),
    ...above
      .flatMap((node) => selectorsOf(view, node))
      .map((css) => ({ css: `${css} *`, brittleness: BRITTLENESS.above, basis: `in ${css}` })),
    ...fillers
      .map((child) => tagSelector(view, child))
      .map((tag) => ({ css: `:has(${tag})`, brittleness: BRITTLENESS.content, basis: `what holds ${tag}` })),
    ...(textIn(stray).endsWith(':') ? [SUBHEADING] : []),
  ];
}

function narrowedForms(evaluator: Evaluator, candidate: Candidate): Candidate[] {
  const at = candidate.stages.findLastIndex(({ kind }) => kind === 'select');
  const stage = candidate.stages[at];
  if (stage?.kind !== 'select' || !stage.css || stage.position) return [];
  return spread(evaluator.straysOf(candidate), MOST_STRAYS)
    .flatMap(exclusionsOf)
    .filter(({ css }) => css !== undefined || !stage.text)
    .map(({ css, text, brittleness, basis }) => ({
      ...candidate,
      stages: candidate.stages.with(at, css ? { ...stage, css: `${stage.css}:not(${css})` } : { ...stage, text }),
      brittleness: candidate.brittleness + brittleness,
      basis: `${candidate.basis}, but not ${basis}`,
    }));
}

/** Forms of the most lasting candidates that leave out what they should not find. */
export function narrowed(evaluator: Evaluator, candidates: readonly Candidate[]): Candidate[] {
  const best = candidates.toSorted((a, b) => costOf(a) - costOf(b)).slice(0, ROUTES_NARROWED);
  return best.flatMap((candidate) => narrowedForms(evaluator, candidate));
}
