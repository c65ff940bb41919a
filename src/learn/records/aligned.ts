// A few examples cannot show all that a list holds. Laid over one another, the other records show the rest.
import { formOf } from '../../analysis/lists/shape.js';
import { wordsOfName } from '../../analysis/markup-names.js';
import type { NodeId } from '../../page/tree.js';
import { spread } from '../../values/groups.js';
import { shareOf } from '../../values/statistics.js';
import { slotsOf } from '../auto/align.js';
import { isOldPrice, mergedSlots } from '../auto/merge.js';
import { isList, textsOf, type Slot } from '../auto/slot.js';
import type { Lesson } from '../fields/evaluator.js';
import { learnField, type FieldTask } from '../fields/learn-field.js';
import { isWanted, wantedOf } from '../fields/wanted.js';
import { applyStages, findsOf } from '../plan/apply.js';
import type { FieldPlan, Route } from '../plan/plan.js';
import { perView, regionAt, type PageRegion } from '../view.js';

export const MOST_RECORDS_ALIGNED = 60;
const LESSONS_ADDED = 3;
const MOST_ROUNDS = 2;
/** A field that needs more routes than this is no one field, and more lessons only make it longer. */
export const MOST_ROUTES = 3;
/** A further rule must put at least one record right. */
const ERRORS_A_RULE = 0.9;

export function isMet(field: FieldPlan, { region, wanted, isComplete, excluded = [] }: Lesson): boolean {
  const finds = findsOf(field, region);
  const isFound = wanted.every((value) => finds.some((found) => isWanted(found, value, field.type === 'url')));
  if (isComplete) return isFound && finds.length === wanted.length;
  return isFound && !finds.some(({ first }) => excluded.some((node) => region.view.holds(node, first)));
}

/** Leaves out further routes that pick out one record by its words or its id. No other page would have that record. */
export function withoutOneOffs(field: FieldPlan, records: readonly PageRegion[]): FieldPlan {
  const isOneOff = ({ stages }: Route): boolean =>
    stages.some(
      (stage) =>
        stage.kind === 'select' && (stage.label !== undefined || stage.text !== undefined || /#\S*\d/.test(stage.css)),
    ) && records.filter((record) => applyStages(record, stages).length > 0).length < 2;
  const routes = field.routes.filter((route) => !isOneOff(route));
  return routes.length > 0 ? { ...field, routes } : field;
}

/**
 * Learns a field again with some of the `expected` lessons that it gets wrong, for as long as that helps. Learning from
 * all of them would be slow. It gives up none of the lessons that are `binding`.
 */
export function refined(
  field: FieldPlan,
  task: FieldTask,
  expected: readonly Lesson[],
  binding: readonly Lesson[] = [],
): FieldPlan {
  const unmetBy = (one: FieldPlan): Lesson[] => expected.filter((lesson) => !isMet(one, lesson));
  const errorsOf = (one: FieldPlan): number => unmetBy(one).length + ERRORS_A_RULE * one.routes.length;
  const kept = binding.filter((lesson) => isMet(field, lesson));
  const lessons = [...task.lessons];
  let best = field;
  for (let round = 0; round < MOST_ROUNDS && best.routes.length <= MOST_ROUTES; round++) {
    const fresh = unmetBy(best).filter((lesson) => !lessons.includes(lesson));
    if (fresh.length === 0) break;
    lessons.push(...spread(fresh, LESSONS_ADDED));
    const learned = learnField({ ...task, lessons });
    const next = learned && withoutOneOffs(learned, task.unlabelled ?? []);
    if (!next || errorsOf(next) >= errorsOf(best) || !kept.every((lesson) => isMet(next, lesson))) break;
    best = next;
  }
  return best;
}

/** Each click in the workbench learns from the same records again. */
const knownSlots = perView(() => new Map<string, readonly Slot[]>());

/** The slots of some of a list's records. `all` are needed too, as some may lie inside these. */
export function slotsOfList(records: readonly PageRegion[], all: readonly PageRegion[]): readonly Slot[] {
  const known = knownSlots(records[0]!.view);
  const key = records.map(({ first, last }) => `${first}-${last}`).join();
  if (!known.has(key)) known.set(key, mergedSlots(records, slotsOf(records, new Set(all.map(({ first }) => first)))));
  return known.get(key)!;
}

/** The field, learned again where the slot that holds its examples has other values than its rules find. */
export function alignedField(field: FieldPlan, task: FieldTask): FieldPlan {
  const { view, isRun } = task.lessons.find(({ wanted }) => wanted.length > 0)!.region;
  const isOfList = (region: PageRegion): boolean => region.view === view && region.isRun === isRun;
  const examples = task.lessons.filter(({ region }) => isOfList(region));
  const others = (task.unlabelled ?? []).filter(
    (region) => isOfList(region) && !examples.some((one) => one.region.first === region.first),
  );
  if (field.many || field.type === 'url' || others.length === 0) return field;
  const taught = [...new Set(examples.map(({ region }) => region))];
  const records = [...taught, ...spread(others, MOST_RECORDS_ALIGNED)].sort((a, b) => a.first - b.first);
  const nodeIn = ({ spots }: Slot, region: PageRegion): NodeId | undefined =>
    spots.find(({ record }) => records[record] === region)?.node;
  const holdsExamples = (slot: Slot): boolean =>
    examples.every(({ region, wanted: [value], isComplete }) => {
      const node = nodeIn(slot, region);
      return value
        ? node !== undefined && isWanted(regionAt(view, node), value, false)
        : node === undefined || !isComplete;
    });
  const slots = slotsOfList(records, [...taught, ...others]).filter(
    (slot) => !slot.isAddress && !slot.paragraphs && !isList(slot) && holdsExamples(slot),
  );
  const lessonsOf = (slot: Slot): Lesson[] =>
    slot.spots
      .filter(({ record }) => !taught.includes(records[record]!))
      .map(({ record, node }) => ({
        region: records[record]!,
        wanted: [wantedOf(view, view.text(node))],
        isComplete: true,
      }));
  // Of several slots that hold the examples, the one with most values like them is meant, and else the rule's own.
  const forms = new Set(
    examples.flatMap(({ wanted }) => wanted.map(({ text }) => formOf(text).replace('sentence', 'words'))),
  );
  const meant = isOldPrice(wordsOfName(field.name)) ? 'old_price' : 'price';
  const ranks = new Map(
    slots.map((slot) => {
      const alike = textsOf(view, slot).filter((text) => forms.has(formOf(text).replace('sentence', 'words')));
      const agreeing = shareOf(lessonsOf(slot), (lesson) => isMet(field, lesson));
      return [slot, (slot.name === meant ? records.length : 0) + alike.length + agreeing / 2];
    }),
  );
  const [slot] = slots.sort((a, b) => ranks.get(b)! - ranks.get(a)!);
  return slot ? refined(field, task, lessonsOf(slot), task.lessons) : field;
}
