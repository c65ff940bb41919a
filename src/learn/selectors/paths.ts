// CSS selectors that lead to an element, from the most general to the one that counts every step.
import { NONE, type NodeId } from '../../page/tree.js';
import { selectIn } from '../plan/apply.js';
import { rootOf, type PageRegion, type View } from '../view.js';
import { COST, costGiven, marksOf, tagCost, tagSelector, type Mark } from './marks.js';

export interface Path {
  readonly css: string;
  /** How little the best of its parts says about what the element is. */
  readonly vagueness: number;
  /** How much of it a harmless change to the page would break. */
  readonly brittleness: number;
  /** What the best of its parts relies on. */
  readonly basis: string;
  readonly countsSiblings?: boolean;
}

const MOST_MARKS = 4;
const MOST_ANCHORS = 6;
const LONGEST_CHAIN = 4;
/** Steps are counted from at most this far up, which bounds the length of a selector. */
const FURTHEST_ANCESTOR = 40;
const BRITTLENESS = { step: 0.15, tagWithMark: 0.05, markShare: 0.08, position: 1.3, laterSibling: 0.15 } as const;
/** An ancestor's mark says less about an element the further up it stands. */
const VAGUENESS_BY_LEVEL = 0.6;
const MOST_VAGUENESS_BY_LEVELS = 2.4;

function basisOf({ kind, name, css }: Mark): string {
  return kind === 'attribute' ? `the attribute ${css.slice(1, -1)}` : `the ${kind} "${name}"`;
}

function tagStep(view: View, node: NodeId): Path {
  const basis = `the ${view.tree.kind === 'json' ? `key "${view.tree.name(node)}"` : `tag ${view.tree.name(node)}`}`;
  return { css: tagSelector(view, node), vagueness: tagCost(view, node), brittleness: 0, basis };
}

/** The steps that name an element by its marks, with its tag or without. */
function markSteps(view: View, node: NodeId, fieldWords: readonly string[], withTag: boolean): Path[] {
  const tag = tagStep(view, node);
  return marksOf(view, node)
    .map((mark) => ({
      css: (withTag ? tag.css : '') + mark.css,
      vagueness: Math.min(costGiven(fieldWords, mark.name, mark.cost), withTag ? tag.vagueness : Infinity),
      brittleness: mark.cost * BRITTLENESS.markShare + (withTag ? BRITTLENESS.tagWithMark : 0),
      basis: basisOf(mark),
    }))
    .sort((a, b) => a.vagueness - b.vagueness)
    .slice(0, MOST_MARKS);
}

/** The selectors of one compound that match an element. */
export function stepsTo(view: View, node: NodeId, fieldWords: readonly string[] = []): Path[] {
  const tag = tagStep(view, node);
  const [tagged, bare] = [markSteps(view, node, fieldWords, true), markSteps(view, node, fieldWords, false)];
  const steps = [tag, ...tagged, ...bare.filter(({ vagueness }) => vagueness < COST.role)];
  for (const second of bare.slice(1)) {
    const first = tagged[0]!;
    if (!first.css.endsWith(second.css))
      steps.push({ ...first, css: first.css + second.css, brittleness: first.brittleness + second.brittleness });
  }
  if (view.tree.kind === 'html' && view.tree.attribute(node, 'class') === undefined) {
    steps.push({ ...tag, css: `${tag.css}:not([class])`, brittleness: 2 * BRITTLENESS.step });
  }
  return steps;
}

function siblingsOfType({ tree }: View, node: NodeId, links: Int32Array): number {
  let count = 0;
  for (let other = links[node]!; other !== NONE; other = links[other]!) if (tree.tag[other] === tree.tag[node]) count++;
  return count;
}

/** Names an element by its tag and, where siblings share that, by its place among them. */
function countedStep(view: View, node: NodeId): Path {
  const tag = tagStep(view, node);
  const earlier = siblingsOfType(view, node, view.tree.previousSibling);
  if (earlier + siblingsOfType(view, node, view.tree.nextSibling) === 0) return tag;
  return {
    ...tag,
    css: tag.css + (earlier === 0 ? ':first-of-type' : `:nth-of-type(${earlier + 1})`),
    brittleness: BRITTLENESS.position + Math.min(earlier, 10) * BRITTLENESS.laterSibling,
    countsSiblings: true,
  };
}

