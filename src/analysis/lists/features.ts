// What the model knows of each candidate: its own figures, and how it compares with its rivals.
import type { Tree } from '../../page/tree.js';
import { share } from '../../values/statistics.js';
import type { FeatureParts } from '../model.js';
import type { ListCandidate, ListRecord } from './candidates.js';
import { contentFigures, nameFigures, placeFigures, shapeFigures, type Figures } from './figures.js';

/** How many of `inner`'s records start within one of `outer`'s. */
function countWithin(inner: readonly ListRecord[], outer: readonly ListRecord[]): number {
  if (inner[inner.length - 1]!.span.from < outer[0]!.span.from) return 0;
  let [at, count] = [0, 0];
  for (const { span } of inner) {
    while (at < outer.length && outer[at]!.span.to <= span.from) at++;
    if (at === outer.length) break;
    if (outer[at]!.span.from <= span.from) count++;
  }
  return count;
}

/** A candidate's own features, and the figures by which it is compared with its rivals. */
interface Measured extends ListCandidate {
  readonly parts: FeatureParts;
  /** Data in many places of many like records. */
  readonly data: number;
  readonly dataBulk: number;
  readonly isInContent: boolean;
}

function measure(tree: Tree, candidate: ListCandidate): Measured {
  const { records, isRuns, support, bulk } = candidate;
  const [content, shape] = [contentFigures(tree, records), shapeFigures(tree, candidate)];
  const [names, place] = [nameFigures(tree, records), placeFigures(tree, records)];
  return {
    records,
    isRuns,
    support,
    bulk,
    parts: [content, shape, names, place, { count: records.length, isRuns: Number(isRuns) }],
    data: records.length * Math.sqrt(content.varyingPlaces!) * shape.likeness! * content.distinct!,
    dataBulk: bulk * Math.min(content.varyingPlaces!, 4) * shape.likeness! ** 2 * content.distinct!,
    isInContent: place.boilerplate! < 0.5 || names['in menu']! < 0.5,
  };
}

/** How much the greatest rival of each sort holds, beside this candidate. */
function rivalFigures(own: Measured, all: readonly Measured[]): Figures {
  const { length } = own.records;
  const most = { rivalInside: 0, rivalAround: 0, rivalWithMore: 0, rivalWithFewer: 0, rivalAlike: 0, rivalApart: 0 };
  for (const rival of all) {
    if (rival === own) continue;
    const [mine, theirs] = [countWithin(own.records, rival.records), countWithin(rival.records, own.records)];
    const [count, weight] = [rival.records.length, share(rival.dataBulk, own.dataBulk + 1)];
    if (theirs > 1.5 * length) most.rivalInside = Math.max(most.rivalInside, weight);
    if (mine > 0.8 * length && count < length / 1.5) most.rivalAround = Math.max(most.rivalAround, weight);
    if (mine === length && theirs <= length && count > length)
      most.rivalWithMore = Math.max(most.rivalWithMore, weight);
    if (theirs === count && mine <= count && count < length)
      most.rivalWithFewer = Math.max(most.rivalWithFewer, weight);
    if (count === length && Math.max(mine, theirs) === length) most.rivalAlike = Math.max(most.rivalAlike, weight);
    if (mine + theirs === 0) most.rivalApart = Math.max(most.rivalApart, weight);
  }
  return most;
}

/** The features of each of a page's candidates. */
export function listFeatures(tree: Tree, candidates: readonly ListCandidate[]): FeatureParts[] {
  const all = candidates.map((candidate) => measure(tree, candidate));
  const inContent = all.filter(({ isInContent }) => isInContent);
  const [support, bulk, data, dataBulk] = (['support', 'bulk', 'data', 'dataBulk'] as const).map((name) =>
    Math.max(0, ...inContent.map((each) => each[name])),
  );
  return all.map((own) => {
    const shares = {
      supportShare: share(own.support, support!),
      bulkShare: share(own.bulk, bulk!),
      dataShare: share(own.data, data!),
      dataBulkShare: share(own.dataBulk, dataBulk!),
    };
    return [...own.parts, shares, rivalFigures(own, all)];
  });
}
