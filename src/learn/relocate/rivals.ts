// How a candidate stands among the others for its field, and beside the fields that have been found.
import type { Features } from '../../analysis/model.js';
import { setLikeness } from '../../values/similarity.js';
import { REWORDED } from '../fingerprint/context.js';
import { findsOf } from '../fingerprint/parts.js';
import { lettersOf, type View } from '../view.js';
import { kindOf, type Candidate, type Sought } from './candidates.js';
import type { Described } from './features.js';

/** What a candidate finds, without its page. */
export interface Footprint {
  /** The letters of each value, after the number of its holder. */
  readonly values: ReadonlySet<string>;
  /** For each find, its first node and the first one after it. */
  readonly spans: readonly (readonly [first: number, end: number])[];
}

/** Candidates whose values agree this far give the same result. */
const AGREEMENT = 0.9;
const COMPARED = [
  'oldValues',
  'exactOldValues',
  'samePath',
  'sameMarks',
  'label',
  'labelLikeness',
  'introduction',
  'marks',
  'markNamesField',
  'tags',
  'words',
];
const COMPARED_GAPS = ['lengthGap', 'spellingGap', 'distance', 'countGap'];
const MOST_SPANS_COMPARED = 60;

const footprints = new WeakMap<Candidate, Footprint>();

export function footprintOf(candidate: Candidate): Footprint {
  if (!footprints.has(candidate)) {
    footprints.set(candidate, {
      values: new Set(candidate.flatMap(({ finds }, at) => finds.map(({ value }) => `${at} ${lettersOf(value)}`))),
      spans: findsOf(candidate)
        .slice(0, MOST_SPANS_COMPARED)
        .map(({ view, first, last }) => [first, view.tree.end[last]!]),
    });
  }
  return footprints.get(candidate)!;
}

export const giveSameValues = (a: Footprint, b: Footprint): boolean => setLikeness(a.values, b.values) >= AGREEMENT;

export const agree = (a: Candidate, b: Candidate): boolean => giveSameValues(footprintOf(a), footprintOf(b));

/** Whether most finds of one lie in or around those of the other. */
export function overlap(a: Footprint, b: Footprint): boolean {
  const [fewer, more] = a.spans.length <= b.spans.length ? [a.spans, b.spans] : [b.spans, a.spans];
  const touching = fewer.filter(([first, end]) => more.some((other) => other[0] < end && first < other[1]));
  return 2 * touching.length > fewer.length;
}

/** The features of each of a field's candidates, with those that set it against the others. */
export function amongRivals({ print }: Sought, all: readonly Described[]): Features[] {
  if (all.length === 0) return [];
  const { view } = all[0]!.candidate[0]!.holder;
  const column = (name: string): number[] => all.map(({ features }) => Number(features[name] ?? 0));
  const bests = [
    ...COMPARED.map((name) => [name, Math.max(...column(name))] as const),
    ...COMPARED_GAPS.map((name) => [name, Math.min(...column(name))] as const),
  ];
  const oldValuesOnPage =
    print.samples.filter((sample) => view.letters.includes(lettersOf(sample))).length / (print.samples.length || 1);
  const shapes = all.map(({ candidate, features }) => {
    const finds = findsOf(candidate);
    const builds = finds.map(({ first }) => `${kindOf(view, view.tree.parent[first]!)} ${kindOf(view, first)}`);
    const letters = finds.reduce((total, { value }) => total + value.length, 0);
    const nodes = finds.map(({ first }) => first);
    return { ...footprintOf(candidate), nodes, isNode: new Set(nodes), builds: new Set(builds), letters, features };
  });
  return shapes.map((own) => {
    const others = shapes.filter((other) => other !== own);
    const differing = others.filter((other) => !giveSameValues(own, other));
    const holds = (whole: typeof own, part: typeof own): boolean => part.nodes.every((node) => whole.isNode.has(node));
    const wholes = differing.filter((other) => other.nodes.length > own.nodes.length && holds(other, own));
    const cuts = differing.filter((other) => other.nodes.length === own.nodes.length && overlap(own, other));
    const alike = differing.filter(({ features }) => features.shape >= own.features.shape && features.type > 0);
    return {
      ...own.features,
      ...Object.fromEntries(
        bests.map(([name, best]) => [`${name}Behind`, Math.abs(best - Number(own.features[name] ?? 0))]),
      ),
      oldValuesOnPage,
      copies: others.filter((other) => giveSameValues(own, other) && !overlap(own, other)).length,
      isFirstCopy: !others.some(
        (other) => other.nodes[0]! < own.nodes[0]! && giveSameValues(own, other) && !overlap(own, other),
      ),
      isPartOfItsKind: wholes.some(({ builds }) => [...builds].every((build) => own.builds.has(build))),
      // A list of the same kind elsewhere may be a further section of this one.
      likeElsewhere: differing.filter(
        (other) => !overlap(own, other) && [...other.builds].every((build) => own.builds.has(build)),
      ).length,
      isPart: wholes.length > 0,
      hasWiderCut: cuts.some(({ letters }) => letters > own.letters),
      hasNarrowerCut: cuts.some(({ letters }) => letters < own.letters),
      typedRivals: alike.length,
      typedRivalsBefore: alike.filter(({ nodes }) => nodes[0]! < own.nodes[0]!).length,
    };
  });
}

/** The share of the page's text in the smallest block that holds some nodes. */
const shareAround = (view: View, nodes: readonly number[]): number =>
  view.length(view.commonAncestor(nodes)) / (view.length(0) || 1);

/** The features of each candidate that depend on where the other fields of its holder stand. */
export function besideFields(all: readonly Described[], found: readonly Candidate[]): Features[] {
  const anchors = found.flatMap((candidate) => findsOf(candidate).slice(0, 1));
  if (anchors.length === 0) return all.map(() => ({}));
  const { view } = anchors[0]!;
  const isInRecord = found[0]![0]!.holder.first > 0;
  const runOf = (node: number): number => view.index.spanOf(node).from;
  const places = all.map(({ candidate, features }) => {
    const { first } = findsOf(candidate)[0]!;
    const [gap] = anchors.map((anchor) => runOf(first) - runOf(anchor.first)).sort((a, b) => Math.abs(a) - Math.abs(b));
    const share = Math.min(...anchors.map((anchor) => shareAround(view, [first, anchor.first])));
    return { footprint: footprintOf(candidate), gap: gap!, share, isTitle: Number(features.titleLikeness) >= REWORDED };
  });
  return places.map(({ footprint, gap, share }) => {
    const overlapsField = found.some((other) => overlap(footprint, footprintOf(other)));
    if (isInRecord) return { hasFields: true, overlapsField };
    // A page may name its subject twice in other words: in its headline, and again above the details.
    const nearer = places.filter((other) => other.isTitle && other.gap < 0 && other.gap > gap && other.share < share);
    return {
      hasFields: true,
      overlapsField,
      fieldGap: Math.log2(1 + Math.abs(gap)),
      isAfterField: gap > 0,
      fieldBlockShare: share,
      hasNearerTitle: nearer.some((other) => !giveSameValues(footprint, other.footprint)),
      hasNearerCopy: nearer.some((other) => giveSameValues(footprint, other.footprint)),
    };
  });
}
