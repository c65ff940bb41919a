// From the records of a list to its fields: their rules, types and names.
import { openingLabelOf } from '../../analysis/labels.js';
import { LONGEST_PHRASE } from '../../analysis/lists/shape.js';
import type { NodeId } from '../../page/tree.js';
import { escapeRegex } from '../../syntax/regex.js';
import { inferColumn } from '../../values/column.js';
import { spread } from '../../values/groups.js';
import type { Lesson } from '../fields/evaluator.js';
import { learnField } from '../fields/learn-field.js';
import { wantedOf } from '../fields/wanted.js';
import { findsOf, textIn } from '../plan/apply.js';
import type { FieldPlan, Route } from '../plan/plan.js';
import { isMet, MOST_RECORDS_ALIGNED, MOST_ROUTES, refined, slotsOfList, withoutOneOffs } from '../records/aligned.js';
import { regionHolds, rootOf, type PageRegion, type View } from '../view.js';
import { snakeCase } from './markup-name.js';
import { withPricesTyped } from './prices.js';
import { columnsOf, type NamedSlot } from './select.js';
import { holdsMostly, isList, type Slot } from './slot.js';

const FIRST_LESSONS = { filled: 5, empty: 3 };
const LEAST_LED_TEXTS = 3;
const LEAD = /^\p{L}+(?: \p{Ll}+)? /u;

/** Whether two slots stand side by side in some record, and so cannot be two forms of one field. */
function areApart(view: View, slot: Slot, other: Slot): boolean {
  const nodes = new Map(slot.spots.map(({ record, node }) => [record, node]));
  const twin = other.spots.find(({ record }) => nodes.has(record));
  if (!twin) return false;
  const node = nodes.get(twin.record)!;
  return !view.holds(node, twin.node) && !view.holds(twin.node, node);
}

/** What each record says about a slot. Where it lacks the slot, the rule must not stray into another field or record. */
function lessonsFor(
  records: readonly PageRegion[],
  slot: Slot,
  slots: readonly Slot[],
  starts: readonly NodeId[],
): Lesson[] {
  const { view } = records[0]!;
  const rivals = slots.filter((other) => areApart(view, slot, other)).flatMap(({ spots }) => spots);
  return records.map((region, index): Lesson => {
    const own = slot.spots.filter(({ record }) => record === index);
    const wanted = own.map(({ node }) => wantedOf(view, { node, address: slot.isAddress }));
    const nested = starts.filter((start) => start > region.first && regionHolds(region, start));
    const excluded = [...rivals.filter(({ record }) => record === index).map(({ node }) => node), ...nested];
    return { region, wanted, isComplete: wanted.length > 0, excluded };
  });
}

function learnSlot(slot: NamedSlot, all: readonly Lesson[], locale?: string): FieldPlan | undefined {
  const lessons = [
    ...spread(
      all.filter(({ isComplete }) => isComplete),
      FIRST_LESSONS.filled,
    ),
    ...spread(
      all.filter(({ isComplete }) => !isComplete),
      FIRST_LESSONS.empty,
    ),
  ];
  const task = { name: slot.name, many: isList(slot), lessons, unlabelled: all.map(({ region }) => region), locale };
  const field = learnField(task);
  if (!field) return undefined;
  const best = refined(withoutOneOffs(field, task.unlabelled), task, all);
  // A column is better left out than filled by chance, unless it is what the records are about.
  const isReliable = best.routes.length <= MOST_ROUTES && holdsMostly(all, (lesson) => isMet(best, lesson));
  return isReliable || slot.isEssential ? best : undefined;
}

/** The field for prose that is a run of an element's children. `holder` finds that element, unless it is the record. */
function paragraphsField(name: string, path: string, holder?: FieldPlan, isXPath?: boolean): FieldPlan {
  const routes = (holder?.routes ?? [{ stages: [], basis: 'its place in the record' }]).map(
    ({ stages, basis }): Route => ({
      stages: [...stages, { kind: 'run', css: '', first: path, last: path, isXPath }],
      basis: `${basis}, from its first paragraph to its last`,
    }),
  );
  return { name, routes, many: false };
}

/** Cuts off the label that opens every value, and types dates and prices that follow the same words, as in "Posted 3 May". */
function withoutLead(view: View, field: FieldPlan, texts: readonly string[], locale?: string): FieldPlan {
  const [first = ''] = texts;
  const opening = openingLabelOf(first);
  const label = opening !== undefined && field.name.startsWith(snakeCase(opening)) ? opening : undefined;
  const lead = label === undefined ? LEAD.exec(first)?.[0] : first.slice(0, label.length + 2);
  if (field.type === 'url' || !lead || texts.length < LEAST_LED_TEXTS || !texts.every((text) => text.startsWith(lead)))
    return field;
  const values = texts.map((text) => text.slice(lead.length));
  const { type, locale: spelling } = inferColumn(values, { locale, language: view.page.language });
  const isTyped = type === 'date' || type === 'money' || (label !== undefined && type === 'number');
  if (isTyped) return { ...field, type, locale: spelling };
  const isOneFact =
    label !== undefined && values.every((value) => value.length <= LONGEST_PHRASE && !value.includes(': '));
  return isOneFact ? { ...field, trim: `^${escapeRegex(lead)}` } : field;
}

/** The field for one slot of `records`, which are some of `all`. */
export function fieldOfSlot(
  slot: NamedSlot,
  records: readonly PageRegion[],
  all: readonly PageRegion[],
  locale?: string,
): FieldPlan | undefined {
  const { name, paragraphs, ownNodes, spots } = slot;
  if (paragraphs && spots[0]!.node === rootOf(records[spots[0]!.record]!)) return paragraphsField(name, paragraphs);
  const starts = all.map(({ first }) => first);
  const field = learnSlot(slot, lessonsFor(records, slot, slotsOfList(records, all), starts), locale);
  if (!field) return undefined;
  if (paragraphs) return paragraphsField(name, paragraphs, field);
  if (ownNodes) return paragraphsField(name, ownNodes, field, true);
  const texts = records.flatMap((record) => findsOf(field, record).map(textIn));
  return withoutLead(records[0]!.view, field, texts, locale);
}

/** The fields of a list's records: texts in page order, then links and images. */
export function fieldsOf(all: readonly PageRegion[], locale?: string): FieldPlan[] {
  const records = spread(all, MOST_RECORDS_ALIGNED);
  return columnsOf(records, slotsOfList(records, all)).flatMap((slot) => {
    const field = fieldOfSlot(slot, records, all, locale);
    if (!field) return [];
    return slot.paragraphs || slot.ownNodes ? field : withPricesTyped(field, records, locale);
  });
}
