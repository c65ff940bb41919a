// From the slots of a list to its fields: which are worth a column, their rules and their names.
import { TagSet } from '../../page/tags.js';
import { inferColumn } from '../../values/column.js';
import { learnField } from '../fields/learn-field.js';
import type { Lesson } from '../fields/evaluator.js';
import { valueIn, wantedOf } from '../fields/wanted.js';
import { findsOf, textIn } from '../plan/apply.js';
import type { FieldPlan } from '../plan/plan.js';
import { lettersOf, regionAt, spread, type PageRegion, type View } from '../view.js';
import { recordCountOf, slotsOf, type Slot } from './align.js';
import { givenName, namedFields, snakeCase } from './names.js';

interface Column {
  readonly slot: Slot;
  readonly field: FieldPlan;
  /** What its rules find in each record. */
  readonly values: readonly string[];
}

const ACTIONS = new TagSet('a button');
const LABELS = new TagSet('dt label');
const MOST_COLUMNS = 40;
const MOST_LESSONS = 8;
const MOST_ABSENCES = 4;
const LEAST_FILLED_SHARE = 0.1;
/** Fewer equal values than this may be chance. */
const COUNT_OF_A_CONSTANT = 3;
const LEAD = /^\p{L}+(?: \p{Ll}+)?:? /u;

const valuesOf = (view: View, { spots, isAddress = false }: Slot): string[] =>
  spots.map(({ node }) => valueIn(regionAt(view, node), isAddress));

/** Whether a slot holds the site's own words or icons, such as labels and "Read more", and no data. */
function isTemplate(view: View, slot: Slot): boolean {
  const values = valuesOf(view, slot);
  if (slot.isAddress && values.every((value) => /^(?:javascript|data):|#$/.test(value))) return true;
  if (!slot.isAddress && values.every((value) => /[:：]$/.test(value))) return true;
  const { node } = slot.spots[0]!;
  const around = [node, ...view.ancestors(node).slice(0, 3)];
  const distinct = new Set(values).size;
  if (2 * distinct <= values.length && around.some((one) => LABELS.has(view.tree.tag[one]!))) return true;
  if (distinct > 1 || values.length < COUNT_OF_A_CONSTANT) return false;
  const isAction = around.some(
    (one) => ACTIONS.has(view.tree.tag[one]!) || /btn|button/i.test(view.tree.attribute(one, 'class') ?? ''),
  );
  const wider = around.find((one) => view.length(one) > view.length(node));
  const isUnit = wider !== undefined && /^[\d\s.,k]+$/i.test(view.text(wider).replace(values[0]!, ''));
  return Boolean(slot.isAddress) || isAction || isUnit || view.tree.isText(node);
}

/** Whether two slots stand side by side in some record, and so cannot be two forms of one field. */
function areApart(view: View, slot: Slot, other: Slot): boolean {
  const nodes = new Map(slot.spots.map(({ record, node }) => [record, node]));
  const twin = other.spots.find(({ record }) => nodes.has(record));
  if (!twin) return false;
  const node = nodes.get(twin.record)!;
  return !view.holds(node, twin.node) && !view.holds(twin.node, node);
}

function lessonsFor(records: readonly PageRegion[], slot: Slot, slots: readonly Slot[]): Lesson[] {
  const { view } = records[0]!;
  const rivals = slots.filter((other) => areApart(view, slot, other)).flatMap(({ spots }) => spots);
  const lessons = records.map((region, index): Lesson => {
    const own = slot.spots.filter(({ record }) => record === index);
    const wanted = own.map(({ node }) => wantedOf(view, { node, address: slot.isAddress }));
    const excluded = rivals.filter(({ record }) => record === index).map(({ node }) => node);
    return { region, wanted, isComplete: wanted.length > 0, excluded };
  });
  return [
    ...spread(
      lessons.filter(({ isComplete }) => isComplete),
      MOST_LESSONS,
    ),
    ...spread(
      lessons.filter(({ isComplete }) => !isComplete),
      MOST_ABSENCES,
    ),
  ];
}

/** Whether a column says nothing that another does not. */
function repeats({ values, slot }: Column, other: Column): boolean {
  return (
    slot.isAddress === other.slot.isAddress && values.every((value, record) => !value || value === other.values[record])
  );
}

/** Where a slot stands in its records, from 0 to 1. */
function placeOf(records: readonly PageRegion[], { spots }: Slot): number {
  const shares = spots.map(({ record, node }) => {
    const { view, first, last } = records[record]!;
    return (node - first) / (view.tree.end[last]! - first);
  });
  return shares.reduce((sum, share) => sum + share) / shares.length;
}

/** Types a column whose dates or prices all follow the same words, as in "Posted 3 May 2026". */
function typedAfterLead(view: View, field: FieldPlan, texts: readonly string[], locale?: string): FieldPlan {
  const lead = LEAD.exec(texts[0] ?? '')?.[0];
  if (field.type || !lead || texts.length < COUNT_OF_A_CONSTANT || !texts.every((text) => text.startsWith(lead)))
    return field;
  const values = texts.map((text) => text.slice(lead.length));
  const { type, locale: spelling } = inferColumn(values, { locale, language: view.page.language });
  if (type !== 'date' && type !== 'money') return field;
  const name = field.name || (type === 'date' ? snakeCase(lead) : '');
  return { ...field, name, type, locale: spelling };
}

/** The fields of a list's records: texts in page order, then links and images. */
export function fieldsOf(records: readonly PageRegion[], locale?: string): FieldPlan[] {
  const { view } = records[0]!;
  const slots = slotsOf(records);
  const fullestFirst = slots
    .filter((slot) => recordCountOf(slot.spots) >= LEAST_FILLED_SHARE * records.length && !isTemplate(view, slot))
    .sort((a, b) => recordCountOf(b.spots) - recordCountOf(a.spots))
    .slice(0, MOST_COLUMNS);
  const columns: Column[] = [];
  for (const slot of fullestFirst) {
    const many = recordCountOf(slot.spots) < slot.spots.length;
    const name = slot.isAddress ? '' : (givenName(records, slot) ?? '');
    const field = learnField({ name, many, lessons: lessonsFor(records, slot, slots), unlabelled: records, locale });
    if (!field) continue;
    const values = records.map((record) =>
      findsOf(field, record)
        .map((found) => lettersOf(valueIn(found, field.type === 'url')))
        .join(' '),
    );
    const texts = records.flatMap((record) => findsOf(field, record).map(textIn));
    const column = { slot, field: typedAfterLead(view, field, texts, locale), values };
    if (!columns.some((other) => repeats(column, other))) columns.push(column);
  }
  const rank = ({ slot }: Column): number => Number(slot.isAddress ?? false) + placeOf(records, slot);
  return namedFields(
    records,
    columns.sort((a, b) => rank(a) - rank(b)),
  );
}
