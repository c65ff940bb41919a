// What clicks mean in a list. One click shows less than typed examples do, and the other records show the rest.
import type { Page } from '../page/page.js';
import type { NodeId } from '../page/tree.js';
import { spread } from '../values/groups.js';
import { fieldOfSlot } from './auto/columns.js';
import type { Slot } from './auto/slot.js';
import { learnField } from './fields/learn-field.js';
import type { FieldPlan } from './plan/plan.js';
import { alignedField, MOST_RECORDS_ALIGNED, slotsOfList } from './records/aligned.js';
import { likelyLists } from './records/learn-list.js';
import { regionOf, taskUnder, type FieldWish, type Parent } from './relearn.js';
import { regionHolds, viewOf, type PageRegion } from './view.js';

/** Free text in a record, such as a post: its slot among some of the records, and its node in the one clicked. */
interface Prose {
  readonly records: readonly PageRegion[];
  readonly slot: Slot;
  readonly node: NodeId;
}

function proseAt(all: readonly PageRegion[], clicked: NodeId): Prose | undefined {
  const home = all.findLast((record) => regionHolds(record, clicked));
  if (!home || all.length < 2) return undefined;
  const { view } = home;
  const sample = spread(all, MOST_RECORDS_ALIGNED);
  // The sample's slots are known already, and most lists have no prose.
  if (!slotsOfList(sample, all).some(({ isProse }) => isProse)) return undefined;
  const records = [...new Set([home, ...sample])].sort((a, b) => a.first - b.first);
  const around = slotsOfList(records, all)
    .filter(({ isAddress }) => !isAddress)
    .flatMap((slot) =>
      slot.spots
        .filter(({ record, node }) => records[record] === home && view.holds(node, clicked))
        .map(({ node }) => ({ records, slot, node })),
    );
  // An author or a date that shares its element with the paragraphs has a slot of its own.
  const [innermost] = around.sort((a, b) => b.node - a.node);
  return innermost?.slot.isProse ? innermost : undefined;
}

/**
 * The node that a click on a text means. In a post that is the whole post, since its paragraphs are no fields.
 * Without `parents`, the records are those of the page's likely lists.
 */
export function nodeMeantBy(page: Page, clicked: NodeId, parents?: readonly Parent[]): NodeId {
  const lists = parents ? [parents.map(regionOf)] : likelyLists(viewOf(page)).map(({ records }) => records);
  const records = lists.find((list) => list.some((record) => regionHolds(record, clicked))) ?? [];
  return proseAt(records, clicked)?.node ?? clicked;
}

/** The field for the free text at a node, if there is any, without the other fields that share its element. */
export function proseFieldAt(parents: readonly Parent[], node: NodeId, name: string): FieldPlan | undefined {
  const all = parents.map(regionOf);
  const prose = proseAt(all, node);
  return prose && fieldOfSlot({ ...prose.slot, name, isEssential: true }, prose.records, all);
}

/** Learns a field from picks in some of its parents. Gives nothing where no rule finds any of them. */
export function learnPickedField(parents: readonly Parent[], wish: FieldWish): FieldPlan | undefined {
  const task = taskUnder(parents, wish);
  const field = learnField(task);
  return field && task.lessons[0]!.region.first > 0 ? alignedField(field, task) : field;
}
