// The lists of records in a page: products in a grid, the posts of a thread, the rows of a table.
import weights from '../../../data/models/lists.json' with { type: 'json' };
import type { Page } from '../../page/page.js';
import { perTree, type Tree } from '../../page/tree.js';
import { lazy } from '../../values/lazy.js';
import { readableTextOf } from '../deferred.js';
import { kindOf } from '../kind.js';
import { featureIn, Model } from '../model.js';
import { textIndexOf } from '../text-index.js';
import { listCandidatesOf, type ListRecord } from './candidates.js';
import { listFeatures } from './features.js';
import { typicalRecord } from './figures.js';

export interface PageList {
  /** In document order, with spans in the page's text index. A reply may lie inside the comment before it. */
  readonly records: readonly ListRecord[];
  /** The record that is most like the others. */
  readonly typical: ListRecord;
  /** Whether each record is a run of siblings, such as a `dt` and its `dd`s. */
  readonly isRuns: boolean;
  /** Whether a record is just one text, as an entry of a menu or a paragraph is. */
  readonly isPlain: boolean;
  /** That these are the records which the page is there to list. */
  readonly probability: number;
}

/** Below this probability, a list is not taken for the page's own. */
export const LIST_THRESHOLD = 0.1;
/** Where the page is of a kind that has a list, the only question is which one it is. */
const THRESHOLD_OF_LIST_PAGES = 0.03;

export function listThresholdOf(page: Pick<Page, 'tree'>): number {
  return ['forum', 'collection', 'listing'].includes(kindOf(page).kind) ? THRESHOLD_OF_LIST_PAGES : LIST_THRESHOLD;
}

export const listModel = new Model('lists', weights);

/** The records with their spans in the index of visible text, where a record in a closed tab has an empty one. */
function inVisibleText(tree: Tree, records: readonly ListRecord[]): readonly ListRecord[] {
  const index = textIndexOf(tree);
  if (readableTextOf(tree).index === index) return records;
  return records.map(({ first, last }, at) => {
    const next = records[at + 1];
    const to = Math.min(index.spanOf(last).to, next ? index.spanOf(next.first).from : Infinity);
    return { first, last, span: { from: index.spanOf(first).from, to } };
  });
}

const rankedLists = perTree((tree: Tree): PageList[] => {
  const candidates = listCandidatesOf(tree);
  const features = listFeatures(tree, candidates);
  return candidates
    .map((candidate, index) => {
      const records = inVisibleText(tree, candidate.records);
      const probability = listModel.probability(...features[index]!);
      const isPlain = featureIn(features[index]!, 'texts') === 1;
      const typical = lazy(() => typicalRecord(tree, records));
      return {
        records,
        get typical() {
          return typical();
        },
        isRuns: candidate.isRuns,
        isPlain,
        probability,
      };
    })
    .sort((a, b) => b.probability - a.probability);
});

/** Every way to see a list in the page, the likeliest first. They may overlap. */
export function possibleListsOf({ tree }: Pick<Page, 'tree'>): readonly PageList[] {
  return rankedLists(tree);
}

/** The lists that stand apart from each other, the likeliest first, however unlikely that is. */
export function listsOf(page: Pick<Page, 'tree'>): PageList[] {
  const { size, end } = page.tree;
  const taken = new Uint8Array(size);
  return possibleListsOf(page).filter(({ records }) => {
    if (records.some(({ first, last }) => taken.subarray(first, end[last]).includes(1))) return false;
    for (const { first, last } of records) taken.fill(1, first, end[last]);
    return true;
  });
}
