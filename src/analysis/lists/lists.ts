// The lists of records in a page: products in a grid, the posts of a thread, the rows of a table.
import weights from '../../../data/models/lists.json' with { type: 'json' };
import type { Page } from '../../page/page.js';
import { perTree, type Tree } from '../../page/tree.js';
import { Model } from '../model.js';
import { listCandidatesOf, type ListRecord } from './candidates.js';
import { countWithin, listFeatures, typicalRecord } from './features.js';

export type { ListRecord };

export interface PageList {
  /** In document order. A reply may lie inside the comment before it. */
  readonly records: readonly ListRecord[];
  /** The record that is most like the others. */
  readonly typical: ListRecord;
  /** Whether each record is a run of siblings, such as a `dt` and its `dd`s. */
  readonly isRuns: boolean;
  /** That these are the records which the page is there to list. */
  readonly probability: number;
}

/** Below this probability, a page is taken to have no list. */
export const LIST_THRESHOLD = 0.1;

export const listModel = new Model('lists', weights);

const rankedLists = perTree((tree: Tree): PageList[] => {
  const candidates = listCandidatesOf(tree);
  const features = listFeatures(tree, candidates);
  return candidates
    .map(({ records, isRuns }, index) => ({
      records,
      typical: typicalRecord(tree, records),
      isRuns,
      probability: listModel.probability(features[index]!),
    }))
    .sort((a, b) => b.probability - a.probability);
});

/** Every way to see a list in the page, the likeliest first. They may overlap. */
export function possibleListsOf({ tree }: Pick<Page, 'tree'>): readonly PageList[] {
  return rankedLists(tree);
}

/** The lists that stand apart from each other, the likeliest first, however unlikely that is. */
export function listsOf(page: Pick<Page, 'tree'>): PageList[] {
  const lists: PageList[] = [];
  for (const list of possibleListsOf(page)) {
    const overlaps = ({ records }: PageList): boolean =>
      countWithin(list.records, records) + countWithin(records, list.records) > 0;
    if (!lists.some(overlaps)) lists.push(list);
  }
  return lists;
}

/** The list that the page is there to show, if it has one. */
export function mainListOf(page: Pick<Page, 'tree'>): PageList | undefined {
  const [best] = possibleListsOf(page);
  return best && best.probability >= LIST_THRESHOLD ? best : undefined;
}
