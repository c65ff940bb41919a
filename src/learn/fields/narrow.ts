// Narrows routes that find a field's values and also something else, such as an old price beside the new one.
import type { NodeId } from '../../page/tree.js';
import { textIn } from '../plan/apply.js';
import { DOUBT, marksOf, tagDoubt, tagSelector } from '../selectors/marks.js';
import { spread, type Region, type View } from '../view.js';
import { doubtOf, type Candidate } from './candidates.js';
import type { Trial } from './trial.js';

const ROUTES_NARROWED = 8;
const MOST_STRAYS = 3;
const LEVELS_ABOVE = 3;
const BRITTLENESS = { own: 0.6, above: 0.9, content: 2 } as const;

/** The selectors that say something about an element. */
function signsOf(view: View, node: NodeId): string[] {
  const marks = marksOf(view, node).filter(({ doubt }) => doubt <= DOUBT.styling);
  return [...marks.map(({ css }) => css), ...(tagDoubt(view, node) < DOUBT.bareTag ? [tagSelector(view, node)] : [])];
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

function exclusionsOf(stray: Region): Exclusion[] {
  const { view, first } = stray;
  const element = view.tree.isText(first) ? view.tree.parent[first]! : first;
  const above = view.ancestors(element).slice(0, LEVELS_ABOVE);
  // A subheading among the items of a list is often just an item in bold.
  const fillers = view.elementChildren(element).filter((child) => view.length(child) === view.length(element));
  return [
    ...signsOf(view, element).map((css) => ({ css, brittleness: BRITTLENESS.own, basis: css })),
    ...above
      .flatMap((node) => signsOf(view, node))
      .map((css) => ({ css: `${css} *`, brittleness: BRITTLENESS.above, basis: `in ${css}` })),
    ...fillers
      .map((child) => tagSelector(view, child))
      .map((tag) => ({ css: `:has(${tag})`, brittleness: BRITTLENESS.content, basis: `what holds ${tag}` })),
    ...(textIn(stray).endsWith(':') ? [SUBHEADING] : []),
  ];
}

function narrowedForms(trial: Trial, candidate: Candidate): Candidate[] {
  const at = candidate.stages.findLastIndex(({ kind }) => kind === 'select');
  const stage = candidate.stages[at];
  if (stage?.kind !== 'select' || !stage.css || stage.position) return [];
  return spread(trial.straysOf(candidate), MOST_STRAYS)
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
export function narrowed(trial: Trial, candidates: readonly Candidate[]): Candidate[] {
  const best = candidates.toSorted((a, b) => doubtOf(a) - doubtOf(b)).slice(0, ROUTES_NARROWED);
  return best.flatMap((candidate) => narrowedForms(trial, candidate));
}