function joined(outer: Path, combinator: ' ' | ' > ', inner: Path, levels: number): Path {
  const outerVagueness = outer.vagueness + Math.min(levels * VAGUENESS_BY_LEVEL, MOST_VAGUENESS_BY_LEVELS);
  return {
    css: (outer.css + combinator + inner.css).trimStart(),
    vagueness: Math.min(outerVagueness, inner.vagueness),
    brittleness: outer.brittleness + inner.brittleness + BRITTLENESS.step + (combinator === ' ' ? 0 : 0.01),
    basis: outerVagueness < inner.vagueness ? `${outer.basis} around it` : inner.basis,
    countsSiblings: outer.countsSiblings || inner.countsSiblings,
  };
}

const REGION_ROOT: Path = { css: '', vagueness: COST.styling, brittleness: 0, basis: 'the tags' };

/** The steps for an ancestor that sets the element apart from its like elsewhere. */
function anchorSteps(view: View, node: NodeId, fieldWords: readonly string[]): Path[] {
  const tag = tagStep(view, node);
  const marked = markSteps(view, node, fieldWords, false)
    .slice(0, 2)
    .map((step) => (step.vagueness < COST.role ? step : { ...step, css: tag.css + step.css }));
  return tag.vagueness < COST.bareTag ? [...marked, tag] : marked;
}

/** Where a link leads is data, so it is worth a test only if it sets the link apart from others in the region. */
function isNeedless({ css }: Path, region: PageRegion): boolean {
  const target = /\[href\*='\/[^\]]*\]/.exec(css)?.[0];
  return target !== undefined && selectIn(region, `a${target}`).length === selectIn(region, 'a').length;
}

/** Selectors that match `node` when searched from `region`. They may match other elements too. */
export function pathsTo(region: PageRegion, node: NodeId, fieldWords: readonly string[] = []): Path[] {
  const { view } = region;
  const steps = stepsTo(view, node, fieldWords).filter((step) => !isNeedless(step, region));
  const bestSteps = steps.toSorted((a, b) => a.vagueness + a.brittleness - b.vagueness - b.brittleness);
  const ends = [...new Set([steps[0]!, ...bestSteps.slice(0, 3), steps.at(-1)!])];
  const ancestors = view.ancestors(node, rootOf(region));
  const paths = [...steps];

  // Chains of child steps from the ancestor at hand: plain, with the last step counted, and with all counted.
  let chains = [...ends, countedStep(view, node)];
  let counted = chains.at(-1)!;
  let nearest: Path | undefined;
  let anchors = 0;
  for (const [index, ancestor] of ancestors.slice(0, FURTHEST_ANCESTOR).entries()) {
    const level = index + 1;
    const anchorsHere = anchors < MOST_ANCHORS ? anchorSteps(view, ancestor, fieldWords) : [];
    for (const anchor of anchorsHere) {
      paths.push(...ends.map((end) => joined(anchor, ' ', end, level)));
      paths.push(...[...chains, counted].map((chain) => joined(anchor, ' > ', chain, level)));
      if (nearest) paths.push(joined(anchor, ' ', nearest, level));
    }
    if (anchorsHere.length > 0) {
      anchors++;
      nearest ??= joined(anchorsHere[0]!, level === 1 ? ' > ' : ' ', bestSteps[0]!, level);
    }
    chains = level < LONGEST_CHAIN ? chains.map((chain) => joined(tagStep(view, ancestor), ' > ', chain, level)) : [];
    counted = joined(countedStep(view, ancestor), ' > ', counted, level);
    if (level === 1) {
      paths.push(...chains);
      chains.push(joined(countedStep(view, ancestor), ' > ', steps[0]!, level));
    }
  }
  if (ancestors.length > FURTHEST_ANCESTOR) paths.push(counted);
  else paths.push(...[...chains, counted].map((chain) => joined(REGION_ROOT, ' > ', chain, ancestors.length + 1)));
  return [...new Map(paths.map((path) => [path.css, path])).values()];
}

export function costOfPath({ vagueness, brittleness }: Path): number {
  return vagueness + brittleness;
}
